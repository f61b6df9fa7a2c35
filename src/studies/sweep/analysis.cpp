#include "sweep/analysis.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "laws/claims.hpp"
#include "system/errors.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t failures_kept = 3;

MetricGrid::Axis grid_axis(const Axis& axis) {
  MetricGrid::Axis result{.key = axis.key, .labels = axis.labels};
  for (std::size_t i = 0; i < axis.values.size(); ++i) {
    if (const std::optional<double> number = axis.number(i)) result.numbers.push_back(*number);
  }
  if (result.numbers.size() != result.labels.size()) result.numbers.clear();
  return result;
}

bool never_stabilized(const Json& summary) {
  return !value_of(summary, "stabilized_at_s") && !value_of(summary, "steps");
}

void count_run(const Json& summary, Analysis::CellResult& result) {
  if (never_stabilized(summary)) ++result.never_stabilized;
  if (value_of(summary, "blind_time_s") > 0 || value_of(summary, "unsafe_time_s") > 0) ++result.with_gaps;
  if (summary.value("stalled_outside_faults", summary.value("stalled", false))) ++result.stalled;
  if (value_of(summary, "correct") == 0) ++result.incorrect;
  const std::optional<double> false_timeouts = value_of(summary, "false_timeouts");
  if (false_timeouts > 0 && value_of(summary, "handovers") > 0 &&
      false_timeouts >= value_of(summary, "handovers"))
    ++result.impatient;
  const std::optional<double> life_s = value_of(summary, "battery_life_s");
  if (life_s && life_s < value_of(summary, "duration_s")) ++result.ran_out;
  if (value_of(summary, "year_could_repeat") == 0) ++result.unrepeatable;
  result.on_first_charge_s = std::max(result.on_first_charge_s, summary.value("on_first_charge_s", 0.0));
  if (value_of(summary, "faults_unrecovered") > 0) {
    const double seconds = summary.value("recovering_for_s", summary.value("duration_s", 0.0));
    result.recovering_for_s = std::max(result.recovering_for_s, seconds);
  }
  for (std::size_t verdict = 0; verdict < verdict_names.size(); ++verdict) {
    if (summary.value("verdict", Json()) == verdict_names.at(verdict)) ++result.verdicts.at(verdict);
  }
}

/// Adds each metric that the run has to `values`, and marks those that it reports at all in `seen`.
void add_run(const Row& row, const Json& summary, std::span<const Metric> metrics, Analysis::CellResult& result,
             std::vector<std::vector<double>>& values, std::vector<bool>& seen) {
  count_run(summary, result);
  if (row.outdated) ++result.outdated;
  for (std::size_t metric = 0; metric < values.size(); ++metric) {
    const std::optional<double> found = value_of(summary, metrics[metric].name);
    if (!found && (!summary.contains(metrics[metric].name) || is_void(summary, metrics[metric].name))) continue;
    if (summary.contains(metrics[metric].name) || metrics[metric].name == "violated") seen[metric] = true;
    std::optional<Analysis::Worst>& worst = result.worst[metric];
    // It would have taken longer than any run that has a value.
    if (!found && never_stabilized(summary) && !metrics[metric].more_is_better)
      worst = {row.run, std::numeric_limits<double>::infinity()};
    if (!found) continue;
    const double value = *found;
    values[metric].push_back(value);
    if (!worst || (metrics[metric].more_is_better ? value < worst->value : value > worst->value))
      worst = {row.run, value};
  }
}

/// More runs would not cure any of these, so they are no part of Plan::judge().
bool can_show(const Target& target, const Analysis::CellResult& result, const Risks& risks) {
  if (result.outdated > 0 || !target.objection_to(risks).empty()) return false;
  if (result.unrepeatable > 0 && target.metric != "battery_life_s") return false;
  if (target.is_belied_by_recovery_of(result.recovering_for_s)) return false;
  if (target.is_rate && !result.no_rate.empty()) return false;
  return !target.bounds_rare_events() || !risks.is_too_short();
}

}  // namespace

