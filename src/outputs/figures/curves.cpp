#include <cmath>

#include "figures/figures.hpp"
#include "figures/panels.hpp"

namespace gapsim {
namespace {

/// The numbers themselves, but for a 0 on a logarithmic axis.
std::vector<double> drawn_at(const MetricGrid::Axis& axis) {
  std::vector<double> places = axis.positions();
  if (axis.numbers.empty() || places == axis.numbers) return places;
  for (std::size_t i = 0; i < places.size(); ++i)
    places[i] = axis.numbers[i] > 0 ? axis.numbers[i] : std::pow(10, places[i]);
  return places;
}

void set_x_axis(Figure& figure, const MetricGrid::Axis& axis) {
  const std::vector<double> positions = axis.positions();
  const auto [least, most] = std::ranges::minmax(positions);
  const double margin = axis.numbers.empty() || most == least ? 0.5 : (most - least) / 25;
  const bool logarithmic = !axis.numbers.empty() && positions != axis.numbers;
  figure.add("set xtics {}", tics_of(axis, drawn_at(axis), 8));
  if (logarithmic) {
    figure.add("set logscale x\nset xrange [{:e}:{:e}]", std::pow(10, least - margin),
               std::pow(10, most + margin));
  } else {
    figure.add("set xrange [{:e}:{:e}]", least - margin, most + margin);
  }
}

std::string data_block(const std::string& name, const MetricGrid& grid, std::size_t x, std::size_t origin) {
  const std::vector<double> across = drawn_at(grid.axes[x]);
  std::string block = fmt::format("\n{} << END\n# x mean low high none_seen caution\n", name);
  for (const std::size_t place : grid.axes[x].order()) {
    const Estimate& cell = grid.cells[origin + place * grid.stride(x)];
    const Estimate drawn = cell.none_seen ? Estimate{} : cell;
    block += fmt::format("{} {} {} {} {:d} {:d}\n", across[place], gnuplot_number(drawn.mean),
                         gnuplot_number(drawn.low), gnuplot_number(drawn.high), cell.none_seen,
                         grid.cautioned[origin + place * grid.stride(x)]);
  }
  return block + "END\n";
}

/// Not as a plot `with labels`, on which gnuplot 5.4 can crash if it has none to draw.
void mark_cautions(Figure& figure, const MetricGrid& grid, std::size_t x, std::size_t origin, double foot) {
  const std::vector<double> across = drawn_at(grid.axes[x]);
  for (std::size_t place = 0; place < across.size(); ++place) {
    const std::size_t cell = origin + place * grid.stride(x);
    const double mean = grid.cells[cell].mean.value_or(0);
    if (grid.cautioned[cell])
      figure.add("set label '!' at first {:e}, first {:e} offset 0.5,0.5", across[place],
                 mean > 0 ? mean : foot);
  }
}

}  // namespace

Figure curves(const MetricGrid& grid, std::size_t x, std::optional<std::size_t> series) {
  const MetricGrid::Axis& across = grid.axes[x];
  const MetricScale scale(grid, /*intervals=*/true);
  const bool some_unseen = std::ranges::any_of(grid.cells, &Estimate::none_seen);
  const bool some_open = std::ranges::any_of(grid.cells, [](const Estimate& cell) { return !cell.high; });
  const std::vector<std::string> names = series ? grid.axes[*series].labels : std::vector<std::string>{""};
  const std::size_t longest = std::ranges::max(names, {}, &std::string::size).size();
  const int margin = std::clamp(50 + 8 * static_cast<int>(longest), Panels::least_margin, 400);
  Panels panels(
      grid, series ? std::vector{x, *series} : std::vector{x},
      fmt::format("Mean of {}, with 95% bands.{}{}", grid.effort,
                  some_unseen
                      ? " A triangle at the bottom marks a mean of 0, which does not prove that none can occur."
                      : "",
                  some_open ? " A band with no top leaves out runs that never settled." : ""),
      margin);
  Figure& figure = panels.figure();
  set_x_axis(figure, across);

  figure.add(
      "{}floor = {:e}\nceiling = {:e}\nset grid noxtics ytics linetype 1 linecolor rgb 0xEEEEEE\nmark(i) = "
      "word('7 5 9 13 6 4', i % 6 + 1) + 0",
      scale.commands("y"), scale.low, scale.high);
  if (series) {
    constexpr std::size_t widest_title = 13;
    const std::string& key = grid.axes[*series].key;
    figure.add("set key at screen 1 - {} / width, graph 1 left top reverse Left samplen 1.5 title {}",
               margin - 4, gnuplot_text(key.substr(key.size() > widest_title ? key.find('.') + 1 : 0)));
  }

  for (std::size_t panel = 0; panel < panels.origins().size(); ++panel) {
    panels.begin(panel, across.key, grid.label);
    if (grid.share_of_time && panels.is_leftmost(panel)) figure.commands += scale.labels_per_year();
    if (grid.target)
      figure.add("set label 'target' at graph 0.99, first {:e} right offset 0,0.5 font small", *grid.target);
    std::string plots;
    for (std::size_t curve = 0; curve < names.size(); ++curve) {
      const std::string block = fmt::format("$panel{}_curve{}", panel, curve);
      const std::size_t origin = panels.origins()[panel] + (series ? curve * grid.stride(*series) : 0);
      figure.data += data_block(block, grid, x, origin);
      const double rise = 0.02 + 0.022 * static_cast<double>(curve % 8);
      const double foot =
          scale.logarithmic ? scale.low * std::pow(scale.high / scale.low, rise) : rise * scale.high;
      mark_cautions(figure, grid, x, origin, foot);
      plots += fmt::format(
          "  {0} using 1:($3 < floor ? floor : $3):(valid(4) ? $4 : ceiling) with filledcurves fillstyle "
          "transparent solid 0.18 linecolor rgb colour({1}) notitle, \\\n"
          "  {0} using 1:2 with linespoints dashtype {4} linewidth 1.5 pointtype mark({1}) pointsize 0.6 "
          "linecolor rgb colour({1}) title {2}, \\\n"
          "  {0} using 1:($5 > 0 ? {3:e} : NaN) with points pointtype 10 pointsize 0.8 linecolor rgb "
          "colour({1}) notitle, \\\n",
          block, curve, gnuplot_text(names[curve]), foot, 1 + curve / 6 % 5);
    }
    figure.add("set format y '{}'\nplot \\\n{}  {} with lines dashtype 2 linecolor rgb ink notitle",
               panels.is_leftmost(panel) ? "%g" : "", plots, gnuplot_number(grid.target));
  }
  return panels.finish();
}

}  // namespace gapsim
