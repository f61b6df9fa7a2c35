#include "words/check_messages.hpp"

#include <fmt/format.h>

#include "check/packed_model.hpp"
#include "states/states.hpp"
#include "text/wording.hpp"
#include "words/check_words.hpp"

namespace gapsim {

namespace {

std::string violations_ruled_out(const CheckSubject& subject) {
  const Algorithm& algorithm = subject.instance.algorithm();
  std::vector<std::string_view> ruled_out;
  if (algorithm.declared().holders.min > 0) ruled_out.emplace_back("gap");
  if (algorithm.declared().has_safe) ruled_out.emplace_back("unsafe node");
  const Messaging& messaging = subject.messaging();
  const bool always_asks = messaging.crashes == 0 && !(algorithm.declared().has_safe && messaging.has_faults());
  if (!ruled_out.empty() && always_asks) ruled_out.emplace_back("model gap");
  if (algorithm.has_tokens()) ruled_out.emplace_back("excess");
  return ruled_out.empty() ? "with no tokens and no `safe`, nothing can fail" : "no " + one_of(ruled_out);
}

std::string states_words(std::uint64_t states) {
  return (states == PackedModel::most_counted ? "over " : "") + counted(states, "state");
}

/// The search shows that a way exists, and not that a run must take it.
std::string what_each_node_can(const Check& check) {
  const bool asked_for_tokens = check.subject.instance.algorithm().has_tokens() && !check.earlier_release;
  return fmt::format("From each state, each node can move again{}. That does not show that it will.\n",
                     asked_for_tokens ? ", and can get a token again" : "");
}

/// What is known of freezing, starvation and `recurs`, if none of them failed.
std::string liveness_words(const Check& check, const MessagePassingResult& result) {
  const Declaration& declared = check.subject.instance.algorithm().declared();
  std::string text;
  std::vector<std::string> open;
  if (result.progress == true) text += "It never freezes: from each state a further move can be reached.\n";
  if (result.starvation_free == true) text += what_each_node_can(check);
  if (result.search != Search::packed && declared.must_move() && !result.starvation_free)
    open = {"whether it can freeze or starve a node"};
  for (std::size_t place = 0; place < result.recurs.size(); ++place) {
    if (result.recurs[place] == true)
      text += fmt::format("From each state, each node can meet `{}` again. That does not show that it will.\n",
                          declared.recurs[place]);
    if (!result.recurs[place]) open.push_back(fmt::format("whether `{}` recurs", declared.recurs[place]));
  }
  if (!text.empty() && check.subject.messaging().has_faults())
    text = "In the runs with no crash and no expiry:\n" + text;
  if (open.empty()) return text;
  return text + fmt::format("It is not decided {}, since that needs a complete search.\n", listed(open));
}

/// The first sentences of an answer without a failure.
std::string reach_words(const Check& check, const MessagePassingResult& result) {
  const std::string ruled_out = violations_ruled_out(check.subject);
  if (result.search == Search::random) {
    const std::optional<std::uint64_t> most = check.subject.messaging().moves;
    return fmt::format(
        "Undecided: {} in {}{}, with {} in all.\nThat is no proof. A failure may lie on a walk that was not "
        "taken.\n",
        ruled_out, counted(result.walks, "random walk"), most ? " of at most " + counted(*most, "move") : "",
        counted(result.events, "event"));
  }
  if (result.moves_covered)
    return fmt::format("{}: {} in any run of at most {} ({} stored).\n{}\n",
                       result.is_cut_short ? "Undecided" : "Holds", ruled_out,
                       counted(*result.moves_covered, "move"), counted(result.stored, "state"),
                       result.is_cut_short ? "The search reached its limit there. A larger --max-memory may go "
                                             "deeper, and --random tries far longer runs."
                                           : "A longer run may fail. Fewer nodes let the search go deeper, and "
                                             "--random tries far longer runs.");
  if (result.search == Search::by_moves)
    return fmt::format("{}: {} in any run from the usual start, however many moves it has ({} stored).\n{}",
                       result.is_cut_short ? "Undecided" : "Holds", ruled_out, counted(result.stored, "state"),
                       result.is_cut_short ? "The rest of the search reached its limit.\n" : "");
  return fmt::format(
      "Holds: {} in any of the {} ({} stored) that sends, losses and\ndeliveries reach from the usual start.\n",
      ruled_out, states_words(result.states), grouped(result.stored));
}

std::string what_holds(const Check& check, const MessagePassingResult& result) {
  const Algorithm& algorithm = check.subject.instance.algorithm();
  std::string text = reach_words(check, result);
  if (result.has_every_start) {
    text += fmt::format("The same holds from every legitimate configuration: {}, which {} to {}.\n",
                        counted(result.starts, "start"), result.starts == 1 ? "leads" : "lead",
                        states_words(result.states_from_all));
  } else {
    text += result.search == Search::packed
                ? "It covered that one start only. The other legitimate configurations were not listed.\n"
                : "Every run began at the usual start.\n";
  }
  if (!is_legitimate(algorithm, legitimate_configuration(algorithm)))
    text += "The usual start is included, although it is not legitimate.\n";
  if (algorithm.has_tokens())
    text += fmt::format("Each state {} {}. ", result.moves_covered ? "that it met had" : "has",
                        counted(result.min_holders, result.max_holders, "holder"));
  if (!algorithm.has_tokens() && result.stored == 1 && algorithm.declared().silent && !result.moves_covered)
    text += "No node ever moves from the usual start. ";
  text += "This says nothing of other starts.\n";
  return text + liveness_words(check, result) + std::string(result.has_choice ? several_rules : "");
}

/// How a run was found that may not be the shortest.
std::string origin_words(const MessagePassingResult& result, const Counterexample& found) {
  const std::string walk = result.search != Search::random
                               ? ""
                               : fmt::format(" Random walk {} found it, after {} in all.",
                                             grouped(result.walks), counted(result.events, "event"));
  return (found.starving ? "" : " None of them can be left out.") + walk;
}

std::string story_text(const Check& check, const Counterexample& found, bool with_events) {
  const Story story = tell_story(check.subject.instance.algorithm(), found, check.subject.messaging());
  return fmt::format("{}{}\n",
                     check.subject.asks<ReadWrite>() ? "A send and its receipt stand for one read.\n" : "",
                     fmt::join(with_events ? story.numbered_lines() : story.explanation, "\n"));
}

std::string_view verdict_mark(std::optional<bool> holds) {
  return !holds ? "?????" : *holds ? "holds" : "FAILS";
}

std::string once_settled_line(const Check& check, const std::optional<MessagePassingResult>& result) {
  std::string detail;
  if (result && result->counterexample) {
    detail = fmt::format(" (found: {})", result->counterexample->failure);
  } else if (result) {
    detail = fmt::format(" ({}{})", violations_ruled_out(check.subject),
                         result->has_every_start ? "" : ", from the usual start only");
  }
  return fmt::format("  {}  it is safe once it has settled{}\n",
                     verdict_mark(result ? std::optional(result->holds()) : std::nullopt), detail);
}

std::string settling_lines(const Check& check, const EveryStartResult& result) {
  const bool has_links = !check.subject.asks<ReadWrite>();
  const bool has_coins = check.subject.instance.algorithm().declared().coins != 0;
  std::string text;
  if (has_links)
    text += fmt::format("  {}  it settles with probability one, if losses and delays are random\n",
                        verdict_mark(result.probability_one));
  text += fmt::format("  {}  it settles in every run in which {} infinitely often{}\n",
                      verdict_mark(result.convergence),
                      has_links ? "each link delivers" : "each node reads each neighbour, and tries its rules,",
                      has_coins ? ", whatever the random choices are" : "");
  const bool asked_once_settled = !check.earlier_release || (has_links && check.earlier_release > 1U);
  if (asked_once_settled) text += once_settled_line(check, result.once_settled);
  if (result.once_settled && result.once_settled->starvation_free == true)
    text += "\n" + what_each_node_can(check);

  const bool is_open = (has_links && !result.probability_one) || !result.convergence ||
                       (asked_once_settled && !result.once_settled);
  if (!is_open) return text;
  if (check.graphs > 0 && check.fails())
    return text + "\nA question marked ????? was not decided for every graph.\n";
  return text +
         "\nA question marked ????? was too large to decide. A larger --max-memory lets the search go on for "
         "longer.\n";
}

}  // namespace

std::string findings(const Check& check, const MessagePassingResult& result, bool with_events) {
  const std::optional<Counterexample>& found = result.counterexample;
  if (!found) return what_holds(check, result);
  const std::string_view from =
      found->start ? ", from another legitimate configuration than the usual start" : "";
  if (!found->is_shortest)
    return fmt::format("Fails: {} after {}{}.{}\n\n{}", found->failure, counted(found->events.size(), "event"),
                       from, found->events.empty() ? "" : origin_words(result, *found),
                       story_text(check, *found, with_events));
  const bool can_also_freeze = result.progress == false && found->failure != no_progress;
  const bool is_shortest_of_its_kind = can_also_freeze || found->starving || found->start;
  return fmt::format("Fails: {} after {}{}. No shorter run fails{}{}{}.\n\n{}", found->failure,
                     counted(found->events.size(), "event"), from, is_shortest_of_its_kind ? " so" : "",
                     found->start ? "" : " from the usual start",
                     can_also_freeze ? ", but it can also freeze" : "", story_text(check, *found, with_events));
}

std::string findings(const Check& check, const EveryStartResult& result, bool with_events) {
  std::string text = fmt::format(
      "It may start in any of {} states, with any caches{}. It has settled once it is in\na state that a "
      "legitimate start could lead to.\n\n{}",
      short_number(result.states), check.subject.asks<ReadWrite>() ? "" : " and messages",
      settling_lines(check, result));
  if (result.has_choice) text += fmt::format("\n{}", several_rules);
  if (!result.counterexample) return text;
  if (result.counterexample->loop == 0)
    return text + "\n" + findings(check, result.once_settled.value(), with_events);
  return text + fmt::format("\nThis loop of {} never settles{}:\n\n{}",
                            counted(result.counterexample->loop, "event"),
                            result.probability_one == false ? ", and no run from it can" : "",
                            story_text(check, *result.counterexample, with_events));
}

}  // namespace gapsim
