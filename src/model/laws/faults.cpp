#include "laws/faults.hpp"

#include "system/lists.hpp"

namespace gapsim {

std::vector<std::uint32_t> FaultLaw::targets(std::uint32_t choice, NodeId nodes) const {
  if (random_zones) return (*random_zones)[choice].nodes;
  if (random_node) return {choice};
  return fault.everywhere && !fault.is_jam() ? numbers_below(nodes) : fault.targets;
}

double FaultLaw::breadth(NodeId nodes) const {
  if (!random_zones) return std::max(1.0, static_cast<double>(targets(0, nodes).size()));
  double members = 0;
  for (const Zone& zone : *random_zones) members += static_cast<double>(zone.nodes.size());
  return members / random_zones->size();
}

Occurrences::Occurrences(const FaultLaw& law, std::uint32_t number, Seed seed, Time end)
    : law_(&law),
      stream_{seed, number, Purpose::fault_time},
      wait_(law.mean_interval ? exponential_delay(*law.mean_interval, Time{}) : nullptr),
      end_(end),
      at_(wait_ ? wait_->draw(stream_, 0) : law.fault.at) {
  if (at_ >= end_) at_ = never;
}

std::uint32_t Occurrences::choice(NodeId nodes) const {
  return static_cast<std::uint32_t>(uniform_below(law_->choices(nodes), stream_.block(index_).second));
}

void Occurrences::advance() {
  at_ = wait_ ? at_ + wait_->draw(stream_, ++index_) : never;
  if (at_ >= end_) at_ = never;
}

}  // namespace gapsim
