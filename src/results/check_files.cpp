#include "results/check_files.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/saved_run.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

Json witness_json(const Algorithm& algorithm, const Witness& witness) {
  return {{"start", format_configuration(algorithm, witness.start)},
          {"schedule", format_schedule(witness.schedule)}};
}

Witness witness_from(const Algorithm& algorithm, const Json& json) {
  const std::string steps = json.at("schedule");
  return {parse_configuration(algorithm, json.at("start").get<std::string>()),
          steps.empty() ? Schedule() : parse_schedule(steps)};
}

Json result_json(const Algorithm& algorithm, const StateReadingResult& result) {
  const auto holders = [&](NodeId count) {
    return result.legitimate > 0 && algorithm.has_tokens() ? Json(count) : Json();
  };
  Json json{{"configurations", result.configurations},
            {"legitimate", result.legitimate},
            {"legitimacy", algorithm.declared().legitimacy()},
            {"min_holders", holders(result.min_holders)},
            {"max_holders", holders(result.max_holders)}};
  Json failures = Json::object();
  for (const Claim& claim : claims) {
    if (!claim.applies(algorithm.declared()) && is_one_of(claim.key, {"safe", "silent"})) continue;
    const bool fails = result.failures.contains(claim.key);
    json[std::string(claim.key)] = result.decides(claim, algorithm.declared()) ? Json(!fails) : Json();
    if (fails) failures[std::string(claim.key)] = witness_json(algorithm, result.failures.at(claim.key));
  }
  const std::optional<Witness>& worst = result.worst_case;
  json.update({{"worst_case_steps", worst ? Json(worst->schedule.size()) : Json()},
               {"worst_case", worst ? witness_json(algorithm, *worst) : Json()},
               {"failures", failures}});
  if (const auto& expected = result.worst_expected; algorithm.declared().coins != 0) {
    json["worst_expected_steps"] =
        expected ? Json(Json::parse(fmt::format("{:.8g}", expected->steps))) : Json();
    json["worst_expected_start"] = expected ? Json(format_configuration(algorithm, expected->start)) : Json();
  }
  if (result.bounds_lost) json["bounds_lost"] = witness_json(algorithm, *result.bounds_lost);
  return json;
}

Json answer_json(std::optional<bool> answer) { return answer ? Json(*answer) : Json(); }

Json result_json(const Algorithm& algorithm, const MessagePassingResult& result) {
  const auto holders = [&](NodeId count) { return algorithm.has_tokens() ? Json(count) : Json(); };
  const std::optional<Counterexample>& found = result.counterexample;
  return {{"states", result.states},
          {"stored_states", result.stored},
          {"min_holders", holders(result.min_holders)},
          {"max_holders", holders(result.max_holders)},
          {"failure", found ? Json(found->failure) : Json()},
          {"counterexample_events", found ? Json(found->events.size()) : Json()},
          {"progress", answer_json(result.progress)},
          {"starvation_free", answer_json(result.starvation_free)},
          {"starving_node", found && found->starving ? Json(*found->starving) : Json()},
          {"starts", result.starts},
          {"every_legitimate_start", result.has_every_start},
          {"states_from_all", result.states_from_all}};
}

Json result_json(const Algorithm& algorithm, const EveryStartResult& result) {
  const bool has_loop = result.counterexample && result.counterexample->loop > 0;
  Json json{{"states", result.states},
            {"probability_one", answer_json(result.probability_one)},
            {"convergence", answer_json(result.convergence)},
            {"loop_events", has_loop ? Json(result.counterexample->loop) : Json()},
            {"holds_once_settled", result.once_settled ? Json(result.once_settled->holds()) : Json()}};
  const Json settled = result.once_settled ? result_json(algorithm, *result.once_settled) : Json::object();
  for (const char* key : {"failure", "counterexample_events", "progress", "starvation_free", "starving_node",
                          "starts", "every_legitimate_start", "states_from_all"})
    json[key] = settled.value(key, Json());
  return json;
}

std::optional<bool> answer_in(const Json& saved, const char* key) {
  return saved.value(key, Json()).is_null() ? std::nullopt : std::optional(saved[key].get<bool>());
}

NodeId holders_in(const Json& saved, const char* key) {
  return saved.at(key).is_null() ? 0 : saved[key].get<NodeId>();
}

Counterexample saved_counterexample(const Path& folder, std::string_view failure, std::size_t loop = 0) {
  return counterexample_in(read_scenario(Document::open(folder / "counterexample.json")).timed(), failure,
                           loop);
}

/// Without its events. Format 1 covered one start, and did not ask about starvation.
MessagePassingResult answers_in(const Json& saved) {
  MessagePassingResult result{
      .progress = answer_in(saved, "progress"),
      .starvation_free = answer_in(saved, "starvation_free"),
      .starts = saved.value("starts", std::uint64_t{1}),
      .states_from_all = saved.contains("states_from_all") ? saved["states_from_all"] : saved.at("states"),
      .has_every_start = saved.value("every_legitimate_start", false)};
  std::vector<std::string_view> failures{no_progress, starvation};
  for (const ViolationWords& each : violations) failures.push_back(each.name);
  for (const std::string_view failure : failures) {
    if (saved.at("failure") == failure) result.counterexample = {.failure = failure};
  }
  if (result.counterexample && !saved.value("starving_node", Json()).is_null())
    result.counterexample->starving = saved["starving_node"].get<NodeId>();
  return result;
}

void read_events(Counterexample& found, const Path& folder) {
  const std::optional<NodeId> starving = found.starving;
  found = saved_counterexample(folder, found.failure);
  found.starving = starving;
}

