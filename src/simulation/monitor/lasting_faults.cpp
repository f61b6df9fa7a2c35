#include "monitor/lasting_faults.hpp"

#include <boost/pending/disjoint_sets.hpp>

namespace gapsim {

namespace {

Edge edge_of(const Algorithm& algorithm, LinkId link) {
  const auto [sender, receiver] = algorithm.real_ends(link);
  return std::minmax(sender, receiver);
}

}  // namespace

void LastingFaults::on(const FaultEffect& effect) {
  const Algorithm& algorithm = *scenario_->algorithm;
  const FaultLaw& law = faults_[effect.fault];
  if (law.fault.kind == FaultKind::outage) {
    const Edge edge = edge_of(algorithm, algorithm.topology().link_from(effect.node, effect.port));
    effect.begins ? void(out_.insert(edge)) : void(out_.extract(edge));
    return;
  }
  const NodeId node = algorithm.real_node(effect.node);
  effect.down ? void(down_.insert(node)) : void(down_.erase(node));
  const bool stays_empty =
      law.fault.kind == FaultKind::empty && !scenario_->device.value().of(node).harvest.gives_any();
  if (law.is_permanent() || stays_empty) dead_.insert(node);
}

std::vector<NodeId> LastingFaults::pieces() const {
  const Algorithm& algorithm = *scenario_->algorithm;
  boost::disjoint_sets_with_storage<> parts(algorithm.real_nodes());
  algorithm.topology().for_each_link([&](LinkId link) {
    const Edge edge = edge_of(algorithm, link);
    if (!out_.contains(edge) && !down_.contains(edge.first) && !down_.contains(edge.second))
      parts.union_set(edge.first, edge.second);
  });
  std::vector<NodeId> sizes(algorithm.real_nodes());
  for (NodeId node = 0; node < sizes.size(); ++node) {
    if (!down_.contains(node)) ++sizes[parts.find_set(node)];
  }
  std::erase(sizes, 0);
  std::ranges::sort(sizes, std::greater{});
  return sizes;
}

Survival LastingFaults::survival() const {
  if (down_.empty() && out_.empty()) return {};
  Survival survival{.dead = {dead_.begin(), dead_.end()}, .pieces = pieces()};
  std::ranges::set_difference(down_, dead_, std::back_inserter(survival.down));
  return survival;
}

}  // namespace gapsim
