#include "networks/coordinates.hpp"

#include <cmath>
#include <map>

#include "text/strings.hpp"

namespace gapsim {
namespace {

std::optional<Axis> axis_named(std::string word) {
  static const std::map<std::string_view, Axis> axes{
      {"x", east},         {"easting", east},     {"east", east},     {"y", north},
      {"northing", north}, {"north", north},      {"z", up},          {"alt", up},
      {"altitude", up},    {"ele", up},           {"elevation", up},  {"height", up},
      {"lon", longitude},  {"long", longitude},   {"lng", longitude}, {"longitude", longitude},
      {"lat", latitude},   {"latitude", latitude}};
  std::erase_if(word, [](char c) { return c == '_' || c == ' ' || c == '-'; });
  for (const std::string_view filler :
       {"position", "pos", "coordinate", "coord", "location", "loc", "point", "gps"}) {
    if (word.starts_with(filler)) word.erase(0, filler.size());
    if (word.ends_with(filler)) word.resize(word.size() - filler.size());
  }
  const auto found = axes.find(word);
  return found == axes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> scale_of(std::string_view unit, Axis axis) {
  constexpr double foot = 0.3048;
  static const std::map<std::string_view, double> lengths{{"m", 1},
                                                          {"metres", 1},
                                                          {"meters", 1},
                                                          {"metre", 1},
                                                          {"meter", 1},
                                                          {"km", 1000},
                                                          {"dm", 0.1},
                                                          {"cm", 0.01},
                                                          {"mm", 0.001},
                                                          {"ft", foot},
                                                          {"feet", foot},
                                                          {"in", foot / 12},
                                                          {"inches", foot / 12},
                                                          {"yd", 3 * foot},
                                                          {"yards", 3 * foot},
                                                          {"mi", 5280 * foot},
                                                          {"miles", 5280 * foot}};
  static const std::map<std::string_view, double> angles{{"deg", 1}, {"degrees", 1}, {"decimal degrees", 1},
                                                         {"dd", 1},  {"°", 1},       {"wgs84", 1}};
  const auto& units = axis >= longitude ? angles : lengths;
  const auto found = units.find(unit);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<CoordinateKey> coordinate_key(std::string_view key) {
  const std::string word = lower_case(trimmed(key));
  if (const std::optional<Axis> axis = axis_named(word)) return CoordinateKey{*axis, false, 1};

  // Whatever stands in brackets is a unit. After another mark, only a known unit is.
  const std::size_t bracket = word.find_first_of("([");
  const std::size_t mark = bracket != std::string::npos ? bracket : word.find_last_of("_ /");
  const std::optional<Axis> axis = axis_named(word.substr(0, mark));
  if (!axis) return std::nullopt;
  const std::string_view rest = std::string_view(word).substr(mark + 1);
  const std::optional<double> scale = scale_of(trimmed(rest.substr(0, rest.find_first_of(")]"))), *axis);
  if (!scale && bracket == std::string::npos) return std::nullopt;
  return CoordinateKey{*axis, true, scale};
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::optional<double> number = exact_number<double>(text);
  return number && std::abs(*number) < 1e15 ? number : std::nullopt;
}

}  // namespace gapsim
