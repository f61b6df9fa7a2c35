// A check, from the files that any release saved.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/check_files.hpp"
#include "results/format_1.hpp"
#include "results/saved_run.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

template <class Enum>
Enum named(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw BadInput(fmt::format("check.json: found \"{}\"; expected {}", printable(name), one_of(names)));
  return static_cast<Enum>(found - names.begin());
}

std::uint64_t count_in(const Json& saved, const char* key) {
  return saved.value(key, Json()).is_null() ? 0 : saved[key].get<std::uint64_t>();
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
MessagePassingResult answers_in(const Json& saved, const Declaration& declared) {
  MessagePassingResult result{
      .progress = answer_in(saved, "progress"),
      .starvation_free = answer_in(saved, "starvation_free"),
      .starts = saved.value("starts", std::uint64_t{1}),
      .states_from_all = count_in(saved, saved.contains("states_from_all") ? "states_from_all" : "states"),
      .has_every_start = saved.value("every_legitimate_start", false),
      .search = named<Search>(search_names, saved.value("search", "packed")),
      .walks = count_in(saved, "walks"),
      .events = count_in(saved, "events")};
  if (!saved.value("moves_covered", Json()).is_null()) result.moves_covered = saved["moves_covered"];
  for (const std::string& name : declared.recurs)
    result.recurs.push_back(answer_in(saved.at("recurs"), name.c_str()));
  std::vector<std::string_view> failures{no_progress, starvation, no_recurrence};
  for (const ViolationWords& each : violations) failures.push_back(each.name);
  for (const std::string_view failure : failures) {
    if (saved.at("failure") == failure)
      result.counterexample = {.failure = failure, .is_shortest = result.search == Search::packed};
  }
  if (result.counterexample && !saved.value("starving_node", Json()).is_null())
    result.counterexample->starving =
        Starving{saved["starving_node"], saved.value("starves_of", Json()) == "tokens"};
  if (result.counterexample && result.counterexample->failure == no_recurrence) {
    const std::vector<std::string_view> names(declared.recurs.begin(), declared.recurs.end());
    result.counterexample->starving = {.node = saved.at("starving_node"),
                                       .condition = named<std::size_t>(names, saved.at("starves_of"))};
  }
  return result;
}

void read_events(Counterexample& found, const Path& folder) {
  Counterexample saved = saved_counterexample(folder, found.failure);
  found.events = std::move(saved.events);
  found.start = std::move(saved.start);
}

EveryStartResult every_start_in(const Json& saved, const Path& folder, const Declaration& declared) {
  EveryStartResult result{saved.at("states"), answer_in(saved, "probability_one"),
                          answer_in(saved, "convergence")};
  if (answer_in(saved, "holds_once_settled")) result.once_settled = answers_in(saved, declared);
  if (!saved.at("loop_events").is_null()) {
    result.counterexample = saved_counterexample(folder, no_convergence, saved["loop_events"]);
  } else if (result.once_settled && result.once_settled->counterexample) {
    read_events(*result.once_settled->counterexample, folder);
    result.counterexample = result.once_settled->counterexample;
  }
  return result;
}

MessagePassingResult message_passing_in(const Json& saved, const Path& folder, const Declaration& declared) {
  MessagePassingResult result = answers_in(saved, declared);
  result.states = count_in(saved, "states");
  result.stored = count_in(saved, "stored_states");
  result.is_cut_short =
      !result.counterexample && saved.at("holds").is_null() && result.search != Search::packed;
  result.min_holders = holders_in(saved, "min_holders");
  result.max_holders = holders_in(saved, "max_holders");
  if (result.counterexample) read_events(*result.counterexample, folder);
  return result;
}

/// `edges` are those of one graph of many, or null.
CheckedScenario instance_in(const Json& saved, const Path& folder, const Json& edges) {
  Json keys;
  for (const char* key : {"format_version", "algorithm", "nodes", "k", "topology", "parameters", "zones"})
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
    if (!saved.contains(claim.key)) result.unasked.insert(claim.key);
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
  const std::vector<std::string>& conditions = check.subject.instance.algorithm().declared().recurs;
  for (std::size_t place = 0; place < conditions.size(); ++place) {
    if (saved.at("recurs").at(conditions[place]) == false) result.unmet.insert(place);
  }
  result.beyond_bounds = saved.value("beyond_bounds", std::uint64_t{0});
  result.lacked_memory = saved.contains("moves_and_rounds_too_large");
  return result;
}

std::vector<CounterCap> caps_in(const Json& covered) {
  std::vector<CounterCap> caps;
  const Json sizes = covered.value("starts_below", Json::object());
  for (const auto& [variable, size] : sizes.items())
    caps.push_back({variable, size.is_array() ? size.at(0) : size, size.is_array() ? size.at(1) : size});
  return caps;
}

Messaging messaging_in(const Json& saved) {
  Messaging messaging{.with_hold = saved.value("with_hold", false),
                      .capacity = saved.value("capacity", 1U),
                      .order = named<Order>(order_names, saved.value("order", "fifo")),
                      .timeouts = named<Timeouts>(timeouts_names, saved.value("timeouts", "none")),
                      .crashes = saved.value("crashes", 0U),
                      .restart = named<Comeback>(comeback_names, saved.value("restart", "blank"))};
  if (saved.contains("moves")) messaging.moves = saved["moves"];
  return messaging;
}

std::optional<RandomWalks> random_walks_in(const Json& saved) {
  if (!saved.contains("random")) return std::nullopt;
  RandomWalks random{.seed = saved.at("seed")};
  if (saved["random"].is_number()) random.walks = saved["random"];
  return random;
}

}  // namespace

