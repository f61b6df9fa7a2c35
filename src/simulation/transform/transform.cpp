#include "transform/transform.hpp"

#include "transform/plain_links.hpp"

namespace gapsim {

Transform::Transform(const TimedScenario& scenario, const Start& start, ChangeSink& sink,
                     const Shortcuts& shortcuts, const MakeLinks& make_links)
    : algorithm_(scenario.algorithm.get()),
      topology_(scenario.topology()),
      sink_(&sink),
      faults_(start.faults),
      has_queues_(scenario.queues()),
      probe_(scenario, shortcuts),
      environment_(scenario, faults_, sink.watcher()),
      nodes_(scenario, start),
      links_(make_links ? make_links(environment_, nodes_)
                        : std::make_unique<PlainLinks>(environment_, nodes_)),
      roots_(algorithm_->table(), [this](const StateTable::Mark& mark) { mark_states(mark); }) {
  for (const Start::InFlight& message : start.messages)
    link(message.link).inject({.state = message.state, .entered = Time{}, .due = message.delay});
  if (scenario.radio) {
    radio_ = std::make_unique<Radio>(environment_, *links_);
    for (NodeId node = 0; node < algorithm_->real_nodes(); ++node)
      first_stops_.push_back(algorithm_->stops_of(node).front());
  }
  if (scenario.device) batteries_ = std::make_unique<Batteries>(scenario, *links_, sink.wants_charges());
  if (batteries_)
    nodes_.boards().set_gauge([this](NodeId stop, Time now) { return batteries_->reading(stop, now); });
  for (NodeId id = 0; batteries_ && id < topology_.size(); ++id) drain_battery(id, Time{}, /*sent=*/false);
}

/// A link hears of a tick even while its sender is silent. If it is busy, the tick waits, and may outlast that.
void Transform::free_links_and_tick(NodeId id, Time now) {
  const bool ticks = nodes_[id].next_tick() == now;
  if (ticks) nodes_[id].tick(now);
  topology_.for_each_output(id, [&](Port port) {
    Link& out = output(id, port, now);
    if (out.busy_until() == now) out.free();
    if (ticks) out.resend(now);
  });
}

void Transform::land(LinkId id, Time now) {
  link(id).land(now);
  if (batteries_) batteries_->note_landing(id, now);
}

RunTotals Transform::totals() {
  const Time end = environment_.scenario().duration;
  RunTotals totals{.traffic = environment_.totals()};
  topology_.for_each_link([&](LinkId id) {
    GAPSIM_EXPECTS(radio_ || links_->next_tick(id) >= end);
    const Link& each = link(id);
    each.add_totals(end, totals.traffic);
    totals.traffic.update_lost |=
        each.missed() && each.sender_state() != nodes_.caches()[topology_.reverse(id)];
  });
  if (radio_) radio_->channel().set_totals(totals.traffic);
  if (batteries_) batteries_->add_totals(totals);
  for (NodeId id = 0; id < totals.devices.size(); ++id)
    totals.devices[id].ends_down = nodes_[algorithm_->stops_of(id).front()].is_down();
  return totals;
}

void Transform::follow_reading(NodeId id, Time now, State before, const node::Effects& effects) {
  const State read = algorithm_->with_charge(before, effects.charge);
  topology_.for_each_output(id, [&](Port port) {
    Link& out = output(id, port, now);
    out.update(read);
    probe_.on_new_state(*sink_, now, id, port, out);
  });
  sink_->on(NewCharge{now, id, read, effects.tokens});
}

void Transform::count_missed(NodeId id, Time now) {
  environment_.count(&Traffic::lost_to_crashes);
  if (batteries_) batteries_->note_missed(id, now);
}

bool Transform::deliver_queued(NodeId id, Time now, Port port) {
  const LinkId into = topology_.link_into(id, port);
  if (!link(into).is_queued()) return false;
  Queue& queue = links_->at(into, now).queue();
  bool touched = false;
  for (Queue::Entry& entry : queue.entries()) {
    if (entry.due != now || entry.is_lost()) continue;
    const Probe::Delivery delivery{now, port, entry, /*is_from_queue=*/true};
    if (nodes_[id].is_down() || queue.take(entry)) {
      touched |= deliver(parts(), id, delivery);
    } else {
      environment_.count(&Traffic::discarded);
      Probe::on_discard(*sink_, id, delivery);
    }
  }
  return touched;
}

void Transform::follow_events(NodeId id, Time now) {
  topology_.for_each_output(id, [&](Port port) { output(id, port, now); });
  while (const TimedEvent* event = nodes_.take_event(id, now)) {
    if (event->kind == TimedEvent::Kind::send && radio_) {
      radio_->send(algorithm_->real_node(id), now);
    } else if (event->kind == TimedEvent::Kind::send) {
      output(id, event->port, now).send(*event);
    } else if (event->kind == TimedEvent::Kind::move) {
      carry_out(parts(), id, now, nodes_[id].run_enabled_rule(now));
    } else if (event->kind == TimedEvent::Kind::expiry) {
      const node::Effects effects = nodes_[id].expire(now, event->port);
      if (effects.cache_changed) Probe::on_expiry(*sink_, now, id, effects);
      carry_out(parts(), id, now, effects);
    } else {
      apply_fault(*event);
    }
  }
}

void Transform::apply_fault(const TimedEvent& event) {
  const NodeId id = event.node;
  const Time now = event.at;
  const FaultLaw& law = faults_[event.fault];
  const bool begins = event.kind == TimedEvent::Kind::fault_begins;
  const auto out = [&](Port port) -> Link& { return output(id, port, now); };
  nodes_.apply_fault(id, law.fault, begins, now);
  if (batteries_) batteries_->note_fault(id, now, law, begins);
  if (law.fault.kind == FaultKind::corrupt && covers(law.fault.what, Corrupts::messages)) {
    const Corruption drawn(environment_.scenario(), id, now);
    topology_.for_each_output(id, [&](Port port) { out(port).corrupt(now, drawn.messages[port]); });
  }
  if (nodes_.boards().settings(id).wake_up > Time{}) follow_waking(id, now);
  silence_links(id, now);
  const State state = nodes_[id].state();
  topology_.for_each_output(id, [&](Port port) {
    if (out(port).sender_state() != state) out(port).update(state);
  });
  probe_.on_fault(*sink_, event, nodes_.memory(id), out);
}

/// What was waiting to be sent is dropped, both when a node falls silent and when it has woken.
bool Transform::follow_waking(NodeId id, Time now) {
  const Link& any = link(topology_.link_from(id, topology_.degree(id) - 1));
  if (any.is_silenced() == (nodes_[id].is_down() || nodes_[id].is_waking())) return false;
  topology_.for_each_output(id, [&](Port port) { output(id, port, now).drop_deferred(); });
  silence_links(id, now);
  return true;
}

void Transform::silence_links(NodeId id, Time now) {
  const bool is_silent = nodes_[id].is_down() || nodes_[id].is_waking();
  topology_.for_each_output(id, [&](Port port) {
    output(id, port, now).silence(is_silent);
    if (is_silent && links_->on_silence(topology_.link_from(id, port), now))
      earlier_alarms_.push_back(topology_.neighbour(id, port));
  });
  if (radio_) radio_->follow_silence(algorithm_->real_node(id));
}

bool Transform::follow_battery(NodeId id, Time now) {
  if (!batteries_->switches(id, now)) return false;
  const auto law =
      std::ranges::find(faults_, FaultKind::empty, [](const FaultLaw& each) { return each.fault.kind; });
  GAPSIM_EXPECTS(law != faults_.end());
  apply_fault({.at = now,
               .node = id,
               .kind = batteries_->is_down(id) ? TimedEvent::Kind::fault_begins : TimedEvent::Kind::fault_ends,
               .fault = static_cast<std::uint32_t>(law - faults_.begin())});
  return true;
}

void Transform::drain_battery(NodeId id, Time now, bool sent) {
  batteries_->note_awake(id, now, nodes_[id].holds_token());
  if (radio_) return;
  if (sent) batteries_->note_sends(id, now);
  batteries_->look_at_receivers(id, now);
}

void Transform::mark_states(const StateTable::Mark& mark) {
  nodes_.mark_states(mark);
  if (radio_) radio_->mark_states(mark);
  topology_.for_each_link([&](LinkId id) { link(id).mark_states(mark); });
}

}  // namespace gapsim
