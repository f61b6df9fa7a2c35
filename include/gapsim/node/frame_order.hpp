#pragma once

#include "gapsim/node/frame_format.hpp"

namespace gapsim::node {

/// Serial number arithmetic (RFC 1982): a number is after the half of all others that lead up to it.
constexpr bool is_after(std::uint32_t one, std::uint32_t other) {
  return static_cast<std::int32_t>(one - other) > 0;
}

constexpr bool is_after(FrameNumber one, FrameNumber other) {
  return one.boot == other.boot ? is_after(one.sequence, other.sequence) : is_after(one.boot, other.boot);
}

/// Keeps one neighbour's frames in order.
///
/// A number that was corrupted, here or at the sender, could make every later frame look old. So it starts anew
/// once it has only refused for a whole `patience`, if the last three frames were in order among themselves.
/// While no frame is under way for that long, this admits no old one: those were all sent before the last that
/// it took. A lone frame or a single burst is refused however late it is.
struct FrameOrder {
  static constexpr std::uint8_t run_to_start_anew = 3;

  /// If so, the frame counts as taken.
  constexpr bool admit(Time now, FrameNumber number, Time patience) {
    const bool is_new = !has_taken || is_after(number, newest);
    if (!is_new && !starts_anew(now, number, patience)) return false;
    *this = {.newest = number, .has_taken = true};
    return true;
  }

  // From any values of these, it admits a neighbour's frames again.
  FrameNumber newest{};
  Time refusing_since = never;
  std::uint32_t last_refused = 0;  ///< A sequence number.
  std::uint8_t run = 0;            ///< How many refused frames in a row had rising sequence numbers.
  bool has_taken = false;

 private:
  constexpr bool starts_anew(Time now, FrameNumber number, Time patience) {
    const bool is_repeat = number == newest || (run > 0 && number.sequence == last_refused);
    if (is_repeat) return false;
    if (!is_after(number.sequence, last_refused)) run = 0;
    if (run < run_to_start_anew) ++run;
    last_refused = number.sequence;
    refusing_since = earlier(refusing_since, now);
    return run >= run_to_start_anew && refusing_since <= now - patience;
  }
};

}  // namespace gapsim::node
