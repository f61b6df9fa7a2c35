#include "words/check_words.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "states/states.hpp"
#include "text/wording.hpp"
#include "words/check_coverage.hpp"
#include "words/check_messages.hpp"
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
  if (keys.contains("zones"))
    text += " --zones " +
            shell_word(keys["zones"].is_string() ? keys["zones"].get<std::string>() : compact(keys["zones"]));
  for (const auto& [name, value] : algorithm.setting().parameters)
    text += " --parameter " + shell_word(fmt::format("{}={}", name, value));
  return text;
}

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

/// Its steps as a table, and the command that takes them.
std::string shown(const CheckSubject& subject, const Witness& witness, std::string_view between = "") {
  const Algorithm& algorithm = subject.instance.algorithm();
  return fmt::format("{}{}{}{}",
                     subject.is_on_every_graph ? fmt::format("The edges are {}.\n", edges_text(algorithm)) : "",
                     TraceTable(algorithm, witness).text(), between, trace_command(subject, witness));
}

std::string way_back(const Check& check, const StateReadingResult& result) {
  const unsigned faults = check.subject.state_reading().faults;
  if (faults == 0 || !check.subject.instance.algorithm().has_tokens()) return "";
  const bool is_known = result.bounds_lost || result.undecided.empty();
  const std::string text = fmt::format(
      "\nWhile it recovers there are {}, so it {} its bounds through {}{}.\n",
      counted(result.min_holders, result.max_holders, "holder"),
      result.bounds_lost ? "does not keep"
      : is_known         ? "keeps"
                         : "may keep",
      counted(faults, "fault"), is_known ? "" : ": the search stopped while the counters were still growing");
  return result.bounds_lost ? text + "A shortest run that leaves them:\n" +
                                  shown(check.subject_for(bounds_lost_name), *result.bounds_lost)
                            : text;
}

std::string what_was_searched(const Check& check, const StateReadingResult& result) {
  std::string text = check.graphs > 0
                         ? fmt::format("{}. The worst of them has ", counted(check.graphs, "connected graph"))
                         : "";
  text += fmt::format("{}, of which {} {} legitimate ({}).\n", counted(result.configurations, "configuration"),
                      grouped(result.legitimate), result.legitimate == 1 ? "is" : "are",
                      check.subject.instance.algorithm().declared().legitimacy());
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

/// In earlier releases, a node that kept moving did not count as starving.
std::string_view claim_words(const Check& check, const Claim& claim) {
  const bool asked_less = check.earlier_release && check.subject.instance.algorithm().has_tokens();
  return asked_less && claim.key == "starvation_free" ? "every node keeps moving once legitimate" : claim.words;
}

std::string failure_words(const Algorithm& algorithm, const Claim& claim, const Witness& witness) {
  const bool has_coins = algorithm.declared().coins != 0;
  const bool starves = claim.key == "starvation_free" && !witness.schedule.empty();
  std::optional<Starving> starving;
  if (starves) starving = starving_in(algorithm, witness);
  if (claim.key == "recurs") starving = unmet_in(algorithm, witness);
  return fmt::format(
      fmt::runtime(witness.schedule.empty() ? claim.failure_at_once : claim.failure_in_steps),
      fmt::arg("whole", ring_or_network(algorithm)),
      fmt::arg("coins", has_coins ? ", or others like it, whatever the random choices are" : ""),
      fmt::arg("starving", starving ? "N" + starving_words(algorithm, *starving).substr(1) : ""));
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
                        fmt::format(fmt::runtime(claim_words(check, claim)), fmt::arg("holders", seen),
                                    fmt::arg("surely", has_coins ? ", with probability one" : "")));
    if (!fails) continue;
    const Witness& witness = result.failures.at(claim.key);
    const CheckSubject subject = check.subject_for(claim.key);
    failures += fmt::format("\n{}:\n{}", failure_words(subject.instance.algorithm(), claim, witness),
                            shown(subject, witness, "To replay it:\n"));
  }
  if (!result.undecided.empty())
    text +=
        "\nWhat is marked ????? held until the search stopped, but the counters were still growing. A larger "
        "--max-memory searches further.\n";
  if (result.has_choice) text += fmt::format("\n{}", several_rules);
  if (has_coins && !result.failures.empty() && question.daemon != Daemon::synchronous)
    failures += "\nIf the algorithm is meant for another daemon, name it with --daemon.\n";
  if (result.failures.contains("convergence") && result.worst.contains(Cost::rounds))
    failures += "\nThat loop is unfair to some node. With --fair it converges.\n";
  return text + worst_cases(check, result) + way_back(check, result) + failures;
}

