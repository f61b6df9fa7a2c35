#pragma once

#include "results/summary_json.hpp"
#include "scenario/field.hpp"
#include "sweep/metric_grid.hpp"
#include "sweep/risks.hpp"

namespace gapsim {

/// A value that a metric should stay below, or above.
struct Target {
  std::string metric;
  double value = 0;
  bool above = false;
  bool is_rate = false;  ///< It was written as a time per time, such as `1min/year`.

  [[nodiscard]] Outcome judge(const Estimate& estimate) const;

  /// Whether no single run may miss it, whatever the mean.
  [[nodiscard]] bool is_on_worst_run() const {
    return is_one_of(metric, {"lowest_charge", "airtime_fraction", "battery_life_s"});
  }

  [[nodiscard]] double worst_of(std::span<const double> values) const {
    GAPSIM_EXPECTS(!values.empty());
    return above ? std::ranges::min(values) : std::ranges::max(values);
  }
  [[nodiscard]] bool is_missed_by(double run) const { return above ? run <= value : run >= value; }

  /// Recovery times leave out the faults that a run never recovered from, which may be the worst.
  [[nodiscard]] bool is_belied_by_recovery_of(double seconds) const {
    return is_one_of(metric, {"recovery_time_s", "longest_recovery_s"}) && !above && seconds > value;
  }

  /// Whether it asks that something rare be rarer still, which runs that never met it would seem to show.
  [[nodiscard]] bool bounds_rare_events() const { return !above && metric_named(metric).is_rare(); }

  /// Whether meeting it is taken to hold for longer than the runs.
  [[nodiscard]] bool reaches_beyond_runs() const { return is_rate || metric == "lowest_charge"; }

  /// Why no number of runs with these risks can show that it is met, and what to do. Empty if some can.
  [[nodiscard]] std::string objection_to(const Risks& risks) const;

  /// `gap_fraction below 60 s a year`.
  [[nodiscard]] std::string describe(bool as_rate) const;
};

/// So many still fit on the sheet of a decision.
constexpr std::size_t most_targets = 6;

/// All that a cell must meet.
struct Targets {
  std::vector<Target> list;  ///< There is at least one.
  std::uint64_t max_replications = 1;
  std::optional<Time> longest_gap;  ///< What the user assumes of a gap that no run met.

  [[nodiscard]] bool are_several() const { return list.size() > 1; }

  /// The numbers of replications at which a cell is judged: `first`, twice that, and so on up to the most.
  [[nodiscard]] std::vector<std::uint64_t> looks(std::uint64_t first) const;

  /// The place of the first that is set on this metric.
  [[nodiscard]] std::optional<std::size_t> on(std::string_view metric) const;

  /// Adds what a run has to each target's values. Where all nodes are on mains, no charge is less than full.
  void add_values(const Json& summary, std::span<std::vector<double>> values) const;

  /// The first that any of them has.
  [[nodiscard]] std::string objection_to(const Risks& risks) const;

  [[nodiscard]] std::string describe(bool as_rate) const;
};

/// Met if all are, and missed if any is.
Outcome outcome_of_all(std::span<const Outcome> outcomes);

/// One target, or a list of them.
std::optional<Targets> read_targets(const Field& field, Range<std::uint64_t> replications);

/// One of metric_names(), or the metric of a measure.
std::string read_metric(const Field& field, std::string_view usual);

}  // namespace gapsim
