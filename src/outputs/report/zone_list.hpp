#pragma once

#include "figures/lanes.hpp"
#include "scenario/json.hpp"

namespace gapsim {

/// The longest blind intervals under each heading of a timeline, and the longest of each zone.
class ZoneList final : public Observer {
 public:
  /// The lanes and the times must outlive this. The page has room for so much, and `runs` share it.
  ZoneList(const Lanes& lanes, std::span<const ZoneTimes> times, std::size_t runs);

  void on_blind_zone(const BlindInterval& interval) override;

  /// The keys `groupedLanes` and `zoneTimes`.
  [[nodiscard]] Json json() const;

 private:
  [[nodiscard]] std::vector<BlindInterval> longest_under(std::size_t heading) const;

  const Lanes* lanes_;
  std::span<const ZoneTimes> times_;
  std::size_t most_a_heading_;
  std::vector<std::vector<BlindInterval>> intervals_;  ///< By lane, as are the counts.
  std::vector<std::uint64_t> counts_;
  std::vector<BlindInterval> longest_;  ///< By zone.
};

}  // namespace gapsim
