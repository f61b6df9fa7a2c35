#include "report/overview.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "figures/thresholds.hpp"
#include "results/saved_run.hpp"
#include "system/lists.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_lanes_of_a_site = 64;
constexpr std::size_t most_bars = 500;
constexpr std::size_t room_for_bins = 240'000;

Lanes lanes_of(const TimedScenario& scenario, std::span<const ZoneTimes> zones) {
  if (!zones.empty()) return {scenario, zones};
  const NodeId nodes = scenario.algorithm->real_nodes();
  const bool has_room = scenario.algorithm->site() != nullptr && nodes <= most_lanes_of_a_site;
  return {numbers_below(nodes), has_room ? nodes : thresholds::most_lanes};
}

}  // namespace

Overview::Overview(const TimedScenario& scenario, std::span<const ZoneTimes> zones, std::size_t runs)
    : algorithm_(scenario.algorithm.get()),
      nodes_(algorithm_->real_nodes()),
      tokens_(lane_marks(*algorithm_).size()),
      lanes_(lanes_of(scenario, zones)),
      columns_({Time{}, scenario.duration},
               std::clamp<std::size_t>(room_for_bins / runs / (lanes_.size() * tokens_ + 2), 500, 20'000)),
      shares_(lanes_.size() * tokens_, std::vector<double>(columns_.count())),
      holders_(columns_.count()),
      holdings_(*scenario.algorithm, [this](const Holding& holding) { add(holding); }),
      listed_(scenario.duration, runs),
      held_(nodes_),
      holds_(nodes_) {}

void Overview::add_shares(std::size_t lane, unsigned token, Window when) {
  std::vector<double>& shares = shares_[lane * tokens_ + token];
  columns_.spread(when, [&](std::size_t column, double share) { shares[column] += share; });
}

void Overview::add(const Holding& holding) {
  listed_.add(holding);
  lanes_.for_each_of(holding.node, [&](std::size_t lane) {
    add_shares(lane, holding.token, {holding.from, holding.to});
  });
}

void Overview::on_blind_zone(const BlindInterval& interval) {
  add_shares(lanes_.heading_of(interval.zone), 0, {interval.from, interval.to});
}

void Overview::add_level(Window when, NodeId level) {
  columns_.spread(when, [&](std::size_t column, double share) { holders_[column].add(level, share); });
}

void Overview::note_holding(Time from, NodeId node, bool holds) {
  if (holds_[node] != holds) held_[node] += holds ? -from : from;
  holds_[node] = holds;
}

void Overview::on_counts(Time from, const Counts& counts) {
  add_level({counted_until_, from}, holders_now_);
  counted_until_ = from;
  holders_now_ = level_of(*algorithm_, counts);
}

void Overview::on_tokens(Time from, NodeId node, TokenSet tokens) {
  holdings_.on_tokens(from, node, tokens);
  note_holding(from, node, tokens != 0);
}

void Overview::on_waking(const Gap& interval) {
  columns_.spread({interval.from, interval.to},
                  [&](std::size_t column, double /*share*/) { waking_.insert(column); });
}

void Overview::on_end(Time end) {
  on_counts(end, {});
  for (NodeId node = 0; node < nodes_; ++node) on_tokens(end, node, 0);
}

Json Overview::json() const {
  Json json{{"overview", {{"shares", Json::array()}}}, {"holding", Json::array()}};
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    // Rounded up, so that no holding vanishes.
    std::vector<int> percentages;
    for (const double share : shares_[i])
      percentages.push_back(static_cast<int>(std::min(100.0, std::ceil(100 * share))));
    json["overview"]["shares"][i / tokens_].push_back(percentages);
  }
  for (const HolderSpread& spread : holders_) {
    json["overview"]["fewest"].push_back(spread.min);
    json["overview"]["most"].push_back(spread.max);
  }

  json["overview"]["nodesALane"] = lanes_[0].nodes.size();
  json["overview"]["waking"] = waking_;
  const Time end = columns_.window().to;
  const std::size_t group = (nodes_ + most_bars - 1) / most_bars;
  for (std::size_t first = 0; first < nodes_; first += group) {
    const std::size_t count = std::min(group, nodes_ - first);
    double seconds = 0;
    for (const Time time : std::span(held_).subspan(first, count)) seconds += in_seconds(time);
    json["holding"].push_back(
        {first, first + count - 1, seconds / static_cast<double>(count) / in_seconds(end)});
  }
  return json;
}

}  // namespace gapsim
