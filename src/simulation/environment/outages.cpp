#include "environment/environment.hpp"

namespace gapsim {

Outages::Outages(std::span<const FaultLaw> faults, Seed seed, Time end) {
  for (std::uint32_t number = 0; number < faults.size(); ++number) {
    if (faults[number].fault.kind != FaultKind::outage) continue;
    for (const LinkId link : faults[number].fault.targets)
      links_[link].emplace_back(faults[number], number, seed, end);
    if (faults[number].fault.is_jam()) links_[off_tour].emplace_back(faults[number], number, seed, end);
  }
  for (auto& [link, heap] : links_) std::ranges::make_heap(heap, std::greater{}, &Occurrences::at);
}

bool Outages::meet(LinkId link, Time from, Time to) {
  const auto found = links_.find(link);
  if (found == links_.end()) return false;
  std::vector<Occurrences>& heap = found->second;
  while (heap.front().ends() <= from) {
    std::ranges::pop_heap(heap, std::greater{}, &Occurrences::at);
    heap.back().advance();
    std::ranges::push_heap(heap, std::greater{}, &Occurrences::at);
  }
  return heap.front().at() < to;
}

}  // namespace gapsim
