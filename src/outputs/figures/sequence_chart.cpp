#include "figures/sequence_chart.hpp"

#include "text/wording.hpp"

namespace gapsim {
namespace {

double ms(Time time) { return in_seconds(time) * 1000; }

}  // namespace

SequenceChart::SequenceChart(const TimedScenario& scenario)
    : scenario_(&scenario),
      sequence_{.title = scenario.name,
                .tokens = scenario.algorithm->declared().tokens,
                .duration = scenario.duration,
                .events = scenario.listed.events.size() + 2 * scenario.faults.size()},
      holdings_(*scenario.algorithm, [this](const Holding& holding) {
        for (const NodeId stop : scenario_->algorithm->stops_of(holding.node)) {
          if (columns_.contains(stop)) sequence_.add_holding(columns_[stop], holding);
        }
      }) {
  choose_columns();
  for (auto& [id, column] : columns_) {
    column = static_cast<NodeId>(sequence_.nodes.size());
    sequence_.nodes.push_back(describe_node(*scenario.algorithm, id));
  }
  if (columns_.size() < scenario.algorithm->n()) sequence_.title += " (only the nodes that take part)";
  if (scenario.algorithm->has_tokens())
    sequence_.gap_title = scenario.algorithm->declared().has_safe ? "gap or unsafe" : "gap";
}

/// Of a large network, only the nodes that some listed event names.
void SequenceChart::choose_columns() {
  constexpr NodeId most_of_all = 8;
  const Topology& topology = scenario_->topology();
  const auto add_ends = [&](LinkId link) {
    columns_.insert({{topology.sender(link), 0}, {topology.receiver(link), 0}});
  };
  for (const TimedEvent& event : scenario_->listed.events) {
    columns_[event.node];
    if (event.kind != TimedEvent::Kind::move) add_ends(topology.link_from(event.node, event.port));
  }
  for (const StartLaw::OnLink& message : scenario_->start.messages) add_ends(message.link);
  for (const FaultLaw& law : scenario_->faults) {
    if (law.fault.kind == FaultKind::outage) continue;
    for (const NodeId node : law.fault.targets) {
      for (const NodeId stop : scenario_->algorithm->stops_of(node)) columns_[stop];
    }
  }
  const bool takes_all = topology.size() <= most_of_all || columns_.empty();
  for (NodeId id = 0; takes_all && id < topology.size(); ++id) columns_[id];
}

void SequenceChart::on_gap(const Gap& gap) { sequence_.add_gap(gap.from, gap.to, name_of(gap.cause)); }

void SequenceChart::on_cache_update(const CacheUpdate& update, const View& /*view*/) {
  if (update.state != absent || !columns_.contains(update.node)) return;
  const NodeId other = scenario_->topology().neighbour(update.node, update.port);
  sequence_.add_fault(columns_[update.node], update.time,
                      "times out on " + describe_node(*scenario_->algorithm, other));
}

void SequenceChart::on_fault_effect(const FaultEffect& effect, const View& /*view*/) {
  if (!columns_.contains(effect.node) || effect.down == down_since_.contains(effect.node)) return;
  const NodeId column = columns_[effect.node];
  sequence_.add_fault(
      column, effect.time,
      effect.down ? "crashes" : "restarts: " + format_state(*scenario_->algorithm, effect.state));
  if (effect.down) {
    down_since_[effect.node] = effect.time;
  } else {
    sequence_.add_downtime(column, down_since_.extract(effect.node).mapped(), effect.time);
  }
}

void SequenceChart::on_end(Time end) {
  holdings_.on_end(end);
  for (const auto& [id, since] : down_since_) sequence_.add_downtime(columns_[id], since, end);
}

void SequenceChart::on_move(const Move& move, const View& /*view*/) {
  if (!columns_.contains(move.node)) return;
  sequence_.add_move(columns_[move.node], move.time, std::to_string(move.rule),
                     format_state(*scenario_->algorithm, move.state));
}

void SequenceChart::on_message(LinkId link, const Message& message) {
  const auto sender = columns_.find(scenario_->topology().sender(link));
  const auto receiver = columns_.find(scenario_->topology().receiver(link));
  if (sender == columns_.end() || receiver == columns_.end()) return;
  sequence_.add_message({sender->second, receiver->second}, message.entered, message.due, message.is_lost(),
                        format_state(*scenario_->algorithm, message.state));
}

bool SequenceChart::suits(const TimedScenario& scenario) {
  return scenario.send == SendPolicy::scripted && scenario.algorithm->n() <= 16 &&
         scenario.listed.events.size() <= 100;
}

void Sequence::add_holding(NodeId node, const Holding& holding) {
  bars += fmt::format("{} {} {} {}\n", node, ms(holding.from), ms(holding.to), holding.token);
}

void Sequence::add_gap(Time from, Time to, std::string_view cause) {
  gaps += fmt::format("0 {} {} \"{}\"\n", ms(from), ms(to), cause);
}

void Sequence::add_move(NodeId node, Time time, std::string_view rule, std::string_view state) {
  moves += fmt::format("{} {} \"rule {}: {}\"\n", node, ms(time), rule, printable(state));
}

void Sequence::add_fault(NodeId node, Time time, std::string_view words) {
  std::string text = printable(words);
  std::ranges::replace(text, '"', '\'');  // A name must not end its column.
  faults += fmt::format("{} {} \"{}\"\n", node, ms(time), text);
}

void Sequence::add_downtime(NodeId node, Time from, Time to) {
  downtimes += fmt::format("{} {} {}\n", node, ms(from), ms(to));
}

/// A lost message stops short with a cross. One that is under way at the end just stops, whatever its fate.
void Sequence::add_message(Edge ends, Time sent, Time due, bool is_lost, std::string_view state) {
  const auto [sender, receiver] = ends;
  const bool under_way = due >= duration;
  const double reach = under_way ? 0.95 * ms(duration - sent) / ms(due - sent) : is_lost ? 0.6 : 1;
  const double across = static_cast<double>(receiver) - sender;
  std::string& rows = under_way ? in_flight : is_lost ? lost : delivered;
  rows += fmt::format("{} {} {} {} \"{}\"\n", sender, ms(sent), across * reach, ms(due - sent) * reach,
                      printable(state));
}

Figure Sequence::figure() const {
  const std::size_t n = nodes.size();
  Figure figure{.width = std::max(760, 190 * static_cast<int>(n)),
                .height = 190 + 56 * std::max(3, static_cast<int>(events))};
  const auto block = [&](std::string_view name, std::string_view columns, const std::string& rows) {
    figure.data += fmt::format("\n${} << END\n# {}\n{}END\n", name, columns, rows);
  };
  block("gaps", "0 from_ms to_ms cause", gaps);
  block("holdings", "node from_ms to_ms token", bars);
  block("moves", "node at_ms text", moves);
  block("faults", "node at_ms text", faults);
  block("downtimes", "node from_ms to_ms", downtimes);
  block("delivered", "node at_ms nodes_across ms_down state", delivered);
  block("lost", "node at_ms nodes_across ms_down state", lost);
  block("in_flight", "node at_ms nodes_across ms_down state", in_flight);

  std::vector<std::string> tics;
  for (NodeId id = 0; id < n; ++id) tics.push_back(fmt::format("{} {}", gnuplot_tic(nodes[id]), id));
  figure.add("set title {} font 'DejaVu Sans Bold'\nleftmost = -0.3\nrightmost = {} - 0.3", gnuplot_text(title),
             n);
  figure.add(
      "set xrange [leftmost:rightmost]\nset x2range [leftmost:rightmost]\nset yrange [{}:0]\nunset xtics\nset "
      "x2tics ({}) scale 0",
      ms(duration), fmt::join(tics, ", "));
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
  plot(gaps, fmt::format("$gaps using 1:2:(leftmost):(rightmost):2:3 with boxxyerror linecolor rgb "
                         "tint(gap_colour, 0.38) title '{}'",
                         gap_title));
  plot(gaps, "$gaps using (leftmost):(($2 + $3) / 2):4 with labels left offset 1,0 notitle");
  for (std::size_t token = 0; token < tokens.size(); ++token) {
    plot(bars, fmt::format("$holdings using ($4 == {0} ? $1 : NaN):2:(edge($1, $4)):(edge($1, $4 + "
                           "1)):2:3 with boxxyerror linecolor rgb colour({0}) title {1}",
                           token, gnuplot_text("token " + tokens[token])));
  }
  plot(downtimes,
       "$downtimes using 1:2:($1 - 0.05):($1 + 0.05):2:3 with boxxyerror linecolor rgb 0x999999 title 'down'");
  const std::string states =
      " using ($1 + near($3) * $3):($2 + near($3) * $4):5 with labels boxed font small notitle";
  plot(delivered, "$delivered using 1:2:3:4 with vectors arrowstyle 1 notitle, $delivered" + states);
  plot(lost, "$lost using 1:2:3:4 with vectors nohead linecolor rgb ink notitle, $lost" + states);
  plot(lost,
       "$lost using ($1 + $3):($2 + $4) with points pointtype 2 linewidth 2 linecolor rgb gap_colour title "
       "'lost'");
  plot(in_flight,
       "$in_flight using 1:2:3:4 with vectors nohead dashtype 2 linecolor rgb ink title 'still in flight', "
       "$in_flight" +
           states);
  plot(moves, "$moves using ($1 + 0.07):2:3 with labels left offset 0,-0.6 textcolor rgb colour(0) notitle");
  plot(faults,
       "$faults using 1:2 with points pointtype 13 linecolor rgb gap_colour notitle, "
       "$faults using ($1 + 0.07):2:3 with labels left offset 0,0.4 textcolor rgb gap_colour notitle");
  figure.add("  NaN notitle");
  return figure;
}

}  // namespace gapsim
