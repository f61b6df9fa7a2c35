// What a user should be told of a scenario's zones.
#include <fmt/format.h>

#include "scenario/sections.hpp"
#include "system/lists.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

/// Two of its nodes that are not neighbours, if it has such.
std::optional<Edge> strangers_in(const Zones& zones, ZoneId zone, const Topology& graph) {
  const std::vector<NodeId>& nodes = zones[zone].nodes;
  for (const NodeId node : nodes) {
    std::size_t known = 1;
    graph.for_each_port(node,
                        [&](Port port) { known += zones.sees(graph.neighbour(node, port), zone) ? 1U : 0U; });
    if (known == nodes.size()) continue;
    const auto is_stranger = [&](NodeId other) { return other != node && !graph.link_between(node, other); };
    return Edge{node, *std::ranges::find_if(nodes, is_stranger)};
  }
  return std::nullopt;
}

/// The numbers below `count` of which the condition holds.
std::vector<std::uint32_t> those_where(std::uint32_t count, const auto& condition) {
  std::vector<std::uint32_t> found = numbers_below(count);
  std::erase_if(found, std::not_fn(condition));
  return found;
}

std::string and_more(std::size_t all, std::string_view noun) {
  return all > 1 ? fmt::format(". The same is true of {}", counted(all - 1, noun)) : "";
}

/// A column of the network's file that seems to name zones.
std::optional<std::string> column_of_zones(const Site* site) {
  for (const Attributes& attributes : site != nullptr ? site->attributes : std::span<const Attributes>()) {
    for (const auto& [name, value] : attributes) {
      if (is_one_of(lower_case(name), {"sees", "zone", "zones"})) return name;
    }
  }
  return std::nullopt;
}

}  // namespace

void check_zones(const Field& field, const Algorithm& algorithm) {
  if (const auto column = column_of_zones(algorithm.site()); column && !field.given() && algorithm.must_watch())
    field.warn(fmt::format(R"(none are given, so any one camera counts as watching the whole site. )"
                           R"(To use the network's column, add "zones": {{"attribute": "{}"}})",
                           *column));
  const Declaration& declared = algorithm.declared();
  if (!declared.reads_zones) {
    if (algorithm.zones() != nullptr && algorithm.must_watch())
      field.warn(fmt::format("{} ignores zones, so it does not try to keep each one watched. rota does",
                             printable(declared.name)));
    return;
  }
  if (!algorithm.must_watch()) return;
  const std::shared_ptr<const Zones> zones = algorithm.setting().zones_or_whole();
  const Topology& graph = algorithm.real_graph();
  const auto zone_name = [&](ZoneId zone) {
    return algorithm.zones() == nullptr ? "the one zone of all nodes"
                                        : fmt::format(R"(the zone "{}")", printable((*zones)[zone].name));
  };
  const auto node_name = [&](NodeId node) { return printable(algorithm.name_of(node)); };

  const auto is_small = [&](ZoneId zone) { return (*zones)[zone].nodes.size() <= declared.holders.min; };
  if (const std::vector<ZoneId> small = those_where(zones->size(), is_small); !small.empty())
    field.warn(fmt::format("{} has {} for {}, so no node there can sleep{}", zone_name(small[0]),
                           counted((*zones)[small[0]].nodes.size(), "node"),
                           counted(declared.holders.min, "watcher"), and_more(small.size(), "other zone")));

  const auto is_split = [&](ZoneId zone) { return strangers_in(*zones, zone, graph).has_value(); };
  if (const std::vector<ZoneId> split = those_where(zones->size(), is_split); !split.empty()) {
    const auto [one, other] = strangers_in(*zones, split[0], graph).value();
    field.warn(fmt::format(
        "{} has nodes that are not neighbours, such as {} and {}, so more of them stay awake{}",
        zone_name(split[0]), node_name(one), node_name(other), and_more(split.size(), "other zone")));
  }

  const auto is_idle = [&](NodeId node) { return zones->of(node).empty(); };
  if (const std::vector<NodeId> idle = those_where(graph.size(), is_idle); !idle.empty())
    field.warn(fmt::format("node {} sees no zone{}", node_name(idle[0]), and_more(idle.size(), "other node")));
}

}  // namespace gapsim
