// The claims of docs/baton.md, on random runs of the real rules.
#include <fmt/format.h>

#include <random>

#include "catch.hpp"
#include "environment/draw_start.hpp"
#include "hostile_network.hpp"
#include "run/simulate.hpp"
#include "states/states.hpp"
#include "support.hpp"

namespace gapsim::test {

namespace {

enum class Mishap : std::uint8_t { none, crash, corruption };

/// A random state is nearly always far ahead, so half of them are `nearby`.
State corrupted(const Algorithm& algorithm, NodeId id, State state, bool nearby, std::mt19937_64& dice) {
  const std::uint64_t near = values_of(algorithm, state)[0] + 3 * algorithm.n();
  const std::array values{dice() % near, dice() % algorithm.n(), dice() % near, dice() % near, dice() % near};
  return nearby ? state_with(algorithm, id, values).value() : random_state(algorithm, id, dice());
}

NodeId fewest_holders_in_hostile_run(std::uint64_t seed, int watchers, Mishap mishap) {
  std::mt19937_64 dice(seed);
  const auto algorithm =
      scenario_of(
          fmt::format(
              R"({{"algorithm": "baton", "parameters": {{"watchers": {}}}, "nodes": {}, "topology": {{"kind": "random", "degree": 2.5, "seed": {}}}, "duration": "1s"}})",
              watchers, 4 + seed % 4, seed))
          .algorithm;
  const Topology& topology = algorithm->topology();
  HostileNetwork network(*algorithm, dice);

  std::optional<NodeId> crashed;
  NodeId fewest = topology.size();
  const std::uint64_t fault_step = dice() % 200;
  for (std::uint64_t step = 0; step < 400; ++step) {
    const NodeId id = topology.sender(network.disturb_a_cache());
    if (const std::optional<State> next = network.next_state(id); next && id != crashed && dice() % 4 > 0) {
      const auto rank = [&](State state) {
        return std::pair(values_of(*algorithm, state)[0], ~values_of(*algorithm, state)[1]);
      };
      REQUIRE(rank(*next) >= rank(network.state(id)));
      network.set_state(id, *next);
    }
    if (step == fault_step && mishap == Mishap::crash) crashed = id;
    if (step == fault_step && mishap == Mishap::corruption)
      network.set_state(id, corrupted(*algorithm, id, network.state(id), seed % 2 == 0, dice));
    NodeId holders = 0;
    for (NodeId each = 0; each < topology.size(); ++each)
      holders += each != crashed && network.holds_token(each) ? 1U : 0U;
    fewest = std::min(fewest, holders);
  }
  return fewest;
}

TEST_CASE("baton keeps its holders whatever its caches show, and with two watchers through one fault") {
  const auto [watchers, mishap, expected] = GENERATE(table<int, Mishap, NodeId>({{1, Mishap::none, 1},
                                                                                 {1, Mishap::crash, 0},
                                                                                 {2, Mishap::none, 2},
                                                                                 {2, Mishap::crash, 1},
                                                                                 {2, Mishap::corruption, 1}}));
  CAPTURE(watchers, mishap);
  NodeId fewest = 99;
  for (std::uint64_t seed = 0; seed < cases(150); ++seed)
    fewest = std::min(fewest, fewest_holders_in_hostile_run(seed, watchers, mishap));
  CHECK(fewest == expected);
}

TEST_CASE("no run of baton with quiet waking, crashes, blank restarts and partitions is violated") {
  std::map<Verdict, int> verdicts;
  for (std::uint64_t seed = 0; seed < cases(300); ++seed) {
    std::mt19937_64 dice(seed);
    const auto pick = [&](std::initializer_list<const char*> words) {
      return words.begin()[dice() % words.size()];
    };
    std::string text = fmt::format(
        R"({{"algorithm": "baton", "seed": {}, "nodes": {}, "duration": "30s", "parameters": {{"watchers": {}}})",
        seed, 3 + seed % 6, 1 + seed / 6 % 2);
    text += fmt::format(R"(, "topology": "{}")", pick({"line", "ring", "complete", "grid"}));
    text += fmt::format(R"(, "hold": "{}")", pick({"50ms", "400ms", "1s"}));
    text += fmt::format(R"(, "timeout": {})", pick({"null", R"("175ms")"}));
    text +=
        fmt::format(R"(, "links": {{"delay": {{"distribution": "exponential", "mean": "10ms"}}, "loss": {}}})",
                    pick({"0", "0.1", "0.4"}));
    text += fmt::format(
        R"(, "device": {{"power_awake": "1W", "power_asleep": 0, "battery": "1Wh", "quiet_waking": true, "wake_up": "{}"}})",
        pick({"5ms", "60ms", "300ms"}));
    text += fmt::format(
        R"(, "faults": [{{"kind": "crash", "mean_interval": "5s", "nodes": "random", "restart": "blank", "for": "{}"}})",
        pick({"1ms", "100ms", "2s"}));
    text += fmt::format(R"(, {{"kind": "outage", "mean_interval": "8s", "between": [0, 1], "for": "{}"}}]}})",
                        pick({"100ms", "3s"}));
    INFO(text);
    const Verdict verdict = simulate(scenario_of(text), {.engine = Engine::native}).verdict();
    REQUIRE(verdict != Verdict::violated);
    ++verdicts[verdict];
  }
  CHECK(verdicts[Verdict::held] > 0);
  CHECK(verdicts[Verdict::recovered] > verdicts[Verdict::not_stabilized] / 2);
}

}  // namespace

}  // namespace gapsim::test
