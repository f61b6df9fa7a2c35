// A sweep in a terminal.

#include <fmt/format.h>

#include "text/strings.hpp"
#include "text/wording.hpp"
#include "words/sweep/sweep_words.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_rows = 40;
constexpr std::size_t most_listed = 16;
constexpr std::size_t most_columns = 9;

std::string figure(std::optional<double> number) { return number ? short_number(*number) : "?"; }

std::string mean_of(const Estimate& estimate, const Analysis::CellResult& cell) {
  return (estimate.none_seen ? "none" : figure(estimate.mean)) + (cell.never_stabilized > 0 ? "*" : "") +
         (cell.cautions.empty() ? "" : "!");
}

std::vector<std::string> column_heads(const MetricGrid& grid, const Plan& plan) {
  std::vector<std::string> heads{"mean", "95% interval"};
  if (grid.share_of_time) heads.emplace_back("that is");
  if (grid.outcomes.empty()) return heads;
  heads.insert(heads.end(), {"runs", "target"});
  if (plan.targets.value().are_several()) heads.emplace_back("all targets");
  return heads;
}

/// What follows the mean. `at_least` is the share that is unavoidable, whatever the runs met.
std::vector<std::string> details(const MetricGrid& grid, const Estimate& estimate, double at_least) {
  std::vector<std::string> row{figure(estimate.low) + " to " + figure(estimate.high)};
  if (grid.share_of_time && is_understated(estimate, at_least)) {
    row.push_back("over " + describe_share_of_time(at_least));
  } else if (grid.share_of_time && estimate.none_seen) {
    row.push_back("under " + describe_share_of_time(estimate.high.value_or(1)));
  } else if (grid.share_of_time) {
    row.push_back(estimate.mean ? describe_share_of_time(*estimate.mean) : "?");
  }
  return row;
}

/// How the cell stands to the targets on this metric, and to all.
std::vector<std::string> outcome_columns(const Targets& targets, const Analysis::CellResult& cell,
                                         std::string_view metric) {
  std::vector<Outcome> own;
  for (std::size_t place = 0; place < targets.list.size(); ++place) {
    if (targets.list[place].metric == metric) own.push_back(cell.standings[place].outcome);
  }
  std::vector<std::string> row{grouped(cell.runs), std::string(name_of(outcome_of_all(own)))};
  if (targets.are_several()) row.emplace_back(name_of(cell.outcome.value()));
  return row;
}

std::vector<std::string> labels(const MetricGrid& grid, std::size_t cell, std::size_t axes) {
  std::vector<std::string> row(axes);
  for (std::size_t axis = 0; axis < axes; ++axis) row[axis] = grid.axes[axis].labels[grid.place(cell, axis)];
  return row;
}

/// A row a cell while that is short; otherwise the last key goes across, and the intervals give way.
std::string table_of(const Analysis& analysis, const MetricGrid& grid) {
  const bool across = grid.cells.size() > (grid.outcomes.empty() ? most_listed : most_rows) &&
                      grid.axes.size() > 1 && grid.axes.back().labels.size() <= most_columns;
  const std::size_t down = grid.axes.size() - (across ? 1 : 0);
  TextTable table(1);
  for (std::size_t axis = 0; axis < down; ++axis) table[0].push_back(printable(grid.axes[axis].key));
  const std::vector<std::string> heads = across ? grid.axes.back().labels : column_heads(grid, analysis.plan());
  table[0].insert(table[0].end(), heads.begin(), heads.end());
  for (std::size_t cell = 0; cell < grid.cells.size(); ++cell) {
    const Estimate& estimate = grid.cells[cell];
    if (!across || grid.place(cell, down) == 0) table.push_back(labels(grid, cell, down));
    table.back().push_back(mean_of(estimate, analysis.cells()[cell]));
    if (across) continue;
    const double at_least = analysis.plan().unavoidable_share(cell, grid.metric).at_least;
    std::ranges::copy(details(grid, estimate, at_least), std::back_inserter(table.back()));
    if (grid.outcomes.empty()) continue;
    std::ranges::copy(outcome_columns(analysis.plan().targets.value(), analysis.cells()[cell], grid.metric),
                      std::back_inserter(table.back()));
  }
  const std::string more = table.size() > most_rows + 1 ? fmt::format("  and {} more in cells.csv\n",
                                                                      grouped(table.size() - most_rows - 1))
                                                        : "";
  table.resize(std::min(table.size(), most_rows + 1));
  const std::string scale = across && grid.share_of_time
                                ? fmt::format("  1e-3 is {}, and 1e-6 is {}.\n", describe_share_of_time(1e-3),
                                              describe_share_of_time(1e-6))
                                : "";
  return fmt::format("{}, mean of {}{}:\n{}", grid.label, grid.effort,
                     across ? fmt::format("; {} goes across", printable(grid.axes.back().key)) : "",
                     aligned(table) + more + scale);
}

