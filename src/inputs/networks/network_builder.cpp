#include "networks/network_builder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "networks/readers.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"
#include "tables/refusal.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"
#include "topology/distances.hpp"

namespace gapsim {
namespace {

std::string describe_cut_off(const Site& site, std::span<const NodeId> nodes) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> names;
  for (const NodeId id : nodes.first(std::min(nodes.size(), most_named)))
    names.push_back(cut_short(site.name_of(id), 50));
  return fmt::format("the network is not connected: {} cut off from the other {}: {}{}",
                     counted(nodes.size(), "node") + (nodes.size() == 1 ? " is" : " are"),
                     grouped(site.graph.size() - nodes.size()), fmt::join(names, ", "),
                     nodes.size() > most_named ? " and more" : "");
}

std::vector<double> by_link(const Topology& graph, const ListedValues& listed) {
  std::vector<std::optional<double>> given(graph.port_count());
  for (const auto& [ends, value] : listed) {
    if (const std::optional<LinkId> link = graph.link_between(ends.first, ends.second); link && !given[*link])
      given[*link] = value;
  }
  std::vector<double> values;
  for (LinkId link = 0; link < given.size(); ++link)
    values.push_back(given[link].value_or(given[graph.reverse(link)].value_or(1)));
  return values;
}

}  // namespace

