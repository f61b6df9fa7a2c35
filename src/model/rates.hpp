// Whether a run's share of time blind may be read as so much a day or a year.
#pragma once

#include "model/scenario.hpp"

namespace gapsim {

/// A run shows the rate of something only if it lasts this many times as long. Otherwise its end cuts off much.
constexpr int lengths_a_run = 10;

/// The longest that one strike of a recurring fault lasts, of those that end.
Time longest_strike(const TimedScenario& scenario);

/// Why the run stands for no longer time than itself. Empty if it does.
std::string_view why_no_rate(const TimedScenario& scenario);

}  // namespace gapsim
