#include "laws/harvest.hpp"

#include <algorithm>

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

}  // namespace gapsim
