// A node as a device with a battery.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "laws/harvest.hpp"
#include "random/random.hpp"
#include "topology/ring.hpp"

namespace gapsim {

/// What one node did with its battery in a run.
struct DeviceUse {
  Time awake{};
  Time off_for{};  ///< While it was empty, or not there.
  std::uint64_t sent = 0;
  std::uint64_t copies = 0;  ///< That links made of its messages, at no cost to it.
  std::uint64_t received = 0;
  std::optional<Time> empty_at;  ///< The first time.
  double lowest_charge = 1;      ///< These two are shares of the battery, and 1 on mains.
  double last_charge = 1;
  bool could_repeat = true;  ///< Whether a further year could go as the last did, as far as its charge shows.
  Time on_first_charge{};    ///< When it first ran out, if it has never been full since.
  bool ends_awake = false;
  bool ends_down = false;
};

/// One node's charge at one of some evenly spaced times.
struct ChargeSample {
  Time time{};
  NodeId node = 0;
  double share = 1;
  double lowest = 1;  ///< Since the sample before. Figures draw this, which no night can slip through.
};

/// It is awake while it holds a token, and sees once it has been awake for `wake_up`.
struct Device {
  Time wake_up{};
  double awake_watts = 0;
  double asleep_watts = 0;
  double message_joules = 0;
  double receive_joules = 0;
  double battery_joules = 0;
  bool on_mains = false;      ///< It then has no battery and no harvest.
  bool quiet_waking = false;  ///< It sends nothing while it wakes.
  Harvest harvest;
  Probability restart_at{0.1};                 ///< The share of its charge at which an empty node comes back.
  Time read_every = std::chrono::minutes{10};  ///< By its own clock, if the algorithm reads the battery.

  [[nodiscard]] double joules(const DeviceUse& use, Time duration) const;

  [[nodiscard]] bool pays_for_messages() const { return message_joules > 0 || receive_joules > 0; }

  /// When the battery would run out at the node's mean power, with no harvest. Nothing if it never would.
  /// After a stall the turns are over, so the node is taken to stay awake or asleep as it ends.
  [[nodiscard]] std::optional<double> projected_life_s(const DeviceUse& use, Time duration,
                                                       bool ends_stalled) const;
};

/// The device of each real node.
class Devices {
 public:
  /// One for each node, or one for all.
  explicit Devices(std::vector<Device> devices);

  [[nodiscard]] const Device& of(NodeId node) const { return devices_[may_differ() ? node : 0]; }
  [[nodiscard]] bool may_differ() const { return devices_.size() > 1; }
  [[nodiscard]] bool any(const auto& condition) const { return std::ranges::any_of(devices_, condition); }

  [[nodiscard]] bool any_has_battery() const { return !std::ranges::all_of(devices_, &Device::on_mains); }
  [[nodiscard]] Time shortest_wake_up() const { return shortest_wake_up_; }
  [[nodiscard]] Time longest_wake_up() const { return longest_wake_up_; }
  [[nodiscard]] bool any_wakes_quietly() const { return any_wakes_quietly_; }

 private:
  std::vector<Device> devices_;
  Time shortest_wake_up_ = never;
  Time longest_wake_up_{};
  bool any_wakes_quietly_ = false;
};

}  // namespace gapsim
