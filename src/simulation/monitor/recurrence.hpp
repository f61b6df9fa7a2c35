#pragma once

#include "monitor/global_state.hpp"

namespace gapsim {

/// Finds the nodes that never meet a condition which the algorithm says recurs. They are judged on their
/// caches.
class Recurrence {
 public:
  explicit Recurrence(const Algorithm& algorithm);

  /// Its view has changed in this instant, or it has gone down or come up.
  void note(NodeId stop) { changed_.push_back(stop); }

  void close_instant(const GlobalState& state);

  /// The real nodes, by condition.
  [[nodiscard]] std::vector<std::vector<NodeId>> never_met() const;

 private:
  const Algorithm* algorithm_;
  std::vector<std::vector<bool>> has_met_;  ///< By condition, and then by real node.
  std::vector<NodeId> changed_;
};

}  // namespace gapsim
