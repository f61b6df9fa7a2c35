// The part of GlobalState that judges the live network: the nodes that are up, and the links that are not out.
#include "monitor/global_state.hpp"

namespace gapsim {

void GlobalState::set_out(LinkId link, bool begins) {
  recount(outages_[link], !begins, begins);
  const LinkId cache = topology_.reverse(link);
  truths_[cache] = outages_[link] > 0 ? absent : live_states_[topology_.sender(link)];
  judge_live_cache(topology_.receiver(link), topology_.port_of(cache));
  judge_live(topology_.receiver(link));
}

/// The node has a new state, or it or one of its links has gone or come.
void GlobalState::judge_around(NodeId id) {
  live_states_[id] = nodes_[id].down ? absent : states_[id];
  counts_.live = topology_.size() - nodes_down_;
  if (zones_) {
    zones_->cached.set_live(id, !nodes_[id].down);
    counts_.zones = zones_->cached.counts();
  }
  topology_.for_each_port(id, [&](Port port) {
    const LinkId link = topology_.link_from(id, port);
    truths_[topology_.reverse(link)] = outages_[link] > 0 ? absent : live_states_[id];
    judge_live_cache(id, port);
    judge_live_cache(topology_.neighbour(id, port), topology_.back_port(id, port));
    judge_live(topology_.neighbour(id, port));
  });
  judge_live(id);
  judge_caches(id);
}

void GlobalState::judge_live_cache(NodeId id, Port port) {
  const LinkId cache = topology_.link_from(id, port);
  const bool stale = !nodes_[id].down && is_stale(id, port);
  recount(counts_.stale_caches, is_stale_[cache], stale);
  is_stale_[cache] = stale;
}

void GlobalState::judge_live(NodeId id) {
  Node& node = nodes_[id];
  const View truth = live_view(id);
  const Declaration& declared = algorithm_->declared();
  const bool holds = !node.down && algorithm_->has_tokens() && algorithm_->tokens(truth) != 0;
  const bool unsafe = !node.down && declared.has_safe && !algorithm_->is_safe(truth);
  const bool is_in_touch =
      !node.down && std::ranges::count(truth.neighbours, absent) < std::ssize(truth.neighbours);
  const bool held = std::exchange(node.truly_holds, holds);
  recount(counts_.true_holders, held, holds);
  if (zones_) recount_true_holders(id, held);
  recount(counts_.unsafe, std::exchange(node.unsafe, unsafe), unsafe);
  recount(nodes_in_touch_, std::exchange(node.is_in_touch, is_in_touch), is_in_touch);

  if (!std::exchange(node.is_unjudged, true)) unjudged_.push_back(id);
}

LegitimacyTerms GlobalState::live_terms(NodeId id) const {
  if (nodes_[id].is_in_touch) return algorithm_->legitimacy_terms(live_view(id));
  // A node on its own is legitimate in any state, but still counts where enough must hold.
  return {nodes_[id].truly_holds && algorithm_->declared().has_local_legitimacy() ? 1 : 0, 0};
}

}  // namespace gapsim
