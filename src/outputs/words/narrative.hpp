// A run in plain words.
#pragma once

#include "run/simulate.hpp"
#include "scenario/read_scenario.hpp"
#include "states/states.hpp"

namespace gapsim {

struct Fact {
  std::string label;
  std::string text;
};

struct Narrative {
  std::string title;
  std::vector<Fact> setting;
  std::string headline;  ///< Whether it went blind, or was unsafe.
  std::string verdict;
  std::vector<Fact> findings;
  std::vector<std::string> notes;  ///< What makes the answer trivial or easy to misread.
};

Narrative narrate(const CheckedScenario& checked, const Summary& summary, std::string_view engine);
Narrative narrate(const CheckedScenario& checked, const Convergence& convergence);

/// For a terminal. `closing` facts follow the findings.
std::string as_text(const Narrative& narrative, const std::vector<Fact>& closing);

/// The algorithm, the network and its links.
std::vector<Fact> setting_facts(const CheckedScenario& checked);

/// The nodes' power, batteries and harvest, with the nodes that differ. None without a device.
std::vector<Fact> device_facts(const TimedScenario& scenario);

/// `central daemon, random pick, seed 1`.
std::string describe_daemon(const SteppedScenario& scenario);

/// `30% loss, uniform delay (mean 10ms, spread 0.5)`.
std::string describe_links(const CheckedScenario& checked);

}  // namespace gapsim
