// Replays the logs of a run side by side, and tells the monitor what an engine would.
#include <deque>
#include <utility>

#include "field/loopback/loopback.hpp"
#include "gapsim/node/frame_order.hpp"
#include "monitor/monitor.hpp"

namespace gapsim {
namespace {

class LogFollower {
 public:
  LogFollower(const TimedScenario& scenario, const Start& start, const DeviceLogs& logs, Monitor& monitor)
      : scenario_(&scenario),
        topology_(&scenario.topology()),
        start_(&start),
        monitor_(&monitor),
        nodes_(start.states.size()),
        caches_(start.caches),
        to_arrive_(topology_->port_count()),
        uses_(start.states.size()) {
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      nodes_[id].state = start.states[id];
      const auto own = std::span(caches_).subspan(topology_->link_from(id, 0), topology_->degree(id));
      nodes_[id].tokens = scenario.algorithm->tokens({id, start.states[id], own});
      for (const LogRow& row : logs.rows[id]) {
        if (row.event != LogEvent::hears) continue;
        const NodeStep step = read_step(*scenario.algorithm, id, row.event, row.detail);
        to_arrive_[topology_->link_into(id, step.port)].push_back(step);
      }
    }
    topology_->for_each_link([&](LinkId link) { tell_backlog(link, Time{}); });
  }

  void take(NodeId id, Time now, const LogRow& row) {
    Followed& node = nodes_[id];
    if (row.event == LogEvent::boot) {
      node.replay.emplace(*scenario_, id, row);
      node.booted_at = now;
      return;
    }
    node.replay->take(row);
    if (is_step(row.event)) tell_step(id, now, node.replay->step(), node.replay->effects());
  }

  /// The boot that it brings has been taken already.
  void take(const TimedEvent& event) {
    const NodeId id = event.node;
    Followed& node = nodes_[id];
    const bool begins = event.kind == TimedEvent::Kind::fault_begins;
    pass_time(id, event.at);
    if (start_->faults[event.fault].fault.kind == FaultKind::crash) {
      node.crashes += begins ? 1 : -1;
      if (start_->faults[event.fault].removes_nodes()) node.removals += begins ? 1 : -1;
      node.is_down = node.crashes > 0 || node.booted_at != event.at;
      node.tokens = 0;
      if (!node.is_down) read_memory(id);
    }
    topology_->for_each_port(id, [&](Port port) {
      monitor_->on(CacheFault{event.at, id, port, caches_[topology_->link_from(id, port)]});
    });
    tell_backlogs(id, event.at);
    monitor_->on(
        FaultEffect{event.at, id, event.port, event.fault, begins, node.state, node.tokens, node.is_down});
  }

  RunTotals totals(const Traffic& traffic) {
    RunTotals totals{traffic};
    topology_->for_each_link([&](LinkId link) {
      const Followed& sender = nodes_[topology_->sender(link)];
      totals.traffic.update_lost |= caches_[topology_->reverse(link)] != sender.state &&
                                    sender.sent_with_state.has_value() &&
                                    sender.sent_with_state != sender.last_sent;
    });
    for (NodeId id = 0; scenario_->device && id < nodes_.size(); ++id) {
      const Device& device = scenario_->device->of(id);
      const Time end = scenario_->duration;
      pass_time(id, end);
      DeviceUse& use = totals.devices.emplace_back(uses_[id]);
      use.ends_awake = nodes_[id].tokens != 0;
      use.ends_down = nodes_[id].is_down;
      if (device.on_mains) continue;
      use.lowest_charge = use.last_charge = 1 - device.joules(use, end) / device.battery_joules;
      totals.charges.push_back({Time{}, id});
      totals.charges.push_back({end, id, use.last_charge, use.last_charge});
    }
    return totals;
  }

 private:
  struct Followed {
    std::optional<LogReplay> replay;
    State state = 0;
    TokenSet tokens = 0;
    Time counted_until{};
    int crashes = 0;
    int removals = 0;  ///< Those of them in which it is not there, and so draws no power.
    bool is_down = false;
    Time booted_at = never;
    node::FrameNumber last_sent{.boot = 1};
    std::optional<node::FrameNumber> sent_with_state;  ///< The first frame that had its present state.
  };

  void pass_time(NodeId id, Time now) {
    const Time length = now - std::exchange(nodes_[id].counted_until, now);
    if (nodes_[id].tokens != 0) uses_[id].awake += length;
    if (nodes_[id].removals > 0) uses_[id].off_for += length;
  }

