#include "inputs/link_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inputs/probes.hpp"
#include "system/text.hpp"

namespace gapsim {
namespace {

void start_at_zero(LogReading& reading) {
  Time first = never;
  for (const auto& [ends, samples] : reading.log.samples) first = std::min(first, samples.front().at.value());
  for (auto& [ends, samples] : reading.log.samples) {
    for (Sample& sample : samples) sample.at = sample.at.value() - first;
    if (samples.back().at > longest_time)
      reading.fail("the trace is longer than " + format_duration(longest_time));
  }
}

/// What stands beside a lost probe is how long the prober waited, unless messages really take that long.
std::uint64_t drop_timeouts(std::vector<Sample>& samples) {
  std::optional<Time> slowest;
  for (const Sample& sample : samples) {
    if (sample.loss < 1) slowest = std::max(slowest, sample.delay);
  }
  std::uint64_t dropped = 0;
  for (Sample& sample : samples) {
    if (sample.loss < 1 || !sample.delay || (sample.delay <= slowest && sample.delay > Time{})) continue;
    sample.delay.reset();
    ++dropped;
  }
  return dropped;
}

void halve_round_trips(LogReading& reading) {
  LinkLog& log = reading.log;
  log.round_trip = reading.options.round_trip.value_or(log.round_trip);
  if (!totals_of(log).mean_delay_s) return;
  log.assumed.push_back(
      log.round_trip
          ? "the delays are round trips, so they are halved; the loss is kept, and is an upper bound "
            "for one way"
          : fmt::format("the delays are one way; if they are round trips, {}",
                        reading.options.flag("round_trip", "true")));
  if (!log.round_trip) return;
  for (auto& [ends, samples] : log.samples) {
    for (Sample& sample : samples) {
      if (sample.delay) *sample.delay /= 2;
    }
  }
}

}  // namespace

LinkLog read_link_log(std::string text, const std::string& origin, const LogOptions& options) {
  LogReading reading{origin, options};
  text = as_utf8(std::move(text));
  const std::vector<std::string_view> lines = lines_of(text);
  reading.log.is_ping = is_ping_output(lines);
  (reading.log.is_ping ? read_ping_output : read_log_table)(lines, reading);

  std::uint64_t timeouts = 0;
  for (auto& [ends, samples] : reading.log.samples) {
    fill_in_times(samples, options.interval.value_or(std::chrono::seconds{1}));
    timeouts += drop_timeouts(samples);
  }
  reading.assume(timeouts, "delay", "beside a lost probe taken for its time-out, and left out");

  start_at_zero(reading);
  halve_round_trips(reading);
  return std::move(reading.log);
}

LogTotals totals_of(const LinkLog& log) {
  LogTotals totals;
  double seconds = 0;
  double measured = 0;
  for (const auto& [ends, samples] : log.samples) {
    totals.samples += samples.size();
    totals.span = std::max(totals.span, samples.back().at.value());
    for (const Sample& sample : samples) {
      totals.loss += sample.loss;
      if (sample.loss == 1 || !sample.delay) continue;
      seconds += in_seconds(*sample.delay);
      ++measured;
    }
  }
  totals.loss /= static_cast<double>(totals.samples);
  if (measured > 0) totals.mean_delay_s = seconds / measured;
  return totals;
}

}  // namespace gapsim
