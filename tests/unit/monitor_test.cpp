#include <set>

#include "catch.hpp"
#include "naive.hpp"
#include "run/simulate.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

void compare(const Summary& summary, const Summary& naive) {
  CHECK(summary.stabilized_at == naive.stabilized_at);
  CHECK(summary.stabilized_time == naive.stabilized_time);
  CHECK(summary.in_bounds_since == naive.in_bounds_since);
  CHECK(summary.overall == naive.overall);
  CHECK(summary.while_stabilized == naive.while_stabilized);
  CHECK(summary.gap_count_stabilized == naive.gap_count_stabilized);
  CHECK(summary.holder_time == naive.holder_time);
  CHECK(summary.moves == naive.moves);
  CHECK(summary.traffic.sent == naive.traffic.sent);
  CHECK(summary.broken == naive.broken);
  CHECK(summary.ends_stabilized == naive.ends_stabilized);
  CHECK(summary.blind == naive.blind);
  CHECK(summary.waking_stabilized == naive.waking_stabilized);
  CHECK(summary.failed_while_recovering == naive.failed_while_recovering);
}

TEST_CASE("the monitor agrees with one that recounts the whole ring at every change") {
  std::set<Verdict> verdicts;
  std::set<Cause> causes;
  // If few cases are asked for, it goes on until it has met the rarer causes.
  for (std::uint64_t seed = 0;
       seed < cases(3000) || ((causes.size() < 5 || verdicts.size() < verdict_names.size()) && seed < 3000);
       ++seed) {
    const std::string text = random_scenario(seed);
    INFO(text);
    const TimedScenario scenario = scenario_of(text);
    Log log;
    const Summary summary = simulate(scenario, {.engine = Engine::native, .observers = {&log}});
    const NaiveResult naive = run_naively(scenario);
    REQUIRE(log.counts_text == naive.counts_text);
    for (Gap& gap : log.gaps) causes.insert(std::exchange(gap.cause, {}));
    CHECK(log.gaps == naive.gaps);
    CHECK(summary.gap_count == naive.gaps.size());
    compare(summary, naive.summary);
    verdicts.insert(summary.verdict());
  }
  CHECK(verdicts.size() == verdict_names.size());
  CHECK(causes.size() >= 5);
}

TEST_CASE("a gap is put down to loss only when a message was lost") {
  const auto causes = [](const std::string& loss) {
    return simulate(scenario_of(
        R"({"algorithm": "dijkstra-k", "nodes": 4, "duration": "60s", "hold": "20ms", "links": {"loss": )" +
        loss + "}}"));
  };
  const Summary clean = causes("0");
  CHECK(clean.gaps_by_cause[static_cast<std::size_t>(Cause::token_in_flight)] == clean.gap_count);
  const Summary lossy = causes("0.3");
  const auto lost = static_cast<double>(lossy.gaps_by_cause[static_cast<std::size_t>(Cause::message_lost)]);
  CHECK(lost / static_cast<double>(lossy.gap_count) == Approx(0.3).margin(0.04));
}

}  // namespace
}  // namespace gapsim::test
