#include "check/configuration_graph.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <utility>

#include "check/starving.hpp"
#include "check/state_reading.hpp"
#include "states/states.hpp"
#include "text/wording.hpp"

namespace gapsim {

ConfigurationGraph::Index ConfigurationGraph::checked_size(const Algorithm& algorithm,
                                                           std::uint64_t memory_limit) {
  constexpr double most_digits = 11;
  double digits = 0;
  Index size = 1;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    digits += std::log10(static_cast<double>(state_count(algorithm, id)));
    size *= state_count(algorithm, id);
  }
  if (algorithm.n() > std::numeric_limits<Movers>::digits && digits <= most_digits)
    throw BeyondAnySearch("a check takes 64 nodes at most");
  if (digits > most_digits) {
    throw BeyondAnySearch(
        fmt::format("this {} has {:.1f}e{:.0f} configurations, and at most 1e11 can be enumerated; use fewer "
                    "nodes or a smaller k",
                    ring_or_network(algorithm), std::pow(10, digits - std::floor(digits)), std::floor(digits)));
  }
  // A path length and a bit for each.
  if (const std::uint64_t needed = size * sizeof(std::uint32_t) + size / 8; needed > memory_limit) {
    throw Inconclusive(fmt::format("inconclusive: {} need {}, and the limit is {}",
                                   counted(size, "configuration"), describe_bytes(needed),
                                   describe_bytes(memory_limit)));
  }
  return size;
}

ConfigurationGraph::ConfigurationGraph(const Algorithm& algorithm, Daemon daemon, std::uint64_t memory_limit,
                                       const OnProgress& progress)
    : algorithm_(&algorithm),
      daemon_(daemon),
      legitimate_(checked_size(algorithm, memory_limit)),
      bounded_(size()),
      reached_(size()),
      has_counters_(algorithm.declared().has_counters()),
      states_(algorithm.n()) {
  Index weight = 1;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    Node& node = nodes_.emplace_back(Node{std::vector<State>(state_count(algorithm, id)), weight});
    for (std::size_t i = 0; i < node.states.size(); ++i) node.states[i] = nth_state(algorithm, id, i);
    std::ranges::sort(node.states);
    weight *= node.states.size();
    algorithm.topology().for_each_port(
        id, [&](Port port) { node.neighbours |= Movers{1} << algorithm.topology().neighbour(id, port); });
  }
  for (Index index = 0; index < size(); ++index) {
    if (index % (1U << 16U) == 0) progress(0.2 * static_cast<double>(index) / static_cast<double>(size()));
    algorithm.topology().is_ring() ? label(algorithm.topology().as<Ring>(), index)
                                   : label(algorithm.topology(), index);
  }
  if (!has_counters_) return;
  const std::uint64_t bytes_each = 160 + 2 * sizeof(State) * nodes_.size();
  // So many take a script a few seconds by default, and a larger limit follows further.
  most_beyond_ = std::min(std::max(16 * bounded_, memory_limit >> 15U), memory_limit / 2 / bytes_each);
  follow_counters(numbers_below(static_cast<Index>(bounded_)), progress);
}

template <class Shape>
void ConfigurationGraph::label(const Shape& topology, Index index) {
  decode(index, states_);
  LegitimacyTerms terms;
  RuleSet any = 0;
  for (NodeId id = 0; id < states_.size(); ++id) {
    const TrueView view(topology, states_, id);
    terms = terms + algorithm_->legitimacy_terms(view);
    if (any == 0) any = algorithm_->evaluate(view).enabled;
  }
  legitimate_[index] = algorithm_->legitimate(terms, states_);
  if (legitimate_[index]) ++legitimate_count_;
  if (any == 0 && (!deadlock_ || legitimate(*deadlock_))) deadlock_ = index;
}

void ConfigurationGraph::decode(Index index, Configuration& states) const {
  if (index >= bounded_) {
    states = beyond_[index - bounded_];
    return;
  }
  for (std::size_t id = 0; id < nodes_.size(); index /= nodes_[id++].states.size()) {
    states[id] = nodes_[id].states[index % nodes_[id].states.size()];
  }
}

Configuration ConfigurationGraph::configuration(Index index) const {
  Configuration states(nodes_.size());
  decode(index, states);
  return states;
}

bool ConfigurationGraph::holds_token(Index index, NodeId real_node) const {
  throw_if_interrupted();
  decode(index, states_);
  return gapsim::holds_token(*algorithm_, states_, real_node);
}

bool ConfigurationGraph::meets(Index index, NodeId real_node, std::size_t condition) const {
  throw_if_interrupted();
  decode(index, states_);
  return gapsim::meets(*algorithm_, states_, real_node, condition);
}

ConfigurationGraph::Index ConfigurationGraph::share(NodeId id, State state) const {
  const auto& [states, weight, neighbours] = nodes_[id];
  const bool dense = states.back() + 1 == states.size();
  return weight *
         (dense ? state : static_cast<Index>(std::ranges::lower_bound(states, state) - states.begin()));
}

