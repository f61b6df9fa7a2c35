#include "monitor/recovery_tracker.hpp"

namespace gapsim {

void RecoveryTracker::on_move(NodeId id) {
  for (Port port = 0; port < topology_->degree(id); ++port) {
    if (const LinkId link = topology_->link_from(id, port); out_.contains(link)) cut_off_.insert(link);
  }
}

bool RecoveryTracker::on_fault(const FaultEffect& effect, const GlobalState& state) {
  // A fault comes as one effect for each node or link that it affects.
  const Fault& fault = faults_[effect.fault].fault;
  if (fault.kind == FaultKind::empty) {
    // Several batteries may run out in one instant, and each is a fault of its own.
    const NodeId node = algorithm_->real_node(effect.node);
    if (effect.node != algorithm_->stops_of(node).front()) return true;
    effect.begins ? begin({.kind = fault.kind, .at = effect.time, .targets = {node}}) : end(effect.time, node);
    return true;
  }
  const bool begins = effect.begins;
  const bool first = std::exchange(latest_[effect.fault].at(begins ? 1 : 0), effect.time) != effect.time;
  if (first && begins) begin(occurrence_of(effect));
  if (first && !begins) end(effect.time, std::nullopt);
  if (fault.kind != FaultKind::outage || judges_live_) return true;
  if (first && !begins) outages_.add(effect.time - fault.length);
  const LinkId link = topology_->link_from(effect.node, effect.port);
  if (begins) {
    out_.insert(link);
    if (state.is_stale(topology_->receiver(link), topology_->port_of(topology_->reverse(link))))
      cut_off_.insert(link);
  } else {
    out_.extract(link);
  }
  return false;
}

Fault RecoveryTracker::occurrence_of(const FaultEffect& effect) {
  const FaultLaw& law = faults_[effect.fault];
  Fault occurrence = law.fault;
  occurrence.at = effect.time;
  if (law.random_node) occurrence.targets = {algorithm_->real_node(effect.node)};
  if (!law.random_zones) return occurrence;
  // Zones may overlap, so the node does not tell which was drawn.
  Occurrences& drawn = drawn_.try_emplace(effect.fault, law, effect.fault, seed_, never).first->second;
  while (drawn.at() < effect.time) drawn.advance();
  occurrence.zone = drawn.choice(algorithm_->real_nodes());
  occurrence.targets = drawn.targets(algorithm_->real_nodes());
  return occurrence;
}

void RecoveryTracker::begin(const Fault& fault) {
  ++recoveries_.faults;
  if (fault.kind != FaultKind::outage || judges_live_) node_faults_.add(fault.at);
  for (Observer* observer : observers_) observer->on_fault(fault);
}

void RecoveryTracker::end(Time now, std::optional<NodeId> recharged) {
  is_unsettled_ = true;
  for (Observer* observer : observers_) observer->on_fault_end(now, recharged);
}

void RecoveryTracker::Waiting::add(Time since) {
  ++count;
  since_ns += static_cast<std::uint64_t>(since.count());
  earliest = std::min(earliest, since);
}

void RecoveryTracker::on_stabilized(Time now, bool blind) {
  const bool was_unsettled = std::exchange(is_unsettled_, false);
  if (judges_live_ && (node_faults_.count > 0 || was_unsettled)) recover(RecoveryFrom::all, now);
  if (node_faults_.count > 0) recover(RecoveryFrom::node_faults, now);
  // An outage leaves the ring stabilized, but may leave it blind until the next resend.
  if (outages_.count > 0 && !(blind && any_cut_off())) recover(RecoveryFrom::outages, now);
}

void RecoveryTracker::recover(RecoveryFrom what, Time now) {
  const auto [count, since_ns, earliest] =
      std::exchange(what == RecoveryFrom::outages ? outages_ : node_faults_, {});
  recoveries_.recovered += count;
  recoveries_.total_ns += Wide{count} * static_cast<std::uint64_t>(now.count()) - since_ns;
  if (count > 0) recoveries_.longest = std::max(recoveries_.longest, now - earliest);
  for (Observer* observer : observers_) observer->on_recovery(now, what);
}

}  // namespace gapsim
