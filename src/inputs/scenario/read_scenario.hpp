#pragma once

#include "laws/scenario.hpp"
#include "scenario/document.hpp"

namespace gapsim {

std::string_view version();

/// The version of scenarios and of saved results.
constexpr std::uint64_t format_version = 3;

constexpr std::uint64_t largest_k = std::uint64_t{1} << 31U;

/// Every JSON reader keeps a number up to here exactly.
constexpr Seed largest_seed = (Seed{1} << 53U) - 1;

struct CheckedScenario {
  Scenario scenario;
  std::shared_ptr<const Json> resolved;  ///< With defaults filled in and one spelling for each value.
  std::vector<std::string> warnings;
  Attachments attachments;                     ///< The files that `resolved` names.
  std::map<std::string, std::string> renamed;  ///< Their saved names, by the paths in the document.
  std::string kept_digests;                    ///< Of its logs, network and weather, as they were read.

  [[nodiscard]] const Instance& instance() const { return instance_of(scenario); }
  [[nodiscard]] const Algorithm& algorithm() const { return *instance().algorithm; }
  [[nodiscard]] bool is_timed() const { return std::holds_alternative<TimedScenario>(scenario); }
  [[nodiscard]] const TimedScenario& timed() const { return std::get<TimedScenario>(scenario); }
  [[nodiscard]] const SteppedScenario& stepped() const { return std::get<SteppedScenario>(scenario); }
};

bool has_sweep(const Document& document);

using AlgorithmMaker = std::function<std::shared_ptr<const Algorithm>(const SettingFor&)>;

/// Throws BadInput with every problem. The `sweep` key is left to the sweep. With `own`, the `algorithm` key is
/// only a name.
CheckedScenario read_scenario(const Document& document, const AlgorithmMaker& own = {});

/// The same for a scenario that has been resolved already.
Scenario read_resolved(const Document& document);

/// Whether some link meets the same stretch of its log whatever the seed.
bool replays_one_stretch(const TimedScenario& scenario);

/// A link log on its own. The document is a `trace` object without its `file`. Throws BadInput.
Replay read_log(const Document& trace, const Input& file);

/// The same for weather, and a `harvest` object.
Weather read_weather(const Document& harvest, const Input& file);

/// A network file on its own. The document is a `topology` object without its `file`. Throws BadInput.
ReadNetwork read_network(const Document& topology, const Input& file);

/// An algorithm and what it is set up for, from those keys of a scenario. `origin` and `folder` are as for a
/// Document.
CheckedScenario read_instance(Json keys, std::string origin, Path folder);

/// Those keys, resolved, and with the seed of a random network.
Json instance_keys(const CheckedScenario& checked);

}  // namespace gapsim
