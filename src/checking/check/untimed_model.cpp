#include "check/untimed_model.hpp"

#include "states/states.hpp"

namespace gapsim {

Snapshot calm_snapshot(const Topology& topology, const Configuration& states) {
  Snapshot snapshot{states, {}, std::vector<std::vector<State>>(topology.port_count())};
  for (LinkId link = 0; link < topology.port_count(); ++link)
    snapshot.caches.push_back(states[topology.receiver(link)]);
  return snapshot;
}

const ViolationWords* violation_in(const Property& property, Counts counts, bool has_crashed,
                                   bool has_had_fault) {
  if (has_had_fault) counts.seem_unsafe = counts.unsafe;
  if (property.shows_nothing(counts)) return nullptr;
  for (const ViolationWords& each : violations) {
    const bool is_excused = each.violation == Violation::model_gap || each.violation == Violation::shortfall;
    if (!(has_crashed && is_excused) && property.breaks(each.violation, counts)) return &each;
  }
  return nullptr;
}

bool UntimedModel::has_absence() const {
  const Declaration& declared = algorithm->declared();
  return messaging.timeouts != Timeouts::none || declared.periods.timeout > 0 ||
         (messaging.crashes > 0 && declared.reads_present);
}

bool UntimedModel::restart_keeps_caches() const {
  return messaging.restart == Comeback::kept && !(has_absence() && algorithm->declared().restart_clears_caches);
}

View UntimedModel::live_view(const Snapshot& snapshot, NodeId id, std::vector<State>& neighbours) const {
  const Topology& topology = algorithm->topology();
  neighbours.clear();
  topology.for_each_port(id, [&](Port port) {
    const NodeId other = topology.neighbour(id, port);
    neighbours.push_back(snapshot.is_down(other) && has_absence() ? absent : snapshot.states[other]);
  });
  return {id, snapshot.states[id], neighbours};
}

bool UntimedModel::allows(const Snapshot& snapshot, const Event& event) const {
  const Topology& topology = algorithm->topology();
  if (snapshot.is_down(event.node))
    return event.kind == Event::Kind::restart && messaging.restart != Comeback::none;
  const LinkId out = topology.link_from(event.node, event.port);
  switch (event.kind) {
    case Event::Kind::send:
      return snapshot.links[out].size() < std::max(1U, messaging.capacity);
    case Event::Kind::delivery:
      return true;
    case Event::Kind::rule:
      return messaging.with_hold;
    case Event::Kind::expiry: {
      const bool is_accurate =
          snapshot.is_down(topology.receiver(out)) && snapshot.links[topology.reverse(out)].empty();
      return snapshot.caches[out] != absent &&
             (messaging.timeouts == Timeouts::any || (messaging.timeouts == Timeouts::accurate && is_accurate));
    }
    case Event::Kind::crash:
      return snapshot.crashes < messaging.crashes;
    case Event::Kind::restart:
      return false;
  }
  return false;
}

Rule UntimedModel::take(Snapshot& snapshot, const Event& event, std::size_t slot,
                        const ChooseOutcome& choose) const {
  const Topology& topology = algorithm->topology();
  const LinkId out = topology.link_from(event.node, event.port);
  switch (event.kind) {
    case Event::Kind::send:
      snapshot.links[out].push_back(snapshot.states[event.node]);
      return 0;
    case Event::Kind::delivery:
      receive(snapshot, topology.reverse(out), slot);
      break;
    case Event::Kind::rule:
      return run_rule(snapshot, event.node, choose);
    case Event::Kind::expiry:
      snapshot.caches[out] = absent;
      snapshot.has_had_fault = true;
      break;
    case Event::Kind::crash:
      crash(snapshot, algorithm->real_node(event.node));
      return 0;
    case Event::Kind::restart:
      for (const NodeId stop : algorithm->stops_of(algorithm->real_node(event.node))) restart(snapshot, stop);
      return 0;
  }
  // Without a hold, a rule follows in the same event.
  return messaging.with_hold ? Rule{0} : run_rule(snapshot, event.node, choose);
}

void UntimedModel::receive(Snapshot& snapshot, LinkId link, std::size_t slot) const {
  std::vector<State>& messages = snapshot.links[link];
  const auto message = messages.begin() + static_cast<std::ptrdiff_t>(slot);
  snapshot.caches[algorithm->topology().reverse(link)] = *message;
  messages.erase(messaging.overtakes() ? message : messages.begin(), message + 1);
}

Rule UntimedModel::run_rule(Snapshot& snapshot, NodeId id, const ChooseOutcome& choose) const {
  const Topology& topology = algorithm->topology();
  Process process(*algorithm, id, snapshot.states[id],
                  {&snapshot.caches[topology.link_from(id, 0)], topology.degree(id)});
  const Rule rule = process.is_enabled() ? process.move(*algorithm, choose) : Rule{0};
  snapshot.states[id] = process.self;
  return rule;
}

void UntimedModel::crash(Snapshot& snapshot, NodeId real_node) const {
  std::ranges::copy(algorithm->stops_of(real_node), std::back_inserter(snapshot.down));
  std::ranges::sort(snapshot.down);
  ++snapshot.crashes;
  snapshot.has_had_fault = true;
}

void UntimedModel::restart(Snapshot& snapshot, NodeId stop) const {
  const Topology& topology = algorithm->topology();
  std::erase(snapshot.down, stop);
  if (messaging.restart == Comeback::blank) snapshot.states[stop] = blank_state(*algorithm, stop);
  if (restart_keeps_caches()) return;
  topology.for_each_port(stop, [&](Port port) {
    if (!topology.hears_on(port)) return;
    snapshot.caches[topology.link_from(stop, port)] =
        has_absence() ? absent : blank_state(*algorithm, topology.neighbour(stop, port));
  });
}

std::vector<Snapshot> UntimedModel::after(const Snapshot& before, const Event& event, std::size_t slot) const {
  std::vector<Snapshot> all;
  if (!allows(before, event)) return all;
  Outcomes possible(1);  // Until a rule turns out to have a coin.
  for (std::size_t place = 0; place < possible.size(); ++place) {
    Snapshot next = before;
    take(next, event, slot, [&](const Outcomes& outcomes) {
      possible = outcomes;
      return place;
    });
    if (messaging.overtakes()) std::ranges::for_each(next.links, std::ranges::sort);
    if (possible[place].chance > 0) all.push_back(std::move(next));
  }
  return all;
}

std::vector<Snapshot> UntimedModel::after_rule(const Snapshot& before, NodeId id) const {
  return after(before, {Event::Kind::rule, id});
}

std::vector<Snapshot> UntimedModel::after_deliveries(const Snapshot& before, LinkId link) const {
  const Topology& topology = algorithm->topology();
  const Event delivery{Event::Kind::delivery, topology.receiver(link),
                       topology.port_of(topology.reverse(link))};
  std::vector<Snapshot> all;
  for (std::size_t slot = 0; slot < before.links[link].size(); ++slot) {
    std::ranges::move(after(before, delivery, slot), std::back_inserter(all));
    if (messaging.order == Order::fifo) break;
  }
  return all;
}

std::vector<Snapshot> UntimedModel::successors(const Snapshot& before) const {
  const Topology& topology = algorithm->topology();
  std::vector<Snapshot> all;
  const auto add = [&](std::vector<Snapshot> more) { std::ranges::move(more, std::back_inserter(all)); };
  for (NodeId id = 0; id < algorithm->n(); ++id) {
    for (const Event::Kind kind : {Event::Kind::rule, Event::Kind::crash, Event::Kind::restart})
      add(after(before, {kind, id}));
  }
  topology.for_each_link([&](LinkId link) {
    add(after(before, {Event::Kind::send, topology.sender(link), topology.port_of(link)}));
    for (std::ptrdiff_t lost = 0; lost < std::ssize(before.links[link]); ++lost) {
      std::vector<State>& messages = all.emplace_back(before).links[link];
      messages.erase(messages.begin() + lost);
    }
    add(after_deliveries(before, link));
    add(after(before,
              {Event::Kind::expiry, topology.receiver(link), topology.port_of(topology.reverse(link))}));
  });
  return all;
}

}  // namespace gapsim
