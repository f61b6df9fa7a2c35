#include "batteries/batteries.hpp"

#include <cmath>

namespace gapsim {

namespace {

/// A picowatt for a nanosecond is a zeptojoule. In those units the charge is a whole number, and so exact.
constexpr double joules_a_zeptojoule = 1e-21;

__extension__ using Exact = __int128;

Exact in_picos(double value) { return static_cast<Exact>(std::round(value * 1e12)); }

/// More than these is as good as endless, and would overflow in the longest run.
Exact in_picowatts(double watts) { return in_picos(std::min(watts, 1e8)); }
Exact in_zeptojoules(double joules) { return in_picos(std::min(joules, 1e12)) * 1'000'000'000; }

Exact zeptojoules_drawn(const Device& device, const DeviceUse& use, Time now) {
  return in_picowatts(device.awake_watts) * use.awake.count() +
         in_picowatts(device.asleep_watts) * (now - use.awake - use.off_for).count() +
         in_zeptojoules(device.message_joules) * use.sent +
         in_zeptojoules(device.receive_joules) * use.received;
}

/// The time in which so many picowatts come to so many zeptojoules.
Time time_for(Exact zeptojoules, Exact picowatts) {
  if (picowatts <= 0) return longest_time;
  return Time{
      static_cast<Time::rep>(std::min<Exact>(longest_time.count(), (zeptojoules + picowatts - 1) / picowatts))};
}

/// Enough for a smooth curve, and few for each node of a large network.
Time sample_interval_for(Time duration, NodeId nodes, const Devices& devices) {
  const Time interval = std::max(Time{1}, duration / std::clamp<NodeId>(20'000 / nodes, 2, 400));
  // In a long run no step crosses midnight, so that each day has a lowest charge of its own.
  if (duration >= std::chrono::weeks{2}) {
    if (interval > std::chrono::hours{3}) return std::chrono::ceil<std::chrono::days>(interval);
    return std::chrono::ceil<std::chrono::hours>(interval);
  }
  // Too few samples a day would beat against the sun, and show a cycle that is not there.
  const auto is_daily = [](const Device& device) { return device.harvest.is_daily(); };
  const bool would_beat = devices.any(is_daily) && interval > Harvest::day / 8;
  return would_beat ? std::chrono::ceil<std::chrono::days>(interval) : interval;
}

/// What messages may cost a node on mains, or one whose battery is empty already.
constexpr double endless_joules = std::numeric_limits<double>::infinity();

/// One send may arrive twice.
constexpr double most_copies = 2;

}  // namespace

Batteries::Batteries(const TimedScenario& scenario, Links& links, bool with_samples)
    : scenario_(&scenario),
      algorithm_(scenario.algorithm.get()),
      last_year_begins_(scenario.duration - all_seasons),
      sample_interval_(with_samples ? sample_interval_for(scenario.duration, algorithm_->real_nodes(),
                                                          scenario.device.value())
                                    : never),
      links_(&links),
      batteries_(algorithm_->real_nodes()),
      awake_(algorithm_->n()),
      is_down_(algorithm_->n()) {
  for (NodeId node = 0; node < batteries_.size(); ++node) {
    Battery& battery = batteries_[node];
    battery.device = &scenario.device.value().of(node);
    battery.capacity = in_zeptojoules(battery.device->battery_joules);
    battery.credit = battery.capacity;
    battery.lowest = battery.capacity;
    if (battery.device->on_mains) battery.next_look = never;
    meters_.push_back({.spare_joules = battery.device->on_mains ? endless_joules : 0,
                       .message_joules = battery.device->message_joules,
                       .receive_joules = battery.device->receive_joules});
  }
}

template <class Visit>
void Batteries::for_each_cost(NodeId node, const Visit& visit) const {
  if (scenario_->radio) return;
  const Device& device = *batteries_[node].device;
  const Topology& topology = algorithm_->topology();
  for (const NodeId stop : algorithm_->stops_of(node)) {
    topology.for_each_port(stop, [&](Port port) {
      if (topology.sends_on(port)) visit(topology.link_from(stop, port), device.message_joules);
      if (topology.hears_on(port)) visit(topology.link_into(stop, port), most_copies * device.receive_joules);
    });
  }
}

DeviceUse Batteries::use_of(NodeId node, Time now) {
  const Battery& battery = batteries_[node];
  DeviceUse use = battery.use;
  use.awake = battery.awake;
  use.ends_awake = battery.stops_awake > 0;
  if (battery.off_since != never) use.off_for += now - battery.off_since;
  if (use.ends_awake) use.awake += now - battery.changed_at;
  use.sent = meters_[node].sent;
  use.received = meters_[node].received;
  if (scenario_->radio) return use;
  const Topology& topology = algorithm_->topology();
  for (const NodeId stop : algorithm_->stops_of(node)) {
    topology.for_each_port(stop, [&](Port port) {
      if (topology.sends_on(port)) {
        const Link& out = links_->at(topology.link_from(stop, port), now);
        use.sent += out.sent() - out.copies();
        use.copies += out.copies();
      }
      if (topology.hears_on(port))
        use.received += links_->at(topology.link_into(stop, port), now).arrivals_before(now);
    });
  }
  use.received -= battery.missed;
  return use;
}

/// Engines take an instant's nodes in different orders, so some of its messages may have been counted.
void Batteries::leave_out_instant(NodeId node, Time now, DeviceUse& use) {
  if (scenario_->radio) return;
  const Battery& battery = batteries_[node];
  if (battery.last_missed_at == now) use.received += battery.missed - battery.missed_earlier;
  const Topology& topology = algorithm_->topology();
  for (const NodeId stop : algorithm_->stops_of(node)) {
    topology.for_each_port(stop, [&](Port port) {
      if (topology.sends_on(port)) use.sent -= (*links_)[topology.link_from(stop, port)].sent_at(now);
      if (topology.hears_on(port) && (*links_)[topology.link_into(stop, port)].has_passed_arrival_at(now))
        --use.received;
    });
  }
}

Charge Batteries::reading(NodeId stop, Time now) {
  const NodeId node = algorithm_->real_node(stop);
  const Battery& battery = batteries_[node];
  if (battery.device->on_mains) return node::on_mains;
  if (battery.capacity == 0) return 0;
  if (now == Time{}) return node::full_charge;
  GAPSIM_EXPECTS(battery.looked_at <= now && now < battery.next_look);
  DeviceUse use = use_of(node, now);
  leave_out_instant(node, now, use);
  const Zeptojoules credit = battery.credit + harvest_picowatts(battery) * (now - battery.looked_at).count();
  const Zeptojoules charge = credit - zeptojoules_drawn(*battery.device, use, now);
  return static_cast<Charge>(node::full_charge * std::clamp<Zeptojoules>(charge, 0, battery.capacity) /
                             battery.capacity);
}

/// Every step of the harvest has a look, so it has been the same since the last.
void Batteries::add_harvest(Battery& battery, Time now) {
  GAPSIM_EXPECTS(now >= battery.looked_at);
  battery.credit += harvest_picowatts(battery) * (now - battery.looked_at).count();
  battery.looked_at = now;
  if (now < battery.sun_until) return;
  const Harvest::Interval interval = battery.device->harvest.interval_at(now);
  battery.sun_picowatts = in_picowatts(interval.watts);
  battery.sun_until = interval.until;
}

Batteries::Zeptojoules Batteries::charge_at(NodeId node, Time now) {
  Battery& battery = batteries_[node];
  const bool harvest_changes = now > Time{} && battery.sun_until == now;
  const Zeptojoules last_draw = now > Time{} ? net_picowatts(battery) : 0;
  add_harvest(battery, now);
  const Zeptojoules charge = battery.credit - zeptojoules_drawn(*battery.device, use_of(node, now), now);
  if (!harvest_changes && now != battery.cap_at) {
    // A charge that is falling is lowest when that ends, and a look at any other time depends on the engine.
    if (last_draw < 0 && charge < battery.lowest) note_charge(battery, charge);
    return charge;
  }

  // A change of power is seen a nanosecond late, when all of that instant is over.
  const Zeptojoules since_change = now == battery.cap_at ? std::max<Zeptojoules>(0, last_draw) : 0;
  const Zeptojoules capped = std::min(charge, battery.capacity - since_change);
  battery.credit -= charge - capped;
  note_charge(battery, capped);
  battery.was_full_since_lowest |= charge >= battery.capacity - since_change;
  return capped;
}

void Batteries::note_charge(Battery& battery, Zeptojoules charge) {
  charge = std::clamp<Zeptojoules>(charge, 0, battery.capacity);
  if (charge < battery.lowest) battery.was_full_since_lowest = false;
  battery.was_full_since_lowest |= charge == battery.capacity;
  battery.lowest = std::min(battery.lowest, charge);
  battery.lowest_since_sample = std::min(battery.lowest_since_sample, share_of(battery, charge));
}

void Batteries::take_sample(NodeId node, Time now, Zeptojoules charge) {
  if (sample_interval_ == never) return;
  Battery& battery = batteries_[node];
  const double share = share_of(battery, charge);
  battery.samples.push_back({now, node, share, std::min(share, std::exchange(battery.lowest_since_sample, 1))});
}

/// These two are from the last look on.
Batteries::Zeptojoules Batteries::harvest_picowatts(const Battery& battery) {
  return battery.absences > 0 ? 0 : battery.sun_picowatts;
}

Batteries::Zeptojoules Batteries::net_picowatts(const Battery& battery) {
  if (battery.absences > 0) return 0;
  const Device& device = *battery.device;
  return in_picowatts(battery.stops_awake > 0 ? device.awake_watts : device.asleep_watts) -
         harvest_picowatts(battery);
}

double Batteries::share_of(const Battery& battery, Zeptojoules charge) {
  return charge <= 0 ? 0 : std::min(1.0, static_cast<double>(charge) / static_cast<double>(battery.capacity));
}

/// A node draws nothing while it is empty or not there.
void Batteries::follow_power(Battery& battery, Time now) {
  if (battery.off_since != never) battery.use.off_for += now - battery.off_since;
  battery.off_since = battery.is_empty || battery.absences > 0 ? now : never;
}

void Batteries::look_if_due(NodeId node, Time now) {
  Battery& battery = batteries_[node];
  if (now < battery.next_look) return;
  const Device& device = *battery.device;
  Zeptojoules charge = charge_at(node, now);
  const Zeptojoules to_restart =
      std::max<Zeptojoules>(1, in_zeptojoules(device.restart_at.value() * device.battery_joules));
  if (battery.is_empty ? charge >= to_restart : charge <= 0) {
    battery.is_empty = !battery.is_empty;
    battery.switched_at = now;
    follow_power(battery, now);
  }
  if (battery.is_empty && battery.switched_at == now) {
    battery.credit -= std::exchange(charge, 0);
    battery.use.empty_at = battery.use.empty_at.value_or(now);
    note_charge(battery, 0);
  }
  if (battery.is_empty) {
    battery.next_look = now + time_for(to_restart - charge, harvest_picowatts(battery));
    meters_[node].spare_joules = endless_joules;
  } else {
    plan_look(node, now, charge);
  }
  if (now == Time{}) battery.next_look = Time{1};  // The messages of the start have entered unseen.
  if (now == last_year_begins_) battery.a_year_before_the_end = std::min(charge, battery.capacity);
  if (now < last_year_begins_) battery.next_look = std::min(battery.next_look, last_year_begins_);
  if (now % sample_interval_ == Time{}) take_sample(node, now, charge);
  const Time next_sample = now - now % sample_interval_ + sample_interval_;
  battery.next_look = std::min({battery.next_look, battery.sun_until, next_sample});
  if (battery.cap_at > now) battery.next_look = std::min(battery.next_look, battery.cap_at);
}

bool Batteries::switches(NodeId stop, Time now) {
  const NodeId node = algorithm_->real_node(stop);
  look_if_due(node, now);
  if (is_down_[stop] == batteries_[node].is_empty) return false;
  is_down_[stop] = batteries_[node].is_empty;
  return true;
}

void Batteries::add_totals(RunTotals& totals) {
  const Time end = scenario_->duration;
  for (NodeId node = 0; node < batteries_.size(); ++node) {
    Battery& battery = batteries_[node];
    DeviceUse& use = totals.devices.emplace_back(use_of(node, end));
    if (battery.device->on_mains) continue;
    const Zeptojoules charge = charge_at(node, end);
    note_charge(battery, charge);
    use.last_charge = share_of(battery, charge);
    use.lowest_charge = share_of(battery, battery.lowest);
    const bool depends_on_harvest =
        use.empty_at || (battery.device->harvest.gives_any() && battery.absences == 0);
    use.could_repeat =
        !depends_on_harvest || battery.was_full_since_lowest || charge >= battery.a_year_before_the_end;
    if (!battery.was_full_since_lowest) use.on_first_charge = use.empty_at.value_or(Time{});
    take_sample(node, end, charge);
    std::ranges::copy(battery.samples, std::back_inserter(totals.charges));
  }
}

void Batteries::look_at_receivers(NodeId stop, Time now) {
  const Topology& topology = algorithm_->topology();
  topology.for_each_output(stop, [&](Port port) {
    if ((*links_)[topology.link_from(stop, port)].busy_until() == now)
      look_if_due(algorithm_->real_node(topology.neighbour(stop, port)), now);
  });
}

/// A third of the charge is for the power and the ticks, a third for unforeseen sends, and a third to spare.
void Batteries::plan_look(NodeId node, Time now, Zeptojoules charge) {
  Battery& battery = batteries_[node];
  const Device& device = *battery.device;
  // Any change from charging to draining has a look of its own.
  const bool dips = device.pays_for_messages() && net_picowatts(battery) < 0;
  const Zeptojoules left =
      dips ? std::max<Zeptojoules>(0, charge - battery.lowest) : std::min(charge, battery.capacity);
  const double third = static_cast<double>(left) * joules_a_zeptojoule / 3;
  const Time least_period = at_the_least(*scenario_, scenario_->timer.period - scenario_->timer.jitter);
  double most_watts = dips ? 0 : std::max(device.awake_watts, device.asleep_watts);
  double under_way_joules = 0;
  for_each_cost(node, [&](LinkId link, double joules) {
    most_watts += joules / in_seconds(least_period);
    under_way_joules += joules * (scenario_->law_of(link).capacity + 2);  // And one deferred, and a first tick.
  });
  const Time safe =
      most_watts > 0 ? round_to_time((third - under_way_joules) / most_watts * 1e9) : longest_time;

  battery.is_low = safe < least_period;
  meters_[node].spare_joules = battery.is_low ? 0 : third;
  battery.next_look = battery.is_low ? next_draw_on_low_battery(node, now, left) : now + safe;
}

/// Just after the next message that costs anything, or when the node's present power has drawn the rest.
Time Batteries::next_draw_on_low_battery(NodeId node, Time now, Zeptojoules left) const {
  Time next = now + time_for(left, net_picowatts(batteries_[node]));
  for_each_cost(node, [&](LinkId link, double joules) {
    if (joules > 0)
      next = std::min(next, (*links_)[link].next_activity(now, links_->next_tick(link)) + Time{1});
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
  cap_surplus(node, now);
  if (battery.is_low) bring_look_forward(node, now);
}

void Batteries::cap_surplus(NodeId node, Time now) {
  if (!batteries_[node].device->harvest.cycle) return;
  look_if_due(node, now);
  batteries_[node].cap_at = now + Time{1};
  bring_look_forward(node, now);
}

void Batteries::note_fault(NodeId stop, Time now, const FaultLaw& law, bool begins) {
  const NodeId node = algorithm_->real_node(stop);
  if (law.removes_nodes() && stop == algorithm_->stops_of(node).front()) {
    add_harvest(batteries_[node], now);
    batteries_[node].absences += begins ? 1 : -1;
    follow_power(batteries_[node], now);
    cap_surplus(node, now);
    bring_look_forward(node, now);
  }
  if (begins) return;
  // A surplus from a time without messages must not pay for those that now come back.
  const Topology& topology = algorithm_->topology();
  const auto cap_if_it_pays = [&](NodeId each) {
    if (batteries_[each].device->pays_for_messages()) cap_surplus(each, now);
  };
  cap_if_it_pays(node);
  topology.for_each_port(
      stop, [&](Port port) { cap_if_it_pays(algorithm_->real_node(topology.neighbour(stop, port))); });
}

void Batteries::note_missed(NodeId stop, Time now) {
  Battery& battery = batteries_[algorithm_->real_node(stop)];
  if (std::exchange(battery.last_missed_at, now) != now) battery.missed_earlier = battery.missed;
  ++battery.missed;
}

void Batteries::note_sends(NodeId stop, Time now) {
  const Topology& topology = algorithm_->topology();
  topology.for_each_output(stop, [&](Port port) {
    const LinkId link = topology.link_from(stop, port);
    const double most_sends = scenario_->law_of(link).capacity + 1;  // All that fit, and one deferred.
    const auto [sender, receiver] = algorithm_->real_ends(link);
    spend(sender, now, most_sends * batteries_[sender].device->message_joules);
    spend(receiver, now, most_sends * most_copies * batteries_[receiver].device->receive_joules);
  });
}

void Batteries::note_landing(LinkId link, Time now) {
  const auto [sender, receiver] = algorithm_->real_ends(link);
  for (const NodeId node : {sender, receiver}) {
    if (batteries_[node].is_low) bring_look_forward(node, now);
  }
}

void Batteries::bring_look_forward(NodeId node, Time now) {
  Time& next_look = batteries_[node].next_look;
  if (next_look <= now + Time{1} || batteries_[node].device->on_mains) return;
  next_look = now + Time{1};
  std::ranges::copy(algorithm_->stops_of(node), std::back_inserter(earlier_alarms_));
}

}  // namespace gapsim
