#pragma once

#include <set>

#include "engines/daemon/execution.hpp"
#include "search/worst_cases.hpp"
#include "states/algorithm.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

/// No check takes this algorithm with this question, however small the network is.
class Unsupported : public BadInput {
 public:
  using BadInput::BadInput;
};

/// What a state-reading check decides. In the words, {whole} is the ring or the network, {holders} is those
/// seen and {starving} says who starves of what.
struct Claim {
  std::string_view key;
  std::string_view words;
  std::string_view failure_in_steps;
  std::string_view failure_at_once;
  bool needs_legitimate = true;
  bool (*applies)(const Declaration&) = [](const Declaration& /*declared*/) { return true; };
};

inline constexpr std::array claims{
    Claim{"closure", "closure", "This step leaves the legitimate configurations", ""},
    Claim{"deadlock_free", "no deadlock", "", "No node can move here", false},
    Claim{"starvation_free", "no node starves once legitimate", "{starving} in this legitimate loop",
          "The {whole} stops in this legitimate configuration", true,
          [](const Declaration& declared) { return declared.must_move(); }},
    Claim{"recurs", "every node meets each condition of `recurs` infinitely often once legitimate",
          "{starving} in this legitimate loop",
          "{starving} once the {whole} stops in this legitimate configuration", true,
          [](const Declaration& declared) { return !declared.recurs.empty(); }},
    Claim{"holders_in_bounds", "holders within bounds once legitimate{holders}", "",
          "This legitimate configuration has the wrong number of holders", true,
          [](const Declaration& declared) { return !declared.tokens.empty(); }},
    Claim{"safe", "every node is safe once legitimate", "",
          "A node is not safe in this legitimate configuration", true,
          [](const Declaration& declared) { return declared.has_safe; }},
    Claim{"correct", "every legitimate configuration is correct", "",
          "This legitimate configuration is not correct", true,
          [](const Declaration& declared) { return declared.has_correct; }},
    Claim{"silent", "no node moves for ever once legitimate",
          "The daemon can repeat this legitimate loop for ever", "", true,
          [](const Declaration& declared) { return declared.silent; }},
    Claim{"convergence", "convergence{surely}", "The daemon can repeat this loop for ever{coins}",
          "The {whole} is stuck in this illegitimate configuration", false}};

/// With coins, the greatest expected number of steps to converge.
struct WorstExpected {
  double steps = 0;
  Configuration start;
};

/// A run that takes as many steps, moves or rounds to converge as any does.
struct WorstRun {
  std::uint64_t count = 0;
  Witness witness;
};

struct StateReading {
  Daemon daemon = Daemon::distributed;
  unsigned faults = 0;  ///< Above 0, it starts legitimate but for up to so many real nodes.
  bool fair = false;    ///< Otherwise the daemon may pass over an enabled node for ever.
};

/// What enumerating every configuration shows.
struct StateReadingResult {
  std::uint64_t configurations = 0;
  std::uint64_t legitimate = 0;
  NodeId min_holders = 0;  ///< Over the legitimate configurations, or after faults over all on the way back.
  NodeId max_holders = 0;
  std::map<std::string_view, Witness> failures;  ///< By the key of the claim.
  std::map<Cost, WorstRun> worst;                ///< Those that have a bound, if there are no coins.
  std::optional<WorstExpected> worst_expected;
  std::optional<Witness> bounds_lost;  ///< After faults: a shortest way to a wrong number of holders.
  bool has_choice = false;             ///< Several rules of one node can be enabled at once.

  std::uint64_t beyond_bounds = 0;       ///< Of the configurations, those that counters grew into.
  std::set<std::string_view> undecided;  ///< Claims that held as far as counters were followed.
  bool lacked_memory = false;            ///< For moves and rounds.
  std::set<std::string_view> unasked;    ///< Claims that the release which saved it did not have.
  std::set<std::size_t> unmet;           ///< The places of the conditions that do not recur.

  [[nodiscard]] bool fails() const { return !failures.empty(); }
  [[nodiscard]] bool holds() const { return !fails() && undecided.empty(); }
  [[nodiscard]] bool decides(const Claim& claim, const Declaration& declared) const {
    return claim.applies(declared) && !unasked.contains(claim.key) &&
           (legitimate > 0 || !claim.needs_legitimate || failures.contains(claim.key));
  }
};

StateReadingResult check_state_reading(const Algorithm& algorithm, const StateReading& question,
                                       std::uint64_t memory_limit, const OnProgress& progress);

/// Pick::worst solves the whole space first, so it throws BadInput unless the network is small.
Picker make_picker(const Algorithm& algorithm, const Adversary& adversary, Seed seed,
                   const OnProgress& progress);

struct WorstStart {
  Configuration states;
  bool is_bounded = false;  ///< Every run converges, and the worst case is known.
};

/// From where convergence takes longest, or fails.
WorstStart worst_start(const Algorithm& algorithm, Daemon daemon, const OnProgress& progress);

/// From this start, or else from any. Throws BadInput if that cost has no bound.
Witness worst_run(const Algorithm& algorithm, Daemon daemon, Cost cost,
                  const std::optional<Configuration>& start, const OnProgress& progress);

/// The rules that are enabled in no configuration. None is named if the nodes have too many views to tell.
RuleSet dead_rules(const Algorithm& algorithm);

/// Throws BadInput if they are all of its rules, since all else would hold of an algorithm that does nothing.
void refuse_if_all_dead(const Algorithm& algorithm, RuleSet dead);

/// Whether every legitimate configuration meets the algorithm's `correct`, which is the same in every model.
struct Correctness {
  std::optional<bool> holds{};  ///< Nothing if they are too many to list.
  Configuration broken_in{};
};

Correctness check_correctness(const Algorithm& algorithm);

}  // namespace gapsim
