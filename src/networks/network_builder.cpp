#include "networks/network_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <set>

#include "system/errors.hpp"
#include "system/text.hpp"
#include "topology/distances.hpp"

namespace gapsim {
namespace {

enum Coordinate : std::uint8_t { east, north, up, longitude, latitude };

std::string describe_cut_off(const Site& site, std::span<const NodeId> nodes) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> names;
  for (const NodeId id : nodes.first(std::min(nodes.size(), most_named))) names.push_back(site.name_of(id));
  return fmt::format("the network is not connected: {} cut off from the other {}: {}{}",
                     counted(nodes.size(), "node") + (nodes.size() == 1 ? " is" : " are"),
                     grouped(site.graph.size() - nodes.size()), fmt::join(names, ", "),
                     nodes.size() > most_named ? " and more" : "");
}

}  // namespace

std::optional<std::size_t> coordinate_named(std::string_view key) {
  constexpr std::array words{" x easting east xpos posx xcoord ", " y northing north ypos posy ycoord ",
                             " z zpos posz zcoord alt altitude ele elevation height ",
                             " lon long lng longitude ", " lat latitude "};
  std::string word = lower_case(trimmed(key.substr(0, key.find_first_of("(["))));
  for (const std::string_view unit : {"_m", "_ft", "_cm", "_deg", " m"}) {
    if (word.ends_with(unit)) word.resize(word.size() - unit.size());
  }
  std::erase(word, '_');
  for (std::size_t coordinate = 0; coordinate < words.size(); ++coordinate) {
    if (!word.empty() && word.find(' ') == std::string::npos && has_word(words.at(coordinate), word))
      return coordinate;
  }
  return std::nullopt;
}

std::optional<double> parse_coordinate(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && rest == text.data() + text.size() && std::abs(number) < 1e15
             ? std::optional(number)
             : std::nullopt;
}

void check_edge_count(double edges) {
  if (edges > most_edges)
    throw BadInput(fmt::format("the network has over {} edges, which is the limit", grouped(most_edges)));
}

void connect(ReadNetwork& network, NodeId nodes, std::vector<Edge> edges, bool directed) {
  const auto drop_repeats = [&] {
    std::ranges::sort(edges);
    const std::size_t before = edges.size();
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return before - edges.size();
  };
  const std::size_t loops = std::erase_if(edges, [](const Edge& edge) { return edge.first == edge.second; });
  const std::size_t repeated_one_way = directed ? drop_repeats() : 0;
  for (auto& [from, to] : edges) {
    if (from > to) std::swap(from, to);
  }
  const std::size_t repeated_either_way = drop_repeats();
  if (loops > 0) network.notes.push_back("dropped " + counted(loops, "loop") + " from a node to itself");
  if (const std::size_t repeats = directed ? repeated_one_way : repeated_either_way; repeats > 0)
    network.notes.push_back("dropped " + counted(repeats, "repeated edge"));
  if (directed) network.notes.emplace_back("a directed edge is taken both ways");

  if (nodes < 2) throw BadInput(fmt::format("the network has {}; expected 2 or more", counted(nodes, "node")));
  check_edge_count(static_cast<double>(edges.size()));
  const Topology& graph = network.site.graph = Topology(nodes, edges);
  for (NodeId id = 0; id < nodes; ++id) {
    if (graph.degree(id) > most_neighbours)
      throw BadInput(fmt::format("node {} has {} neighbours; the limit is {}", network.site.name_of(id),
                                 grouped(graph.degree(id)), grouped(most_neighbours)));
  }
}

ReadNetwork network_of_edges(NodeId nodes, std::span<const Edge> edges) {
  ReadNetwork network{{.description = "a listed network"}};
  connect(network, nodes, {edges.begin(), edges.end()});
  if (const std::vector<NodeId> apart = cut_off_nodes(network.site.graph); !apart.empty())
    throw BadInput(describe_cut_off(network.site, apart));
  return network;
}

NodeId NetworkBuilder::node(std::string_view identifier) {
  const auto [entry, is_new] = numbers_.try_emplace(std::string(identifier), size());
  if (is_new) nodes_.push_back({entry->first});
  if (size() > most_nodes)
    throw BadInput(fmt::format("the network has over {} nodes, which is the limit", grouped(most_nodes)));
  return entry->second;
}

void NetworkBuilder::describe(NodeId id, std::string_view key, std::string_view value) {
  const std::string word = lower_case(key);
  if (word == "name" || (word == "label" && nodes_[id].label.empty())) nodes_[id].label = trimmed(value);
  if (const auto coordinate = coordinate_named(key))
    nodes_[id].coordinates.at(*coordinate) = parse_coordinate(value);
}

