#include <cmath>

#include "figures/figures.hpp"
#include "figures/panels.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_lines = 40;
constexpr int line_pixels = 24;

/// If there are too many, those that came nearest to the target, in the order of the grid.
std::vector<std::size_t> cells_to_show(const MetricGrid& grid, double target) {
  std::vector<std::size_t> cells =
      greatest(numbers_below(grid.cells.size()), most_lines, [&](std::size_t cell) {
        return std::pair(grid.outcomes[cell] != Outcome::missed,
                         -std::abs(grid.cells[cell].mean.value_or(0) - target));
      });
  std::ranges::sort(cells);
  return cells;
}

/// Returns the axis's ends.
std::pair<double, double> set_target_axis(Figure& figure, const MetricGrid& grid,
                                          std::span<const std::size_t> cells, double target) {
  double least = target;
  double most = target;
  for (const std::size_t cell : cells) {
    for (const auto value : {grid.cells[cell].mean, grid.cells[cell].high}) {
      if (value > 0) std::tie(least, most) = std::minmax({least, most, *value});
    }
  }
  if (!grid.rare && most < 100 * least) {
    figure.add("set xrange [0:{:e}]", 1.1 * most);
    return {0, 1.1 * most};
  }
  const int first = static_cast<int>(std::floor(std::log10(least / 3)));
  const int last = static_cast<int>(std::ceil(std::log10(most * 1.5)));
  std::vector<std::string> tics;
  for (int decade = first; decade <= last; decade += 1 + (last - first) / 7) {
    const double value = std::pow(10, decade);
    const bool per_year = grid.share_of_time && value <= 1;
    tics.push_back(
        fmt::format(R"("{:g}\n{}" {:e})", value, per_year ? describe_share_of_time(value) : "", value));
  }
  figure.add("set logscale x\nset xrange [1e{}:1e{}]\nset xtics ({}) font small", first, last,
             fmt::join(tics, ", "));
  return {std::pow(10, first), std::pow(10, last)};
}

}  // namespace

Figure target_figure(const MetricGrid& grid, double target, const std::string& note_head,
                     std::span<const std::string> notes) {
  constexpr std::size_t widest_label = 44;
  const std::vector<std::size_t> cells = cells_to_show(grid, target);
  Figure figure{.width = 1000, .height = 130 + line_pixels * static_cast<int>(cells.size())};
  const int top = add_heading(
      figure, grid,
      fmt::format("Target: {}. Mean of {}, with 95% intervals. A triangle is the upper bound of a setting in "
                  "which none occurred.{}",
                  grid.target_words, grid.effort,
                  cells.size() < grid.cells.size()
                      ? fmt::format(" The best {} of {} settings.", cells.size(), grouped(grid.cells.size()))
                      : ""));
  const auto [left, right] = set_target_axis(figure, grid, cells, target);

  const auto add_line = [&](double line, const std::string& label, std::string_view outcome,
                            const std::string& note, std::string_view ink) {
    figure.add("set label {} at graph -0.015, first {} right textcolor rgb ink", gnuplot_text(label), line);
    figure.add("set label {} at graph 1.02, first {} textcolor rgb {}", gnuplot_text(outcome), line, ink);
    figure.add("set label {} at screen 1 - 12 / width, first {} right textcolor rgb ink", gnuplot_text(note),
               line);
  };
  std::size_t widest = grid.keys().size();
  add_line(-1.2, grid.keys(), "", note_head, "ink");
  figure.data = "\n$cells << END\n# line mean low high none_seen target\n";
  for (std::size_t line = 0; line < cells.size(); ++line) {
    const std::size_t cell = cells[line];
    const Estimate& estimate = grid.cells[cell];
    const Outcome outcome = grid.outcomes[cell];
    widest = std::max(widest, grid.values_of(cell).size());
    add_line(static_cast<double>(line), grid.values_of(cell),
             fmt::format("{}{}", name_of(outcome), grid.cautioned[cell] ? " !" : ""), notes[cell],
             outcome_styles.at(static_cast<std::size_t>(outcome)).colour);
    figure.data +=
        fmt::format("{} {} {} {} {:d} {}\n", line, gnuplot_number(estimate.mean), gnuplot_number(estimate.low),
                    gnuplot_number(estimate.high), estimate.none_seen, name_of(outcome));
  }
  figure.data += "END\n";

  figure.add(
      "set lmargin at screen {} / width\nset rmargin at screen 1 - 200 / width\nset tmargin at screen "
      "down({})\nset bmargin at screen 76 / height",
      std::max<std::size_t>(84, 30 + 7 * std::min(widest, widest_label)), top + 40);
  figure.add(
      "set yrange [{} - 0.4:-0.6]\nunset ytics\nset border 1\nset grid xtics linetype 1 linecolor rgb 0xEEEEEE",
      cells.size());
  figure.add("set label {} at graph 0.5, screen 16 / height center", gnuplot_text(grid.label));
  figure.add(
      "set arrow from first {0:e}, graph 0 to first {0:e}, graph 1 nohead dashtype 2 linecolor rgb ink\nset "
      "label 'target' at first {0:e}, first -1.2 center",
      target);
  figure.add("low(value) = value > {0:e} ? value : {0:e}\nhigh(value) = value < {1:e} ? value : {1:e}\nplot \\",
             left, right);
  for (std::size_t outcome = 0; outcome < outcome_names.size(); ++outcome) {
    figure.add(
        "  $cells using (low($3)):(strcol(6) eq '{0}' ? $1 : NaN):(high($4) - low($3)):(0) with vectors nohead "
        "linewidth 2 linecolor rgb {1}, \\\n"
        "  $cells using 2:(strcol(6) eq '{0}' && $5 == 0 ? $1 : NaN) with points pointtype {2} pointsize 0.8 "
        "linewidth 1.5 linecolor rgb {1}, \\\n"
        "  $cells using 4:(strcol(6) eq '{0}' && $5 > 0 ? $1 : NaN) with points pointtype 11 linecolor rgb "
        "{1}, \\",
        outcome_names.at(outcome), outcome_styles.at(outcome).colour, outcome_styles.at(outcome).point);
  }
  figure.add("  NaN");
  return figure;
}

}  // namespace gapsim
