#pragma once

#include "laws/scenario.hpp"

namespace gapsim {

/// The batteries of a run, as the figure and the page both draw them.
struct ChargeChart {
  struct Curve {
    NodeId node = 0;
    double lowest = 1;
    std::vector<ChargeSample> samples{};  ///< Only their `lowest` is drawn.
  };

  /// So many curves have a colour and a name, and the others are grey.
  static constexpr std::size_t most_named = 6;

  /// The samples are by node and then by time. Those of a long run are taken together by day.
  ChargeChart(const TimedScenario& scenario, std::span<const ChargeSample> samples);

  std::vector<Curve> curves;  ///< As many as can be drawn, those that fell lowest first.
  std::string axis_title;
  std::vector<std::string> notes;  ///< Of the batteries and nodes that are not named.
};

}  // namespace gapsim
