#include "monitor/global_state.hpp"

namespace gapsim {

GlobalState::GlobalState(const Algorithm& algorithm, const Start& start, bool judges_live)
    : algorithm_(&algorithm),
      topology_(algorithm.topology()),
      states_(start.states),
      caches_(start.caches),
      backlogs_(caches_.size()),
      nodes_(states_.size()) {
  if (algorithm.on_tour())
    tour_ = std::make_unique<Tour>(Tour{TourHolders(*algorithm.site()), TourHolders(*algorithm.site())});
  if (algorithm.zones() != nullptr && algorithm.has_tokens()) {
    zones_ = std::make_unique<ByZone>(ByZone{ZoneHolders(algorithm), ZoneHolders(algorithm)});
    counts_.zones = zones_->cached.counts();
    counts_.truly_unheld_zones = zones_->truly.counts().unheld;
  }
  if (judges_live) {
    for (LinkId link = 0; link < caches_.size(); ++link) truths_.push_back(states_[topology_.receiver(link)]);
    is_stale_.resize(caches_.size());
    outages_.resize(caches_.size());
    live_states_ = states_;
    for (NodeId id = 0; id < states_.size(); ++id) set_tokens(id, algorithm.evaluate(view(id)).tokens);
    for (NodeId id = 0; id < states_.size(); ++id) judge_around(id);
  } else {
    count_afresh();
  }
  for (const auto& message : start.messages) {
    if (!message.cut_off && message.state != states_[topology_.sender(message.link)])
      set_backlog(message.link, backlogs_[message.link] + 1);
  }
}

void GlobalState::count_afresh() {
  for (NodeId id = 0; id < states_.size(); ++id) {
    set_tokens(id, algorithm_->evaluate(view(id)).tokens);
    judge_truly(*algorithm_, id);
    judge_caches(id);
    note_true_view(id);
  }
  counts_.stale_caches = 0;
  topology_.for_each_link([&](LinkId link) {
    recount(counts_.stale_caches, false, caches_[topology_.reverse(link)] != states_[topology_.sender(link)]);
  });
}

void GlobalState::recount_for_state(NodeId id, State before) {
  judge_caches(id);
  note_true_view(id);
  for (Port port = 0; port < topology_.degree(id); ++port) {
    if (!topology_.sends_on(port)) continue;
    const State cached = caches_[topology_.link_into(id, port)];
    recount(counts_.stale_caches, cached != before, cached != states_[id]);
    note_true_view(topology_.neighbour(id, port));
  }
}

void GlobalState::recount_for_cache(NodeId id, Port port, State before) {
  if (judges_live()) {
    judge_live_cache(id, port);
  } else if (topology_.hears_on(port)) {
    recount(counts_.stale_caches, before != states_[topology_.neighbour(id, port)], is_stale(id, port));
  }
  judge_caches(id);
}

void GlobalState::recount_for_tokens(NodeId id, TokenSet tokens) {
  if (tokens == nodes_[id].tokens) return;
  counts_.tokens += static_cast<std::uint32_t>(std::popcount(tokens) - std::popcount(nodes_[id].tokens));
  if (tour_) counts_.holders = tour_->cached.change(id, nodes_[id].tokens, tokens);
  if (!zones_) return;
  const NodeId node = algorithm_->real_node(id);
  zones_->cached.set_holds(node, (tour_ ? tour_->cached.tokens(node) : tokens) != 0);
  counts_.zones = zones_->cached.counts();
}

void GlobalState::recount_true_holders(NodeId id, bool held) {
  const TokenSet holds = token_if(nodes_[id].truly_holds, 0);
  if (tour_) counts_.true_holders = tour_->truly.change(id, token_if(held, 0), holds);
  if (!zones_) return;
  const NodeId node = algorithm_->real_node(id);
  zones_->truly.set_holds(node, (tour_ ? tour_->truly.tokens(node) : holds) != 0);
  counts_.truly_unheld_zones = zones_->truly.counts().unheld;
}

void GlobalState::judge_caches(NodeId id) {
  const bool unsafe =
      algorithm_->declared().has_safe && (nodes_[id].down ? !judges_live() : !algorithm_->is_safe(view(id)));
  recount(counts_.seem_unsafe, std::exchange(nodes_[id].seems_unsafe, unsafe), unsafe);
}

void GlobalState::note_true_view(NodeId id) {
  if (!std::exchange(nodes_[id].is_unjudged, true)) unjudged_.push_back(id);
  if (!algorithm_->declared().has_safe) return;
  const bool unsafe = nodes_[id].down || !algorithm_->is_safe(TrueView(topology_, states_, id));
  recount(counts_.unsafe, std::exchange(nodes_[id].unsafe, unsafe), unsafe);
}

void GlobalState::update_terms() {
  for (const NodeId id : unjudged_) {
    const LegitimacyTerms own =
        judges_live() ? live_terms(id) : algorithm_->legitimacy_terms(TrueView(topology_, states_, id));
    terms_ = terms_ - std::exchange(nodes_[id].terms, own) + own;
    nodes_[id].is_unjudged = false;
  }
  unjudged_.clear();
}

void GlobalState::mark_states(const StateTable::Mark& mark) const {
  std::ranges::for_each(states_, mark);
  std::ranges::for_each(caches_, mark);
}

}  // namespace gapsim
