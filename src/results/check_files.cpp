#include "results/check_files.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/saved_run.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

/// The keys of the runs that attain the worst steps, moves and rounds.
constexpr std::array worst_run_keys{"worst_case", "worst_case_for_moves", "worst_case_for_rounds"};

Json edges_json(const CheckedScenario& instance) { return instance.algorithm().real_graph().edges(); }

/// `name` is that of its claim or cost.
Json witness_json(const Check& check, std::string_view name, const Witness& witness) {
  const CheckedScenario instance = check.subject_for(name).instance;
  Json json{{"start", format_configuration(instance.algorithm(), witness.start)},
            {"schedule", format_schedule(witness.schedule)}};
  if (check.graphs > 0) json["edges"] = edges_json(instance);
  return json;
}

void add_worst_runs(const Check& check, const StateReadingResult& result, Json& json) {
  for (const Cost cost : {Cost::steps, Cost::moves, Cost::rounds}) {
    const auto worst = result.worst.find(cost);
    const bool has_bound = worst != result.worst.end();
    json[fmt::format("worst_case_{}", name_of(cost))] = has_bound ? Json(worst->second.count) : Json();
    json[worst_run_keys.at(static_cast<std::size_t>(cost))] =
        has_bound ? witness_json(check, name_of(cost), worst->second.witness) : Json();
  }
}

Json result_json(const Check& check, const StateReadingResult& result) {
  const Algorithm& algorithm = check.subject.instance.algorithm();
  const auto holders = [&](NodeId count) {
    return result.legitimate > 0 && algorithm.has_tokens() ? Json(count) : Json();
  };
  Json json{{"configurations", result.configurations},
            {"legitimate", result.legitimate},
            {"legitimacy", algorithm.declared().legitimacy()},
            {"min_holders", holders(result.min_holders)},
            {"max_holders", holders(result.max_holders)}};
  if (check.graphs > 0)
    json.update({{"graphs", check.graphs}, {"worst_graph", edges_json(check.subject.instance)}});
  if (algorithm.declared().has_counters())
    json.update({{"beyond_bounds", result.beyond_bounds}, {"undecided", result.undecided}});
  Json failures = Json::object();
  for (const Claim& claim : claims) {
    if (!claim.applies(algorithm.declared()) && is_one_of(claim.key, {"safe", "silent"})) continue;
    const bool fails = result.failures.contains(claim.key);
    const bool is_known = result.decides(claim, algorithm.declared()) && !result.undecided.contains(claim.key);
    json[std::string(claim.key)] = is_known ? Json(!fails) : Json();
    if (fails) failures[std::string(claim.key)] = witness_json(check, claim.key, result.failures.at(claim.key));
  }
  add_worst_runs(check, result, json);
  if (result.lacked_memory) json["moves_and_rounds_too_large"] = true;
  json["failures"] = failures;
  if (const auto& expected = result.worst_expected; algorithm.declared().coins != 0) {
    const Json run =
        expected ? witness_json(check, expected_steps_name, {expected->start, {}}) : Json::object();
    json["worst_expected_steps"] = expected ? json_of(fmt::format("{:.8g}", expected->steps)) : Json();
    json["worst_expected_start"] = run.value("start", Json());
    if (run.contains("edges")) json["worst_expected_graph"] = run["edges"];
  }
  if (result.bounds_lost) json["bounds_lost"] = witness_json(check, bounds_lost_name, *result.bounds_lost);
  return json;
}

Json result_json(const Check& /*check*/, const ReadWriteResult& result) {
  return {{"states", result.states},
          {"convergence", result.holds()},
          {"loop_events", result.counterexample ? Json(result.counterexample->loop) : Json()}};
}

