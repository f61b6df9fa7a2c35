#include <nlohmann/json.hpp>

#include "quantities/quantities.hpp"
#include "sweep/plan.hpp"

namespace gapsim {
namespace {

Json time_json(std::optional<Time> time) { return time ? Json(time->count()) : Json(); }

std::optional<Time> time_from(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(Time{json.get<Time::rep>()});
}

Json bounds_json(ShareBounds bounds) { return Json::array({bounds.at_least, bounds.at_most}); }
ShareBounds bounds_from(const Json& json) { return {json.at(0), json.at(1)}; }

bool asks_for_rate(const std::string& document) {
  const Json target = json_of(document).at("sweep").at("target");
  const Json value = target.value("below", target.value("above", Json()));
  return value.is_string() && parse_time_per_time(value.get<std::string>());
}

Json targets_json(const Targets& targets) {
  Json json{{"max_replications", targets.max_replications}, {"longest_gap_ns", time_json(targets.longest_gap)}};
  for (const auto& [metric, value, above, is_rate] : targets.list)
    json["list"].push_back({{"metric", metric}, {"value", value}, {"above", above}, {"is_rate", is_rate}});
  return json;
}

/// Before format 3 there was one target, whose keys stood in place of the list.
Targets targets_from(const Json& json, const std::string& document) {
  Targets targets{{}, json.at("max_replications"), time_from(json.at("longest_gap_ns"))};
  for (const Json& target : json.value("list", Json::array({json}))) {
    const bool is_rate = target.contains("is_rate") ? target["is_rate"].get<bool>() : asks_for_rate(document);
    targets.list.push_back({target.at("metric"), target.at("value"), target.at("above"), is_rate});
  }
  return targets;
}

}  // namespace

Json plan_json(const Plan& plan) {
  Json json{{"version", version()},      {"name", plan.name},
            {"document", plan.document}, {"base", plan.base},
            {"metric", plan.metric},     {"against", plan.against},
            {"seed", plan.seed},         {"replications", plan.replications},
            {"warnings", plan.warnings}, {"axes", Json::object()},
            {"measures", plan.measures}, {"stops_early", plan.stops_early}};
  for (const Axis& axis : plan.axes) {
    json["axes"][axis.key] = axis.values;
    json["labels"][axis.key] = axis.labels;
  }
  if (plan.targets) json["target"] = targets_json(*plan.targets);
  for (const Cell& cell : plan.cells) {
    const Risks& risks = cell.risks;
    json["risks"].push_back({{"longest_gap_ns", time_json(risks.longest_gap)},
                             {"rare_events", risks.rare_events},
                             {"rare_events_a_run", risks.rare_events_a_run},
                             {"heavy_tail", risks.heavy_tail},
                             {"one_stretch", risks.one_stretch},
                             {"repeats", risks.repeats},
                             {"bad_spells", risks.bursty_loss},
                             {"wakes", risks.wakes},
                             {"no_rate", risks.no_rate},
                             {"needed_by_faults_ns", risks.needed_by_faults.count()},
                             {"needed_by_hold_ns", risks.needed_by_hold.count()},
                             {"misses_seasons", risks.misses_seasons},
                             {"no_projection", risks.no_projection},
                             {"all_down", bounds_json(risks.all_down)},
                             {"none_can_see", bounds_json(risks.none_can_see)},
                             {"longest_crash_ns", risks.longest_crash.count()},
                             {"nodes", risks.nodes},
                             {"had_other_batteries", risks.had_other_batteries},
                             {"has_turns_by_zone", risks.has_turns_by_zone}});
  }
  return json;
}

Plan plan_from_json(const Json& json, std::vector<Cell> cells) {
  Plan plan{json.at("name"),    json.at("document"), json.at("base"),        json.at("metric"),
            json.at("against"), json.at("seed"),     json.at("replications")};
  for (const auto& [key, values] : json.at("axes").items()) {
    Axis& axis = plan.axes.emplace_back(Axis{key, values});
    axis.choose_labels(axis.values);
    if (json.contains("labels") && json["labels"].at(key).size() == values.size())
      json["labels"][key].get_to(axis.labels);
  }
  if (json.contains("target")) plan.targets = targets_from(json["target"], plan.document);
  plan.warnings = json.value("warnings", plan.warnings);
  plan.measures = json.value("measures", plan.measures);
  plan.stops_early = json.value("stops_early", false);
  plan.cells = std::move(cells);
  for (std::size_t cell = 0; json.contains("risks") && cell < plan.cells.size(); ++cell) {
    const Json& risks = json["risks"].at(cell);
    plan.cells[cell].risks = {time_from(risks.at("longest_gap_ns")),
                              risks.at("rare_events"),
                              risks.at("rare_events_a_run"),
                              risks.at("heavy_tail"),
                              risks.at("one_stretch"),
                              risks.at("repeats"),
                              risks.at("bad_spells"),
                              risks.value("wakes", false),
                              risks.value("no_rate", ""),
                              Time{risks.value("needed_by_faults_ns", Time::rep{0})},
                              Time{risks.value("needed_by_hold_ns", Time::rep{0})},
                              risks.value("misses_seasons", false),
                              risks.value("no_projection", ""),
                              bounds_from(risks.value("all_down", bounds_json({}))),
                              bounds_from(risks.value("none_can_see", bounds_json({}))),
                              Time{risks.value("longest_crash_ns", Time::rep{0})},
                              risks.value("nodes", NodeId{0}),
                              risks.value("had_other_batteries", false),
                              risks.value("has_turns_by_zone", false)};
  }
  return plan;
}

}  // namespace gapsim
