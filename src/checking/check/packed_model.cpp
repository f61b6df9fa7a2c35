#include "check/packed_model.hpp"

#include <cmath>

#include "states/algorithm.hpp"
#include "states/states.hpp"

namespace gapsim {

bool PackedModel::can_tabulate(const Algorithm& algorithm) {
  constexpr double most_views = 1e8;
  constexpr double most_states = (1U << 12U) - 1;
  const Topology& topology = algorithm.topology();
  double states = 1;
  for (const Variable& variable : algorithm.declared().variables) states *= static_cast<double>(variable.size);
  double views = 0;
  for (NodeId id = 0; id < algorithm.n(); ++id)
    views += std::pow(states, topology.degree(id) + (topology.hears_on(right_port) ? 1 : 0));
  return algorithm.n() <= most_nodes && states <= most_states && views <= most_views;
}

PackedModel::PackedModel(const Algorithm& algorithm, const Messaging& messaging)
    : algorithm_(&algorithm),
      property_(algorithm),
      with_hold_(messaging.with_hold),
      has_links_(messaging.capacity > 0),
      capacity_(std::max(1U, messaging.capacity)),
      overtakes_(messaging.overtakes()) {
  GAPSIM_EXPECTS(can_tabulate(algorithm));
  for (const Variable& variable : algorithm.declared().variables) states_ *= variable.size;
  clean_ = std::bit_ceil(states_ + 1) - 1;
  lay_out();
  if (initial_.size() > most_words)
    throw BeyondAnySearch("these links hold too much for any search; use a smaller capacity or fewer nodes");
}

/// Node by node: its state, its caches and its links. A node that would not fit in the word begins the next.
void PackedModel::lay_out() {
  const Topology& topology = algorithm_->topology();
  const auto bits = static_cast<unsigned>(std::bit_width(clean_));
  unsigned used = 64;
  const auto add = [&](PackedBits value, unsigned fields = 1) {
    if (used + fields * bits > 64) {
      initial_.push_back(0);
      used = 0;
    }
    initial_.back() |= value << used;
    return Field{static_cast<unsigned>(initial_.size() - 1), std::exchange(used, used + bits)};
  };
  std::vector<Field> caches;
  std::vector<Field> links;
  for (NodeId id = 0; id < algorithm_->n(); ++id) {
    nodes_.push_back({add(algorithm_->legitimate_start(id), 1 + 2 * topology.degree(id))});
    for (Port port = 0; port < topology.degree(id); ++port)
      caches.push_back(add(algorithm_->legitimate_start(topology.neighbour(id, port))));
    for (Port port = 0; port < topology.degree(id); ++port) {
      links.push_back(slots_.emplace_back(add(clean_)));
      for (unsigned slot = 1; slot < capacity_; ++slot) slots_.push_back(add(clean_));
    }
  }
  std::size_t rows = 0;
  for (NodeId id = 0; id < algorithm_->n(); ++id) {
    Node& node = nodes_[id];
    node.real = 1U << algorithm_->real_node(id);
    std::size_t weight = states_;
    for (Port port = 0; port < topology.degree(id); ++port) {
      const LinkId out = topology.link_from(id, port);
      if (topology.sends_on(port)) node.outputs.emplace_back(port, links[out]);
      if (!topology.hears_on(port)) continue;
      node.inputs.push_back({port, caches[out], links[topology.reverse(out)],
                             nodes_[topology.receiver(out)].self, topology.reverse(out),
                             std::exchange(weight, weight * states_)});
    }
    node.first_row = std::exchange(rows, rows + weight);
  }
  table_ = std::vector<std::atomic<Entry>>(rows);
}

PackedModel::Entry PackedModel::tabulate(NodeId id, std::size_t row) const {
  const std::scoped_lock lock(asking_);
  const std::size_t digits = row - nodes_[id].first_row;
  std::vector<State> caches(algorithm_->topology().degree(id));
  for (const Input& input : nodes_[id].inputs) caches[input.port] = digits / input.weight % states_;
  Process process(*algorithm_, id, digits % states_, caches);
  const bool holds = process.evaluation.tokens != 0;
  const bool unsafe = algorithm_->declared().has_safe && !algorithm_->is_safe(process.view());
  has_choice_ |= process.has_choice();
  const bool enabled = process.is_enabled();
  if (enabled) process.move(*algorithm_, [](const Outcomes& /*outcomes*/) { return 0U; });
  return table_[row] = {static_cast<std::uint16_t>(process.self), true, holds, unsafe, enabled};
}

Snapshot PackedModel::unpack(const PackedBits* state) const {
  Snapshot snapshot = calm_snapshot(algorithm_->topology(), legitimate_configuration(*algorithm_));
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    snapshot.states[id] = get(state, nodes_[id].self);
    for (const Input& input : nodes_[id].inputs) {
      snapshot.caches[algorithm_->topology().link_from(id, input.port)] = get(state, input.cache);
      snapshot.links[input.number] = read_link(state, input.number);
    }
  }
  return snapshot;
}

