#include "words/sweep/sheet.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <locale>

#include "system/errors.hpp"

namespace gapsim {
namespace {

class SheetWriter {
 public:
  explicit SheetWriter(const Analysis& analysis)
      : analysis_(&analysis),
        plan_(&analysis.plan()),
        targets_(&plan_->targets.value()),
        chosen_(chosen_cell(analysis)),
        cell_(chosen_ ? *chosen_ : nearest_cell(analysis)),
        result_(&analysis.cells()[cell_]) {}

  [[nodiscard]] Sheet sheet() const {
    Sheet sheet{.headline = headline(), .reason = chosen_ ? why_chosen() : why_none(), .basis = basis()};
    for (std::size_t place = 0; place < targets_->list.size(); ++place)
      sheet.evidence.push_back({target_in_words(place), result_->standings[place].outcome, evidence(place)});
    if (const std::uint64_t lacking = analysis_->missing() + analysis_->failed(); lacking > 0)
      sheet.cautions.push_back(
          fmt::format("the sweep lacks the result of {}, so this may change", counted(lacking, "run")));
    // What follows the colon is advice for whoever runs the sweep.
    for (const std::string& caution : result_->cautions)
      sheet.cautions.push_back(caution.substr(0, caution.find(": ")));
    if (plan_->cells[cell_].risks.wakes && (targets_->on("gap_fraction") || targets_->on("gap_time_s")))
      sheet.cautions.emplace_back(
          "the time without a holder leaves out the time in which the holders are still waking");
    add_scenario(sheet);
    return sheet;
  }

 private:
  void add_scenario(Sheet& sheet) const {
    try {
      const Document document(plan_->cells[cell_].scenario, "a cell of the sweep", analysis_->store().folder(),
                              plan_->files);
      const CheckedScenario checked = read_scenario(document.with_files(plan_->attachments));
      sheet.assumed = assumptions_of(*analysis_, cell_, checked);
      for (const std::string& warning : checked.warnings) {
        const std::size_t colon = warning.find(": ");
        if (colon == std::string::npos) continue;
        std::string caution = printable(warning.substr(colon + 2));
        const auto is_same = [&](const std::string& other) { return other.starts_with(caution); };
        if (std::ranges::none_of(sheet.cautions, is_same))
          sheet.cautions.push_back(
              fmt::format("{} (scenario key {})", caution, printable(warning.substr(0, colon))));
      }
    } catch (const BadInput&) {
      sheet.cautions.emplace_back(
          "this release refuses the scenario's files, so what was assumed cannot be given");
    }
  }

  [[nodiscard]] std::string_view the_targets() const {
    if (targets_->list.size() > 2) return "all of the targets";
    return targets_->are_several() ? "both targets" : "the target";
  }

  [[nodiscard]] std::string settings_of(std::size_t cell) const {
    std::vector<std::string> settings;
    for (const auto& [axis, place] : plan_->settings(cell))
      settings.push_back(setting_in_words(axis->key, json_of(axis->values[place]), axis->labels[place]));
    return listed(settings);
  }

  [[nodiscard]] std::size_t count(Outcome outcome) const { return ranked_cells(*analysis_, outcome).size(); }

  [[nodiscard]] std::string headline() const {
    if (chosen_ && plan_->axes.empty()) return fmt::format("The settings below meet {}.", the_targets());
    if (chosen_) return fmt::format("Choose {}.", settings_of(cell_));
    return fmt::format("No setting that was tried {} {}{}.",
                       count(Outcome::undecided) > 0 ? "is known to meet" : "meets", the_targets(),
                       count(Outcome::met) > 0 ? " without stalling" : "");
  }

  [[nodiscard]] std::string tally() const {
    const std::size_t undecided = count(Outcome::undecided);
    return fmt::format("Of {} tried, {} met {}, {} missed and {} {} undecided.",
                       counted(plan_->cells.size(), "setting"), grouped(count(Outcome::met)), the_targets(),
                       grouped(count(Outcome::missed)), grouped(undecided), undecided == 1 ? "is" : "are");
  }

  [[nodiscard]] std::string merit() const {
    if (plan_->setting_against(cell_)) return "has the smallest " + key_in_words(plan_->against);
    const std::string& metric = plan_->against.empty() ? targets_->list.front().metric : analysis_->against();
    const std::optional<double> mean = result_->estimates[analysis_->find_metric(metric)].mean;
    const std::string value =
        mean ? fmt::format(" ({})", analysis_->describe(metric_named(metric), *mean)) : "";
    return fmt::format("does best on {}{}", metric_in_words(*analysis_, metric), value);
  }

