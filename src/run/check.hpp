// From an instance and a question to what a check finds.
#pragma once

#include "check/message_passing.hpp"
#include "check/state_reading.hpp"
#include "scenario/read_scenario.hpp"

namespace gapsim {

struct StateReading {
  Daemon daemon = Daemon::distributed;
  unsigned faults = 0;
};

struct FromLegitimate : Messaging {};
struct FromEveryStart : Messaging {};

using Question = std::variant<StateReading, FromLegitimate, FromEveryStart>;

/// What was asked.
struct CheckSubject {
  CheckedScenario instance;                  ///< Only its algorithm and what that is set up for matter.
  std::map<std::string, std::string> paths;  ///< Where the files are that it names, for a command line.
  Question question;
  bool has_command = true;  ///< False for an algorithm that only a library's user has.

  template <class Kind>
  [[nodiscard]] bool asks() const {
    return std::holds_alternative<Kind>(question);
  }

  /// Each throws for a question of the other model.
  [[nodiscard]] const StateReading& state_reading() const { return std::get<StateReading>(question); }
  [[nodiscard]] const Messaging& messaging() const {
    if (asks<FromEveryStart>()) return std::get<FromEveryStart>(question);
    return std::get<FromLegitimate>(question);
  }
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
  [[nodiscard]] const Counterexample* counterexample() const;
};

/// Does what was asked. `progress` is for state reading, and the options' own for the rest.
Check run_check(const CheckSubject& subject, const SearchOptions& options, const OnProgress& progress);

}  // namespace gapsim
