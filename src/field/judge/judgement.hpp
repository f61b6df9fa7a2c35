// What device logs say of a site.
#pragma once

#include "field/judge/replay.hpp"
#include "results/node_intervals.hpp"
#include "words/narrative.hpp"

namespace gapsim {

struct NodeSpan {
  NodeId node = 0;
  Window when;
  bool breaks_off = false;  ///< It ends because the node's log does.
};

/// Its times count from where judging begins.
struct Blindness {
  Time blind{};
  std::vector<ZoneTimes> zones;
  std::vector<BlindInterval> intervals;
  std::vector<Gap> gaps;  ///< In which some zone is blind.
  std::vector<std::pair<Time, NodeId>> seeing_nodes;
};

struct LogJudgement {
  TimedScenario judged;  ///< From as_judged().
  Window window;         ///< In the logs' own times.
  Time clock_error{};
  bool has_blindness = false;  ///< Whether the algorithm promises to watch.

  std::vector<NodeSpan> seeing;  ///< These two count from the window's beginning, and lie within it.
  std::vector<NodeSpan> unlogged;
  Blindness blindness;
  Blindness at_most;
  Time blind_if_silent{};  ///< If no node saw while it wrote nothing for longer than the grace.

  Conformance conformance;
  std::vector<MeasuredLink> links;
  std::vector<std::string> warnings;

  [[nodiscard]] bool passes() const { return blindness.blind == Time{} && conformance.conforms() != false; }
};

struct JudgeOptions {
  std::optional<Time> from;
  std::optional<Time> to;
  Time clock_error{};
};

/// Throws BadInput if that leaves no time to judge.
LogJudgement judge_logs(const TimedScenario& scenario, const DeviceLogs& logs, const JudgeOptions& options);

Json judgement_json(const TimedScenario& scenario, const DeviceLogs& logs, const LogJudgement& judgement);
Narrative narrate(const TimedScenario& scenario, const DeviceLogs& logs, const LogJudgement& judgement);

/// The tables of a run's folder, and the links' measured loss.
void write_tables(const LogJudgement& judgement, const Path& folder);

/// `Node gate departed from the rules at ...`.
std::string describe_departure(const Algorithm& algorithm, const DeviceLogs& logs, const Departure& departure);

}  // namespace gapsim
