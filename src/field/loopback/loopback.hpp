// `--engine udp`: a process for each node on this machine, in real time.
#pragma once

#include "field/judge/replay.hpp"
#include "run/simulate.hpp"

namespace gapsim {

/// Throws BadInput if processes on loopback cannot run the scenario, saying why.
void check_loopback(const Scenario& any);

struct LoopbackRun {
  Summary summary;
  std::string logs;  ///< Of all nodes, as one table.
};

/// Of the options it takes the observers, the monitor's and the progress. The monitor is fed from the nodes'
/// logs.
LoopbackRun run_on_loopback(const TimedScenario& scenario, const RunOptions& options);

/// From a boot to a crash, or to the end of the run.
struct Life {
  Window when;
  std::optional<Restart> restart;  ///< Nothing at the start of the run.
};

/// What the scenario's faults do to the nodes.
struct Timetable {
  Timetable(const TimedScenario& scenario, const Start& start);

  std::vector<TimedEvent> events;        ///< In the order of time.
  std::vector<std::vector<Life>> lives;  ///< By node.
};

/// `epoch` is the logs' time at the start of the run.
Summary follow_logs(const TimedScenario& scenario, const Start& start, const DeviceLogs& logs, Time epoch,
                    const Traffic& traffic, const RunOptions& options);

}  // namespace gapsim
