// The `zones` key, in its four forms.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

#include "scenario/sections.hpp"
#include "system/errors.hpp"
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

/// A name that is all digits was read as a number.
std::string as_text(const Attributes::mapped_type& value) {
  return std::visit([](const auto& any) { return fmt::to_string(any); }, value);
}

void refuse_attribute(const Field& field, const Site& site) {
  std::set<std::string_view> keys;
  for (const Attributes& attributes : site.attributes) {
    for (const auto& [key, value] : attributes) keys.insert(key);
  }
  const std::vector<std::string_view> known(keys.begin(), keys.end());
  field.refuse(fmt::format(
      R"(no node has a value for "{}"; {})", printable(field.written()),
      known.empty() ? "the network gives its nodes no attributes" : "expected " + printable(one_of(known))));
}

/// They come in the order in which they are first named.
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
      const auto [place, is_new] = places.try_emplace(name, zones.size());
      if (is_new) zones.push_back({name});
      std::vector<NodeId>& nodes = zones[place->second].nodes;
      if (nodes.empty() || nodes.back() != node) nodes.push_back(node);
    }
  }
  if (zones.empty()) refuse_attribute(field, site);
  return zones;
}

std::vector<Zone> zones_in_any_form(const Field& field, const Site& site) {
  if (field.is("neighbourhoods")) return neighbourhoods(site);
  if (!field.is_object()) return listed_zones(field, site);
  return zones_by_attribute(field["attribute"], site);
}

}  // namespace

std::shared_ptr<const Zones> read_zones(const Field& field, const Site& site) {
  std::vector<Zone> zones = zones_in_any_form(field, site);
  const auto is_bad = [](const Zone& zone) { return zone.nodes.empty(); };
  if (zones.empty() || std::ranges::any_of(zones, is_bad)) return nullptr;
  return std::make_shared<Zones>(site.graph.size(), std::move(zones));
}

}  // namespace gapsim
