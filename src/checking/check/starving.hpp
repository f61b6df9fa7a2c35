#pragma once

#include "laws/step.hpp"

namespace gapsim {

/// A node that is left without moves, or without tokens, or that never meets a condition which should recur.
struct Starving {
  NodeId node = 0;        ///< On a tour, a stop that never moves or a real node that never holds.
  bool of_token = false;  ///< It still moves.
  std::optional<std::size_t> condition{};  ///< Its place in `recurs`. The node is then a real one.
};

/// At any of its stops, judged on the real states.
bool holds_token(const Algorithm& algorithm, const Configuration& states, NodeId real_node);

bool meets(const Algorithm& algorithm, const Configuration& states, NodeId real_node, std::size_t condition);

/// The first condition that some node never meets in a run of the state-reading model. Throws BadInput if none.
Starving unmet_in(const Algorithm& algorithm, const Witness& loop);

/// The first node that starves in a loop of the state-reading model. Throws BadInput if none does.
Starving starving_in(const Algorithm& algorithm, const Witness& loop);

}  // namespace gapsim
