// The main loop of a camera. Write the functions that begin with `board_`, and choose the node's settings.
#include "gapsim_node.h"

int64_t board_now_ns(void);
uint32_t board_count_boot(void);  ///< Adds one to a number in flash, and gives it once it is stored.
void board_send(void* context, const uint8_t* frame, size_t size);
uint8_t board_charge(void* context);
void board_power_camera(bool on);

/// Sleeps until an authenticated frame comes, and gives its size. At the alarm it gives 0.
size_t board_receive(uint8_t* frame, size_t room, int64_t alarm_ns);

int main(void) {
  static const gapsim_board board = {board_send, board_charge, NULL};
  static gapsim_node node;
  gapsim_boot(&node, &gapsim_settings_0, &board, board_count_boot(), board_now_ns());
  for (;;) {
    board_power_camera(gapsim_holds_token(&node));
    uint8_t frame[GAPSIM_LONGEST_FRAME];
    const size_t size = board_receive(frame, sizeof frame, gapsim_next_alarm(&node));
    if (size > 0) gapsim_receive(&node, board_now_ns(), frame, size);
    gapsim_wake(&node, board_now_ns());
  }
}
