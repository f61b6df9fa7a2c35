#include "shortcuts/shortcuts.hpp"

#include <set>

#include "laws/scenario.hpp"

namespace gapsim {

namespace {

/// What a run may have beyond the core: holds, timers, and any send policy on links with delay and loss.
enum class Feature : std::uint8_t {
  dropping,
  timed_bursts,
  logs,
  copies,
  garbling,
  queues,
  faults,
  platform,
  device,
  timeouts,
  radio,
  drift,
  back_off,
  wide_states,
  user_rules,
  safety,
  by_node,  ///< Zones, or conditions that recur: the monitor must then know which nodes do what.
  readings,
  observers,
  watchers
};
using enum Feature;
using Features = std::set<Feature>;

/// These two name every member, so that a new one does not compile until it is a feature or part of the core.
Features features_of(const LinkLaw& law) {
  const auto& [delay, loss, by_distance, has_loss_of_site, bursts, its_timed_bursts, trace, duplication,
               corruption, when_busy, capacity, order] = law;
  Features features;
  if (its_timed_bursts) features.insert(timed_bursts);
  if (trace) features.insert(logs);
  if (duplication.possible()) features.insert(copies);
  if (corruption.possible()) features.insert(garbling);
  if (when_busy == WhenBusy::drop) features.insert(dropping);
  if (capacity > 1) features.insert(queues);
  return features;
}

Features features_of(const Deployment& deployment) {
  const auto& [duration, hold, send, timer, links, overrides, listed, its_faults, its_platform, its_device,
               timeout, its_radio, clock_drift, backoff, limit] = deployment;
  Features features = features_of(links);
  for (const auto& [link, law] : overrides) features.merge(features_of(law));
  if (!its_faults.empty()) features.insert(faults);
  if (its_platform) features.insert(platform);
  if (its_device) features.insert(device);
  if (timeout) features.insert(timeouts);
  if (its_radio) features.insert(radio);
  if (clock_drift > 0) features.insert(drift);
  if (backoff > Time{}) features.insert(back_off);
  return features;
}

}  // namespace

Shortcuts sound_shortcuts(const TimedScenario& scenario, Audience audience, std::span<const Shortcut> without) {
  Features features = features_of(scenario);
  if (scenario.algorithm->remembers()) features.insert(user_rules);
  if (scenario.algorithm->table() != nullptr) features.insert(wide_states);
  if (scenario.algorithm->declared().has_safe) features.insert(safety);
  if (scenario.algorithm->zones() != nullptr || !scenario.algorithm->declared().recurs.empty())
    features.insert(by_node);
  if (scenario.algorithm->declared().battery_variable) features.insert(readings);
  if (audience != Audience::summary) features.insert(observers);
  if (audience == Audience::messages) features.insert(watchers);

  // Each names what it has been shown to go with, so a new feature has none of them.
  const auto has_only = [&](std::initializer_list<Feature> sound) {
    return std::ranges::all_of(features, [&](Feature one) { return std::ranges::count(sound, one) > 0; });
  };
  Shortcuts sound{
      .quiet_links = has_only({dropping,    timed_bursts, logs,     copies,  garbling,  queues,   faults,
                               platform,    device,       timeouts, radio,   drift,     back_off, readings,
                               wide_states, user_rules,   safety,   by_node, observers, watchers}),
      .plain_links =
          has_only({dropping, timed_bursts, logs, copies, garbling, queues, faults, platform, device, timeouts,
                    drift, back_off, readings, wide_states, user_rules, safety, by_node, observers}),
      .resting_links = has_only({dropping, timed_bursts, logs, faults, device, timeouts, radio, drift, back_off,
                                 readings, wide_states, user_rules, safety, by_node, observers, watchers}),
      .unreported_repeats =
          has_only({dropping, timed_bursts, logs, user_rules, safety, by_node, observers, watchers}),
      .fewer_counts = has_only({dropping, timed_bursts, logs, user_rules}),
      .inlined_core = has_only({dropping, timed_bursts, logs, copies, garbling, queues, faults, user_rules,
                                safety, by_node, observers, watchers}),
      .windows = has_only({dropping, timed_bursts, logs, faults, user_rules, safety, by_node, observers}),
      .known_delays = has_only({dropping, timed_bursts, faults, user_rules, safety, by_node, observers}),
      .still_nodes = has_only({user_rules, safety, by_node, observers}),
      .threads = has_only({dropping, timed_bursts, logs, faults, user_rules, safety, by_node, observers}),
      .unordered_windows = has_only({dropping, timed_bursts, logs, user_rules, safety})};
  for (const Shortcut shortcut : without) sound.*shortcut = false;
  sound.windows &= sound.inlined_core;
  sound.fewer_counts &= sound.unreported_repeats;
  sound.still_nodes &= sound.unreported_repeats;
  sound.unordered_windows &= sound.unreported_repeats;
  return sound;
}

bool has_plain_messages(const LinkLaw& law) {
  return std::ranges::includes(Features{dropping, timed_bursts, logs}, features_of(law));
}

}  // namespace gapsim
