#include "sweep/risks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "laws/claims.hpp"
#include "scenario/read_scenario.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

/// These were set with the coverage study of tools/release-check.
constexpr double enough_rare_events = 100;
constexpr std::uint64_t enough_runs_with_gaps = 10;
constexpr double heavy_tail_growth = 6;

constexpr double day_s = 86'400;

/// The longest time, in seconds, in which a log loses every message with a chance above exp(-rarity).
double longest_silence_in(std::span<const TraceRow> rows, const Trace& trace, double spacing_s, double rarity) {
  // Twice through a log that loops, since a silence may span its seam.
  const std::size_t count = rows.size() * (trace.loop ? 2 : 1);
  const auto seconds = [&](std::size_t i) {
    const std::size_t row = i % rows.size();
    return in_seconds((row + 1 < rows.size() ? rows[row + 1].from : trace.rows->length) - rows[row].from);
  };
  const auto cost = [&](std::size_t i) {
    const double messages = seconds(i) / spacing_s;
    const double arrives = 1 - rows[i % rows.size()].loss.value();
    return std::min(2 * rarity, -std::max(1.0, messages) * std::log1p(-arrives * std::min(1.0, messages)));
  };
  double longest = 0;
  double length = 0;
  double spent = 0;
  for (std::size_t first = 0, next = 0; next < count; ++next) {
    // Part of a row may still fit.
    const double fits = cost(next) > rarity - spent ? (rarity - spent) / cost(next) : 1;
    const bool lossy = rows[next % rows.size()].loss.possible();
    longest = std::max(longest, length + (lossy ? seconds(next) * std::max(0.0, fits) : 0));
    length += seconds(next);
    for (spent += cost(next); first <= next && spent > rarity; ++first) {
      spent -= cost(first);
      length -= seconds(first);
    }
  }
  return longest;
}

/// The mean length of a run of losses times the logarithm of their number is about the longest of them.
double longest_loss_s(const LinkLaw& law, double spacing_s, double rarity) {
  const double again = law.bursts ? law.bursts->after_loss.value() : law.loss.value();
  if (law.timed_bursts) {
    const double length_s = in_seconds(law.timed_bursts->length);
    return length_s * std::log(std::max(3.0, law.timed_bursts->mean.value() * day_s / length_s));
  }
  return again < 1 ? spacing_s * rarity / -std::log(again) : in_seconds(longest_time);
}

double longest_silence_s(const LinkLaw& law, const TimerLaw& timer) {
  const TraceRows* log = law.trace ? law.trace->rows.get() : nullptr;
  const auto drawn_delay_s = [&](double count) {
    return log != nullptr && log->has_delay ? 0 : in_seconds(law.delay->longest_of(count));
  };
  const double spacing_s = std::max(in_seconds(timer.period + timer.jitter), drawn_delay_s(3));
  const double messages = std::max(100.0, day_s / spacing_s);
  double delay_s = drawn_delay_s(messages);
  double loss_s = longest_loss_s(law, spacing_s, std::log(messages));
  if (log == nullptr) return spacing_s + loss_s + delay_s;
  for (const auto& [ends, rows] : log->by_ends) {
    if (log->has_delay)
      delay_s = std::max(delay_s, in_seconds(std::ranges::max(rows, {}, &TraceRow::delay).delay));
    if (!log->has_loss) continue;
    loss_s = std::max(loss_s, longest_silence_in(rows, *law.trace, spacing_s, std::log(messages)));
    if (!law.trace->loop || log->length == Time{})
      loss_s = std::max(loss_s, longest_loss_s({.loss = rows.back().loss}, spacing_s, std::log(messages)));
  }
  return spacing_s + loss_s + delay_s;
}

