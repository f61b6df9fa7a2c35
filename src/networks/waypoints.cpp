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

std::array<std::string_view, 3> position_of(pugi::xml_node point) {
  std::array<std::string_view, 3> position;
  std::string_view rest = text_of(point, "coordinates");
  for (std::string_view& part : position) {
    part = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
  // In KML's other modes a point lies on the ground, whatever its altitude says.
  const std::string_view mode = text_of(point, "altitudeMode");
  if (mode != "absolute" && mode != "relativeToGround") position[2] = "";
  return position;
}

}  // namespace

void read_kml(pugi::xml_node root, NetworkBuilder& builder) {
  builder.say("the points of KML");
  std::size_t others = 0;
  for (const pugi::xpath_node& mark : root.select_nodes((".//" + any_element("Placemark")).c_str())) {
    const pugi::xpath_node_set points = mark.node().select_nodes((".//" + any_element("Point")).c_str());
    if (points.empty()) ++others;
    for (const pugi::xpath_node& point : points)
      add_waypoint(text_of(mark.node(), "name"), position_of(point.node()), builder);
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
