#include "states/algorithm.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "states/states.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"
#include "system/lists.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

Configuration settle_from_zeros(const Algorithm& algorithm) {
  const Topology& topology = algorithm.topology();
  const std::uint64_t most_moves = 1'000'000 + std::uint64_t{100} * algorithm.n();
  Configuration states(algorithm.n());
  for (NodeId id = 0; id < algorithm.n(); ++id) states[id] = blank_state(algorithm, id);
  std::set<NodeId> perhaps_enabled;
  for (NodeId id = 0; id < algorithm.n(); ++id) perhaps_enabled.insert(perhaps_enabled.end(), id);
  for (std::uint64_t moves = 0; !perhaps_enabled.empty();) {
    const NodeId id = *perhaps_enabled.begin();
    const TrueView view(topology, states, id);
    const RuleSet enabled = algorithm.evaluate(view).enabled;
    if (enabled == 0) {
      perhaps_enabled.erase(id);
      continue;
    }
    throw_if_interrupted();
    if (++moves > most_moves) {
      throw BadInput(
          fmt::format("{} is declared silent, but from all zeros it still moves after {}; give it a `start`, "
                      "or correct its rules",
                      printable(algorithm.declared().name), counted(most_moves, "move")));
    }
    const Outcomes outcomes = algorithm.outcomes(lowest(enabled), view);
    states[id] = outcomes[toss(outcomes, 1, id, moves)].state;
    topology.for_each_port(id, [&](Port port) { perhaps_enabled.insert(topology.neighbour(id, port)); });
  }
  return states;
}

}  // namespace

std::size_t toss(const Outcomes& outcomes, Seed seed, NodeId node, std::uint64_t number) {
  double left = static_cast<double>(Stream{seed, node, Purpose::coin}.block(number).first >> 11U) * 0x1p-53;
  std::size_t chosen = 0;
  for (std::size_t place = 0; place < outcomes.size() && left >= 0; left -= outcomes[place++].chance) {
    if (outcomes[place].chance > 0) chosen = place;
  }
  return chosen;
}

std::shared_ptr<const Zones> Setting::zones_or_whole() const {
  return zones ? zones
               : std::make_shared<Zones>(real_nodes(), std::vector{Zone{"all", numbers_below(real_nodes())}});
}

std::vector<NodeId> Setting::stops_in(const Zone& zone) const {
  std::vector<NodeId> stops;
  for (const NodeId node : zone.nodes) std::ranges::copy(stops_of(node), std::back_inserter(stops));
  std::ranges::sort(stops);
  return stops;
}

Algorithm::Algorithm(Setting setting, Declaration declaration)
    : setting_(std::move(setting)), declaration_(std::move(declaration)) {
  if (declaration_.reads == Reads::left) setting_.topology = {n(), false};
  if (!has_tokens()) declaration_.holders = {0, 0};
  std::uint64_t room = std::uint64_t{1} << 62U;
  for (const Variable& variable : declaration_.variables) room /= variable.size;
  if (room == 0) table_ = std::make_unique<StateTable>(declaration_.variables.size());
}

State Algorithm::with_charge(State state, Charge charge) const {
  const std::size_t place = declaration_.battery_variable.value();
  Values values = table_ ? values_of(*this, state) : digits_of(declaration_, state);
  if (std::exchange(values[place], charge) == charge) return state;
  if (table_) return table_->add(values);
  State digits = 0;
  for (std::size_t v = 0; v < values.size(); ++v) digits = digits * declaration_.variables[v].size + values[v];
  return digits;
}

bool Algorithm::are_enough_holders(NodeId holders, std::span<const State> states) const {
  return holders >= declaration_.holders.min ||
         holders == std::ssize(states) - std::ranges::count(states, absent);
}

State Algorithm::legitimate_start(NodeId id) const {
  if (!declaration_.silent)
    return declaration_.has_lists() || declaration_.battery_variable ? blank_state(*this, id) : 0;
  const std::scoped_lock lock(finding_start_);
  if (!start_.empty()) return start_[id];
  start_ = settle_from_zeros(*this);
  for (NodeId node = 0; table_ && node < n(); ++node) table_->keep(start_[node]);
  return start_[id];
}

}  // namespace gapsim
