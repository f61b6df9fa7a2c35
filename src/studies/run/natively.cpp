#include <fmt/format.h>

#include "environment/draw_start.hpp"
#include "monitor/monitor.hpp"
#include "run/simulate.hpp"
#include "states/states.hpp"
#include "text/wording.hpp"

namespace gapsim {

void report_bug(const BrokenPrecondition& bug, const Instance& instance) {
  const std::string name = instance.name.empty() ? "" : fmt::format(R"("{}", )", printable(instance.name));
  throw CouldNotFinish(
      fmt::format("{}. It occurred in the scenario {}{}, with seed {}. Please report it with that scenario",
                  bug.what(), name, describe_instance(*instance.algorithm), instance.seed));
}

Summary simulate_natively(const TimedScenario& scenario, const RunOptions& options) try {
  const Start start = draw_start(scenario);
  Monitor monitor(scenario, start, options.observers, options.monitor);
  return monitor.finish(run_natively(scenario, start, monitor, options.progress, options.native));
} catch (const BrokenPrecondition& bug) {
  report_bug(bug, scenario);
}

TimedScenario as_it_ends(TimedScenario scenario, RunOptions options,
                         Summary (*run)(const TimedScenario&, const RunOptions&)) {
  if (!scenario.limit) return scenario;
  options.engine = options.simgrid_options.empty() && !scenario.platform ? Engine::native : Engine::simgrid;
  options.observers.clear();
  options.monitor = {.throws_once_stabilized = true, .without = options.monitor.without};
  try {
    run(scenario, options);
  } catch (const Stabilized& stabilized) {
    scenario.duration = std::min(scenario.duration, stabilized.at + Time{1});
  }
  return scenario;
}

}  // namespace gapsim
