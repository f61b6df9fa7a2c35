// With -ffreestanding this has no main(), and the board calls gapsim_run_vectors().
#include "vectors.h"

static const char digits[] = "0123456789abcdef";

typedef struct {
  const gapsim_step* step;
  const char* unsent;
  bool sent_other;
} progress;

static void expect(progress* test, char character) {
  if (*test->unsent == character) {
    ++test->unsent;
  } else {
    test->sent_other = true;
  }
}

static void send(void* context, const uint8_t* frame, size_t size) {
  for (size_t place = 0; place < size; ++place) {
    expect(context, digits[frame[place] / 16]);
    expect(context, digits[frame[place] % 16]);
  }
  expect(context, ' ');
}

static uint8_t charge(void* context) { return ((progress*)context)->step->charge; }

static int value_of(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static gapsim_verdict receive(gapsim_node* node, const gapsim_step* step) {
  uint8_t frame[GAPSIM_LONGEST_FRAME];
  size_t size = 0;
  for (const char* text = step->received; *text != '\0'; text += 2)
    frame[size++] = (uint8_t)(value_of(text[0]) * 16 + value_of(text[1]));
  return gapsim_receive(node, step->now_ns, frame, size);
}

/// Null if the node does what the simulated one did.
static const char* take_step(const gapsim_settings* settings, const gapsim_step* step) {
  static gapsim_node node;
  static progress test;
  static const gapsim_board board = {send, charge, &test};
  test = (progress){step, step->sent, false};
  if (step->call == GAPSIM_BOOT) gapsim_boot(&node, settings, &board, step->boot, step->now_ns);
  if (step->call == GAPSIM_WAKE) gapsim_wake(&node, step->now_ns);
  if (step->call == GAPSIM_RECEIVE) {
    const uint32_t before = gapsim_count(&node, step->verdict);
    if (receive(&node, step) != step->verdict) return "the verdict on the frame";
    if (gapsim_count(&node, step->verdict) != before + 1) return "the count of frames";
  }
  if (test.sent_other || *test.unsent != '\0') return "what it sent";
  if (gapsim_holds_token(&node) != step->holds_token) return "whether it holds the token";
  if (gapsim_next_alarm(&node) != step->next_alarm_ns) return "its next alarm";
  return NULL;
}

gapsim_test gapsim_run_vectors(void) {
  gapsim_test test = {NULL, 0, 0, 0};
  for (; test.vector < gapsim_vector_count; ++test.vector) {
    const gapsim_vector* vector = &gapsim_vectors[test.vector];
    for (test.step = 0; test.step < vector->step_count; ++test.step, ++test.passed) {
      test.difference = take_step(vector->settings, &vector->steps[test.step]);
      if (test.difference != NULL) return test;
    }
  }
  return test;
}

#if __STDC_HOSTED__
#include <stdio.h>

int main(void) {
  const gapsim_test test = gapsim_run_vectors();
  if (test.difference != NULL) {
    printf("FAILED: at step %zu of vector %zu, node %s differs from the simulated one in %s\n", test.step,
           test.vector, gapsim_name(gapsim_vectors[test.vector].settings), test.difference);
    return 1;
  }
  printf("All %zu steps of %zu vectors passed.\n", test.passed, gapsim_vector_count);
  return 0;
}
#endif
