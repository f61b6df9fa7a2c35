// Files that number their own nodes.
#include <algorithm>
#include <charconv>

#include "networks/networks.hpp"

namespace gapsim {

std::optional<NodeId> node_named_by_another_number(const Site& site) {
  for (NodeId id = 0; id < site.names.size(); ++id) {
    const std::string& name = site.names[id];
    const bool is_number = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
    if (is_number && name != std::to_string(id)) return id;
  }
  return std::nullopt;
}

void number_by_names(Site& site) {
  const NodeId nodes = site.graph.size();
  std::vector<NodeId> numbers(nodes);
  for (NodeId id = 0; id < nodes; ++id) {
    const std::string& name = site.names[id];
    std::from_chars(name.data(), name.data() + name.size(), numbers[id]);
    // No two nodes have one name, so n such numbers are all of them.
    if (numbers[id] >= nodes || name != std::to_string(numbers[id])) return;
  }
  std::vector<Edge> edges = site.graph.edges();
  for (Edge& edge : edges) edge = std::minmax(numbers[edge.first], numbers[edge.second]);
  std::ranges::sort(edges);
  site.graph = Topology(nodes, edges);
  const std::vector<Point> positions = site.positions;
  for (NodeId id = 0; id < positions.size(); ++id) site.positions[numbers[id]] = positions[id];
  const std::vector<Place> places = site.places;
  for (NodeId id = 0; id < places.size(); ++id) site.places[numbers[id]] = places[id];
  for (NodeId id = 0; id < nodes; ++id) site.names[id] = std::to_string(id);
  for (auto& [name, id] : site.numbers) id = numbers[id];
}

}  // namespace gapsim
