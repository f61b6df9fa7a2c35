#pragma once

#include <span>

#include "gapsim/node/basics.hpp"

namespace gapsim::node {

/// A node under the cached sensornet transform, apart from time: it takes a message, and it runs a rule.
/// Timed nodes, searches and counterexamples all step with this.
template <class View>
struct Process {
  using State = typename View::State;
  using Cache = typename View::Cache;

  /// The caller owns the caches.
  constexpr Process(const auto& rules, NodeId own_id, const State& state, std::span<Cache> own_caches)
      : id(own_id), self(state), caches(own_caches), evaluation(rules.evaluate(view())) {}

  [[nodiscard]] constexpr View view() const { return {id, self, caches}; }
  [[nodiscard]] constexpr bool is_enabled() const { return evaluation.enabled != 0; }
  [[nodiscard]] constexpr bool has_choice() const {
    return (evaluation.enabled & (evaluation.enabled - 1)) != 0;
  }
  [[nodiscard]] constexpr Rule next_rule() const { return lowest(evaluation.enabled); }

  /// False if the cache had that state already.
  constexpr bool receive(const auto& rules, Port port, const Cache& state) {
    if (caches[port] == state) return false;
    caches[port] = state;
    evaluation = rules.evaluate(view());
    return true;
  }

  /// False if its state had that charge already.
  constexpr bool read_charge(const auto& rules, Charge charge) {
    const State read = rules.with_charge(self, charge);
    if (read == self) return false;
    self = read;
    evaluation = rules.evaluate(view());
    return true;
  }

  /// If the rule has a coin, `choose(outcomes)` gives the place of its outcome.
  constexpr Rule move(const auto& rules, const auto& choose) {
    GAPSIM_EXPECTS(is_enabled());
    const Rule rule = next_rule();
    self = state_after(rules, rule, choose);
    evaluation = rules.evaluate(view());
    return rule;
  }

  NodeId id;
  State self;
  std::span<Cache> caches;  ///< By port.
  Evaluation evaluation;

 private:
  [[nodiscard]] constexpr State state_after(const auto& rules, Rule rule, const auto& choose) const {
    if constexpr (requires { rules.coins(); }) {
      if (contains(rules.coins(), rule)) {
        const auto outcomes = rules.outcomes(rule, view());
        return outcomes[choose(outcomes)].state;
      }
    }
    return rules.apply(rule, view());
  }
};

}  // namespace gapsim::node
