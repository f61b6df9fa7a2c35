#include "check/configuration_graph.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "check/state_reading.hpp"
#include "model/states.hpp"
#include "text/wording.hpp"

namespace gapsim {

ConfigurationGraph::Index ConfigurationGraph::checked_size(const Algorithm& algorithm,
                                                           std::uint64_t memory_limit) {
  refuse_beyond_checks(algorithm);
  constexpr double most_digits = 11;
  double digits = 0;
  Index size = 1;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    digits += std::log10(static_cast<double>(state_count(algorithm, id)));
    size *= state_count(algorithm, id);
  }
  if (digits > most_digits) {
    throw BadInput(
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
      states_(algorithm.n()) {
  Index weight = 1;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    Node& node = nodes_.emplace_back(Node{std::vector<State>(state_count(algorithm, id)), weight});
    for (std::size_t i = 0; i < node.states.size(); ++i) node.states[i] = nth_state(algorithm, id, i);
    weight *= node.states.size();
  }
  for (Index index = 0; index < size(); ++index) {
    if (index % (1U << 16U) == 0) progress(0.2 * static_cast<double>(index) / static_cast<double>(size()));
    algorithm.topology().is_ring() ? label(algorithm.topology().as<Ring>(), index)
                                   : label(algorithm.topology(), index);
  }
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
  for (std::size_t id = 0; id < nodes_.size(); index /= nodes_[id++].states.size()) {
    states[id] = nodes_[id].states[index % nodes_[id].states.size()];
  }
}

Configuration ConfigurationGraph::configuration(Index index) const {
  Configuration states(nodes_.size());
  decode(index, states);
  return states;
}

ConfigurationGraph::Index ConfigurationGraph::share(NodeId id, State state) const {
  const auto& [states, weight] = nodes_[id];
  const bool dense = states.back() + 1 == states.size();
  return weight *
         (dense ? state : static_cast<Index>(std::ranges::lower_bound(states, state) - states.begin()));
}

ConfigurationGraph::Index ConfigurationGraph::index_of(const Configuration& states) const {
  Index index = 0;
  for (NodeId id = 0; id < states.size(); ++id) index += share(id, states[id]);
  return index;
}

/// Adds every step that the daemon can make of the options, with one for a node at most. The caller says what a
/// step is: it begins as `empty`, and `extend(rest, option)` puts an option in front.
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
      for (std::ptrdiff_t rest = first; rest < end; ++rest)
        steps.push_back(extend(steps.begin()[rest], *option));
    }
    if (daemon_ == Daemon::synchronous) steps.erase(steps.begin() + first, steps.begin() + end);
  }
  std::reverse(steps.begin() + first, steps.end());
  if (daemon_ == Daemon::distributed) steps.pop_back();
}

bool ConfigurationGraph::find_options(Index from, std::optional<NodeId> idle) const {
  decode(from, states_);
  const Topology& topology = algorithm_->topology();
  return topology.is_ring() ? list_options(topology.as<Ring>(), idle) : list_options(topology, idle);
}

template <class Shape>
bool ConfigurationGraph::list_options(const Shape& topology, std::optional<NodeId> idle) const {
  options_.clear();
  for (NodeId id = 0; id < states_.size(); ++id) {
    const TrueView view(topology, states_, id);
    const RuleSet enabled = algorithm_->evaluate(view).enabled;
    if (id == idle && enabled != 0 && daemon_ == Daemon::synchronous) return false;
    if (id == idle) continue;
    has_choice_ |= (enabled & (enabled - 1)) != 0;
    for (RuleSet rest = enabled; rest != 0; rest &= rest - 1) {
      const Rule named = rest == enabled ? 0 : lowest(rest);  // A schedule need not name the lowest.
      const auto shift = [&](State state) { return share(id, state) - share(id, states_[id]); };
      if (!contains(algorithm_->declared().coins, lowest(rest))) {
        options_.push_back({{id, named}, shift(algorithm_->apply(lowest(rest), view))});
        continue;
      }
      std::uint8_t outcome = 0;
      for (const auto& [chance, state] : algorithm_->outcomes(lowest(rest), view)) {
        if (++outcome; chance > 0) options_.push_back({{id, named, outcome}, shift(state), chance});
      }
    }
  }
  return true;
}

void ConfigurationGraph::Part::add_successors(Index from, std::vector<Index>& successors) const {
  const auto shifted = [](Index to, const Option& option) { return to + option.shift; };
  if (graph_->find_options(from, idle_)) graph_->add_steps(graph_->options_, from, shifted, successors);
}

std::vector<Step> ConfigurationGraph::steps_before_coins() const {
  std::vector<Option> rules;
  for (const auto& [move, shift, chance] : options_) {
    if (rules.empty() || rules.back().move.node != move.node || rules.back().move.rule != move.rule)
      rules.push_back({{move.node, move.rule}});
  }
  return steps_of(rules);
}

std::vector<Step> ConfigurationGraph::steps_of(std::span<const Option> options) const {
  const auto with_move = [](Step step, const Option& option) {
    step.insert(step.begin(), option.move);
    return step;
  };
  std::vector<Step> steps;
  add_steps(options, Step(), with_move, steps);
  return steps;
}

void ConfigurationGraph::Part::for_each_choice(
    Index from, const std::function<void(std::span<const Branch>)>& visit) const {
  if (!graph_->find_options(from, idle_)) return;
  for (const Step& step : graph_->steps_before_coins()) {
    std::vector<Branch> branches{{from}};
    for (const Activation& chosen : step) {
      const std::vector<Branch> before = std::exchange(branches, {});
      for (const auto& [move, shift, chance] : graph_->options_) {
        if (move.node != chosen.node || move.rule != chosen.rule) continue;
        for (const Branch& branch : before) branches.push_back({branch.to + shift, branch.chance * chance});
      }
    }
    visit(branches);
  }
}

Step ConfigurationGraph::Part::choice(Index from, std::size_t place) const {
  graph_->find_options(from, idle_);
  return graph_->steps_before_coins().at(place);
}

void ConfigurationGraph::keep_to(std::vector<bool> open) {
  open_ = std::move(open);
  deadlock_.reset();
  for (Index index = 0; index < size() && (!deadlock_ || legitimate(*deadlock_)); ++index) {
    if (open_[index] && find_options(index, std::nullopt) && options_.empty()) deadlock_ = index;
  }
}

std::vector<bool> ConfigurationGraph::widened(const std::vector<bool>& configurations) const {
  std::vector<bool> wider(size());
  for (Index index = 0; index < size(); ++index) {
    if (!configurations[index]) continue;
    throw_if_interrupted();
    for (const auto& [states, weight] : nodes_) {
      const Index rest = index - index / weight % states.size() * weight;
      for (Index digit = 0; digit < states.size(); ++digit) wider[rest + digit * weight] = true;
    }
  }
  return wider;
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

}  // namespace gapsim
