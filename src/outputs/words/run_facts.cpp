#include "words/run_facts.hpp"

#include <fmt/format.h>

#include "results/battery_life.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

std::string holder_range(const Summary& summary) {
  double mean = 0;
  for (std::size_t holders = 0; holders < summary.holder_time.size(); ++holders)
    mean += static_cast<double>(holders) * share_of(summary.holder_time[holders], summary.duration);
  return fmt::format("{} to {} at a time, and {} on average", summary.fewest_holders(), summary.most_holders(),
                     short_number(mean));
}

std::string holder_shares(const Summary& summary) {
  const std::vector<Time>& times = summary.holder_time;
  const auto share = [&](Time time) { return percent(share_of(time, summary.duration)); };
  const Time more = std::accumulate(times.begin() + 3, times.end(), Time{});
  if (more == summary.duration) return holder_range(summary);
  return fmt::format("none {}, one {}, two {}{} of the time", share(times[0]), share(times[1]), share(times[2]),
                     more > Time{} ? ", more " + share(more) : "");
}

/// A line for each, from the one that was blind for longest.
std::vector<Fact> zone_facts(const Algorithm& algorithm, const Summary& summary) {
  constexpr std::size_t most_listed = 8;
  const std::vector<ZoneId> order = blindest_first(summary.zones);
  std::vector<Fact> facts;
  for (const ZoneId zone : std::span(order).first(std::min(order.size(), most_listed))) {
    facts.push_back({facts.empty() ? "zones" : "",
                     describe_zone((*algorithm.zones())[zone], summary.zones[zone], summary.duration)});
  }
  if (order.size() > most_listed)
    facts.push_back(
        {"", fmt::format("and {}, none blind for longer", counted(order.size() - most_listed, "other zone"))});
  return facts;
}

std::string explain(const Gap& gap, const Algorithm& algorithm, const Summary& summary) {
  const std::string last = gap.last_holder ? "node " + algorithm.name_of(*gap.last_holder) : "a node";
  const std::string next = gap.next_holder ? "node " + algorithm.name_of(*gap.next_holder) : "the next node";
  const bool got_it_back = gap.last_holder && gap.last_holder == gap.next_holder;
  const std::string until_back = last + " had released the token, and no node took over until it came back";
  switch (gap.cause) {
    case Cause::token_in_flight:
      return got_it_back ? until_back
                         : fmt::format("{} had released the token, and {} had not yet heard", last, next);
    case Cause::message_lost:
      return got_it_back
                 ? until_back + ", after a resend"
                 : fmt::format("{} had released the token, and {} had to wait for a resend", last, next);
    case Cause::collision:
      return got_it_back ? until_back + ", after a collision"
                         : fmt::format("{} had released the token, and the frame that said so collided at {}",
                                       last, next);
    case Cause::stale_acknowledgement:
      return fmt::format("{} released the token on an old reply, before {} had taken over", last,
                         got_it_back ? "any other node" : next);
    case Cause::stale_cache:
      return fmt::format("{} moved on an outdated view of a neighbour", last);
    case Cause::fault:
      return fmt::format("a fault occurred{}, and the {} had not yet recovered",
                         any_ran_out(summary) ? " or a battery was empty" : "", ring_or_network(algorithm));
    case Cause::holders_elsewhere:
      return fmt::format("{} ignores zones, and its holders were in others",
                         printable(algorithm.declared().name));
    case Cause::not_stabilized:
    case Cause::unsafe:
    case Cause::waking:
      break;
  }
  return fmt::format("the {} was still recovering from its start", ring_or_network(algorithm));
}

std::string describe_faults(const Summary& summary) {
  const auto& [faults, recovered, total_ns, longest, under_way] = summary.recoveries;
  std::string text = grouped(faults);
  if (recovered > 0) {
    text += fmt::format("; recovery took {} on average and {} at most",
                        describe_duration(Time{static_cast<Time::rep>(total_ns / recovered)}),
                        describe_duration(longest));
  }
  if (faults == recovered) return text;
  return fmt::format("{}; {} not recovered from after {}", text, grouped(faults - recovered),
                     describe_duration(under_way));
}

