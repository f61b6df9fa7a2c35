// The part of Transform that follows listed events, faults, queues, coins and batteries. Only transform.hpp
// includes it.
#pragma once

#include "transform/transform.hpp"

namespace gapsim {

template <class Rules>
void Transform<Rules>::take_next_events() {
  const std::span<const TimedEvent> events = agenda_.next_stretch();
  for (auto event = events.rbegin(); event != events.rend(); ++event) nodes_[event->node].next_event = &*event;
}

template <class Rules>
[[gnu::noinline]] bool Transform<Rules>::follow_events(auto& sink, Node& node, Time now) {
  for_each_outgoing(node, [&](Port /*port*/, Link& link) { link.catch_up(now); });
  if (node.next_event->kind == TimedEvent::Kind::next_stretch) take_next_events();
  for (; node.next_event->at == now; ++node.next_event) {
    const TimedEvent& event = *node.next_event;
    if (event.kind == TimedEvent::Kind::send) {
      links_[topology_.link_from(node.id, event.port)].send(event);
    } else if (event.kind == TimedEvent::Kind::move) {
      conclude(sink, node, now, node.is_enabled(), false);
    } else {
      apply_fault(sink, node, event);
    }
  }
  return true;
}

template <class Rules>
void Transform<Rules>::apply_fault(auto& sink, Node& node, const TimedEvent& event) {
  const Fault& fault = faults_[event.fault].fault;
  const bool begins = event.kind == TimedEvent::Kind::fault_begins;
  if (fault.kind == FaultKind::corrupt) corrupt(node, event.at, fault.what);
  if (fault.kind == FaultKind::empty) ++node.crashes;
  if (fault.kind == FaultKind::crash) node.crashes += begins ? 1 : -1;
  if (fault.kind == FaultKind::crash && node.crashes == 0) restart(node, event.at, fault.restart);

  const bool down = node.crashes > 0;
  node.evaluation = down ? Evaluation{} : algorithm_->evaluate(node.view());
  note_readiness(node);
  for (Port port = 0; port < node.caches.size(); ++port)
    sink.on(CacheFault{event.at, node.id, port, node.caches[port]});
  for_each_outgoing(node, [&](Port port, Link& link) {
    if (link.sender_state() != node.self) link.update(node.self);
    link.silence(down);
    report_backlog(sink, node.id, port, event.at);
  });
  sink.on(
      FaultEffect{event.at, node.id, event.port, event.fault, begins, node.self, node.evaluation.tokens, down});
}

/// Each value is drawn afresh, so it may by chance stay as it was.
template <class Rules>
void Transform<Rules>::corrupt(Node& node, Time now, Corrupts what) {
  // Numbered by time, so that adding another fault to the scenario leaves this one as it was.
  Words words({environment_.scenario().seed, node.id, Purpose::fault_state},
              static_cast<std::uint64_t>(now.count()));
  const auto hits = [&](Corrupts part) { return what == part || what == Corrupts::all; };
  const State own = random_state(*algorithm_, node.id, words());
  if (hits(Corrupts::states)) node.self = own;
  for (Port port = 0; port < node.caches.size(); ++port) {
    const State cached = random_state(*algorithm_, topology_.neighbour(node.id, port), words());
    const State carried = random_state(*algorithm_, node.id, words());
    if (hits(Corrupts::caches) && topology_.hears_on(port)) node.caches[port] = cached;
    if (hits(Corrupts::messages)) links_[topology_.link_from(node.id, port)].corrupt(now, carried);
  }
}

template <class Rules>
void Transform<Rules>::restart(Node& node, Time now, Restart how) {
  if (how == Restart::random) {
    corrupt(node, now, Corrupts::states);
    corrupt(node, now, Corrupts::caches);
  } else if (how == Restart::initial) {
    node.self = algorithm_->legitimate_start(node.id);
    for (Port port = 0; port < node.caches.size(); ++port) {
      if (topology_.hears_on(port))
        node.caches[port] = algorithm_->legitimate_start(topology_.neighbour(node.id, port));
    }
  }
}

/// For a message that leaves the cache as it was, or reaches a node that is down.
template <class Rules>
[[gnu::noinline]] void Transform<Rules>::report_repeat(auto& sink, const Node& node, Time now, Port port,
                                                       const Message& message) {
  const bool down = node.crashes > 0;
  if (down) environment_.count(&Traffic::lost_to_crashes);
  if (down && batteries_) batteries_->note_missed(node.id);
  sink.on(Repeat{now, node.id, port, message.state, message.garbled && !down && !message.discarded,
                 message.arrival()});
}

template <class Rules>
[[gnu::noinline]] bool Transform<Rules>::receive_queued(auto& sink, Node& node, Time now, Port port) {
  Link& link = links_[topology_.link_into(node.id, port)];
  if (!link.is_queued()) return false;
  link.catch_up(now);
  bool sent = false;
  for (Queue::Entry& entry : link.queue().entries()) {
    if (entry.due != now || entry.lost) continue;
    if (node.crashes > 0 || link.queue().take(entry)) {
      sent |= receive(sink, node, now, port, entry);
    } else {
      environment_.count(&Traffic::discarded);
      report_repeat(sink, node, now, port, entry);
    }
  }
  return sent;
}

template <class Rules>
std::size_t Transform<Rules>::choose_outcome(Node& node, Time now, const Outcomes& outcomes) {
  const TimedScenario& scenario = environment_.scenario();

  const auto listed = scenario.listed.coins.find({node.id, now});
  if (listed == scenario.listed.coins.end()) return toss(outcomes, scenario.seed, node.id, tosses_[node.id]++);
  if (listed->second < outcomes.size()) return listed->second;
  throw BadInput("script.coins: at " + format_duration(now) + " the rule has only " +
                 std::to_string(outcomes.size()) + " outcomes");
}

template <class Rules>
void Transform<Rules>::fit_batteries(const TimedScenario& scenario) {
  batteries_ = std::make_unique<Batteries>(scenario, links_);
  for (const Node& node : nodes_) drain_batteries(node, Time{}, /*sent=*/false);
}

template <class Rules>
[[gnu::noinline]] bool Transform<Rules>::runs_out(auto& sink, Node& node, Time now) {
  if (node.is_empty || !batteries_->is_empty(node.id, now)) return false;
  node.is_empty = true;
  const auto law =
      std::ranges::find(faults_, FaultKind::empty, [](const FaultLaw& each) { return each.fault.kind; });
  apply_fault(sink, node,
              {.at = now,
               .node = node.id,
               .kind = TimedEvent::Kind::fault_begins,
               .fault = static_cast<std::uint32_t>(law - faults_.begin())});
  return true;
}

template <class Rules>
[[gnu::noinline]] void Transform<Rules>::drain_batteries(const Node& node, Time now, bool sent) {
  batteries_->note_awake(node.id, now, node.evaluation.tokens != 0);
  if (sent) batteries_->note_sends(node.id, now);
  batteries_->look_at_receivers(node.id, now);
}

template <class Rules>
std::vector<DeviceUse> Transform<Rules>::device_uses() {
  std::vector<DeviceUse> uses;
  if (!batteries_) return uses;
  for (NodeId id = 0; id < algorithm_->real_nodes(); ++id) {
    uses.push_back(batteries_->use_of(id, environment_.scenario().duration));
    uses.back().ends_down = nodes_[algorithm_->stops_of(id).front()].crashes > 0;
  }
  return uses;
}

}  // namespace gapsim
