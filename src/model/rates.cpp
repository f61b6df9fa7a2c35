#include "model/scenario.hpp"

namespace gapsim {

Time longest_strike(const TimedScenario& scenario) {
  Time longest{};
  for (const FaultLaw& law : scenario.faults) {
    if (law.mean_interval && law.fault.length != never) longest = std::max(longest, law.fault.length);
  }
  return longest;
}

std::string_view why_no_rate(const TimedScenario& scenario) {
  if (scenario.limit) return "a run stops once it has stabilized";
  const auto is_one_off = [&](const FaultLaw& law) {
    return !law.mean_interval && law.fault.at < scenario.duration;
  };
  const auto is_permanent = [](const FaultLaw& law) {
    return law.mean_interval && law.fault.kind != FaultKind::corrupt && law.fault.length == never;
  };
  const auto plays_once = [](const ProfileUse& use) { return use.turns_off() && !use.profile->pause_s; };
  if (std::ranges::any_of(scenario.faults, is_one_off) ||
      (scenario.platform && std::ranges::any_of(scenario.platform->profiles, plays_once)))
    return "a fault strikes only once";
  if (std::ranges::any_of(scenario.faults, is_permanent)) return "a fault lasts for good";
  if (lengths_a_run * longest_strike(scenario) > scenario.duration)
    return "a fault lasts over a tenth of a run";
  if (lengths_a_run * scenario.hold > scenario.duration) return "the hold is over a tenth of a run";
  return scenario.send == SendPolicy::scripted ? "the sends are scripted" : "";
}

}  // namespace gapsim
