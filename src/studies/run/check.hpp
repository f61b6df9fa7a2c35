// From an instance and a question to what a check finds.
#pragma once

#include "check/message_passing.hpp"
#include "check/state_reading.hpp"
#include "scenario/read_scenario.hpp"

namespace gapsim {

/// In place of a search of every run.
struct RandomWalks {
  std::optional<std::uint64_t> walks{};  ///< By default as many as take two cores about ten seconds.
  Seed seed = 1;
};

constexpr std::uint64_t most_walks = 1'000'000'000'000;

/// `any` for an algorithm or a scenario that is meant to have time-outs.
Timeouts usual_timeouts(const CheckedScenario& instance);

struct FromLegitimate : Messaging {
  std::optional<RandomWalks> random{};
};
struct FromEveryStart : Messaging {};

/// Its runs are those of message passing with any hold, if each message arrives at once.
struct ReadWrite : Messaging {
  ReadWrite() : Messaging{.with_hold = true, .capacity = 0} {}
};

using Question = std::variant<StateReading, FromLegitimate, FromEveryStart, ReadWrite>;

inline constexpr std::array<std::string_view, 3> model_names{"state-reading", "message-passing", "read-write"};
inline std::string_view model_name(const Question& question) {
  return model_names.at(std::holds_alternative<StateReading>(question) ? 0
                        : std::holds_alternative<ReadWrite>(question)  ? 2
                                                                       : 1);
}

/// What was asked.
struct CheckSubject {
  CheckedScenario instance;                  ///< Only its algorithm and what that is set up for matter.
  std::map<std::string, std::string> paths;  ///< Where the files are that it names, for a command line.
  Question question;
  bool has_command = true;         ///< False for an algorithm that only a library's user has.
  bool is_on_every_graph = false;  ///< Of the instance's size.

  template <class Kind>
  [[nodiscard]] bool asks() const {
    return std::holds_alternative<Kind>(question);
  }

  /// Null unless it asks for those.
  [[nodiscard]] const RandomWalks* random_walks() const {
    const auto* own = std::get_if<FromLegitimate>(&question);
    return own != nullptr && own->random ? &*own->random : nullptr;
  }

  /// Each throws for a question of the other model.
  [[nodiscard]] const StateReading& state_reading() const { return std::get<StateReading>(question); }
  [[nodiscard]] const Messaging& messaging() const {
    if (asks<FromEveryStart>()) return std::get<FromEveryStart>(question);
    if (asks<ReadWrite>()) return std::get<ReadWrite>(question);
    return std::get<FromLegitimate>(question);
  }
};

/// The names of two more runs that a check may show, beside those of claims and costs.
inline constexpr std::string_view bounds_lost_name = "bounds lost";
inline constexpr std::string_view expected_steps_name = "expected steps";

/// What the starts of a counter that grows are below, which may differ from node to node.
struct CounterCap {
  std::string variable;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

std::vector<CounterCap> counter_caps(const Algorithm& algorithm);

struct Check {
  CheckSubject subject;
  std::variant<StateReadingResult, MessagePassingResult, EveryStartResult> result;
  RuleSet dead_rules = 0;  ///< Enabled in no configuration.

  /// Over every graph: how many, and the one that shows each failed claim and each worst cost, by their names.
  /// The subject's own is one that fails, or else takes the most steps or has the most states.
  std::uint64_t graphs = 0;
  std::map<std::string_view, CheckedScenario> graph_of;

  /// Of an algorithm with `correct`, in a model with caches.
  std::optional<Correctness> correctness{};

  std::vector<CounterCap> caps{};

  /// 1 or 2, if gapsim 1.0 or 2.0 saved it. Those asked less.
  std::optional<unsigned> earlier_release{};

  [[nodiscard]] CheckSubject subject_for(std::string_view name) const {
    CheckSubject own = subject;
    if (graph_of.contains(name)) own.instance = graph_of.at(name);
    return own;
  }

  [[nodiscard]] bool holds() const {
    return holds_in_its_model() && (!correctness || correctness->holds == true);
  }

  [[nodiscard]] bool is_incorrect() const { return correctness && correctness->holds == false; }

  [[nodiscard]] bool holds_in_its_model() const {
    return std::visit([](const auto& any) { return any.holds(); }, result);
  }

  [[nodiscard]] bool fails() const {
    return is_incorrect() || std::visit([](const auto& any) { return any.fails(); }, result);
  }

  /// Nothing failed, but some question was too large, or only some runs were tried.
  [[nodiscard]] bool is_undecided() const { return !fails() && !holds(); }

  /// Null unless message passing failed.
  [[nodiscard]] const Counterexample* counterexample() const;
};

/// Does what was asked. `progress` is for state reading and random walks, and the options' own for the rest.
Check run_check(const CheckSubject& subject, const SearchOptions& options, const OnProgress& progress);

/// Every connected graph on the numbers 0 to n - 1.
constexpr NodeId most_nodes_of_every_graph = 6;
std::vector<std::vector<Edge>> every_graph(NodeId nodes);

/// The subject's algorithm on each of them, several at once. `load` must give a new one at each call. In a
/// model with caches it ends at the first graph that fails.
Check check_every_graph(const CheckSubject& subject,
                        const std::function<CheckedScenario(std::span<const Edge>)>& load,
                        const SearchOptions& options, const OnProgress& progress);

}  // namespace gapsim
