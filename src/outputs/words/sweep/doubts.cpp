// Why a cell's runs leave a target undecided, and what would decide it.
#include <fmt/format.h>

#include <cmath>

#include "words/sweep/sheet.hpp"

namespace gapsim {
namespace {

/// What no number of runs would remove.
std::optional<Doubt> lasting_doubt(const Target& target, const Analysis::CellResult& result, const Risks& risks,
                                   bool is_spared) {
  if (const std::string objection = target.objection_to(risks); !objection.empty()) {
    const std::size_t stop = objection.find(". ");
    return Doubt{objection.substr(0, stop), objection.substr(stop)};
  }
  if (result.outdated > 0) return Doubt{"some of its runs are from an earlier release", ", so sweep again"};
  if (result.unrepeatable > 0)
    return Doubt{"a battery did not recover within the year, so the next year would be worse",
                 "; it needs more energy"};
  if (is_spared) {
    return Doubt{fmt::format(
        "a battery ran on its initial charge for {} and never filled again, so later years would be worse",
        describe_duration(round_to_time(result.on_first_charge_s * 1e9)))};
  }
  if (target.is_belied_by_recovery_of(result.recovering_for_s))
    return Doubt{"some runs had been recovering for longer than that when they ended",
                 "; see faults_unrecovered"};
  if (risks.is_too_short()) {
    return Doubt{
        "the runs are too short",
        ", so use a duration of " + format_duration(std::max(risks.needed_by_faults, risks.needed_by_hold))};
  }
  if (target.is_rate && !result.no_rate.empty()) {
    return Doubt{result.no_rate + ", so they show no time per day or year",
                 "; a target such as 0.001 asks for a fraction of the run"};
  }
  return std::nullopt;
}

}  // namespace

Doubt doubt_about(const Analysis& analysis, std::size_t cell, std::size_t place) {
  const Targets& targets = analysis.plan().targets.value();
  const Target& target = targets.list[place];
  const Analysis::CellResult& result = analysis.cells()[cell];
  const Estimate& estimate = result.standings[place].estimate;
  const Risks& risks = analysis.plan().cells[cell].risks;
  if (const auto doubt = lasting_doubt(target, result, risks, result.standings[place].is_spared)) return *doubt;
  if (analysis.plan().is_beyond_proof(cell)) {
    return {
        "failures alone account for over half of the blind time that is allowed, "
        "and the upper bound adds that time to what the runs show",
        "; more runs cannot help, so make those failures rarer or shorter"};
  }
  if (result.runs < targets.max_replications) return {"some of its runs are missing or failed"};
  if (estimate.mean && !estimate.low && result.runs > 1)
    return {"they all agree, which says nothing of how far a rare run may differ"};
  if (!estimate.high && result.runs > 1)
    return {"some of its runs have no such value", ", so try a longer duration"};
  std::string remedy = targets.are_several() ? ", so raise the targets' max_replications"
                                             : ", so raise sweep.target.max_replications";
  if (target.judge(estimate) == Outcome::met)
    return {"the runs can expect too few " + risks.rare_events_in_words(), remedy + " or lengthen the runs"};
  if (estimate.none_seen) {
    // The bound falls as the runs grow. Half as many again pay for the further looks.
    const double by_bound = 1.5 * static_cast<double>(result.runs) * estimate.high.value_or(1) / target.value;
    const double needed = std::max(by_bound, risks.runs_for_enough_events());
    const double step = std::pow(10, std::max(0.0, std::floor(std::log10(needed)) - 1));
    remedy += " to about " + rounded(std::ceil(needed / step) * step);
  }
  return {"there were too few runs", remedy};
}

}  // namespace gapsim
