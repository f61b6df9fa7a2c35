// The points of a map in KML or GPX.
#include <fmt/format.h>

#include "networks/readers.hpp"
#include "system/interrupt.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

/// A file may put a prefix before its elements' names.
std::string any_element(std::string_view name) { return fmt::format("*[local-name()='{}']", name); }

std::string_view text_of(pugi::xml_node parent, std::string_view name) {
  return trimmed(parent.select_node(any_element(name).c_str()).node().text().get());
}

/// Its longitude, its latitude, and its height or nothing.
void add_waypoint(std::string_view name, std::array<std::string_view, 3> position, NetworkBuilder& builder) {
  throw_if_interrupted();
  const NodeId id = builder.node(std::to_string(builder.size()));
  if (!parse_number(position[0]) || !parse_number(position[1]))
    throw BadInput(fmt::format(R"(point {}, "{}", has no longitude and latitude)", id + 1, printable(name)));
  builder.describe(id, "name", name);
  builder.describe(id, "longitude", position[0]);
  builder.describe(id, "latitude", position[1]);
  builder.describe(id, "height", position[2]);
}

/// What an altitude of KML is measured from.
enum class Datum : std::uint8_t { sea_level, ground, sea_floor };

struct KmlPoint {
  std::string_view name;
  std::array<std::string_view, 3> position;
  Datum datum = Datum::ground;
  bool is_clamped = true;  ///< It lies on its datum, whatever its altitude says.
};

KmlPoint kml_point(std::string_view name, pugi::xml_node element) {
  KmlPoint point{name};
  std::string_view rest = text_of(element, "coordinates");
  for (std::string_view& part : point.position) {
    part = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
  const std::string_view mode = text_of(element, "altitudeMode");
  point.datum = mode == "absolute"           ? Datum::sea_level
                : mode.ends_with("SeaFloor") ? Datum::sea_floor
                                             : Datum::ground;
  point.is_clamped = mode != "absolute" && !mode.starts_with("relativeTo");
  if (point.is_clamped || point.position[2].empty()) point.position[2] = "0";
  return point;
}

}  // namespace

void read_kml(pugi::xml_node root, NetworkBuilder& builder) {
  builder.say("the points of KML");
  std::size_t others = 0;
  std::vector<KmlPoint> points;
  for (const pugi::xpath_node& mark : root.select_nodes((".//" + any_element("Placemark")).c_str())) {
    const pugi::xpath_node_set elements = mark.node().select_nodes((".//" + any_element("Point")).c_str());
    if (elements.empty()) ++others;
    for (const pugi::xpath_node& element : elements)
      points.push_back(kml_point(text_of(mark.node(), "name"), element.node()));
  }
  const bool has_altitudes = !std::ranges::all_of(points, &KmlPoint::is_clamped);
  const bool has_one_datum =
      std::ranges::all_of(points, [&](const KmlPoint& point) { return point.datum == points[0].datum; });
  if (has_altitudes && !has_one_datum)
    builder.note("its altitudes are not all measured from the same level, so they are ignored");
  for (KmlPoint& point : points) {
    if (!has_altitudes || !has_one_datum) point.position[2] = "";
    add_waypoint(point.name, point.position, builder);
  }
  if (builder.size() == 0) throw BadInput("is KML with no points. Mark each node with a placemark of its own");
  if (others > 0) builder.note("left out " + counted(others, "placemark") + " with no point");
}

void read_gpx(pugi::xml_node root, NetworkBuilder& builder) {
  builder.say("the waypoints of GPX");
  for (const pugi::xpath_node& found : root.select_nodes(any_element("wpt").c_str())) {
    const pugi::xml_node point = found.node();
    add_waypoint(text_of(point, "name"),
                 {point.attribute("lon").value(), point.attribute("lat").value(), text_of(point, "ele")},
                 builder);
  }
  if (builder.size() == 0)
    throw BadInput(
        "is GPX with no waypoints, and the points of a track or a route are no nodes. Mark each node with a "
        "waypoint");
  if (!root.select_nodes((any_element("trk") + "|" + any_element("rte")).c_str()).empty())
    builder.note("left out its tracks and routes");
}

}  // namespace gapsim
