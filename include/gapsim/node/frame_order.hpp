#pragma once

#include <algorithm>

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
  static constexpr Time time_unit{1 << 30};  ///< About a second, and no work to divide by.

  /// If so, the frame counts as taken.
  constexpr bool admit(Time now, FrameNumber number, Time patience) {
    const bool is_new = !has_taken || is_after(number, newest);
    if (!is_new && !starts_anew(now, number, patience)) return false;
    *this = {.newest = number, .has_taken = true};
    return true;
  }

  // From any values of these, it admits a neighbour's frames again. They are narrow, to save a board's RAM.
  FrameNumber newest{};
  std::uint32_t refusing_since = ~std::uint32_t{0};  ///< In time units, rounded up.
  std::uint16_t last_refused = 0;                    ///< The low half of a sequence number.
  std::uint8_t run = 0;  ///< How many refused frames in a row had rising sequence numbers.
  bool has_taken = false;

 private:
  constexpr bool starts_anew(Time now, FrameNumber number, Time patience) {
    const auto sequence = static_cast<std::uint16_t>(number.sequence);
    const auto rise = static_cast<std::int16_t>(sequence - last_refused);
    const bool is_repeat = number == newest || (run > 0 && rise == 0);
    if (is_repeat) return false;
    if (rise < 0) run = 0;
    if (run < run_to_start_anew) ++run;
    last_refused = sequence;
    refusing_since = std::min(refusing_since, static_cast<std::uint32_t>(now / time_unit + 1));
    return run >= run_to_start_anew && refusing_since * time_unit <= now - patience;
  }
};

}  // namespace gapsim::node
