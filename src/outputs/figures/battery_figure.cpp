#include "figures/figures.hpp"
#include "results/battery_life.hpp"
#include "states/states.hpp"

namespace gapsim {

Figure battery_figure(const SavedRun& run) {
  const std::vector<ChargeCurve> curves =
      run.checked().is_timed() ? lowest_curves(run.charges()) : std::vector<ChargeCurve>();
  if (curves.empty())
    throw BadInput(run.folder().string() +
                   ": has no charges to draw; run a scenario whose device has a battery");
  const TimedScenario& scenario = run.timed();
  const ReadableUnit& unit = *std::ranges::find_if(
      readable_units, [&](const ReadableUnit& each) { return scenario.duration >= each.from; });

  Figure figure{.width = 860, .height = 440};
  figure.add("set title {} font 'DejaVu Sans Bold'",
             gnuplot_text("Batteries: " + describe_instance(*scenario.algorithm)));
  figure.add("unit = {}\nset xlabel 'time ({})'\nset xrange [0:{} / unit]", in_seconds(unit.size), unit.name,
             format_seconds(scenario.duration));
  figure.add(
      "set ylabel 'lowest charge in each step (%)'\nset yrange [0:102]\nset key outside right top invert title "
      "'lowest'\nplot \\");
  // The lowest are drawn last, and so on top.
  for (std::size_t place = curves.size(); place-- > 0;) {
    figure.data += fmt::format("\n$node{} << END\n# time_s charge\n", curves[place].node);
    for (const ChargeSample& sample : curves[place].samples)
      figure.data += fmt::format("{} {:.6f}\n", format_seconds(sample.time), sample.lowest);
    figure.data += "END\n";
    const std::string style = place < most_curves_named
                                  ? fmt::format("colour({}) linewidth 1.5 title {}", place,
                                                gnuplot_text(scenario.algorithm->name_of(curves[place].node)))
                                  : "0xBBBBBB notitle";
    figure.add("  $node{} using ($1 / unit):(100 * $2) with lines linecolor rgb {}, \\", curves[place].node,
               style);
  }
  figure.add("  NaN notitle");
  return figure;
}

}  // namespace gapsim
