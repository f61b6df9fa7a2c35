#include "figures/figures.hpp"
#include "sweep/analysis.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_curves = 12;

[[noreturn]] void refuse_axis(const MetricGrid& grid, std::string_view flag, const std::string& key) {
  const auto keys = mapped(grid.axes, [](const auto& axis) { return std::string_view(axis.key); });
  throw BadInput(fmt::format("{} {}: the sweep does not vary that; expected {}", flag, key, one_of(keys)));
}

std::size_t find_axis(const MetricGrid& grid, std::string_view flag, const std::string& key) {
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (grid.axes[axis].key == key || grid.axes[axis].key.starts_with(key + ",")) return axis;
  }
  refuse_axis(grid, flag, key);
}

/// If the network's size goes with one axis alone, that axis becomes the mean number of nodes or edges.
bool make_axis_of_size(MetricGrid& grid, const Analysis& analysis, const std::string& size) {
  if (size != "nodes" && size != "edges") return false;
  if (std::ranges::count(grid.axes, size, &MetricGrid::Axis::key) > 0) return true;
  const MetricGrid sizes = analysis.grid(analysis.find_metric(size));
  const auto is_as_first = [&](const auto& cell) { return cell.mean == sizes.cells.front().mean; };
  if (std::ranges::all_of(sizes.cells, is_as_first)) refuse_axis(grid, "--x", size);
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    MetricGrid::Axis made{.key = size};
    for (std::size_t place = 0; place < grid.axes[axis].labels.size(); ++place)
      made.labels.push_back(
          short_number(made.numbers.emplace_back(sizes.cells[place * grid.stride(axis)].mean.value_or(0))));
    std::size_t cell = 0;
    while (cell < sizes.cells.size() && sizes.cells[cell].mean == made.numbers[grid.place(cell, axis)]) ++cell;
    if (cell < sizes.cells.size()) continue;
    grid.axes[axis] = made;
    return true;
  }
  return false;
}

/// The column on the right of a target's figure: its head, and a note for each cell.
std::pair<std::string, std::vector<std::string>> notes_beside_target(const Analysis& analysis) {
  if (analysis.plan().targets.value().are_several()) {
    const auto overall = [](const Analysis::CellResult& cell) {
      return std::string(name_of(cell.outcome.value()));
    };
    return {"all targets", mapped(analysis.cells(), overall)};
  }
  const std::string& against = analysis.against();
  std::vector<std::string> notes;
  for (const Analysis::CellResult& cell : analysis.cells()) {
    const std::optional<double> mean =
        against.empty() ? std::nullopt : cell.estimates[analysis.find_metric(against)].mean;
    notes.push_back(mean ? analysis.describe(metric_named(against), *mean) : "");
  }
  // The notes carry their own units, which for a time are seldom the key's seconds.
  std::string head = against.ends_with("_s") ? against.substr(0, against.size() - 2) : against;
  std::ranges::replace(head, '_', ' ');
  return {head, notes};
}

NamedFigure against_target(const Analysis& analysis, std::size_t place) {
  const Target& target = analysis.plan().targets.value().list[place];
  MetricGrid grid = analysis.grid(analysis.find_metric(target.metric));
  grid.target_words = target.describe(analysis.no_rate().empty());
  grid.outcomes = analysis.outcomes_of(place);
  const auto [head, notes] = notes_beside_target(analysis);
  return {place == 0 ? "target" : fmt::format("target-{}", place + 1),
          target_figure(grid, target.value, head, notes)};
}

}  // namespace

std::vector<NamedFigure> sweep_figures(const Analysis& analysis, const FigureChoice& choice) {
  MetricGrid grid = analysis.grid(analysis.find_metric(choice.metric.value_or(analysis.plan().metric)));
  std::vector<NamedFigure> figures;
  if (const auto& targets = analysis.plan().targets; targets && !choice.metric && !choice.x && !choice.y) {
    for (std::size_t place = 0; place < targets->list.size(); ++place)
      figures.push_back(against_target(analysis, place));
  }
  if (grid.axes.empty()) return figures;

  const auto against = [&](std::string_view metric) {
    const MetricGrid across = analysis.grid(analysis.find_metric(metric));
    MetricGrid up = grid;
    if (across.target) up.outcomes = across.outcomes;
    return NamedFigure{"trade-off", trade_off(up, across)};
  };
  const bool x_is_metric = choice.x && std::ranges::count(analysis.metrics(), *choice.x, &Metric::name) > 0;
  if (x_is_metric && !make_axis_of_size(grid, analysis, *choice.x)) return {against(*choice.x)};

  // Quantities that really vary make the best axes. What the user names goes before them.
  std::vector<std::size_t> order = numbers_below(grid.axes.size());
  const auto is_scale = [&](std::size_t axis) { return grid.axes[axis].numbers.size() > 1; };
  std::ranges::stable_sort(order, {}, [&](std::size_t axis) {
    return std::pair(grid.axes[axis].labels.size() == 1, !is_scale(axis));
  });
  const auto move_to = [&](std::size_t place, std::size_t axis) {
    std::erase(order, axis);
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(std::min(place, order.size())), axis);
  };
  if (choice.x) move_to(0, find_axis(grid, "--x", *choice.x));
  if (choice.y) move_to(1, find_axis(grid, "--y", *choice.y));
  if (choice.y && (order.size() < 2 || choice.x == choice.y))
    throw BadInput("--y: a heat map needs two different keys");

  if (!choice.x && !choice.y && !analysis.against().empty()) figures.push_back(against(analysis.against()));
  if (choice.y || (!choice.x && order.size() > 1 && is_scale(order[1])))
    figures.push_back({"heatmap", heat_map(grid, order[0], order[1])});
  const bool with_series = order.size() > 1 && grid.axes[order[1]].labels.size() <= most_curves;
  figures.push_back({"curves", curves(grid, order[0], with_series ? std::optional(order[1]) : std::nullopt)});
  return figures;
}

}  // namespace gapsim
