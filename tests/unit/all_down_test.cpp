#include "sweep/all_down.hpp"

#include <fmt/format.h>

#include <cmath>

#include "catch.hpp"
#include "support.hpp"
#include "system/lists.hpp"

namespace gapsim::test {
namespace {

TimedScenario cameras(NodeId nodes, std::string_view zones, std::string_view faults,
                      std::string_view duration) {
  return scenario_of(
      fmt::format(R"({{"algorithm": "baton", "nodes": {}, "zones": {}, "duration": "{}", "faults": [{}]}})",
                  nodes, zones, duration, faults));
}

TimedScenario four_cameras(std::string_view faults, std::string_view duration = "1y") {
  return cameras(4, "null", faults, duration);
}

WakeUp all_wake_in(Time wake_up) {
  return [=](NodeId /*node*/) { return wake_up; };
}

/// From the very occurrences that a run would have.
double drawn_share_with_all_down(const TimedScenario& scenario, Seed seed, const WakeUp& wake_up) {
  const NodeId nodes = scenario.algorithm->real_nodes();
  std::vector<std::tuple<Time, int, NodeId>> changes{{scenario.duration, 0, 0}};
  for (std::uint32_t number = 0; number < scenario.faults.size(); ++number) {
    for (Occurrences each(scenario.faults[number], number, seed, scenario.duration); each.at() != never;
         each.advance()) {
      for (const NodeId node : each.targets(nodes)) {
        changes.emplace_back(each.at(), 1, node);
        changes.emplace_back(
            std::min(std::min(each.ends(), scenario.duration) + wake_up(node), scenario.duration), -1, node);
      }
    }
  }
  std::ranges::sort(changes);
  const Zones one(nodes, {{"all", numbers_below(nodes)}});
  const Zones& zones = scenario.algorithm->zones() != nullptr ? *scenario.algorithm->zones() : one;
  std::vector<int> crashes(nodes);
  const auto is_down = [&](const Zone& zone) {
    return std::ranges::all_of(zone.nodes, [&](NodeId node) { return crashes[node] > 0; });
  };
  Time all_down{};
  Time last{};
  for (const auto& [now, change, node] : changes) {
    if (std::ranges::any_of(zones, is_down)) all_down += now - last;
    crashes[node] += change;
    last = now;
  }
  return 1.0 * all_down / scenario.duration;
}

TEST_CASE("the share with all nodes down agrees with drawn faults") {
  const std::string faults =
      GENERATE(R"({"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "3h"})",
               R"({"kind": "crash", "nodes": "all", "mean_interval": "1h", "for": "1min"})",
               R"({"kind": "crash", "nodes": [0, 1], "mean_interval": "3h", "for": "1h"},
         {"kind": "crash", "nodes": [1, 2, 3], "mean_interval": "5h", "for": "1h"},
         {"kind": "crash", "nodes": [3], "mean_interval": "2h", "for": "1h"},
         {"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "1h"})",
               R"({"kind": "crash", "nodes": [0, 3], "at": "100d"},
         {"kind": "join", "nodes": [1], "at": "1y"},
         {"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "1h"})",
               R"({"kind": "crash", "nodes": "random", "at": "1d"},
         {"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "2h"})");
  const WakeUp wake_up = all_wake_in(GENERATE(0min, 10min));
  INFO(faults);
  const TimedScenario scenario = four_cameras(faults, "2y");
  const auto [at_least, at_most] = share_with_all_down(scenario, wake_up);
  CHECK(at_least == at_most);
  CHECK(at_least == Approx(drawn_share_with_all_down(scenario, 1, wake_up)).epsilon(0.06));
}

TEST_CASE("the share with all nodes of some zone down agrees with drawn faults") {
  const std::string zones = GENERATE(
      R"([{"name": "a", "nodes": [0, 1, 2]}, {"name": "b", "nodes": [3, 4]}])",
      R"([{"name": "a", "nodes": [0, 1, 2]}, {"name": "b", "nodes": [1, 2, 3]}, {"name": "c", "nodes": [0, 3, 5]}])",
      R"([{"name": "a", "nodes": [0, 1, 2, 3]}, {"name": "b", "nodes": [1, 2]}, {"name": "c", "nodes": [1, 2]}])");
  const std::string faults =
      GENERATE(R"({"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "3h"})",
               R"({"kind": "crash", "nodes": {"zone": "random"}, "mean_interval": "1h", "for": "1min"})",
               R"({"kind": "crash", "nodes": {"zone": "a"}, "mean_interval": "5h", "for": "10min"},
         {"kind": "crash", "nodes": [1, 3], "mean_interval": "3h", "for": "1h"},
         {"kind": "crash", "nodes": [0, 2, 4], "mean_interval": "3h", "for": "20min"},
         {"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "1h"})",
               R"({"kind": "crash", "nodes": [1], "at": "100d"},
         {"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "1h"})");
  const Time slowest = GENERATE(0min, 30min);
  const WakeUp wake_up = [=](NodeId node) { return slowest / (1 + node % 3); };
  INFO(zones << faults << slowest.count());
  const TimedScenario scenario = cameras(6, zones, faults, "2y");
  const auto [at_least, at_most] = share_with_all_down(scenario, wake_up);
  CHECK(at_least == Approx(at_most).epsilon(1e-6));
  double drawn = 0;
  for (Seed seed = 1; seed <= 4; ++seed) drawn += drawn_share_with_all_down(scenario, seed, wake_up) / 4;
  CHECK(at_least == Approx(drawn).epsilon(0.04));
}

TEST_CASE("the share with all down is bounded closely for hundreds of zones that overlap") {
  const TimedScenario scenario =
      cameras(300, R"("neighbourhoods")",
              R"({"kind": "crash", "nodes": "random", "mean_interval": "1h", "for": "3h"})", "1y");
  const double one = -std::expm1(-0.01);
  // Nearly always there is one stretch of three or more nodes down, and it begins after a node that is up.
  const double expected = -std::expm1(-300 * (1 - one) * std::pow(one, 3));
  const auto [at_least, at_most] = share_with_all_down(scenario, all_wake_in(0s));
  CHECK(at_least == Approx(expected).epsilon(0.02));
  CHECK(at_most == Approx(expected).epsilon(0.02));
  CHECK(at_least <= expected * 1.0001);
  CHECK(at_most >= expected * 0.9999);
}

TEST_CASE("all down includes random deaths that happen to take one zone") {
  const std::string death = R"({"kind": "crash", "nodes": "random", "at": "1d"})";
  const TimedScenario scenario = cameras(30, R"([{"name": "a", "nodes": [4, 9]}])", death + "," + death, "2d");
  const auto [at_least, at_most] = share_with_all_down(scenario, all_wake_in(0s));
  CHECK(at_least == Approx(0.5 * 2 / 900));
  CHECK(at_most == Approx(at_least));
}

TEST_CASE("deaths pile up through a run") {
  const TimedScenario scenario =
      four_cameras(R"({"kind": "crash", "nodes": "random", "mean_interval": "30d"})");
  double drawn = 0;
  for (Seed seed = 0; seed < 2000; ++seed)
    drawn += drawn_share_with_all_down(scenario, seed, all_wake_in(0s)) / 2000;
  const auto [at_least, at_most] = share_with_all_down(scenario, all_wake_in(0s));
  CHECK(at_least == Approx(drawn).margin(0.025));
  CHECK(at_most == Approx(drawn).margin(0.025));
  CHECK(at_least < at_most);
}

TEST_CASE("a node that never crashes keeps the share at 0") {
  const TimedScenario scenario =
      four_cameras(R"({"kind": "crash", "nodes": [0, 1, 2], "mean_interval": "1h", "for": "1h"},
                      {"kind": "corrupt", "nodes": "all", "mean_interval": "1h"})");
  CHECK(share_with_all_down(scenario, all_wake_in(1s)).at_most == 0);
}

}  // namespace
}  // namespace gapsim::test
