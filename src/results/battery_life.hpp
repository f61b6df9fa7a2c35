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

/// One battery's charge over a run.
struct ChargeCurve {
  NodeId node = 0;
  std::vector<ChargeSample> samples;
};

/// As many as can be drawn, those that fell lowest first. Figures name the first few.
inline std::vector<ChargeCurve> lowest_curves(std::span<const ChargeSample> samples) {
  constexpr std::size_t most_drawn = 100;
  std::vector<ChargeCurve> curves;
  for (const ChargeSample& sample : samples) {
    if (curves.empty() || curves.back().node != sample.node) curves.push_back({sample.node});
    curves.back().samples.push_back(sample);
  }
  std::ranges::stable_sort(curves, {}, [](const ChargeCurve& curve) {
    return std::ranges::min(curve.samples, {}, &ChargeSample::share).share;
  });
  curves.resize(std::min(curves.size(), most_drawn));
  return curves;
}

constexpr std::size_t most_curves_named = 6;

}  // namespace gapsim
