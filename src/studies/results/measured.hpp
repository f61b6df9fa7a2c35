// Results that were measured on real processes or devices. No scenario gives them again, so nothing replays
// them.
#pragma once

#include "results/saved_run.hpp"

namespace gapsim {

inline constexpr std::string_view udp_engine = "udp";
inline constexpr std::string_view judged_engine = "logs";

bool is_measured(const Json& summary);

/// Whether `gapsim judge` wrote it.
bool is_judged(const Json& summary);

/// All that device logs show of a scenario: nodes that hold one token while they see, and its zones or else
/// one.
TimedScenario as_judged(TimedScenario scenario, Time duration);

inline constexpr std::string_view judged_token = "on";

/// Logs tell only how a gap began. These stand in the places of a run's first causes.
inline constexpr std::array<std::string_view, 3> judged_cause_names{"asleep", "no log", "from the start"};
inline constexpr Cause cause_asleep{0};
inline constexpr Cause cause_no_log{1};
inline constexpr Cause cause_from_start{2};

inline std::span<const std::string_view> cause_names_of(const SavedRun& run) {
  if (is_judged(run.summary())) return judged_cause_names;
  return cause_names;
}

}  // namespace gapsim
