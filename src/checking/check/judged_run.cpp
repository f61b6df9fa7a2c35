#include "check/judged_run.hpp"

#include <utility>

namespace gapsim {

namespace {

/// Sets a node's flag, and keeps the count of all such flags.
void set_counted(bool& flag, bool value, NodeId& count) {
  count += static_cast<NodeId>(value) - static_cast<NodeId>(std::exchange(flag, value));
}

}  // namespace

std::size_t possible_outcome(const Outcomes& outcomes, std::size_t number) {
  std::size_t place = number % outcomes.size();
  while (outcomes[place].chance == 0) place = (place + 1) % outcomes.size();
  return place;
}

JudgedRun::JudgedRun(const UntimedModel& model, Snapshot start)
    : model_(model),
      property_(*model.algorithm),
      now_(std::move(start)),
      messages_(now_.links.size()),
      nodes_(now_.states.size()),
      cached_{std::vector<NodeId>(model.algorithm->real_nodes())} {
  if (model.algorithm->zones() != nullptr) cached_.zones.emplace(*model.algorithm);
  truly_ = cached_;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    judge_caches(id);
    judge_truly(id);
  }
}

std::string_view JudgedRun::failure() const {
  Counts counts = counts_;
  if (cached_.zones && truly_.zones) {
    counts.zones = cached_.zones->counts();
    counts.truly_unheld_zones = truly_.zones->counts().unheld;
  }
  if (const ViolationWords* broken = violation_in(property_, counts, now_.crashes > 0, now_.has_had_fault))
    return broken->name;
  const bool is_frozen = restless_ == 0 && !now_.has_had_fault && model_.algorithm->declared().must_move();
  return is_frozen ? no_progress : "";
}

void JudgedRun::lose(LinkId link, std::size_t slot) {
  now_.links[link].erase(now_.links[link].begin() + static_cast<std::ptrdiff_t>(slot));
  messages_[link].erase(messages_[link].begin() + static_cast<std::ptrdiff_t>(slot));
}

std::optional<Rule> JudgedRun::take_unjudged(Event& event) {
  const Algorithm& algorithm = *model_.algorithm;
  const NodeId id = event.node;
  const LinkId into = algorithm.topology().link_into(id, event.port);
  std::vector<std::size_t>& arriving = messages_[into];
  const auto message = std::ranges::find(arriving, event.message);
  const auto slot = static_cast<std::size_t>(message - arriving.begin());
  if (event.kind == Event::Kind::delivery && message == arriving.end()) return std::nullopt;
  if (event.kind == Event::Kind::delivery && now_.is_down(id)) lose(into, slot);
  if (!model_.allows(now_, event)) return std::nullopt;

  const std::size_t number = std::exchange(event.outcome, std::nullopt).value_or(0);
  const Rule rule = model_.take(now_, event, slot, [&event, number](const Outcomes& outcomes) {
    return event.outcome.emplace(possible_outcome(outcomes, number));
  });
  moves_ += rule != 0 ? 1 : 0;
  if (event.kind == Event::Kind::delivery)
    arriving.erase(model_.messaging.overtakes() ? message : arriving.begin(), message + 1);
  if (event.kind == Event::Kind::send)
    messages_[algorithm.topology().link_from(id, event.port)].push_back(event.message);
  return rule;
}

bool JudgedRun::take(Event& event) {
  const Algorithm& algorithm = *model_.algorithm;
  const NodeId id = event.node;
  if (event.kind == Event::Kind::rule && !is_enabled(id)) return false;
  const std::optional<Rule> rule = take_unjudged(event);
  if (!rule || event.kind == Event::Kind::send) return rule.has_value();
  if (event.kind == Event::Kind::crash || event.kind == Event::Kind::restart) {
    for (const NodeId stop : algorithm.stops_of(algorithm.real_node(id))) judge_around(stop);
  } else {
    rule != 0 ? judge_around(id) : judge_caches(id);
  }
  return true;
}

void JudgedRun::count_holder(NodeId id, bool holds, Holders& holders, NodeId& count) const {
  const NodeId node = model_.algorithm->real_node(id);
  NodeId& stops = holders.stops[node];
  count -= stops > 0 ? 1 : 0;
  holds ? ++stops : --stops;
  count += stops > 0 ? 1 : 0;
  if (holders.zones) holders.zones->set_holds(node, stops > 0);
}

void JudgedRun::judge_caches(NodeId id) {
  const Algorithm& algorithm = *model_.algorithm;
  const View view = now_.view(algorithm.topology(), id);
  const Evaluation evaluation = now_.is_down(id) ? Evaluation{} : algorithm.evaluate(view);
  Node& node = nodes_[id];
  node.enabled = evaluation.enabled;
  const bool holds = evaluation.tokens != 0;
  if (std::exchange(node.holds, holds) != holds) count_holder(id, holds, cached_, counts_.holders);
  if (now_.has_had_fault) return;  // Nobody asks for the rest any more.

  set_counted(node.seems_unsafe, algorithm.declared().has_safe && !algorithm.is_safe(view),
              counts_.seem_unsafe);
  bool is_restless = is_enabled(id);
  algorithm.topology().for_each_port(id, [&](Port port) {
    is_restless |= algorithm.topology().hears_on(port) &&
                   view.neighbours[port] != now_.states[algorithm.topology().neighbour(id, port)];
  });
  set_counted(node.is_restless, is_restless, restless_);
}

void JudgedRun::judge_truly(NodeId id) {
  const Algorithm& algorithm = *model_.algorithm;
  const View view = model_.live_view(now_, id, neighbours_);
  Node& node = nodes_[id];
  const bool is_unsafe = algorithm.declared().has_safe && !now_.is_down(id) && !algorithm.is_safe(view);
  set_counted(node.is_unsafe, is_unsafe, counts_.unsafe);
  if (now_.crashes > 0 || !algorithm.has_tokens()) return;  // A model gap is then no failure.

  const bool holds = algorithm.tokens(view) != 0;
  if (std::exchange(node.truly_holds, holds) != holds) count_holder(id, holds, truly_, counts_.true_holders);
}

/// The node has a new state, or has gone down or come up.
void JudgedRun::judge_around(NodeId id) {
  const Topology& topology = model_.algorithm->topology();
  judge_caches(id);
  judge_truly(id);
  topology.for_each_output(id, [&](Port port) {
    const NodeId other = topology.neighbour(id, port);
    judge_truly(other);
    if (now_.has_had_fault) return;
    if (now_.caches[topology.link_into(id, port)] == now_.states[id]) return judge_caches(other);
    set_counted(nodes_[other].is_restless, true, restless_);
  });
}

}  // namespace gapsim
