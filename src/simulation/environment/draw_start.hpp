#pragma once

#include "laws/scenario.hpp"

namespace gapsim {

/// Uniform over the states that the node can be in.
State random_state(const Algorithm& algorithm, NodeId id, std::uint64_t word);

Configuration draw_states(const Algorithm& algorithm, const StartLaw& law, Seed seed);

Start draw_start(const TimedScenario& scenario);

/// What a node reads of its battery at the start.
Charge first_charge(const TimedScenario& scenario, NodeId stop);

}  // namespace gapsim