  void read_memory(NodeId id) {
    const Process& process = nodes_[id].replay->station().process();
    set_state(id, process.self);
    nodes_[id].tokens = process.evaluation.tokens;
    std::ranges::copy(process.caches, caches_.begin() + topology_->link_from(id, 0));
  }

  void set_state(NodeId id, State state) {
    if (std::exchange(nodes_[id].state, state) != state) nodes_[id].sent_with_state.reset();
  }

  void tell_step(NodeId id, Time now, const NodeStep& step, const node::Effects& effects) {
    Followed& node = nodes_[id];
    pass_time(id, now);
    if (step.kind == NodeStep::Kind::hears) {
      tell_arrival(id, now, step, effects);
    } else if (effects.cache_changed) {
      monitor_->on(
          CacheUpdate{now, id, effects.port, absent, effects.tokens, false, false, Arrival::leaves_backlog});
    }
    if (effects.charge_changed) {
      set_state(id, scenario_->algorithm->with_charge(node.state, effects.charge));
      tell_backlogs(id, now);
      monitor_->on(NewCharge{now, id, node.state, effects.tokens});
    }
    read_memory(id);
    if (effects.rule != 0) {
      tell_backlogs(id, now);
      monitor_->on(Move{now, id, node.state, effects.rule, node.tokens, effects.had_choice});
    }
    if (!step.sent) return;
    node.last_sent = {node.replay->boot().number, *step.sent};
    if (!node.sent_with_state) node.sent_with_state = node.last_sent;
    topology_->for_each_output(id, [&](Port) { ++uses_[id].sent; });
  }

  void tell_arrival(NodeId id, Time now, const NodeStep& step, const node::Effects& effects) {
    const LinkId link = topology_->link_into(id, step.port);
    const Followed& sender = nodes_[topology_->sender(link)];
    ++uses_[id].received;
    to_arrive_[link].pop_front();
    tell_backlog(link, now);
    const bool after_loss = step.heard == sender.state && sender.sent_with_state != step.frame;
    if (effects.cache_changed) {
      monitor_->on(CacheUpdate{now, id, step.port, step.heard, effects.tokens, after_loss, false,
                               Arrival::leaves_backlog});
    } else {
      monitor_->on(Repeat{now, id, step.port, step.heard, false, Arrival::leaves_backlog});
    }
  }

  void tell_backlogs(NodeId id, Time now) {
    topology_->for_each_output(id, [&](Port port) { tell_backlog(topology_->link_from(id, port), now); });
  }

  /// The receiver's log says which of the frames that have been sent are still to arrive.
  void tell_backlog(LinkId link, Time now) {
    const Followed& sender = nodes_[topology_->sender(link)];
    const bool is_gone = sender.is_down && scenario_->timeout;
    std::uint16_t outdated = 0;
    for (const NodeStep& step : to_arrive_[link]) {
      if (node::is_after(step.frame, sender.last_sent)) break;
      if (is_gone || step.heard != sender.state) ++outdated;
    }
    monitor_->on(Backlog{now, topology_->sender(link), topology_->port_of(link), outdated});
  }

  const TimedScenario* scenario_;
  const Topology* topology_;
  const Start* start_;
  Monitor* monitor_;
  std::vector<Followed> nodes_;
  std::vector<State> caches_;
  std::vector<std::deque<NodeStep>> to_arrive_;  ///< By link.
  std::vector<DeviceUse> uses_;
};

}  // namespace

Summary follow_logs(const TimedScenario& scenario, const Start& start, const DeviceLogs& logs, Time epoch,
                    const Traffic& traffic, const RunOptions& options) {
  std::vector<std::pair<const LogRow*, NodeId>> rows;
  for (NodeId id = 0; id < logs.rows.size(); ++id) {
    for (const LogRow& row : logs.rows[id]) rows.emplace_back(&row, id);
  }
  std::ranges::stable_sort(rows, {}, [](const auto& row) { return row.first->time; });

  MonitorOptions in_full = options.monitor;
  in_full.without = mapped(all_shortcuts, &NamedShortcut::member);
  Monitor monitor(scenario, start, options.observers, in_full);
  LogFollower follower(scenario, start, logs, monitor);
  const Timetable timetable(scenario, start);
  auto event = timetable.events.begin();
  const auto take_events_before = [&](Time time) {
    for (; event != timetable.events.end() && event->at < time; ++event) follower.take(*event);
  };
  for (const auto& [row, id] : rows) {
    throw_if_interrupted();
    take_events_before(row->time - epoch);
    follower.take(id, row->time - epoch, *row);
  }
  take_events_before(never);
  return monitor.finish(follower.totals(traffic));
}

}  // namespace gapsim
