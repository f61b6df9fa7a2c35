#include "figures/figures.hpp"
#include "figures/palette.hpp"
#include "figures/panels.hpp"
#include "figures/thresholds.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

std::string cell_data(const MetricGrid& grid, std::size_t index, const MetricScale& scale) {
  const Estimate& cell = grid.cells[index];
  const bool blank = cell.none_seen || !cell.mean;
  std::string text = cell.mean ? short_number(*cell.mean, 2) : "?";
  if (cell.none_seen) text = "none";
  if (grid.cautioned[index]) text += "!";
  const bool is_dark = scale.position(cell.mean.value_or(0)) > thresholds::dark_share;
  const std::string ink = is_dark ? "0xFFFFFF" : fmt::format("0x{:06X}", palette::ink);
  const std::string_view outcome =
      grid.outcomes.empty() ? "" : outcome_styles.at(static_cast<std::size_t>(grid.outcomes[index])).sign;
  return fmt::format(R"({} {} {} {} {} "{}" "{}")", blank ? "NaN" : gnuplot_number(cell.mean),
                     gnuplot_number(cell.low), gnuplot_number(cell.high), text, blank ? "0x888888" : ink,
                     blank ? "" : describe_share_of_time(*cell.mean), outcome);
}

/// The axis with its labels in that order.
MetricGrid::Axis reordered(const MetricGrid::Axis& axis, std::span<const std::size_t> order) {
  MetricGrid::Axis result{.key = axis.key};
  for (const std::size_t place : order) result.labels.push_back(axis.labels[place]);
  return result;
}

std::string subtitle_of(const MetricGrid& grid) {
  std::string text = fmt::format("Mean of {}.", grid.effort);
  if (grid.rare) text += " In a white cell none occurred, which does not prove that none can.";
  if (grid.share_of_time) text += fmt::format(" 1e-3 is {}.", describe_share_of_time(1e-3));
  if (!grid.outcomes.empty()) text += fmt::format(" Target, {}: {}.", grid.target_words, outcome_key());
  return text;
}

}  // namespace

Figure heat_map(const MetricGrid& grid, std::size_t x, std::size_t y) {
  const std::vector<std::size_t> column_order = grid.axes[x].order();
  const std::vector<std::size_t> row_order = grid.axes[y].order();
  const MetricGrid::Axis across = reordered(grid.axes[x], column_order);
  const MetricGrid::Axis up = reordered(grid.axes[y], row_order);
  const MetricScale scale(grid, /*intervals=*/false);
  Panels panels(grid, {x, y}, subtitle_of(grid));
  Figure& figure = panels.figure();
  const std::size_t columns = across.labels.size() * std::min<std::size_t>(panels.origins().size(), 3);
  const bool labelled = columns <= 21 && up.labels.size() <= 14;
  const bool per_year = grid.share_of_time && columns <= 8 && up.labels.size() <= 8;

  const auto [first, second, third, fourth] = grid.more_is_better ? palette::good : palette::harm;
  figure.add("set palette defined (0 '#{:06X}', 1 '#{:06X}', 2 '#{:06X}', 3 '#{:06X}')\n{}set format cb '%g'",
             first, second, third, fourth, scale.commands("cb"));
  figure.add(
      "set colorbox vertical user origin screen 1 - {} / width, graph 0 size screen 16 / width, graph 1 "
      "noborder",
      Panels::least_margin - 18);
  figure.add("set label {} at screen 1 - 22 / width, graph 0.5 center rotate by 90", gnuplot_text(grid.label));
  figure.add("set xrange [-0.5:{} - 0.5]\nset yrange [-0.5:{} - 0.5]\nset xtics {} scale 0\nset border 0",
             across.labels.size(), up.labels.size(), tics_of(across, {}, 8));

  for (std::size_t panel = 0; panel < panels.origins().size(); ++panel) {
    figure.data +=
        fmt::format("\n$panel{} << END\n# column row mean low high text ink per_year target\n", panel);
    for (std::size_t i = 0; i < across.labels.size() * up.labels.size(); ++i) {
      const std::size_t column = i % across.labels.size();
      const std::size_t row = i / across.labels.size();
      const std::size_t cell =
          panels.origins()[panel] + column_order[column] * grid.stride(x) + row_order[row] * grid.stride(y);
      figure.data += fmt::format("{} {} {}\n", column, row, cell_data(grid, cell, scale));
    }
    figure.data += "END\n";

    panels.begin(panel, across.key, up.key);
    figure.add("{}", panels.is_leftmost(panel) ? fmt::format("set ytics {} scale 0", tics_of(up, {}, 14))
                                               : "unset ytics");
    std::string labels;
    const auto add_labels = [&](int column, double up_by) {
      labels +=
          fmt::format(", \\\n  $panel{} using 1:($2 + {}):{}:7 with labels textcolor rgb variable font small",
                      panel, up_by, column);
    };
    if (labelled) add_labels(6, 0);
    if (per_year) add_labels(8, -std::min(0.3, 0.05 * static_cast<double>(up.labels.size())));
    if (!grid.outcomes.empty())
      add_labels(9, labelled ? std::min(0.33, 0.05 * static_cast<double>(up.labels.size())) : 0);
    figure.add(
        "plot $panel{0} using 1:2:(0.5):(0.5) with boxxyerror linecolor rgb faint fillstyle empty, \\\n"
        "  $panel{0} using 1:($3 == $3 ? $2 : NaN):(0.5):(0.5):3 with boxxyerror linecolor palette{1}",
        panel, labels);
  }
  return panels.finish();
}

}  // namespace gapsim
