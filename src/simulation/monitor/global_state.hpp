#pragma once

#include <utility>

#include "laws/scenario.hpp"
#include "monitor/changes.hpp"
#include "monitor/zone_holders.hpp"
#include "states/tour_holders.hpp"

namespace gapsim {

/// Such an algorithm has tokens, and no time-outs.
template <class Rules>
constexpr bool is_built_in_ring = std::is_same_v<typename Rules::Shape, Ring>;

/// A copy of every state and cache, with the counts kept up to date at a cost per change that does not grow
/// with n.
class GlobalState {
 public:
  /// With `judges_live`, nodes that are down and links that are out are no part of the network.
  GlobalState(const Algorithm& algorithm, const Start& start, bool judges_live);

  [[nodiscard]] bool judges_live() const { return !truths_.empty(); }

  [[nodiscard]] const Counts& counts() const { return counts_; }
  [[nodiscard]] TokenSet tokens(NodeId id) const { return nodes_[id].tokens; }
  [[nodiscard]] TokenSet tokens_of_real_node(NodeId id) const {
    return tour_ ? tour_->cached.tokens(algorithm_->real_node(id)) : tokens(id);
  }
  [[nodiscard]] bool is_down(NodeId id) const { return nodes_[id].down; }
  [[nodiscard]] State state(NodeId id) const { return states_[id]; }

  [[nodiscard]] std::span<const State> states() const { return states_; }
  [[nodiscard]] std::span<const State> judged_states() const { return judges_live() ? live_states_ : states_; }
  [[nodiscard]] bool is_stale(NodeId id, Port port) const {
    return caches_[topology_.link_from(id, port)] != truth(id, port);
  }

  /// What a current cache would show.
  [[nodiscard]] State truth(NodeId id, Port port) const {
    return judges_live() ? truths_[topology_.link_from(id, port)] : states_[topology_.neighbour(id, port)];
  }

  /// No node has a live neighbour.
  [[nodiscard]] bool is_scattered() const { return judges_live() && nodes_in_touch_ == 0; }

  template <class Shape = Topology>
  [[nodiscard]] View view(NodeId id) const {
    const auto& topology = topology_.as<Shape>();
    return {id, states_[id], {&caches_[topology.link_from(id, 0)], topology.degree(id)}};
  }

  /// Legitimate, with every cache current and nothing outdated still to arrive.
  [[nodiscard]] bool settled() {
    if (counts_.stale_caches != 0 || backlog_count_ != 0) return false;
    if (!unjudged_.empty()) update_terms();
    if (!judges_live()) return nodes_down_ == 0 && algorithm_->legitimate(terms_, states_);
    return counts_.live > 0 && (is_scattered() || algorithm_->legitimate(terms_, live_states_));
  }

  /// From now on only what the Property needs is counted: settled() and the other counts are not wanted.
  void count_less() {
    GAPSIM_EXPECTS(!zones_);
    counts_all_ = false;
  }
  [[nodiscard]] bool counts_all() const { return counts_all_; }

  void set_tokens(NodeId id, TokenSet tokens) {
    TokenSet& held = nodes_[id].tokens;
    recount(counts_.holders, held != 0, tokens != 0);
    if (counts_all_ || tour_) [[unlikely]]
      recount_for_tokens(id, tokens);
    held = tokens;
  }

  template <class Shape = Topology>
  void set_cache(NodeId id, Port port, State state) {
    const State before = std::exchange(caches_[topology_.as<Shape>().link_from(id, port)], state);
    if (counts_all_) [[unlikely]]
      recount_for_cache(id, port, before);
  }

  template <class Rules>
  void set_state(const Rules& rules, NodeId id, State state) {
    const State before = std::exchange(states_[id], state);
    if (!is_built_in_ring<Rules> && judges_live()) return judge_around(id);
    if (const auto& topology = topology_.as<typename Rules::Shape>();
        is_built_in_ring<Rules> || rules.has_tokens()) {
      judge_truly(rules, id);
      topology.for_each_output(id, [&](Port port) { judge_truly(rules, topology.neighbour(id, port)); });
    }
    if (counts_all_) [[unlikely]]
      recount_for_state(id, before);
  }