std::string footnotes(const Analysis& analysis, const MetricGrid& grid) {
  std::string text;
  std::optional<double> gaps_an_hour;
  std::uint64_t never_stabilized = 0;
  std::vector<std::size_t> without_any;
  std::vector<std::size_t> bursty_cells;
  for (std::size_t cell = 0; cell < grid.cells.size(); ++cell) {
    const Analysis::CellResult& result = analysis.cells()[cell];
    never_stabilized += result.never_stabilized;
    if (!grid.cells[cell].none_seen) {
      if (analysis.plan().cells[cell].risks.bursty_loss && !analysis.plan().targets)
        bursty_cells.push_back(cell);
      continue;
    }
    const std::vector<double> zeros(result.runs);
    const double bound =
        estimate(Method::rare_count, zeros, 0, analysis.plan().assumptions(cell)).high.value_or(0);
    without_any.push_back(cell);
    gaps_an_hour =
        std::max(gaps_an_hour.value_or(0), bound * 3600 / in_seconds(analysis.plan().cells[cell].duration));
  }
  if (gaps_an_hour) {
    text += fmt::format(
        "none: none in {}. That is no proof: it bounds the rate at {} an hour, with 95% confidence.\n",
        analysis.effort(without_any), short_number(*gaps_an_hour));
    if (metric_named(analysis.plan().metric).method != Method::rare_count)
      text += fmt::format("  The bound on time assumes that an unseen gap lasts at most {}.\n",
                          analysis.longest_gaps(without_any));
  }
  if (!bursty_cells.empty() && metric_named(analysis.plan().metric).is_rare_time())
    text += fmt::format("Losses come in bursts, so the upper bounds allow for one unseen gap of {}.\n",
                        analysis.longest_gaps(bursty_cells));
  if (!std::ranges::all_of(grid.cells, [](const Estimate& cell) { return cell.mean.has_value(); }))
    text += "?: no run of that cell has a value for this.\n";
  const auto lacks_interval = [&](std::size_t cell) {
    return grid.cells[cell].mean && !grid.cells[cell].low && analysis.cells()[cell].runs > 1;
  };
  if (std::ranges::any_of(numbers_below(grid.cells.size()), lacks_interval))
    text +=
        "? to ?: all runs of that cell agree. A rare one may differ by any amount, so there is no interval.\n";
  if (metric_named(analysis.plan().metric).method == Method::rare_share && !analysis.no_rate().empty())
    text +=
        fmt::format("These are fractions of a run. They cannot be extrapolated to a longer time, since {}.\n",
                    analysis.no_rate());
  if (never_stabilized > 0)
    text += fmt::format("*: {} never stabilized; cells.csv counts them.\n", counted(never_stabilized, "run"));
  return text;
}

/// `met` must stand beside the figure that met it.
std::string target_tables(const Analysis& analysis) {
  const Plan& plan = analysis.plan();
  if (!plan.targets) return "";
  std::set<std::string> shown{plan.metric};
  std::string text;
  for (const Target& target : plan.targets->list) {
    if (shown.insert(target.metric).second)
      text += "\n" + table_of(analysis, analysis.grid(analysis.find_metric(target.metric)));
  }
  return text;
}

