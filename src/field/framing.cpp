#include "field/framing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gapsim {

namespace {

std::uint32_t checksum_of(std::string_view text) {
  return node::frame_checksum(std::vector<std::uint8_t>(text.begin(), text.end()));
}

std::string site_as_text(const Algorithm& algorithm) {
  std::string text;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    text += algorithm.name_of(algorithm.real_node(id)) + '\n';
    algorithm.topology().for_each_port(
        id, [&](Port port) { text += fmt::format("{} ", algorithm.topology().neighbour(id, port)); });
  }
  const std::shared_ptr<const Zones> zones = algorithm.setting().zones_or_whole();
  for (const Zone& zone : *zones) text += fmt::format("\n{}", fmt::join(zone.nodes, " "));
  return text;
}

std::string algorithm_as_text(const Algorithm& algorithm) {
  const Declaration& declared = algorithm.declared();
  std::string text = declared.name;
  for (const Variable& variable : declared.variables)
    text += fmt::format("\n{} {} {}", variable.name, variable.size, variable.item_size);
  text += fmt::format("\n{}", declared.rules.size());
  for (const auto& [name, value] : algorithm.setting().parameters) text += fmt::format("\n{} {}", name, value);
  return text;
}

}  // namespace

node::Identity identity_of(const Algorithm& algorithm) {
  return {checksum_of(site_as_text(algorithm)), checksum_of(algorithm_as_text(algorithm))};
}

Time patience_of(const TimedScenario& scenario) {
  constexpr Time least = std::chrono::seconds(1);
  constexpr double many_frames = 1e6;
  Time patience = std::max({least, 10 * scenario.timer.period, scenario.timeout.value_or(Time{})});
  for (const LinkLaw* law : scenario.laws()) {
    if (law->delay) patience = std::max(patience, law->delay->longest_of(many_frames));
  }
  return patience;
}

}  // namespace gapsim
