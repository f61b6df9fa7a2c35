// How the interned model keeps a state, and what it says of one. Its steps are in interned_steps.cpp.
#include "check/interned_model.hpp"

#include <utility>

#include "states/states.hpp"

namespace gapsim {

InternedModel::InternedModel(const UntimedModel& plain)
    : plain_(plain),
      messaging_(plain.messaging),
      property_(*plain.algorithm),
      views_(*plain.algorithm),
      has_absence_(plain.has_absence()),
      asks_liveness_(!messaging_.has_faults() && has_liveness(*plain.algorithm)),
      fault_mark_(plain.algorithm->declared().has_safe ? mark : 0) {
  lay_out();
  for (NodeId id = 0; messaging_.crashes > 0 && id < nodes_.size(); ++id) note_restart(id);
}

void InternedModel::lay_out() {
  const Algorithm& algorithm = *plain_.algorithm;
  const Topology& topology = algorithm.topology();
  std::size_t fields = 1;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    Node& node = nodes_.emplace_back(Node{fields, topology.degree(id), algorithm.real_node(id)});
    if (algorithm.stops_of(node.real).front() == id) node.stops = algorithm.stops_of(node.real);
    fields += 1 + node.degree;
  }
  first_message_ = fields;
  links_.resize(topology.port_count());
  topology.for_each_link([&](LinkId link) {
    Node& sender = nodes_[topology.sender(link)];
    Node& receiver = nodes_[topology.receiver(link)];
    links_[link] = {std::exchange(fields, fields + messaging_.capacity), sender.self, receiver.self};
    sender.outputs.push_back(link);
    receiver.inputs.push_back(
        {static_cast<std::uint8_t>(topology.port_of(topology.reverse(link))), link, sender.self});
  });
  words_ = (fields + 3) / 4;
}

/// As the plain model has it.
void InternedModel::note_restart(NodeId id) {
  const Topology& topology = plain_.algorithm->topology();
  Snapshot snapshot = calm_snapshot(topology, legitimate_configuration(*plain_.algorithm));
  plain_.take(snapshot, {Event::Kind::restart, id}, 0, {});
  const View view = snapshot.view(topology, id);
  nodes_[id].restarted.push_back(views_.number_of(id, view.self));
  topology.for_each_port(id, [&](Port port) {
    nodes_[id].restarted.push_back(views_.number_of(topology.neighbour(id, port), view.neighbours[port]));
  });
}

std::vector<PackedBits> InternedModel::pack(const Configuration& states) {
  const Topology& topology = plain_.algorithm->topology();
  std::vector<PackedBits> state(words_);
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    set_field(state.data(), nodes_[id].self, views_.number_of(id, states[id]));
    topology.for_each_port(id, [&](Port port) {
      const NodeId other = topology.neighbour(id, port);
      set_field(state.data(), nodes_[id].self + 1 + port, views_.number_of(other, states[other]));
    });
  }
  return state;
}

Snapshot InternedModel::unpack(const PackedBits* state) const {
  const Topology& topology = plain_.algorithm->topology();
  Snapshot snapshot{.links = std::vector<std::vector<State>>(links_.size()), .crashes = crashes_in(state)};
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    snapshot.states.push_back(views_.state_of(id, field_at(state, node.self) & (mark - 1)));
    if (is_down(state, node.self)) snapshot.down.push_back(id);
    topology.for_each_port(id, [&](Port port) {
      snapshot.caches.push_back(
          views_.state_of(topology.neighbour(id, port), field_at(state, node.self + 1 + port)));
    });
    for (const LinkId link : node.outputs) {
      const Queue queue = read(state, link);
      for (const Number message : std::span(queue.messages).first(queue.size))
        snapshot.links[link].push_back(views_.state_of(id, message));
    }
  }
  return snapshot;
}

ViewTable::Key InternedModel::cached_view(const PackedBits* state, const Node& node) {
  ViewTable::Key view{};
  for (std::size_t place = 0; place <= node.degree; ++place)
    view[place / 4] |= PackedBits{field_at(state, node.self + place)} << (place % 4 * 16);
  return view;
}

ViewTable::Key InternedModel::live_view(const PackedBits* state, const Node& node) const {
  ViewTable::Key view = cached_view(state, node);
  for (const Input& input : node.inputs) {
    const bool is_absent = has_absence_ && is_down(state, input.sender);
    set_field(view.data(), 1U + input.port,
              is_absent ? ViewTable::no_state : field_at(state, input.sender) & ~mark);
  }
  return view;
}

std::string_view InternedModel::judge(const PackedBits* state) {
  const Declaration& declared = plain_.algorithm->declared();
  const bool has_crashed = crashes_in(state) > 0;
  Counts counts;
  unsigned holders = 0;
  unsigned true_holders = 0;
  bool is_frozen = asks_liveness_ && declared.must_move();
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    if (is_down(state, node.self)) continue;
    const ViewTable::Key view = cached_view(state, node);
    const ViewTable::Answer cached = views_.ask(id, view);
    holders |= static_cast<unsigned>(cached.holds) << node.real;
    counts.seem_unsafe += cached.is_unsafe ? 1 : 0;
    if (has_crashed && !declared.has_safe) continue;  // Nothing then depends on the live view.
    const ViewTable::Key truth = live_view(state, node);
    const ViewTable::Answer real = views_.ask(id, truth);
    true_holders |= static_cast<unsigned>(real.holds) << node.real;
    counts.unsafe += real.is_unsafe ? 1 : 0;
    is_frozen = is_frozen && !cached.is_enabled && view == truth;
  }
  set_holders(counts, property_, holders, true_holders);
  holders_seen_ = {std::min(holders_seen_.min, counts.holders), std::max(holders_seen_.max, counts.holders)};
  if (const ViolationWords* broken = violation_in(property_, counts, has_crashed, field_at(state, 0) != 0))
    return broken->name;
  return is_frozen ? no_progress : "";
}

InternedModel::Served InternedModel::served(const PackedBits* state) {
  Served served;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    const auto note = [&](const ViewTable::Key& view, bool may_move) {
      const ViewTable::Answer answer = views_.ask(id, view);
      if (may_move && answer.is_enabled) served.set(std::size_t{to_move} * ViewTable::most_nodes + id);
      if (answer.holds) served.set(std::size_t{to_hold} * ViewTable::most_nodes + node.real);
      for (unsigned met = answer.meets; met != 0; met &= met - 1)
        served.set((first_condition + static_cast<std::size_t>(std::countr_zero(met))) * ViewTable::most_nodes +
                   node.real);
    };
    note(cached_view(state, node), messaging_.with_hold);
    for (const Input& input : node.inputs) {
      const auto hear = [&](Number heard) {
        ViewTable::Key view = cached_view(state, node);
        set_field(view.data(), 1U + input.port, heard);
        note(view, /*may_move=*/true);
      };
      const Queue queue = read(state, input.link);
      std::ranges::for_each(std::span(queue.messages).first(queue.size), hear);
      hear(field_at(state, input.sender));
    }
  }
  return served;
}

}  // namespace gapsim
