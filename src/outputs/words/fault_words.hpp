#pragma once

#include "scenario/json.hpp"

namespace gapsim {

/// The faults of a resolved scenario: `a crash of a random node about every 7 h, for 45 s; ...`. Empty if it
/// lists none.
std::string describe_failures(const Json& scenario);

}  // namespace gapsim
