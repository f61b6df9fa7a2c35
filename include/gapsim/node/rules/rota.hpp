// rota, which is gapsim's own algorithm. It keeps some nodes awake in every zone, and passes the watch to the
// fullest battery. docs/rota.md says why it holds.
#pragma once

#include <algorithm>
#include <tuple>

#include "gapsim/node/view.hpp"

namespace gapsim::node {

/// What one node is told of its site.
struct Surroundings {
  std::span<const NodeId> neighbours;            ///< By port.
  std::span<const std::span<const Port>> zones;  ///< For each of its zones, the neighbours that see it too.
};

/// `plan(id)` gives a node's Surroundings.
template <class Plan>
class Rota {
 public:
  enum : Rule { claim = 1, call_again, call };

  using Rank = std::uint64_t;  ///< A turn times n, plus the node's id, plus 1. No two nodes have the same.

  struct State {
    std::uint64_t turn = 0;
    Rank called = 0;  ///< The neighbour that it asks to take over, or 0.
    Charge charge = on_mains;

    bool operator==(const State&) const = default;
  };
  using View = node::View<State>;
  static constexpr RuleSet releases = rule_if(true, call);

  constexpr Rota(NodeId n, NodeId watchers, Plan plan)
      : n_(n), watchers_(watchers), turns_((std::uint64_t{1} << 62U) / n), plan_(std::move(plan)) {}

  [[nodiscard]] constexpr auto fields() const {
    return std::tuple{field("turn", &State::turn, turns_), field("called", &State::called, turns_ * n_ + 1),
                      field("charge", &State::charge, on_mains + 1)};
  }

  [[nodiscard]] static constexpr State with_charge(State state, Charge charge) {
    state.charge = charge;
    return state;
  }

  [[nodiscard]] constexpr Evaluation evaluate(const auto& view) const {
    const Outlook seen = outlook(view);
    const Rank called = view.self.called;
    const TokenSet tokens = token_if(seen.is_on_duty, 0);

    // A lower rule has priority.
    if (seen.is_called && seen.highest_turn + 1 < turns_) return {rule_if(true, claim), tokens};
    if (called != 0 && !seen.calls_a_candidate) return {rule_if(true, call_again), tokens};
    return {rule_if(seen.next_in_line() != called, call), tokens};
  }

  [[nodiscard]] constexpr State apply(Rule rule, const auto& view) const {
    const Outlook seen = outlook(view);
    State self = view.self;
    switch (rule) {
      case claim:
        self.turn = seen.highest_turn + 1;
        self.called = 0;
        return self;
      case call_again:
        self.called = seen.first.rank;
        return self;
      default:
        self.called = seen.next_in_line();
        return self;
    }
  }

 protected:
  [[nodiscard]] constexpr NodeId watchers() const { return watchers_; }

 private:
  /// Candidates go by most charge, and then by lowest rank. The default is nobody, who comes last.
  struct Candidate {
    int lack_of_charge = on_mains + 1;
    Rank rank = 0;

    auto operator<=>(const Candidate&) const = default;
  };

  /// What a node makes of the neighbours that are present.
  struct Outlook {
    std::uint64_t highest_turn = 0;  ///< Its own included.
    bool is_called = false;
    bool is_on_duty = false;  ///< In any zone.
    bool calls_a_candidate = false;
    Candidate called{};  ///< The neighbour that it calls, who may be no candidate.
    Candidate first{};
    Candidate after_called{};

    /// It goes round, so that a deaf node cannot keep its caller awake.
    [[nodiscard]] constexpr Rank next_in_line() const {
      return after_called.rank != 0 ? after_called.rank : first.rank;
    }
  };

  [[nodiscard]] constexpr Rank rank_of(const State& state, NodeId id) const { return state.turn * n_ + id + 1; }

  [[nodiscard]] constexpr Candidate as_candidate(const State& state, NodeId id) const {
    return {on_mains - state.charge, rank_of(state, id)};
  }

  [[nodiscard]] constexpr Outlook outlook(const auto& view) const {
    const Surroundings around = plan_(view.id);
    const Rank own = rank_of(view.self, view.id);
    Outlook seen{.highest_turn = view.self.turn};
    for (Port port = 0; port < view.degree(); ++port) {
      const auto other = view.neighbour(port);
      if (!other) continue;
      const Candidate neighbour = as_candidate(*other, around.neighbours[port]);
      seen.highest_turn = std::max(seen.highest_turn, other->turn);
      seen.is_called |= other->called == own;
      if (neighbour.rank == view.self.called) seen.called = neighbour;
    }
    for (const std::span<const Port> zone : around.zones) {
      const Rank lowest = lowest_on_duty(view, around, zone);
      if (own < lowest) continue;
      seen.is_on_duty = true;
      for (const Port port : zone) {
        const auto other = view.neighbour(port);
        if (!other || other->charge < view.self.charge) continue;
        const Candidate neighbour = as_candidate(*other, around.neighbours[port]);
        if (neighbour.rank < lowest) add_candidate(seen, neighbour);
      }
    }
    return seen;
  }

  static constexpr void add_candidate(Outlook& seen, Candidate candidate) {
    seen.calls_a_candidate |= candidate == seen.called;
    seen.first = std::min(seen.first, candidate);
    if (candidate > seen.called) seen.after_called = std::min(seen.after_called, candidate);
  }

  /// The rank of the last of the zone's watchers, or 0 if the node knows too few there.
  [[nodiscard]] constexpr Rank lowest_on_duty(const auto& view, const Surroundings& around,
                                              std::span<const Port> zone) const {
    Rank lowest = ~Rank{0};
    for (NodeId place = 0; place < watchers_ && lowest != 0; ++place) {
      const Rank own = rank_of(view.self, view.id);
      Rank next = own < lowest ? own : 0;
      for (const Port port : zone) {
        const auto other = view.neighbour(port);
        const Rank rank = other ? rank_of(*other, around.neighbours[port]) : 0;
        if (rank < lowest) next = std::max(next, rank);
      }
      lowest = next;
    }
    return lowest;
  }

  NodeId n_;
  NodeId watchers_;
  std::uint64_t turns_;  ///< Above every turn.
  Plan plan_;
};

}  // namespace gapsim::node
