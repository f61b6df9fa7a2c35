// A sweep for a program to read.
#include <nlohmann/json.hpp>

#include "words/sweep/sweep_words.hpp"

namespace gapsim {

namespace {

Json settings_json(const Plan& plan, std::size_t cell) {
  Json settings = Json::object();
  for (const auto& [axis, place] : plan.settings(cell)) settings[axis->key] = json_of(axis->values[place]);
  return settings;
}

Json standing_json(const Analysis::Standing& standing) {
  return {{"outcome", name_of(standing.outcome)}, {"worst", or_null(standing.worst)}};
}

Json target_json(const Target& target) {
  return {{"metric", target.metric}, {target.above ? "above" : "below", target.value}};
}

Json cell_json(const Analysis& analysis, std::size_t cell) {
  const Analysis::CellResult& result = analysis.cells()[cell];
  Json json{{"settings", settings_json(analysis.plan(), cell)},
            {"runs", result.runs},
            {"failed", result.failed},
            {"stalled", result.stalled},
            {"target", result.outcome ? Json(name_of(*result.outcome)) : Json()},
            {"worst_for_target", result.outcome ? or_null(result.standings.front().worst) : Json()},
            {"targets", mapped(result.standings, standing_json)},
            {"all_down_fraction", analysis.plan().cells[cell].risks.none_can_see.at_most},
            {"cautions", result.cautions},
            {"verdicts", Json::object()},
            {"metrics", Json::object()}};
  for (std::size_t verdict = 0; verdict < verdict_names.size(); ++verdict)
    json["verdicts"][std::string(verdict_names.at(verdict))] = result.verdicts.at(verdict);
  for (const std::size_t metric : analysis.reported()) {
    const Estimate& estimate = result.estimates[metric];
    json["metrics"][std::string(analysis.metrics()[metric].name)] = {
        {"mean", or_null(estimate.mean)}, {"low", or_null(estimate.low)}, {"high", or_null(estimate.high)}};
  }
  return json;
}

}  // namespace

Json sweep_json(const Analysis& analysis) {
  const Plan& plan = analysis.plan();
  const std::optional<std::size_t> chosen = chosen_cell(analysis);
  Json json{{"format_version", format_version},
            {"version", version()},
            {"metric", plan.metric},
            {"target", nullptr},
            {"decision",
             {{"passes", passes(analysis)},
              {"best", chosen ? settings_json(plan, *chosen) : Json()},
              {"text", trimmed(describe_decision(analysis))}}},
            {"warnings", plan.warnings},
            {"missing", analysis.missing()}};
  if (const std::optional<Targets>& targets = plan.targets)
    json["target"] =
        targets->are_several() ? Json(mapped(targets->list, target_json)) : target_json(targets->list.front());
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell)
    json["cells"].push_back(cell_json(analysis, cell));
  return json;
}

}  // namespace gapsim
