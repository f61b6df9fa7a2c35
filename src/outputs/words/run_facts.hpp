// The labelled lines of a run's summary.
#pragma once

#include "words/narrative.hpp"

namespace gapsim {

inline double share_of(Time part, Time whole) { return in_seconds(part) / in_seconds(whole); }

/// A time within a run, as `plot --from` takes it.
std::string moment(Time time);

std::vector<Fact> run_facts(const TimedScenario& scenario, const Summary& summary);

/// `node 3`, `4 nodes (gate, hall, dock, yard)`.
std::string listed_nodes(std::span<const NodeId> nodes, const Algorithm& algorithm);

/// Its name and its blind time.
std::string describe_zone(const Zone& zone, const ZoneTimes& times, Time duration);

std::vector<ZoneId> blindest_first(std::span<const ZoneTimes> times);

}  // namespace gapsim