/// What collisions add to a silence. Two nodes' ticks may stay together, and only chance then parts their
/// frames.
double longest_jam_s(const TimedScenario& scenario, const RadioLaw& radio, const LinkLaw& law) {
  const auto overlap = [&](Time spread) {
    return std::min(1.0, 2.0 * radio.airtime / std::max(spread, Time{1}));
  };
  const Time period = scenario.timer.period;
  const double others = scenario.algorithm->real_graph().max_degree() - 1;
  const double clear = (1 - overlap(std::min(period, std::max(scenario.timer.jitter, radio.backoff)))) *
                       std::pow(1 - overlap(period), others);
  const double spacing_s = in_seconds(period + scenario.timer.jitter + radio.max_backoff + radio.turnaround);
  return longest_loss_s({.loss = Probability(1 - clear * (1 - law.loss.value()))}, spacing_s,
                        std::log(std::max(100.0, day_s / spacing_s)));
}

/// Its holders may then stay away from a zone for any number of turns, however good the links are.
bool ignores_zones(const Algorithm& algorithm) {
  const auto lacks_a_node = [&](const Zone& zone) { return zone.nodes.size() < algorithm.real_nodes(); };
  return algorithm.zones() != nullptr && !algorithm.declared().reads_zones &&
         std::ranges::any_of(*algorithm.zones(), lacks_a_node);
}

std::optional<Time> longest_gap_of(const TimedScenario& scenario) {
  if (ignores_zones(*scenario.algorithm)) return std::nullopt;
  if (scenario.platform || scenario.send == SendPolicy::scripted || !scenario.algorithm->has_tokens())
    return std::nullopt;
  double seconds = 0;
  for (const LinkLaw* law : scenario.laws())
    seconds = std::max(seconds, longest_silence_s(*law, scenario.timer) +
                                    (scenario.radio ? longest_jam_s(scenario, *scenario.radio, *law) : 0));
  // An algorithm that rests on time-outs does not wait for a fault to end.
  const bool repairs = scenario.algorithm->declared().periods.timeout > 0;
  Time down = scenario.timeout.value_or(Time{});
  for (const FaultLaw& law : scenario.faults) {
    if (law.fault.kind != FaultKind::corrupt && !repairs)
      down = std::max(down, std::min(law.fault.length, longest_time));
  }

  return std::min(scenario.duration, round_to_time((seconds + in_seconds(down + scenario.backoff)) * 1e9 /
                                                   (1 - scenario.clock_drift)) +
                                         scenario.wake_up());
}

void note_rare(Risks& risks, std::string_view events, double a_run) {
  if (a_run <= 0 || (!risks.rare_events.empty() && a_run >= risks.rare_events_a_run)) return;
  risks.rare_events = events;
  risks.rare_events_a_run = a_run;
}

void note_links(Risks& risks, const TimedScenario& scenario, const LinkLaw& law, double links) {
  const double link_seconds = links * in_seconds(scenario.duration);
  const TraceRows* log = law.trace ? law.trace->rows.get() : nullptr;
  risks.bursty_loss |= log != nullptr || law.bursts || law.timed_bursts;
  if (log == nullptr || !log->has_delay) {
    risks.heavy_tail |=
        in_seconds(law.delay->longest_of(1e6)) > heavy_tail_growth * in_seconds(law.delay->longest_of(1e3));
  }
  if (log != nullptr && log->length > Time{} && !law.trace->offset) {
    const double sharing = log->is_per_link() ? in_seconds(scenario.duration) : link_seconds;
    note_rare(risks, "passes through the log", sharing / in_seconds(log->length));
    // Loss alone opens no gap in an algorithm that rests on time-outs.
    risks.repeats |= scenario.algorithm->declared().periods.timeout == 0 && law.trace->loop &&
                     2 * scenario.duration > 5 * log->length;
  }
  if (log != nullptr && log->has_loss) return;
  if (law.timed_bursts) {
    note_rare(risks, "bursts",
              link_seconds * law.timed_bursts->mean.value() / in_seconds(law.timed_bursts->length));
  } else if (law.bursts) {
    note_rare(risks, "bursts",
              link_seconds / in_seconds(scenario.timer.period) * law.bursts->after_arrival.value());
  }
}

}  // namespace

bool Risks::lacks_events(std::uint64_t runs) const {
  return !rare_events.empty() && rare_events_a_run * static_cast<double>(runs) < enough_rare_events;
}

