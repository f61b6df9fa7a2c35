// Which setting to take.
#include "sweep/analysis.hpp"

namespace gapsim {

namespace {

double cost_by(const Analysis& analysis, std::size_t cell, std::string_view name) {
  const Plan& plan = analysis.plan();
  const std::size_t metric = analysis.find_metric(name);
  const std::optional<double> mean = analysis.cells()[cell].estimates[metric].mean;
  if (!mean) return std::numeric_limits<double>::infinity();
  const bool more_is_better = analysis.against().empty() ? plan.targets.value().list.front().above
                                                         : analysis.metrics()[metric].more_is_better;
  return more_is_better ? -*mean : *mean;
}

/// How far the cell is on the wrong side of a target, as a share of the target's value.
double shortfall(const Analysis& analysis, std::size_t cell, std::size_t place) {
  const Target& target = analysis.plan().targets.value().list[place];
  const Analysis::Standing& standing = analysis.cells()[cell].standings[place];
  const std::optional<double> seen = target.is_on_worst_run() ? standing.worst : standing.estimate.mean;
  if (!seen) return std::numeric_limits<double>::infinity();
  const double value = std::max(*seen, analysis.plan().unavoidable_value(cell, target.metric));
  return std::max(0.0, (target.above ? target.value - value : value - target.value) / target.value);
}

}  // namespace

std::pair<double, double> cost_of(const Analysis& analysis, std::size_t cell) {
  const Plan& plan = analysis.plan();
  const std::string& first = plan.targets.value().list.front().metric;
  if (const auto setting = plan.setting_against(cell))
    return {setting->first->size(setting->second).value(), cost_by(analysis, cell, first)};
  if (plan.against.empty()) return {cost_by(analysis, cell, first), 0};
  return {cost_by(analysis, cell, analysis.against()), cost_by(analysis, cell, plan.against)};
}

std::vector<std::size_t> ranked_cells(const Analysis& analysis, Outcome outcome) {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < analysis.cells().size(); ++cell) {
    if (analysis.cells()[cell].outcome == outcome) cells.push_back(cell);
  }
  std::ranges::stable_sort(cells, {}, [&](std::size_t cell) { return cost_of(analysis, cell); });
  return cells;
}

/// A ring that stands still meets any target on gaps, so it is passed over.
std::optional<std::size_t> chosen_cell(const Analysis& analysis) {
  for (const std::size_t cell : ranked_cells(analysis, Outcome::met)) {
    if (analysis.cells()[cell].stalled == 0) return cell;
  }
  return std::nullopt;
}

std::size_t nearest_cell(const Analysis& analysis) {
  return std::ranges::min(numbers_below(analysis.cells().size()), {}, [&](std::size_t cell) {
    const Analysis::CellResult& result = analysis.cells()[cell];
    const auto count = [&](Outcome outcome) {
      return std::ranges::count(result.standings, outcome, &Analysis::Standing::outcome);
    };
    double distance = 0;
    for (std::size_t place = 0; place < result.standings.size(); ++place)
      distance += shortfall(analysis, cell, place);
    return std::tuple(result.runs == 0, count(Outcome::missed), result.stalled > 0, distance,
                      count(Outcome::undecided), cost_of(analysis, cell));
  });
}

bool passes(const Analysis& analysis) {
  if (analysis.failed() + analysis.missing() > 0) return false;
  if (analysis.plan().targets) return chosen_cell(analysis).has_value();
  return std::ranges::all_of(analysis.cells(), [](const Analysis::CellResult& cell) {
    return cell.verdicts[static_cast<std::size_t>(Verdict::held)] == cell.runs && cell.incorrect == 0;
  });
}

}  // namespace gapsim
