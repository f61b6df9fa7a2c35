#pragma once

#include "check/packed_model.hpp"
#include "search/breadth_first.hpp"

namespace gapsim {

using PackedSearch = BreadthFirst<PackedModel>;

struct Starvation {
  NodeId node = 0;
  PackedSearch::Path path;  ///< To a state from which no run lets that node move.
};

/// The search must have ended without a failure. Nothing if each node can move again from every state.
std::optional<Starvation> find_starvation(const PackedModel& model, const PackedSearch& search, NodeId nodes);

}  // namespace gapsim
