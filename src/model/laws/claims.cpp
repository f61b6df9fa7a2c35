#include "laws/claims.hpp"

#include <set>

namespace gapsim {
namespace {

bool has_fault(const TimedScenario& scenario, const auto& condition) {
  return std::ranges::any_of(scenario.faults, condition);
}

bool occurs_once(const TimedScenario& scenario, const FaultLaw& law) {
  return !law.mean_interval && law.fault.at < scenario.duration;
}

bool platform_fails_once(const TimedScenario& scenario) {
  const auto plays_once = [](const ProfileUse& use) { return use.turns_off() && !use.profile->pause_s; };
  return scenario.platform && std::ranges::any_of(scenario.platform->profiles, plays_once);
}

bool has_harvest(const TimedScenario& scenario) {
  return scenario.device &&
         scenario.device->any([](const Device& device) { return device.harvest.gives_any(); });
}

}  // namespace

Time longest_recurring_fault(const TimedScenario& scenario) {
  Time longest{};
  for (const FaultLaw& law : scenario.faults) {
    if (law.mean_interval && law.fault.length != never) longest = std::max(longest, law.fault.length);
  }
  return longest;
}

bool misses_seasons(const TimedScenario& scenario) {
  return has_harvest(scenario) && scenario.duration < all_seasons;
}

bool has_fault_after_winter(const TimedScenario& scenario) {
  Time last{};
  for (const FaultLaw& law : scenario.faults) {
    if (occurs_once(scenario, law) && law.is_permanent()) last = std::max(last, law.fault.at);
  }
  const Time last_year = scenario.duration - all_seasons;
  if (!scenario.device || last_year < Time{} || last <= last_year) return false;
  std::set<const Harvest::Cycle*> tried;
  return scenario.device->any([&](const Device& device) {
    const Harvest& harvest = device.harvest;
    const bool has_seasons = !device.on_mains && harvest.gives_any() && harvest.cycle->length >= all_seasons;
    return has_seasons && tried.insert(harvest.cycle.get()).second && harvest.darkest_month(last_year) < last;
  });
}

std::string_view why_no_rate(const TimedScenario& scenario) {
  if (scenario.limit) return "a run stops once it has stabilized";
  if (misses_seasons(scenario)) return "a run with a harvest is shorter than a year";
  const auto is_one_off = [&](const FaultLaw& law) { return occurs_once(scenario, law); };
  if (scenario.duration < all_seasons && (has_fault(scenario, is_one_off) || platform_fails_once(scenario)))
    return "a fault occurs only once";
  if (has_fault(scenario, [](const FaultLaw& law) { return law.mean_interval && law.is_permanent(); }))
    return "a fault is permanent";
  if (lengths_a_run * longest_recurring_fault(scenario) > scenario.duration)
    return "a fault lasts over a tenth of a run";
  if (lengths_a_run * scenario.hold > scenario.duration) return "the hold is over a tenth of a run";
  return scenario.send == SendPolicy::scripted ? "the sends are scripted" : "";
}

std::string_view why_no_rate(Time duration, bool battery_ran_out) {
  return battery_ran_out && duration < all_seasons ? "a battery runs out" : "";
}

std::string_view why_no_projection(const TimedScenario& scenario) {
  if (scenario.device && !scenario.device->any_has_battery()) return "";  // There is no life to project.
  if (has_harvest(scenario)) return "there is a harvest";
  if (has_fault(scenario, &FaultLaw::is_permanent) || platform_fails_once(scenario))
    return "a fault is permanent";
  if (has_fault(scenario, &FaultLaw::is_join)) return "a node or an edge joins";
  // The run sees only a part of such a fault, and the others carry the load for all of it.
  const auto outlasts_the_run = [&](const FaultLaw& law) {
    const Fault& fault = law.fault;
    return fault.length != never && lengths_a_run * fault.length > scenario.duration &&
           (law.mean_interval || fault.at + fault.length > scenario.duration);
  };
  if (has_fault(scenario, outlasts_the_run)) return "a long fault may outlast the run";
  if (scenario.limit) return "a run stops once it has stabilized";
  const auto pays = [](const Device& device) { return !device.on_mains && device.pays_for_messages(); };
  const bool pays_for_ticks =
      scenario.device && scenario.device->any(pays) && scenario.send != SendPolicy::scripted;
  return pays_for_ticks && scenario.duration < 2 * scenario.timer.period
             ? "the run is shorter than two periods of the timer"
             : "";
}

}  // namespace gapsim
