#include "laws/device.hpp"

#include "system/errors.hpp"

namespace gapsim {

double Device::joules(const DeviceUse& use, Time duration) const {
  if (use.empty_at && !harvest.cycle) return battery_joules;
  return awake_watts * in_seconds(use.awake) + asleep_watts * in_seconds(duration - use.awake - use.off_for) +
         message_joules * static_cast<double>(use.sent) + receive_joules * static_cast<double>(use.received);
}

std::optional<double> Device::projected_life_s(const DeviceUse& use, Time duration, bool ends_stalled) const {
  if (on_mains) return std::nullopt;
  if (!ends_stalled) {
    const double used = joules(use, duration);
    return used > 0 ? std::optional(battery_joules / used * in_seconds(duration)) : std::nullopt;
  }
  const double radio_joules =
      message_joules * static_cast<double>(use.sent) + receive_joules * static_cast<double>(use.received);
  const double radio_watts = use.ends_down ? 0 : radio_joules / in_seconds(duration);
  const double watts = radio_watts + (use.ends_awake ? awake_watts : asleep_watts);
  return watts > 0 ? std::optional(in_seconds(duration) + use.last_charge * battery_joules / watts)
                   : std::nullopt;
}

Devices::Devices(std::vector<Device> devices) : devices_(std::move(devices)) {
  GAPSIM_EXPECTS(!devices_.empty());
  for (const Device& device : devices_) {
    shortest_wake_up_ = std::min(shortest_wake_up_, device.wake_up);
    longest_wake_up_ = std::max(longest_wake_up_, device.wake_up);
    any_wakes_quietly_ |= device.quiet_waking && device.wake_up > Time{};
  }
}

}  // namespace gapsim
