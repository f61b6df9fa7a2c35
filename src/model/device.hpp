// A node as a device with a battery.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/time.hpp"
#include "random/random.hpp"
#include "topology/ring.hpp"

namespace gapsim {

/// What one node did with its battery in a run.
struct DeviceUse {
  Time awake{};
  Time empty_for{};
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
  std::optional<Time> empty_at;  ///< The first time.
  double lowest_charge = 1;      ///< These two are shares of the battery.
  double last_charge = 1;
  double joules_in_whole_days = 0;  ///< Kept only with a harvest that changes in a day.
  bool ends_awake = false;
  bool ends_down = false;
};

/// The power that charges a battery. Its steps repeat each day, and a run starts at midnight.
struct Harvest {
  struct Step {
    Time from{};
    double watts = 0;
  };
  static constexpr Time day = std::chrono::days{1};

  std::vector<Step> steps;  ///< In order, the first from midnight. None if there is no harvest.

  [[nodiscard]] bool is_daily() const { return steps.size() > 1; }
  [[nodiscard]] double watts_at(Time time) const;
  [[nodiscard]] Time next_step_after(Time time) const;
  [[nodiscard]] double mean_watts() const;
};

/// One node's charge at one of some evenly spaced times.
struct ChargeSample {
  Time time{};
  NodeId node = 0;
  double share = 1;
};

/// It is awake while it holds a token, and sees once it has been awake for `wake_up`.
struct Device {
  Time wake_up{};
  double awake_watts = 0;
  double asleep_watts = 0;
  double message_joules = 0;
  double receive_joules = 0;
  double battery_joules = 0;
  bool quiet_waking = false;  ///< It sends nothing while it wakes.
  Harvest harvest;
  Probability restart_at{0.1};  ///< The share of its charge at which an empty node comes back.

  [[nodiscard]] double joules(const DeviceUse& use, Time duration) const;

  /// When the battery ran out, or else when it would at the node's mean power less its mean harvest. Nothing if
  /// it never would. After a stall the turns are over, so the node is taken to stay awake or asleep as it ends.
  [[nodiscard]] std::optional<double> life_s(const DeviceUse& use, Time duration, bool ends_stalled) const;
};

}  // namespace gapsim
