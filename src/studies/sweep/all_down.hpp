// How often faults leave some zone no node that could watch. It is too rare for a few runs to show.
#pragma once

#include "sweep/down_chance.hpp"

namespace gapsim {

/// The share of time in which all nodes of some zone are down, or came back less than their `wake_up` ago. Time
/// that every run has, from crashes that come once, is left out.
ShareBounds share_with_all_down(const TimedScenario& scenario, const WakeUp& wake_up);

}  // namespace gapsim
