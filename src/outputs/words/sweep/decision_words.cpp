// The sentences with which a sweep that has a target ends, for whoever will change its keys next.

#include <fmt/format.h>

#include "text/wording.hpp"
#include "words/sweep/sheet.hpp"
#include "words/sweep/sweep_words.hpp"

namespace gapsim {
namespace {

class Decision {
 public:
  Decision(const Analysis& analysis, const Targets& targets)
      : analysis_(&analysis),
        plan_(&analysis.plan()),
        targets_(&targets),
        noun_(targets.are_several() ? "targets" : "target") {}

  [[nodiscard]] std::string words() const {
    const std::vector<std::size_t> met = ranked_cells(*analysis_, Outcome::met);
    const std::vector<std::size_t> undecided = ranked_cells(*analysis_, Outcome::undecided);
    std::string text = fmt::format(
        "\n{}: {}. {} met, {} missed, {} undecided.\n", targets_->are_several() ? "Targets" : "Target",
        targets_->describe(analysis_->no_rate().empty()), grouped(met.size()),
        grouped(ranked_cells(*analysis_, Outcome::missed).size()), grouped(undecided.size()));
    text += out_of_reach();
    if (met.empty()) text += nearest_miss();
    if (!undecided.empty() && (met.empty() || cost_of(*analysis_, undecided[0]) < cost_of(*analysis_, met[0])))
      text += what_would_decide(undecided[0]);
    if (met.empty())
      return text +
             fmt::format("No setting {} the {}.\n", undecided.empty() ? "meets" : "is known to meet", noun_);
    const std::optional<std::size_t> best = chosen_cell(*analysis_);
    if (best != met[0]) {
      text += fmt::format("{} meets {}, but its token stalled.\n", plan_->describe(met[0]),
                          targets_->are_several() ? "them" : "it");
    }
    return text + (best ? recommend(*best, met.size())
                        : fmt::format("No setting meets the {} without stalling.\n", noun_));
  }

 private:
  [[nodiscard]] std::string out_of_reach() const {
    std::vector<double> shares;
    for (std::size_t cell = 0; cell < plan_->cells.size(); ++cell) {
      const auto target = std::ranges::find_if(
          targets_->list, [&](const Target& each) { return plan_->is_out_of_reach(cell, each); });
      if (target != targets_->list.end())
        shares.push_back(plan_->unavoidable_share(cell, target->metric).at_least);
    }
    if (shares.empty()) return "";
    return fmt::format(
        "In {} the faults alone keep all nodes that can see some place down or waking together for {}{}. No "
        "algorithm can watch then, so make those faults rarer or shorter, or add nodes that do not share "
        "them.\n",
        counted(shares.size(), "setting"), shares.size() > 1 ? "at least " : "",
        analysis_->describe(metric_named("blind_fraction"), std::ranges::min(shares)));
  }

  /// A mean that is clear of the target would not show why it is missed.
  [[nodiscard]] std::string nearest_miss() const {
    const std::size_t cell = nearest_cell(*analysis_);
    if (std::ranges::none_of(targets_->list, &Target::is_on_worst_run) ||
        analysis_->cells()[cell].outcome != Outcome::missed)
      return "";
    return fmt::format("Of those that miss the {}, {} is nearest, with {}.\n", noun_, plan_->describe(cell),
                       bounds_of(cell));
  }

  [[nodiscard]] std::string bounds_of(std::size_t cell) const {
    const Analysis::CellResult& result = analysis_->cells()[cell];
    std::vector<std::string> bounds;
    for (std::size_t place = 0; place < targets_->list.size(); ++place) {
      const Target& target = targets_->list[place];
      const auto& [outcome, estimate, worst, is_spared] = result.standings[place];
      const std::optional<double> limit = target.above ? estimate.low : estimate.high;
      const std::optional<double> bound = target.is_on_worst_run() ? worst : limit;
      const std::string value = bound ? analysis_->describe(metric_named(target.metric), *bound) : "?";
      bounds.push_back(
          target.is_on_worst_run()
              ? fmt::format("{} {} in the worst of {}", target.metric, value, counted(result.runs, "run"))
              : fmt::format("{} {} {}", target.metric, target.above ? "at least" : "at most", value));
    }
    return listed(bounds);
  }

  [[nodiscard]] std::string what_would_decide(std::size_t cell) const {
    const Analysis::CellResult& result = analysis_->cells()[cell];
    std::string text;
    for (std::size_t place = 0; place < targets_->list.size(); ++place) {
      if (result.standings[place].outcome != Outcome::undecided) continue;
      const auto [reason, remedy] = doubt_about(*analysis_, cell, place);
      text += fmt::format("{} is undecided{} after {}: {}{}.\n", plan_->describe(cell),
                          targets_->are_several() ? " on " + targets_->list[place].metric : "",
                          counted(result.runs, "run"), reason, remedy);
    }
    return text;
  }

  /// `battery_life_s: 35.9 days`. Empty if the cell has no such value.
  [[nodiscard]] std::string rank_of(std::size_t cell) const {
    if (const auto setting = plan_->setting_against(cell))
      return fmt::format("{}: {}", printable(plan_->against),
                         printable(setting->first->labels[setting->second]));
    const std::string& name = plan_->against.empty() ? targets_->list.front().metric : analysis_->against();
    const std::optional<double> mean = analysis_->cells()[cell].estimates[analysis_->find_metric(name)].mean;
    return mean ? fmt::format("{}: {}", name, analysis_->describe(metric_named(name), *mean)) : "";
  }

  [[nodiscard]] std::string recommend(std::size_t cell, std::size_t met) const {
    const std::string rank = rank_of(cell);
    if (rank.empty() || (met == 1 && plan_->against.empty()))
      return fmt::format("{} meets the {}, with {}.\n", plan_->describe(cell), noun_, bounds_of(cell));
    return fmt::format("Of the settings that meet the {}, {} is best by {}, with {}.\n", noun_,
                       plan_->describe(cell), rank, bounds_of(cell));
  }

  const Analysis* analysis_;
  const Plan* plan_;
  const Targets* targets_;
  std::string_view noun_;
};

}  // namespace

std::string describe_search(const Analysis& analysis) {
  const std::optional<Targets>& targets = analysis.plan().targets;
  return targets && !analysis.reported().empty() ? Decision(analysis, *targets).words() : "";
}

std::string describe_decision(const Analysis& analysis) {
  const std::optional<Sheet> sheet = sheet_of(analysis);
  return sheet ? as_text(*sheet) + describe_search(analysis) : "";
}

}  // namespace gapsim