Analysis::Analysis(const Store& store)
    : store_(&store), metrics_(gapsim::metrics().begin(), gapsim::metrics().end()) {
  for (const std::string& name : plan().measures) metrics_.push_back(metric_named(name));
  std::vector<bool> seen(metrics().size());
  for (std::size_t cell = 0; cell < plan().cells.size(); ++cell) {
    throw_if_interrupted();
    cells_.push_back(gather(cell, seen));
    const Risks& risks = plan().cells[cell].risks;
    wakes_ |= risks.wakes;
    if (no_rate_.empty()) no_rate_ = cells_.back().no_rate;
  }
  for (std::size_t metric = 0; metric < seen.size(); ++metric) {
    if (seen[metric]) reported_.push_back(metric);
  }
  const auto lacks_life = [](const Cell& cell) { return !cell.risks.no_projection.empty(); };
  const auto is_charge = [&](std::size_t metric) { return metrics_[metric].name == "lowest_charge"; };
  const bool stands_in = plan().against == "battery_life_s" && std::ranges::any_of(plan().cells, lacks_life) &&
                         std::ranges::any_of(reported_, is_charge);
  if (!plan().setting_against(0)) against_ = stands_in ? "lowest_charge" : plan().against;
}

static void add_cautions_from_runs(Analysis::CellResult& result, const Risks& risks) {
  if (result.stalled > 0) {
    result.cautions.emplace_back(
        "the token stalled in some runs, and a ring that stands still has no gap: see longest_idle_s");
  }
  if (2 * result.impatient > result.runs && !risks.has_turns_by_zone)
    result.cautions.emplace_back(
        "false time-outs are as common as handovers, so turns are unequal: lengthen the time-out");
  if (result.incorrect > 0)
    result.cautions.emplace_back("some runs stabilized on a result that is not correct: see runs.csv");
  if (result.unrepeatable > 0)
    result.cautions.emplace_back(
        "in some runs a battery did not recover within the year, so the next year would be worse");
  if (result.outdated > 0)
    result.cautions.emplace_back(
        "some runs are from an earlier release, and their results may be too optimistic: sweep again to redo "
        "them");
  if (result.failed > 0 && result.runs > 0)
    result.cautions.emplace_back(
        "some runs failed, and they may have been the worst: runs.csv has the reasons");
}

Analysis::Standing Analysis::standing_of(std::size_t cell, const CellResult& result, const Target& target,
                                         std::span<const double> values) const {
  Standing standing{plan().judge(cell, target, values, result.runs),
                    plan().estimate(cell, metric_named(target.metric), values, result.runs)};
  if (!values.empty()) standing.worst = target.worst_of(values);
  if (standing.outcome != Outcome::met) return standing;
  const double share_after = 1 - result.on_first_charge_s / in_seconds(plan().cells[cell].duration);
  standing.is_spared = target.is_rate && !target.above && standing.estimate.high > share_after * target.value;
  if (standing.is_spared || !can_show(target, result, plan().cells[cell].risks))
    standing.outcome = Outcome::undecided;
  return standing;
}

Analysis::CellResult Analysis::gather(std::size_t cell, std::vector<bool>& seen) {
  CellResult result;
  result.worst.resize(metrics().size());
  std::vector<std::vector<double>> values(metrics().size());
  const std::optional<Targets>& targets = plan().targets;
  std::vector<std::vector<double>> for_targets(targets ? targets->list.size() : 0);
  const CellRows there = store_->rows(cell);
  for (const Row& row : there.rows) {
    ++(row.ok ? result.runs : result.failed);
    if (!row.ok && failures_.size() < failures_kept) failures_.push_back(row);
    if (!row.ok && !result.failure) result.failure = row;
    if (!row.ok) continue;
    const Json summary = parse_summary(row.text);
    add_run(row, summary, metrics_, result, values, seen);
    if (targets) targets->add_values(summary, for_targets);
  }
  for (const Metric& metric : metrics()) {
    const std::vector<double>& own = values[result.estimates.size()];
    result.estimates.push_back(plan().estimate(cell, metric, own, result.runs));
    // A run that was cut off at its limit would have counted on.
    if (plan().stops_early && result.never_stabilized > 0 && is_one_of(metric.name, {"moves", "messages_sent"}))
      result.estimates.back().high.reset();
  }
  const Risks& risks = plan().cells[cell].risks;
  result.no_rate = why_no_rate(plan().cells[cell].duration, result.ran_out > 0);
  if (result.no_rate.empty()) result.no_rate = risks.no_rate;
  for (std::size_t target = 0; targets && target < for_targets.size(); ++target)
    result.standings.push_back(standing_of(cell, result, targets->list[target], for_targets[target]));
  if (targets) result.outcome = outcome_of_all(mapped(result.standings, &Standing::outcome));
  runs_ += there.replications;
  failed_ += result.failed;
  missing_ += there.replications - there.rows.size();

  result.cautions = cautions_of(risks, result.runs, result.with_gaps);
  add_cautions_from_runs(result, risks);
  const auto blind = std::ranges::find(metrics_, "blind_fraction", &Metric::name) - metrics_.begin();
  const Estimate& seen_blind = result.estimates.begin()[blind];
  if (const double share = risks.none_can_see.at_least;
      is_understated(seen_blind, share) && seen_blind.mean < share / 2) {
    result.cautions.push_back(
        fmt::format("the faults leave some place with no node able to watch for {}, which seldom happened in "
                    "the runs: rely "
                    "on the upper bound",
                    describe_value(metrics_.begin()[blind], share, result.no_rate.empty())));
  }
  return result;
}

