#include "monitor/recurrence.hpp"

#include "system/lists.hpp"

namespace gapsim {

Recurrence::Recurrence(const Algorithm& algorithm)
    : algorithm_(&algorithm),
      has_met_(algorithm.declared().recurs.size(), std::vector<bool>(algorithm.real_nodes())),
      changed_(numbers_below(algorithm.n())) {}

void Recurrence::close_instant(const GlobalState& state) {
  for (const NodeId stop : changed_) {
    for (std::size_t condition = 0; condition < has_met_.size() && !state.is_down(stop); ++condition) {
      auto has_met = has_met_[condition][algorithm_->real_node(stop)];
      has_met = has_met || algorithm_->meets(condition, state.view(stop));
    }
  }
  changed_.clear();
}

std::vector<std::vector<NodeId>> Recurrence::never_met() const {
  return mapped(has_met_, [&](const std::vector<bool>& has_met) {
    std::vector<NodeId> nodes = numbers_below(algorithm_->real_nodes());
    std::erase_if(nodes, [&](NodeId node) { return has_met[node]; });
    return nodes;
  });
}

}  // namespace gapsim
