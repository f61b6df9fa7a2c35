#include "field/loopback/relay.hpp"

#include "system/lists.hpp"

namespace gapsim {

Relay::Relay(const TimedScenario& scenario, const Start& start)
    : scenario_(&scenario),
      environment_(scenario, start.faults),
      carriers_(scenario.topology().port_count()),
      is_down_(scenario.topology().size(), true) {
  const Endpoint any_port = Endpoint::of("127.0.0.1", 0).value();
  for (NodeId id = 0; id < scenario.topology().size(); ++id) {
    own_.emplace_back(any_port);
    fronts_.emplace_back(any_port);
  }
  scenario.topology().for_each_link([&](LinkId id) { carriers_[id].link = Link(environment_, id, 0); });
}

std::map<NodeId, Endpoint> Relay::peers() const {
  std::map<NodeId, Endpoint> peers;
  for (NodeId id = 0; id < fronts_.size(); ++id) peers[id] = fronts_[id].endpoint();
  return peers;
}

void Relay::inject(const Start::InFlight& message, Datagram datagram) {
  Carrier& carrier = carriers_[message.link];
  const std::uint64_t before = carrier.link.sent();
  carrier.newest = std::move(datagram);
  carrier.link.inject({.entered = Time{}, .due = message.delay});
  follow(message.link, before);
}

void Relay::set_down(NodeId id, bool is_down) {
  is_down_[id] = is_down;
  if (!is_down) return;
  while (own_[id].receive()) environment_.count(&Traffic::lost_to_crashes);
  const Topology& topology = scenario_->topology();
  topology.for_each_output(id,
                           [&](Port port) { carriers_[topology.link_from(id, port)].link.drop_deferred(); });
}

void Relay::carry(Time now) {
  const Topology& topology = scenario_->topology();
  topology.for_each_link([&](LinkId id) {
    Link& link = carriers_[id].link;
    const std::uint64_t before = link.sent();
    if (link.busy_until() < now) link.free();
    follow(id, before);
  });
  for (NodeId receiver = 0; receiver < fronts_.size(); ++receiver) {
    while (auto received = fronts_[receiver].receive()) {
      const auto sender = std::ranges::find(own_, received->second, &Socket::endpoint);
      if (sender == own_.end()) continue;
      const LinkId id = topology.link_between(static_cast<NodeId>(sender - own_.begin()), receiver).value();
      const std::uint64_t before = carriers_[id].link.sent();
      carriers_[id].newest = std::move(received->first);
      carriers_[id].link.send(now);
      follow(id, before);
    }
  }
  for (; !under_way_.empty() && under_way_.begin()->first <= now; under_way_.erase(under_way_.begin()))
    pass_on(under_way_.begin()->second);
}

void Relay::follow(LinkId id, std::uint64_t sent_before) {
  const Link& link = carriers_[id].link;
  if (link.sent() == sent_before) return;
  const Message& message = link.is_queued() ? link.queue().entries().back() : link.message();
  if (!message.is_lost()) under_way_.emplace(message.due, UnderWay{id, link.sent(), carriers_[id].newest});
}

void Relay::pass_on(const UnderWay& message) {
  const NodeId receiver = scenario_->topology().receiver(message.link);
  if (is_down_[receiver]) return environment_.count(&Traffic::lost_to_crashes);
  // The node itself refuses one that was overtaken.
  std::uint64_t& newest = carriers_[message.link].newest_passed;
  if (message.number < newest) environment_.count(&Traffic::discarded);
  newest = std::max(newest, message.number);
  fronts_[receiver].send(message.datagram, own_[receiver].endpoint());
}

Time Relay::next_due() const {
  Time next = under_way_.empty() ? never : under_way_.begin()->first;
  for (const Carrier& carrier : carriers_) {
    if (carrier.link.pending()) next = std::min(next, carrier.link.busy_until() + Time{1});
  }
  return next;
}

void Relay::wait(Time most) {
  std::vector<pollfd> sockets = mapped(fronts_, &Socket::readable);
  wait_for(sockets, most);
}

Traffic Relay::totals() const {
  Traffic traffic = environment_.totals();
  scenario_->topology().for_each_link(
      [&](LinkId id) { carriers_[id].link.add_totals(scenario_->duration, traffic); });
  return traffic;
}

}  // namespace gapsim