bool may_have_lost_its_network(const Json& saved_check) {
  return is_format_1(saved_check) && saved_check.value("topology", Json()).contains("file");
}

Check read_check(const Path& folder) {
  const Json saved = read_saved_json(folder / "check.json");
  const CheckedScenario instance = instance_in(saved, folder, saved.value("worst_graph", Json()));
  Check check{{instance, paths_in(folder, instance)}};
  check.subject.is_on_every_graph = saved.contains("graphs");
  check.graphs = saved.value("graphs", std::uint64_t{0});
  check.caps = saved.contains("covered") ? caps_in(saved["covered"]) : counter_caps(instance.algorithm());
  if (!saved.contains("covered")) check.earlier_release = is_format_1(saved) ? 1 : 2;
  const Declaration& declared = instance.algorithm().declared();
  const Messaging messaging = messaging_in(saved);
  if (saved.contains("daemon")) {
    check.subject.question = StateReading{named<Daemon>(daemon_names, saved["daemon"]),
                                          saved.value("faults", 0U), saved.value("fair", false)};
    check.result = state_reading_in(saved, folder, check);
  } else if (saved.at("model") == model_name(ReadWrite())) {
    check.subject.question = ReadWrite();
    check.result = every_start_in(saved, folder, declared);
  } else if (saved.contains("start")) {
    check.subject.question = FromEveryStart{messaging};
    check.result = every_start_in(saved, folder, declared);
  } else {
    check.subject.question = FromLegitimate{messaging, random_walks_in(saved)};
    check.result = message_passing_in(saved, folder, declared);
  }
  if (!saved.contains("daemon") && saved.contains("correct")) {
    check.correctness = {answer_in(saved, "correct")};
    if (check.is_incorrect())
      check.correctness->broken_in =
          parse_configuration(instance.algorithm(), saved.at("not_correct_in").get<std::string>());
  }
  std::visit([&](auto& result) { result.has_choice = saved.contains("several_rules_enabled"); }, check.result);
  for (const Rule rule : saved.value("rules_never_enabled", std::vector<Rule>())) {
    if (rule >= 1 && rule <= declared.rules.size()) check.dead_rules |= rule_if(true, rule);
  }
  return check;
}

}  // namespace gapsim
