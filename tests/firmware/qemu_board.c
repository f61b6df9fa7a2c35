// Runs the vectors, and reports through ARM's semihosting, with the most stack that they took. That includes
// the runner, which stands for the example's main loop and has the same buffer for a frame.
#include "vectors.h"

extern uint32_t bss_end[];

enum { write_text = 0x04, end_program = 0x18, succeeded = 0x20026, failed = 0x20023 };

static void ask_host(uint32_t operation, uintptr_t argument) {
  register uint32_t r0 __asm__("r0") = operation;
  register uintptr_t r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(const char* text) { ask_host(write_text, (uintptr_t)text); }

static void print_number(size_t number) {
  if (number >= 10) print_number(number / 10);
  print((char[]){(char)('0' + number % 10), '\0'});
}

int main(void) {
  const uint32_t paint = 0xA5C3E187;
  const uint32_t* stack_pointer;
  __asm__ volatile("mov %0, sp" : "=r"(stack_pointer));
  for (volatile uint32_t* word = bss_end; word < stack_pointer; ++word) *word = paint;
  const gapsim_test test = gapsim_run_vectors();
  const volatile uint32_t* deepest = bss_end;
  while (*deepest == paint) ++deepest;

  print("passed ");
  print_number(test.passed);
  print(" stack ");
  print_number((uintptr_t)stack_pointer - (uintptr_t)deepest);
  print("\n");
  if (test.difference != NULL) print(test.difference);
  ask_host(end_program, test.difference == NULL ? succeeded : failed);
}
