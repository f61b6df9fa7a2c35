#include "figures/sequence_chart.hpp"

namespace gapsim {
namespace {

double ms(Time time) { return in_seconds(time) * 1000; }

}  // namespace

SequenceChart::SequenceChart(const TimedScenario& scenario)
    : scenario_(&scenario), holdings_(*scenario.algorithm, [this](const Holding& holding) {
        for (const NodeId stop : scenario_->algorithm->stops_of(holding.node))
          bars_ += fmt::format("{} {} {} {}\n", stop, ms(holding.from), ms(holding.to), holding.token);
      }) {}

void SequenceChart::on_gap(const Gap& gap) {
  gaps_ += fmt::format("0 {} {} \"{}\"\n", ms(gap.from), ms(gap.to), name_of(gap.cause));
}

void SequenceChart::on_move(const Move& move, const View& /*view*/) {
  moves_ += fmt::format("{} {} \"rule {}: {}\"\n", move.node, ms(move.time), move.rule,
                        format_state(*scenario_->algorithm, move.state));
}

/// A lost message stops short with a cross. One that is under way at the end just stops, whatever its fate.
void SequenceChart::on_message(LinkId link, const Message& message) {
  const Topology& topology = scenario_->topology();
  const Time end = scenario_->duration;
  const bool under_way = message.due >= end;
  const double reach = under_way ? 0.95 * ms(end - message.entered) / ms(message.due - message.entered)
                       : message.is_lost() ? 0.6
                                           : 1;
  const double across = static_cast<double>(topology.receiver(link)) - topology.sender(link);
  (under_way           ? in_flight_
   : message.is_lost() ? lost_
                       : delivered_) +=
      fmt::format("{} {} {} {} \"{}\"\n", topology.sender(link), ms(message.entered), across * reach,
                  ms(message.due - message.entered) * reach,
                  format_state(*scenario_->algorithm, message.state));
}

bool SequenceChart::suits(const TimedScenario& scenario) {
  return scenario.send == SendPolicy::scripted && scenario.algorithm->n() <= 16 &&
         scenario.listed.events.size() <= 100;
}

Figure SequenceChart::figure() const {
  const TimedScenario& scenario = *scenario_;
  const NodeId n = scenario.algorithm->n();
  const std::vector<std::string>& tokens = scenario.algorithm->declared().tokens;
  Figure figure{.width = std::max(760, 190 * static_cast<int>(n)),
                .height = 190 + 56 * std::max(3, static_cast<int>(scenario.listed.events.size()))};
  const auto block = [&](std::string_view name, std::string_view columns, const std::string& rows) {
    figure.data += fmt::format("\n${} << END\n# {}\n{}END\n", name, columns, rows);
  };
  block("gaps", "0 from_ms to_ms cause", gaps_);
  block("holdings", "node from_ms to_ms token", bars_);
  block("moves", "node at_ms text", moves_);
  block("delivered", "node at_ms nodes_across ms_down state", delivered_);
  block("lost", "node at_ms nodes_across ms_down state", lost_);
  block("in_flight", "node at_ms nodes_across ms_down state", in_flight_);

  std::vector<std::string> tics;
  for (NodeId id = 0; id < n; ++id)
    tics.push_back(fmt::format("{} {}", gnuplot_tic(describe_node(*scenario.algorithm, id)), id));
  figure.add("set title {} font 'DejaVu Sans Bold'\nleftmost = -0.3\nrightmost = {} - 0.3",
             gnuplot_text(scenario.name), n);
  figure.add(
      "set xrange [leftmost:rightmost]\nset x2range [leftmost:rightmost]\nset yrange [{}:0]\nunset xtics\nset "
      "x2tics ({}) scale 0",
      ms(scenario.duration), fmt::join(tics, ", "));
  figure.add(
      "set ylabel 'time (ms)'\nset border 2\nset grid x2tics linetype 1 linecolor rgb 0x999999\nset key below "
      "horizontal reverse Left samplen 2");
  figure.add(
      "edge(node, token) = node + 0.1 * (token / {}.0 - 0.5)\nset style textbox opaque noborder margins 0.5, "
      "0.5",
      tokens.size());
  figure.add(
      "near(across) = abs(across) > 0.5 ? 0.45 / abs(across) : 0.7  # How far along a message its label goes.");
  figure.add("set style arrow 1 head filled size screen 0.014, 18 fixed linecolor rgb ink\nplot \\");
  // gnuplot 5.4 crashes on arrows and labels that have no points.
  const auto plot = [&](const std::string& rows, const std::string& clause) {
    if (!rows.empty()) figure.add("  {}, \\", clause);
  };
  plot(gaps_, fmt::format("$gaps using 1:2:(leftmost):(rightmost):2:3 with boxxyerror linecolor rgb "
                          "tint(gap_colour, 0.38) title '{}'",
                          tokens.empty() ? "unsafe" : "gap"));
  plot(gaps_, "$gaps using (leftmost):(($2 + $3) / 2):4 with labels left offset 1,0 notitle");
  for (std::size_t token = 0; token < tokens.size(); ++token) {
    plot(bars_, fmt::format("$holdings using ($4 == {0} ? $1 : NaN):2:(edge($1, $4)):(edge($1, $4 + "
                            "1)):2:3 with boxxyerror linecolor rgb colour({0}) title {1}",
                            token, gnuplot_text("token " + tokens[token])));
  }
  const std::string states =
      " using ($1 + near($3) * $3):($2 + near($3) * $4):5 with labels boxed font small notitle";
  plot(delivered_, "$delivered using 1:2:3:4 with vectors arrowstyle 1 notitle, $delivered" + states);
  plot(lost_, "$lost using 1:2:3:4 with vectors nohead linecolor rgb ink notitle, $lost" + states);
  plot(lost_,
       "$lost using ($1 + $3):($2 + $4) with points pointtype 2 linewidth 2 linecolor rgb gap_colour title "
       "'lost'");
  plot(in_flight_,
       "$in_flight using 1:2:3:4 with vectors nohead dashtype 2 linecolor rgb ink title 'still in flight', "
       "$in_flight" +
           states);
  plot(moves_, "$moves using ($1 + 0.07):2:3 with labels left offset 0,-0.6 textcolor rgb colour(0) notitle");
  figure.add("  NaN notitle");
  return figure;
}

}  // namespace gapsim
