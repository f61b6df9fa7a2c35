#pragma once

#include "monitor/findings.hpp"
#include "scenario/read_scenario.hpp"

namespace gapsim {

/// The scenario's, and those that only a run can show.
std::vector<std::string> warnings_of(const CheckedScenario& checked, const Summary& summary);

}  // namespace gapsim
