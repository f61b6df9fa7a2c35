#include "sweep/down_chance.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <cmath>

#include "system/lists.hpp"

namespace gapsim {
namespace {

/// For independent events. It keeps its precision when both are rare.
double chance_of_either(double one, double other) { return one + other - one * other; }

std::vector<NodeList> members_of_zones(const Algorithm& algorithm) {
  if (algorithm.zones() == nullptr) return {numbers_below(algorithm.real_nodes())};
  return mapped(*algorithm.zones(), &Zone::nodes);
}

}  // namespace

void DownChance::Expected::add(const Expected& other) {
  passing += other.passing;
  deaths_a_second += other.deaths_a_second;
}

double DownChance::Expected::chance_of_any(Time now) const {
  return -std::expm1(-passing - deaths_a_second * in_seconds(now));
}

DownChance::DownChance(const TimedScenario& scenario, const WakeUp& wake_up)
    : zones_(members_of_zones(*scenario.algorithm)),
      zones_that_begin_with_(scenario.algorithm->real_nodes()),
      alone_(zones_that_begin_with_.size()),
      groups_of_(alone_.size()) {
  for (std::size_t zone = 0; zone < zones_.size(); ++zone)
    zones_that_begin_with_[zones_[zone].front()].push_back(zone);
  const NodeId nodes = scenario.algorithm->real_nodes();
  for (const FaultLaw& law : scenario.faults) {
    if (!law.mean_interval || law.fault.kind != FaultKind::crash) continue;
    const double a_second = 1 / in_seconds(*law.mean_interval) / law.choices(nodes);
    for (std::uint32_t choice = 0; choice < law.choices(nodes); ++choice)
      add_crash(law.targets(choice, nodes), law, a_second, wake_up);
  }
  find_clusters();
}

/// A node is out of use if a crash began within its length and the node's wake-up before. Crashes that began
/// longer ago therefore count only for the slower nodes, and are a cause of their own.
void DownChance::add_crash(const NodeList& nodes, const FaultLaw& law, double a_second, const WakeUp& wake_up) {
  if (law.is_permanent()) return add_cause(nodes, {.deaths_a_second = a_second});
  Time counted{};
  for (NodeList slower = nodes; !slower.empty();) {
    const Time quickest = std::ranges::min(mapped(slower, wake_up));
    add_cause(slower, {.passing = a_second * in_seconds(law.fault.length + quickest - counted)});
    counted = law.fault.length + quickest;
    std::erase_if(slower, [&](NodeId node) { return wake_up(node) == quickest; });
  }
}

void DownChance::add_cause(const NodeList& nodes, const Expected& expected) {
  if (fills_a_zone(nodes)) return whole_zones_.add(expected);
  if (nodes.size() == 1) return alone_[nodes.front()].add(expected);
  for (const NodeId node : nodes) groups_of_[node].push_back(groups_.size());
  groups_.push_back(expected);
}

bool DownChance::fills_a_zone(const NodeList& nodes) const {
  const auto is_filled = [&](std::size_t zone) { return std::ranges::includes(nodes, zones_[zone]); };
  return std::ranges::any_of(
      nodes, [&](NodeId node) { return std::ranges::any_of(zones_that_begin_with_[node], is_filled); });
}

void DownChance::find_clusters() {
  const std::size_t first_group = alone_.size();
  boost::disjoint_sets_with_storage<> parts(first_group + groups_.size());
  for (const NodeList& zone : zones_) {
    for (const NodeId node : zone) {
      parts.union_set(std::size_t{zone.front()}, std::size_t{node});
      for (const std::size_t group : groups_of_[node]) parts.union_set(std::size_t{node}, first_group + group);
    }
  }
  for (const NodeList& zone : zones_) clusters_[parts.find_set(std::size_t{zone.front()})].push_back(zone);
}

/// Works out the chances at one time, of the causes that are not enough on their own.
class DownChance::Moment {
 public:
  Moment(const DownChance& causes, Time now, const std::set<NodeId>& down, std::int64_t steps)
      : causes_(&causes), now_(now), down_(&down), known_(causes.groups_.size()), steps_for_overlaps_(steps) {}

  ShareBounds of_cluster(const std::vector<NodeList>& zones) {
    std::vector<Event> events;
    ShareBounds rough;
    for (const NodeList& zone : zones) {
      const ShareBounds chance = events.emplace_back(Event{zone, all_down(zone)}).chance;
      rough.at_least = std::max(rough.at_least, chance.at_least);
      // By Harris's inequality, zones that share causes are no likelier to have one down than if they did not.
      rough.at_most = chance_of_either(rough.at_most, chance.at_most);
    }
    if (zones.size() == 1) return rough;
    tolerance_ = 1e-7 * rough.at_most;
    return any_of(std::move(events), rough.at_most);
  }

