#include "results/tables.hpp"

#include <fmt/format.h>

#include "results/battery_life.hpp"
#include "text/wording.hpp"

namespace gapsim {

Tables::Tables(const Algorithm& algorithm, const Path& folder, bool with_waking)
    : algorithm_(&algorithm),
      timeline_file_(folder / "timeline.csv",
                     fmt::format("time_s,holders,tokens,true_holders,stale_caches{}\n",
                                 algorithm.declared().has_safe ? ",unsafe,seem_unsafe" : "")),
      holdings_file_(folder / "holdings.csv", "node,token,from_s,to_s\n"),
      gaps_file_(folder / "gaps.csv", fmt::format("from_s,to_s,duration_s,last_holder,next_holder,cause{}\n",
                                                  algorithm.zones() != nullptr ? ",zones" : "")),
      holdings_(algorithm, [this](const Holding& holding) {
        holdings_file_.row(holding.node, token_cells_[holding.token], holding.from, holding.to);
      }) {
  for (const std::string& name : algorithm.declared().tokens) token_cells_.push_back(csv_cell(name));
  if (algorithm.declared().has_safe) unsafe_file_.emplace(folder / "unsafe.csv", "from_s,to_s,duration_s\n");
  if (with_waking)
    waking_file_.emplace(folder / "waking.csv", "from_s,to_s,duration_s,last_holder,next_holder\n");
  if (algorithm.zones() != nullptr && algorithm.has_tokens())
    blind_file_.emplace(folder / "blind.csv", "from_s,to_s,duration_s,zone\n");
  if (!algorithm.has_tokens()) {
    states_file_.emplace(folder / "states.csv", "time_s,node,state\n");
    states_.resize(algorithm.n());
  }
}

void Tables::on_counts(Time from, const Counts& counts) {
  const auto of_tokens = [&](std::uint32_t count) {
    return algorithm_->has_tokens() ? std::optional(count) : std::nullopt;
  };
  const auto row = [&](auto... safety) {
    timeline_file_.row(from, of_tokens(counts.holders), of_tokens(counts.tokens),
                       of_tokens(counts.true_holders), counts.stale_caches, safety...);
  };
  unsafe_file_ ? row(counts.unsafe, counts.seem_unsafe) : row();
}

void Tables::on_unsafe(const Gap& interval) {
  unsafe_file_->row(interval.from, interval.to, interval.duration());
}

void Tables::on_waking(const Gap& interval) {
  waking_file_->row(interval.from, interval.to, interval.duration(), interval.last_holder,
                    interval.next_holder);
}

void Tables::on_state(Time from, NodeId node, State state) {
  if (std::exchange(states_[node], state) == state) return;
  const std::vector<Variable>& variables = algorithm_->declared().variables;
  variables.size() == 1 && variables[0].is_number() && algorithm_->table() == nullptr
      ? states_file_->row(from, node, state)
      : states_file_->row(from, node, format_state(*algorithm_, state));
}

void Tables::on_gap(const Gap& gap) {
  const auto write = [&](const auto&... cells) {
    if (algorithm_->zones() == nullptr) return gaps_file_.row(cells...);
    const auto name = [&](ZoneId zone) { return (*algorithm_->zones())[zone].name; };
    gaps_file_.row_ending_in(csv_cell(joined(mapped(gap.zones, name), ";")), cells...);
  };
  write(gap.from, gap.to, gap.duration(), gap.last_holder, gap.next_holder, name_of(gap.cause));
}

void Tables::on_blind_zone(const BlindInterval& interval) {
  const auto& [zone, from, to] = interval;
  blind_file_->row_ending_in(csv_cell((*algorithm_->zones())[zone].name), from, to, to - from);
}

void Tables::on_end(Time end) {
  holdings_.on_end(end);
  for (RowWriter* file : {&timeline_file_, &holdings_file_, &gaps_file_}) file->close();
  if (unsafe_file_) unsafe_file_->close();
  if (waking_file_) waking_file_->close();
  if (blind_file_) blind_file_->close();
  if (states_file_) states_file_->close();
}

void write_site(const Site& site, const Path& folder) {
  const auto name_cell = [&](NodeId id) { return csv_cell(site.name_of(id)); };
  std::string nodes = "node,name,neighbours\n";
  for (NodeId id = 0; id < site.graph.size(); ++id) {
    std::vector<NodeId> neighbours;
    site.graph.for_each_port(id, [&](Port port) { neighbours.push_back(site.graph.neighbour(id, port)); });
    nodes += fmt::format("{},{},{}\n", id, name_cell(id), fmt::join(neighbours, " "));
  }
  write_file(folder / "network.csv", nodes);
  std::string stops = "stop,node,name\n";
  for (std::size_t stop = 0; stop < site.tour.size(); ++stop)
    stops += fmt::format("{},{},{}\n", stop, site.tour[stop], name_cell(site.tour[stop]));
  if (!site.tour.empty()) write_file(folder / "tour.csv", stops);
}

void write_final_states(const Algorithm& algorithm, const Configuration& states, const Path& folder) {
  std::string header = algorithm.on_tour() ? "node,stop" : "node";
  for (const Variable& variable : algorithm.declared().variables) header += "," + variable.name;
  OutputFile file(folder / "final.csv");
  file.write(header + "\n");
  for (NodeId id = 0; id < states.size(); ++id) {
    file.write(fmt::format("{},{}{}\n", algorithm.real_node(id),
                           algorithm.on_tour() ? fmt::format("{},", id) : "",
                           fmt::join(format_values(algorithm, states[id]), ",")));
  }
  file.close();
}

std::string zone_table(const Zones& zones, std::span<const ZoneTimes> times) {
  std::string text = "zone,gap_time_s,blind_time_s,longest_blind_s\n";
  for (ZoneId zone = 0; zone < zones.size(); ++zone) {
    const auto& [gap, blind, longest_blind] = times[zone];
    text += fmt::format("{},{},{},{}\n", csv_cell(zones[zone].name), format_seconds(gap), format_seconds(blind),
                        format_seconds(longest_blind));
  }
  return text;
}

std::string device_table(const TimedScenario& scenario, const Summary& summary) {
  const Devices& devices = scenario.device.value();
  const bool tells_supply = devices.may_differ() || !devices.any_has_battery();
  std::string text = fmt::format("node,awake_s,duty_cycle,messages_sent,energy_j,battery_life_s{}\n",
                                 tells_supply ? ",supply,battery_j,lowest_charge" : "");
  const std::vector<std::optional<double>> lives = battery_lives_s(scenario, summary);
  for (NodeId id = 0; id < summary.devices.size(); ++id) {
    const Device& device = devices.of(id);
    const DeviceUse& use = summary.devices[id];
    const std::optional<double> life = lives[id];
    const std::string supply =
        device.on_mains ? ",mains,,"
                        : fmt::format(",battery,{:.10g},{:.6f}", device.battery_joules, use.lowest_charge);
    text += fmt::format("{},{},{:.10g},{},{:.10g},{}{}\n", id, format_seconds(use.awake),
                        in_seconds(use.awake) / in_seconds(summary.duration), use.sent + use.copies,
                        device.joules(use, summary.duration), life ? fmt::format("{:.10g}", *life) : "",
                        tells_supply ? supply : "");
  }
  return text;
}

std::string charge_table(const Summary& summary) {
  std::string text = "time_s,node,charge,lowest\n";
  for (const auto& [time, node, share, lowest] : summary.charges)
    text += fmt::format("{},{},{:.6f},{:.6f}\n", format_seconds(time), node, share, lowest);
  return text;
}

std::string convergence_table(const Convergence& convergence) {
  std::string text = "steps,moves,rounds,enabled,holders\n";
  for (const auto& [steps, moves, rounds, enabled, holders] : convergence.samples) {
    text += fmt::format("{},{},{},{},{}\n", steps, moves, rounds, enabled, holders);
  }
  return text;
}

}  // namespace gapsim
