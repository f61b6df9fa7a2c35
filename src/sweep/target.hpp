#pragma once

#include "results/summary_json.hpp"
#include "scenario/field.hpp"
#include "sweep/metric_grid.hpp"

namespace gapsim {

/// A value that a metric should stay below, or above.
struct Target {
  std::string metric;
  double value = 0;
  bool above = false;
  std::uint64_t max_replications = 1;
  std::optional<Time> longest_gap;  ///< What the user assumes of a gap that no run met.
  bool is_rate = false;             ///< It was written as a time per time, such as `1min/year`.

  /// The numbers of replications at which a cell is judged: `first`, twice that, and so on up to the most.
  [[nodiscard]] std::vector<std::uint64_t> looks(std::uint64_t first) const;

  [[nodiscard]] Outcome judge(const Estimate& estimate) const;

  /// Whether it asks that something rare be rarer still, which runs that never met it would seem to show.
  [[nodiscard]] bool bounds_rare_events() const { return !above && metric_named(metric).is_rare(); }

  /// `gap_fraction below 60 s a year`.
  [[nodiscard]] std::string describe(bool as_rate) const;
};

std::optional<Target> read_target(const Field& field, Range<std::uint64_t> replications);

/// One of metric_names(), or the metric of a measure.
std::string read_metric(const Field& field, std::string_view usual);

}  // namespace gapsim
