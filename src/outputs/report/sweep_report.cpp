#include <nlohmann/json.hpp>

#include "report/report.hpp"
#include "text/wording.hpp"
#include "words/sweep/sheet.hpp"
#include "words/sweep/sweep_words.hpp"

namespace gapsim {
namespace {

Json metric_json(const Analysis& analysis, std::size_t index) {
  const Metric& metric = analysis.metrics()[index];
  Json cells = Json::array();
  for (const Analysis::CellResult& cell : analysis.cells()) {
    const Estimate& estimate = cell.estimates[index];
    const std::optional<Analysis::Worst>& worst = cell.worst[index];
    cells.push_back({or_null(estimate.mean), or_null(estimate.low), or_null(estimate.high),
                     worst ? Json(analysis.plan().seed_of(worst->run)) : Json()});
  }
  const std::string label = analysis.label(metric);
  return {{"name", metric.name},
          {"label", label.substr(0, label.rfind(" (s)"))},
          {"isTime", metric.is_time()},
          {"moreIsBetter", metric.more_is_better},
          {"rare", metric.is_rare()},
          {"ofTime", metric.method == Method::rare_share && analysis.no_rate().empty()},
          {"cells", cells}};
}

Json sheet_json(const std::optional<Sheet>& sheet) {
  if (!sheet) return {};
  const auto evidence = [](const Sheet::Evidence& each) {
    return Json{{"target", each.target}, {"outcome", name_of(each.outcome)}, {"text", each.text}};
  };
  const auto assumption = [](const Fact& fact) { return Json::array({fact.label, as_sentence(fact.text)}); };
  return {{"headline", sheet->headline},
          {"reason", sheet->reason},
          {"evidence", mapped(sheet->evidence, evidence)},
          {"basis", sheet->basis},
          {"cautions", mapped(sheet->cautions, as_sentence)},
          {"assumed", mapped(sheet->assumed, assumption)}};
}

Json target_lines(const Plan& plan) {
  const auto line = [](const Target& target) {
    return Json{{"metric", target.metric}, {"value", target.value}};
  };
  return plan.targets ? Json(mapped(plan.targets->list, line)) : Json::array();
}

}  // namespace

Json report_of_sweep(const Analysis& analysis) {
  const Plan& plan = analysis.plan();
  const Path& folder = analysis.store().folder();
  const MetricGrid grid = analysis.grid(analysis.find_metric(plan.metric));
  const std::optional<std::size_t> best = plan.targets ? chosen_cell(analysis) : std::nullopt;
  Json sweep{
      {"title", plan.name.empty() ? "A sweep" : plan.name},
      {"effort", grid.effort},
      {"scenario", plan.document},
      {"command", "gapsim sweep " + shell_path(folder / "scenario.json") + " --out " + shell_path(folder)},
      {"missing", analysis.missing()},
      {"warnings", plan.warnings},
      {"metric", plan.metric},
      {"against", analysis.against()},
      {"sheet", sheet_json(sheet_of(analysis))},
      {"decision", trimmed(describe_search(analysis))},
      {"targets", target_lines(plan)},
      {"targetWords", grid.target_words},
      {"best", or_null(best)},
      {"axes", Json::array()}};
  for (const MetricGrid::Axis& axis : grid.axes)
    sweep["axes"].push_back({{"key", axis.key},
                             {"labels", axis.labels},
                             {"numbers", axis.numbers},
                             {"spansDecades", !axis.numbers.empty() && axis.positions() != axis.numbers}});
  for (std::size_t i = 0; i < plan.cells.size(); ++i) {
    const Analysis::CellResult& cell = analysis.cells()[i];
    sweep["cells"].push_back({{"runs", cell.runs},
                              {"failed", cell.failed},
                              {"unstabilized", cell.never_stabilized},
                              {"outcome", cell.outcome ? Json(name_of(*cell.outcome)) : Json()},
                              {"cautions", cell.cautions},
                              {"longestGap", analysis.longest_gaps({&i, 1})},
                              {"failure", cell.failure ? Json{{"seed", plan.seed_of(cell.failure->run)},
                                                              {"reason", cell.failure->text}}
                                                       : Json()},
                              {"id", plan.cells[i].id},
                              {"command", analysis.replay_command(i)}});
  }
  for (const std::size_t metric : analysis.reported())
    sweep["metrics"].push_back(metric_json(analysis, metric));
  return {{"sweep", sweep}};
}

}  // namespace gapsim
