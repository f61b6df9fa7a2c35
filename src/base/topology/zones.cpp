#include "topology/zones.hpp"

#include "gapsim/node/expects.hpp"

namespace gapsim {

Zones::Zones(NodeId nodes, std::vector<Zone> zones) : zones_(std::move(zones)), of_node_(nodes) {
  for (ZoneId zone = 0; zone < size(); ++zone) {
    const std::vector<NodeId>& members = zones_[zone].nodes;
    GAPSIM_EXPECTS(!members.empty() && std::ranges::is_sorted(members) && members.back() < nodes);
    for (const NodeId node : members) of_node_[node].push_back(zone);
  }
}

std::optional<ZoneId> Zones::named(std::string_view name) const {
  const auto found = std::ranges::find(zones_, name, &Zone::name);
  return found == zones_.end() ? std::nullopt : std::optional(static_cast<ZoneId>(found - zones_.begin()));
}

}  // namespace gapsim
