#pragma once

#include "gapsim/node/process.hpp"

namespace gapsim::node {

/// All that a Node remembers. Its owner keeps this, and may read it at any time. A timer that is not running
/// ends `never`.
template <class View>
struct Memory {
  Process<View> process;
  Time hold_end = never;
  bool is_down = false;
  bool held_token = false;  ///< When it last looked. It looks only if it wakes quietly.
  std::uint32_t back_offs = 0;

  Time* heard_at = nullptr;  ///< With a time-out, the owner gives room for one for each port.

  /// No cache expires sooner. A message does not put this off, so that an alarm seldom has to be set again.
  Time expiry_check = never;

  Time back_off_end = never;
  Time next_reading = never;

  Time waking_end = never;
  Time lost_token_at{-1};

  Time next_tick = never;
  std::uint64_t ticks = 0;
};

}  // namespace gapsim::node