std::size_t Analysis::find_metric(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const std::size_t metric : reported_) {
    if (metrics()[metric].name == name || metrics()[metric].name == lower_case(name)) return metric;
    names.push_back(metrics()[metric].name);
  }
  if (names.empty()) throw BadInput(fmt::format("{}: has no finished run yet", store_->folder().string()));
  throw BadInput(fmt::format("these runs have no metric \"{}\"; expected {}", name, one_of(names)));
}

std::vector<std::size_t> Analysis::main_metrics() const {
  std::vector<std::string_view> names{plan().metric, against_};
  if (plan().stops_early) names.insert(names.end(), {"moves", "messages_sent"});
  if (plan().metric == "steps") names.insert(names.end(), {"moves", "rounds"});
  names.insert(names.end(), plan().measures.begin(), plan().measures.end());
  std::vector<std::size_t> found;
  for (const std::string_view name : names) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(metrics_, name, &Metric::name) - metrics_.begin());
    if (std::ranges::count(reported_, place) > 0 && std::ranges::count(found, place) == 0)
      found.push_back(place);
  }
  return found;
}

std::string Analysis::effort(std::span<const std::size_t> cells) const {
  const auto runs = [&](std::size_t cell) { return cells_[cell].runs; };
  const auto duration = [&](std::size_t cell) { return plan().cells[cell].duration; };
  const auto [fewest, most] = std::ranges::minmax(cells, {}, runs);
  const auto [shortest, longest] = std::ranges::minmax(cells, {}, duration);
  std::string text = counted(runs(fewest), runs(most), "run");
  if (duration(longest) > Time{})
    text += (plan().stops_early ? " of up to " : " of ") + format_duration(duration(shortest));
  return duration(longest) > duration(shortest) ? text + " to " + format_duration(duration(longest)) : text;
}

MetricGrid Analysis::grid(std::size_t metric) const {
  MetricGrid grid{.metric = std::string(metrics()[metric].name),
                  .title = plan().name,
                  .label = label(metrics()[metric]),
                  .effort = effort(numbers_below(cells_.size())),
                  .rare = metrics()[metric].is_rare(),
                  .more_is_better = metrics()[metric].more_is_better,
                  .share_of_time = metrics()[metric].method == Method::rare_share && no_rate_.empty()};
  for (const Axis& axis : plan().axes) grid.axes.push_back(grid_axis(axis));
  for (const CellResult& cell : cells_) {
    grid.cells.push_back(cell.estimates[metric]);
    grid.cautioned.push_back(!cell.cautions.empty());
    if (cell.outcome && plan().targets->on(grid.metric)) grid.outcomes.push_back(*cell.outcome);
    if (grid.caution_words.empty() && !cell.cautions.empty()) grid.caution_words = cell.cautions.front();
  }
  if (const auto& targets = plan().targets) {
    grid.target_words = targets->describe(no_rate_.empty());
    if (const std::optional<std::size_t> place = targets->on(grid.metric))
      grid.target = targets->list[*place].value;
  }
  return grid;
}

std::string Analysis::longest_gaps(std::span<const std::size_t> cells) const {
  std::set<Time> lengths;
  for (const std::size_t cell : cells) {
    const double seconds =
        plan().assumptions(cell).longest_gap_s.value_or(in_seconds(plan().cells[cell].duration));
    lengths.insert(round_to_time(seconds * 1e9));
  }
  return lengths.empty() ? "" : describe_durations(*lengths.begin(), *lengths.rbegin());
}

std::string Analysis::replay_command(std::size_t cell) const {
  std::string command = "gapsim run " + shell_path(store_->folder() / "scenario.json");
  for (const auto& [axis, place] : plan().settings(cell)) {
    // Text goes without its quotes unless it would then be read as something else.
    const std::string& label = axis->labels[place];
    const bool plain = json_or_text(label) == json_of(axis->values[place]);
    command += " --set " + shell_word(axis->key + "=" + (plain ? label : axis->values[place]));
  }
  return command;
}

}  // namespace gapsim
