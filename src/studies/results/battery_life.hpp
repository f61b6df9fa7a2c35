#pragma once

#include "laws/claims.hpp"
#include "monitor/findings.hpp"
#include "system/lists.hpp"

namespace gapsim {

inline bool any_ran_out(const Summary& summary) {
  return std::ranges::any_of(summary.devices, [](const DeviceUse& use) { return use.empty_at.has_value(); });
}

/// By node: when its battery ran out, or else when it would, if that can be projected. Once one has run out the
/// others carry another load, so theirs cannot. The scenario must have a device.
inline std::vector<std::optional<double>> battery_lives_s(const TimedScenario& scenario,
                                                          const Summary& summary) {
  const bool projects = why_no_projection(scenario).empty() && !any_ran_out(summary);
  return mapped(numbers_below(scenario.algorithm->real_nodes()), [&](NodeId node) -> std::optional<double> {
    const DeviceUse& use = summary.devices[node];
    if (use.empty_at) return in_seconds(*use.empty_at);
    if (!projects) return std::nullopt;
    return scenario.device.value().of(node).projected_life_s(use, summary.duration, summary.stalls.at_the_end);
  });
}

/// The lowest share that any battery had. Nothing if every node is on mains.
inline std::optional<double> lowest_charge(const TimedScenario& scenario, const Summary& summary) {
  if (!scenario.device.value().any_has_battery()) return std::nullopt;
  return std::ranges::min(summary.devices, {}, &DeviceUse::lowest_charge).lowest_charge;
}

struct FirstEmpty {
  NodeId node = 0;
  double after_s = 0;
};

/// Nothing if no battery has a life.
inline std::optional<FirstEmpty> first_empty(const TimedScenario& scenario, const Summary& summary) {
  const std::vector<std::optional<double>> lives = battery_lives_s(scenario, summary);
  std::optional<FirstEmpty> first;
  for (NodeId node = 0; node < lives.size(); ++node) {
    const std::optional<double> life = lives[node];
    if (life && (!first || *life < first->after_s)) first = {node, *life};
  }
  return first;
}

}  // namespace gapsim
