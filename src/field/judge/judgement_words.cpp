#include "field/judge/judgement.hpp"
#include "results/measured.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_named = 8;

std::string some_of(std::vector<std::string> items) { return printable(listed(std::move(items), most_named)); }

std::string names_of(const Algorithm& algorithm, const std::vector<NodeId>& nodes) {
  return some_of(mapped(nodes, [&](NodeId node) { return algorithm.name_of(node); }));
}

std::string blindness_in_words(const TimedScenario& scenario, const LogJudgement& judgement) {
  if (!judgement.has_blindness)
    return "This algorithm does not promise a holder, so there is no blind time to judge.";
  const bool has_zones = scenario.algorithm->zones() != nullptr;
  const Time blind = judgement.blindness.blind;
  std::string first = blind == Time{}
                          ? fmt::format("By the logs' own times, {} blind.",
                                        has_zones ? "no zone was ever" : "the site was never")
                          : fmt::format("{} was blind for {}, in {} ({} of the time judged).",
                                        has_zones ? "Some zone" : "The site", describe_duration(blind),
                                        counted(judgement.blindness.gaps.size(), "gap"),
                                        percent(in_seconds(blind) / in_seconds(judgement.window.length())));
  Time unlogged{};
  for (const Gap& gap : judgement.blindness.gaps)
    unlogged += gap.cause == cause_no_log ? gap.duration() : Time{};
  if (unlogged > Time{})
    first += fmt::format(
        " Of that, {} follows a node's last row before a reboot or the end of its log, and the node may have "
        "seen for a part of it.",
        describe_duration(unlogged));
  if (judgement.blind_if_silent > blind)
    return fmt::format(
        "{} But that counts nodes as seeing while their logs were silent. If they did not, the blind time is "
        "{}.",
        first, describe_duration(judgement.blind_if_silent));
  if (judgement.clock_error == Time{}) return first;
  const std::string error = describe_duration(judgement.clock_error);
  if (judgement.at_most.blind == blind)
    return fmt::format("{} That still holds if clocks are off by {}.", first, error);
  return fmt::format("{} If clocks are off by {}, the blind time may be up to {}.", first, error,
                     describe_duration(judgement.at_most.blind));
}

std::string conformance_in_words(const Algorithm& algorithm, const DeviceLogs& logs, const Conformance& found) {
  if (!found.departures.empty()) return describe_departure(algorithm, logs, found.departures.front());
  if (found.unshown.empty())
    return fmt::format("Every log keeps to the rules, in all of its {}.",
                       counted(found.steps, "replayed event"));
  if (found.steps == 0) return "These logs cannot show whether the nodes kept to the rules.";
  return fmt::format(
      "The {} that could be replayed keep to the rules, but some are missing from the logs of {}.",
      counted(found.steps, "event"), names_of(algorithm, found.unshown));
}

std::vector<Fact> zone_facts(const DeviceLogs& logs, const LogJudgement& judgement) {
  const Blindness& found = judgement.blindness;
  std::vector<Fact> facts;
  const auto blind_time = [&](ZoneId zone) { return found.zones[zone].blind; };
  for (const ZoneId zone :
       greatest(numbers_below(static_cast<ZoneId>(found.zones.size())), most_named, blind_time)) {
    if (found.zones.size() == 1 || blind_time(zone) == Time{}) break;
    facts.push_back(
        {facts.empty() ? "blind" : "",
         fmt::format("{}: {}, and {} at the longest",
                     printable((*judgement.judged.algorithm->zones())[zone].name),
                     describe_duration(blind_time(zone)), describe_duration(found.zones[zone].longest_blind))});
  }
  if (found.gaps.empty()) return facts;
  const Gap& longest = *std::ranges::max_element(found.gaps, {}, &Gap::duration);
  facts.push_back({"longest", fmt::format("{}, from {}", describe_duration(longest.duration()),
                                          logs.describe(judgement.window.from + longest.from))});
  return facts;
}

