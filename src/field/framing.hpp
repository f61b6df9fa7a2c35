// What a scenario's nodes must agree on to exchange frames.
#pragma once

#include "gapsim/node/frame.hpp"
#include "laws/scenario.hpp"

namespace gapsim {

/// The site is its nodes' names, links, tour and zones. The algorithm is its name, variables and
/// parameters. Timers, loss and the seed are part of neither, so they may differ from node to node.
node::Identity identity_of(const Algorithm& algorithm);

/// How long a node refuses a neighbour's frames as stale before it doubts the number that it remembers.
Time patience_of(const TimedScenario& scenario);

}  // namespace gapsim
