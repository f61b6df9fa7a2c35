#include "figures/charge_chart.hpp"
#include "figures/figures.hpp"
#include "states/states.hpp"
#include "text/wording.hpp"

namespace gapsim {

Figure battery_figure(const SavedRun& run) {
  const std::vector<ChargeSample> samples =
      run.checked().is_timed() ? run.charges() : std::vector<ChargeSample>();
  if (samples.empty())
    throw BadInput(run.folder().string() +
                   ": has no charges to draw; run a scenario whose device has a battery");
  const TimedScenario& scenario = run.timed();
  const ChargeChart chart(scenario, samples);
  const std::vector<ChargeChart::Curve>& curves = chart.curves;
  const ReadableUnit& unit = *std::ranges::find_if(
      readable_units, [&](const ReadableUnit& each) { return scenario.duration >= each.from; });

  Figure figure{.width = 860, .height = 440};
  figure.add("set title {} font 'DejaVu Sans Bold'",
             gnuplot_text("Batteries: " + describe_instance(*scenario.algorithm)));
  figure.add("unit = {}\nset xlabel 'time ({})'\nset xrange [0:{} / unit]", in_seconds(unit.size), unit.name,
             format_seconds(scenario.duration));
  if (!chart.notes.empty()) {
    figure.add("set bmargin 5.5\nset label {} at screen 0.5, character 1 center textcolor rgb 0x666666",
               gnuplot_text(joined(chart.notes, "; ")));
  }
  figure.add("set ylabel '{}'\nset yrange [0:102]\nset key outside right top invert title 'lowest'\nplot \\",
             chart.axis_title);
  // The lowest are drawn last, and so on top.
  for (std::size_t place = curves.size(); place-- > 0;) {
    figure.data += fmt::format("\n$node{} << END\n# time_s charge\n", curves[place].node);
    for (const ChargeSample& sample : curves[place].samples)
      figure.data += fmt::format("{} {:.6f}\n", format_seconds(sample.time), sample.lowest);
    figure.data += "END\n";
    const std::string name =
        fmt::format("{}: {}", scenario.algorithm->name_of(curves[place].node), percent(curves[place].lowest));
    const std::string style = place < ChargeChart::most_named
                                  ? fmt::format("colour({}) linewidth 1.5 title {}", place, gnuplot_text(name))
                                  : "0xBBBBBB notitle";
    figure.add("  $node{} using ($1 / unit):(100 * $2) with lines linecolor rgb {}, \\", curves[place].node,
               style);
  }
  figure.add("  NaN notitle");
  return figure;
}

}  // namespace gapsim
