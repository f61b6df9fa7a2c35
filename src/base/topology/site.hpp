#pragma once

#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <variant>

#include "topology/topology.hpp"

namespace gapsim {

struct Point {
  double x = 0;
  double y = 0;
};

/// x, y and z.
using Place = std::array<double, 3>;

inline double squared_distance(const Place& one, const Place& other) {
  double sum = 0;
  for (std::size_t axis = 0; axis < one.size(); ++axis)
    sum += (one.at(axis) - other.at(axis)) * (one.at(axis) - other.at(axis));
  return sum;
}

/// Decimal positions are not exact in binary, and 0.1 to 0.4 must be within 0.3.
constexpr double slack_of_a_range = 1 + 1e-9;

inline bool is_within(const Place& one, const Place& other, double range) {
  range *= slack_of_a_range;
  return squared_distance(one, other) <= range * range;
}

constexpr double earth_radius_m = 6'371'008.8;

/// What else a file says of a node, by its key.
using Attributes = std::map<std::string, std::variant<double, std::string>>;

/// A network as its user knows it.
struct Site {
  Topology graph;
  std::string description;                ///< `a 3 by 4 grid`, or the name of a file.
  std::vector<std::string> names;         ///< Empty unless a file gave them.
  std::map<std::string, NodeId> numbers;  ///< By name, and by any other word that the file has for a node.
  std::vector<Point> positions;           ///< Empty if it has none.
  std::vector<Place> places;  ///< Where the positions are only a view of them: with heights, or on the globe.
  bool is_to_scale = false;   ///< Otherwise the positions are only for drawing.

  std::vector<double> weights;         ///< By link. Empty if all are 1.
  std::vector<double> losses;          ///< By link. Empty unless its file gives them.
  std::vector<Attributes> attributes;  ///< Empty if no node has any.

  /// Some name is a number, and not that node's. A bare number could then mean either.
  bool numbers_are_ambiguous = false;

  /// If a ring algorithm runs on it: the node at each stop, and the stops at each node.
  std::vector<NodeId> tour;
  std::vector<std::vector<NodeId>> stops;

  [[nodiscard]] std::string name_of(NodeId node) const {
    return names.empty() ? std::to_string(node) : names[node];
  }

  /// Of any node, in the order of the alphabet.
  [[nodiscard]] std::vector<std::string> attribute_names() const {
    std::set<std::string> all;
    for (const Attributes& own : attributes) {
      for (const auto& [name, value] : own) all.insert(name);
    }
    return {all.begin(), all.end()};
  }

  /// They must be neighbours.
  [[nodiscard]] double weight(NodeId from, NodeId to) const {
    return weights.empty() ? 1 : weights[graph.link_between(from, to).value()];
  }

  // For these four it must be to scale.

  [[nodiscard]] Place place_of(NodeId id) const {
    return places.empty() ? Place{positions[id].x, positions[id].y, 0} : places[id];
  }

  [[nodiscard]] double distance(NodeId one, NodeId other) const {
    return std::sqrt(squared_distance(place_of(one), place_of(other)));
  }

  /// On a plan, a place is its position with a height.
  [[nodiscard]] bool is_on_globe() const {
    return place_of(0)[0] != positions[0].x || place_of(0)[1] != positions[0].y;
  }

  [[nodiscard]] Place ground_below(NodeId id) const {
    const auto [x, y, z] = place_of(id);
    if (!is_on_globe()) return {x, y, 0};
    const double scale = earth_radius_m / std::sqrt(squared_distance(place_of(id), {}));
    return {scale * x, scale * y, scale * z};
  }

  void set_tour(std::vector<NodeId> nodes) {
    tour = std::move(nodes);
    stops.assign(graph.size(), {});
    for (NodeId stop = 0; stop < tour.size(); ++stop) stops[tour[stop]].push_back(stop);
  }
};

/// A closed walk from node 0 through every node of a connected graph, without its closing return.
/// It has at least 3 stops, and on 3 nodes or more at most 2(n - 1).
std::vector<NodeId> short_tour(const Topology& graph);

}  // namespace gapsim
