#include "model/device.hpp"

#include <algorithm>

namespace gapsim {

double Harvest::watts_at(Time time) const {
  if (steps.empty()) return 0;
  return std::prev(std::ranges::upper_bound(steps, time % day, {}, &Step::from))->watts;
}

Time Harvest::next_step_after(Time time) const {
  if (!is_daily()) return never;
  const auto next = std::ranges::upper_bound(steps, time % day, {}, &Step::from);
  return time - time % day + (next == steps.end() ? day : next->from);
}

double Harvest::mean_watts() const {
  if (!is_daily()) return watts_at(Time{});
  double joules = 0;
  for (const auto& [from, watts] : steps) joules += watts * in_seconds(next_step_after(from) - from);
  return joules / in_seconds(day);
}

double Device::joules(const DeviceUse& use, Time duration) const {
  if (use.empty_at && harvest.steps.empty()) return battery_joules;
  return awake_watts * in_seconds(use.awake) + asleep_watts * in_seconds(duration - use.awake - use.empty_for) +
         message_joules * static_cast<double>(use.sent) + receive_joules * static_cast<double>(use.received);
}

std::optional<double> Device::life_s(const DeviceUse& use, Time duration, bool ends_stalled) const {
  if (use.empty_at) return in_seconds(*use.empty_at);
  const Time measured = harvest.is_daily() ? duration - duration % Harvest::day : duration;
  if (measured == Time{}) return std::nullopt;
  if (!ends_stalled) {
    const double used = harvest.is_daily() ? use.joules_in_whole_days : joules(use, duration);
    const double lost = used - harvest.mean_watts() * in_seconds(measured);
    return lost > 0 ? std::optional(battery_joules / lost * in_seconds(measured)) : std::nullopt;
  }
  const double radio_joules =
      message_joules * static_cast<double>(use.sent) + receive_joules * static_cast<double>(use.received);
  const double radio_watts = use.ends_down ? 0 : radio_joules / in_seconds(duration);
  const double watts = radio_watts + (use.ends_awake ? awake_watts : asleep_watts) - harvest.mean_watts();
  return watts > 0 ? std::optional(in_seconds(duration) + use.last_charge * battery_joules / watts)
                   : std::nullopt;
}

}  // namespace gapsim
