#include "field/judge/judgement.hpp"

#include <utility>

#include "monitor/sight.hpp"
#include "results/measured.hpp"

namespace gapsim {
namespace {

/// A longer silence than the given one is left out.
std::vector<NodeSpan> times_of_seeing(const DeviceLogs& logs, Time longest_silence = never) {
  std::vector<NodeSpan> spans;
  for (NodeId node = 0; node < logs.rows.size(); ++node) {
    for (const std::span<const LogRow> rows : stretches_of(logs.rows[node])) {
      Time since = never;
      Time before = rows.front().time;
      for (const LogRow& row : rows) {
        if (since != never && row.time - before > longest_silence)
          spans.push_back({node, {std::exchange(since, row.time), before}, /*breaks_off=*/true});
        before = row.time;
        if (row.event == LogEvent::sees) since = std::min(since, row.time);
        if (row.event == LogEvent::sleeps) spans.push_back({node, {std::exchange(since, never), row.time}});
      }
      spans.push_back({node, {since, rows.back().time}, /*breaks_off=*/true});
    }
  }
  std::erase_if(spans, [](const NodeSpan& span) { return span.when.empty(); });
  return spans;
}

std::vector<NodeSpan> times_without_log(const DeviceLogs& logs) {
  std::vector<NodeSpan> spans;
  for (NodeId node = 0; node < logs.rows.size(); ++node) {
    Time since = -never;
    for (const std::span<const LogRow> rows : stretches_of(logs.rows[node]))
      spans.push_back({node, {std::exchange(since, rows.back().time), rows.front().time}});
    spans.push_back({node, {since, never}});
  }
  return spans;
}

/// Counted from its beginning.
std::vector<NodeSpan> within(Window window, std::vector<NodeSpan> spans) {
  std::erase_if(spans, [&](const NodeSpan& span) { return window.clip(span.when).empty(); });
  for (NodeSpan& span : spans) {
    const auto [from, to] = window.clip(span.when);
    span.when = {from - window.from, to - window.from};
  }
  return spans;
}

Window choose_window(const TimedScenario& scenario, const DeviceLogs& logs, std::span<const NodeSpan> seeing,
                     const JudgeOptions& options) {
  const std::shared_ptr<const Zones> zones = scenario.algorithm->setting().zones_or_whole();
  std::vector<Time> first_seen(zones->size(), never);
  for (const NodeSpan& span : seeing) {
    for (const ZoneId zone : zones->of(span.node))
      first_seen[zone] = std::min(first_seen[zone], span.when.from);
  }
  const Time grace = grace_of(scenario);
  const Window window{options.from.value_or(std::min(std::ranges::max(first_seen), logs.first + grace)),
                      options.to.value_or(logs.last - grace)};
  if (window.empty())
    refuse(fmt::format(
        "there is no time to judge: it would begin at {} and end at {}. {}", logs.describe(window.from),
        logs.describe(window.to),
        options.to ? "Give a --from that is before --to"
                   : fmt::format("By default it ends one grace period of {} before the last row; give a "
                                 "longer log, or --to",
                                 describe_duration(grace))));
  if (window.to - longest_time > window.from)
    refuse(fmt::format("from {} to {} is over 10 years, so some clock was not set; give --from and --to",
                       logs.describe(window.from), logs.describe(window.to)));
  return window;
}

/// Adds up the times in which some zone has no node that sees.
class BlindTimes {
 public:
  explicit BlindTimes(const TimedScenario& judged)
      : zones_(judged.algorithm->zones()),
        sight_(
            judged, [](const Gap&) {},
            [this](const BlindInterval& interval) { found_.intervals.push_back(interval); }) {}

  Blindness of(std::span<const NodeSpan> seeing, Time end) && {
    // In one instant the ends come first, since one time of seeing may begin as another ends.
    std::map<Time, std::array<std::vector<const NodeSpan*>, 2>> changes{{Time{}, {}}};
    for (const NodeSpan& span : seeing) {
      changes[span.when.from][1].push_back(&span);
      if (span.when.to < end) changes[span.when.to][0].push_back(&span);
    }
    for (const auto& [now, spans] : changes) take_instant(now, spans[0], spans[1]);
    if (gap_) close_gap(end, std::nullopt);
    found_.zones = sight_.finish(end);
    return std::move(found_);
  }

 private:
  using Spans = std::span<const NodeSpan* const>;

