#include "model/device.hpp"

namespace gapsim {

double Device::joules(const DeviceUse& use, Time duration) const {
  if (use.empty_at) return battery_joules;
  return awake_watts * in_seconds(use.awake) + asleep_watts * in_seconds(duration - use.awake) +
         message_joules * static_cast<double>(use.sent) + receive_joules * static_cast<double>(use.received);
}

std::optional<double> Device::life_s(const DeviceUse& use, Time duration, bool ends_stalled) const {
  if (use.empty_at) return in_seconds(*use.empty_at);
  const double used = joules(use, duration);
  if (!ends_stalled)
    return used > 0 ? std::optional(battery_joules / used * in_seconds(duration)) : std::nullopt;

  const double radio_joules =
      message_joules * static_cast<double>(use.sent) + receive_joules * static_cast<double>(use.received);
  const double radio_watts = use.ends_down ? 0 : radio_joules / in_seconds(duration);
  const double watts = radio_watts + (use.ends_awake ? awake_watts : asleep_watts);
  return watts > 0 ? std::optional(in_seconds(duration) + (battery_joules - used) / watts) : std::nullopt;
}

}  // namespace gapsim
