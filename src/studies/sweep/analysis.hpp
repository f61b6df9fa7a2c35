#pragma once

#include "sweep/store.hpp"

namespace gapsim {

/// A store's runs, gathered cell by cell.
class Analysis {
 public:
  struct Worst {
    std::uint64_t run = 0;
    double value = 0;
  };

  /// How a cell stands to one target.
  struct Standing {
    Outcome outcome = Outcome::undecided;
    Estimate estimate;
    std::optional<double> worst;  ///< Of any run.
    bool is_spared = false;       ///< It would meet the target only by counting the time on the first charge.
  };

  struct CellResult {
    std::uint64_t runs = 0;  ///< With a result.
    std::uint64_t failed = 0;
    std::uint64_t never_stabilized = 0;
    std::uint64_t with_gaps = 0;
    std::uint64_t stalled = 0;    ///< Other than during a fault that they recovered from.
    std::uint64_t ran_out = 0;    ///< Of a battery.
    std::uint64_t impatient = 0;  ///< With as many false time-outs as handovers.
    std::uint64_t incorrect = 0;
    std::uint64_t outdated = 0;
    std::uint64_t unrepeatable = 0;  ///< Years that left a battery lower than they found it.
    double on_first_charge_s = 0;    ///< The longest that any run was spared by batteries that start full.
    double recovering_for_s = 0;     ///< The longest recovery that a run's end cut off.
    std::array<std::uint64_t, verdict_names.size()> verdicts{};
    std::optional<Row> failure;       ///< The first.
    std::optional<Outcome> outcome;   ///< Of all targets together.
    std::vector<Standing> standings;  ///< By target.
    std::string no_rate;              ///< Why its runs stand for no longer time, if they do not.
    std::vector<std::string> cautions;

    /// Both in the order of metrics().
    std::vector<Estimate> estimates;
    std::vector<std::optional<Worst>> worst;
  };

  explicit Analysis(const Store& store);

  [[nodiscard]] const Store& store() const { return *store_; }
  [[nodiscard]] const Plan& plan() const { return store_->plan(); }
  [[nodiscard]] const std::vector<CellResult>& cells() const { return cells_; }

  /// The runs that the plan calls for, and those of them without a result.
  [[nodiscard]] std::uint64_t runs() const { return runs_; }
  [[nodiscard]] std::uint64_t failed() const { return failed_; }
  [[nodiscard]] std::uint64_t missing() const { return missing_; }
  [[nodiscard]] const std::vector<Row>& some_failures() const { return failures_; }

  /// Those of every run, and then the algorithms' own measures.
  [[nodiscard]] std::span<const Metric> metrics() const { return metrics_; }

  /// Positions of the sweep's metric, and of those that belong beside it in a paper's table.
  [[nodiscard]] std::vector<std::size_t> main_metrics() const;

  /// Positions in metrics() of those that these runs report.
  [[nodiscard]] const std::vector<std::size_t>& reported() const { return reported_; }

  /// Throws BadInput if the runs have no such metric.
  [[nodiscard]] std::size_t find_metric(std::string_view name) const;

  [[nodiscard]] MetricGrid grid(std::size_t metric) const;

  /// How each cell stands to the target at this place in the list.
  [[nodiscard]] std::vector<Outcome> outcomes_of(std::size_t target) const {
    return mapped(cells_, [&](const CellResult& cell) { return cell.standings[target].outcome; });
  }

  /// The plan's `against`, but that the lowest charge stands in for a battery life that is not projected.
  /// Empty if it is a varied key.
  [[nodiscard]] const std::string& against() const { return against_; }

  /// Why no share of time is given as so much a day or a year. Empty if they are.
  [[nodiscard]] const std::string& no_rate() const { return no_rate_; }
  [[nodiscard]] std::string describe(const Metric& metric, double value) const {
    return describe_value(metric, value, no_rate_.empty());
  }
  [[nodiscard]] std::string label(const Metric& metric) const { return label_of(metric, wakes_); }

  /// `20 runs of 1h`.
  [[nodiscard]] std::string effort(std::span<const std::size_t> cells) const;

  /// What the upper bounds of these cells assume of a gap that no run met: `1.2 s to 3 s`. Empty if nothing.
  [[nodiscard]] std::string longest_gaps(std::span<const std::size_t> cells) const;

  /// The command that does one of a cell's runs again, but for its --seed.
  [[nodiscard]] std::string replay_command(std::size_t cell) const;

 private:
  CellResult gather(std::size_t cell, std::vector<bool>& seen);
  [[nodiscard]] Standing standing_of(std::size_t cell, const CellResult& result, const Target& target,
                                     std::span<const double> values) const;

  const Store* store_;
  std::vector<Metric> metrics_;
  std::vector<CellResult> cells_;
  std::vector<std::size_t> reported_;
  std::vector<Row> failures_;
  std::uint64_t runs_ = 0;
  std::uint64_t failed_ = 0;
  std::uint64_t missing_ = 0;
  std::string against_;
  std::string no_rate_;
  bool wakes_ = false;
};

/// Writes runs.csv and cells.csv. No figure or report outlives the table that it showed.
void write_tables(const Analysis& analysis);

/// The cells with this outcome: the best by `against` first, or else by the first target's metric.
std::vector<std::size_t> ranked_cells(const Analysis& analysis, Outcome outcome);

/// What they are ranked by. Less is better, and the second part settles a tie.
std::pair<double, double> cost_of(const Analysis& analysis, std::size_t cell);

/// The best cell that meets the targets without stalling, if there is one.
std::optional<std::size_t> chosen_cell(const Analysis& analysis);

/// The cell that misses the fewest targets, and by the least.
std::size_t nearest_cell(const Analysis& analysis);

/// With a target, whether some cell was chosen; and without one, whether every run held.
bool passes(const Analysis& analysis);

}  // namespace gapsim
