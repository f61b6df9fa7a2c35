#include "results/node_intervals.hpp"

#include <utility>

#include "environment/draw_start.hpp"

namespace gapsim {

NodeIntervals::NodeIntervals(const TimedScenario& scenario)
    : scenario_(&scenario),
      algorithm_(scenario.algorithm.get()),
      down_since_(algorithm_->real_nodes(), never),
      holding_since_(algorithm_->real_nodes(), never) {
  if (!scenario.timeout) return;
  for (const State cached : draw_start(scenario).caches)
    absent_since_.push_back(cached == absent ? Time{} : never);
}

void NodeIntervals::follow(Time& since, bool lasts, NodeInterval interval) {
  if (lasts == (since != never)) return;
  interval.from = std::exchange(since, lasts ? interval.to : never);
  if (interval.kind == NodeInterval::Kind::waking)
    interval.to = interval.from == Time{}
                      ? Time{}
                      : std::min(interval.to, interval.from + scenario_->wake_up(interval.node));
  if (interval.from < interval.to) add(interval);
}

void NodeIntervals::follow_cache(Time now, NodeId node, Port port, bool is_absent) {
  if (absent_since_.empty()) return;
  const Topology& topology = algorithm_->topology();
  follow(absent_since_[topology.link_from(node, port)], is_absent,
         {.node = node,
          .kind = NodeInterval::Kind::misses_neighbour,
          .to = now,
          .neighbour = topology.neighbour(node, port)});
}

void NodeIntervals::on_cache_update(const CacheUpdate& update, const View& /*view*/) {
  follow_cache(update.time, update.node, update.port, update.state == absent);
}

void NodeIntervals::on_fault_effect(const FaultEffect& effect, const View& view) {
  const NodeId node = algorithm_->real_node(effect.node);
  follow(down_since_[node], effect.down, {.node = node, .kind = NodeInterval::Kind::down, .to = effect.time});
  for (Port port = 0; port < view.neighbours.size(); ++port)
    follow_cache(effect.time, effect.node, port, view.neighbours[port] == absent && !effect.down);
}

void NodeIntervals::on_tokens(Time now, NodeId node, TokenSet tokens) {
  follow(holding_since_[node], tokens != 0, {.node = node, .kind = NodeInterval::Kind::waking, .to = now});
}

void NodeIntervals::on_end(Time end) {
  for (NodeId node = 0; node < down_since_.size(); ++node) {
    follow(down_since_[node], false, {.node = node, .kind = NodeInterval::Kind::down, .to = end});
    on_tokens(end, node, 0);
  }
  const Topology& topology = algorithm_->topology();
  for (LinkId cache = 0; cache < absent_since_.size(); ++cache)
    follow_cache(end, topology.sender(cache), topology.port_of(cache), false);
}

}  // namespace gapsim
