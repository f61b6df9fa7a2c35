#include <fmt/format.h>

#include "scenario/sections.hpp"
#include "text/wording.hpp"
#include "topology/distances.hpp"

namespace gapsim {

namespace {

Time usual_delay(const LinkLaw& law) {
  if (!law.trace || !law.trace->rows->has_delay) return law.delay ? law.delay->longest_of(2) : Time{};
  Time sum{};
  Time::rep count = 0;
  for (const auto& [ends, rows] : law.trace->rows->by_ends) {
    for (const TraceRow& row : rows) sum += row.delay;
    count += std::ssize(rows);
  }
  return sum / std::max<Time::rep>(1, count);
}

/// Twice the way from the node that is furthest from node 0, which is the diameter or near it.
Time round_trip_across(const TimedScenario& scenario) {
  const std::vector<NodeId> from_first = distances_from(scenario.topology(), 0);
  const auto furthest = static_cast<NodeId>(std::ranges::max_element(from_first) - from_first.begin());
  const NodeId hops = std::ranges::max(distances_from(scenario.topology(), furthest));
  return 2 * hops *
         (scenario.radio ? scenario.radio->airtime + scenario.radio->backoff / 2 : usual_delay(scenario.links));
}

}  // namespace

std::optional<Time> read_timeout(const Field& root, const TimedScenario& scenario) {
  const Field field = root["timeout"];
  if (!scenario.algorithm) return std::nullopt;
  const Declaration& declared = scenario.algorithm->declared();
  if (!field.given() && declared.periods.timeout == 0) return std::nullopt;
  if (declared.reads != Reads::neighbours) {
    field.refuse(fmt::format("{} is a ring algorithm, and cannot do without a neighbour. Try baton",
                             printable(declared.name)));
    return std::nullopt;
  }
  const TimerLaw& timer = scenario.timer;
  const Time usual = std::min(declared.periods.timeout * timer.period + scenario.wake_up(), longest_time);
  const std::optional<Time> timeout = field.duration(positive_duration, usual);
  if (timeout && *timeout <= timer.period + timer.jitter)
    field.warn("it is no longer than the timer's period, so caches expire although nothing is wrong");
  if (declared.periods.hold > 0 && !declared.reads_zones && !scenario.platform &&
      scenario.send != SendPolicy::scripted && scenario.hold <= round_trip_across(scenario)) {
    root["hold"].warn(
        fmt::format("a round trip across this network takes about {}. With a hold that is no longer, turns are "
                    "unequal and the network may never count as stabilized",
                    describe_duration(round_trip_across(scenario))));
  }
  return timeout;
}

}  // namespace gapsim
