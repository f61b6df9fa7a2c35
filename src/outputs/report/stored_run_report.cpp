#include "report/stored_run_report.hpp"

#include <nlohmann/json.hpp>

#include "quantities/quantities.hpp"
#include "report/fault_list.hpp"
#include "results/read_table.hpp"
#include "results/summary_json.hpp"
#include "system/lists.hpp"

namespace gapsim {

void follow_tables(const SavedRun& run, Overview& overview, GapList& gaps) {
  run.read_holdings([&](const Holding& holding) { overview.add(holding); });
  run.read_holders([&](Time from, Time to, NodeId level) { overview.add_level({from, to}, level); });
  run.read_gaps([&](const Gap& gap) {
    gaps.on_gap(gap);
    if (gap.cause == Cause::waking) overview.on_waking(gap);
  });
  if (!run.checked().algorithm().has_tokens()) return;

  // A node's holdings of different tokens overlap, and count once.
  std::vector<std::map<Time, int>> changes(run.checked().algorithm().real_nodes());
  run.read_holdings([&](const Holding& holding) {
    ++changes[holding.node][holding.from];
    --changes[holding.node][holding.to];
  });
  for (NodeId node = 0; node < changes.size(); ++node) {
    int tokens = 0;
    for (const auto& [now, change] : changes[node]) {
      tokens += change;
      overview.note_holding(now, node, tokens > 0);
    }
  }
}

Json faults_in_table(const SavedRun& run, std::size_t most) {
  std::vector<FaultRow> rows;
  const auto count = run.summary().value("fault_count", std::uint64_t{0});
  const auto time_in = [](std::string_view cell) { return parse_in_units(cell, std::chrono::seconds{1}); };
  const auto add = [&](const char* at, std::string_view kind, const char* target, const char* length,
                       const char* recovery, const char* blind) {
    const Time from = time_in(at).value_or(Time{});
    const Time lasts = kind == "corrupt" ? Time{} : time_in(length).value_or(longest_time);
    const Time to = std::min(from + std::min(lasts, longest_time), run.timed().duration);
    if (rows.size() < most)
      rows.push_back({{from, to}, std::string(kind), target, time_in(recovery), time_in(blind)});
  };
  if (count > 0)
    read_table(run.folder() / "faults.csv",
               std::array{"at_s", "kind", "target", "for_s", "recovery_time_s", "blind_time_s"}, add);
  return {{"faults", faults_json(run.timed(), std::move(rows))}, {"faultCount", count}};
}

Json intervals_in_table(const SavedRun& run, std::size_t most) {
  std::vector<NodeInterval> intervals;
  const auto keep_longest = [&] {
    intervals =
        greatest(intervals, most, [](const NodeInterval& interval) { return interval.to - interval.from; });
  };
  run.read_intervals([&](const NodeInterval& interval) {
    intervals.push_back(interval);
    if (intervals.size() > 2 * most) keep_longest();
  });
  keep_longest();
  return mapped(intervals, [](const NodeInterval& interval) {
    return std::tuple(interval.node, interval.kind, interval.from.count(), interval.to.count());
  });
}

Narrative narrate_tables(const SavedRun& run) {
  const TimedScenario& scenario = run.timed();
  const Json& summary = run.summary();
  Narrative narrative{
      .title = scenario.name.empty() ? describe_instance(*scenario.algorithm) : printable(scenario.name),
      .setting = {{"run", fmt::format("{}, {}, seed {}", describe_instance(*scenario.algorithm),
                                      format_duration(scenario.duration), scenario.seed)}},
      .headline = fmt::format(
          "This run of gapsim {} no longer replays the same, so this page is built from its stored tables.",
          printable(summary.value("version", ""))),
      .verdict = fmt::format("Its verdict then was {}. Do not rely on that: since then a log is read, or a "
                             "battery is followed, more exactly.",
                             printable(summary.value("verdict", ""))),
      .notes = {"Missing: the messages, the states and the caches. The command below runs it again, for "
                "today's result."}};
  for (const auto& [label, key] : {std::pair{"blind", "blind_time_s"}, {"unsafe", "unsafe_time_s"}}) {
    if (const std::optional<double> seconds = value_of(summary, key))
      narrative.findings.push_back(
          {label, describe_duration(round_to_time(*seconds * 1e9)) + ", as it was stored"});
  }
  return narrative;
}

}  // namespace gapsim
