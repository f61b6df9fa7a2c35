#pragma once

#include "model/algorithm.hpp"

namespace gapsim {

/// The rules that are enabled in no configuration. None is named if the nodes have too many views to tell.
/// Throws BadInput if that is every rule, since all else would then hold of an algorithm that does nothing.
RuleSet dead_rules(const Algorithm& algorithm);

}  // namespace gapsim
