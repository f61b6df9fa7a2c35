#include "report/zone_list.hpp"

#include <nlohmann/json.hpp>

#include "system/lists.hpp"

namespace gapsim {
namespace {

constexpr std::size_t room_for_blind_intervals = 60'000;

Time length_of(const BlindInterval& interval) { return interval.to - interval.from; }

std::size_t count_headings(const Lanes& lanes) {
  return static_cast<std::size_t>(
      std::ranges::count_if(lanes, [](const Lane& lane) { return !lane.zones.empty(); }));
}

}  // namespace

ZoneList::ZoneList(const Lanes& lanes, std::span<const ZoneTimes> times, std::size_t runs)
    : lanes_(&lanes),
      times_(times),
      most_a_heading_(room_for_blind_intervals / runs / std::max<std::size_t>(1, count_headings(lanes))),
      intervals_(lanes.size()),
      counts_(lanes.size()),
      longest_(times.size()) {}

void ZoneList::on_blind_zone(const BlindInterval& interval) {
  const std::size_t heading = lanes_->heading_of(interval.zone);
  ++counts_[heading];
  intervals_[heading].push_back(interval);
  if (intervals_[heading].size() > 2 * most_a_heading_) intervals_[heading] = longest_under(heading);
  if (length_of(interval) > length_of(longest_[interval.zone])) longest_[interval.zone] = interval;
}

std::vector<BlindInterval> ZoneList::longest_under(std::size_t heading) const {
  return greatest(intervals_[heading], most_a_heading_, length_of);
}

Json ZoneList::json() const {
  Json json{{"groupedLanes", Json::array()}, {"zoneTimes", Json::array()}};
  if (!lanes_->are_grouped()) return json;
  for (std::size_t lane = 0; lane < lanes_->size(); ++lane) {
    const auto& [nodes, heading, zones] = (*lanes_)[lane];
    Json blind = Json::array();
    for (const BlindInterval& interval : longest_under(lane))
      blind.push_back({interval.from.count(), length_of(interval).count(), interval.zone});
    json["groupedLanes"].push_back({{"nodes", nodes},
                                    {"heading", heading},
                                    {"zones", zones},
                                    {"blind", blind},
                                    {"blindCount", counts_[lane]}});
  }
  for (ZoneId zone = 0; zone < times_.size(); ++zone) {
    const auto& [gap, blind, longest] = times_[zone];
    json["zoneTimes"].push_back({gap.count(), blind.count(), longest.count(), longest_[zone].from.count()});
  }
  return json;
}

}  // namespace gapsim
