#include "transform/batteries.hpp"

#include <cmath>

namespace gapsim {

namespace {

/// A picowatt for a nanosecond is a zeptojoule. In those units the charge is a whole number, and so exact.
constexpr double joules_a_zeptojoule = 1e-21;

/// Anything above 1e12 is as good as endless, and would overflow.
Wide in_picos(double value) { return static_cast<Wide>(std::round(std::min(value, 1e12) * 1e12)); }

Wide in_zeptojoules(double joules) { return in_picos(joules) * 1'000'000'000; }

Wide zeptojoules_drawn(const Device& device, const DeviceUse& use, Time now) {
  return in_picos(device.awake_watts) * static_cast<Wide>(use.awake.count()) +
         in_picos(device.asleep_watts) * static_cast<Wide>((now - use.awake).count()) +
         in_zeptojoules(device.message_joules) * use.sent +
         in_zeptojoules(device.receive_joules) * use.received;
}

/// One send may arrive twice.
constexpr double most_copies = 2;

}  // namespace

Batteries::Batteries(const TimedScenario& scenario, std::span<Link> links)
    : scenario_(&scenario),
      algorithm_(scenario.algorithm.get()),
      device_(scenario.device.value()),
      links_(links),
      batteries_(algorithm_->real_nodes()),
      awake_(algorithm_->n()),
      ran_out_(algorithm_->n()) {}

template <class Visit>
void Batteries::for_each_cost(NodeId node, const Visit& visit) const {
  const Topology& topology = algorithm_->topology();
  for (const NodeId stop : algorithm_->stops_of(node)) {
    topology.for_each_port(stop, [&](Port port) {
      if (topology.sends_on(port)) visit(topology.link_from(stop, port), device_.message_joules);
      if (topology.hears_on(port)) visit(topology.link_into(stop, port), most_copies * device_.receive_joules);
    });
  }
}

DeviceUse Batteries::use_of(NodeId node, Time now) {
  const Battery& battery = batteries_[node];
  DeviceUse use{.awake = battery.awake, .empty_at = battery.empty_at, .ends_awake = battery.stops_awake > 0};
  if (use.ends_awake) use.awake += now - battery.changed_at;
  for_each_cost(node, [&](LinkId link, double /*joules*/) { links_[link].catch_up(now); });
  const Topology& topology = algorithm_->topology();
  for (const NodeId stop : algorithm_->stops_of(node)) {
    topology.for_each_port(stop, [&](Port port) {
      if (topology.sends_on(port)) use.sent += links_[topology.link_from(stop, port)].sent_without_copies();
      if (topology.hears_on(port)) use.received += links_[topology.link_into(stop, port)].arrivals_before(now);
    });
  }
  use.received -= battery.missed;
  return use;
}

bool Batteries::runs_out(NodeId stop, Time now) {
  if (ran_out_[stop]) return false;
  ran_out_[stop] = is_empty(stop, now);
  return ran_out_[stop];
}

bool Batteries::is_empty(NodeId stop, Time now) {
  const NodeId node = algorithm_->real_node(stop);
  Battery& battery = batteries_[node];
  if (battery.empty_at || now < battery.next_look) return battery.empty_at.has_value();
  const Wide capacity = in_zeptojoules(device_.battery_joules);
  const Wide drawn = zeptojoules_drawn(device_, use_of(node, now), now);
  if (drawn < capacity) {
    plan_look(node, now, capacity - drawn);
  } else {
    battery.empty_at = now;
  }
  return battery.empty_at.has_value();
}

void Batteries::look_at_receivers(NodeId stop, Time now) {
  const Topology& topology = algorithm_->topology();
  topology.for_each_output(stop, [&](Port port) {
    if (links_[topology.link_from(stop, port)].busy_until() == now)
      is_empty(topology.neighbour(stop, port), now);
  });
}

/// A third of the charge is for the power and the ticks, a third for unforeseen sends, and a third to spare.
void Batteries::plan_look(NodeId node, Time now, Wide zeptojoules_left) {
  const double third = static_cast<double>(zeptojoules_left) * joules_a_zeptojoule / 3;
  const Time least_period = scenario_->timer.period - scenario_->timer.jitter;
  double most_watts = std::max(device_.awake_watts, device_.asleep_watts);
  double under_way_joules = 0;
  for_each_cost(node, [&](LinkId link, double joules) {
    most_watts += joules / in_seconds(least_period);
    under_way_joules += joules * (scenario_->law_of(link).capacity + 2);  // And one deferred, and a first tick.
  });
  const Time safe =
      most_watts > 0 ? round_to_time((third - under_way_joules) / most_watts * 1e9) : longest_time;

  Battery& battery = batteries_[node];
  battery.is_low = safe < least_period;
  battery.spare_joules = battery.is_low ? 0 : third;
  battery.next_look = battery.is_low ? next_draw_on_low_battery(node, now, zeptojoules_left) : now + safe;
}

/// Just after the next message that costs anything, or when the node's present power has drawn the rest.
Time Batteries::next_draw_on_low_battery(NodeId node, Time now, Wide zeptojoules_left) const {
  const Wide picowatts =
      in_picos(batteries_[node].stops_awake > 0 ? device_.awake_watts : device_.asleep_watts);
  Wide wait_ns = longest_time.count();
  if (picowatts > 0) wait_ns = std::min(wait_ns, (zeptojoules_left + picowatts - 1) / picowatts);
  Time next = now + Time{static_cast<Time::rep>(wait_ns)};
  for_each_cost(node, [&](LinkId link, double joules) {
    if (joules > 0) next = std::min(next, links_[link].next_activity(now) + Time{1});
  });
  return next;
}

void Batteries::note_awake(NodeId stop, Time now, bool awake) {
  if (awake_[stop] == awake) return;
  awake_[stop] = awake;
  const NodeId node = algorithm_->real_node(stop);
  Battery& battery = batteries_[node];
  if (battery.stops_awake > 0) battery.awake += now - battery.changed_at;
  battery.changed_at = now;
  battery.stops_awake = awake ? battery.stops_awake + 1 : battery.stops_awake - 1;
  if (battery.is_low) hurry(node, now);
}

void Batteries::note_sends(NodeId stop, Time now) {
  const Topology& topology = algorithm_->topology();
  topology.for_each_output(stop, [&](Port port) {
    const LinkId link = topology.link_from(stop, port);
    const double most_sends = scenario_->law_of(link).capacity + 1;  // All that fit, and one deferred.
    const auto [sender, receiver] = algorithm_->real_ends(link);
    spend(sender, now, most_sends * device_.message_joules);
    spend(receiver, now, most_sends * most_copies * device_.receive_joules);
  });
}

void Batteries::note_landing(LinkId link, Time now) {
  const auto [sender, receiver] = algorithm_->real_ends(link);
  for (const NodeId node : {sender, receiver}) {
    if (batteries_[node].is_low) hurry(node, now);
  }
}

void Batteries::spend(NodeId node, Time now, double joules) {
  batteries_[node].spare_joules -= joules;
  if (batteries_[node].spare_joules < 0) hurry(node, now);
}

void Batteries::hurry(NodeId node, Time now) {
  Time& next_look = batteries_[node].next_look;
  if (next_look <= now + Time{1}) return;
  next_look = now + Time{1};
  std::ranges::copy(algorithm_->stops_of(node), std::back_inserter(hurried_));
}

}  // namespace gapsim
