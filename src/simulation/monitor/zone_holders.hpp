#pragma once

#include <utility>

#include "states/property.hpp"

namespace gapsim {

/// Keeps ZoneCounts up to date, at a cost per change that grows only with the zones of that node.
class ZoneHolders {
 public:
  /// The algorithm must have zones. At first every node is up, and none holds.
  explicit ZoneHolders(const Algorithm& algorithm)
      : zones_(algorithm.zones()), property_(algorithm), nodes_(algorithm.real_nodes()) {
    for (const Zone& zone : *zones_) {
      const auto size = static_cast<NodeId>(zone.nodes.size());
      counts_ += property_.of_zone(censuses_.emplace_back(ZoneCensus{.size = size, .live = size}));
    }
  }

  [[nodiscard]] ZoneCounts counts() const { return counts_; }

  /// These two are of a real node.
  void set_holds(NodeId node, bool holds) {
    if (std::exchange(nodes_[node].holds, holds) != holds) recount(node, &ZoneCensus::holders, holds);
  }
  void set_live(NodeId node, bool is_live) {
    if (std::exchange(nodes_[node].is_live, is_live) != is_live) recount(node, &ZoneCensus::live, is_live);
  }

 private:
  struct Node {
    bool holds = false;
    bool is_live = true;
  };

  void recount(NodeId node, NodeId ZoneCensus::*count, bool rises) {
    for (const ZoneId zone : zones_->of(node)) {
      ZoneCensus& census = censuses_[zone];
      counts_ -= property_.of_zone(census);
      rises ? ++(census.*count) : --(census.*count);
      counts_ += property_.of_zone(census);
    }
  }

  const Zones* zones_;
  Property property_;
  std::vector<Node> nodes_;
  std::vector<ZoneCensus> censuses_;
  ZoneCounts counts_;
};

}  // namespace gapsim
