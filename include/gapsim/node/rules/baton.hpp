// baton, which is gapsim's own algorithm. It keeps a node awake on any network, and repairs itself. Its stamps
// and hops are the sequence numbers and hop counts of distance-vector routing. docs/baton.md says why it holds.
#pragma once

#include <algorithm>
#include <tuple>

#include "gapsim/node/view.hpp"

namespace gapsim::node {

class Baton {
 public:
  enum : Rule { follow = 1, claim, report, call };

  using Stamp = std::uint64_t;  ///< A turn times n, plus the id of the node that made it.

  struct State {
    Stamp stamp = 0;
    std::uint64_t hops = 0;
    Stamp last = 0;
    Stamp oldest = 0;
    Stamp called = 0;

    bool operator==(const State&) const = default;
  };
  using View = node::View<State>;
  static constexpr RuleSet releases = rule_if(true, call);

  constexpr Baton(NodeId n, unsigned watchers) : n_(n), watchers_(watchers), none_((Stamp{1} << 62U) / n * n) {}

  [[nodiscard]] constexpr auto fields() const {
    return std::tuple{field("stamp", &State::stamp, none_), field("hops", &State::hops, n_),
                      field("last", &State::last, none_), field("oldest", &State::oldest, none_ + 1),
                      field("called", &State::called, none_ + 1)};
  }

  [[nodiscard]] constexpr Evaluation evaluate(const auto& view) const {
    const State& self = view.self;
    const Outlook seen = outlook(self, view);
    const bool owner = is_owner(self, view.id);
    const bool is_second_watcher = watchers_ == 2 && turn_of(self.stamp) <= turn_of(self.last) + 1;
    const TokenSet tokens = token_if(!seen.has_parent || is_second_watcher, 0);

    // A lower rule has priority.
    if (is_behind(self, seen)) return {rule_if(true, follow), tokens};
    if (owner) return {rule_if(self.called != seen.below, call), tokens};
    const bool is_due = !seen.has_parent || seen.parents_call == self.last || self.last > self.stamp;
    const bool has_next_turn = self.stamp < none_ - n_;
    if (is_due && has_next_turn) return {rule_if(true, claim), tokens};
    return {rule_if(seen.has_parent && reported(self, seen) != self, report), tokens};
  }

  [[nodiscard]] constexpr State apply(Rule rule, const auto& view) const {
    State self = view.self;
    const Outlook seen = outlook(self, view);
    switch (rule) {
      case follow:
        self.stamp = seen.best_stamp;
        self.hops = std::min<std::uint64_t>(seen.best_hops + 1, n_ - 1);
        return reported(self, outlook(self, view));
      case claim:
        return owner_of((turn_of(self.stamp) + 1) * n_ + view.id);
      case report:
        return reported(self, seen);
      default:
        self.called = seen.below;
        return self;
    }
  }

 protected:
  /// What a node with some stamp and hops makes of its neighbours.
  struct Outlook {
    Stamp best_stamp =
        0;  ///< The greatest, and the fewest hops with it. With no neighbour, nobody is behind these.
    std::uint64_t best_hops = ~std::uint32_t{0};
    bool has_parent = false;
    Stamp parents_call = 0;
    Stamp below = 0;
  };

  [[nodiscard]] constexpr NodeId n() const { return n_; }
  [[nodiscard]] constexpr unsigned watchers() const { return watchers_; }
  [[nodiscard]] constexpr Stamp none() const { return none_; }

  [[nodiscard]] constexpr bool is_owner(const State& self, NodeId id) const {
    return self.hops == 0 && self.stamp % n_ == id;
  }

  [[nodiscard]] constexpr State owner_of(Stamp stamp) const {
    return {.stamp = stamp, .hops = 0, .last = stamp, .oldest = none_, .called = none_};
  }

  /// Ties go to the lowest port.
  [[nodiscard]] constexpr Outlook outlook(const State& self, const auto& view) const {
    Outlook seen{.parents_call = none_, .below = none_};
    std::uint64_t fewest_hops = self.hops;
    for (Port port = 0; port < view.degree(); ++port) {
      const auto other = view.neighbour(port);
      if (!other) continue;
      if (other->stamp > seen.best_stamp || (other->stamp == seen.best_stamp && other->hops < seen.best_hops)) {
        seen.best_stamp = other->stamp;
        seen.best_hops = other->hops;
      }
      if (other->stamp != self.stamp) continue;
      if (other->hops < fewest_hops) {
        fewest_hops = other->hops;
        seen.has_parent = true;
        seen.parents_call = other->called;
      }
      if (other->hops > self.hops) seen.below = std::min(seen.below, other->oldest);
    }
    return seen;
  }

 private:
  [[nodiscard]] constexpr std::uint64_t turn_of(Stamp stamp) const { return stamp / n_; }

  static constexpr bool is_behind(const State& self, const Outlook& seen) {
    return seen.best_stamp > self.stamp || (seen.best_stamp == self.stamp && seen.best_hops + 1 < self.hops);
  }

  static constexpr State reported(State self, const Outlook& seen) {
    self.oldest = std::min(self.last, seen.below);
    self.called = seen.parents_call;
    return self;
  }

  NodeId n_;
  unsigned watchers_;
  Stamp none_;  ///< Above every stamp.
};

}  // namespace gapsim::node
