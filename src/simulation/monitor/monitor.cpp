#include "monitor/monitor.hpp"

#include "monitor/lasting_faults.hpp"
#include "monitor/recovery_tracker.hpp"
#include "monitor/recurrence.hpp"
#include "monitor/sight.hpp"
#include "monitor/stalls.hpp"
#include "monitor/unordered_windows.hpp"

namespace gapsim {

namespace {

Audience audience_of(std::span<Observer* const> observers) {
  if (std::ranges::any_of(observers, &Observer::wants_messages)) return Audience::messages;
  return observers.empty() ? Audience::summary : Audience::changes;
}

}  // namespace

Monitor::Monitor(const TimedScenario& scenario, const Start& start, std::span<Observer* const> observers,
                 MonitorOptions options)
    : scenario_(&scenario),
      algorithm_(scenario.algorithm.get()),
      property_(*algorithm_),
      observers_(observers.begin(), observers.end()),
      audience_(audience_of(observers)),
      shortcuts_(sound_shortcuts(scenario, audience_, options.without)),
      state_(*algorithm_, start, scenario.timeout.has_value()),
      unexcused_idle_(std::make_unique<UnexcusedIdle>()),
      lasting_faults_(std::make_unique<LastingFaults>(scenario, start.faults)),
      options_(std::move(options)),
      roots_(algorithm_->table(), [this](const StateTable::Mark& mark) {
        state_.mark_states(mark);
        mark(last_move_.before);
        std::ranges::for_each(last_move_.neighbours, mark);
      }) {
  if (!shortcuts_.unreported_repeats)
    recovery_ = std::make_unique<RecoveryTracker>(*algorithm_, start.faults, scenario.seed, observers_,
                                                  state_.judges_live());
  if (algorithm_->zones() != nullptr && algorithm_->has_tokens())
    is_in_gap_.resize(algorithm_->zones()->size());
  if (scenario.wake_up() > Time{} || !is_in_gap_.empty()) {
    const auto on_waking = [this](const Gap& interval) {
      for (Observer* observer : observers_) observer->on_waking(interval);
    };
    const auto on_blind_zone = [this](const BlindInterval& interval) {
      for (Observer* observer : observers_) observer->on_blind_zone(interval);
    };
    sight_ =
        std::make_unique<Sight>(scenario, on_waking, is_in_gap_.empty() ? Sight::OnBlindZone() : on_blind_zone);
  }
  if (!algorithm_->declared().recurs.empty()) recurrence_ = std::make_unique<Recurrence>(*algorithm_);
  if (!options_.tally_at.empty()) next_tally_ = options_.tally_at.front();
  // Without tokens the tallies need the count of stale caches.
  if (next_tally_ != never && !algorithm_->has_tokens()) shortcuts_.fewer_counts = false;
  if (scenario.radio) news_collided_.resize(scenario.topology().port_count());
  summary_.duration = scenario.duration;
  last_move_.neighbours.resize(scenario.topology().max_degree());
  summary_.holder_time.resize(
      std::max<std::size_t>(2, std::min(algorithm_->declared().holders.max, algorithm_->real_nodes())) + 1);
  for (NodeId id = 0; id < algorithm_->n(); ++id) {
    if (state_.tokens(id) != 0 || !algorithm_->has_tokens()) touched_.push_back({id, 0});
  }
  test_stabilization();
}

Monitor::~Monitor() = default;

/// Lets the time pass in parts, with a tally at the end of each.
[[gnu::noinline]] void Monitor::tally_until(Time next, const std::function<void(Time)>& pass) {
  while (next_tally_ <= next) {
    pass(next_tally_);
    Tally& tally = summary_.tallies.emplace_back();
    for (std::size_t holders = 1; holders < summary_.holder_time.size(); ++holders)
      tally.holder_ns += Wide{holders} * static_cast<std::uint64_t>(summary_.holder_time[holders].count());
    tally.failing = summary_.overall[Violation::gap] + summary_.waking + summary_.overall[Violation::unsafe];
    tally.stale = stale_time_;
    next_tally_ =
        summary_.tallies.size() < options_.tally_at.size() ? options_.tally_at[summary_.tallies.size()] : never;
  }
  if (now_ < next) pass(next);
}

void Monitor::follow_up(const CacheUpdate& update) {
  if (update.state == absent && state_.truth(update.node, update.port) != absent) ++summary_.false_timeouts;
  state_.note_arrival(algorithm_->topology().link_into(update.node, update.port), update.state, update.arrival);
  if (recurrence_) recurrence_->note(update.node);
  for (Observer* observer : observers_) observer->on_cache_update(update, state_.view(update.node));
  test_stabilization();
}

void Monitor::follow_up(Move move) {
  move.misled = wants_messages() && last_move_was_misled();
  if (contains(algorithm_->declared().releases, move.rule)) ++summary_.handovers;
  if (recovery_) {
    recovery_->on_move(move.node);
    unexcused_idle_->on_move(now_);
  }
  if (!algorithm_->has_tokens()) touched_.push_back({move.node});
  if (recurrence_) recurrence_->note(move.node);
  for (Observer* observer : observers_) observer->on_move(move, state_.view(move.node));
  test_stabilization();
}

void Monitor::on(const Repeat& repeat) {
  advance(repeat.time);
  const LinkId link = algorithm_->topology().link_into(repeat.node, repeat.port);
  if (repeat.garbled) {
    recovery_->on_garbled(now_, link);
    destabilize();
  }

  if (repeat.collided && state_.is_stale(repeat.node, repeat.port) &&
      repeat.state == state_.truth(repeat.node, repeat.port))
    news_collided_[link] = true;
  state_.note_arrival(link, repeat.state, repeat.arrival);
  test_stabilization();
}

void Monitor::on(const NewCharge& change) {
  advance(change.time);
  state_.set_state(*algorithm_, change.node, change.state);
  record(change.node, change.tokens);
  if (recovery_) recovery_->on_move(change.node);
  if (!algorithm_->has_tokens()) touched_.push_back({change.node});
  if (recurrence_) recurrence_->note(change.node);
  for (Observer* observer : observers_) observer->on_new_charge(change, state_.view(change.node));
  test_stabilization();
}

void Monitor::on(const FaultEffect& effect) {
  advance(effect.time);
  if (recovery_->on_fault(effect, state_)) destabilize();
  lasting_faults_->on(effect);
  state_.set_down(effect.node, effect.down);
  if (state_.judges_live() && recovery_->is_outage(effect)) {
    state_.set_out(algorithm_->topology().link_from(effect.node, effect.port), effect.begins);
  } else {
    state_.set_state(*algorithm_, effect.node, effect.state);
  }
  record(effect.node, effect.tokens);
  if (!algorithm_->has_tokens()) touched_.push_back({effect.node});
  if (recurrence_) recurrence_->note(effect.node);
  for (Observer* observer : observers_) observer->on_fault_effect(effect, state_.view(effect.node));
}

void Monitor::on(const CacheFault& fault) {
  advance(fault.time);
  state_.set_cache(fault.node, fault.port, fault.state);
}

void Monitor::on(const Backlog& backlog) {
  advance(backlog.time);
  state_.set_backlog(algorithm_->topology().link_from(backlog.node, backlog.port), backlog.outdated);
}

Time Monitor::wants_messages_from(Time now) const {
  Time from = never;
  for (const Observer* observer : observers_) from = std::min(from, observer->wants_messages_from(now));
  return from;
}

void Monitor::on_message(LinkId link, const Message& message) {
  for (Observer* observer : observers_) observer->on_message(link, message);
}

bool Monitor::take_unordered(const ChangeWindow& window) {
  // The order of moves could otherwise tell of a longer wait than any so far.
  if (stage_ != Stage::starting || !shortcuts_.unordered_windows ||
      window.to - window.from > summary_.longest_idle || !UnorderedWindows::lasts(*algorithm_, state_, window))
    return false;
  advance(window.from);
  if (!unordered_) unordered_ = std::make_unique<UnorderedWindows>(*algorithm_, state_);
  ++summary_.shortcuts.unordered_windows;
  Time first_move = never;
  Time last_move{};
  for (const UnorderedWindows::Sums& sums : unordered_->take(window, state_)) {
    fingerprint_.add(sums.fingerprint);
    summary_.moves += sums.moves;
    summary_.moves_with_choice += sums.moves_with_choice;
    first_move = std::min(first_move, sums.first_move);
    last_move = std::max(last_move, sums.last_move);
  }
  if (first_move != never) {
    end_idle_time(first_move);
    moved_at_ = last_move;
  }
  // Of the other counts it matters only that they are not 0, which was true when they were last kept.
  Counts counts = state_.counts();
  const auto pass = [&](Time until) {
    account(counts, until - now_);
    now_ = until;
  };
  unordered_->follow_holders(window, [&](NodeId holders, Time until) {
    if (until == now_) return;
    counts.holders = holders;
    until < next_tally_ ? pass(until) : tally_until(until, pass);
  });
  return true;
}

void Monitor::resume_order(const std::function<std::optional<State>(LinkId)>& on_its_way) {
  unordered_.reset();
  state_.count_afresh();
  algorithm_->topology().for_each_link([&](LinkId link) {
    const std::optional<State> state = on_its_way(link);
    state_.set_backlog(link, state && *state != state_.state(algorithm_->topology().sender(link)) ? 1 : 0);
  });
}

void Monitor::destabilize() {
  if (gap_ && gap_->cause != Cause::holders_elsewhere) gap_->cause = Cause::fault;
  if (std::exchange(stage_, Stage::faulted) == Stage::stabilized)
    summary_.stabilized_time += now_ - stabilized_since_;
}

void Monitor::test_stabilization() {
  GAPSIM_EXPECTS(!is_unordered());
  if (stage_ == Stage::stabilized || stage_ == Stage::faulted || !state_.settled()) return;
  if (state_.judges_live() && algorithm_->must_watch() && !sees_every_zone()) return;
  if (options_.throws_once_stabilized) throw Stabilized(now_);
  stage_ = Stage::stabilized;
  stabilized_since_ = now_;
  if (!summary_.stabilized_at) summary_.stabilized_at = now_;
  if (shortcuts_.fewer_counts) state_.count_less();
}

bool Monitor::sees_every_zone() const {
  if (state_.counts().lacks_holder()) return false;
  if (scenario_->wake_up() == Time{} || now_ == Time{}) return true;
  const std::function<bool(NodeId)> holds = [&](NodeId id) { return state_.tokens(id) != 0; };
  const auto is_no_loss = [&](const Touched& touched) { return sight_->is_spared(now_, touched.node, holds); };
  return sight_->sees_from() <= now_ && std::ranges::all_of(touched_, is_no_loss);
}

/// The end of a waking is no change, and yet may bring stabilization.
void Monitor::advance_live(Time next) {
  while (now_ < next) {
    tell_sight();
    const Time sees_from = sight_ && stage_ != Stage::stabilized ? sight_->sees_from() : never;
    if (now_ == sees_from) test_stabilization();  // Some node may take no time to wake.
    const Time until = now_ < sees_from ? std::min(sees_from, next) : next;
    close_instant(until);
    if (state_.is_scattered()) {
      // Nodes on their own have nobody to move for.
      end_idle_time(now_);
      moved_at_ = until;
      unexcused_idle_->excuse(now_, until);
    }
    touched_.clear();
    now_ = until;
    if (now_ == sees_from) test_stabilization();
  }
}

void Monitor::tell_sight() {
  if (!sight_) return;
  for (const auto& [stop, before] : touched_)
    sight_->set(now_, algorithm_->real_node(stop), state_.tokens_of_real_node(stop) != 0);
}

void Monitor::close_instant(Time next) {
  GAPSIM_EXPECTS(next > now_);
  if (stage_ == Stage::faulted) {
    stage_ = Stage::recovering;
    test_stabilization();
  }
  const bool blind = property_.shows(Violation::gap, state_.counts());
  if (recovery_ && stage_ == Stage::stabilized) recovery_->on_stabilized(now_, blind);
  if (recovery_) unexcused_idle_->on_faults(now_, recovery_->awaits_recovery());
  tell_sight();
  follow_gap();
  if (recurrence_) recurrence_->close_instant(state_);
  follow_safety(property_.shows(Violation::unsafe, state_.counts()));
  if (!observers_.empty()) tell_observers();
  account(state_.counts(), next - now_);
  follow_sight(next);
}

void Monitor::follow_sight(Time next) {
  Time blind = algorithm_->must_watch() && gap_ ? next - now_ : Time{};
  if (sight_) {
    const Time waking = sight_->pass(now_, next);
    blind += waking;
    summary_.waking += waking;
    if (stage_ == Stage::stabilized) summary_.waking_stabilized += waking;
  }
  if (stage_ == Stage::recovering && (blind > Time{} || unsafe_since_)) summary_.failed_while_recovering = true;
  if (blind == Time{}) return;
  summary_.blind += blind;
  for (Observer* observer : observers_) observer->on_blind_time(blind);
}

void Monitor::tell_observers() {
  const bool counts_changed = std::exchange(told_, state_.counts()) != state_.counts();
  for (Observer* observer : observers_) {
    if (counts_changed) observer->on_counts(now_, state_.counts());
    for (const auto& [node, before] : touched_) {
      if (algorithm_->has_tokens()) {
        observer->on_tokens(now_, algorithm_->real_node(node), state_.tokens_of_real_node(node));
      } else {
        observer->on_state(now_, algorithm_->real_node(node), state_.state(node));
      }
    }
  }
}

void Monitor::follow_safety(bool unsafe) {
  if (unsafe == unsafe_since_.has_value()) return;
  if (!unsafe) {
    for (Observer* observer : observers_)
      observer->on_unsafe({.from = *unsafe_since_, .to = now_, .cause = Cause::unsafe});
  }
  unsafe_since_ = unsafe ? std::optional(now_) : std::nullopt;
  summary_.safe_since = unsafe ? std::nullopt : std::optional(now_);
}

[[gnu::flatten]] void Monitor::account(const Counts& counts, Time length) {
  if (counts.holders >= summary_.holder_time.size()) summary_.holder_time.resize(counts.holders + 1);
  summary_.holder_time[counts.holders] += length;
  if (counts.stale_caches > 0) stale_time_ += length;

  if (property_.has_fewer_than_asked(counts)) summary_.with_fewer_holders += length;

  const bool in_bounds = property_.allows(counts);
  if (!in_bounds) summary_.in_bounds_since.reset();
  if (in_bounds && !summary_.in_bounds_since) summary_.in_bounds_since = now_;
  property_.for_each_shown(counts, [&](Violation violation) {
    summary_.overall[violation] += length;
    if (stage_ != Stage::stabilized) return;
    summary_.while_stabilized[violation] += length;
    if (property_.breaks(violation, counts)) summary_.broken[violation] += length;
  });
  if (gap_) gap_->while_stabilized |= stage_ == Stage::stabilized;
}

Summary Monitor::finish(RunTotals totals) {
  const Traffic& traffic = totals.traffic;
  advance(summary_.duration);
  const Time last_idle = now_ - moved_at_;
  end_idle_time(now_);
  unexcused_idle_->on_move(now_);
  const auto stalls = [&](Time idle) { return is_stall(idle, *scenario_, traffic); };
  summary_.stalls = {.at_all = stalls(summary_.longest_idle),
                     .outside_faults = stalls(recovery_ ? unexcused_idle_->longest() : summary_.longest_idle),
                     .at_the_end = stalls(last_idle)};
  if (sight_) summary_.zones = sight_->finish(now_);
  summary_.zones.resize(is_in_gap_.size());
  summary_.ends_stabilized = stage_ == Stage::stabilized;
  if (summary_.ends_stabilized) summary_.stabilized_time += now_ - stabilized_since_;
  if (gap_) {
    if (gap_->cause == Cause::token_in_flight && traffic.update_lost) gap_->cause = cause_of_lost_update();
    close_gap(std::nullopt);
  }
  if (unsafe_since_) {
    follow_safety(false);
    summary_.safe_since.reset();
  }
  for (Observer* observer : observers_) observer->on_end(now_);
  fingerprint_.add(traffic);
  summary_.traffic = traffic;
  totals.shortcuts.unordered_windows = summary_.shortcuts.unordered_windows;
  totals.shortcuts.fewer_counts = !state_.counts_all();
  summary_.shortcuts = totals.shortcuts;
  summary_.devices = std::move(totals.devices);
  summary_.charges = std::move(totals.charges);
  if (recovery_) summary_.recoveries = recovery_->recoveries();
  summary_.recoveries.under_way = now_ - unexcused_idle_->faulty_since().value_or(now_);
  if (recurrence_) summary_.never_met = recurrence_->never_met();
  summary_.survival = lasting_faults_->survival();
  summary_.ending = ending_of(*algorithm_, state_.states(), state_.judged_states(), summary_.ends_stabilized);
  summary_.fingerprint = fingerprint_.value();
  return std::move(summary_);
}

}  // namespace gapsim