/// What must be known before the findings are read.
std::string preface(const Check& check) {
  const Algorithm& algorithm = check.subject.instance.algorithm();
  std::string text = unasked_words(check);
  if (!text.empty()) text += "\n\n";
  text += network_coverage(check.subject) + "\n";
  if (!check.caps.empty()) text += counter_coverage(check.caps) + "\n";
  if (check.subject.asks<FromLegitimate>() || check.subject.asks<FromEveryStart>())
    text += link_coverage(check.subject) + "\n";
  if (check.graphs > 0 && !check.subject.asks<StateReading>())
    text += fmt::format("Of the {}, {}. Its edges are {}.\n", counted(check.graphs, "connected graph"),
                        check.fails()   ? "this is the first that fails"
                        : check.holds() ? "none fails. The figures are those of one"
                                        : "none was seen to fail, but this one is undecided",
                        edges_text(algorithm));
  if (check.correctness && check.is_incorrect())
    text += fmt::format(
        "Fails: the configuration {} is legitimate, but its result is not correct. The other properties "
        "follow, each on its own:\n\n",
        format_configuration(algorithm, check.correctness->broken_in));
  return text;
}

/// What a reader of `holds` might take for more than it is.
std::string reservations(const Check& check) {
  const Declaration& declared = check.subject.instance.algorithm().declared();
  std::string text;
  for (const Rule rule : rules_in(check.dead_rules))
    text += fmt::format("Rule {} ({}) is never enabled, in any configuration of {}{}.\n", rule,
                        printable(declared.rules[rule - 1]), check.graphs > 0 ? "these graphs" : "this network",
                        declared.reads_present ? " in which every neighbour is present" : "");

  const bool starts_at_rest = check.subject.asks<FromLegitimate>();
  if (check.correctness && !check.is_incorrect())
    text +=
        check.correctness->holds
            ? "Every legitimate configuration in which all nodes are up is correct.\n"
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
  const auto& [with_hold, capacity, order, timeouts, crashes, restart, moves] = subject.messaging();
  std::string text = fmt::format("message-passing model with {}", with_hold ? "any hold" : "hold 0");
  if (capacity > 1) text += fmt::format(", {} messages a link, order {}", capacity, name_of(order));
  if (timeouts != Timeouts::none) text += fmt::format(", {} time-outs", name_of(timeouts));
  if (crashes > 0) text += ", up to " + crashes_words(crashes);
  if (moves) text += ", up to " + counted(*moves, "move");
  if (subject.random_walks() != nullptr) text += ", by random walks";
  return subject.asks<FromEveryStart>() ? text + ", from every start" : text;
}

std::string model_arguments(const CheckSubject& subject) {
  if (const auto* question = std::get_if<StateReading>(&subject.question))
    return fmt::format("state-reading --daemon {}{}{}", name_of(question->daemon),
                       question->fair ? " --fair" : "",
                       question->faults > 0 ? fmt::format(" --faults {}", question->faults) : "");
  if (subject.asks<ReadWrite>()) return "read-write";
  const auto& [with_hold, capacity, order, timeouts, crashes, restart, moves] = subject.messaging();
  std::string text = with_hold ? "message-passing --with-hold" : "message-passing";
  if (capacity > 1) text += fmt::format(" --capacity {} --order {}", capacity, name_of(order));
  if (timeouts != Timeouts::none || usual_timeouts(subject.instance) != Timeouts::none)
    text += fmt::format(" --timeouts {}", name_of(timeouts));
  if (crashes > 0) text += fmt::format(" --crashes {} --restart {}", crashes, name_of(restart));
  if (moves) text += fmt::format(" --moves {}", *moves);
  if (const RandomWalks* random = subject.random_walks())
    text += fmt::format(" --random{} --seed {}", random->walks ? fmt::format(" {}", *random->walks) : "",
                        random->seed);
  return subject.asks<FromEveryStart>() ? text + " --start any" : text;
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
  if (subject.is_on_every_graph)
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
  return preface(check) +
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
  return fmt::format("gapsim check {} --model {}", instance_arguments(subject, subject.is_on_every_graph),
                     model_arguments(subject));
}

}  // namespace gapsim