 private:
  enum class Known : std::uint8_t { not_yet, in_force, not_in_force };

  /// That all of these nodes are down.
  struct Event {
    NodeList nodes;
    ShareBounds chance;
  };

  /// By inclusion and exclusion. The chance is known to be `at_most` or less.
  ShareBounds any_of(std::vector<Event> events, double at_most) {
    std::ranges::stable_sort(events, std::greater{}, [](const Event& event) { return event.chance.at_least; });
    ShareBounds sum = events.front().chance;
    for (std::size_t next = 1; next < events.size(); ++next) {
      if (at_most - sum.at_least <= tolerance_) return {std::min(sum.at_least, at_most), at_most};
      const ShareBounds own = events[next].chance;
      const ShareBounds counted = with_any_of(events[next], std::span(events).first(next));
      sum.at_least += std::max(0.0, own.at_least - counted.at_most);
      sum.at_most += own.at_most - counted.at_least;
    }
    return {std::min(sum.at_least, at_most), std::min(sum.at_most, at_most)};
  }

  ShareBounds with_any_of(const Event& event, std::span<const Event> others) {
    if (event.chance.at_most <= tolerance_ || steps_for_overlaps_ <= 0) return {0, event.chance.at_most};
    std::vector<Event> both;
    for (const Event& other : others) {
      Event& joint = both.emplace_back();
      std::ranges::set_union(event.nodes, other.nodes, std::back_inserter(joint.nodes));
      joint.chance = all_down(joint.nodes);
      steps_for_overlaps_ -= std::ssize(joint.nodes) + steps_for_a_set - steps_left_;
    }
    return any_of(std::move(both), event.chance.at_most);
  }

  ShareBounds all_down(std::span<const NodeId> nodes) {
    steps_left_ = steps_for_a_set;
    ShareBounds chance;
    cover(nodes, 1, chance);
    return chance;
  }

  /// Adds the chance that these nodes are down too, given what is known of the groups, whose own chance is
  /// `given`. The cases part by the first group of a node that is in force, or else its being down alone.
  void cover(std::span<const NodeId> nodes, double given, ShareBounds& chance) {
    constexpr double negligible = 1e-24;
    const auto is_in_force = [&](std::size_t group) { return known_[group] == Known::in_force; };
    std::vector<std::size_t> ruled_out;
    for (; !nodes.empty() && given > negligible && steps_left_ > 0; nodes = nodes.subspan(1), --steps_left_) {
      const std::vector<std::size_t>& groups = causes_->groups_of_[nodes.front()];
      if (down_->contains(nodes.front()) || std::ranges::any_of(groups, is_in_force)) continue;
      for (const std::size_t group : groups) {
        if (known_[group] != Known::not_yet) continue;
        const double in_force = causes_->groups_[group].chance_of_any(now_);
        known_[group] = Known::in_force;
        cover(nodes.subspan(1), given * in_force, chance);
        known_[group] = Known::not_in_force;
        ruled_out.push_back(group);
        given *= 1 - in_force;
      }
      given *= causes_->alone_[nodes.front()].chance_of_any(now_);
    }
    if (nodes.empty()) chance.at_least += given;
    chance.at_most += given;
    for (const std::size_t group : ruled_out) known_[group] = Known::not_yet;
  }

  /// After these, every case that is left counts towards the upper bound.
  static constexpr std::int64_t steps_for_a_set = 2'000'000;

  const DownChance* causes_;
  Time now_;
  const std::set<NodeId>* down_;
  std::vector<Known> known_;  ///< By group.
  std::int64_t steps_for_overlaps_;
  std::int64_t steps_left_ = 0;
  double tolerance_ = 0;
};

ShareBounds DownChance::at(Time now, const std::set<NodeId>& down, std::int64_t steps) const {
  const double whole = whole_zones_.chance_of_any(now);
  ShareBounds chance{whole, whole};
  Moment moment(*this, now, down, steps);
  for (const auto& [root, zones] : clusters_) {
    const ShareBounds own = moment.of_cluster(zones);
    chance = {chance_of_either(chance.at_least, own.at_least), chance_of_either(chance.at_most, own.at_most)};
  }
  return chance;
}

}  // namespace gapsim
