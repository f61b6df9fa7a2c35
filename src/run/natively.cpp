#include "monitor/monitor.hpp"
#include "run/simulate.hpp"
#include "transform/draw_start.hpp"

namespace gapsim {

Summary simulate_natively(const TimedScenario& scenario, const RunOptions& options) {
  const Start start = draw_start(scenario);
  Monitor monitor(scenario, start, options.observers);
  return monitor.finish(run_natively(scenario, start, monitor, options.progress, options.native));
}

}  // namespace gapsim
