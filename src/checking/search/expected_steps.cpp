#include "search/expected_steps.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/elimination.hpp"

namespace gapsim {

ExpectedSteps::ExpectedSteps(const ChanceRegion& region, std::uint64_t memory_limit, const OnProgress& progress)
    : memory_limit_(memory_limit), trapped_(region.size()), values_(region.size()) {
  for (Index state = 0; state < values_.size(); ++state) {
    progress(0.2 + 0.3 * static_cast<double>(state) / static_cast<double>(values_.size()));
    trapped_[state] = region.contains(state);
    if (trapped_[state]) {
      region.for_each_choice(state, [&](std::span<const ChanceRegion::Branch> branches) {
        branches_.insert(branches_.end(), branches.begin(), branches.end());
        first_branches_.push_back(branches_.size());
        // A vector that grows takes twice its size for a moment.
        if (32 * branches_.size() + 16 * (first_branches_.size() + values_.size()) > memory_limit)
          throw Inconclusive("inconclusive: the outcomes of the randomized rules need more than the limit of " +
                             describe_bytes(memory_limit));
      });
    }
    first_choices_.push_back(first_branches_.size() - 1);
  }
  for (bool shrank = true; std::exchange(shrank, false);) {
    progress(0.5);
    for (Index state = 0; state < values_.size(); ++state) {
      if (!trapped_[state] || (first_choices_[state] < first_choices_[state + 1] &&
                               keeps_to_trap(first_choices_[state] + worst_choice(state))))
        continue;
      trapped_[state] = false;
      shrank = true;
    }
  }
}

bool ExpectedSteps::keeps_to_trap(std::size_t choice) const {
  return std::ranges::all_of(branches_of(choice), [&](const auto& branch) { return trapped_[branch.to]; });
}

double ExpectedSteps::value_of(std::size_t choice) const {
  double steps = 1;
  for (const auto& [to, chance] : branches_of(choice)) steps += chance * values_[to];
  return steps;
}

std::size_t ExpectedSteps::worst_choice(Index state) const {
  std::size_t worst = first_choices_[state];
  for (std::size_t choice = worst; choice < first_choices_[state + 1]; ++choice) {
    if (trapped_[state] && keeps_to_trap(choice)) return choice - first_choices_[state];
    if (!trapped_[state] && value_of(choice) > value_of(worst)) worst = choice;
  }
  return worst - first_choices_[state];
}

std::vector<Region::Index> ExpectedSteps::trap() const {
  const auto first = std::find(trapped_.begin(), trapped_.end(), true);
  if (first == trapped_.end()) return {};
  std::vector<Index> path{static_cast<Index>(first - trapped_.begin())};
  for (std::vector<bool> seen(values_.size()); !seen[path.back()];) {
    seen[path.back()] = true;
    path.push_back(branches_[first_branches_[first_choices_[path.back()] + worst_choice(path.back())]].to);
  }
  return {std::ranges::find(path, path.back()), path.end()};
}

std::span<const ChanceRegion::Branch> ExpectedSteps::branches_of(std::size_t choice) const {
  return {branches_.data() + first_branches_[choice], branches_.data() + first_branches_[choice + 1]};
}

/// Value iteration from below. Once no value rises by more than r in a sweep, the truth is at most 1 / (1 - r)
/// times as much. It takes some twenty sweeps for each expected step, so with a rare coin it gives up: false.
bool ExpectedSteps::iterate_values(const OnProgress& progress) {
  constexpr double tolerance = 1e-9;
  constexpr std::uint64_t sweeps_a_forecast = 128;
  constexpr double most_work = 1e11;  // Branches: some minutes.
  const double elimination_work = std::min(std::pow(static_cast<double>(values_.size()), 3) / 3, most_work);
  double rise = 1;
  double earlier_rise = std::numeric_limits<double>::infinity();
  for (std::uint64_t sweep = 1; rise >= tolerance; ++sweep) {
    progress(0.5 + 0.5 * std::clamp(std::log(rise) / std::log(tolerance), 0.0, 1.0));
    rise = 0;
    for (Index state = 0; state < values_.size(); ++state) {
      const double before = values_[state];
      for (std::size_t choice = first_choices_[state]; choice < first_choices_[state + 1]; ++choice)
        values_[state] = std::max(values_[state], value_of(choice));
      rise = std::max(rise, values_[state] - before);
    }
    if (sweep % sweeps_a_forecast != 0 || rise < tolerance) continue;
    const double fall = std::log(std::exchange(earlier_rise, rise) / rise) / sweeps_a_forecast;
    const double sweeps_left = std::log(rise / tolerance) / fall;
    if (fall <= 0 || sweeps_left * static_cast<double>(branches_.size()) > elimination_work) return false;
  }
  return true;
}

/// Howard's policy iteration: solve for one choice in each state, take any that then looks worse, and repeat.
template <class Number>
void ExpectedSteps::improve_choices(const OnProgress& progress) {
  const Number rounding = 64 * std::numeric_limits<Number>::epsilon();
  std::vector<std::size_t> chosen(values_.size());
  for (Index state = 0; state < chosen.size(); ++state)
    chosen[state] = first_choices_[state] + worst_choice(state);
  const auto chosen_branches = [&](Index state) {
    return chosen[state] < first_choices_[state + 1] ? branches_of(chosen[state])
                                                     : std::span<const ChanceRegion::Branch>();
  };
  for (bool improved = true; std::exchange(improved, false);) {
    progress(0.75);
    const std::vector<Number> values =
        Elimination<Number>(chosen.size(), chosen_branches, memory_limit_).solve();
    for (Index state = 0; state < chosen.size(); ++state) {
      values_[state] = static_cast<double>(values[state]);
      // Counted from this state's own value, so that chances which add up to 1 only nearly do no harm.
      const auto gain = [&](std::size_t choice) {
        Number sum = 0;
        for (const auto& [to, chance] : branches_of(choice)) sum += chance * (values[to] - values[state]);
        return sum;
      };
      for (std::size_t choice = first_choices_[state]; choice < first_choices_[state + 1]; ++choice) {
        if (gain(choice) <= gain(chosen[state]) + rounding * values[state]) continue;
        chosen[state] = choice;
        improved = true;
      }
    }
  }
}

void ExpectedSteps::solve(const OnProgress& progress) {
  // Beyond this, a double no longer shows what one choice gains in a step.
  constexpr double most_steps_in_doubles = 1e10;
  if (iterate_values(progress)) return;
  improve_choices<double>(progress);
  const bool has_choices = std::ranges::adjacent_find(first_choices_, [](std::size_t first, std::size_t next) {
                             return next > first + 1;
                           }) != first_choices_.end();
  if (has_choices && std::ranges::max(values_) > most_steps_in_doubles)
    improve_choices<boost::multiprecision::cpp_bin_float_100>(progress);
}

}  // namespace gapsim
