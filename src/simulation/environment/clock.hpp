#pragma once

#include <cmath>

#include "laws/scenario.hpp"

namespace gapsim {

/// A node's own idea of time, which drifts at a constant rate.
class Clock {
 public:
  Clock() = default;

  /// All stops of a real node share its clock.
  Clock(const TimedScenario& scenario, NodeId real_node) {
    const std::uint64_t word = Stream{scenario.seed, real_node, Purpose::clock}.block(0).first;
    const double from_minus_one_to_one = static_cast<double>(word >> 11U) * 0x1p-52 - 1;
    rate_ = 1 + scenario.clock_drift * from_minus_one_to_one;
  }

  /// How long it really takes to count off this time.
  [[nodiscard]] Time takes(Time counted) const {
    if (rate_ == 1 || counted == Time{}) return counted;
    return std::max(Time{1}, round_to_time(static_cast<double>(counted.count()) / rate_));
  }

  /// Both ends are included.
  static Time draw_between(Time min, Time max, std::uint64_t word) {
    return min + Time{uniform_below(static_cast<std::uint64_t>((max - min).count()) + 1, word)};
  }

 private:
  double rate_ = 1;
};

/// The bounds on a time that any node's clock counts off.
inline Time at_the_least(const TimedScenario& scenario, Time counted) {
  return std::max(Time{1},
                  round_to_time(std::floor(static_cast<double>(counted.count()) / (1 + scenario.clock_drift))));
}
inline Time at_the_most(const TimedScenario& scenario, Time counted) {
  if (scenario.clock_drift == 0) return counted;
  return round_to_time(static_cast<double>(counted.count()) / (1 - scenario.clock_drift)) + Time{2};
}

}  // namespace gapsim
