// What a check found, as files.
#pragma once

#include "check/message_passing.hpp"
#include "check/state_reading.hpp"
#include "scenario/read_scenario.hpp"

namespace gapsim {

/// What was asked.
struct CheckSubject {
  CheckedScenario instance;                  ///< Only its algorithm and what that is set up for matter.
  std::map<std::string, std::string> paths;  ///< Where the files are that it names, for a command line.
  std::optional<Daemon> daemon;              ///< For the state-reading model.
  Messaging messaging;
  bool has_command = true;        ///< False for an algorithm that only a library's user has.
  bool from_every_start = false;  ///< For message passing.
  unsigned faults = 0;            ///< For state reading.
};

struct Check {
  CheckSubject subject;
  std::variant<StateReadingResult, MessagePassingResult, EveryStartResult> result;
  RuleSet dead_rules = 0;  ///< Enabled in no configuration.

  [[nodiscard]] bool holds() const {
    return std::visit([](const auto& any) { return any.holds(); }, result);
  }

  /// Nothing failed, but some question was too large.
  [[nodiscard]] bool is_undecided() const {
    const auto* every_start = std::get_if<EveryStartResult>(&result);
    return every_start != nullptr && !every_start->holds() && !every_start->fails();
  }

  /// Null unless message passing failed.
  [[nodiscard]] const Counterexample* counterexample() const {
    return std::visit(
        [](const auto& any) -> const Counterexample* {
          if constexpr (requires { any.counterexample; }) {
            return any.counterexample ? &*any.counterexample : nullptr;
          } else {
            return nullptr;
          }
        },
        result);
  }
};

/// Does what was asked. `progress` is for state reading, and the options' own for the rest.
Check run_check(const CheckSubject& subject, const SearchOptions& options, const OnProgress& progress);

/// For a check whose files are saved in this folder.
std::map<std::string, std::string> paths_in(const Path& folder, const CheckedScenario& instance);

/// The keys of check.json that say what was asked, and all of it but the story.
Json subject_json(const CheckSubject& subject);
Json check_json(const Check& check);

/// The run that such a scenario lists.
Counterexample counterexample_in(const TimedScenario& replay, std::string_view failure, std::size_t loop);

/// counterexample.json.
Json replay_scenario(const CheckSubject& subject, const Counterexample& counterexample);

/// Throws BadInput, or a Json::exception for a file that was edited.
Check read_check(const Path& folder);

}  // namespace gapsim