Json result_json(const Check& check, const MessagePassingResult& result) {
  const Algorithm& algorithm = check.subject.instance.algorithm();
  const auto holders = [&](NodeId count) { return algorithm.has_tokens() ? Json(count) : Json(); };
  const std::optional<Counterexample>& found = result.counterexample;
  return {{"states", result.states},
          {"stored_states", result.stored},
          {"min_holders", holders(result.min_holders)},
          {"max_holders", holders(result.max_holders)},
          {"failure", found ? Json(found->failure) : Json()},
          {"counterexample_events", found ? Json(found->events.size()) : Json()},
          {"progress", or_null(result.progress)},
          {"starvation_free", or_null(result.starvation_free)},
          {"starving_node", found ? or_null(found->starving) : Json()},
          {"starts", result.starts},
          {"every_legitimate_start", result.has_every_start},
          {"states_from_all", result.states_from_all}};
}

Json result_json(const Check& check, const EveryStartResult& result) {
  const bool has_loop = result.counterexample && result.counterexample->loop > 0;
  Json json{{"states", result.states},
            {"probability_one", or_null(result.probability_one)},
            {"convergence", or_null(result.convergence)},
            {"loop_events", has_loop ? Json(result.counterexample->loop) : Json()},
            {"holds_once_settled", result.once_settled ? Json(result.once_settled->holds()) : Json()}};
  const Json settled = result.once_settled ? result_json(check, *result.once_settled) : Json::object();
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

/// `edges` are those of one graph of many, or null.
CheckedScenario instance_in(const Json& saved, const Path& folder, const Json& edges) {
  Json keys;
  for (const char* key : {"format_version", "algorithm", "nodes", "k", "topology", "parameters"})
    keys[key] = saved.value(key, Json());
  if (!edges.is_null()) keys["topology"] = {{"edges", edges}};
  return read_instance(keys, (folder / "check.json").string(), folder);
}

/// Notes in the check which graph each run is on.
StateReadingResult state_reading_in(const Json& saved, const Path& folder, Check& check) {
  const auto witness_in = [&](std::string_view name, const Json& json) {
    if (!json.value("edges", Json()).is_null())
      check.graph_of[name] = instance_in(saved, folder, json["edges"]);
    const std::string steps = json.value("schedule", "");
    return Witness{
        parse_configuration(check.subject_for(name).instance.algorithm(), json.at("start").get<std::string>()),
        steps.empty() ? Schedule() : parse_schedule(steps)};
  };
  StateReadingResult result{saved.at("configurations"), saved.at("legitimate"),
                            holders_in(saved, "min_holders"), holders_in(saved, "max_holders")};
  for (const Claim& claim : claims) {
    if (saved.at("failures").contains(claim.key))
      result.failures[claim.key] = witness_in(claim.key, saved["failures"][std::string(claim.key)]);
    if (saved.value("undecided", std::set<std::string>()).contains(std::string(claim.key)))
      result.undecided.insert(claim.key);
  }
  for (const Cost cost : {Cost::steps, Cost::moves, Cost::rounds}) {
    const Json run = saved.value(worst_run_keys.at(static_cast<std::size_t>(cost)), Json());
    if (!run.is_null())
      result.worst[cost] = {saved.at(fmt::format("worst_case_{}", name_of(cost))),
                            witness_in(name_of(cost), run)};
  }
  if (saved.contains("bounds_lost")) result.bounds_lost = witness_in(bounds_lost_name, saved["bounds_lost"]);
  if (!saved.value("worst_expected_steps", Json()).is_null()) {
    const Json run{{"start", saved.at("worst_expected_start")},
                   {"edges", saved.value("worst_expected_graph", Json())}};
    result.worst_expected = {saved["worst_expected_steps"], witness_in(expected_steps_name, run).start};
  }
  result.beyond_bounds = saved.value("beyond_bounds", std::uint64_t{0});
  result.lacked_memory = saved.contains("moves_and_rounds_too_large");
  check.graphs = saved.value("graphs", std::uint64_t{0});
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

bool has_one_k(const CheckSubject& subject) {
  const Algorithm& algorithm = subject.instance.algorithm();
  const bool follows_the_tour = algorithm.on_tour() && subject.instance.resolved->at("k") == "auto";
  return algorithm.declared().k != UseOfK::none && !(subject.is_on_every_graph() && follows_the_tour);
}

Json subject_json(const CheckSubject& subject) {
  const Algorithm& algorithm = subject.instance.algorithm();
  Json json{{"format_version", format_version},
            {"version", version()},
            {"algorithm", (*subject.instance.resolved)["algorithm"]},
            {"nodes", algorithm.real_nodes()},
            {"k", has_one_k(subject) ? Json(algorithm.k()) : Json()},
            {"model", model_name(subject.question)}};
  const Json keys = instance_keys(subject.instance);
  for (const char* key : {"topology", "parameters"}) {
    if (keys.contains(key)) json[key] = keys[key];
  }
  if (subject.is_on_every_graph()) json["topology"] = "all";
  if (algorithm.on_tour() && !subject.is_on_every_graph()) json["tour"] = algorithm.site()->tour;
  if (const auto* question = std::get_if<StateReading>(&subject.question)) {
    json["daemon"] = name_of(question->daemon);
    if (question->faults > 0) json["faults"] = question->faults;
    if (question->fair) json["fair"] = true;
    return json;
  }
  if (subject.asks<ReadWrite>()) return json;
  const auto [with_hold, capacity, order] = subject.messaging();
  json["with_hold"] = with_hold;
  if (capacity > 1) json.update({{"capacity", capacity}, {"order", name_of(order)}});
  if (subject.asks<FromEveryStart>()) json["start"] = "any";
  return json;
}

Json check_json(const Check& check) {
  Json json = subject_json(check.subject);
  json["holds"] = check.is_undecided() ? Json() : Json(check.holds());
  json.update(std::visit([&](const auto& result) { return result_json(check, result); }, check.result));
  if (const std::optional<Correctness>& found = check.correctness) {
    json["correct"] = or_null(found->holds);
    if (check.is_incorrect())
      json["not_correct_in"] = format_configuration(check.subject.instance.algorithm(), found->broken_in);
  }
  if (check.dead_rules != 0) json["rules_never_enabled"] = rules_in(check.dead_rules);
  if (std::visit([](const auto& result) { return result.has_choice; }, check.result))
    json["several_rules_enabled"] = true;
  return json;
}

Check read_check(const Path& folder) {
  const Json saved = read_saved_json(folder / "check.json");
  const CheckedScenario instance = instance_in(saved, folder, saved.value("worst_graph", Json()));
  Check check{{instance, paths_in(folder, instance)}};
  const Messaging messaging{saved.value("with_hold", false), saved.value("capacity", 1U),
                            named<Order>(order_names, saved.value("order", "fifo"))};
  if (saved.contains("daemon")) {
    check.subject.question =
        StateReading{named<Daemon>(daemon_names, saved["daemon"]), saved.value("faults", 0U),
                     saved.value("fair", false), saved.contains("graphs")};
    check.result = state_reading_in(saved, folder, check);
  } else if (saved.at("model") == model_name(ReadWrite())) {
    check.subject.question = ReadWrite();
    ReadWriteResult result{saved.at("states")};
    if (!saved.at("loop_events").is_null())
      result.counterexample = saved_counterexample(folder, no_convergence, saved["loop_events"]);
    check.result = result;
  } else if (saved.contains("start")) {
    check.subject.question = FromEveryStart{messaging};
    check.result = every_start_in(saved, folder);
  } else {
    check.subject.question = FromLegitimate{messaging};
    check.result = message_passing_in(saved, folder);
  }
  if (!saved.contains("daemon") && saved.contains("correct")) {
    check.correctness = {answer_in(saved, "correct")};
    if (check.is_incorrect())
      check.correctness->broken_in =
          parse_configuration(instance.algorithm(), saved.at("not_correct_in").get<std::string>());
  }
  std::visit([&](auto& result) { result.has_choice = saved.contains("several_rules_enabled"); }, check.result);
  for (const Rule rule : saved.value("rules_never_enabled", std::vector<Rule>())) {
    if (rule >= 1 && rule <= instance.algorithm().declared().rules.size())
      check.dead_rules |= rule_if(true, rule);
  }
  return check;
}

}  // namespace gapsim