ConfigurationGraph::Index ConfigurationGraph::index_of(const Configuration& states) const {
  const Index index = number_of(states);
  if (index >= size() || !is_open(index) || is_frontier(index))
    throw BadInput(
        "a counter is higher than any that the search reached, so its worst case from there is not known");
  return index;
}

ConfigurationGraph::Index ConfigurationGraph::number_of(const Configuration& states) const {
  Index index = 0;
  for (NodeId id = 0; id < states.size(); ++id) {
    if (has_counters_ && !is_within_bounds(id, states[id])) {
      const auto [entry, is_new] = numbers_.try_emplace(states, bounded_ + beyond_.size());
      if (is_new) beyond_.push_back(states);
      return entry->second;
    }
    index += share(id, states[id]);
  }
  return index;
}

bool ConfigurationGraph::is_within_bounds(NodeId id, State state) const {
  return std::ranges::binary_search(nodes_[id].states, state);
}

ConfigurationGraph::Index ConfigurationGraph::beyond_after(Index from, const Option& option) const {
  Configuration states = configuration(from);
  states[option.move.node] = option.state;
  return number_of(states);
}

/// From those of the starts that are not yet open. The illegitimate go first, since a counter may well grow for
/// ever once it is legitimate.
void ConfigurationGraph::follow_counters(std::span<const Index> starts, const OnProgress& progress) {
  std::array<std::deque<Index>, 2> waiting;
  const auto open = [&](std::span<const Index> found) {
    for (std::vector<bool>* marks : {&legitimate_, &open_, &frontier_})
      marks->resize(bounded_ + beyond_.size());
    for (const Index index : found) {
      if (open_[index]) continue;
      open_[index] = true;
      if (index >= bounded_) {
        ++reached_;
        label(algorithm_->topology(), index);
      }
      waiting.at(legitimate(index) ? 1 : 0).push_back(index);
    }
  };
  open(starts);
  std::vector<Index> successors;
  while (!waiting[0].empty() || !waiting[1].empty()) {
    std::deque<Index>& queue = waiting[0].empty() ? waiting[1] : waiting[0];
    const Index from = queue.front();
    queue.pop_front();
    if (from % (1U << 10U) == 0) progress(0.2);
    frontier_[from] = from >= bounded_ && beyond_.size() > most_beyond_;
    successors.clear();
    Part(*this).add_successors(from, successors);
    open(successors);
  }
}

bool ConfigurationGraph::has_frontier(bool among_legitimate) const {
  for (Index index = bounded_; index < size(); ++index) {
    if (frontier_[index] && is_open(index) && legitimate(index) == among_legitimate) return true;
  }
  return false;
}

/// Adds every step that the daemon can make of the options, with one for a node at most. The caller says what a
/// step is: it begins as `empty`, and `extend(rest, option)` puts an option in front. It must have those that
/// `moved`.
template <class Partial, class Extend>
void ConfigurationGraph::add_steps(std::span<const Option> options, const Partial& empty, const Extend& extend,
                                   std::vector<Partial>& steps) const {
  if (daemon_ == Daemon::central || options.empty()) {
    for (const Option& option : options) steps.push_back(extend(empty, option));
    return;
  }
  // Built backwards from the last node, and with the empty step first.
  const std::ptrdiff_t first = std::ssize(steps);
  steps.push_back(empty);
  for (auto option = options.rbegin(); option != options.rend();) {
    const std::ptrdiff_t end = std::ssize(steps);
    for (const NodeId node = option->move.node; option != options.rend() && option->move.node == node;
         ++option) {
      const Movers excluded = daemon_ == Daemon::locally_central ? nodes_[node].neighbours : 0;
      for (std::ptrdiff_t rest = first; rest < end; ++rest) {
        if ((steps.begin()[rest].moved & excluded) == 0) steps.push_back(extend(steps.begin()[rest], *option));
      }
    }
    if (daemon_ == Daemon::synchronous) steps.erase(steps.begin() + first, steps.begin() + end);
  }
  std::reverse(steps.begin() + first, steps.end());
  if (daemon_ != Daemon::synchronous) steps.pop_back();
}

bool ConfigurationGraph::find_options(Index from, std::optional<NodeId> idle) const {
  options_.clear();
  enabled_ = 0;
  if (is_frontier(from)) return false;
  leaves_bounds_ = from >= bounded_;
  decode(from, states_);
  const Topology& topology = algorithm_->topology();
  return topology.is_ring() ? list_options(topology.as<Ring>(), idle) : list_options(topology, idle);
}