std::vector<PackedBits> PackedModel::pack(const Configuration& states) const {
  std::vector<PackedBits> state = initial_;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    set(state.data(), nodes_[id].self, states[id]);
    for (const Input& input : nodes_[id].inputs)
      set(state.data(), input.cache, states[algorithm_->topology().sender(input.number)]);
  }
  return state;
}

PackedModel::Served PackedModel::served(const PackedBits* state) const {
  Served served;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const std::size_t row = row_of(state, nodes_[id], &Input::cache);
    bool can_move = with_hold_ && entry(id, row).enabled;
    bool can_hold = entry(id, row).holds;
    for (const Input& input : nodes_[id].inputs) {
      const auto hear = [&](PackedBits heard) {
        if (heard == clean_) return;
        const Entry after = entry(id, row + (heard - get(state, input.cache)) * input.weight);
        can_move |= after.enabled;
        can_hold |= after.holds;
      };
      hear(get(state, input.sender));
      for (unsigned slot = 0; slot < capacity_; ++slot)
        hear(get(state, slots_[input.number * capacity_ + slot]));
    }
    if (can_move) served.movers |= 1U << id;
    if (can_hold) served.holders |= nodes_[id].real;
  }
  return served;
}

bool PackedModel::has_outdated_message(const PackedBits* state) const {
  return std::ranges::any_of(slots_, [&](Field slot) { return get(state, slot) != clean_; });
}

bool PackedModel::is_quiet(const PackedBits* state) const {
  return std::ranges::all_of(nodes_, [&](const Node& node) {
    return std::ranges::all_of(node.inputs, [&](const Input& input) {
      return get(state, input.link) == clean_ && get(state, input.cache) == get(state, input.sender);
    });
  });
}

/// Each free slot may hold a copy of the sender's state, if those before it do.
unsigned PackedModel::ways_to_fill(const PackedBits* state, LinkId link) const {
  unsigned ways = 1;
  for (unsigned slot = 0; has_links_ && slot < capacity_; ++slot)
    ways += get(state, slots_[link * capacity_ + slot]) == clean_ ? 1U : 0U;
  return ways;
}

std::optional<PackedModel::Failure> PackedModel::label(const PackedBits* state, Totals& totals) const {
  Counts counts;
  unsigned holders = 0;
  unsigned true_holders = 0;
  double stands_for = 1;
  bool can_move = false;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    const Entry cached = entry(id, row_of(state, node, &Input::cache));
    const Entry real = entry(id, row_of(state, node, &Input::sender));
    holders |= cached.holds ? node.real : 0;
    true_holders |= real.holds ? node.real : 0;
    counts.seem_unsafe += cached.unsafe ? 1 : 0;
    counts.unsafe += real.unsafe ? 1 : 0;
    can_move |= real.enabled;
    for (const Input& input : node.inputs) stands_for *= ways_to_fill(state, input.number);
  }
  set_holders(counts, property_, holders, true_holders);
  // If no move can be reached, delivering everything leads to such a state.
  const bool frozen = !can_move && is_quiet(state);
  totals.add({static_cast<std::uint64_t>(std::min(stands_for, static_cast<double>(most_counted))),
              counts.holders, counts.holders, frozen});
  if (const ViolationWords* broken =
          property_.shows_nothing(counts) ? nullptr : property_.first_violation(counts))
    return broken - violations.data();
  return frozen && fails_when_frozen_ ? std::optional(violations.size()) : std::nullopt;
}

}  // namespace gapsim
