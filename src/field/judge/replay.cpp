#include "field/judge/replay.hpp"

#include "states/states.hpp"

namespace gapsim {
namespace {

std::string describe_outcome(const Algorithm& algorithm, const NodeStep& step) {
  const std::string state = format_state(algorithm, step.state);
  return step.rule == 0 ? "no rule and the state " + state
                        : fmt::format("rule {} and the state {}", step.rule, state);
}

void note_step(const TimedScenario& scenario, NodeId id, Time time, const LogReplay& replay,
               Conformance& found) {
  const NodeStep& step = replay.step();
  ++found.steps;
  if (step.rule != 0) found.moves.push_back(time);
  if (step.rule != 0 && contains(scenario.algorithm->declared().releases, step.rule))
    found.handovers.push_back(time);
  if (step.sent) found.sent[id].push_back({time, {replay.boot().number, *step.sent}});
  if (step.kind == NodeStep::Kind::hears)
    found.heard[scenario.topology().link_into(id, step.port)].push_back({time, step.frame});
}

std::optional<Departure> replay_life(const TimedScenario& scenario, NodeId id, std::span<const LogRow> rows,
                                     Conformance& found) {
  const LogRow* row = &rows.front();
  try {
    LogReplay replay(scenario, id, *row);
    Window& replayed = found.replayed[id].emplace_back(Window{row->time, row->time});
    for (const LogRow& next : rows.subspan(1)) {
      throw_if_interrupted();
      row = &next;
      replay.take(next);
      replayed.to = next.time;
      if (is_step(next.event)) note_step(scenario, id, next.time, replay, found);
    }
  } catch (const BadInput& error) {
    return Departure{id, row->time, row->place, error.what()};
  }
  return std::nullopt;
}

}  // namespace

LogReplay::LogReplay(const TimedScenario& scenario, NodeId id, const LogRow& boot)
    : algorithm_(scenario.algorithm.get()),
      id_(id),
      boot_(read_boot(*algorithm_, id, boot.detail)),
      charge_(boot_.charge),
      station_(scenario, id, boot_, [this] { return charge_; }) {
  if (!scenario.timeout && std::ranges::count(boot_.caches, absent) > 0)
    refuse("it booted with an absent cache, though this scenario has no time-out");
}

void LogReplay::take(const LogRow& row) {
  if (is_step(row.event)) {
    check_sight();
    take_step(read_step(*algorithm_, id_, row.event, row.detail));
  } else if (row.event == LogEvent::sees) {
    if (!station_.holds_token()) refuse("it woke, though by the rules it had no token");
    sees_ = true;
  } else if (row.event == LogEvent::sleeps) {
    if (station_.holds_token() && !boot_.has_hook) refuse("it slept, though by the rules it held a token");
    sees_ = false;
  }
}

/// Whatever a step does to the camera is logged before the next.
void LogReplay::check_sight() const {
  if (sees_ && !station_.holds_token()) refuse("it stayed awake, though by the rules it had no token");
  if (!sees_ && !boot_.has_hook && station_.awake_from() <= step_.at)
    refuse("it stayed asleep, though by the rules it held a token");
}

void LogReplay::take_step(const NodeStep& logged) {
  if (logged.at <= step_.at) refuse("its monotonic clock did not advance");
  if (logged.kind == NodeStep::Kind::alarm && logged.at < station_.next_alarm())
    refuse(fmt::format("it handled a timer {} before the next was due",
                       describe_duration(station_.next_alarm() - logged.at)));
  charge_ = logged.charge.value_or(charge_);
  step_ = logged;
  effects_ = station_.take(step_);
  if (step_.rule != logged.rule || step_.state != logged.state)
    refuse(fmt::format("it logged {}, where the rules give {}", describe_outcome(*algorithm_, logged),
                       describe_outcome(*algorithm_, step_)));
  if (effects_.sends != (logged.sent || logged.withheld))
    refuse(effects_.sends ? "it sent nothing, where the rules send"
                          : "it sent a frame, where the rules send none");
}

Conformance replay_logs(const TimedScenario& scenario, const DeviceLogs& logs) {
  Conformance found;
  found.sent.resize(logs.rows.size());
  found.heard.resize(scenario.topology().port_count());
  found.replayed.resize(logs.rows.size());
  // A log from which all but the first four events were filtered out still has our boots.
  const auto is_of_our_node = [](const LogRow& row) {
    return is_step(row.event) ? is_whole_detail(row.detail)
                              : row.event == LogEvent::stops && row.detail.starts_with("taken=");
  };
  for (NodeId id = 0; id < logs.rows.size(); ++id) {
    const bool is_ours = !scenario.algorithm->on_tour() && std::ranges::any_of(logs.rows[id], is_of_our_node);
    bool is_shown = true;
    std::optional<Departure> first;
    for (const std::span<const LogRow> rows : stretches_of(logs.rows[id])) {
      const bool has_boot = rows.front().event == LogEvent::boot;
      if (is_ours && has_boot && is_whole_detail(rows.front().detail)) {
        const std::optional<Departure> departure = replay_life(scenario, id, rows, found);
        if (!first) first = departure;
      } else if (!is_ours || !has_boot || rows.size() > 1) {
        is_shown = false;
      }
    }
    if (first) found.departures.push_back(*first);
    if (!is_shown) found.unshown.push_back(id);
  }
  std::ranges::stable_sort(found.departures, {}, &Departure::time);
  return found;
}

std::vector<MeasuredLink> measure_links(const TimedScenario& scenario, const Conformance& conformance,
                                        Window window, Time clock_error) {
  std::vector<MeasuredLink> links;
  if (scenario.algorithm->on_tour()) return links;
  const auto key_of = [](const LoggedFrame& frame) {
    return std::pair(frame.number.boot, frame.number.sequence);
  };
  scenario.topology().for_each_link([&](LinkId id) {
    MeasuredLink link{scenario.algorithm->real_ends(id)};
    const std::vector<LoggedFrame>& sent = conformance.sent[link.ends.first];
    std::map<std::pair<std::uint32_t, std::uint32_t>, Time> heard;
    for (const LoggedFrame& frame : conformance.heard[id]) heard.emplace(key_of(frame), frame.time);
    Time slowest{};
    for (const LoggedFrame& frame : sent) {
      if (heard.contains(key_of(frame))) slowest = std::max(slowest, heard[key_of(frame)] - frame.time);
    }
    // A frame to a node that is down, or that would arrive after its log ends, says nothing of the link.
    const std::vector<Window>& listening = conformance.replayed[link.ends.second];
    for (const LoggedFrame& frame : sent) {
      const auto life =
          std::ranges::lower_bound(listening, frame.time + slowest + clock_error, {}, &Window::to);
      const bool counts = life != listening.end() && life->from + clock_error <= frame.time;
      if (counts && window.from <= frame.time && frame.time < window.to)
        link.losses.emplace_back(frame.time - window.from, !heard.contains(key_of(frame)));
    }
    if (!link.losses.empty()) links.push_back(std::move(link));
  });
  return links;
}

}  // namespace gapsim
