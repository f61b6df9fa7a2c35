#pragma once

#include "monitor/findings.hpp"

namespace gapsim {

/// Each node's, as Device::life_s() gives it. The scenario must have a device.
inline std::optional<double> battery_life_s(const TimedScenario& scenario, const Summary& summary,
                                            NodeId node) {
  return scenario.device.value().life_s(summary.devices[node], summary.duration, summary.stalls.at_the_end);
}

struct FirstEmpty {
  NodeId node = 0;
  double after_s = 0;
};

/// Nothing if no battery would ever run out.
inline std::optional<FirstEmpty> first_empty(const TimedScenario& scenario, const Summary& summary) {
  std::optional<FirstEmpty> first;
  for (NodeId node = 0; node < summary.devices.size(); ++node) {
    const std::optional<double> life = battery_life_s(scenario, summary, node);
    if (life && (!first || *life < first->after_s)) first = {node, *life};
  }
  return first;
}

}  // namespace gapsim