double Risks::runs_for_enough_events() const {
  return rare_events.empty() ? 0 : std::ceil(enough_rare_events / rare_events_a_run);
}

Risks risks_of(const TimedScenario& scenario) {
  Risks risks{.longest_gap = longest_gap_of(scenario),
              .one_stretch = replays_one_stretch(scenario),
              .wakes = scenario.wake_up() > Time{},
              .no_rate = std::string(why_no_rate(scenario)),
              .misses_seasons = misses_seasons(scenario),
              .no_projection = std::string(scenario.device ? why_no_projection(scenario) : ""),
              .all_down = share_with_all_down(scenario, [](NodeId /*node*/) { return Time{}; }),
              .nodes = scenario.algorithm->real_nodes(),
              .had_other_batteries =
                  scenario.device && (scenario.device->of(0).harvest.cycle ||
                                      std::ranges::any_of(scenario.faults, &FaultLaw::removes_nodes))};
  const auto wake_up = [&](NodeId node) { return scenario.wake_up(node); };
  risks.none_can_see = risks.wakes ? share_with_all_down(scenario, wake_up) : risks.all_down;
  risks.has_turns_by_zone = scenario.algorithm->declared().reads_zones;
  risks.is_on_mains = scenario.device && !scenario.device->any_has_battery();
  risks.has_fault_after_winter = has_fault_after_winter(scenario);
  const auto needed_by = [&](Time length) {
    return lengths_a_run * length > scenario.duration ? lengths_a_run * length : Time{};
  };
  risks.needed_by_faults = needed_by(longest_recurring_fault(scenario));
  risks.needed_by_hold = needed_by(scenario.hold);
  const auto most = static_cast<double>(scenario.topology().link_count() - scenario.overrides.size());
  if (most > 0) note_links(risks, scenario, scenario.links, most);
  for (const auto& [link, law] : scenario.overrides) note_links(risks, scenario, law, 1);
  for (const FaultLaw& law : scenario.faults) {
    if (law.mean_interval)
      note_rare(risks, "faults", in_seconds(scenario.duration) / in_seconds(*law.mean_interval));
    if (law.fault.kind == FaultKind::crash && (law.mean_interval || law.random_node))
      risks.longest_crash = std::max(risks.longest_crash, std::min(law.fault.length, scenario.duration));
  }
  return risks;
}

std::vector<std::string> cautions_of(const Risks& risks, std::uint64_t runs, std::uint64_t runs_with_gaps) {
  std::vector<std::string> cautions;
  if (runs == 0) return cautions;
  if (risks.one_stretch && runs > 1) {
    cautions.emplace_back(
        R"(every run replays the same stretch of the log, so the intervals do not cover its other parts: give the trace )"
        R"("offset": "random")");
  }
  if (risks.repeats && runs_with_gaps < enough_runs_with_gaps) {
    cautions.emplace_back(
        "a run repeats the log several times, so a rare run could have the same gap on every pass: use more "
        "replications of a duration no longer than the log");
  }
  if (risks.heavy_tail) {
    cautions.emplace_back(
        "the delay has a heavy tail, so rare long delays weigh most and upper bounds on times are often too "
        "low: rely on counts, or replay a log of real delays");
  }
  if (risks.is_too_short()) {
    cautions.push_back(fmt::format(
        "{} lasts over a tenth of a run, so the run's end cuts off much of it: use a duration of {}",
        risks.needed_by_faults > Time{} ? "a fault" : "the hold",
        format_duration(std::max(risks.needed_by_faults, risks.needed_by_hold))));
  }
  if (risks.lacks_events(runs)) {
    const double events = risks.rare_events_a_run * static_cast<double>(runs);
    cautions.push_back(fmt::format(
        "the runs can expect only about {} {} in all, so the worst may be missing: use {} replications, or "
        "longer runs",
        short_number(events, 2), risks.rare_events_in_words(), short_number(risks.runs_for_enough_events())));
  }
  if (runs == 1) cautions.emplace_back("one run does not show how runs vary: raise sweep.replications");
  return cautions;
}

}  // namespace gapsim
