#pragma once

#include "scenario/read_scenario.hpp"
#include "sweep/risks.hpp"
#include "sweep/target.hpp"

namespace gapsim {

constexpr std::uint64_t most_cells = 100'000;

/// The values of one varied key: a list, {from, to, step}, or {from, to, count, scale}. None if they are bad.
/// With `whole`, values spaced by a count are rounded to whole numbers.
std::vector<Json> read_values(const Field& field, bool whole);

constexpr std::uint64_t most_runs = 10'000'000;

/// A varied key and its values. Keys that vary together are joined by commas, and each value is then a list.
struct Axis {
  std::string key;
  std::vector<std::string> values;  ///< As JSON, in the one spelling of the resolved scenario.

  std::vector<std::string> labels;  ///< For people. No two are alike.

  std::vector<Axis> parts;  ///< Those keys, each on its own. choose_labels() fills this in.

  [[nodiscard]] std::span<const Axis> keys() const { return parts.empty() ? std::span(this, 1) : parts; }

  /// `written` are the values as the user gave them.
  void choose_labels(std::span<const std::string> written);

  /// In seconds, watts or joules. Nothing if the value is not a quantity. Of several keys, the first's.
  [[nodiscard]] std::optional<double> number(std::size_t index) const;

  /// What orders the values: a quantity or a share, with `mains` above any battery.
  [[nodiscard]] std::optional<double> size(std::size_t index) const;
};

struct Cell {
  std::string id;        ///< A hash of all that decides a result, but the seed.
  std::string scenario;  ///< Resolved, as JSON.
  Time duration{};
  Risks risks;
  std::string inputs;  ///< A hash of its files as they were read. It is part of `id`, and is not stored apart.
};

/// Which share of the work: number K of N, from 1.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t of = 1;
};

/// Everything that a sweep will run. Runs are numbered cell by cell, and cells with the last axis fastest.
struct Plan {
  std::string name;
  std::string document;  ///< The scenario with its sweep, as JSON.
  std::string base;      ///< A hash of the settings that do not vary.
  std::string metric;    ///< The one that tables and figures show unless told otherwise.
  std::string against;   ///< Another to set it against, a varied key, or none.
  Seed seed = 1;
  std::uint64_t replications = 1;
  std::vector<Axis> axes;
  std::vector<Cell> cells;
  Attachments attachments;
  std::vector<std::string> warnings;
  std::optional<Targets> targets;  ///< With them, `replications` is only what each cell begins with.
  std::shared_ptr<ReadFiles> files = std::make_shared<ReadFiles>(ReadFiles{.scripts = LoadedScripts()});
  std::vector<std::string> measures;  ///< The metrics of all its algorithms' own measures.
  bool stops_early = false;           ///< Some cell's runs stop once they have stabilized.

  [[nodiscard]] std::uint64_t most_replications() const {
    return targets ? targets->max_replications : replications;
  }

  /// At most.
  [[nodiscard]] std::uint64_t runs() const { return cells.size() * most_replications(); }
  [[nodiscard]] std::size_t cell_of(std::uint64_t run) const { return run / most_replications(); }
  [[nodiscard]] std::uint64_t replication_of(std::uint64_t run) const { return run % most_replications(); }
  [[nodiscard]] Seed seed_of(std::uint64_t run) const { return seed + replication_of(run); }

  /// Shards take turns at these: runs, or whole cells if a cell's next runs depend on its earlier ones.
  [[nodiscard]] std::uint64_t piece_of(std::uint64_t run) const { return targets ? cell_of(run) : run; }
  [[nodiscard]] bool is_in(Shard shard, std::uint64_t run) const {
    return piece_of(run) % shard.of == shard.number - 1;
  }

  /// What the intervals of a cell rest on.
  [[nodiscard]] Assumptions assumptions(std::size_t cell) const;

  /// From the values of those of a cell's runs that have one.
  [[nodiscard]] Estimate estimate(std::size_t cell, const Metric& measure, std::span<const double> values,
                                  std::uint64_t runs) const;

  /// The share of time that the metric counts whatever the algorithm does, since no node can watch. The runs
  /// seldom meet it.
  [[nodiscard]] ShareBounds unavoidable_share(std::size_t cell, std::string_view measure) const;

  /// The least that this makes the metric.
  [[nodiscard]] double unavoidable_value(std::size_t cell, std::string_view measure) const;

  /// Whether that alone is more than the target allows.
  [[nodiscard]] bool is_out_of_reach(std::size_t cell, const Target& target) const;

  /// Whether some target can never be met, since the bound adds that share to runs that come to show it too.
  [[nodiscard]] bool is_beyond_proof(std::size_t cell) const;

  /// How a cell with so many runs stands to a target, given their values of the target's metric.
  [[nodiscard]] Outcome judge(std::size_t cell, const Target& target, std::span<const double> values,
                              std::uint64_t runs) const;

  /// Relative paths in it start from `folder`.
  [[nodiscard]] Scenario scenario_of(std::uint64_t run, const Path& folder) const;

  /// A cell's place on each axis.
  [[nodiscard]] std::vector<std::size_t> places(std::size_t cell) const;

  /// Each varied key, with the place of the cell's value.
  [[nodiscard]] std::vector<std::pair<const Axis*, std::size_t>> settings(std::size_t cell) const;

  /// The key that `against` names, with the place of the cell's value. Nothing if it names a metric, or none.
  [[nodiscard]] std::optional<std::pair<const Axis*, std::size_t>> setting_against(std::size_t cell) const;

  /// `links.loss=0.1, nodes=5`.
  [[nodiscard]] std::string describe(std::size_t cell) const;

  /// False of one that was read from a damaged store.
  [[nodiscard]] bool is_consistent() const;

  [[nodiscard]] bool has_cells_of(const Plan& other) const;

  /// Whether this is the other sweep, perhaps with other values or replications, or with more keys varied.
  [[nodiscard]] bool continues(const Plan& other) const;
};

/// Checks every cell, with `check` too. Throws BadInput with every problem.
Plan read_plan(const Document& document, const std::function<void(const Scenario&)>& check);

Json plan_json(const Plan& plan);

/// A plan of format 1 may lack its target, risks, labels and warnings.
Plan plan_from_json(const Json& json, std::vector<Cell> cells);

}  // namespace gapsim