  /// These two leave the counts behind, until count_afresh(). Different nodes may be written from different
  /// threads.
  void overwrite_state(NodeId id, State state) { states_[id] = state; }
  void overwrite_cache(NodeId id, Port port, State state) { caches_[topology_.link_from(id, port)] = state; }
  /// Apart from the backlogs. No node may be down.
  void count_afresh();

  void set_down(NodeId id, bool down) { recount(nodes_down_, std::exchange(nodes_[id].down, down), down); }

  /// For the live network.
  void set_out(LinkId link, bool begins);

  void mark_states(const StateTable::Mark& mark) const;

  /// In a plain run, an outdated message that brings the cache nothing new arrives unreported. Its mark then
  /// lingers, but does no harm: that cache is stale until the next change at either end, and both of those
  /// reset it.
  void set_backlog(LinkId link, std::uint16_t outdated) {
    recount(backlog_count_, std::exchange(backlogs_[link], outdated) != 0, outdated != 0);
  }

  void note_arrival(LinkId link, State state, Arrival arrival) {
    if (arrival == Arrival::ends_backlog) set_backlog(link, 0);
    if (arrival == Arrival::is_one_of_several &&
        state != (judges_live() ? live_states_ : states_)[topology_.sender(link)])
      set_backlog(link, backlogs_[link] - 1);
  }

 private:
  struct Node {
    LegitimacyTerms terms;
    TokenSet tokens = 0;
    bool truly_holds = false;
    bool is_unjudged = false;
    bool down = false;
    bool unsafe = false;
    bool seems_unsafe = false;
    bool is_in_touch = false;  ///< It is up, and has a live neighbour.
  };

  struct Tour {
    TourHolders cached;
    TourHolders truly;
  };

  struct ByZone {
    ZoneHolders cached;
    ZoneHolders truly;
  };

  /// Keeps a count of true conditions when one of them changes.
  static void recount(std::uint32_t& count, bool before, bool after) {
    count += (after ? 1U : 0U) - (before ? 1U : 0U);
  }

  template <class Rules>
  void judge_truly(const Rules& rules, NodeId id) {
    const bool holds =
        rules.tokens(TrueView(topology_.as<typename Rules::Shape>(), states_, id)) != 0 && !nodes_[id].down;
    const bool held = std::exchange(nodes_[id].truly_holds, holds);
    recount(counts_.true_holders, held, holds);
    if (tour_ || zones_) [[unlikely]]
      recount_true_holders(id, held);
  }

  void recount_for_state(NodeId id, State before);
  void recount_for_cache(NodeId id, Port port, State before);
  void recount_for_tokens(NodeId id, TokenSet tokens);
  void recount_true_holders(NodeId id, bool held);
  void judge_around(NodeId id);
  void judge_live(NodeId id);
  [[nodiscard]] LegitimacyTerms live_terms(NodeId id) const;
  [[nodiscard]] View live_view(NodeId id) const {
    return {id, states_[id], {&truths_[topology_.link_from(id, 0)], topology_.degree(id)}};
  }
  void judge_live_cache(NodeId id, Port port);
  void judge_caches(NodeId id);
  void note_true_view(NodeId id);
  void update_terms();

  const Algorithm* algorithm_;
  Topology topology_;
  Configuration states_;
  std::vector<State> caches_;
  std::vector<std::uint16_t> backlogs_;
  std::vector<Node> nodes_;
  Counts counts_;
  std::unique_ptr<Tour> tour_;
  std::unique_ptr<ByZone> zones_;
  bool counts_all_ = true;
  LegitimacyTerms terms_;
  /// Their terms are out of date. Terms matter only once no cache is stale, which spares most of the work.
  std::vector<NodeId> unjudged_;
  NodeId nodes_down_ = 0;
  std::uint32_t backlog_count_ = 0;

  // Empty unless the live network is judged.
  std::vector<State> truths_;  ///< As the caches.
  std::vector<bool> is_stale_;
  std::vector<std::uint32_t> outages_;  ///< By link.
  Configuration live_states_;
  NodeId nodes_in_touch_ = 0;
};

}  // namespace gapsim
