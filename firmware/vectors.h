// Test vectors: the calls that some nodes met in a simulated run, and what they did.
#pragma once

#include "gapsim_node.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { GAPSIM_BOOT, GAPSIM_RECEIVE, GAPSIM_WAKE } gapsim_call;

/// Frames are in hexadecimal.
typedef struct {
  int64_t now_ns;
  gapsim_call call;
  uint32_t boot;
  uint8_t charge;
  const char* received;

  gapsim_verdict verdict;
  const char* sent;  ///< Each frame ends with a space.
  bool holds_token;
  int64_t next_alarm_ns;
} gapsim_step;

typedef struct {
  const gapsim_settings* settings;
  const gapsim_step* steps;
  size_t step_count;
} gapsim_vector;

extern const gapsim_vector gapsim_vectors[];
extern const size_t gapsim_vector_count;

typedef struct {
  const char* difference;  ///< Null if every step passed.
  size_t vector;           ///< These two count from 0, and say where it failed.
  size_t step;
  size_t passed;  ///< Steps in all.
} gapsim_test;

/// It needs no I/O, so a board can run it too.
gapsim_test gapsim_run_vectors(void);

#ifdef __cplusplus
}
#endif
