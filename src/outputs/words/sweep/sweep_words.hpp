#pragma once

#include "sweep/analysis.hpp"

namespace gapsim {

/// How many different cautions a summary lists.
constexpr std::size_t most_cautions = 4;

/// The table for a terminal, with what to do next.
std::string describe(const Analysis& analysis);

/// How the cells stand to the targets, and which to take, by the scenario's keys. Empty without a target.
std::string describe_search(const Analysis& analysis);

/// The sheet of the decision, and then that.
std::string describe_decision(const Analysis& analysis);

/// What `sweep --json` prints.
Json sweep_json(const Analysis& analysis);

}  // namespace gapsim
