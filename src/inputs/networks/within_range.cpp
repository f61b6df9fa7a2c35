// Neighbours by distance.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "networks/network_builder.hpp"
#include "system/interrupt.hpp"
#include "text/strings.hpp"

namespace gapsim {

/// Each node looks only in the cubes around its own.
std::vector<Edge> edges_within(std::span<const Place> places, double range) {
  using Cube = std::array<double, 3>;
  const double side = range * slack_of_a_range;
  std::map<Cube, std::vector<NodeId>> cubes;
  std::vector<Edge> edges;
  for (NodeId id = 0; id < places.size(); ++id) {
    throw_if_interrupted();
    Cube own;
    std::ranges::transform(places[id], own.begin(), [&](double along) { return std::floor(along / side); });
    for (int column = 0; column < 9; ++column) {
      const auto& [x, y] = std::pair(own[0] + (column % 3 - 1), own[1] + std::floor(column / 3.0) - 1);
      for (auto cube = cubes.lower_bound({x, y, own[2] - 1});
           cube != cubes.end() && cube->first <= Cube{x, y, own[2] + 1}; ++cube) {
        for (const NodeId other : cube->second) {
          if (is_within(places[id], places[other], range)) edges.emplace_back(other, id);
        }
      }
    }
    check_edge_count(static_cast<double>(edges.size()));
    cubes[own].push_back(id);
  }
  return edges;
}

/// The longest edge that Prim's tree needs.
double joining_range(std::span<const Place> places) {
  std::vector<NodeId> apart(places.size() - 1);
  std::iota(apart.begin(), apart.end(), NodeId{1});
  std::vector<double> nearest(places.size(), std::numeric_limits<double>::infinity());
  const auto join = [&](NodeId joined) {
    throw_if_interrupted();
    for (const NodeId id : apart)
      nearest[id] = std::min(nearest[id], squared_distance(places[id], places[joined]));
  };
  join(0);
  double longest = 0;
  while (!apart.empty()) {
    const auto next = std::ranges::min_element(apart, {}, [&](NodeId id) { return nearest[id]; });
    const NodeId id = std::exchange(*next, apart.back());
    apart.pop_back();
    longest = std::max(longest, std::sqrt(nearest[id]));
    join(id);
  }
  const double step = std::pow(10, std::floor(std::log10(std::max(longest, 1e-9))) - 3);
  return parse_number(fmt::format("{:.5g}", std::ceil(longest / std::sqrt(slack_of_a_range) / step) * step))
      .value_or(longest);
}

}  // namespace gapsim