void NetworkBuilder::add_edge(NodeId from, NodeId to, bool directed) {
  edges_.emplace_back(from, to);
  directed_ |= directed;
}

bool NetworkBuilder::all_have(std::size_t coordinate) const {
  return !nodes_.empty() && std::ranges::all_of(nodes_, [&](const Node& node) {
    return node.coordinates.at(coordinate).has_value();
  });
}

std::vector<Place> NetworkBuilder::places() const {
  constexpr double earth_radius_m = 6'371'008.8;
  const bool flat = all_have(east) && all_have(north);
  std::vector<Place> places;
  if (!flat && !(all_have(longitude) && all_have(latitude))) return places;
  for (const Node& node : nodes_) {
    const auto at = [&](Coordinate coordinate) { return node.coordinates.at(coordinate).value_or(0); };
    const double round = at(longitude) * std::numbers::pi / 180;
    const double rise = at(latitude) * std::numbers::pi / 180;
    const double radius = earth_radius_m + at(up);
    places.push_back(flat ? Place{at(east), at(north), at(up)}
                          : Place{radius * std::cos(rise) * std::cos(round),
                                  radius * std::cos(rise) * std::sin(round), radius * std::sin(rise)});
  }
  return places;
}

/// A label is the name, unless another node has it too. The identifier finds a node as well.
void NetworkBuilder::name_nodes() {
  Site& site = result_.site;
  std::unordered_map<std::string_view, NodeId> uses;
  for (const Node& node : nodes_) ++uses[node.label.empty() ? node.identifier : node.label];
  for (const auto& [identifier, label, coordinates] : nodes_) {
    const std::string name = label.empty()     ? identifier
                             : uses[label] > 1 ? fmt::format("{} ({})", label, identifier)
                                               : label;
    site.numbers.emplace(name, site.names.size());
    site.names.push_back(printable(name));
  }
  site.numbers.insert(numbers_.begin(), numbers_.end());
  if (std::ranges::any_of(uses, [](const auto& use) { return use.second > 1; }))
    note("nodes that share a label are named by it and their id");
}

void NetworkBuilder::place_nodes() {
  const bool flat = all_have(east) && all_have(north);
  if (!flat && !(all_have(longitude) && all_have(latitude))) {
    const auto placed = std::ranges::count_if(
        nodes_, [](const Node& node) { return node.coordinates[north] || node.coordinates[latitude]; });
    if (placed > 0)
      note(fmt::format("only {} of the nodes have a position, so a figure lays them all out anew", placed));
    return;
  }
  say(fmt::format("positions from {}{}{}", flat ? "x and y" : "longitude and latitude",
                  all_have(up) ? ", with heights" : "", flat ? "" : ", so a range is in metres"));
  const double narrowing = flat ? 1 : std::cos(*nodes_[0].coordinates[latitude] * std::numbers::pi / 180);
  for (const Node& node : nodes_)
    result_.site.positions.push_back({narrowing * *node.coordinates.at(flat ? east : longitude),
                                      *node.coordinates.at(flat ? north : latitude)});
}

void NetworkBuilder::note_odd_positions() {
  std::set<std::pair<double, double>> taken;
  for (const auto& [x, y] : result_.site.positions) taken.emplace(x, y);
  if (const std::size_t hidden = result_.site.positions.size() - taken.size(); hidden > 0)
    note(fmt::format("a figure hides {} behind another at the same position", counted(hidden, "node")));
  const auto is_near_first = [&](const Point& point) {
    return std::hypot(point.x - taken.begin()->first, point.y - taken.begin()->second) < 0.5 &&
           std::abs(point.x) <= 180 && std::abs(point.y) <= 180 && std::hypot(point.x, point.y) > 5;
  };
  if (edges_.empty() && all_have(east) && !taken.empty() &&
      std::ranges::all_of(result_.site.positions, is_near_first))
    note(
        "x and y look like degrees, and are taken as a flat plan; head them lon and lat for a range in metres");
}

ReadNetwork NetworkBuilder::finish(std::optional<double> range, std::string_view advice) {
  name_nodes();
  place_nodes();
  note_odd_positions();
  connect(result_, size(), range ? edges_within(places(), *range) : std::move(edges_), directed_);
  const std::vector<NodeId> apart = cut_off_nodes(result_.site.graph);
  if (apart.empty()) return std::move(result_);
  throw BadInput(describe_cut_off(result_.site, apart) +
                 (range ? fmt::format("; a range of {} would join them", joining_range(places(), apart))
                        : std::string(advice)));
}

}  // namespace gapsim