std::string describe_air(const Summary& summary) {
  const Traffic& traffic = summary.traffic;
  const std::uint64_t lost = traffic.lost + traffic.lost_to_outages + traffic.lost_to_crashes;
  const std::uint64_t all = traffic.received + traffic.collided + traffic.dropped_receipts + lost;
  const auto share = [&](std::uint64_t count) {
    return percent(static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(1, all)));
  };
  return fmt::format(
      "{} received, {} collided, {}{} lost; the busiest node is on the air {} of the time",
      share(traffic.received), share(traffic.collided),
      traffic.dropped > 0 ? share(traffic.dropped_receipts) + " dropped on a busy channel, " : "", share(lost),
      percent(share_of(traffic.most_airtime, summary.duration)));
}

std::string describe_battery(const TimedScenario& scenario, const Summary& summary) {
  constexpr double day_s = 86'400;
  const std::optional<FirstEmpty> first = first_empty(scenario, summary);
  const std::optional<double> lowest = lowest_charge(scenario, summary);
  if (!lowest) return "none: every node is on mains";
  const Devices& devices = scenario.device.value();
  const auto lowest_node = static_cast<NodeId>(
      std::ranges::min_element(summary.devices, {}, &DeviceUse::lowest_charge) - summary.devices.begin());
  if (!first)
    return fmt::format(
        "the batteries outlasted this run of {}, and the lowest charge was {}{}",
        describe_duration(summary.duration), percent(*lowest),
        devices.may_differ() && *lowest < 1 ? ", at node " + scenario.algorithm->name_of(lowest_node) : "");
  const std::string node = scenario.algorithm->name_of(first->node);
  const std::string life = first->after_s >= 2 * day_s ? short_number(first->after_s / day_s) + " days"
                           : first->after_s >= 3600    ? short_number(first->after_s / 3600) + " hours"
                                                       : describe_duration(round_to_time(first->after_s * 1e9));
  const auto emptied =
      std::ranges::count_if(summary.devices, [](const DeviceUse& use) { return use.empty_at.has_value(); });
  const auto batteries = std::ranges::count_if(numbers_below(scenario.algorithm->real_nodes()),
                                               [&](NodeId id) { return !devices.of(id).on_mains; });
  if (emptied > 1)
    return fmt::format("{} of {} ran out and went down, and the first was node {} after {}", emptied, batteries,
                       node, life);
  if (emptied > 0) return fmt::format("node {} ran out after {}, and went down", node, life);
  if (summary.stalls.at_the_end)
    return fmt::format("node {} runs out first, after {}, if the token stays stalled", node, life);
  return fmt::format("node {} runs out first, after {}; it is awake {} of the time", node, life,
                     percent(share_of(summary.devices[first->node].awake, summary.duration)));
}

bool rests_on_few_faults(const TimedScenario& scenario, const Summary& summary) {
  const auto is_rare = [&](const FaultLaw& law) {
    return law.mean_interval > scenario.duration / lengths_a_run;
  };
  return !any_ran_out(summary) && why_no_projection(scenario).empty() &&
         std::ranges::any_of(scenario.faults, is_rare);
}

std::string describe_decline(const Summary& summary, const Algorithm& algorithm) {
  if (summary.duration < all_seasons || summary.devices.empty()) return "";
  const auto name = [&](auto use) {
    return algorithm.name_of(static_cast<NodeId>(use - summary.devices.begin()));
  };
  if (const auto use = std::ranges::find(summary.devices, false, &DeviceUse::could_repeat);
      use != summary.devices.end())
    return fmt::format(
        "the battery of node {} did not recover within the year, so the next year would be worse", name(use));
  const auto use = std::ranges::max_element(summary.devices, {}, &DeviceUse::on_first_charge);
  if (lengths_a_run * use->on_first_charge <= summary.duration) return "";
  return fmt::format(
      "node {} ran on its initial charge for {} and never filled again, so later years would be worse",
      name(use), describe_duration(use->on_first_charge));
}

std::string nodes_that_are(std::span<const NodeId> nodes, const Algorithm& algorithm) {
  return listed_nodes(nodes, algorithm) + (nodes.size() == 1 ? " is" : " are");
}