template <class Shape>
bool ConfigurationGraph::list_options(const Shape& topology, std::optional<NodeId> idle) const {
  for (NodeId id = 0; id < states_.size(); ++id) {
    const TrueView view(topology, states_, id);
    const RuleSet enabled = algorithm_->evaluate(view).enabled;
    enabled_ |= enabled != 0 ? Movers{1} << id : 0;
    if (id == idle && enabled != 0 && daemon_ == Daemon::synchronous) return false;
    if (id == idle) continue;
    has_choice_ |= (enabled & (enabled - 1)) != 0;
    for (RuleSet rest = enabled; rest != 0; rest &= rest - 1) {
      const Rule named = rest == enabled ? 0 : lowest(rest);  // A schedule need not name the lowest.

      if (!contains(algorithm_->declared().coins, lowest(rest))) {
        add_option({.move = {id, named}, .state = algorithm_->apply(lowest(rest), view)});
        continue;
      }
      std::uint8_t outcome = 0;
      for (const auto& [chance, state] : algorithm_->outcomes(lowest(rest), view)) {
        if (++outcome; chance > 0) add_option({.move = {id, named, outcome}, .chance = chance, .state = state});
      }
    }
  }
  return true;
}

void ConfigurationGraph::add_option(const Option& option) const {
  const NodeId id = option.move.node;
  options_.emplace_back(option).shift = share(id, option.state) - share(id, states_[id]);
  leaves_bounds_ |= has_counters_ && !is_within_bounds(id, option.state);
}

MoveRegion::Movers ConfigurationGraph::Part::add_transitions(Index from,
                                                             std::vector<Transition>& transitions) const {
  const auto with_move = [&](Transition rest, const Option& option) {
    return Transition{graph_->after(rest.to, option), rest.moved | Movers{1} << option.move.node};
  };
  if (graph_->find_options(from, selection_.idle))
    graph_->add_steps(graph_->options_, Transition{from}, with_move, transitions);
  return graph_->enabled_;
}

void ConfigurationGraph::Part::add_successors(Index from, std::vector<Index>& successors) const {
  std::vector<Transition>& transitions = graph_->transitions_;
  transitions.clear();
  add_transitions(from, transitions);
  for (const Transition& transition : transitions) successors.push_back(transition.to);
}

std::vector<Step> ConfigurationGraph::steps_before_coins() const {
  std::vector<Option> rules;
  for (const auto& [move, shift, chance, state] : options_) {
    if (rules.empty() || rules.back().move.node != move.node || rules.back().move.rule != move.rule)
      rules.push_back({{move.node, move.rule}});
  }
  return steps_of(rules);
}

std::vector<Step> ConfigurationGraph::steps_of(std::span<const Option> options) const {
  struct Partial {
    Step step;
    Movers moved = 0;
  };
  const auto with_move = [](Partial rest, const Option& option) {
    rest.step.insert(rest.step.begin(), option.move);
    rest.moved |= Movers{1} << option.move.node;
    return rest;
  };
  std::vector<Partial> partials;
  add_steps(options, Partial(), with_move, partials);
  std::vector<Step> steps;
  for (Partial& partial : partials) steps.push_back(std::move(partial.step));
  return steps;
}

void ConfigurationGraph::Part::for_each_choice(
    Index from, const std::function<void(std::span<const Branch>)>& visit) const {
  if (!graph_->find_options(from, selection_.idle)) return;
  for (const Step& step : graph_->steps_before_coins()) {
    std::vector<Branch> branches{{from}};
    for (const Activation& chosen : step) {
      const std::vector<Branch> before = std::exchange(branches, {});
      for (const Option& option : graph_->options_) {
        if (option.move.node != chosen.node || option.move.rule != chosen.rule) continue;
        for (const Branch& branch : before)
          branches.push_back({graph_->after(branch.to, option), branch.chance * option.chance});
      }
    }
    visit(branches);
  }
}

Step ConfigurationGraph::Part::choice(Index from, std::size_t place) const {
  graph_->find_options(from, selection_.idle);
  return graph_->steps_before_coins().at(place);
}

void ConfigurationGraph::keep_to(std::vector<bool> open) {
  open_ = std::move(open);
  deadlock_.reset();
  for (Index index = 0; index < size() && (!deadlock_ || legitimate(*deadlock_)); ++index) {
    if (open_[index] && find_options(index, std::nullopt) && options_.empty()) deadlock_ = index;
  }
}

Witness ConfigurationGraph::Part::witness(std::span<const Index> path) const {
  Witness witness{graph_->configuration(path.front()), {}};
  for (std::size_t i = 1; i < path.size(); ++i) {
    std::vector<Index> successors;
    add_successors(path[i - 1], successors);
    const auto place = static_cast<std::size_t>(std::ranges::find(successors, path[i]) - successors.begin());
    witness.schedule.push_back(graph_->steps_of(graph_->options_).at(place));
  }
  return witness;
}

Witness ConfigurationGraph::Part::witness(const WorstCases::Path& path) const {
  Witness witness{graph_->configuration(path.start), {}};
  Index at = path.start;
  for (const std::size_t place : path.places) {
    std::vector<Transition> transitions;
    add_transitions(at, transitions);
    witness.schedule.push_back(graph_->steps_of(graph_->options_).at(place));
    at = transitions[place].to;
  }
  return witness;
}

}  // namespace gapsim
