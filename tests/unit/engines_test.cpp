#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "algorithms/dijkstra_k.hpp"
#include "catch.hpp"
#include "engines/native/quiet_links.hpp"
#include "environment/draw_start.hpp"
#include "reference_engine.hpp"
#include "results/summary_json.hpp"
#include "results/tables.hpp"
#include "run/simulate.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

std::string any_scenario(std::uint64_t first, std::uint64_t seed) {
  constexpr std::array draws{random_scenario, random_changing_scenario, random_radio_scenario,
                             random_zoned_scenario};
  return draws.at(seed % draws.size())(first + seed / draws.size());
}

TEST_CASE("both engines give the result of the reference engine", "[agreement]") {
  for (std::uint64_t seed = 0; seed < cases(1000); ++seed) {
    const std::string text = any_scenario(1'000'000, seed);
    INFO(text);
    const TimedScenario scenario = scenario_of(text);
    Log reference;
    const Summary expected = run_on_reference_engine(scenario, {&reference});
    for (const Engine engine : {Engine::simgrid, Engine::native}) {
      INFO(name_of(engine));
      Log log;
      const Summary got = simulate(scenario, {.engine = engine, .observers = {&log}});
      REQUIRE(summary_json(scenario, got, "") == summary_json(scenario, expected, ""));
      REQUIRE(log.counts_text == reference.counts_text);
      REQUIRE(log.gaps == reference.gaps);
      REQUIRE(got.zones == expected.zones);
      REQUIRE(charge_table(got) == charge_table(expected));
    }
    REQUIRE(summary_json(scenario, simulate(scenario, {.engine = Engine::native}), "") ==
            summary_json(scenario, expected, ""));
  }
}

TEST_CASE("no result changes when one fast path is turned off", "[agreement]") {
  for (std::uint64_t seed = 0; seed < cases(120); ++seed) {
    const std::string text = any_scenario(3'000'000, seed);
    INFO(text);
    const TimedScenario scenario = scenario_of(text);
    const auto result = [&](const std::vector<Shortcut>& without) {
      return summary_json(scenario,
                          simulate(scenario, {.engine = Engine::native, .monitor = {.without = without}}), "");
    };
    const Json expected = result({});
    for (const auto& [name, shortcut] : all_shortcuts) {
      INFO(name);
      REQUIRE(result({shortcut}) == expected);
    }
  }
}

TEST_CASE("a broken precondition names the scenario and the seed, on either engine") {
  struct Buggy : DijkstraK {
    using DijkstraK::DijkstraK;
    [[nodiscard]] State apply(Rule rule, const View& view) const override {
      GAPSIM_EXPECTS(view.id != 2);
      return DijkstraK::apply(rule, view);
    }
  };
  TimedScenario scenario =
      scenario_of(R"({"name": "hall", "algorithm": "dijkstra-k", "nodes": 3, "duration": "1s", "seed": 77})");
  scenario.algorithm = std::make_shared<Buggy>(scenario.algorithm->setting());
  CHECK_THROWS_WITH(simulate(scenario, {.engine = GENERATE(Engine::simgrid, Engine::native)}),
                    "a bug in gapsim: apply() expects view.id != 2. It occurred in the scenario \"hall\", "
                    "dijkstra-k on 3 nodes, with seed 77. Please report it with that scenario");
}

/// With windows wherever they can be had, and without any. Gives the shortcuts of a run with windows and no
/// observer.
ShortcutsTaken compare_loops(const std::string& text, unsigned jobs, double busy_share) {
  INFO(text);
  const TimedScenario scenario = scenario_of(text);
  ShortcutsTaken taken;
  const auto result = [&](const NativeOptions& native, Log* log, const std::vector<Shortcut>& without = {}) {
    RunOptions options{.engine = Engine::native, .native = native, .monitor = {.without = without}};
    if (log != nullptr) options.observers = {log};
    const Summary summary = simulate(scenario, options);
    taken = summary.shortcuts;
    return std::pair(summary_json(scenario, summary, ""), summary.idle_from);
  };
  Log by_events;
  Log by_windows;
  const auto expected = result({}, &by_events, {&Shortcuts::windows});
  REQUIRE(taken.windows == 0);
  REQUIRE(result({jobs, 1, busy_share}, &by_windows) == expected);
  REQUIRE(result({jobs, 1, busy_share}, nullptr) == expected);
  REQUIRE(by_windows.counts_text == by_events.counts_text);
  REQUIRE(by_windows.gaps == by_events.gaps);
  return taken;
}

double share_that_took(const std::vector<ShortcutsTaken>& runs, std::uint64_t ShortcutsTaken::*count) {
  return static_cast<double>(
             std::ranges::count_if(runs, [&](const ShortcutsTaken& run) { return run.*count > 0; })) /
         static_cast<double>(runs.size());
}

TEST_CASE("windows of time give the result of the event queue, on any number of threads",
          "[agreement][threads]") {
  std::vector<ShortcutsTaken> runs;
  for (std::uint64_t seed = 0; seed < cases(200); ++seed)
    runs.push_back(
        compare_loops(random_scenario(2'000'000 + seed), seed % 8 == 0 ? 3 : 1, seed % 2 == 0 ? 0.02 : 0.3));
  CHECK(share_that_took(runs, &ShortcutsTaken::windows) > 0.1);
  CHECK(share_that_took(runs, &ShortcutsTaken::still_nodes) > 0);
  CHECK(share_that_took(runs, &ShortcutsTaken::threaded_windows) > 0);
}

