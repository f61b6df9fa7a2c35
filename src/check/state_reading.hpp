#pragma once

#include "engines/daemon/execution.hpp"
#include "model/algorithm.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

/// What a state-reading check decides. In the words, {whole} is the ring or the network, {holders} is those
/// seen and {idle} a node that never moves.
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
    Claim{"starvation_free", "no node starves once legitimate",
          "Node {idle} never moves in this legitimate loop",
          "The {whole} stops in this legitimate configuration", true,
          [](const Declaration& declared) { return !declared.silent; }},
    Claim{"holders_in_bounds", "holders within bounds once legitimate{holders}", "",
          "This legitimate configuration has the wrong number of holders", true,
          [](const Declaration& declared) { return !declared.tokens.empty(); }},
    Claim{"safe", "every node is safe once legitimate", "",
          "A node is not safe in this legitimate configuration", true,
          [](const Declaration& declared) { return declared.has_safe; }},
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

/// What enumerating every configuration shows.
struct StateReadingResult {
  std::uint64_t configurations = 0;
  std::uint64_t legitimate = 0;
  NodeId min_holders = 0;  ///< Over the legitimate configurations, or after faults over all on the way back.
  NodeId max_holders = 0;
  std::map<std::string_view, Witness> failures;  ///< By the key of the claim.
  std::optional<Witness> worst_case;             ///< Given convergence, and no coins.
  std::optional<WorstExpected> worst_expected;
  std::optional<Witness> bounds_lost;  ///< After faults: a shortest way to a wrong number of holders.
  bool has_choice = false;             ///< Several rules of one node can be enabled at once.

  [[nodiscard]] bool holds() const { return failures.empty(); }
  [[nodiscard]] bool decides(const Claim& claim, const Declaration& declared) const {
    return claim.applies(declared) && (legitimate > 0 || !claim.needs_legitimate);
  }
};

/// The daemon is unfair: it may pass over an enabled node for ever. With `faults` above 0, it starts only from
/// legitimate configurations in which up to so many nodes were changed.
StateReadingResult check_state_reading(const Algorithm& algorithm, Daemon daemon, std::uint64_t memory_limit,
                                       const OnProgress& progress, unsigned faults = 0);

/// Pick::worst solves the whole space first, so it throws BadInput unless the network is small.
Picker make_picker(const Algorithm& algorithm, const Adversary& adversary, Seed seed,
                   const OnProgress& progress);

/// From where convergence takes longest.
Configuration worst_start(const Algorithm& algorithm, Daemon daemon, const OnProgress& progress);

/// The rules that are enabled in no configuration. None is named if the nodes have too many views to tell.
/// Throws BadInput if that is every rule, since all else would then hold of an algorithm that does nothing.
RuleSet dead_rules(const Algorithm& algorithm);

/// Throws BadInput for an algorithm that no check covers, saying why.
void refuse_beyond_checks(const Algorithm& algorithm);

}  // namespace gapsim
