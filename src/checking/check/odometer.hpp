#pragma once

#include "states/states.hpp"
#include "system/interrupt.hpp"
#include "system/lists.hpp"

namespace gapsim {

/// Steps through every way to give some nodes their states.
class Odometer {
 public:
  Odometer(const Algorithm& algorithm, std::span<const NodeId> nodes) : places_(nodes.size()) {
    for (const NodeId id : nodes) {
      std::vector<State>& wheel = wheels_.emplace_back();
      while (wheel.size() < state_count(algorithm, id)) wheel.push_back(nth_state(algorithm, id, wheel.size()));
      states_.push_back(wheel.front());
    }
  }

  /// In the order of the nodes that were given.
  [[nodiscard]] const std::vector<State>& states() const { return states_; }

  /// False once it is back at the first.
  bool advance() {
    for (std::size_t wheel = 0; wheel < wheels_.size(); ++wheel) {
      const bool comes_round = ++places_[wheel] == wheels_[wheel].size();
      if (comes_round) places_[wheel] = 0;
      states_[wheel] = wheels_[wheel][places_[wheel]];
      if (!comes_round) return true;
      throw_if_interrupted();
    }
    return false;
  }

 private:
  std::vector<std::vector<State>> wheels_;
  std::vector<std::size_t> places_;
  std::vector<State> states_;
};

/// How many ways there are to give these nodes their states.
inline double count_ways(const Algorithm& algorithm, std::span<const NodeId> nodes) {
  double ways = 1;
  for (const NodeId id : nodes) ways *= static_cast<double>(state_count(algorithm, id));
  return ways;
}

/// The node, and then the neighbours that it hears.
inline std::vector<NodeId> nodes_seen_by(const Topology& topology, NodeId id) {
  std::vector<NodeId> seen{id};
  topology.for_each_port(id, [&](Port port) {
    if (topology.hears_on(port)) seen.push_back(topology.neighbour(id, port));
  });
  return seen;
}

inline bool can_list_configurations(const Algorithm& algorithm) {
  constexpr double most_listed = 5e7;  // Some seconds.
  return count_ways(algorithm, numbers_below(algorithm.n())) <= most_listed;
}

void for_each_legitimate(const Algorithm& algorithm, const auto& visit) {
  Odometer odometer(algorithm, numbers_below(algorithm.n()));
  do {
    if (is_legitimate(algorithm, odometer.states())) visit(odometer.states());
  } while (odometer.advance());
}

/// Visits every legitimate configuration but the usual start, and gives how many. As there, all are on mains.
std::uint64_t for_each_other_start(const Algorithm& algorithm, const auto& visit) {
  const Configuration usual = legitimate_configuration(algorithm);
  const auto is_on_battery = [&](State state) {
    return algorithm.declared().battery_variable && algorithm.with_charge(state, node::on_mains) != state;
  };
  std::uint64_t count = 0;
  for_each_legitimate(algorithm, [&](const Configuration& states) {
    if (states == usual || std::ranges::any_of(states, is_on_battery)) return;
    visit(states);
    ++count;
  });
  return count;
}

}  // namespace gapsim