TEST_CASE("a large network in disorder has the same summary when its changes are taken in no order",
          "[agreement][threads]") {
  std::vector<ShortcutsTaken> runs;
  const auto names = narrow_built_ins();
  for (std::uint64_t seed = 0; seed < cases(66); ++seed) {
    std::mt19937_64 dice(seed);
    const auto pick = [&](std::initializer_list<const char*> words) {
      return words.begin()[dice() % words.size()];
    };
    const std::string_view algorithm = names[seed % names.size()];
    const char* topology = algorithm == "herman" ? "ring" : pick({"ring", "grid", "tree"});
    const char* send = pick({"on-receipt", "on-update"});
    const char* hold = pick({"0", "3ms"});
    const char* start = pick({R"("random")", R"({"states": "random", "messages": "random"})"});
    const char* delay = pick({R"("4ms")", R"({"distribution": "uniform", "mean": "4ms"})"});
    runs.push_back(compare_loops(
        fmt::format(
            R"({{"algorithm": "{}", "nodes": 195, "topology": "{}", "seed": {}, "duration": "{}ms", "send": "{}", "hold": "{}",
        "start": {}, "timer": {{"period": "10ms"}}, "links": {{"loss": 0.2, "delay": {}}}}})",
            algorithm, topology, seed, 50 + 10 * (seed % 23), send, hold, start, delay),
        1 + static_cast<unsigned>(seed % 3), 0.05));
  }
  CHECK(share_that_took(runs, &ShortcutsTaken::unordered_windows) > 0.2);
  CHECK(share_that_took(runs, &ShortcutsTaken::still_nodes) > 0.5);
  CHECK(share_that_took(runs, &ShortcutsTaken::threaded_windows) > 0.3);
}

TEST_CASE("a quiet ring is not stepped message by message, with a battery or after it has run out") {
  const std::string device = GENERATE("null", R"({"power_awake": "1W", "power_asleep": 0, "battery": "100Wh"})",
                                      R"({"power_awake": "1W", "power_asleep": "1W", "battery": "1Wh"})");
  const Summary summary = simulate(
      scenario_of(R"({"algorithm": "ssrmin", "nodes": 5, "duration": "10h", "hold": "1min", "device": )" +
                  device + "}"),
      {.engine = Engine::native});
  CHECK(summary.shortcuts.steps < summary.traffic.sent / 20);
  CHECK(summary.shortcuts.bulk_ticks > summary.traffic.sent / 2);
  CHECK(summary.shortcuts.fewer_counts == (device == "null"));
}

TEST_CASE("a link that catches up ends where single steps would") {
  for (std::uint64_t seed = 0; seed < cases(300); ++seed) {
    const std::string text = (seed % 2 == 0 ? random_scenario : random_changing_scenario)(seed);
    INFO(text);
    const TimedScenario scenario = scenario_of(text);
    Environment stepped_environment(scenario);
    Environment lazy_environment(scenario);
    const Start start = draw_start(scenario);
    Nodes nodes(scenario, start);
    const LinkId id = scenario.topology().link_from(1, right_port);
    auto sender = nodes[1];
    Link stepped(stepped_environment, id, sender.state());
    QuietLinks quiet(lazy_environment, nodes, sound_shortcuts(scenario, Audience::changes));
    QuietLink& lazy = quiet[id];
    std::mt19937_64 dice(seed);
    Time now{};
    for (State state = 1; state < 20; ++state) {
      now +=
          Time{1} + scenario.timer.period * static_cast<Time::rep>(dice() % (state % 4 == 0 ? 2000 : 20)) / 10;
      while (std::min(sender.next_tick(), stepped.pending() ? stepped.busy_until() : never) < now) {
        if (stepped.pending() && stepped.busy_until() <= sender.next_tick()) {
          stepped.free();
        } else {
          stepped.resend(sender.next_tick());
          sender.tick(sender.next_tick());
        }
      }
      REQUIRE(quiet.at(id, now).next_tick() == sender.next_tick());
      const auto facts = [&](const Link& link) {
        Traffic traffic;
        link.add_totals(now, traffic);
        const Message& message = link.message();
        return std::tuple(traffic.sent, traffic.lost, static_cast<std::uint64_t>(traffic.crossing_ns),
                          scenario.timeout ? link.last_arrival(now) : never, link.pending(), link.missed(),
                          message.state, message.entered, message.due, message.is_lost(), message.after_loss);
      };
      REQUIRE(facts(lazy) == facts(stepped));
      stepped.update(state);
      stepped.send(now);
      lazy.update(state);
      lazy.send(now);
    }
  }
}

TEST_CASE("every instruction set draws what Random123 does") {
  const std::string delay =
      GENERATE(R"("3ms")", R"({"distribution": "uniform", "min": "1ns", "max": "4.29s"})",
               R"({"distribution": "uniform", "mean": "1h"})", R"({"distribution": "normal"})");
  const std::string loss = GENERATE("0", "0.4", "1");
  const TimedScenario scenario = scenario_of(
      R"({"algorithm": "ssrmin", "nodes": 3, "duration": "1s", "seed": 81985529216486, "links": {"loss": )" +
      loss + R"(, "delay": )" + delay + "}}");
  const Stream stream{scenario.seed, 5, Purpose::message};
  for (const auto vectors : {philox::Vectors::none, philox::Vectors::avx2, philox::Vectors::avx512}) {
    if (vectors > philox::widest_vectors()) continue;
    Environment environment(scenario, {}, nullptr, vectors);
    std::uint64_t index = 0xfffffff0;  // The counter carries into its second word.
    for (const Draw draw : environment.draw_batch(5, index)) {
      REQUIRE(draw.delay() == scenario.links.delay->draw(stream, index));
      REQUIRE(draw.lost() == scenario.links.loss.happens(stream.block(index++).second));
    }
  }
}

}  // namespace
}  // namespace gapsim::test
