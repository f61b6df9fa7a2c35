#include <fmt/format.h>

#include "scenario/sections.hpp"

namespace gapsim {
namespace {

void read_sends(const Field& list, const TimedScenario& scenario, EventList& listed) {
  const Algorithm* algorithm = scenario.algorithm.get();
  std::map<std::pair<LinkId, Time>, std::pair<Time, Field>> busy;  // By link and start: the end, and the send.
  for (const Field& item : list.items(R"(a list such as [{"at": "1ms", "from": 0, "to": 1}])")) {
    const std::optional<Time> at = item["at"].duration(any_duration);
    const std::optional<LinkId> link = read_link(item, algorithm);
    const std::optional<Time> delay =
        item["delay"].given() ? item["delay"].duration(positive_duration) : std::nullopt;
    const std::optional<bool> lost = item["lost"].given() ? item["lost"].boolean(false) : std::nullopt;
    if (!at || !link) continue;
    listed.events.push_back({*at, algorithm->topology().sender(*link), TimedEvent::Kind::send,
                             algorithm->topology().port_of(*link), delay, lost});
    if (!busy.try_emplace({*link, *at},
                          *at + (scenario.law_of(*link).queues() ? Time{} : delay.value_or(Time{})), item)
             .second)
      item.refuse("its link has another send at that time");
  }
  for (auto send = busy.begin(); send != busy.end() && std::next(send) != busy.end(); ++send) {
    const auto& [next, next_send] = *std::next(send);
    if (const Time until = send->second.first; next.first == send->first.first && next.second <= until) {
      next_send.second.refuse(fmt::format("its link is busy with {} up to and including {}",
                                          send->second.second.key(), format_duration(until)));
    }
  }
}

void read_expiries(const Field& list, const TimedScenario& scenario, EventList& listed) {
  if (scenario.algorithm && !scenario.timeout) list.refuse("a cache can expire only if there is a `timeout`");
  for (const Field& item : list.items(R"(a list such as [{"at": "5ms", "from": 0, "to": 1}])")) {
    const std::optional<Time> at = item["at"].duration(any_duration);
    const std::optional<LinkId> link = read_link(item, scenario.algorithm.get());
    if (!at || !link) continue;
    const Topology& topology = scenario.topology();
    listed.events.push_back(
        {*at, topology.receiver(*link), TimedEvent::Kind::expiry, topology.port_of(topology.reverse(*link))});
  }
}

}  // namespace

EventList read_event_list(const Field& field, const TimedScenario& scenario) {
  const Algorithm* algorithm = scenario.algorithm.get();
  EventList listed;
  if (!field.given()) return listed;
  field.resolve_object({});
  read_sends(field["sends"], scenario, listed);
  if (field["expiries"].given()) read_expiries(field["expiries"], scenario, listed);
  listed.lists_moves = field["moves"].given();
  for (const Field& item : field["moves"].items(R"(a list such as [{"at": "3ms", "node": 1}])")) {
    const std::optional<Time> at = item["at"].duration(any_duration);
    const std::optional<NodeId> node = read_stop(item["node"], algorithm);
    if (at && node) listed.events.push_back({*at, *node, TimedEvent::Kind::move});
  }
  for (const Field& item : field["coins"].items(R"(a list such as [{"at": "3ms", "node": 1, "outcome": 2}])")) {
    const std::optional<Time> at = item["at"].duration(any_duration);
    const std::optional<NodeId> node = read_stop(item["node"], algorithm);
    if (const auto outcome = item["outcome"].whole({1, 255}); outcome && at && node)
      listed.coins[{*node, *at}] = *outcome - 1;
  }
  return listed;
}

}  // namespace gapsim