void check_node_count(double nodes) {
  if (nodes > most_nodes)
    throw BadInput(fmt::format("the network has over {} nodes, which is the limit", grouped(most_nodes)));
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

void set_weights(Site& site, const ListedValues& listed) {
  const bool are_all_one = std::ranges::all_of(listed, [](const auto& entry) { return entry.second == 1; });
  site.weights = are_all_one ? std::vector<double>() : by_link(site.graph, listed);
}

void set_losses(Site& site, const ListedValues& listed) {
  site.losses = listed.empty() ? std::vector<double>() : by_link(site.graph, listed);
}

NodeId NetworkBuilder::node(std::string_view identifier) {
  const auto [entry, is_new] = numbers_.try_emplace(std::string(identifier), size());
  if (is_new) identifiers_.push_back(entry->first);
  check_node_count(size());
  return entry->second;
}

NodeId NetworkBuilder::new_node(std::string_view identifier) {
  if (find(identifier)) throw BadInput(fmt::format(R"(there is a node "{}" already)", printable(identifier)));
  return node(identifier);
}

std::optional<NodeId> NetworkBuilder::find(std::string_view identifier) const {
  const auto found = numbers_.find(std::string(identifier));
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

NetworkBuilder::Description& NetworkBuilder::description(NodeId id) {
  if (id >= descriptions_.size()) descriptions_.resize(id + 1);
  return descriptions_[id];
}

void NetworkBuilder::describe(NodeId id, std::string_view key, std::string_view value) {
  const std::string word = lower_case(key);
  if (word == "name" || (word == "label" && description(id).label.empty()))
    description(id).label = trimmed(value);
  const std::optional<CoordinateKey> coordinate = coordinate_key(key);
  const std::optional<double> number = parse_number(value);
  if (coordinate && coordinate->scale && number) place(id, coordinate->axis, *number * *coordinate->scale);
  if (!coordinate && !is_one_of(word, {"name", "label", "id", "pos"})) set_attribute(id, key, value);
}

void NetworkBuilder::set_attribute(NodeId id, std::string_view key, std::string_view value) {
  if (trimmed(key).empty() || trimmed(value).empty()) return;
  std::vector<Attributes>& attributes = result_.site.attributes;
  if (id >= attributes.size()) attributes.resize(id + 1);
  auto& own = attributes[id][std::string(trimmed(key))] = std::string(trimmed(value));
  if (const std::optional<double> number = parse_number(value)) own = *number;
}

void NetworkBuilder::place(NodeId id, Axis axis, double value) {
  if (axis == latitude && std::abs(value) > 90)
    throw BadInput(fmt::format(
        "a latitude of {} is past 90. Are latitude and longitude swapped, or not in degrees?", value));
  if (axis == longitude && std::abs(value) > 360)
    throw BadInput(fmt::format("a longitude of {} is past 360; expected degrees", value));
  description(id).coordinates.at(axis) = value;
}

std::optional<double> NetworkBuilder::weigh(NodeId from, NodeId to, std::string_view weight) {
  if (trimmed(weight).empty()) return std::nullopt;
  const std::optional<double> number = parse_number(weight);
  if (!number)
    throw BadInput(fmt::format("the edge from {} to {} has the weight {}; expected a number",
                               quoted_cell(identifiers_[from]), quoted_cell(identifiers_[to]),
                               quoted_cell(weight)));
  weigh(from, to, *number);
  return number;
}

void NetworkBuilder::see_edge_key(std::string_view key) {
  if (edge_keys_.emplace(key).second && loss_named(key))
    note(fmt::format(
        "the edges' attribute {} is not used. To give each link its loss, save the edges as a table",
        quoted_cell(key)));
}

void NetworkBuilder::expect_edges(double more) const {
  // A file may list each edge both ways.
  check_edge_count((static_cast<double>(edges_.size() + weightless_.size()) + more) / 2);
}

void NetworkBuilder::add_edge(NodeId from, NodeId to, bool directed) {
  expect_edges(1);
  edges_.emplace_back(from, to);
  directed_ |= directed;
}

void NetworkBuilder::add_weightless_pair(NodeId from, NodeId to) {
  expect_edges(1);
  if (from != to) weightless_.emplace_back(from, to);
}

void NetworkBuilder::settle_weightless_pairs() {
  if (weightless_.empty()) return;
  std::vector<Edge> pairs;
  for (const std::vector<Edge>* list : {&edges_, &weightless_}) {
    for (const auto& [from, to] : *list) {
      if (from != to) pairs.emplace_back(std::min(from, to), std::max(from, to));
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  if (pairs.size() == std::uint64_t{size()} * (size() - 1) / 2) {
    note("it lists every pair of nodes, so a weight of 0 is no edge");
    return;
  }
  note("it does not list every pair of nodes, so a row with a weight of 0 is an edge too");
  edges_.insert(edges_.end(), weightless_.begin(), weightless_.end());
}

bool NetworkBuilder::all_have(Axis axis) const {
  const auto has_it = [&](const Description& node) { return node.coordinates.at(axis).has_value(); };
  return size() > 0 && descriptions_.size() == size() && std::ranges::all_of(descriptions_, has_it);
}

bool NetworkBuilder::plan_looks_like_degrees() const {
  if (!all_have(east) || !all_have(north)) return false;
  const auto point_of = [](const Description& node) {
    return Point{node.coordinates[east].value(), node.coordinates[north].value()};
  };
  const Point first = point_of(descriptions_[0]);
  return std::ranges::all_of(descriptions_, [&](const Description& node) {
    const auto [x, y] = point_of(node);
    return std::hypot(x - first.x, y - first.y) < 0.5 && std::max(std::abs(x), std::abs(y)) <= 180 &&
           std::hypot(x, y) > 5;
  });
}

bool NetworkBuilder::is_on_plan() const {
  return all_have(east) && all_have(north) && !(has_degrees() && plan_looks_like_degrees());
}

std::vector<Place> NetworkBuilder::places() const {
  const bool flat = is_on_plan();
  const bool has_heights = all_have(up);
  std::vector<Place> places;
  if (!flat && !has_degrees()) return places;
  for (const Description& node : descriptions_) {
    const auto at = [&](Axis axis) { return node.coordinates.at(axis).value_or(0); };
    const double height = has_heights ? at(up) : 0;
    const double round = at(longitude) * std::numbers::pi / 180;
    const double rise = at(latitude) * std::numbers::pi / 180;
    const double radius = earth_radius_m + height;
    places.push_back(flat ? Place{at(east), at(north), height}
                          : Place{radius * std::cos(rise) * std::cos(round),
                                  radius * std::cos(rise) * std::sin(round), radius * std::sin(rise)});
  }
  return places;
}

void NetworkBuilder::refuse_twin_identifiers() const {
  std::unordered_map<std::string, NodeId> changed_by_folding;
  for (NodeId id = 0; id < size(); ++id) {
    throw_if_interrupted();
    const std::string plain = folded(identifiers_[id]);
    if (plain == identifiers_[id]) continue;
    const NodeId twin = find(plain).value_or(changed_by_folding.try_emplace(plain, id).first->second);
    if (twin != id)
      throw BadInput(fmt::format(R"(the names "{}" and "{}" differ only in letter case or Unicode form. )"
                                 "Spell them alike if they are one node, and otherwise rename one",
                                 printable(identifiers_[twin]), printable(identifiers_[id])));
  }
}

/// A label is the name, unless another node has it too. The identifier finds a node as well.
void NetworkBuilder::name_nodes() {
  const auto label_of = [&](NodeId id) -> const std::string& {
    return id < descriptions_.size() && !descriptions_[id].label.empty() ? descriptions_[id].label
                                                                         : identifiers_[id];
  };
  std::unordered_map<std::string, NodeId> uses;
  for (NodeId id = 0; id < size() && !descriptions_.empty(); ++id) ++uses[folded(label_of(id))];
  Site& site = result_.site;
  for (NodeId id = 0; id < size(); ++id) {
    throw_if_interrupted();
    const std::string& label = label_of(id);
    const bool is_shared = label != identifiers_[id] && uses[folded(label)] > 1;
    const std::string name = is_shared ? fmt::format("{} ({})", label, identifiers_[id]) : label;
    site.numbers.emplace(name, id);
    site.names.push_back(printable(name));
  }
  site.numbers.insert(numbers_.begin(), numbers_.end());
  if (!uses.empty() && uses.size() < size()) note("nodes that share a label are named by it and their id");
}

void NetworkBuilder::place_nodes() {
  const auto count_with = [&](Axis one, Axis other) {
    return std::ranges::count_if(descriptions_, [&](const Description& node) {
      return node.coordinates.at(one) || node.coordinates.at(other);
    });
  };
  const bool flat = is_on_plan();
  if (!flat && !has_degrees()) {
    if (const auto placed = count_with(north, latitude); placed > 0)
      note(fmt::format("only {} of the nodes have a position, so a figure lays them all out anew", placed));
    return;
  }
  say(fmt::format("positions from {}{}{}", flat ? "x and y" : "longitude and latitude",
                  all_have(up) ? ", with heights" : "", flat ? "" : ", so a range is in metres"));
  if (const auto raised = count_with(up, up); raised > 0 && !all_have(up))
    note(fmt::format("only {} of the nodes have a height, so heights are ignored", raised));

  result_.site.is_to_scale = true;
  if (!flat || all_have(up)) result_.site.places = places();
  const double narrowing =
      flat ? 1 : std::cos(descriptions_[0].coordinates[latitude].value() * std::numbers::pi / 180);
  std::set<std::pair<double, double>> taken;
  for (const Description& node : descriptions_) {
    const Point point{narrowing * node.coordinates.at(flat ? east : longitude).value(),
                      node.coordinates.at(flat ? north : latitude).value()};
    result_.site.positions.push_back(point);
    taken.emplace(point.x, point.y);
  }
  if (const std::size_t hidden = size() - taken.size(); hidden > 0)
    note(fmt::format("a figure hides {} behind another at the same position", counted(hidden, "node")));
}

void NetworkBuilder::note_own_ranges() {
  for (const Attributes& attributes : result_.site.attributes) {
    for (const auto& [key, value] : attributes) {
      if (is_one_of(name_without_unit(key), {"range", "radiorange", "txrange", "radius"}))
        return note(fmt::format("the column {} is not used: one range holds for all nodes", quoted_cell(key)));
    }
  }
}

void NetworkBuilder::finish_nodes() {
  refuse_twin_identifiers();
  name_nodes();
  place_nodes();
}

ReadNetwork NetworkBuilder::finish_without_edges() {
  finish_nodes();
  return std::move(result_);
}

ReadNetwork NetworkBuilder::finish(std::optional<double> range, std::string_view advice) {
  finish_nodes();
  settle_weightless_pairs();
  connect(result_, size(), range ? edges_within(places(), *range) : std::move(edges_), directed_);
  set_weights(result_.site, weights_);
  set_losses(result_.site, losses_);
  if (range) note_own_ranges();
  if (!result_.site.attributes.empty()) result_.site.attributes.resize(size());
  const std::vector<NodeId> apart = cut_off_nodes(result_.site.graph);
  if (apart.empty()) return std::move(result_);
  const bool finds_range = range && size() <= most_nodes_to_find_range;
  throw BadInput(describe_cut_off(result_.site, apart) +
                 (finds_range ? fmt::format("; a range of {} would join them", joining_range(places()))
                              : std::string(advice)));
}

}  // namespace gapsim
