// The points of GeoJSON, and the node-link form.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "networks/readers.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

using Value = nlohmann::json;

/// Null if there is none.
const Value& member(const Value& object, std::initializer_list<const char*> keys) {
  static const Value none;
  for (const char* key : keys) {
    if (object.contains(key) && !object[key].is_null()) return object[key];
  }
  return none;
}

/// A list is spelt as Python spells the tuple that it was.
std::string spelt(const Value& value) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.is_null() ? "" : value.dump();
  return fmt::format("({})", joined(mapped(value, spelt), ", "));
}

void place_at(NodeId id, const Value& position, std::array<Axis, 3> axes, NetworkBuilder& builder) {
  for (std::size_t index = 0; position.is_array() && index < std::min(position.size(), axes.size()); ++index) {
    if (position[index].is_number()) builder.place(id, axes.at(index), position[index].get<double>());
  }
}

void add_point(const Value& position, const std::string& name, NetworkBuilder& builder) {
  const NodeId id = builder.node(std::to_string(builder.size()));
  if (!position.is_array() || position.size() < 2 || !position[0].is_number() || !position[1].is_number())
    throw BadInput(fmt::format(R"(point {}, "{}", has no longitude and latitude)", id + 1, printable(name)));
  builder.describe(id, "name", name);
  place_at(id, position, {longitude, latitude, up}, builder);
}

/// GeoJSON has two ways to say that a feature is nowhere.
bool is_unlocated(const Value& geometry) {
  return geometry.is_null() || member(geometry, {"coordinates"}) == Value::array();
}

/// Gives how many features it left out for having no point.
std::size_t add_points(const Value& object, std::string name, NetworkBuilder& builder) {
  const std::string type = spelt(member(object, {"type"}));
  if (type == "Feature") {
    const Value& label =
        member(member(object, {"properties"}), {"name", "Name", "NAME", "label", "title", "id"});
    name = spelt(label.is_null() ? member(object, {"id"}) : label);
    const NodeId first = builder.size();
    const std::size_t others = add_points(member(object, {"geometry"}), name, builder);
    for (NodeId id = first; id < builder.size(); ++id) {
      for (const auto& [key, value] : member(object, {"properties"}).items())
        builder.set_attribute(id, key, spelt(value));
    }
    return others;
  }
  std::size_t others = 0;
  if (type == "FeatureCollection" || type == "GeometryCollection") {
    for (const Value& part : member(object, {"features", "geometries"}))
      others += add_points(part, name, builder);
  } else if (type == "MultiPoint") {
    for (const Value& position : member(object, {"coordinates"})) add_point(position, name, builder);
  } else if ((type == "Point" || type.empty()) && !is_unlocated(object)) {
    add_point(member(object, {"coordinates"}), name, builder);
  } else {
    ++others;
  }
  return others;
}

void read_geojson(const Value& root, NetworkBuilder& builder) {
  builder.say("the points of GeoJSON");
  const std::string system = spelt(member(member(member(root, {"crs"}), {"properties"}), {"name"}));
  if (!system.empty() && !system.ends_with("CRS84") && !system.ends_with(":4326"))
    throw BadInput(fmt::format("is GeoJSON in the system {}. Export it in longitude and latitude, EPSG:4326",
                               printable(system)));
  const std::size_t others = add_points(root, "", builder);
  if (builder.size() == 0) throw BadInput("is GeoJSON with no points. Mark each node with a Point");
  if (others > 0) builder.note("left out " + counted(others, "feature") + " with no point");
}

void read_node_link(const Value& root, const Value& links, NetworkBuilder& builder) {
  builder.say("node-link JSON");
  // D3 finds a node by its place in the list, unless an edge names it.
  bool has_number_as_id = false;
  for (const Value& node : root["nodes"]) {
    const Value& identifier = member(node, {"id", "key", "name"});
    has_number_as_id |= identifier.is_number();
    const NodeId id =
        builder.new_node(identifier.is_null() ? std::to_string(builder.size()) : spelt(identifier));
    for (const auto& [key, value] : node.items()) builder.describe(id, key, spelt(value));
    place_at(id, member(node, {"pos"}), {east, north, up}, builder);
  }
  const auto end_of = [&](const Value& end) {
    const std::optional<NodeId> named = builder.find(spelt(end));
    const bool is_index = !has_number_as_id && end.is_number_unsigned() && end < builder.size();
    if (is_index && named && end != *named)
      throw BadInput(fmt::format(
          "an edge ends at {}, which could be a node's id or its place in the list; put ids in quotes",
          end.dump()));
    if (!is_index && !named)
      throw BadInput(fmt::format(R"(an edge ends at "{}", which is not a node)", printable(spelt(end))));
    return named ? *named : end.get<NodeId>();
  };
  for (const Value& link : links) {
    const NodeId from = end_of(member(link, {"source", "from"}));
    const NodeId to = end_of(member(link, {"target", "to"}));
    builder.add_edge(from, to, member(root, {"directed"}) == true);
    for (const auto& item : link.items()) builder.see_edge_key(item.key());
    const bool is_null = link.contains("weight") && link["weight"].is_null();
    const std::string weight = is_null ? "null" : spelt(member(link, {"weight", "value"}));
    // A `value` may as well be a word that describes the edge.
    if (link.contains("weight") || is_numeric(weight)) builder.weigh(from, to, weight);
  }
}

Value parsed(std::string_view text) try {
  constexpr std::size_t largest_text = std::size_t{64} << 20U;
  constexpr int deepest = 32;
  if (text.size() > largest_text) throw BadInput("is over 64 MiB, which is the limit for JSON");
  Value root = Value::parse(text);
  const auto check_depth = [&](const auto& self, const Value& value, int depth) -> void {
    if (depth > deepest)
      throw BadInput(fmt::format("is JSON nested over {} deep, which is the limit", deepest));
    if (!value.is_structured()) return;
    for (const Value& part : value) self(self, part, depth + 1);
  };
  check_depth(check_depth, root, 0);
  return root;
} catch (const Value::exception& error) {
  const std::string_view cause = error.what();
  throw BadInput(fmt::format("is JSON with a mistake: {}", printable(cause.substr(cause.find(' ') + 1))));
}

}  // namespace

void read_json_network(std::string_view text, NetworkBuilder& builder) {
  const Value root = parsed(text);
  const std::string type = spelt(member(root, {"type"}));
  const Value& links = member(root, {"links", "edges"});
  if (member(root, {"nodes"}).is_array() && links.is_array()) {
    read_node_link(root, links, builder);
  } else if (type.starts_with("Feature") || type == "GeometryCollection" || root.contains("coordinates")) {
    read_geojson(root, builder);
  } else {
    throw BadInput(
        R"(is JSON, but neither GeoJSON nor the node-link form, which has the lists "nodes" and "links". )"
        "Export one of those, or GraphML");
  }
}

}  // namespace gapsim
