#include "sweep/all_down.hpp"

#include "system/interrupt.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_parts = 64;

/// About how many nodes are looked at for one scenario: in the draws, and again for zones that overlap.
constexpr std::size_t steps_in_all = 4'000'000;

/// A crash that comes once, such as a death or the time before a join, for nodes that wake equally fast.
struct Absence {
  Time from{};
  Time to{};
  NodeList nodes;
  bool by_luck = false;  ///< Only some runs have it of these nodes. Every run has some random zone down.
};

bool is_single_crash(const FaultLaw& law, Time duration) {
  return !law.mean_interval && law.fault.kind == FaultKind::crash && law.fault.at < duration;
}

/// The ways in which the crashes that come once can choose their nodes: all, or a sample if there are too many.
class Draws {
 public:
  Draws(const TimedScenario& scenario, std::size_t most) : scenario_(&scenario) {
    for (const FaultLaw& law : scenario.faults) {
      if (is_single_crash(law, scenario.duration)) count_ *= law.choices(scenario.algorithm->real_nodes());
      is_sample_ |= count_ > most;
      count_ = std::min(count_, most);
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  [[nodiscard]] std::vector<Absence> absences(std::size_t draw, const WakeUp& wake_up) const {
    const Time end = scenario_->duration;
    const NodeId nodes = scenario_->algorithm->real_nodes();
    std::vector<Absence> absences;
    std::size_t digits = draw;
    for (std::uint32_t number = 0; number < scenario_->faults.size(); ++number) {
      const FaultLaw& law = scenario_->faults[number];
      if (!is_single_crash(law, end)) continue;
      const Occurrences once(law, number, draw, end);
      const auto digit = static_cast<std::uint32_t>(digits % law.choices(nodes));
      digits /= law.choices(nodes);
      std::map<Time, NodeList> by_return;
      for (const NodeId node : law.targets(is_sample_ ? once.choice(nodes) : digit, nodes))
        by_return[std::min(std::min(once.ends(), end) + wake_up(node), end)].push_back(node);
      for (auto& [to, own] : by_return) absences.push_back({once.at(), to, std::move(own), law.random_node});
    }
    return absences;
  }

 private:
  const TimedScenario* scenario_;
  std::size_t count_ = 1;
  bool is_sample_ = false;
};

/// Parts the run so that the chance changes little within a part.
std::set<Time> cuts_of(const TimedScenario& scenario, std::span<const Absence> absences) {
  const auto piles_up = [](const FaultLaw& law) { return law.mean_interval && law.removes_nodes(); };
  std::set<Time> cuts{Time{}, scenario.duration};
  for (const Absence& absence : absences.first(std::min(absences.size(), most_parts)))
    cuts.insert({absence.from, absence.to});
  if (absences.size() > most_parts || std::ranges::any_of(scenario.faults, piles_up)) {
    for (int part = 1; part < int{most_parts}; ++part) cuts.insert(scenario.duration / int{most_parts} * part);
  }
  return cuts;
}

bool has_whole_zone(const std::set<NodeId>& nodes, std::span<const NodeList> zones) {
  return std::ranges::any_of(zones, [&](const NodeList& zone) {
    return std::ranges::all_of(zone, [&](NodeId node) { return nodes.contains(node); });
  });
}

/// Deaths only raise the chance, so in each part it lies between those at the part's ends.
ShareBounds share_given(const TimedScenario& scenario, const DownChance& chance,
                        std::span<const Absence> absences, std::size_t steps) {
  const std::set<Time> cuts = cuts_of(scenario, absences);
  const auto steps_a_part = static_cast<std::int64_t>(steps / cuts.size());
  ShareBounds share;
  for (auto from = cuts.begin(), to = std::next(from); to != cuts.end(); from = to++) {
    std::set<NodeId> in_every_run;
    std::set<NodeId> throughout;
    std::set<NodeId> at_some_time;
    for (const auto& [begins, ends, nodes, by_luck] : absences) {
      const bool spans_it = begins <= *from && *to <= ends;
      if (spans_it && !by_luck) in_every_run.insert(nodes.begin(), nodes.end());
      if (spans_it) throughout.insert(nodes.begin(), nodes.end());
      if (begins < *to && *from < ends) at_some_time.insert(nodes.begin(), nodes.end());
    }
    if (has_whole_zone(in_every_run, chance.zones())) continue;
    const double weight = 1.0 * (*to - *from) / scenario.duration;
    share.at_least += weight * chance.at(*from, throughout, steps_a_part).at_least;
    share.at_most += weight * chance.at(*to, at_some_time, steps_a_part).at_most;
  }
  return share;
}

}  // namespace

ShareBounds share_with_all_down(const TimedScenario& scenario, const WakeUp& wake_up) {
  constexpr std::size_t fewest_draws = 64;
  constexpr std::size_t most_draws = 20'000;
  const auto is_left_to_chance = [](const FaultLaw& law) {
    return law.fault.kind == FaultKind::crash && (law.mean_interval || law.random_node);
  };
  if (!scenario.algorithm->must_watch() || std::ranges::none_of(scenario.faults, is_left_to_chance)) return {};
  const DownChance chance(scenario, wake_up);
  std::size_t members = 0;
  for (const NodeList& zone : chance.zones()) members += zone.size();
  const std::size_t parts = cuts_of(scenario, Draws(scenario, 1).absences(0, wake_up)).size();
  const Draws draws(scenario, std::clamp(steps_in_all / members / parts, fewest_draws, most_draws));
  ShareBounds share;
  for (std::size_t draw = 0; draw < draws.count(); ++draw) {
    throw_if_interrupted();
    const ShareBounds drawn =
        share_given(scenario, chance, draws.absences(draw, wake_up), steps_in_all / draws.count());
    share.at_least += drawn.at_least / static_cast<double>(draws.count());
    share.at_most += drawn.at_most / static_cast<double>(draws.count());
  }
  return share;
}

}  // namespace gapsim
