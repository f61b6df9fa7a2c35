#include "results/warnings.hpp"

#include <fmt/format.h>

#include "text/wording.hpp"

namespace gapsim {

std::vector<std::string> warnings_of(const CheckedScenario& checked, const Summary& summary) {
  std::vector<std::string> warnings = checked.warnings;
  if (checked.algorithm().declared().has_network_wide_turns() && summary.false_timeouts > 0 &&
      summary.false_timeouts >= summary.handovers)
    warnings.push_back(
        fmt::format("timeout: {} to {}, so turns are unequal and the network may never count as stabilized. "
                    "Lengthen the time-out, or shorten the timer",
                    counted(summary.false_timeouts, "false time-out"), counted(summary.handovers, "handover")));
  // A shorter run that cannot expect a fault gives no rate.
  const TimedScenario& scenario = checked.timed();
  if (scenario.duration < all_seasons) return warnings;
  for (std::size_t place = 0; place < scenario.faults.size(); ++place) {
    if (const std::optional<Time> interval = scenario.faults[place].mean_interval; interval > scenario.duration)
      warnings.push_back(
          fmt::format("faults.{}: it occurs about every {}, so one run is no guide to the blind time that it "
                      "causes. A sweep allows for it",
                      place, describe_duration(*interval)));
  }
  return warnings;
}

}  // namespace gapsim
