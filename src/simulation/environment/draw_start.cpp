#include "environment/draw_start.hpp"

#include "environment/environment.hpp"
#include "states/states.hpp"

namespace gapsim {

State random_state(const Algorithm& algorithm, NodeId id, std::uint64_t word) {
  const std::vector<Variable>& variables = algorithm.declared().variables;
  if (algorithm.table() == nullptr && !algorithm.declared().has_lists())
    return nth_state(algorithm, id, uniform_below(state_count(algorithm, id), word));
  RandomBits bits({word, id, Purpose::start_state}, 0);
  Values values(variables.size());
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const Domain domain = algorithm.domain(id, v);
    const bool is_list = variables[v].is_list();
    values[v] = is_list ? domain.shortest + uniform_below(domain.longest - domain.shortest + 1, bits())
                        : uniform_below(domain.size, bits());
    for (std::uint64_t item = 0; is_list && item < values[v]; ++item)
      values.push_back(uniform_below(domain.size, bits()));
  }
  return state_with(algorithm, id, values).value();
}

Configuration draw_states(const Algorithm& algorithm, const StartLaw& law, Seed seed) {
  if (!law.random_states && law.states.empty()) return legitimate_configuration(algorithm);
  Configuration states(algorithm.n());
  for (NodeId id = 0; id < states.size(); ++id) {
    const StateOrRandom given = law.random_states ? std::nullopt : law.states[id];
    states[id] =
        given ? *given : random_state(algorithm, id, Stream{seed, id, Purpose::start_state}.block(0).first);
  }
  return states;
}

/// Nobody has heard of what is down or out from time 0.
static void leave_out_absentees(const TimedScenario& scenario, Start& start) {
  const Topology& topology = scenario.topology();
  for (std::uint32_t number = 0; number < scenario.faults.size(); ++number) {
    const Occurrences first(scenario.faults[number], number, scenario.seed, scenario.duration);
    const FaultKind kind = first.law().fault.kind;
    if (first.at() != Time{} || kind == FaultKind::corrupt) continue;
    for (const std::uint32_t target : first.targets(topology.size())) {
      if (kind == FaultKind::outage) start.caches[topology.reverse(target)] = absent;
      if (kind == FaultKind::crash)
        topology.for_each_port(target,
                               [&](Port port) { start.caches[topology.link_into(target, port)] = absent; });
    }
  }
}

Charge first_charge(const TimedScenario& scenario, NodeId stop) {
  if (!scenario.device) return node::on_mains;
  const Device& device = scenario.device->of(scenario.algorithm->real_node(stop));
  if (device.on_mains) return node::on_mains;
  return device.battery_joules > 0 ? node::full_charge : 0;
}

Start draw_start(const TimedScenario& scenario) {
  const Algorithm& algorithm = *scenario.algorithm;
  const Topology& topology = algorithm.topology();
  const StartLaw& law = scenario.start;

  Start start{.states = draw_states(algorithm, law, scenario.seed), .faults = scenario.faults};
  for (NodeId id = 0; algorithm.declared().battery_variable && id < algorithm.n(); ++id)
    start.states[id] = algorithm.with_charge(start.states[id], first_charge(scenario, id));
  if (scenario.device)
    start.faults.push_back({{.kind = FaultKind::empty, .at = never, .restart = Restart::blank}});
  for (LinkId link = 0; link < topology.port_count(); ++link)
    start.caches.push_back(start.states[topology.receiver(link)]);

  const auto resolve = [&](const StartLaw::OnLink& given, Purpose purpose) {
    if (given.state) return *given.state;
    return random_state(algorithm, topology.sender(given.link),
                        Stream{scenario.seed, given.link, purpose}.block(0).second);
  };
  const auto set_cache = [&](const StartLaw::OnLink& given) {
    start.caches[topology.reverse(given.link)] = resolve(given, Purpose::start_cache);
  };
  const auto add_message = [&](const StartLaw::OnLink& given) {
    const Time drawn =
        scenario.law_of(given.link).delay->draw({scenario.seed, given.link, Purpose::start_message}, 0);
    const Time delay = Conditions(scenario, given.link).apply(Draw::of(drawn, false), Time{}, 0).delay();
    start.messages.push_back({given.link, resolve(given, Purpose::start_message), given.delay.value_or(delay)});
  };

  topology.for_each_link([&](LinkId link) {
    if (law.random_caches) set_cache({link, std::nullopt});
    if (law.random_messages) add_message({link, std::nullopt});
  });
  for (const auto& given : law.caches) set_cache(given);
  for (const auto& given : law.messages) add_message(given);

  if (scenario.timeout) leave_out_absentees(scenario, start);

  Outages outages(start.faults, scenario.seed, scenario.duration);
  for (Start::InFlight& message : start.messages)
    message.cut_off = !scenario.platform && outages.meet(message.link, Time{}, message.delay);
  return start;
}

}  // namespace gapsim
