// The `zones` key, in its four forms.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

#include "scenario/sections.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::string_view zone_forms =
    R"(a list such as [{"name": "gate", "nodes": [0, 1, 2]}]; {"attribute": COLUMN}; {"file": PLACES, "range": 25}; or "neighbourhoods")";

std::vector<Zone> listed_zones(const Field& field, const Site& site) {
  std::vector<Zone> zones;
  std::set<std::string> names;
  for (const Field& item : field.items(zone_forms)) {
    const std::optional<std::string> name = item["name"].text();
    Zone& zone = zones.emplace_back(Zone{name.value_or("")});
    if (name && (trimmed(*name).empty() || name->find(';') != std::string::npos))
      item["name"].expect("a name, without a semicolon");
    if (name && !names.insert(*name).second)
      item["name"].refuse(fmt::format(R"(there is a zone "{}" already)", printable(*name)));
    const std::vector<Field> members = item["nodes"].items("a list of nodes, such as [0, 1, 2]");
    if (members.empty())
      item["nodes"].refuse(fmt::format(R"(the zone "{}" has no node)", printable(zone.name)));
    for (const Field& member : members) {
      if (const std::optional<NodeId> node = read_node(member, &site, site.graph.size()))
        zone.nodes.push_back(*node);
    }
    std::ranges::sort(zone.nodes);
    if (const auto twice = std::ranges::adjacent_find(zone.nodes); twice != zone.nodes.end())
      item["nodes"].refuse(fmt::format("node {} is listed twice", printable(site.name_of(*twice))));
  }
  if (zones.empty() && field.is_list()) field.expect(zone_forms);
  return zones;
}

std::vector<Zone> neighbourhoods(const Site& site) {
  std::vector<Zone> zones;
  for (NodeId node = 0; node < site.graph.size(); ++node) {
    Zone& zone = zones.emplace_back(Zone{"around " + site.name_of(node), {node}});
    site.graph.for_each_port(node, [&](Port port) { zone.nodes.push_back(site.graph.neighbour(node, port)); });
    std::ranges::sort(zone.nodes);
  }
  return zones;
}

/// They come in the order in which they are first named. "Gate" and "gate" are one, as people type both.
std::vector<Zone> zones_by_attribute(const Field& field, const Site& site) {
  const std::optional<std::string> key = field.text();
  if (!key) return {};
  std::vector<Zone> zones;
  std::map<std::string, std::size_t, std::less<>> places;
  for (NodeId node = 0; node < site.attributes.size(); ++node) {
    const auto found = site.attributes[node].find(*key);
    if (found == site.attributes[node].end()) continue;
    const std::string names = as_text(found->second);
    for (const std::string& part : split(names, ";")) {
      const std::string name(trimmed(part));
      if (name.empty()) continue;
      const auto [place, is_new] = places.try_emplace(folded(name), zones.size());
      if (is_new) zones.push_back({name});
      std::vector<NodeId>& nodes = zones[place->second].nodes;
      if (nodes.empty() || nodes.back() != node) nodes.push_back(node);
    }
  }
  if (zones.empty()) refuse_attribute(field, &site);
  return zones;
}

bool has_heights(const Site& site) {
  constexpr double rounding_m = 1e-3;
  for (NodeId node = 0; node < site.places.size(); ++node) {
    if (squared_distance(site.place_of(node), site.ground_below(node)) > rounding_m * rounding_m) return true;
  }
  return false;
}

std::vector<Zone> zones_in_range(const Site& places, const Site& site, double range) {
  if (!site.is_to_scale)
    throw BadInput("the network's nodes have no positions, so no range can say which of them see a place");
  if (places.is_on_globe() != site.is_on_globe())
    throw BadInput("it and the network's file must both have x and y, or both longitude and latitude");
  const bool counts_heights = has_heights(places) && has_heights(site);
  const auto points_of = [&](const Site& any) {
    return mapped(numbers_below(static_cast<NodeId>(any.positions.size())),
                  [&](NodeId id) { return counts_heights ? any.place_of(id) : any.ground_below(id); });
  };
  const std::vector<Place> nodes = points_of(site);
  std::vector<Zone> zones;
  for (const Place& place : points_of(places)) {
    throw_if_interrupted();
    Zone& zone = zones.emplace_back(Zone{places.name_of(static_cast<NodeId>(zones.size()))});
    const auto distance = [&](const Place& node) { return std::sqrt(squared_distance(place, node)); };
    for (NodeId node = 0; node < nodes.size(); ++node) {
      if (is_within(place, nodes[node], range)) zone.nodes.push_back(node);
    }
    if (zone.name.find(';') != std::string::npos)
      throw BadInput(fmt::format(R"(the name "{}" has a semicolon)", printable(zone.name)));
    if (zone.nodes.empty())
      throw BadInput(
          fmt::format(R"(the zone "{}" has no node within the range of {:g}; the nearest is {:.4g} away)",
                      printable(zone.name), range, distance(std::ranges::min(nodes, {}, distance))));
  }
  return zones;
}

/// They are resolved as a list, so that a result keeps them as they were read.
std::vector<Zone> zones_by_place(const Field& field, const Site& site) try {
  const std::optional<Input> input = field["file"].read_file();
  if (input) field["file"].resolve_file(*input);
  const NetworkOptions options{.range = field["range"].number({1e-9, 1e15}),
                               .columns = read_columns(field["columns"], network_roles),
                               .is_of_places = true};
  if (!input || !options.range) return {};
  const ReadNetwork places = read_network(input->text, input->path.string(), options, "zones.");
  for (const std::string& note : places.notes) field["file"].warn(note);
  std::vector<Zone> zones = zones_in_range(places.site, site, *options.range);
  const auto as_json = [&](NodeId node) { return site.names.empty() ? Json(node) : Json(site.names[node]); };
  field.resolve(mapped(zones, [&](const Zone& zone) {
    return Json{{"name", zone.name}, {"nodes", mapped(zone.nodes, as_json)}};
  }));
  return zones;
} catch (const BadInput& error) {
  field["file"].refuse(error.what());
  return {};
}

std::vector<Zone> zones_in_any_form(const Field& field, const Site& site) {
  if (field.is("neighbourhoods")) return neighbourhoods(site);
  if (!field.is_object()) return listed_zones(field, site);
  if (field["attribute"].given() != field["file"].given())
    return field["file"].given() ? zones_by_place(field, site) : zones_by_attribute(field["attribute"], site);
  field.expect(zone_forms);
  field.skip_rest();
  return {};
}

}  // namespace

std::shared_ptr<const Zones> read_zones(const Field& field, const Site& site) {
  std::vector<Zone> zones = zones_in_any_form(field, site);
  const auto is_bad = [](const Zone& zone) { return zone.nodes.empty(); };
  if (zones.empty() || std::ranges::any_of(zones, is_bad)) return nullptr;
  return std::make_shared<Zones>(site.graph.size(), std::move(zones));
}

}  // namespace gapsim
