// Scenarios of format 1, which had other defaults.
#pragma once

#include "scenario/json.hpp"
#include "system/file.hpp"

namespace gapsim {

/// Whether the folder holds a run, a check or a sweep of format 1. A sweep's scenario did not say so itself.
bool holds_format_1(const Path& folder);

/// Gives a scenario of format 1 today's format and the same meaning, by spelling out the defaults that it had.
void migrate_from_format_1(Json& scenario);

}  // namespace gapsim