std::string describe_survival(const Survival& survival, const Algorithm& algorithm) {
  std::vector<std::string> parts;
  if (!survival.dead.empty()) parts.push_back(nodes_that_are(survival.dead, algorithm) + " dead");
  if (!survival.down.empty()) parts.push_back(nodes_that_are(survival.down, algorithm) + " down");
  if (survival.pieces.size() > 1)
    parts.push_back(fmt::format("the live network is in {} that cannot reach each other, the largest of {}",
                                counted(survival.pieces.size(), "piece"),
                                counted(survival.pieces.front(), "node")));
  return joined(parts, "; ");
}

}  // namespace

std::string listed_nodes(std::span<const NodeId> nodes, const Algorithm& algorithm) {
  constexpr std::size_t most_named = 8;
  const std::vector<std::string> names = mapped(nodes.first(std::min(nodes.size(), most_named)),
                                                [&](NodeId node) { return algorithm.name_of(node); });
  if (nodes.size() == 1) return "node " + names.front();
  return fmt::format("{} ({}{})", counted(nodes.size(), "node"), joined(names, ", "),
                     nodes.size() > most_named ? " and more" : "");
}

std::string moment(Time time) {
  const auto days = time / std::chrono::days{1};
  return fmt::format("{:.3f} s{}", in_seconds(time), days > 0 ? fmt::format(" (day {})", days + 1) : "");
}

std::string describe_zone(const Zone& zone, const ZoneTimes& times, Time duration) {
  const std::string name = printable(zone.name);
  if (times.blind == Time{} && times.gap > Time{})
    return fmt::format("{}: no holder for {}", name, describe_duration(times.gap));
  if (times.blind == Time{}) return name + ": never blind";
  return fmt::format("{}: blind for {} ({} of the time), and for {} at most at once", name,
                     describe_duration(times.blind), percent(share_of(times.blind, duration)),
                     describe_duration(times.longest_blind));
}

std::vector<ZoneId> blindest_first(std::span<const ZoneTimes> times) {
  std::vector<ZoneId> order = numbers_below(static_cast<ZoneId>(times.size()));
  std::ranges::stable_sort(order, std::greater{}, [&](ZoneId zone) { return times[zone].blind; });
  return order;
}

std::vector<Fact> run_facts(const TimedScenario& scenario, const Summary& summary) {
  const Algorithm& algorithm = *scenario.algorithm;
  std::vector<Fact> facts;
  if (algorithm.has_tokens()) facts.push_back({"holders", holder_shares(summary)});
  const NodeId wanted = algorithm.declared().holders.min;
  if (const Time time = summary.with_fewer_holders; wanted > 1 && time > Time{})
    facts.push_back({"", fmt::format("fewer than the {} asked for{}: {} in all", wanted,
                                     summary.zones.empty() ? "" : ", in some zone", describe_duration(time))});
  if (!summary.zones.empty()) std::ranges::move(zone_facts(algorithm, summary), std::back_inserter(facts));
  if (const std::optional<Gap>& gap = summary.longest_gap) {
    facts.push_back({"worst gap", fmt::format("{} at {}: {}", describe_duration(gap->duration()),
                                              moment(gap->from), name_of(gap->cause))});
    facts.push_back({"", explain(*gap, algorithm, summary)});
  }
  if (summary.recoveries.faults > 0) facts.push_back({"faults", describe_faults(summary)});
  if (const std::string survival = describe_survival(summary.survival, algorithm); !survival.empty())
    facts.push_back({"at the end", survival});
  if (scenario.radio) facts.push_back({"air", describe_air(summary)});
  if (scenario.timeout)
    facts.push_back({"time-outs", fmt::format("{} of a live neighbour", grouped(summary.false_timeouts))});
  if (scenario.device) facts.push_back({"battery", describe_battery(scenario, summary)});
  if (scenario.device && !any_ran_out(summary) && !why_no_projection(scenario).empty())
    facts.push_back({"", fmt::format("their life is not projected, since {}", why_no_projection(scenario))});
  if (scenario.device && scenario.device->any_has_battery() && rests_on_few_faults(scenario, summary))
    facts.push_back(
        {"", fmt::format("that assumes the load of this run, which had {}; a sweep shows how it varies",
                         counted(summary.recoveries.faults, "fault"))});
  if (const std::string decline = describe_decline(summary, algorithm); !decline.empty())
    facts.push_back({"", decline});
  return facts;
}

}  // namespace gapsim
