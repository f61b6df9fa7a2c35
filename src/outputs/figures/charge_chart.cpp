#include "figures/charge_chart.hpp"

#include <fmt/format.h>

#include "system/lists.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_curves_drawn = 100;
constexpr Time one_day = std::chrono::days{1};

/// With fewer days than this, the rise and fall within each can be seen.
constexpr Time least_drawn_by_day = 14 * one_day;

/// A sample tells of the time up to it, so one at midnight ends a day. No day ends at time 0.
std::vector<ChargeSample> lowest_by_day(std::span<const ChargeSample> samples) {
  const auto day_of = [](const ChargeSample& sample) {
    return std::chrono::ceil<std::chrono::days>(sample.time);
  };
  std::vector<ChargeSample> days;
  for (ChargeSample sample : samples) {
    if (sample.time == Time{}) continue;
    if (!days.empty() && day_of(days.back()) == day_of(sample)) {
      sample.lowest = std::min(sample.lowest, days.back().lowest);
      days.pop_back();
    }
    days.push_back(sample);
  }
  return days;
}

std::optional<std::string> describe_mains(const TimedScenario& scenario) {
  constexpr std::size_t most_listed = 4;
  std::vector<std::string> names;
  for (NodeId node = 0; node < scenario.algorithm->real_nodes(); ++node) {
    if (scenario.device.value().of(node).on_mains) names.push_back(scenario.algorithm->name_of(node));
  }
  if (names.empty()) return std::nullopt;
  return "on mains, and not drawn: " +
         (names.size() > most_listed ? counted(names.size(), "node") : joined(names, ", "));
}

}  // namespace

ChargeChart::ChargeChart(const TimedScenario& scenario, std::span<const ChargeSample> samples) {
  for (const ChargeSample& sample : samples) {
    if (curves.empty() || curves.back().node != sample.node) curves.push_back({sample.node});
    curves.back().samples.push_back(sample);
    curves.back().lowest = std::min(curves.back().lowest, sample.lowest);
  }
  if (curves.empty()) return;
  const std::size_t batteries = curves.size();
  curves = greatest(std::move(curves), most_curves_drawn, [](const Curve& curve) { return -curve.lowest; });

  const std::vector<ChargeSample>& first = curves.front().samples;
  Time step = first.size() > 1 ? first[1].time - first[0].time : scenario.duration;
  if (scenario.duration >= least_drawn_by_day && step > Time{} && one_day % step == Time{}) {
    step = one_day;
    for (Curve& curve : curves) curve.samples = lowest_by_day(curve.samples);
  }
  axis_title = fmt::format("lowest charge in each {} (%)", step == one_day ? "day" : describe_duration(step));

  if (curves.size() > most_named) {
    notes.push_back(fmt::format("grey: {} more, down to {}", curves.size() - most_named,
                                percent(curves[most_named].lowest)));
  }
  if (batteries > curves.size())
    notes.push_back(fmt::format("not drawn: {} that fell no lower", grouped(batteries - curves.size())));
  if (const std::optional<std::string> mains = describe_mains(scenario)) notes.push_back(*mains);
}

}  // namespace gapsim
