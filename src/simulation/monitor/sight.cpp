#include "monitor/sight.hpp"

#include <utility>

#include "system/lists.hpp"

namespace gapsim {

Sight::Sight(const TimedScenario& scenario, OnWaking on_waking, OnBlindZone on_blind_zone)
    : scenario_(&scenario),
      zones_(scenario.algorithm->setting().zones_or_whole()),
      on_waking_(std::move(on_waking)),
      on_blind_zone_(std::move(on_blind_zone)),
      sees_from_(scenario.algorithm->real_nodes(), never),
      watches_(zones_->size()) {
  for (ZoneId zone = 0; zone < zones_->size(); ++zone) zones_by_sight_.emplace(never, zone);
}

void Sight::set(Time now, NodeId node, bool holds) {
  const Time before = sees_from_[node];
  if (holds == (before != never)) return;
  const Time awake = now == Time{} ? now : now + scenario_->wake_up(node);
  sees_from_[node] = holds ? awake : never;
  for (const ZoneId zone : zones_->of(node)) {
    catch_up(zone, now);
    Watch& watch = watches_[zone];
    auto entry = zones_by_sight_.extract({watch.sees_from(), zone});
    if (holds) {
      watch.holders.emplace(awake, node);
    } else {
      watch.holders.erase({before, node});
      if (watch.sees_from() > now) let_go_ = node;
    }
    entry.value().first = watch.sees_from();
    zones_by_sight_.insert(std::move(entry));
  }
}

bool Sight::is_spared(Time now, NodeId node, const std::function<bool(NodeId)>& still_holds) const {
  return std::ranges::all_of(zones_->of(node), [&](ZoneId zone) {
    const auto& holders = watches_[zone].holders;
    return std::any_of(holders.begin(), holders.lower_bound({now + Time{1}, 0}),
                       [&](const auto& holder) { return still_holds(holder.second); });
  });
}

Time Sight::pass(Time from, Time to) {
  const auto [seen_from, last_zone] = *zones_by_sight_.rbegin();
  const Time blind_until = seen_from == never ? from : std::clamp(seen_from, from, to);
  if (blind_until > from) {
    if (!waking_) waking_ = {.from = from, .last_holder = let_go_, .cause = Cause::waking};
    waking_->to = blind_until;
    waking_->next_holder = watches_[last_zone].holders.begin()->second;
  }
  if (blind_until < to) end_waking();
  let_go_.reset();
  return blind_until - from;
}

void Sight::end_waking() {
  if (waking_) on_waking_(*waking_);
  waking_.reset();
}

/// The zone's holders have been the same since they last changed.
void Sight::catch_up(ZoneId zone, Time now) {
  Watch& watch = watches_[zone];
  const Time from = std::exchange(watch.changed_at, now);
  if (from == now) return;
  if (watch.holders.empty()) watch.times.gap += now - from;
  if (!scenario_->algorithm->must_watch()) return;
  if (watch.sees_from() > from && watch.blind_since == never) watch.blind_since = from;
  if (watch.sees_from() < now) end_blindness(zone, std::max(from, watch.sees_from()));
}

void Sight::end_blindness(ZoneId zone, Time end) {
  Watch& watch = watches_[zone];
  const Time since = std::exchange(watch.blind_since, never);
  if (since == never) return;
  watch.times.blind += end - since;
  watch.times.longest_blind = std::max(watch.times.longest_blind, end - since);
  if (on_blind_zone_) on_blind_zone_({zone, since, end});
}

std::vector<ZoneTimes> Sight::finish(Time end) {
  end_waking();
  for (ZoneId zone = 0; zone < zones_->size(); ++zone) {
    catch_up(zone, end);
    end_blindness(zone, end);
  }
  return mapped(watches_, &Watch::times);
}

}  // namespace gapsim
