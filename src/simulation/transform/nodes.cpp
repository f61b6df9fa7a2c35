#include "transform/nodes.hpp"

#include "environment/draw_start.hpp"
#include "states/states.hpp"

namespace gapsim {

Corruption::Corruption(const TimedScenario& scenario, NodeId node, Time now) {
  // Numbered by time, so that adding another fault to the scenario leaves this one as it was.
  RandomBits bits({scenario.seed, node, Purpose::fault_state}, static_cast<std::uint64_t>(now.count()));
  const Algorithm& algorithm = *scenario.algorithm;
  self = random_state(algorithm, node, bits());
  scenario.topology().for_each_port(node, [&](Port port) {
    caches.push_back(random_state(algorithm, scenario.topology().neighbour(node, port), bits()));
    messages.push_back(random_state(algorithm, node, bits()));
  });
}

Nodes::Nodes(const TimedScenario& scenario, const Start& start)
    : scenario_(&scenario),
      boards_(scenario),
      agenda_(scenario, start.faults),
      caches_(start.caches),
      heard_at_(scenario.timeout ? caches_.size() : 0),
      crashes_(start.faults.empty() ? 0 : start.states.size()) {
  static const TimedEvent no_event{.at = never};
  const Topology& topology = scenario.topology();
  stops_.reserve(topology.size());
  for (NodeId id = 0; id < topology.size(); ++id) {
    const LinkId first = topology.link_from(id, 0);
    const Process process(*scenario.algorithm, id, start.states[id], {&caches_[first], topology.degree(id)});
    stops_.push_back(
        {&no_event, {.process = process, .heard_at = scenario.timeout ? &heard_at_[first] : nullptr}});
    (*this)[id].start();
  }
  take_next_batch();
}

void Nodes::take_next_batch() {
  const std::span<const TimedEvent> events = agenda_.next_batch();
  for (auto event = events.rbegin(); event != events.rend(); ++event) stops_[event->node].next_event = &*event;
}

const TimedEvent* Nodes::take_event(NodeId id, Time now) {
  const TimedEvent*& next = stops_[id].next_event;
  if (next->at == now && next->kind == TimedEvent::Kind::next_batch) take_next_batch();
  return next->at == now ? next++ : nullptr;
}

void Nodes::apply_fault(NodeId id, const Fault& fault, bool begins, Time now) {
  if (fault.kind == FaultKind::outage) return;
  if (fault.kind == FaultKind::corrupt) {
    corrupt(id, fault.what, now);
    return (*this)[id].read_memory(now);
  }
  GAPSIM_EXPECTS(begins || crashes_[id] > 0);
  crashes_[id] += begins ? 1 : -1;
  if (crashes_[id] > 0) return (*this)[id].go_down(now);
  restart(id, fault.restart, now);
  (*this)[id].come_up(now);
}

void Nodes::corrupt(NodeId id, Corrupts what, Time now) {
  Process& process = memory(id).process;
  const Corruption drawn(*scenario_, id, now);
  if (covers(what, Corrupts::states)) process.self = drawn.self;
  for (Port port = 0; covers(what, Corrupts::caches) && port < drawn.caches.size(); ++port) {
    if (!scenario_->topology().hears_on(port)) continue;
    // A cache that a fault brings back has its whole time-out before it.
    if (process.caches[port] == absent) (*this)[id].hear(now, port);
    process.caches[port] = drawn.caches[port];
  }
}

void Nodes::restart(NodeId id, Restart how, Time now) {
  const Algorithm& algorithm = *scenario_->algorithm;
  const Topology& topology = algorithm.topology();
  Process& process = memory(id).process;
  if (how == Restart::random) corrupt(id, Corrupts::all, now);
  if (how == Restart::initial || how == Restart::blank) {
    const auto state_of = [&](NodeId node) {
      return how == Restart::blank ? blank_state(algorithm, node) : algorithm.legitimate_start(node);
    };
    process.self = state_of(id);
    topology.for_each_port(id, [&](Port port) {
      if (topology.hears_on(port)) process.caches[port] = state_of(topology.neighbour(id, port));
    });
  }
  if (scenario_->timeout && (how == Restart::blank || algorithm.declared().restart_clears_caches))
    std::ranges::fill(process.caches, absent);
}

void Nodes::mark_states(const StateTable::Mark& mark) const {
  std::ranges::for_each(caches_, mark);
  for (const Stop& stop : stops_) mark(stop.memory.process.self);
}

}  // namespace gapsim
