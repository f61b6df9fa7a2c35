#include "field/station/station.hpp"

#include "environment/draw_start.hpp"
#include "tables/refusal.hpp"

namespace gapsim {
namespace {

/// A real node has its own clock, links and faults.
TimedScenario without_environment(TimedScenario scenario, Seed seed) {
  scenario.seed = seed;
  scenario.clock_drift = 0;
  scenario.radio.reset();
  scenario.faults.clear();
  scenario.listed = {};
  return scenario;
}

Start start_with(const TimedScenario& scenario, NodeId id, const Boot& boot) {
  Start start = draw_start(scenario);
  start.states[id] = boot.state;
  std::ranges::copy(boot.caches, start.caches.begin() + scenario.topology().link_from(id, 0));
  start.faults = {{{.kind = FaultKind::crash, .at = never}}};
  return start;
}

}  // namespace

Station::Station(const TimedScenario& scenario, NodeId id, const Boot& boot, std::function<Charge()> gauge)
    : scenario_(without_environment(scenario, boot.seed)),
      id_(id),
      boot_(boot),
      start_(start_with(scenario_, id, boot)),
      nodes_(scenario_, start_),
      memory_(&nodes_.memory(id)) {
  nodes_.boards().set_gauge([this](NodeId, Time) { return boot_.charge; });
  if (boot.has_woken) {
    awake_from_ = holds_token() ? Time{} : never;
  } else {
    // A node takes a token at time 0 to have woken already, so this one comes up just after that.
    nodes_[id].go_down(Time{});
    nodes_[id].come_up(Time{1});
    follow_token(Time{1});
  }
  nodes_.boards().set_gauge([this, read = std::move(gauge)](NodeId, Time) { return reading_.emplace(read()); });
}

node::Effects Station::take(NodeStep& step) {
  reading_.reset();
  node::Effects effects{.sends = true};
  if (step.kind == NodeStep::Kind::hears) effects = nodes_[id_].receive(step.at, step.port, step.heard);
  if (step.kind == NodeStep::Kind::alarm) effects = nodes_[id_].wake(step.at);
  if (step.kind == NodeStep::Kind::sends) effects.sends = !nodes_[id_].is_waking();
  follow_token(step.at);
  step.charge = reading_;
  step.rule = effects.rule;
  step.state = process().self;
  return effects;
}

void Station::follow_token(Time now) {
  if (holds_token() != (awake_from_ != never))
    awake_from_ = holds_token() ? now + scenario_.wake_up(id_) : never;
}

Boot Station::restarted(Restart how, Time now) {
  nodes_.boards().set_gauge([this](NodeId, Time) { return boot_.charge; });
  for (const bool begins : {true, false})
    nodes_.apply_fault(id_, {.kind = FaultKind::crash, .restart = how}, begins, now);
  return {.number = boot_.number + 1,
          .seed = boot_.seed,
          .charge = boot_.charge,
          .state = process().self,
          .caches = {process().caches.begin(), process().caches.end()}};
}

Boot boot_at_start(const TimedScenario& scenario, const Start& start, NodeId id) {
  const auto first = start.caches.begin() + scenario.topology().link_from(id, 0);
  return {.number = 1,
          .seed = scenario.seed,
          .has_woken = true,
          .charge = first_charge(scenario, id),
          .state = start.states[id],
          .caches = {first, first + scenario.topology().degree(id)}};
}

Boot cold_boot(const TimedScenario& scenario, NodeId id) {
  const Start start = draw_start(without_environment(scenario, scenario.seed));
  // Without a time-out no cache can be absent, and the scenario's start is the best guess.
  return Station(scenario, id, boot_at_start(scenario, start, id), {})
      .restarted(scenario.timeout ? Restart::blank : Restart::kept, Time{1});
}

void check_real_nodes(const Scenario& scenario) {
  const auto* timed = std::get_if<TimedScenario>(&scenario);
  if (timed == nullptr) refuse("model: real nodes pass messages, so they cannot run a state-reading scenario");
  if (timed->algorithm->on_tour())
    refuse(
        fmt::format("topology: {} is for rings and would run along a tour of this network, but a real node is "
                    "one stop only. "
                    "Use a ring, or an algorithm for any network, such as rota or baton",
                    printable(timed->algorithm->declared().name)));
  if (timed->send == SendPolicy::scripted || !timed->listed.events.empty() || !timed->listed.coins.empty())
    refuse("script: real nodes use their own timers, so they cannot follow a list of events");
  if (timed->timer.period < std::chrono::milliseconds{1})
    refuse("timer.period: a process cannot keep up with less than 1ms");
}

Time grace_of(const TimedScenario& scenario) {
  return scenario.timeout.value_or(10 * scenario.timer.period) + scenario.wake_up();
}

NodeNames::NodeNames(const Algorithm& algorithm) {
  for (NodeId id = 0; id < algorithm.real_nodes(); ++id)
    ids_.emplace(names_.emplace_back(algorithm.name_of(id)), id);
  // These two come second, so that neither takes another node's name. The second is as csv_cell() writes it.
  if (algorithm.site() != nullptr)
    ids_.insert(algorithm.site()->numbers.begin(), algorithm.site()->numbers.end());
  for (NodeId id = 0; id < names_.size(); ++id) ids_.emplace("'" + names_[id], id);
}

std::optional<NodeId> NodeNames::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::string NodeNames::refusal(std::string_view name) const {
  constexpr std::size_t most_listed = 8;
  const std::vector<std::string_view> names(names_.begin(), names_.end());
  return fmt::format("the scenario has no node {}; its nodes are {}{}{}", quoted_cell(name),
                     printable(joined(std::span(names_).first(std::min(names.size(), most_listed)), ", ")),
                     names.size() > most_listed ? " and more" : "", suggestion(name, names));
}

}  // namespace gapsim