  void take_instant(Time now, Spans ending, Spans beginning) {
    for (const NodeSpan* span : ending) sight_.set(now, span->node, false);
    for (const NodeSpan* span : beginning) sight_.set(now, span->node, true);
    seeing_ += static_cast<NodeId>(beginning.size() - ending.size());
    found_.seeing_nodes.emplace_back(now, seeing_);
    if (sight_.sees_from() != never) {
      if (gap_) close_gap(now, beginning.front()->node);
      return;
    }
    const bool opens = !gap_;
    if (opens) gap_ = {.from = now, .cause = cause_no_log};
    for (ZoneId zone = 0; now == Time{} && zone < zones_->size(); ++zone) note_if_blind(zone);
    for (const NodeSpan* span : ending) {
      for (const ZoneId zone : zones_->of(span->node)) {
        if (!note_if_blind(zone) || !opens) continue;
        gap_->last_holder = span->node;
        gap_->cause = span->breaks_off ? cause_no_log : cause_asleep;
      }
    }
    if (now == Time{}) gap_->cause = cause_from_start;
  }

  bool note_if_blind(ZoneId zone) {
    if (!sight_.has_holder(zone)) blind_zones_.insert(zone);
    return !sight_.has_holder(zone);
  }

  void close_gap(Time now, std::optional<NodeId> next) {
    Gap& gap = found_.gaps.emplace_back(std::exchange(gap_, std::nullopt).value());
    gap.to = now;
    gap.next_holder = next;
    gap.zones.assign(blind_zones_.begin(), blind_zones_.end());
    blind_zones_.clear();
    found_.blind += gap.duration();
  }

  const Zones* zones_;
  Blindness found_;
  Sight sight_;
  NodeId seeing_ = 0;
  std::optional<Gap> gap_;
  std::set<ZoneId> blind_zones_;
};

/// The rows still count, but a `sleeps` and a `sees` may have been lost in between.
void warn_of_silences(const TimedScenario& scenario, const DeviceLogs& logs, LogJudgement& judgement) {
  const Time grace = grace_of(scenario);
  std::uint64_t count = 0;
  std::pair<Time, LogPlace> longest;
  for (const std::vector<LogRow>& own : logs.rows) {
    for (const std::span<const LogRow> rows : stretches_of(own)) {
      bool sees = false;
      for (auto row = rows.begin(); row + 1 != rows.end(); ++row) {
        sees = row->event == LogEvent::sees || (sees && row->event != LogEvent::sleeps);
        const Time silence = (row + 1)->time - row->time;
        if (!sees || silence <= grace + judgement.clock_error) continue;
        ++count;
        longest = std::max(longest, {silence, row->place});
      }
    }
  }
  if (count > 0)
    judgement.warnings.push_back(fmt::format(
        "{}: a node that sees wrote nothing for {} after this, though it should every {}. It counts as seeing "
        "through {}",
        logs.describe(longest.second), describe_duration(longest.first), describe_duration(grace),
        count == 1 ? "that" : counted(count, "such silence")));
}

}  // namespace

LogJudgement judge_logs(const TimedScenario& scenario, const DeviceLogs& logs, const JudgeOptions& options) {
  std::vector<NodeSpan> seeing = times_of_seeing(logs);
  const Window window = choose_window(scenario, logs, seeing, options);
  LogJudgement judgement{.judged = as_judged(scenario, window.length()),
                         .window = window,
                         .clock_error = options.clock_error,
                         .has_blindness = scenario.algorithm->must_watch(),
                         .seeing = within(window, seeing),
                         .unlogged = within(window, times_without_log(logs)),
                         .conformance = replay_logs(scenario, logs),
                         .warnings = logs.warnings};
  judgement.links = measure_links(scenario, judgement.conformance, window, options.clock_error);
  if (!judgement.has_blindness) return judgement;
  judgement.blindness = BlindTimes(judgement.judged).of(judgement.seeing, window.length());
  for (NodeSpan& span : seeing) {
    if (span.when.from > window.from) span.when.from += options.clock_error;
    span.when.to -= options.clock_error;
  }
  judgement.at_most = BlindTimes(judgement.judged).of(within(window, seeing), window.length());
  const std::vector<NodeSpan> attested = times_of_seeing(logs, grace_of(scenario) + options.clock_error);
  judgement.blind_if_silent = BlindTimes(judgement.judged).of(within(window, attested), window.length()).blind;
  warn_of_silences(scenario, logs, judgement);
  return judgement;
}

}  // namespace gapsim
