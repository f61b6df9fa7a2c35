#include "laws/harvest.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace gapsim {

bool Harvest::gives_any() const {
  return cycle && watts_for(1) > 0 &&
         std::ranges::any_of(cycle->steps, [](const Step& step) { return step.level > 0; });
}

double Harvest::watts_for(double level) const {
  return share * (panel ? panel->watts * level / Panel::rated_irradiance * panel->efficiency : level);
}

Harvest::Interval Harvest::interval_at(Time time) const {
  if (!cycle) return {};
  const std::vector<Step>& steps = cycle->steps;
  if (steps.size() == 1) return {watts_for(steps.front().level), never};
  const Time place = (start + time) % cycle->length;
  const auto next = std::ranges::upper_bound(steps, place, {}, &Step::from);
  const Time end = next == steps.end() ? cycle->length : next->from;
  return {watts_for(std::prev(next)->level), time + (end - place)};
}

Time Harvest::darkest_month(Time from) const {
  constexpr std::size_t month = 30;
  std::vector<double> joules(static_cast<std::size_t>(all_seasons / day));
  Time now = from;
  for (double& of_day : joules) {
    for (const Time end = now + day; now < end;) {
      const auto [watts, until] = interval_at(now);
      of_day += watts * in_seconds(std::min(until, end) - now);
      now = std::min(until, end);
    }
  }
  std::vector<double> by_first_day;
  for (std::size_t first = 0; first + month <= joules.size(); ++first) {
    const auto days = std::span(joules).subspan(first, month);
    by_first_day.push_back(std::accumulate(days.begin(), days.end(), 0.0));
  }
  return from + day * (std::ranges::min_element(by_first_day) - by_first_day.begin());
}

}  // namespace gapsim
