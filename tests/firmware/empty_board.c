// A board that does nothing, so that the example can be linked and measured.
#include "gapsim_node.h"

int64_t board_now_ns(void) { return 0; }
uint32_t board_count_boot(void) { return 1; }
void board_send(void* context, const uint8_t* frame, size_t size) {}
uint8_t board_charge(void* context) { return GAPSIM_ON_MAINS; }
void board_power_camera(bool on) {}
size_t board_receive(uint8_t* frame, size_t room, int64_t alarm_ns) { return 0; }
