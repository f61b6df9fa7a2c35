// All that a Cortex-M needs before main(), with no C library.
#include <stddef.h>

extern char bss_start[], bss_end[], stack_top[];
int main(void);

void* memset(void* to, int value, size_t size) {
  for (size_t place = 0; place < size; ++place) ((char*)to)[place] = (char)value;
  return to;
}

void* memcpy(void* to, const void* from, size_t size) {
  for (size_t place = 0; place < size; ++place) ((char*)to)[place] = ((const char*)from)[place];
  return to;
}

void reset(void) {
  memset(bss_start, 0, (size_t)(bss_end - bss_start));
  main();
}

// With no handler for faults the processor locks up, which ends QEMU.
__attribute__((section(".vector_table"), used)) static void* const vector_table[4] = {stack_top, reset};
