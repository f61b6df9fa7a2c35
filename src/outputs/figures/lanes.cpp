#include "figures/lanes.hpp"

#include <fmt/format.h>

#include "system/lists.hpp"
#include "text/wording.hpp"
#include "words/run_facts.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_grouped_lanes = 64;
constexpr std::size_t most_zones_apart = 12;
constexpr std::size_t blindest_zones_apart = 6;

/// The zones that have a group to themselves: all in their order, or else the blindest.
std::vector<ZoneId> zones_apart(const Zones& zones, std::span<const ZoneTimes> times) {
  std::size_t lanes = 0;
  for (const Zone& zone : zones) lanes += 1 + zone.nodes.size();
  if (zones.size() <= most_zones_apart || lanes <= most_grouped_lanes) return numbers_below(zones.size());
  std::vector<ZoneId> blindest = blindest_first(times);
  blindest.resize(blindest_zones_apart);
  return blindest;
}

/// Each is a heading with all of the nodes that go under it.
std::vector<Lane> groups_of(const TimedScenario& scenario, std::span<const ZoneTimes> times) {
  const Zones& zones = *scenario.algorithm->zones();
  const std::vector<ZoneId> apart = zones_apart(zones, times);
  const auto is_apart = [&](ZoneId zone) { return std::ranges::count(apart, zone) > 0; };
  std::vector<Lane> groups = mapped(apart, [&](ZoneId zone) {
    return Lane{zones[zone].nodes, describe_zone(zones[zone], times[zone], scenario.duration), {zone}};
  });

  Lane others;
  Time worst{};
  for (ZoneId zone = 0; zone < zones.size(); ++zone) {
    if (is_apart(zone)) continue;
    others.zones.push_back(zone);
    worst = std::max(worst, times[zone].blind);
  }
  others.heading =
      fmt::format("{}: {}", counted(others.zones.size(), "other zone"),
                  worst == Time{} ? "never blind" : "the worst was blind for " + describe_duration(worst));
  Lane outside{.heading = "in no zone"};
  for (NodeId node = 0; node < scenario.algorithm->real_nodes(); ++node) {
    if (std::ranges::any_of(zones.of(node), is_apart)) continue;
    (zones.of(node).empty() ? outside : others).nodes.push_back(node);
  }
  if (!others.zones.empty()) groups.push_back(std::move(others));
  if (!outside.nodes.empty()) groups.push_back(std::move(outside));
  return groups;
}

/// The most lanes that each group may have.
std::size_t lanes_a_group(std::span<const Lane> groups) {
  const auto fits = [&](std::size_t most) {
    std::size_t lanes = 0;
    for (const Lane& group : groups) lanes += 1 + std::min(most, group.nodes.size());
    return lanes <= most_grouped_lanes;
  };
  std::size_t most = most_grouped_lanes;
  while (most > 1 && !fits(most)) --most;
  return most;
}

}  // namespace

Lanes::Lanes(std::span<const NodeId> nodes, std::size_t most) {
  add_nodes(nodes, most);
  std::ranges::sort(places_);
}

Lanes::Lanes(const TimedScenario& scenario, std::span<const ZoneTimes> times) : heading_of_(times.size()) {
  const std::vector<Lane> groups = groups_of(scenario, times);
  const std::size_t most = lanes_a_group(groups);
  for (const Lane& group : groups) {
    for (const ZoneId zone : group.zones) heading_of_[zone] = lanes_.size();
    lanes_.push_back({.heading = group.heading, .zones = group.zones});
    add_nodes(group.nodes, most);
  }
  std::ranges::sort(places_);
}

void Lanes::add_nodes(std::span<const NodeId> nodes, std::size_t most) {
  const std::size_t nodes_a_lane = (nodes.size() + most - 1) / most;
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    if (place % nodes_a_lane == 0) lanes_.emplace_back();
    lanes_.back().nodes.push_back(nodes[place]);
    places_.emplace_back(nodes[place], lanes_.size() - 1);
  }
}

std::size_t Lanes::last_under(std::size_t heading) const {
  std::size_t last = heading;
  while (last + 1 < lanes_.size() && lanes_[last + 1].heading.empty()) ++last;
  return last;
}

}  // namespace gapsim
