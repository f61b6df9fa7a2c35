#pragma once

#include <nlohmann/json.hpp>

#include "report/recorder.hpp"
#include "results/node_intervals.hpp"
#include "system/lists.hpp"

namespace gapsim {

/// The longest intervals of each kind. Wakings are many and short, so only those in the kept parts are among
/// them.
class IntervalList final : public NodeIntervals {
 public:
  IntervalList(const TimedScenario& scenario, std::span<const KeptPart> parts, std::size_t most)
      : NodeIntervals(scenario), parts_(parts), most_(most) {}

  [[nodiscard]] Json json() const {
    Json rows = Json::array();
    for (const std::vector<NodeInterval>& intervals : by_kind_) {
      for (const NodeInterval& interval : longest(intervals))
        rows.push_back({interval.node, interval.kind, interval.from.count(), interval.to.count()});
    }
    return rows;
  }

 private:
  void add(const NodeInterval& interval) override {
    const auto part = std::ranges::upper_bound(parts_, interval.from, {},
                                               [](const KeptPart& each) { return each.window.to; });
    if (interval.kind == NodeInterval::Kind::waking &&
        (part == parts_.end() || part->window.from >= interval.to))
      return;
    std::vector<NodeInterval>& intervals = by_kind_.at(static_cast<std::size_t>(interval.kind));
    intervals.push_back(interval);
    if (intervals.size() > 2 * most_) intervals = longest(intervals);
  }

  [[nodiscard]] std::vector<NodeInterval> longest(const std::vector<NodeInterval>& intervals) const {
    return greatest(intervals, most_, [](const NodeInterval& interval) { return interval.to - interval.from; });
  }

  std::span<const KeptPart> parts_;
  std::size_t most_;
  std::array<std::vector<NodeInterval>, interval_names.size()> by_kind_;
};

}  // namespace gapsim
