// A counterexample as a scenario that both engines replay, and back.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "environment/draw_start.hpp"
#include "results/check_files.hpp"
#include "states/states.hpp"

namespace gapsim {
namespace {

std::string time_of(std::size_t event) { return format_duration(std::chrono::milliseconds{event}); }

/// By number, unless its network's file makes that ambiguous.
Json real_node_json(const Algorithm& algorithm, NodeId node) {
  const bool is_ambiguous = algorithm.site() != nullptr && algorithm.site()->numbers_are_ambiguous;
  return is_ambiguous ? Json(algorithm.name_of(node)) : Json(node);
}

Json stop_json(const Algorithm& algorithm, NodeId stop) {
  return algorithm.on_tour() ? Json(stop) : real_node_json(algorithm, stop);
}

Json start_json(const Algorithm& algorithm, const Snapshot& start) {
  const Topology& topology = algorithm.topology();
  Json json{{"states", format_configuration(algorithm, start.states)},
            {"caches", Json::array()},
            {"messages", Json::array()}};
  topology.for_each_link([&](LinkId link) {
    const auto on_link = [&](State state) {
      return Json{{"from", stop_json(algorithm, topology.sender(link))},
                  {"to", stop_json(algorithm, topology.receiver(link))},
                  {"state", format_state(algorithm, state)}};
    };
    json["caches"].push_back(on_link(start.caches[topology.reverse(link)]));
    for (const State state : start.links[link]) json["messages"].push_back(on_link(state));
  });
  return json;
}

/// It heads the chart, which must not blame an algorithm for what takes links that reorder.
std::string replay_name(const CheckSubject& subject, const Counterexample& counterexample) {
  const std::string instance = describe_instance(subject.instance.algorithm());
  const bool reorders = subject.messaging().capacity > 1 && subject.messaging().order == Order::any;
  const std::string_view links = reorders ? ", where links reorder" : "";
  return counterexample.loop > 0
             ? fmt::format("A fair run of {} that never settles{}", instance, links)
             : fmt::format("A {}run of {} to a failure: {}{}", counterexample.is_shortest ? "shortest " : "",
                           instance, counterexample.failure, links);
}

/// Nothing but the listed events may happen, whatever the algorithm's defaults are.
Json keys_of_model(const UntimedModel& model, std::size_t events) {
  const Messaging& messaging = model.messaging;
  Json keys{{"duration", time_of(events + 2)}, {"send", "scripted"}};
  if (model.algorithm->declared().periods.hold > 0) keys["hold"] = "0ms";
  if (model.has_absence()) keys["timeout"] = format_duration(std::chrono::minutes{events / 60'000 + 2});
  if (messaging.capacity > 1)
    keys["links"] = {{"capacity", messaging.capacity}, {"order", name_of(messaging.order)}};
  return keys;
}

/// A fault for each crash, which lasts until its restart.
Json crashes_json(const UntimedModel& model, std::span<const Event> events) {
  const Algorithm& algorithm = *model.algorithm;
  Json faults = Json::array();
  std::map<NodeId, std::pair<std::size_t, std::size_t>>
      last;  // By real node: the fault's place, and its event.
  for (std::size_t number = 1; number <= events.size(); ++number) {
    const NodeId node = algorithm.real_node(events[number - 1].node);
    if (events[number - 1].kind == Event::Kind::crash) {
      last[node] = {faults.size(), number};
      faults.push_back({{"at", time_of(number)},
                        {"kind", "crash"},
                        {"nodes", Json::array({real_node_json(algorithm, node)})}});
    } else if (events[number - 1].kind == Event::Kind::restart) {
      const auto [place, since] = last.at(node);
      faults[place].update({{"for", time_of(number - since)}, {"restart", name_of(model.messaging.restart)}});
    }
  }
  return faults;
}

}  // namespace

/// Event i happens at i ms, and the run goes on for a while after the last so that the failure lasts.
Json replay_scenario(const CheckSubject& subject, const Counterexample& counterexample) {
  const Algorithm& algorithm = subject.instance.algorithm();
  const Topology& topology = algorithm.topology();
  Json scenario{{"format_version", format_version},
                {"name", replay_name(subject, counterexample)},
                {"description", "Found by gapsim check. Event number i happens at i ms."}};
  scenario.update(instance_keys(subject.instance));
  const UntimedModel model{&algorithm, subject.messaging()};
  scenario.update(keys_of_model(model, counterexample.events.size()));
  if (const Json crashes = crashes_json(model, counterexample.events); !crashes.empty())
    scenario["faults"] = crashes;

  // For each link and message: where its delay goes, and when it was sent.
  std::map<LinkId, std::vector<std::pair<Json::json_pointer, std::size_t>>> sent;
  if (counterexample.start) {
    scenario["start"] = start_json(algorithm, *counterexample.start);
    // Those that no event delivers outlast the run.
    const Json duration = scenario["duration"];
    for (Json& message : scenario["start"]["messages"]) message["delay"] = duration;
  }
  for (std::size_t link = 0, place = 0; counterexample.start && link < topology.port_count(); ++link) {
    for (std::size_t slot = 0; slot < counterexample.start->links[link].size(); ++slot)
      sent[static_cast<LinkId>(link)].emplace_back(Json::json_pointer("/start/messages") / place++, 0);
  }
  scenario["script"] = {{"sends", Json::array()}};
  Json& script = scenario["script"];
  if (subject.messaging().with_hold) script["moves"] = Json::array();
  for (std::size_t number = 1; number <= counterexample.events.size(); ++number) {
    const auto& [kind, node, port, message, outcome] = counterexample.events[number - 1];
    if (kind == Event::Kind::send) {
      sent[topology.link_from(node, port)].emplace_back(
          Json::json_pointer("/script/sends") / script["sends"].size(), number);
      script["sends"].push_back({{"at", time_of(number)},
                                 {"from", stop_json(algorithm, node)},
                                 {"to", stop_json(algorithm, topology.neighbour(node, port))},
                                 {"delay", nullptr},
                                 {"lost", false}});
    } else if (kind == Event::Kind::delivery) {
      const auto& [place, at] = sent.at(topology.link_into(node, port)).at(message);
      scenario[place]["delay"] = time_of(number - at);
    } else if (kind == Event::Kind::expiry) {
      script["expiries"].push_back({{"at", time_of(number)},
                                    {"from", stop_json(algorithm, topology.neighbour(node, port))},
                                    {"to", stop_json(algorithm, node)}});
    } else if (kind == Event::Kind::rule) {
      script["moves"].push_back({{"at", time_of(number)}, {"node", stop_json(algorithm, node)}});
    }
    if (outcome)
      script["coins"].push_back(
          {{"at", time_of(number)}, {"node", stop_json(algorithm, node)}, {"outcome", *outcome + 1}});
  }
  return scenario;
}

Counterexample counterexample_in(const TimedScenario& replay, std::string_view failure, std::size_t loop) {
  const Topology& topology = replay.topology();
  const Start start = draw_start(replay);
  Snapshot snapshot{start.states, start.caches, std::vector<std::vector<State>>(topology.port_count())};
  std::map<Time, Event> by_time;
  std::vector<std::size_t> sent(topology.port_count());
  const auto add_delivery = [&](LinkId link, Time due) {
    const std::size_t number = sent[link]++;
    if (due < replay.duration)
      by_time[due] = {Event::Kind::delivery, topology.receiver(link), topology.port_of(topology.reverse(link)),
                      number};
  };
  for (const Start::InFlight& message : start.messages) {
    snapshot.links[message.link].push_back(message.state);
    add_delivery(message.link, message.delay);
  }
  for (const TimedEvent& event : replay.listed.events) {
    const Event::Kind other = event.kind == TimedEvent::Kind::expiry ? Event::Kind::expiry : Event::Kind::rule;
    by_time[event.at] = {event.delay ? Event::Kind::send : other, event.node,
                         event.kind == TimedEvent::Kind::move ? 0 : event.port};
    if (event.delay) add_delivery(topology.link_from(event.node, event.port), event.at + *event.delay);
  }
  for (const FaultLaw& law : replay.faults) {
    const NodeId stop = replay.algorithm->stops_of(law.fault.targets.at(0)).front();
    by_time[law.fault.at] = {Event::Kind::crash, stop};
    if (law.fault.length != never) by_time[law.fault.at + law.fault.length] = {Event::Kind::restart, stop};
  }
  for (const auto& [when, outcome] : replay.listed.coins) by_time[when.second].outcome = outcome;
  const bool is_usual = loop == 0 && start.states == legitimate_configuration(*replay.algorithm);
  Counterexample run{failure, {}, !is_usual ? std::optional(snapshot) : std::nullopt, loop};
  for (const auto& [time, event] : by_time) run.events.push_back(event);
  return run;
}

}  // namespace gapsim
