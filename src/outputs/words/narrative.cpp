#include "words/narrative.hpp"

#include <fmt/format.h>

#include "results/battery_life.hpp"
#include "sweep/risks.hpp"
#include "text/wording.hpp"
#include "words/run_facts.hpp"

namespace gapsim {
namespace {

/// One run says nothing of faults or bursts that it cannot expect to meet.
bool gives_rate(const TimedScenario& scenario, const Summary& summary) {
  if (!why_no_rate(scenario).empty() || !why_no_rate(summary.duration, any_ran_out(summary)).empty())
    return false;
  if (summary.duration >= all_seasons) return true;
  const Risks risks = risks_of(scenario);
  return risks.rare_events.empty() || risks.rare_events_a_run >= 1;
}

/// `0.01% of the time, or 52.6 min a year`.
std::string blind_share(const TimedScenario& scenario, const Summary& summary) {
  const double share = share_of(summary.blind, summary.duration);
  return gives_rate(scenario, summary)
             ? fmt::format("{} of the time, or {}", percent(share), describe_share_of_time(share))
             : percent(share) + " of this run";
}

std::string how_often(std::uint64_t count) {
  return count == 1 ? "once" : count == 2 ? "twice" : grouped(count) + " times";
}

std::string of_blindness(const TimedScenario& scenario, const Summary& summary) {
  const bool has_zones = !summary.zones.empty();
  const std::string whole =
      has_zones ? "Some zone" : fmt::format("The {}", ring_or_network(*scenario.algorithm));
  const std::uint64_t gaps = summary.gap_count;
  const std::string blind = describe_duration(summary.blind);
  if (summary.waking > Time{} && gaps == 0)
    return fmt::format("{} was blind while holders woke up, for {} in all ({}).", whole, blind,
                       blind_share(scenario, summary));
  if (summary.waking > Time{})
    return fmt::format("{} was blind for {} in all ({}): in {}, and for {} while holders woke up.", whole,
                       blind, blind_share(scenario, summary), counted(gaps, "gap"),
                       describe_duration(summary.waking));
  if (gaps == 0 && summary.moves > 0 && summary.stalls.at_all)
    return fmt::format("The {} had no gap, but the token stalled.", ring_or_network(*scenario.algorithm));
  if (gaps == 0 && has_zones) return "No zone ever went blind: each had a node with a token at every instant.";
  if (gaps == 0) return fmt::format("{} never went blind: some node held a token at every instant.", whole);
  const std::string_view in_all = gaps == 1 ? "" : " in all";
  if (!scenario.algorithm->must_watch())
    return fmt::format("{} had no holder {}, for {}{}, which this algorithm allows.", whole, how_often(gaps),
                       describe_duration(summary.overall[Violation::gap]), in_all);
  return fmt::format("{} went blind {}, for {}{} ({}).", whole, how_often(gaps), blind, in_all,
                     blind_share(scenario, summary));
}

/// A silent algorithm that is still moving is safe only by chance.
std::string of_safety(const Summary& summary, bool silent) {
  const Time unsafe = summary.overall[Violation::unsafe];
  if (unsafe == Time{}) return "Every node was safe at every instant.";
  return fmt::format("Some node was unsafe for {} in all, {} of the run{}.", describe_duration(unsafe),
                     percent(share_of(unsafe, summary.duration)),
                     silent && !summary.ends_stabilized ? ""
                     : summary.safe_since ? "; all have been safe since " + moment(*summary.safe_since)
                                          : ", and one still is at the end");
}

std::string of_settling(const TimedScenario& scenario, const Summary& summary) {
  const std::string_view whole = ring_or_network(*scenario.algorithm);
  if (!summary.stabilized_at) return fmt::format("The {} never settled.", whole);
  const std::string when = *summary.stabilized_at == Time{}
                               ? "started settled"
                               : "settled after " + describe_duration(*summary.stabilized_at);
  return fmt::format("The {} {}{}.", whole, when,
                     summary.ends_stabilized ? "" : ", but has not recovered from a fault");
}

std::string headline(const TimedScenario& scenario, const Summary& summary) {
  const std::string first =
      scenario.algorithm->has_tokens() ? of_blindness(scenario, summary) : of_settling(scenario, summary);
  return scenario.algorithm->declared().has_safe
             ? first + " " + of_safety(summary, scenario.algorithm->declared().silent)
             : first;
}

/// `kept 1 to 2 holders`.
std::string promise(const Declaration& declared, bool in_full, std::string_view where) {
  const auto [min, max] = declared.holders;
  if (declared.tokens.empty())
    return declared.has_safe ? "kept every node safe" : "had no token or safety to lose";
  if (!in_full) return fmt::format("kept a holder{}", where);
  const bool has_no_most = max > most_nodes || !where.empty();
  return fmt::format("kept {}{}{}",
                     has_no_most ? "at least " + counted(min, "holder") : counted(min, max, "holder"), where,
                     declared.has_safe ? " and every node safe" : "");
}

/// A sentence, if faults left it with some holders but too few.
std::string shortage(const Summary& summary, NodeId wanted) {
  const Time time = summary.with_fewer_holders - summary.overall[Violation::gap];
  if (summary.recoveries.faults == 0 || time <= Time{}) return "";
  return fmt::format(" Faults left {} with {} for {} of the time.", summary.zones.empty() ? "it" : "some zone",
                     wanted == 2 ? "one holder, not 2," : fmt::format("fewer than {} holders", wanted),
                     percent(share_of(time, summary.duration)));
}

std::string what_broke(const Summary& summary) {
  std::vector<std::string> kinds;
  for (const auto& [violation, name, after_a_time] : violations) {
    const Time time = summary.broken[violation];
    if (time == Time{}) continue;
    kinds.push_back(violation == Violation::gap ? counted(summary.gap_count_stabilized, "gap")
                                                : fmt::format("{} {}", describe_duration(time), after_a_time));
  }
  if (summary.waking_stabilized > Time{})
    kinds.push_back(describe_duration(summary.waking_stabilized) + " blind from waking");
  const bool had_more =
      summary.gap_count > summary.gap_count_stabilized || summary.waking > summary.waking_stabilized;
  return fmt::format("{}{}", fmt::join(kinds, " and "), had_more ? " while stabilized" : "");
}

std::string why_not_stabilized(const Summary& summary, const Declaration& declared) {
  if (!summary.stabilized_at && !summary.zones.empty() && summary.blind == summary.duration)
    return " At no time did every zone have a node that sees.";
  if (summary.ends_stabilized)
    return " A link is still cut, or the handover that it delayed has not yet finished.";
  if (declared.tokens.empty() || !summary.in_bounds_since) return "";
  return fmt::format(" The holders have been within bounds since {}.", moment(*summary.in_bounds_since));
}

std::string verdict(const Summary& summary, const Declaration& declared) {
  const std::string stabilized =
      summary.stabilized_at.value_or(never) == Time{}
          ? "Stabilized from the start"
          : "Stabilized after " + describe_duration(summary.stabilized_at.value_or(Time{}));
  const std::string short_of = shortage(summary, declared.holders.min);
  const std::string kept = promise(declared, short_of.empty(), summary.zones.empty() ? "" : " in every zone");
  switch (summary.verdict()) {
    case Verdict::violated:
      return fmt::format("Verdict: violated. {}, it had {}.", stabilized, what_broke(summary));
    case Verdict::stalled:
      return "Verdict: stalled. The stall is not explained by a fault from which it recovered.";
    case Verdict::not_stabilized:
      return "Verdict: not stabilized by the end." + why_not_stabilized(summary, declared);
    case Verdict::recovered:
      return fmt::format("Verdict: recovered. It failed after a fault and came back, and otherwise {}.{}", kept,
                         short_of);
    case Verdict::held:
      break;
  }
  const bool had_more = summary.recoveries.faults > 0 && summary.overall[Violation::excess] > Time{};
  return fmt::format("Verdict: held. {}, it {} {}, which is no proof.{}", stabilized, kept,
                     had_more ? "but had more while it recovered from faults" : "in this run", short_of);
}

std::vector<std::string> notes_on_conditions(const TimedScenario& scenario, const Summary& summary) {
  const Declaration& declared = scenario.algorithm->declared();
  std::vector<std::string> notes;
  for (std::size_t condition = 0; condition < summary.never_met.size(); ++condition) {
    if (const std::vector<NodeId>& nodes = summary.never_met[condition]; !nodes.empty())
      notes.push_back(fmt::format(R"(The condition "{}" should recur, but {} never met it.)",
                                  declared.recurs[condition], listed_nodes(nodes, *scenario.algorithm)));
  }
  return notes;
}

std::vector<std::string> notes(const TimedScenario& scenario, const Summary& summary) {
  const Declaration& declared = scenario.algorithm->declared();
  const bool releases_at_once =
      declared.releases == rule_if(true, static_cast<Rule>(declared.rules.size())) * 2 - 1;
  std::vector<std::string> notes = notes_on_conditions(scenario, summary);
  if (summary.stalls.at_all) {
    notes.push_back(
        fmt::format("Stalled: no node moved for {} from {}, {} of the run. Nothing was handed over then.",
                    describe_duration(summary.longest_idle), moment(summary.idle_from),
                    percent(share_of(summary.longest_idle, summary.duration))));
  }
  const auto wakes_aloud = [](const Device& device) { return device.wake_up > Time{} && !device.quiet_waking; };
  if (summary.waking > Time{} && scenario.device.value().any(wakes_aloud))
    notes.emplace_back(
        "A holder releases the token before the next one has woken. With --set device.quiet_waking=true it "
        "waits for that.");
  if (summary.moves_with_choice > 0) {
    notes.push_back(
        fmt::format("In {}, several of the node's rules were enabled. The transform takes the first, where a "
                    "daemon may take any.",
                    counted(summary.moves_with_choice, "move")));
  }
  if (scenario.links.loss.value() == 1 && !scenario.links.has_loss_of_site && summary.moves == 0) {
    notes.push_back(fmt::format("Every message is lost, so the {} stays as it started.",
                                ring_or_network(*scenario.algorithm)));
  } else if (declared.tokens.empty()) {
    if (declared.silent && summary.moves == 0 && summary.stabilized_at == Time{} &&
        summary.recoveries.faults == 0)
      notes.emplace_back("It started legitimate, so no node had to move. Try --set start=random.");
    if (declared.silent && !summary.stabilized_at && scenario.timer.phase == Phase::aligned &&
        scenario.timer.jitter == Time{})
      notes.emplace_back(
          "Aligned timers can keep neighbours moving in step for ever. Try some jitter, or --set "
          "timer.phase=random.");
    if (!declared.silent && !summary.stabilized_at && declared.has_safe && summary.safe_since)
      notes.emplace_back(
          "Nodes that keep moving may never have every cache current at once, which is required for a run to "
          "count as stabilized.");
  } else if (summary.moves == 0) {
    notes.push_back(
        fmt::format("No node moved, so this run says nothing of handovers.{}",
                    summary.recoveries.faults > 0 || !notes.empty() ? "" : " Try a longer duration."));
  } else if (releases_at_once && 2 * summary.overall[Violation::gap] > summary.duration &&
             scenario.hold == Time{} && scenario.send != SendPolicy::scripted) {
    notes.emplace_back(
        "With hold 0 a token is passed on the instant it arrives, so the ring is trivially blind. Try --set "
        "hold=20ms.");
  } else if (releases_at_once && declared.holders.max <= declared.tokens.size() &&
             summary.gap_count_stabilized > 0 && declared.holders.min > 0) {
    notes.emplace_back(
        "Gaps are expected here: this ring limits how many nodes hold a token, but does not promise that one "
        "always does.");
  }
  return notes;
}

void add_ending(Narrative& narrative, const Declaration& declared, const Ending& ending) {
  if (ending.correct)
    narrative.headline += *ending.correct ? " Its result is correct." : " But its result is NOT correct.";
  std::vector<std::string> measures;
  for (const std::optional<double>& value : ending.measures)
    measures.push_back(
        fmt::format("{} = {}", declared.measures[measures.size()], value ? short_number(*value, 6) : "none"));
  if (!measures.empty()) narrative.findings.push_back({"measures", joined(measures, ", ")});
}

}  // namespace

Narrative narrate(const CheckedScenario& checked, const Summary& summary, std::string_view engine) {
  const TimedScenario& scenario = checked.timed();
  Narrative narrative{
      .title = scenario.name.empty() ? describe_instance(*scenario.algorithm) : printable(scenario.name),
      .setting = setting_facts(checked),
      .headline = headline(scenario, summary),
      .verdict = verdict(summary, scenario.algorithm->declared()),
      .findings = run_facts(scenario, summary),
      .notes = notes(scenario, summary)};
  narrative.setting.push_back(
      {"run", fmt::format("{}, seed {}, {} engine: {}, {}",
                          scenario.limit ? "until stabilized or " + format_duration(*scenario.limit)
                                         : format_duration(scenario.duration),
                          scenario.seed, engine, counted(summary.moves, "move"),
                          scenario.radio ? counted(summary.traffic.sent, "frame")
                                         : fmt::format("{} ({} lost)", counted(summary.traffic.sent, "message"),
                                                       grouped(summary.traffic.lost)))});
  add_ending(narrative, scenario.algorithm->declared(), summary.ending);
  return narrative;
}

Narrative narrate(const CheckedScenario& checked, const Convergence& convergence) {
  const SteppedScenario& scenario = checked.stepped();
  const std::string_view whole = ring_or_network(*scenario.algorithm);
  const Convergence::Sample& last = convergence.samples.back();
  const std::string effort = fmt::format("{}, {} and {}", counted(last.steps, "step"),
                                         counted(last.moves, "move"), counted(last.rounds, "round"));
  Narrative narrative{
      .title = scenario.name.empty() ? describe_instance(*scenario.algorithm) : printable(scenario.name),
      .setting = setting_facts(checked),
      .headline = convergence.converged
                      ? fmt::format("The {} converged after {}.", whole, effort)
                      : fmt::format("The {} had not converged after {}, when {}.", whole, effort,
                                    last.enabled == 0 ? "no node could move" : "max_steps ran out"),
      .verdict = fmt::format("Legitimate here means {}.", scenario.algorithm->declared().legitimacy()),
      .findings = {{"enabled",
                    fmt::format("{} at the start, {} at the end",
                                counted(convergence.samples.front().enabled, "node"), grouped(last.enabled))}}};
  narrative.setting.push_back({"run", describe_daemon(scenario)});
  if (last.steps == 0 && convergence.converged)
    narrative.notes.emplace_back("The start was legitimate already. Try --set start=random.");
  add_ending(narrative, scenario.algorithm->declared(), convergence.ending);
  return narrative;
}

std::string as_text(const Narrative& narrative, const std::vector<Fact>& closing) {
  std::string text = narrative.title + "\n";
  const auto add = [&](const std::vector<Fact>& facts) {
    for (const Fact& fact : facts) text += labelled(fact.label, {&fact.text, 1});
  };
  add(narrative.setting);
  text += fmt::format("\n{}\n{}\n", narrative.headline, narrative.verdict);
  for (const std::string& note : narrative.notes) text += note + "\n";
  text += "\n";
  add(narrative.findings);
  add(closing);
  return text;
}

}  // namespace gapsim
