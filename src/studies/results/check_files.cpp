#include "results/check_files.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/saved_run.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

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

/// An object with `answer(place)` for each condition.
Json recurs_json(const Algorithm& algorithm, const auto& answer) {
  Json json = Json::object();
  for (std::size_t place = 0; place < algorithm.declared().recurs.size(); ++place)
    json[algorithm.declared().recurs[place]] = or_null(answer(place));
  return json;
}

Json need_json(const Algorithm& algorithm, const Starving& starving) {
  if (starving.condition) return algorithm.declared().recurs[*starving.condition];
  return starving.of_token ? "tokens" : "moves";
}

Json recurs_in_state_reading(const Algorithm& algorithm, const StateReadingResult& result, bool is_known) {
  // Where a counter was cut off, a failure of one condition leaves the others open.
  const bool is_open =
      !is_known || (result.failures.contains("recurs") && result.undecided.contains("closure"));
  return recurs_json(algorithm, [&](std::size_t place) {
    return result.unmet.contains(place) ? false : is_open ? std::nullopt : std::optional(true);
  });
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
  if (algorithm.declared().has_counters())
    json.update({{"beyond_bounds", result.beyond_bounds}, {"undecided", result.undecided}});
  Json failures = Json::object();
  for (const Claim& claim : claims) {
    if (!claim.applies(algorithm.declared()) && is_one_of(claim.key, {"safe", "silent", "recurs"})) continue;
    const bool fails = result.failures.contains(claim.key);
    const bool is_known = result.decides(claim, algorithm.declared()) && !result.undecided.contains(claim.key);
    json[std::string(claim.key)] = is_known ? Json(!fails) : Json();
    if (claim.key == "recurs") json["recurs"] = recurs_in_state_reading(algorithm, result, is_known);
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

Json result_json(const Check& check, const MessagePassingResult& result) {
  const Algorithm& algorithm = check.subject.instance.algorithm();
  const auto holders = [&](NodeId count) { return algorithm.has_tokens() ? Json(count) : Json(); };
  const std::optional<Counterexample>& found = result.counterexample;
  const Starving* starving = found && found->starving ? &*found->starving : nullptr;
  Json json{{"search", search_names.at(static_cast<std::size_t>(result.search))},
            {"moves_covered", or_null(result.moves_covered)},
            {"states", result.states},
            {"stored_states", result.stored},
            {"min_holders", holders(result.min_holders)},
            {"max_holders", holders(result.max_holders)},
            {"failure", found ? Json(found->failure) : Json()},
            {"counterexample_events", found ? Json(found->events.size()) : Json()},
            {"progress", or_null(result.progress)},
            {"starvation_free", or_null(result.starvation_free)},
            {"starving_node", starving != nullptr ? Json(starving->node) : Json()},
            {"starves_of", starving != nullptr ? need_json(algorithm, *starving) : Json()},
            {"starts", result.starts},
            {"every_legitimate_start", result.has_every_start},
            {"states_from_all", result.states_from_all}};
  if (!algorithm.declared().recurs.empty())
    json["recurs"] = recurs_json(algorithm, [&](std::size_t place) { return result.recurs.at(place); });
  if (result.search != Search::random) return json;
  json.update({{"walks", result.walks}, {"events", result.events}});
  for (const char* key : {"states", "stored_states", "states_from_all"}) json[key] = nullptr;
  return json;
}

Json result_json(const Check& check, const EveryStartResult& result) {
  const bool has_loop = result.counterexample && result.counterexample->loop > 0;
  Json json{{"states", result.states},
            {"probability_one", or_null(result.probability_one)},
            {"convergence", or_null(result.convergence)},
            {"loop_events", has_loop ? Json(result.counterexample->loop) : Json()},
            {"holds_once_settled", result.once_settled ? Json(result.once_settled->holds()) : Json()}};
  const Json settled = result.once_settled ? result_json(check, *result.once_settled) : Json::object();
  for (const char* key :
       {"failure", "counterexample_events", "progress", "starvation_free", "starving_node", "starves_of",
        "starts", "every_legitimate_start", "states_from_all", "search", "moves_covered"})
    json[key] = settled.value(key, Json());
  if (const Algorithm& algorithm = check.subject.instance.algorithm(); !algorithm.declared().recurs.empty())
    json["recurs"] = settled.value(
        "recurs", recurs_json(algorithm, [](std::size_t /*place*/) { return std::optional<bool>(); }));
  if (check.subject.asks<ReadWrite>()) json.erase("probability_one");
  return json;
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
  return algorithm.declared().k != UseOfK::none && !(subject.is_on_every_graph && follows_the_tour);
}

std::string edges_text(const Algorithm& algorithm) {
  const auto text = [](const Edge& edge) { return fmt::format("{}-{}", edge.first, edge.second); };
  return joined(mapped(algorithm.real_graph().edges(), text), ", ");
}

std::string network_checked(const CheckSubject& subject) {
  constexpr std::size_t most_listed = 20;
  const Algorithm& algorithm = subject.instance.algorithm();
  const std::string nodes = counted(algorithm.real_nodes(), "node");
  if (subject.is_on_every_graph) return "every connected graph of " + nodes;
  if (algorithm.site() == nullptr) return "a ring of " + nodes;
  const std::size_t edges = algorithm.real_graph().edges().size();
  return fmt::format("{} ({}; {})", algorithm.site()->description, nodes,
                     edges > most_listed ? counted(edges, "edge") : "edges " + edges_text(algorithm));
}

Json coverage_json(const CheckSubject& subject, std::span<const CounterCap> caps) {
  Json json{{"network", network_checked(subject)}};
  for (const auto& [variable, least, most] : caps)
    json["starts_below"][variable] = least == most ? Json(most) : Json{least, most};
  if (!subject.asks<StateReading>()) json["time_outs"] = subject.messaging().timeouts != Timeouts::none;
  return json;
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
  for (const char* key : {"topology", "parameters", "zones"}) {
    if (keys.contains(key)) json[key] = keys[key];
  }
  if (subject.is_on_every_graph) json["topology"] = "all";
  if (algorithm.on_tour() && !subject.is_on_every_graph) json["tour"] = algorithm.site()->tour;
  if (const auto* question = std::get_if<StateReading>(&subject.question)) {
    json["daemon"] = name_of(question->daemon);
    if (question->faults > 0) json["faults"] = question->faults;
    if (question->fair) json["fair"] = true;
    return json;
  }
  if (subject.asks<ReadWrite>()) return json;
  const auto& [with_hold, capacity, order, timeouts, crashes, restart, moves] = subject.messaging();
  json["with_hold"] = with_hold;
  if (capacity > 1) json.update({{"capacity", capacity}, {"order", name_of(order)}});
  json.update({{"timeouts", name_of(timeouts)}, {"crashes", crashes}});
  if (crashes > 0) json["restart"] = name_of(restart);
  if (moves) json["moves"] = *moves;
  if (const RandomWalks* random = subject.random_walks())
    json.update({{"random", random->walks ? Json(*random->walks) : Json(true)}, {"seed", random->seed}});
  if (subject.asks<FromEveryStart>()) json["start"] = "any";
  return json;
}

bool asks_the_same(Json saved, const CheckSubject& subject) {
  const Json asked = subject_json(subject);
  if (saved.contains("with_hold") && !saved.contains("timeouts"))
    saved.update({{"timeouts", "none"}, {"crashes", 0}});
  const auto is_same = [&](const char* key) { return saved.value(key, Json()) == asked.value(key, Json()); };
  return std::ranges::all_of(
      std::array{"algorithm", "nodes",   "k",       "model", "topology",  "parameters", "zones",
                 "tour",      "daemon",  "faults",  "fair",  "with_hold", "capacity",   "order",
                 "timeouts",  "crashes", "restart", "moves", "random",    "seed",       "start"},
      is_same);
}

Json check_json(const Check& check) {
  Json json = subject_json(check.subject);
  json["holds"] = check.is_undecided() ? Json() : Json(check.holds());
  json["covered"] = coverage_json(check.subject, check.caps);
  if (check.graphs > 0)
    json.update({{"graphs", check.graphs}, {"worst_graph", edges_json(check.subject.instance)}});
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

}  // namespace gapsim