EveryStartResult every_start_in(const Json& saved, const Path& folder) {
  EveryStartResult result{saved.at("states"), answer_in(saved, "probability_one"),
                          answer_in(saved, "convergence")};
  if (answer_in(saved, "holds_once_settled")) result.once_settled = answers_in(saved);
  if (!saved.at("loop_events").is_null()) {
    result.counterexample = saved_counterexample(folder, no_convergence, saved["loop_events"]);
  } else if (result.once_settled && result.once_settled->counterexample) {
    read_events(*result.once_settled->counterexample, folder);
    result.counterexample = result.once_settled->counterexample;
  }
  return result;
}

MessagePassingResult message_passing_in(const Json& saved, const Path& folder) {
  MessagePassingResult result = answers_in(saved);
  result.states = saved.at("states");
  result.stored = saved.at("stored_states");
  result.min_holders = holders_in(saved, "min_holders");
  result.max_holders = holders_in(saved, "max_holders");
  if (result.counterexample) read_events(*result.counterexample, folder);
  return result;
}

StateReadingResult state_reading_in(const Json& saved, const Algorithm& algorithm) {
  StateReadingResult result{saved.at("configurations"), saved.at("legitimate"),
                            holders_in(saved, "min_holders"), holders_in(saved, "max_holders")};
  for (const Claim& claim : claims) {
    if (saved.at("failures").contains(claim.key))
      result.failures[claim.key] = witness_from(algorithm, saved["failures"][std::string(claim.key)]);
  }
  if (!saved.at("worst_case").is_null()) result.worst_case = witness_from(algorithm, saved["worst_case"]);
  if (saved.contains("bounds_lost")) result.bounds_lost = witness_from(algorithm, saved["bounds_lost"]);
  if (!saved.value("worst_expected_steps", Json()).is_null())
    result.worst_expected = {
        saved["worst_expected_steps"],
        parse_configuration(algorithm, saved.at("worst_expected_start").get<std::string>())};
  return result;
}

template <class Enum>
Enum named(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw BadInput(fmt::format("check.json: found \"{}\"; expected {}", printable(name), one_of(names)));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::map<std::string, std::string> paths_in(const Path& folder, const CheckedScenario& instance) {
  std::map<std::string, std::string> paths;
  for (const auto& [name, text] : instance.attachments) paths[name] = (folder / name).string();
  return paths;
}

Json subject_json(const CheckSubject& subject) {
  const Algorithm& algorithm = subject.instance.algorithm();
  Json json{{"format_version", format_version},
            {"version", version()},
            {"algorithm", (*subject.instance.resolved)["algorithm"]},
            {"nodes", algorithm.real_nodes()},
            {"k", algorithm.declared().k != UseOfK::none ? Json(algorithm.k()) : Json()},
            {"model", subject.asks<StateReading>() ? "state-reading" : "message-passing"}};
  const Json keys = instance_keys(subject.instance);
  for (const char* key : {"topology", "parameters"}) {
    if (keys.contains(key)) json[key] = keys[key];
  }
  if (algorithm.on_tour()) json["tour"] = algorithm.site()->tour;
  if (const auto* question = std::get_if<StateReading>(&subject.question)) {
    json["daemon"] = name_of(question->daemon);
    if (question->faults > 0) json["faults"] = question->faults;
    return json;
  }
  const auto [with_hold, capacity, order] = subject.messaging();
  json["with_hold"] = with_hold;
  if (capacity > 1) json.update({{"capacity", capacity}, {"order", name_of(order)}});
  if (subject.asks<FromEveryStart>()) json["start"] = "any";
  return json;
}

Json check_json(const Check& check) {
  Json json = subject_json(check.subject);
  json["holds"] = check.is_undecided() ? Json() : Json(check.holds());
  json.update(
      std::visit([&](const auto& result) { return result_json(check.subject.instance.algorithm(), result); },
                 check.result));
  if (check.dead_rules != 0) json["rules_never_enabled"] = rules_in(check.dead_rules);
  if (std::visit([](const auto& result) { return result.has_choice; }, check.result))
    json["several_rules_enabled"] = true;
  return json;
}

Check read_check(const Path& folder) {
  const Json saved = read_saved_json(folder / "check.json");
  Json keys;
  for (const char* key : {"format_version", "algorithm", "nodes", "k", "topology", "parameters"})
    keys[key] = saved.value(key, Json());
  const CheckedScenario instance = read_instance(keys, (folder / "check.json").string(), folder);
  Check check{{instance, paths_in(folder, instance)}};
  const Messaging messaging{saved.value("with_hold", false), saved.value("capacity", 1U),
                            named<Order>(order_names, saved.value("order", "fifo"))};
  if (saved.contains("daemon")) {
    check.subject.question =
        StateReading{named<Daemon>(daemon_names, saved["daemon"]), saved.value("faults", 0U)};
    check.result = state_reading_in(saved, instance.algorithm());
  } else if (saved.contains("start")) {
    check.subject.question = FromEveryStart{messaging};
    check.result = every_start_in(saved, folder);
  } else {
    check.subject.question = FromLegitimate{messaging};
    check.result = message_passing_in(saved, folder);
  }
  std::visit([&](auto& result) { result.has_choice = saved.contains("several_rules_enabled"); }, check.result);
  for (const Rule rule : saved.value("rules_never_enabled", std::vector<Rule>())) {
    if (rule >= 1 && rule <= instance.algorithm().declared().rules.size())
      check.dead_rules |= rule_if(true, rule);
  }
  return check;
}

}  // namespace gapsim
