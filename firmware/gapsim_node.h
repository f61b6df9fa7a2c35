// One node of the site, for C and C++. It uses no heap, and calls only the board's two functions, memcpy,
// memset and the compiler's helpers for arithmetic.
//
// Times are nanoseconds on any clock that never goes back. Calls for one node must not overlap, so make none
// from an interrupt or from the board's functions.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// All that one node is told of its site. gapsim_site.h has one for each.
typedef struct gapsim_settings gapsim_settings;

#include "gapsim_site.h"

#define GAPSIM_FULL_CHARGE 20
#define GAPSIM_ON_MAINS 21

typedef struct {
  /// Broadcasts a frame to the neighbours, or drops it. The bytes are valid only during the call.
  void (*send)(void* context, const uint8_t* frame, size_t size);

  /// The battery in twentieths, rounded down, or GAPSIM_ON_MAINS. Any higher number counts as full.
  uint8_t (*charge)(void* context);

  void* context;
} gapsim_board;

/// What became of a frame. All but the first leave the node's state and caches as they were.
typedef enum {
  GAPSIM_TAKEN,
  GAPSIM_GARBLED,
  GAPSIM_OTHER_VERSION,
  GAPSIM_OTHER_SITE,
  GAPSIM_OTHER_ALGORITHM,
  GAPSIM_NOT_A_NEIGHBOUR,
  GAPSIM_OUT_OF_RANGE,
  GAPSIM_STALE
} gapsim_verdict;

#define GAPSIM_STOP_BYTES (144 + 2 * sizeof(void*) + GAPSIM_MOST_NEIGHBOURS * (24 + 8 * GAPSIM_VARIABLES))

/// A node's memory. Once it has booted, it must not be moved or copied.
typedef union {
  unsigned char bytes[48 + 4 * sizeof(void*) + GAPSIM_MOST_STOPS * GAPSIM_STOP_BYTES];
  int64_t alignment;
} gapsim_node;

/// Call this first. `boot` must be higher than at this node's last boot. The board is copied.
void gapsim_boot(gapsim_node* node, const gapsim_settings* settings, const gapsim_board* board, uint32_t boot,
                 int64_t now_ns);

/// Call this with each frame that the link has authenticated.
gapsim_verdict gapsim_receive(gapsim_node* node, int64_t now_ns, const uint8_t* frame, size_t size);

/// Serves the node's timers. Call this once the next alarm has come. Before then it does nothing.
void gapsim_wake(gapsim_node* node, int64_t now_ns);

/// Any of the three calls above may change this and the next.
int64_t gapsim_next_alarm(const gapsim_node* node);

/// Whether the camera must be on.
bool gapsim_holds_token(const gapsim_node* node);

/// How many frames have met that verdict since the boot.
uint32_t gapsim_count(const gapsim_node* node, gapsim_verdict verdict);

/// As the scenario has it, in UTF-8.
const char* gapsim_name(const gapsim_settings* settings);

#ifdef __cplusplus
}
#endif
