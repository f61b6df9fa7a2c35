// The files of a firmware folder that depend on the scenario.
#pragma once

#include "field/firmware_run.hpp"

namespace gapsim {

/// gapsim_site.h: the site's constants, and a declaration of each node's settings.
std::string site_header(const TimedScenario& scenario);

/// gapsim_site.cpp: those settings.
std::string site_source(const TimedScenario& scenario);

/// vectors.cpp.
std::string vectors_source(const Algorithm& algorithm, std::span<const TestVector> vectors);

}  // namespace gapsim
