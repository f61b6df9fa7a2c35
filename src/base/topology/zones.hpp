#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "topology/ring.hpp"

namespace gapsim {

using ZoneId = std::uint32_t;

/// A place that must be watched.
struct Zone {
  std::string name;
  std::vector<NodeId> nodes;  ///< The real nodes that can see it, in rising order. There is at least one.

  bool operator==(const Zone&) const = default;
};

/// The zones of a site. They may overlap, and a node may be in none.
class Zones {
 public:
  Zones(NodeId nodes, std::vector<Zone> zones);

  bool operator==(const Zones&) const = default;

  [[nodiscard]] ZoneId size() const { return static_cast<ZoneId>(zones_.size()); }
  [[nodiscard]] const Zone& operator[](ZoneId zone) const { return zones_[zone]; }
  [[nodiscard]] auto begin() const { return zones_.begin(); }
  [[nodiscard]] auto end() const { return zones_.end(); }

  /// Those that a real node can see, in rising order.
  [[nodiscard]] std::span<const ZoneId> of(NodeId node) const { return of_node_[node]; }

  [[nodiscard]] bool sees(NodeId node, ZoneId zone) const { return std::ranges::binary_search(of(node), zone); }

  [[nodiscard]] std::optional<ZoneId> named(std::string_view name) const;

 private:
  std::vector<Zone> zones_;
  std::vector<std::vector<ZoneId>> of_node_;
};

}  // namespace gapsim
