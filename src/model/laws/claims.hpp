// How far beyond its own end a run may be taken to reach.
#pragma once

#include "laws/scenario.hpp"

namespace gapsim {

/// A run shows the rate of something only if it lasts this many times as long. Otherwise its end cuts off much.
constexpr int lengths_a_run = 10;

/// The longest that one occurrence of a recurring fault lasts, of those that end.
Time longest_recurring_fault(const TimedScenario& scenario);

/// Whether the scenario has a harvest, and ends before it has met every season.
bool misses_seasons(const TimedScenario& scenario);

/// Whether a permanent fault comes after the darkest month of the run's last year of weather has begun. The
/// nodes that take over its load have then not been through a winter.
bool has_fault_after_winter(const TimedScenario& scenario);

/// Why a run gives no time per day or per year. Empty if it does.
std::string_view why_no_rate(const TimedScenario& scenario);

/// The same for what only the run itself can show.
std::string_view why_no_rate(Time duration, bool battery_ran_out);

/// Why battery life is not projected from the mean power of a run. Empty if it is.
std::string_view why_no_projection(const TimedScenario& scenario);

}  // namespace gapsim
