// What the monitor says of zones, against a recount from nothing after every instant.
#include <map>
#include <set>

#include "catch.hpp"
#include "run/simulate.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

class ZoneRecount final : public Observer {
 public:
  explicit ZoneRecount(const TimedScenario& scenario)
      : scenario_(&scenario), zones_(scenario.algorithm->zones()) {}

  void on_tokens(Time from, NodeId node, TokenSet tokens) override { changes_[from][node] = tokens != 0; }
  void on_gap(const Gap& gap) override {
    told_gaps.push_back({gap.from, gap.to, {gap.zones.begin(), gap.zones.end()}});
  }

  void on_end(Time end) override {
    times.resize(zones_->size());
    blind_since_.assign(zones_->size(), never);
    changes_.try_emplace(Time{});
    for (auto instant = changes_.begin(); instant != changes_.end(); ++instant) {
      const auto& [now, by_node] = *instant;
      for (const auto& [node, holds] : by_node) {
        if (holds) sees_from_.emplace(node, now == Time{} ? now : now + scenario_->wake_up(node));
        if (!holds) sees_from_.erase(node);
      }
      pass(now, std::next(instant) == changes_.end() ? end : std::next(instant)->first);
    }
  }

  using ZonedGap = std::tuple<Time, Time, std::set<ZoneId>>;
  std::vector<ZonedGap> told_gaps;
  std::vector<ZonedGap> gaps;
  std::vector<ZoneTimes> times;
  Time blind{};

 private:
  void pass(Time from, Time to) {
    Time all_seen_from = from;
    for (ZoneId zone = 0; zone < zones_->size(); ++zone) {
      Time seen_from = never;
      for (const NodeId node : (*zones_)[zone].nodes) {
        if (sees_from_.contains(node)) seen_from = std::min(seen_from, sees_from_[node]);
      }
      if (seen_from == never) add_gap(zone, from, to);
      seen_from = scenario_->algorithm->must_watch() ? std::clamp(seen_from, from, to) : from;
      all_seen_from = std::max(all_seen_from, seen_from);
      times[zone].blind += seen_from - from;
      if (seen_from > from) {
        blind_since_[zone] = std::min(blind_since_[zone], from);
        times[zone].longest_blind = std::max(times[zone].longest_blind, seen_from - blind_since_[zone]);
      }
      if (seen_from < to) blind_since_[zone] = never;
    }
    blind += all_seen_from - from;
  }

  void add_gap(ZoneId zone, Time from, Time to) {
    times[zone].gap += to - from;
    if (gaps.empty() || std::get<1>(gaps.back()) < from) gaps.emplace_back(from, to, std::set<ZoneId>());
    std::get<1>(gaps.back()) = to;
    std::get<2>(gaps.back()).insert(zone);
  }

  const TimedScenario* scenario_;
  const Zones* zones_;
  std::map<Time, std::map<NodeId, bool>> changes_;
  std::map<NodeId, Time> sees_from_;
  std::vector<Time> blind_since_;
};

TEST_CASE("each zone's gaps and blind time follow from who holds when") {
  std::size_t gaps = 0;
  std::size_t runs_with_waking = 0;
  for (std::uint64_t seed = 0; seed < std::max<std::uint64_t>(400, cases(400)); ++seed) {
    const std::string text = random_zoned_scenario(7'000'000 + seed);
    INFO(text);
    const TimedScenario scenario = scenario_of(text);
    if (!scenario.algorithm->has_tokens()) continue;
    ZoneRecount recount(scenario);
    const Summary summary = simulate(scenario, {.engine = Engine::native, .observers = {&recount}});
    REQUIRE(summary.zones == recount.times);
    REQUIRE(summary.blind == recount.blind);
    REQUIRE(recount.told_gaps == recount.gaps);
    gaps += recount.gaps.size();
    runs_with_waking += summary.waking > Time{} ? 1U : 0U;
  }
  CHECK(gaps > 500);
  CHECK(runs_with_waking > 10);
}

TEST_CASE("too few holders and a model gap are judged zone by zone") {
  const TimedScenario scenario =
      scenario_of(R"({"algorithm": "rota", "topology": "complete", "nodes": 5, "duration": "1s",
      "zones": [{"name": "a", "nodes": [0, 1, 2]}, {"name": "b", "nodes": [2, 3, 4]}]})");
  const Property property(*scenario.algorithm);
  const auto counts = [&](const std::set<NodeId>& holders, const std::set<NodeId>& down = {}) {
    return Counts{.holders = static_cast<NodeId>(holders.size()),
                  .true_holders = 4,
                  .zones = property.of_zones([&](NodeId node) { return holders.contains(node); },
                                             [&](NodeId node) { return !down.contains(node); })};
  };
  CHECK(property.shows_nothing(counts({1, 2, 3})));
  CHECK(property.shows(Violation::shortfall, counts({0, 1, 3})));
  CHECK(property.shows_nothing(counts({0, 1, 3}, {2, 4})));
  CHECK(property.shows(Violation::gap, counts({0, 1})));
  CHECK(property.shows(Violation::model_gap, counts({0, 1})));
}

}  // namespace
}  // namespace gapsim::test
