#pragma once

#include <span>

#include "gapsim/node/settings.hpp"
#include "gapsim_node.h"

/// One place of a node in the algorithm. Only on a tour can a node have several.
struct gapsim_stop {
  gapsim::node::NodeId id;
  std::span<const gapsim::node::NodeId> neighbours;            ///< By port.
  std::span<const std::span<const gapsim::node::Port>> zones;  ///< For each of its zones, who sees it too.
};

struct gapsim_settings {
  const char* name;
  gapsim::node::Settings timers;
  std::span<const gapsim_stop> stops;
};