/// What it took to settle, and the algorithms' own measures.
std::string further_table(const Analysis& analysis, const MetricGrid& grid) {
  std::vector<std::size_t> further = analysis.main_metrics();
  std::erase_if(further, [&](std::size_t metric) {
    return is_one_of(analysis.metrics()[metric].name, {analysis.plan().metric, analysis.against()});
  });
  if (further.empty() || grid.cells.size() > most_listed) return "";
  TextTable table(1);
  for (const MetricGrid::Axis& axis : grid.axes) table[0].push_back(printable(axis.key));
  for (const std::size_t metric : further) table[0].push_back(analysis.label(analysis.metrics()[metric]));
  for (std::size_t cell = 0; cell < grid.cells.size(); ++cell) {
    table.push_back(labels(grid, cell, grid.axes.size()));
    for (const std::size_t metric : further) {
      const Estimate& estimate = analysis.cells()[cell].estimates[metric];
      table.back().push_back(
          fmt::format("{} ({} to {})", figure(estimate.mean), figure(estimate.low), figure(estimate.high)));
    }
  }
  return "\nThe same runs, as means with their 95% intervals:\n" + aligned(table);
}

std::string warnings(const Plan& plan) {
  std::string text;
  for (const std::string& warning : plan.warnings) text += fmt::format("Warning: {}.\n", printable(warning));
  return text;
}

std::string cautions(const Analysis& analysis) {
  std::vector<std::string> distinct;
  for (const Analysis::CellResult& cell : analysis.cells()) {
    for (const std::string& caution : cell.cautions) {
      if (distinct.size() <= most_cautions && std::ranges::count(distinct, caution) == 0)
        distinct.push_back(caution);
    }
  }
  if (distinct.size() > most_cautions) distinct.back() = "cells.csv has each cell's own";
  std::string text;
  for (const std::string& caution : distinct) text += fmt::format("!: caution: {}.\n", caution);
  return text;
}

std::string trade_offs(const Analysis& analysis, const MetricGrid& grid) {
  if (analysis.against().empty() || analysis.plan().targets) return "";
  const MetricGrid other = analysis.grid(analysis.find_metric(analysis.against()));
  TextTable table{{"settings", analysis.plan().metric, analysis.against()}};
  for (const std::size_t cell : best_trade_offs(grid, other)) {
    const Estimate& estimate = grid.cells[cell];
    const bool per_year = grid.share_of_time && estimate.mean > 0;
    table.push_back(
        {analysis.plan().describe(cell),
         mean_of(estimate, analysis.cells()[cell]) +
             (per_year ? fmt::format(" ({})", describe_share_of_time(estimate.mean.value_or(0))) : ""),
         figure(other.cells[cell].mean)});
  }
  table.resize(std::min(table.size(), most_rows + 1));
  return "\nNo other setting beats these on both:\n" + aligned(table);
}

/// One for each algorithm, or the worst of them would hide the rest.
std::string worst_runs(const Analysis& analysis, bool more_is_better) {
  const Plan& plan = analysis.plan();
  const auto algorithms = std::ranges::find(plan.axes, "algorithm", &Axis::key);
  const std::size_t metric = analysis.find_metric(plan.metric);
  std::map<std::size_t, Analysis::Worst> worst;
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    const std::optional<Analysis::Worst>& own = analysis.cells()[cell].worst[metric];
    if (!own || (own->value <= 0 && !more_is_better)) continue;
    const std::size_t algorithm =
        algorithms == plan.axes.end()
            ? 0
            : plan.places(cell)[static_cast<std::size_t>(algorithms - plan.axes.begin())];
    Analysis::Worst& so_far = worst.try_emplace(algorithm, *own).first->second;
    if (more_is_better ? own->value < so_far.value : own->value > so_far.value) so_far = *own;
  }
  std::string text = worst.empty() ? ""
                                   : fmt::format("\nTo replay the run with the worst {}{}:\n", plan.metric,
                                                 worst.size() > 1 ? " of each algorithm" : "");
  for (const auto& [algorithm, result] : worst)
    text += fmt::format("  {} --seed {}\n", analysis.replay_command(plan.cell_of(result.run)),
                        plan.seed_of(result.run));
  return text;
}

}  // namespace

std::string describe(const Analysis& analysis) {
  if (analysis.reported().empty()) return "";
  const MetricGrid grid = analysis.grid(analysis.find_metric(analysis.plan().metric));
  return (grid.title.empty() ? "" : printable(grid.title) + "\n") + table_of(analysis, grid) +
         footnotes(analysis, grid) + target_tables(analysis) + further_table(analysis, grid) +
         cautions(analysis) + warnings(analysis.plan()) + trade_offs(analysis, grid) +
         worst_runs(analysis, grid.more_is_better);
}

}  // namespace gapsim
