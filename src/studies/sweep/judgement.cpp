// The part of Plan that says what a cell's runs show.
#include "sweep/plan.hpp"

namespace gapsim {
namespace {

std::optional<double> limit_in(const Cell& cell, const Metric& metric) {
  if (metric.limit == Limit::one || metric.method == Method::rare_share) return 1;
  if (metric.limit == Limit::duration || metric.method == Method::rare_time) return in_seconds(cell.duration);
  if (metric.limit == Limit::nodes && cell.risks.nodes > 0) return cell.risks.nodes;
  return std::nullopt;
}

}  // namespace

Assumptions Plan::assumptions(std::size_t cell) const {
  Assumptions assumptions{.allows_for_longest =
                              targets || cells[cell].risks.bursty_loss || cells[cell].risks.heavy_tail};
  std::optional<Time> longest_gap = cells[cell].risks.longest_gap;
  if (targets) {
    // Each look at each target takes an equal part of the chance of error, so the 95% holds for all together.
    assumptions.tail /= static_cast<double>(targets->looks(replications).size() * targets->list.size());
    if (targets->longest_gap) longest_gap = targets->longest_gap;
  }
  if (longest_gap) assumptions.longest_gap_s = in_seconds(*longest_gap);
  return assumptions;
}

ShareBounds Plan::unavoidable_share(std::size_t cell, std::string_view measure) const {
  const Risks& risks = cells[cell].risks;
  if (is_one_of(measure, {"blind_fraction", "blind_time_s"})) return risks.none_can_see;
  if (is_one_of(measure, {"gap_fraction", "gap_time_s"})) return risks.all_down;
  if (measure == "worst_zone_blind_fraction") return {.at_most = risks.none_can_see.at_most};
  if (measure == "model_gap_time_s") return {.at_most = risks.all_down.at_most};
  if (measure != "longest_gap_s") return {};
  // All of that time may come in one gap, which ends when some crash does.
  return {.at_most = std::min(risks.all_down.at_most, 1.0 * risks.longest_crash / cells[cell].duration)};
}

Estimate Plan::estimate(std::size_t cell, const Metric& measure, std::span<const double> values,
                        std::uint64_t runs) const {
  Assumptions assumed = assumptions(cell);
  assumed.limit = limit_in(cells[cell], measure);
  Estimate result = gapsim::estimate(measure.method, values, in_seconds(cells[cell].duration), assumed);
  // A run that never got there would have given more than any that did, so there is no upper bound.
  if (measure.method == Method::student && values.size() < runs) result.high.reset();
  if (const std::optional<double> whole = assumed.limit; result.high && whole)
    result.high = std::min(*whole, *result.high + *whole * unavoidable_share(cell, measure.name).at_most);
  return result;
}

double Plan::unavoidable_value(std::size_t cell, std::string_view measure) const {
  return limit_in(cells[cell], metric_named(measure)).value_or(0) * unavoidable_share(cell, measure).at_least;
}

bool Plan::is_out_of_reach(std::size_t cell, const Target& target) const {
  return !target.above && unavoidable_value(cell, target.metric) > target.value;
}

bool Plan::is_beyond_proof(std::size_t cell) const {
  return std::ranges::any_of(targets.value().list, [&](const Target& target) {
    return !target.above && 2 * unavoidable_value(cell, target.metric) > target.value;
  });
}

Outcome Plan::judge(std::size_t cell, const Target& target, std::span<const double> values,
                    std::uint64_t runs) const {
  if (is_out_of_reach(cell, target)) return Outcome::missed;
  if (target.is_on_worst_run() && !values.empty() && target.is_missed_by(target.worst_of(values)))
    return Outcome::missed;
  const Outcome outcome = target.judge(estimate(cell, metric_named(target.metric), values, runs));
  const bool too_soon =
      (target.bounds_rare_events() || target.is_on_worst_run()) && cells[cell].risks.lacks_events(runs);
  return outcome == Outcome::met && too_soon ? Outcome::undecided : outcome;
}

}  // namespace gapsim
