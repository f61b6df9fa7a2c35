// The power that charges a battery.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "quantities/time.hpp"

namespace gapsim {

struct Harvest {
  static constexpr Time day = std::chrono::days{1};

  struct Step {
    Time from{};
    double level = 0;  ///< In W, or for a panel in W/m².
  };

  /// Steps that repeat. Nodes share one, and so do the runs of a sweep.
  struct Cycle {
    std::vector<Step> steps;  ///< In order, the first from 0.
    Time length = day;
    std::string file;            ///< For people. Empty if the scenario lists the steps.
    bool is_horizontal = false;  ///< The levels are the irradiance on a panel that lies flat.
  };

  struct Panel {
    static constexpr double rated_irradiance = 1000;

    double watts = 0;  ///< At the rated irradiance.
    double efficiency = 0.75;
  };

  std::shared_ptr<const Cycle> cycle;  ///< Null if there is no harvest.
  Time start{};                        ///< Where in the cycle a run starts,
  std::string first_day;               ///< which for a file is at 00:00 on this day.
  std::optional<Panel> panel;
  double share = 1;

  [[nodiscard]] bool gives_any() const;
  [[nodiscard]] bool is_daily() const { return cycle && cycle->steps.size() > 1; }
  [[nodiscard]] double watts_for(double level) const;

  /// The step that this time of a run is in.
  struct Interval {
    double watts = 0;
    Time until = never;
  };
  [[nodiscard]] Interval interval_at(Time time) const;

  /// When the 30 days that give least begin, within the 365 from this time of a run.
  [[nodiscard]] Time darkest_month(Time from) const;
};

}  // namespace gapsim
