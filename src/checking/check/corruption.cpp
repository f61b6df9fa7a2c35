// The configurations that a fault can lead to.
#include "check/configuration_graph.hpp"

namespace gapsim {

void ConfigurationGraph::add_faults_beyond(Index index, NodeId id, std::vector<Index>& corrupted) {
  throw_if_interrupted();
  corrupted.push_back(index);
  has_missed_faults_ |= is_frontier(index) || beyond_.size() > most_beyond_;
  if (has_missed_faults_) return;
  Configuration states = configuration(index);
  for (const State state : nodes_[id].states) {
    states[id] = state;
    corrupted.push_back(number_of(states));
  }
}

std::vector<bool> ConfigurationGraph::widened_at(NodeId id, const std::vector<bool>& configurations,
                                                 const OnProgress& progress) {
  std::vector<Index> corrupted;
  for (Index index = bounded_; index < configurations.size(); ++index) {
    if (configurations[index]) add_faults_beyond(index, id, corrupted);
  }
  if (!corrupted.empty()) follow_counters(corrupted, progress);

  std::vector<bool> wider(size());
  const auto& [states, weight, neighbours] = nodes_[id];
  for (Index index = 0; index < bounded_; ++index) {
    if (!configurations[index] || wider[index]) continue;
    throw_if_interrupted();
    const Index rest = index - index / weight % states.size() * weight;
    for (Index digit = 0; digit < states.size(); ++digit) wider[rest + digit * weight] = true;
  }
  for (const Index index : corrupted) wider[index] = true;
  return wider;
}

std::vector<bool> ConfigurationGraph::widened(const std::vector<bool>& configurations,
                                              const OnProgress& progress) {
  std::vector<bool> wider;
  for (NodeId node = 0; node < algorithm_->real_nodes(); ++node) {
    std::vector<bool> corrupted = configurations;
    for (const NodeId stop : algorithm_->stops_of(node)) corrupted = widened_at(stop, corrupted, progress);
    wider.resize(size());
    for (Index index = 0; index < corrupted.size(); ++index) {
      if (corrupted[index]) wider[index] = true;
    }
  }
  return wider;
}

}  // namespace gapsim
