#pragma once

#include "results/fault_outcomes.hpp"
#include "results/holdings.hpp"
#include "results/node_intervals.hpp"
#include "results/row_writer.hpp"
#include "run/simulate.hpp"

namespace gapsim {

/// Streams timeline.csv, holdings.csv and gaps.csv to a folder as the run goes, and where they apply
/// unsafe.csv, waking.csv, blind.csv and states.csv.
class Tables final : public Observer {
 public:
  Tables(const Algorithm& algorithm, const Path& folder, bool with_waking);

  void on_counts(Time from, const Counts& counts) override;
  void on_tokens(Time from, NodeId node, TokenSet tokens) override { holdings_.on_tokens(from, node, tokens); }
  void on_gap(const Gap& gap) override;
  void on_unsafe(const Gap& interval) override;
  void on_waking(const Gap& interval) override;
  void on_blind_zone(const BlindInterval& interval) override;
  void on_state(Time from, NodeId node, State state) override;
  void on_end(Time end) override;

 private:
  const Algorithm* algorithm_;
  RowWriter timeline_file_;
  RowWriter holdings_file_;
  RowWriter gaps_file_;
  std::optional<RowWriter> unsafe_file_;
  std::optional<RowWriter> waking_file_;
  std::optional<RowWriter> blind_file_;
  std::optional<RowWriter> states_file_;
  std::vector<std::optional<State>> states_;
  std::vector<std::string> token_cells_;
  Holdings holdings_;
};

/// Writes network.csv, and tour.csv if there is a tour.
void write_site(const Site& site, const Path& folder);

/// convergence.csv.
std::string convergence_table(const Convergence& convergence);

/// charge.csv.
std::string charge_table(const Summary& summary);

/// zones.csv.
std::string zone_table(const Zones& zones, std::span<const ZoneTimes> times);

/// nodes.csv.
std::string device_table(const TimedScenario& scenario, const Summary& summary);

/// Streams spells.csv.
class IntervalTable final : public NodeIntervals {
 public:
  IntervalTable(const TimedScenario& scenario, const Path& folder)
      : NodeIntervals(scenario), file_(folder / "spells.csv", "node,kind,from_s,to_s,neighbour\n") {}

  void on_end(Time end) override {
    NodeIntervals::on_end(end);
    file_.close();
  }

 private:
  void add(const NodeInterval& interval) override {
    file_.row(interval.node, interval_names.at(static_cast<std::size_t>(interval.kind)), interval.from,
              interval.to, interval.neighbour);
  }

  RowWriter file_;
};

/// Streams faults.csv.
class FaultTable final : public FaultOutcomes {
 public:
  FaultTable(const Algorithm& algorithm, const Path& folder);

  void on_end(Time end) override;

 private:
  void add(const FaultOutcome& outcome) override;

  const Algorithm* algorithm_;
  OutputFile file_;
};

/// `all`, nodes as in `2 4`, or links as in `1>2 2>1`.
std::string describe_target(const Fault& fault, const Algorithm& algorithm, bool by_name);

/// final.csv.
void write_final_states(const Algorithm& algorithm, const Configuration& states, const Path& folder);

}  // namespace gapsim
