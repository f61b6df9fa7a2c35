#include "quantities/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gapsim {
namespace {

using namespace std::chrono_literals;

struct Unit {
  const char* name;
  Time length;
};

constexpr std::array whole_units{Unit{"d", 24h}, Unit{"h", 1h}, Unit{"min", 1min}};
constexpr std::array decimal_units{Unit{"s", 1s}, Unit{"ms", 1ms}, Unit{"us", 1us}, Unit{"ns", 1ns}};

Unit decimal_unit_for(Time time) {
  const auto* unit = std::ranges::find_if(decimal_units, [&](const Unit& each) { return time >= each.length; });
  return unit == decimal_units.end() ? decimal_units.front() : *unit;
}

/// Null below a nanosecond.
const ReadableUnit* readable_unit_for(std::chrono::duration<double, std::nano> time) {
  const auto* unit = std::ranges::find_if(readable_units, [&](const ReadableUnit& each) {
    return time >= each.from || (time == 1h && each.size == 1h);
  });
  return unit == readable_units.end() ? nullptr : unit;
}

std::string three_digits(double count) {
  return count < 100 ? fmt::format("{:.3g}", count) : fmt::format("{:.0f}", count);
}

}  // namespace

std::string format_seconds(Time time) { return fmt::format("{}.{:09}", time / 1s, (time % 1s).count()); }

std::string format_duration(Time time) {
  if (time >= year && time % year == 0ns) return fmt::format("{}y", time / year);
  for (const auto& [name, length] : whole_units) {
    if (time > 1min && time % length == 0ns) return fmt::format("{}{}", time / length, name);
  }
  const auto [name, length] = decimal_unit_for(time);
  // The leading 1 keeps the fraction's zeros.
  std::string fraction = std::to_string((length + time % length).count()).substr(1);
  fraction.erase(fraction.find_last_not_of('0') + 1);
  return fmt::format("{}{}{}{}", time / length, fraction.empty() ? "" : ".", fraction, name);
}

std::string describe_duration(std::chrono::duration<double, std::nano> time) {
  const ReadableUnit* unit = readable_unit_for(time);
  return unit == nullptr ? "0 s" : fmt::format("{} {}", three_digits(time / unit->size), unit->name);
}

std::string describe_durations(Time least, Time most) {
  if (describe_duration(least) == describe_duration(most)) return describe_duration(most);
  const double count = in_seconds(least) / in_seconds(readable_unit_for(most)->size);
  return fmt::format("{} to {}", three_digits(count), describe_duration(most));
}

std::string describe_share_of_time(double share) {
  const bool daily = share * in_seconds(24h) >= in_seconds(least_daily_time);
  const Time whole = daily ? 24h : year;
  return describe_duration(round_to_time(share * static_cast<double>(whole.count()))) +
         (daily ? " a day" : " a year");
}

}  // namespace gapsim
