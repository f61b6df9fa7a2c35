#include "words/check_words.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "check/packed_model.hpp"
#include "model/states.hpp"
#include "text/wording.hpp"
#include "words/trace_table.hpp"

namespace gapsim {

namespace {

/// `ssrmin --nodes 3 --k 4`. `of_all` is for a command that covers every graph.
std::string instance_arguments(const CheckSubject& subject, bool of_all = false) {
  const Algorithm& algorithm = subject.instance.algorithm();
  Json keys = instance_keys(subject.instance);
  const auto path = [&](const std::string& name) {
    return subject.paths.contains(name) ? subject.paths.at(name) : name;
  };
  std::string text = fmt::format("{} --nodes {}", shell_path(path(keys["algorithm"])), algorithm.real_nodes());
  if (of_all) keys["topology"] = {{"kind", "all"}};
  if (Json& topology = keys["topology"]; !topology.is_null()) {
    if (topology.contains("file")) topology["file"] = path(topology["file"]);
    text += " --topology " + shell_word(topology.size() == 1 && topology.contains("kind")
                                            ? topology["kind"].get<std::string>()
                                            : compact(topology));
  }
  if (of_all ? has_one_k(subject) : algorithm.declared().k != UseOfK::none)
    text += fmt::format(" --k {}", algorithm.k());
  for (const auto& [name, value] : algorithm.setting().parameters)
    text += " --parameter " + shell_word(fmt::format("{}={}", name, value));
  return text;
}

constexpr std::string_view several_rules =
    "Several rules of one node can be enabled at once. A daemon may take any of them, and the transform takes "
    "the first.\n";

std::string trace_command(const CheckSubject& subject, const Witness& witness,
                          std::string_view without_schedule = "--steps 1") {
  const std::string start = format_configuration(subject.instance.algorithm(), witness.start);
  if (!subject.has_command)
    return fmt::format("  start     {}\n  schedule  {}\n", start,
                       witness.schedule.empty() ? "none" : format_schedule(witness.schedule));
  return fmt::format("  gapsim trace {} --daemon {} --start {} {}\n", instance_arguments(subject),
                     name_of(subject.state_reading().daemon), shell_word(start),
                     witness.schedule.empty() ? std::string(without_schedule)
                                              : "--schedule " + format_schedule(witness.schedule));
}

NodeId first_idle_node(const Schedule& schedule) {
  const auto moves = [](const Step& step, NodeId id) {
    return std::ranges::count(step, id, &Activation::node) > 0;
  };
  NodeId id = 0;
  while (std::ranges::any_of(schedule, [&](const Step& step) { return moves(step, id); })) ++id;
  return id;
}

/// Its steps as a table, and the command that takes them.
std::string shown(const CheckSubject& subject, const Witness& witness, std::string_view between = "") {
  const Algorithm& algorithm = subject.instance.algorithm();
  std::vector<std::string> edges;
  for (const auto& [one, other] : algorithm.real_graph().edges())
    edges.push_back(fmt::format("{}-{}", one, other));
  return fmt::format(
      "{}{}{}{}", subject.is_on_every_graph() ? fmt::format("The edges are {}.\n", fmt::join(edges, ", ")) : "",
      TraceTable(algorithm, witness).text(), between, trace_command(subject, witness));
}

std::string way_back(const Check& check, const StateReadingResult& result) {
  const unsigned faults = check.subject.state_reading().faults;
  if (faults == 0 || !check.subject.instance.algorithm().has_tokens()) return "";
  const std::string text =
      fmt::format("\nOn the way back there are {}, so it {} its bounds through {}.\n",
                  counted(result.min_holders, result.max_holders, "holder"),
                  result.bounds_lost ? "does not keep" : "keeps", counted(faults, "fault"));
  return result.bounds_lost ? text + "A shortest way out of them:\n" +
                                  shown(check.subject_for(bounds_lost_name), *result.bounds_lost)
                            : text;
}

std::string what_was_searched(const Check& check, const StateReadingResult& result) {
  std::string text = check.graphs > 0
                         ? fmt::format("{}. The worst of them has ", counted(check.graphs, "connected graph"))
                         : "";
  text += fmt::format("{}, of which {} are legitimate ({}).\n", counted(result.configurations, "configuration"),
                      grouped(result.legitimate), check.subject.instance.algorithm().declared().legitimacy());
  if (result.beyond_bounds > 0)
    text += fmt::format(
        "Runs start in the {} that are within the counters' sizes, and counters grew into the rest.\n",
        grouped(result.configurations - result.beyond_bounds));
  text += "\n";
  if (result.legitimate == 0)
    text += "No configuration is legitimate, so there is nothing to say of closure, starvation or holders.\n";
  return text;
}

std::string worst_cases(const Check& check, const StateReadingResult& result) {
  std::string text;
  for (const auto& [cost, run] : result.worst) {
    const std::string lead =
        cost == Cost::steps ? fmt::format("The worst case takes {} to converge", counted(run.count, "step"))
                            : fmt::format("In {}, the worst case takes {}", name_of(cost), grouped(run.count));
    text += fmt::format("\n{}:\n{}", lead, trace_command(check.subject_for(name_of(cost)), run.witness));
  }
  if (result.lacked_memory) text += "\nThe worst moves and rounds need a larger --max-memory.\n";
  if (const auto& worst = result.worst_expected)
    text += fmt::format(
        "\nThe worst case is expected to take {:.6g} steps to converge. One run from its start:\n{}",
        worst->steps,
        trace_command(check.subject_for(expected_steps_name), {worst->start, {}}, "--pick worst"));
  return text;
}

std::string findings(const Check& check, const StateReadingResult& result, bool /*with_events*/) {
  const StateReading& question = check.subject.state_reading();
  const Algorithm& algorithm = check.subject.instance.algorithm();
  const bool has_coins = algorithm.declared().coins != 0;
  const std::string seen =
      question.faults > 0
          ? ""
          : fmt::format(" ({} seen)", counted(result.min_holders, result.max_holders, "holder"));
  std::string text = what_was_searched(check, result);
  std::string failures;
  for (const Claim& claim : claims) {
    if (!result.decides(claim, algorithm.declared())) continue;
    const bool fails = result.failures.contains(claim.key);
    text += fmt::format("  {}  {}\n",
                        fails                                  ? "FAILS"
                        : result.undecided.contains(claim.key) ? "?????"
                                                               : "holds",
                        fmt::format(fmt::runtime(claim.words), fmt::arg("holders", seen),
                                    fmt::arg("surely", has_coins ? ", with probability one" : "")));
    if (!fails) continue;
    const Witness& witness = result.failures.at(claim.key);
    const std::string_view words = witness.schedule.empty() ? claim.failure_at_once : claim.failure_in_steps;
    failures += fmt::format(
        "\n{}:\n{}",
        fmt::format(fmt::runtime(words), fmt::arg("whole", ring_or_network(algorithm)),
                    fmt::arg("coins", has_coins ? ", or others like it, whatever the coins show" : ""),
                    fmt::arg("idle", first_idle_node(witness.schedule))),
        shown(check.subject_for(claim.key), witness, "To replay it:\n"));
  }
  if (!result.undecided.empty())
    text +=
        "\nWhat is marked ????? held as far as the counters were followed, and they were still growing. A "
        "larger --max-memory follows them further.\n";
  if (result.has_choice) text += fmt::format("\n{}", several_rules);
  if (has_coins && !result.failures.empty() && question.daemon != Daemon::synchronous)
    failures += "\nIf the algorithm is meant for another daemon, name it with --daemon.\n";
  if (result.failures.contains("convergence") && result.worst.contains(Cost::rounds))
    failures += "\nThat loop is unfair to some node. With --fair it converges.\n";
  return text + worst_cases(check, result) + way_back(check, result) + failures;
}

std::string findings(const Check& check, const ReadWriteResult& result, bool with_events) {
  const Algorithm& algorithm = check.subject.instance.algorithm();
  std::string text = fmt::format(
      "It may start in any of {} states, with any caches. It has settled once it is in a state that "
      "a\nlegitimate start could lead to.\n\n"
      "  {}  it settles in every run in which each node reads each neighbour, and tries its rules, again and "
      "again{}\n",
      short_number(result.states), result.holds() ? "holds" : "FAILS",
      algorithm.declared().coins != 0 ? ", whatever the coins show" : "");
  if (result.has_choice) text += fmt::format("\n{}", several_rules);
  if (!result.counterexample) return text;
  Story story = tell_story(algorithm, *result.counterexample, check.subject.messaging());
  story.explanation = {
      "All is now as it was at the start, and every node has had its turn. So this can go on for ever."};
  return text +
         fmt::format("\nThis loop of {} never settles. A send and its receipt stand for one read:\n\n{}\n",
                     counted(result.counterexample->loop, "event"),
                     fmt::join(with_events ? story.numbered_lines() : story.explanation, "\n"));
}

std::string what_holds(const Algorithm& algorithm, const MessagePassingResult& result) {
  std::vector<std::string_view> ruled_out;
  if (algorithm.declared().holders.min > 0) ruled_out.emplace_back("gap");
  if (algorithm.declared().has_safe) ruled_out.emplace_back("unsafe node");
  if (!ruled_out.empty()) ruled_out.emplace_back("model gap");
  if (algorithm.has_tokens()) ruled_out.emplace_back("excess");
  const auto count = [](std::uint64_t states) {
    return (states == PackedModel::most_counted ? "over " : "") + counted(states, "state");
  };
  std::string text = fmt::format(
      "Holds: {} in any of the {} ({} stored) that sends, losses and\ndeliveries reach from the usual start.\n",
      ruled_out.empty() ? "with no tokens and no `safe`, nothing can fail" : "no " + one_of(ruled_out),
      count(result.states), grouped(result.stored));
  text += result.has_every_start
              ? fmt::format("The same holds from every legitimate configuration: {}, which lead to {}.\n",
                            counted(result.starts, "start"), count(result.states_from_all))
              : "It covered that one start only. The other legitimate configurations were not listed.\n";
  if (algorithm.has_tokens())
    text += fmt::format("Each state has {}. ", counted(result.min_holders, result.max_holders, "holder"));
  if (!algorithm.has_tokens() && result.stored == 1 && algorithm.declared().silent)
    text += "No node ever moves from the usual start. ";
  text += fmt::format("This says nothing of other {}, or of starts that are not legitimate.\n",
                      algorithm.site() != nullptr ? "networks" : "ring sizes");
  if (result.progress == true) text += "It never freezes: from each state a further move can be reached.\n";
  if (result.starvation_free == true) text += "No node starves: from each state, each node can move again.\n";
  return text + std::string(result.has_choice ? several_rules : "");
}

std::string findings(const Check& check, const MessagePassingResult& result, bool with_events) {
  const CheckSubject& subject = check.subject;
  const std::optional<Counterexample>& found = result.counterexample;
  const Algorithm& algorithm = subject.instance.algorithm();
  if (!found) return what_holds(algorithm, result);
  const Story story = tell_story(algorithm, *found, subject.messaging());
  return fmt::format("Fails: {} after {}{}. No shorter run fails{}.\n\n{}\n", found->failure,
                     counted(found->events.size(), "event"),
                     found->start ? ", from another legitimate configuration than the usual start" : "",
                     result.progress == false && found->failure != no_progress ? " so, but it can also freeze"
                     : found->starving || found->start                         ? " so"
                                                                               : "",
                     fmt::join(with_events ? story.numbered_lines() : story.explanation, "\n"));
}

std::string what_it_found(const std::optional<MessagePassingResult>& result) {
  if (result && result->counterexample) return fmt::format(" (found: {})", result->counterexample->failure);
  return result && !result->has_every_start ? " (from the usual start only; the others were too many to list)"
                                            : "";
}

std::string findings(const Check& check, const EveryStartResult& result, bool with_events) {
  const CheckSubject& subject = check.subject;
  const Algorithm& algorithm = subject.instance.algorithm();
  const auto answer = [](std::optional<bool> holds) { return !holds ? "?????" : *holds ? "holds" : "FAILS"; };
  std::string text = fmt::format(
      "It may start in any of {} states, with any caches and messages. It has settled once it is in\na state "
      "that a legitimate start could lead to.\n\n"
      "  {}  it settles with probability one, if losses and delays are random\n  {}  it settles in every run "
      "in which each link delivers again and again{}\n  {}  once it has settled it keeps its promises, and no "
      "node starves{}\n",
      short_number(result.states), answer(result.probability_one), answer(result.convergence),
      algorithm.declared().coins != 0 ? ", whatever the coins show" : "",
      answer(result.once_settled ? std::optional(result.once_settled->holds()) : std::nullopt),
      what_it_found(result.once_settled));
  if (!result.probability_one || !result.convergence || !result.once_settled)
    text +=
        "\nA question marked ????? was too large to decide. A larger --max-memory lets the search go on for "
        "longer.\n";
  if (result.has_choice) text += fmt::format("\n{}", several_rules);
  if (!result.counterexample) return text;
  if (result.counterexample->loop == 0)
    return text + "\n" + findings(check, result.once_settled.value(), with_events);
  const Story story = tell_story(algorithm, *result.counterexample, subject.messaging());
  return text + fmt::format("\nThis loop of {} never settles{}:\n\n{}\n",
                            counted(result.counterexample->loop, "event"),
                            result.probability_one == false ? ", and no run from it can" : "",
                            fmt::join(with_events ? story.numbered_lines() : story.explanation, "\n"));
}

/// What a reader of `holds` might take for more than it is.
std::string reservations(const Check& check) {
  const Declaration& declared = check.subject.instance.algorithm().declared();
  std::string text;
  for (const Rule rule : rules_in(check.dead_rules))
    text +=
        fmt::format("Rule {} ({}) is never enabled, in any configuration of {}.\n", rule,
                    printable(declared.rules[rule - 1]), check.graphs > 0 ? "these graphs" : "this network");

  const bool starts_at_rest = check.subject.asks<FromLegitimate>();
  if (check.correctness && !check.is_incorrect())
    text +=
        check.correctness->holds
            ? "Every legitimate configuration is correct.\n"
            : "Undecided: there are too many configurations to see whether every legitimate one is correct.\n";
  if (shows_only_termination(check))
    text += fmt::format(
        "{}. The algorithm has no specification, such as `safe` or `correct`, so its result may be wrong.\n",
        starts_at_rest ? "It was only shown to stay at rest, and --start any asks whether it gets there"
                       : "Only termination was shown");
  return text.empty() ? text : "\n" + text;
}

std::string model_words(const CheckSubject& subject) {
  if (const auto* question = std::get_if<StateReading>(&subject.question))
    return fmt::format("state-reading model, {} {} daemon{}", question->fair ? "weakly fair" : "unfair",
                       name_of(question->daemon),
                       question->faults > 0 ? ", after up to " + counted(question->faults, "fault") : "");
  if (subject.asks<ReadWrite>()) return "read/write model, from every start";
  const auto [with_hold, capacity, order] = subject.messaging();
  return fmt::format(
      "message-passing model with {}{}{}", with_hold ? "any hold" : "hold 0",
      capacity > 1 ? fmt::format(", {} messages a link, order {}", capacity, name_of(order)) : "",
      subject.asks<FromEveryStart>() ? ", from every start" : "");
}

std::string model_arguments(const CheckSubject& subject) {
  if (const auto* question = std::get_if<StateReading>(&subject.question))
    return fmt::format("state-reading --daemon {}{}{}", name_of(question->daemon),
                       question->fair ? " --fair" : "",
                       question->faults > 0 ? fmt::format(" --faults {}", question->faults) : "");
  if (subject.asks<ReadWrite>()) return "read-write";
  const auto [with_hold, capacity, order] = subject.messaging();
  return fmt::format("message-passing{}{}{}", with_hold ? " --with-hold" : "",
                     capacity > 1 ? fmt::format(" --capacity {} --order {}", capacity, name_of(order)) : "",
                     subject.asks<FromEveryStart>() ? " --start any" : "");
}

}  // namespace

bool shows_only_termination(const Check& check) {
  const Declaration& declared = check.subject.instance.algorithm().declared();
  const bool has_specification =
      declared.has_safe || declared.has_correct || declared.own_legitimacy || !declared.tokens.empty();
  return declared.silent && !has_specification && check.holds();
}

std::string check_title(const CheckSubject& subject) {
  const Algorithm& algorithm = subject.instance.algorithm();
  if (subject.is_on_every_graph())
    return fmt::format("{} on every graph of {}{}, {}", printable(algorithm.declared().name),
                       counted(algorithm.real_nodes(), "node"),
                       has_one_k(subject) ? fmt::format(" with k = {}", algorithm.k()) : "",
                       model_words(subject));
  return fmt::format(
      "{}{}{}, {}", describe_instance(algorithm),
      algorithm.on_tour() ? fmt::format(", along a tour of {},", counted(algorithm.n(), "stop")) : "",
      algorithm.declared().k != UseOfK::none ? fmt::format(" with k = {}", algorithm.k()) : "",
      model_words(subject));
}

std::string check_findings(const Check& check, bool with_events) {
  std::string text;
  if (check.correctness && check.is_incorrect())
    text = fmt::format("Fails: the configuration {} is legitimate, and not correct. Apart from that:\n\n",
                       format_configuration(check.subject.instance.algorithm(), check.correctness->broken_in));
  return text +
         std::visit([&](const auto& result) { return findings(check, result, with_events); }, check.result) +
         reservations(check);
}

std::string check_json_text(const Check& check) {
  Json json = check_json(check);
  if (const Counterexample* found = check.counterexample())
    json["story"] =
        tell_story(check.subject.instance.algorithm(), *found, check.subject.messaging()).numbered_lines();
  return pretty(json);
}

std::string check_command_line(const CheckSubject& subject) {
  return fmt::format("gapsim check {} --model {}", instance_arguments(subject, subject.is_on_every_graph()),
                     model_arguments(subject));
}

}  // namespace gapsim