Fact loss_fact(const Algorithm& algorithm, std::span<const MeasuredLink> links) {
  const auto share = [](std::uint64_t lost, std::size_t sent) {
    return static_cast<double>(lost) / static_cast<double>(sent);
  };
  const auto loss_of = [&](const MeasuredLink& link) { return share(link.lost(), link.losses.size()); };
  std::uint64_t lost = 0;
  std::size_t sent = 0;
  for (const MeasuredLink& link : links) {
    lost += link.lost();
    sent += link.losses.size();
  }
  const MeasuredLink& worst = *std::ranges::max_element(links, {}, loss_of);
  const std::string most =
      fmt::format(", and at most {}, from {} to {}", percent(loss_of(worst)),
                  algorithm.name_of(worst.ends.first), algorithm.name_of(worst.ends.second));
  return {"loss", fmt::format("{} of {} on {}{}", percent(share(lost, sent)), counted(sent, "message"),
                              counted(links.size(), "link"), lost > 0 ? printable(most) : "")};
}

/// What gapsim's own nodes have logged of their troubles.
std::vector<std::string> trouble_notes(const Algorithm& algorithm, const DeviceLogs& logs) {
  std::vector<std::string> notes;
  const auto note = [&](std::string_view lead, const auto& shows_it) {
    std::vector<NodeId> nodes = numbers_below(static_cast<NodeId>(logs.rows.size()));
    std::erase_if(nodes, [&](NodeId node) { return std::ranges::none_of(logs.rows[node], shows_it); });
    if (!nodes.empty())
      notes.push_back(
          fmt::format("{} {} {}.", lead, nodes.size() == 1 ? "node" : "nodes", names_of(algorithm, nodes)));
  };
  note("A hook failed at", [](const LogRow& row) { return row.event == LogEvent::hook; });
  note("Datagrams under another key were refused by",
       [](const LogRow& row) { return row.detail.find("wrong_tag=") != std::string::npos; });
  return notes;
}

}  // namespace

std::string describe_departure(const Algorithm& algorithm, const DeviceLogs& logs, const Departure& departure) {
  return fmt::format("Node {} departed from the rules at {} ({}): {}.",
                     printable(algorithm.name_of(departure.node)), logs.describe(departure.time),
                     logs.describe(departure.place), printable(departure.how));
}

Narrative narrate(const TimedScenario& scenario, const DeviceLogs& logs, const LogJudgement& judgement) {
  const Algorithm& algorithm = *scenario.algorithm;
  std::uint64_t rows = 0;
  std::vector<NodeId> without_log;
  for (NodeId node = 0; node < logs.rows.size(); ++node) {
    rows += logs.rows[node].size();
    if (logs.rows[node].empty()) without_log.push_back(node);
  }
  Narrative narrative{
      .title = scenario.name.empty() ? describe_instance(algorithm) : printable(scenario.name),
      .setting = {{"logs", fmt::format("{} in {}, of {}", counted(rows, "row"),
                                       counted(logs.files.size(), "file"), describe_instance(algorithm))},
                  {"judged",
                   fmt::format("{}, from {} to {}; nothing is known beyond that",
                               describe_duration(judgement.window.length()),
                               logs.describe(judgement.window.from), logs.describe(judgement.window.to))}},
      .headline = blindness_in_words(scenario, judgement),
      .verdict = conformance_in_words(algorithm, logs, judgement.conformance),
      .findings = zone_facts(logs, judgement)};
  if (const auto& departures = judgement.conformance.departures; departures.size() > 1) {
    narrative.notes.push_back(
        fmt::format("Later so did {}. Is this the scenario that they ran?",
                    names_of(algorithm, mapped(std::span(departures).subspan(1), &Departure::node))));
  }
  std::ranges::move(trouble_notes(algorithm, logs), std::back_inserter(narrative.notes));
  if (!without_log.empty())
    narrative.notes.push_back(
        fmt::format("There is no log of {}, and a node without one never counts as seeing.",
                    names_of(algorithm, without_log)));
  if (!judgement.links.empty()) narrative.findings.push_back(loss_fact(algorithm, judgement.links));
  if (!logs.cut_lines.empty())
    narrative.findings.push_back(
        {"cut off", some_of(mapped(logs.cut_lines, [&](LogPlace place) { return logs.describe(place); }))});
  return narrative;
}

}  // namespace gapsim
