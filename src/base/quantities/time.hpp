#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <string_view>

#include "gapsim/node/basics.hpp"

namespace gapsim {

using node::never;
using node::Time;

constexpr Time year = std::chrono::hours{8766};  // 365.25 days

/// Of a run, and of anything within one.
constexpr Time longest_time = 10 * year;

/// Of the mean interval between faults, which need not fit in a run.
constexpr Time longest_interval = 100 * year;

/// A run of this length has met every season.
constexpr Time all_seasons = std::chrono::days{365};

constexpr double in_seconds(Time time) { return static_cast<double>(time.count()) / 1e9; }

/// The nearest whole nanosecond, cut off at the longest time.
constexpr Time round_to_time(double nanoseconds) {
  const double within = nanoseconds > 0 ? std::min(nanoseconds, static_cast<double>(longest_time.count())) : 0;
  const auto whole = static_cast<Time::rep>(within);
  // As std::llround() does, which is a call into the C library.
  return Time{whole + (within - static_cast<double>(whole) >= 0.5 ? 1 : 0)};
}

/// Seconds with nine places, as tables give them.
std::string format_seconds(Time time);

/// Exact and short, as a scenario spells it: `20ms`, `1.5s`, `2h`.
std::string format_duration(Time time);

/// A time is read in the first unit whose `from` it has reached, except that an hour is `1 h`.
struct ReadableUnit {
  std::string_view name;
  Time size;
  Time from = size;
};
inline constexpr std::array readable_units{
    ReadableUnit{"days", std::chrono::days{1}, std::chrono::days{2}},
    ReadableUnit{"h", std::chrono::hours{1}, std::chrono::hours{2}},
    ReadableUnit{"min", std::chrono::minutes{1}, std::chrono::minutes{2}},
    ReadableUnit{"s", std::chrono::seconds{1}},
    ReadableUnit{"ms", std::chrono::milliseconds{1}},
    ReadableUnit{"µs", std::chrono::microseconds{1}},
    ReadableUnit{"ns", Time{1}}};

/// Three digits, for reading: `13.7 ms`.
std::string describe_duration(std::chrono::duration<double, std::nano> time);

/// Both ends in the unit of the greater: `0.5 to 3 min`. Ends that read the same are given once.
std::string describe_durations(Time least, Time most);

/// A share of time is given a day if it comes to this much in one, and otherwise a year.
constexpr Time least_daily_time = std::chrono::minutes{1};

/// A share of time as people think of it: `52 s a year`, `3.2 min a day`.
std::string describe_share_of_time(double share);

}  // namespace gapsim