  [[nodiscard]] std::string why_chosen() const {
    const auto is_sound = [](const Analysis::CellResult& cell) {
      return cell.outcome == Outcome::met && cell.stalled == 0;
    };
    const auto sound = static_cast<std::size_t>(std::ranges::count_if(analysis_->cells(), is_sound));
    std::string text = tally();
    if (sound < count(Outcome::met)) text += " Those in which the handovers stopped are excluded.";
    if (sound > 1) text += fmt::format(" Among those that qualify, this one {}.", merit());
    const std::vector<std::size_t> undecided = ranked_cells(*analysis_, Outcome::undecided);
    if (!undecided.empty() && cost_of(*analysis_, undecided[0]).first < cost_of(*analysis_, cell_).first)
      text += fmt::format(" The runs do not show whether {} would also do.", settings_of(undecided[0]));
    return text;
  }

  [[nodiscard]] std::string why_none() const {
    if (plan_->axes.empty()) return tally();
    return fmt::format(
        "{} The nearest has {}. The rest of this decision describes it, and does not recommend it.", tally(),
        settings_of(cell_));
  }

  /// A share of time is a rate only if this cell's runs stand for a longer time.
  [[nodiscard]] std::string value(const Target& target, double number) const {
    return describe_value(metric_named(target.metric), number, result_->no_rate.empty());
  }

  [[nodiscard]] std::string target_in_words(std::size_t place) const {
    const Target& target = targets_->list[place];
    return as_sentence(fmt::format(
        "{} must be {} {}", metric_in_words(*analysis_, target.metric), target.above ? "above" : "below",
        target.is_rate ? describe_share_of_time(target.value) : value(target, target.value)));
  }

  [[nodiscard]] std::string measured(const Target& target, const Analysis::Standing& standing) const {
    const Estimate& estimate = standing.estimate;
    if (!estimate.mean) return "No run has a value for it.";
    std::string text =
        estimate.none_seen ? "No run had any" : "It was " + value(target, *estimate.mean) + " on average";
    if (target.is_on_worst_run())
      return fmt::format("{}, and {} in the worst run.", text, value(target, standing.worst.value()));
    // The bound that speaks for a miss is on the other side.
    const bool is_lower = target.above != (standing.outcome == Outcome::missed && !estimate.none_seen);
    if (const std::optional<double> bound = is_lower ? estimate.low : estimate.high)
      text +=
          fmt::format(", and the true mean is {} {}", is_lower ? "at least" : "at most", value(target, *bound));
    return text + ".";
  }

  [[nodiscard]] std::string evidence(std::size_t place) const {
    const Target& target = targets_->list[place];
    const Analysis::Standing& standing = result_->standings[place];
    std::string text = measured(target, standing);
    // Anything less would be lost in the rounding of the target.
    if (const double forced = plan_->unavoidable_value(cell_, target.metric); 1000 * forced > target.value)
      text += fmt::format(" Failures alone leave some place unwatched for {}, whatever the algorithm.",
                          value(target, forced));
    if (standing.outcome != Outcome::undecided) return text;
    if (result_->outcome == Outcome::missed) return text + " The runs stopped once another target was missed.";
    return fmt::format("{} That is not conclusive: {}.", text, doubt_about(*analysis_, cell_, place).reason);
  }

  [[nodiscard]] std::string basis() const {
    return fmt::format(
        "This rests on {}, simulated by gapsim. The bounds for this setting hold with 95% confidence{}.",
        analysis_->effort({&cell_, 1}), targets_->are_several() ? " for all of the targets together" : "");
  }

  const Analysis* analysis_;
  const Plan* plan_;
  const Targets* targets_;
  std::optional<std::size_t> chosen_;
  std::size_t cell_;
  const Analysis::CellResult* result_;
};

}  // namespace

std::string as_sentence(std::string text) {
  if (!text.empty()) text.front() = std::toupper(text.front(), std::locale::classic());
  return text + ".";
}

std::optional<Sheet> sheet_of(const Analysis& analysis) {
  if (!analysis.plan().targets || analysis.reported().empty()) return std::nullopt;
  return SheetWriter(analysis).sheet();
}

std::string as_text(const Sheet& sheet) {
  std::string text = fmt::format("\n{}\n{}\n", sheet.headline, sheet.reason);
  for (const auto& [target, outcome, evidence] : sheet.evidence)
    text += fmt::format("  {:<9}  {} {}\n", name_of(outcome), target, evidence);
  text += sheet.basis + "\n";
  for (const std::string& caution : sheet.cautions) text += fmt::format("Caution: {}.\n", caution);
  for (const Fact& fact : sheet.assumed) text += fmt::format("Assumed: {}.\n", fact.text);
  return text;
}

}  // namespace gapsim
