#include "environment/agenda.hpp"

namespace gapsim {
namespace {

/// Every node wakes at the end of a batch, so each should have much more to do than that.
constexpr double occurrences_a_node = 16;

}  // namespace

Agenda::Agenda(const TimedScenario& scenario, std::span<const FaultLaw> faults)
    : algorithm_(scenario.algorithm.get()), topology_(&scenario.topology()) {
  double occurrences_a_second = 0;
  for (std::uint32_t number = 0; number < faults.size(); ++number) {
    const FaultLaw& law = faults[number];
    const Occurrences first(law, number, scenario.seed, scenario.duration);
    if (law.mean_interval) {
      occurrences_a_second += law.breadth(topology_->size()) / in_seconds(*law.mean_interval);
      beginnings_.push_back(first);
    } else {
      if (first.at() != never) add(first, TimedEvent::Kind::fault_begins, fixed_);
      if (first.ends() != never) add(first, TimedEvent::Kind::fault_ends, fixed_);
    }
  }
  endings_ = beginnings_;
  if (!beginnings_.empty())
    length_ =
        std::max(Time{1}, round_to_time(occurrences_a_node * topology_->size() / occurrences_a_second * 1e9));
  fixed_.insert(fixed_.end(), scenario.listed.events.begin(), scenario.listed.events.end());
  std::ranges::stable_sort(fixed_, {}, &TimedEvent::at);
  std::ranges::reverse(fixed_);
}

void Agenda::add(const Occurrences& occurrence, TimedEvent::Kind kind, std::vector<TimedEvent>& events) const {
  TimedEvent event{.at = kind == TimedEvent::Kind::fault_begins ? occurrence.at() : occurrence.ends(),
                   .kind = kind,
                   .fault = occurrence.number()};
  for (const std::uint32_t target : occurrence.targets(algorithm_->real_nodes())) {
    const bool of_link = occurrence.law().fault.kind == FaultKind::outage;
    if (of_link) event.port = topology_->port_of(target);
    for (const NodeId id : of_link ? std::vector{topology_->sender(target)} : algorithm_->stops_of(target)) {
      event.node = id;
      events.push_back(event);
    }
  }
}

std::span<const TimedEvent> Agenda::next_batch() {
  if (fixed_.empty() && beginnings_.empty()) return {};
  until_ += length_;
  batch_.clear();
  for (; !fixed_.empty() && fixed_.back().at < until_; fixed_.pop_back()) batch_.push_back(fixed_.back());
  for (Occurrences& each : endings_) {
    for (; each.ends() < until_; each.advance()) add(each, TimedEvent::Kind::fault_ends, batch_);
  }
  for (Occurrences& each : beginnings_) {
    for (; each.at() < until_; each.advance()) add(each, TimedEvent::Kind::fault_begins, batch_);
  }
  for (NodeId id = 0; id < topology_->size(); ++id)
    batch_.push_back({.at = until_, .node = id, .kind = TimedEvent::Kind::next_batch});
  // In one instant, faults go in the order of the scenario, and then the listed events.
  std::ranges::stable_sort(batch_, {}, [](const TimedEvent& event) {
    return std::tuple(event.node, event.at, event.is_listed(), event.fault);
  });
  return batch_;
}

}  // namespace gapsim
