// A node as a device with a battery.
#pragma once

#include <cstdint>
#include <optional>

#include "model/time.hpp"

namespace gapsim {

/// What one node did with its battery in a run.
struct DeviceUse {
  Time awake{};
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
  std::optional<Time> empty_at;
  bool ends_awake = false;
  bool ends_down = false;
};

/// It is awake while it holds a token, and sees once it has been awake for `wake_up`.
struct Device {
  Time wake_up{};
  double awake_watts = 0;
  double asleep_watts = 0;
  double message_joules = 0;
  double receive_joules = 0;
  double battery_joules = 0;

  [[nodiscard]] double joules(const DeviceUse& use, Time duration) const;

  /// When the battery ran out, or else when it would at the node's mean power. Nothing if it never would.
  /// After a stall the turns are over, so the node is taken to stay awake or asleep as it ends.
  [[nodiscard]] std::optional<double> life_s(const DeviceUse& use, Time duration, bool ends_stalled) const;
};

}  // namespace gapsim
