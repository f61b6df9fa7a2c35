// The cached sensornet transform (Algorithm 4 of Kakugawa, Kamei and Katayama, 2022), with its timers.
#pragma once

#include <algorithm>
#include <optional>

#include "gapsim/node/memory.hpp"
#include "gapsim/node/settings.hpp"

namespace gapsim::node {

/// What a node did in one call, in the order in which it did it.
struct Effects {
  bool charge_changed = false;  ///< By a reading of the battery,
  Charge charge = 0;            ///< to this.
  bool cache_changed = false;   ///< By a message or an expiry,
  Port port = 0;                ///< at this port.
  TokenSet tokens = 0;          ///< What it held after either.
  Rule rule = 0;                ///< The one that it ran, if any.
  bool had_choice = false;      ///< Several rules were enabled.
  bool sends = false;           ///< Its owner must now send its state to all of its neighbours.
};

/// One node. It uses no heap, exception, clock, generator or I/O. Its owner calls start() once, then receive()
/// for each message, and wake() for as long as next_alarm() has come.
///
/// It only refers to its rules and its memory, so an owner may keep it, or make it anew for each call.
template <class Rules, IsBoard Board>
class Node {
 public:
  using View = typename Rules::View;
  using State = typename View::State;

  constexpr Node(const Rules& rules, const Board& board, Memory<View>& memory)
      : rules_(&rules), board_(board), memory_(&memory) {}

  [[nodiscard]] constexpr const State& state() const { return process().self; }
  [[nodiscard]] constexpr bool holds_token() const { return process().evaluation.tokens != 0; }
  [[nodiscard]] constexpr bool is_down() const { return memory_->is_down; }
  [[nodiscard]] constexpr bool is_waking() const { return waking_end() != never; }

  /// At time 0. If it holds a token then, it has woken already.
  constexpr void start() {
    GAPSIM_EXPECTS(settings().timeout == Time{} || memory_->heard_at != nullptr);
    read_charge(Time{});
    memory_->next_reading = settings().read_every;
    memory_->held_token = holds_token();
    memory_->next_tick = tick_interval(board_, 0);
    restart_timeouts(Time{});
  }

  constexpr Effects receive(Time now, Port port, const State& state) {
    GAPSIM_EXPECTS(!is_down());
    hear(now, port);
    Effects effects = update_cache(now, port, state);
    effects.sends |= settings().sends_on_receipt;
    return conclude(now, effects);
  }

  /// It may come early, and wake() then does nothing.
  [[nodiscard]] constexpr Time next_alarm() const { return earlier(next_deadline(), next_tick()); }

  /// Does the first thing that is due. The tick comes last.
  constexpr Effects wake(Time now) { return next_deadline() <= now ? meet_deadline(now) : tick(now); }

  // The two halves of next_alarm() and wake(), for an owner that has work of its own between them.

  [[nodiscard]] constexpr Time next_deadline() const {
    const Time next_check = earlier(expiry_check(), next_reading());
    return earlier(earlier(earlier(next_check, back_off_end()), waking_end()), memory_->hold_end);
  }

  /// Deadlines of one instant are met in the order of these lines.
  constexpr Effects meet_deadline(Time now) {
    if (expiry_check() <= now) return conclude(now, expire_a_cache(now));
    if (next_reading() <= now) return conclude(now, take_reading(now));
    if (memory_->hold_end <= now) return conclude(now, end_hold(now));
    if (back_off_end() <= now) return conclude(now, end_back_off(now));
    GAPSIM_EXPECTS(waking_end() <= now);
    return conclude(now, end_waking());
  }

  [[nodiscard]] constexpr Time next_tick() const { return memory_->next_tick; }

  constexpr Effects tick(Time now) {
    GAPSIM_EXPECTS(next_tick() <= now);
    memory_->next_tick += tick_interval(board_, ++memory_->ticks);
    return {.sends = !is_down() && !is_waking()};
  }

  // The rest is for an owner that simulates.

  /// Whether a message that only repeats a cache would run no rule and start no timer. If so, hear() and the
  /// send that `sends_on_receipt` asks for can stand in for receive().
  [[nodiscard]] constexpr bool ignores_repeats() const {
    return !is_down() && (!may_move() || (memory_->hold_end != never && waits_for_hold()));
  }

  /// A message came at that time, so its cache lasts for another time-out.
  constexpr void hear(Time time, Port port) {
    if (settings().timeout == Time{}) return;
    Time& heard_at = memory_->heard_at[port];
    heard_at = std::max(heard_at, time);
    memory_->expiry_check = earlier(memory_->expiry_check, heard_at + settings().timeout);
  }

  /// Sets the next check for expiries to when the first cache does expire.
  constexpr void put_off_expiry_check() {
    Time first = never;
    for (Port port = 0; port < process().caches.size(); ++port) first = earlier(first, expiry(port));
    memory_->expiry_check = first;
  }

  /// Lets a cache expire at once, if it is present and the node is up.
  constexpr Effects expire(Time now, Port port) {
    if (is_down() || process().caches[port] == View::absent) return {};
    return conclude(now, update_cache(now, port, View::absent));
  }

  /// Runs a rule at once, if one is enabled.
  constexpr Effects run_enabled_rule(Time now) { return conclude(now, move_if(process().is_enabled(), now)); }

  /// A node that is down holds nothing and has no rule enabled. Its caches do not expire, but its other timers
  /// run on.
  constexpr void go_down(Time now) {
    memory_->is_down = true;
    read_memory(now);
  }

  /// Every cache counts as just heard.
  constexpr void come_up(Time now) {
    memory_->is_down = false;
    restart_timeouts(now);
    read_charge(now);
    read_memory(now);
  }

  /// Call this after writing to its state or its caches.
  constexpr void read_memory(Time now) {
    process().evaluation = is_down() ? Evaluation{} : rules_->evaluate(process().view());
    follow_token(now);
  }

 private:
  [[nodiscard]] constexpr const auto& settings() const { return board_.settings(); }
  [[nodiscard]] constexpr Process<View>& process() const { return memory_->process; }

  /// Every call that may have run a rule ends with this.
  constexpr Effects conclude(Time now, Effects effects) {
    follow_token(now);
    effects.sends &= !is_waking();
    return effects;
  }

  // Rules.

  [[nodiscard]] constexpr bool may_move() const {
    return (process().evaluation.enabled & settings().free_rules) != 0;
  }

  constexpr Effects update_cache(Time now, Port port, const typename View::Cache& state) {
    const bool changed = process().receive(*rules_, port, state);
    Effects effects = react(now);
    effects.cache_changed = changed;
    effects.port = port;
    return effects;
  }

  /// Its view may have changed, so it runs at most one rule, or starts to wait for one.
  constexpr Effects react(Time now) {
    const TokenSet tokens = process().evaluation.tokens;
    const bool is_ready = start_hold_unless_ready(now);
    const bool backs_off = is_ready && settings().back_off > Time{};
    if (backs_off) start_back_off(now);
    Effects effects = move_if(is_ready && !backs_off, now);
    effects.tokens = tokens;
    return effects;
  }

  constexpr Effects move_if(bool moves, Time now) {
    if (!moves) return {};
    const bool had_choice = process().has_choice();
    const Rule rule =
        process().move(*rules_, [&](const auto& outcomes) { return toss(board_, now, outcomes); });
    return {.rule = rule, .had_choice = had_choice, .sends = settings().sends_on_move};
  }

  /// A template, so that only a board for rules with coins needs to toss.
  static constexpr auto toss(const auto& board, Time now, const auto& outcomes) {
    return board.toss(now, outcomes);
  }

  // The hold. Once started, it is neither restarted nor cancelled.

  [[nodiscard]] constexpr bool waits_for_hold() const {
    return may_move() && contains(settings().held_rules, process().next_rule());
  }

  /// True if it has a rule that need not wait.
  constexpr bool start_hold_unless_ready(Time now) {
    const bool waits = waits_for_hold();
    if (waits && memory_->hold_end == never) memory_->hold_end = now + settings().hold;
    return may_move() && !waits;
  }

  constexpr Effects end_hold(Time now) {
    memory_->hold_end = never;
    return move_if(process().is_enabled(), now);
  }

  // The back-off, which keeps neighbours from moving in step.

  [[nodiscard]] constexpr Time back_off_end() const {
    return settings().back_off > Time{} ? memory_->back_off_end : never;
  }

  constexpr void start_back_off(Time now) {
    if (memory_->back_off_end != never) return;
    memory_->back_off_end =
        now + board_.draw(Draw::back_off, memory_->back_offs++, Time{1}, settings().back_off);
  }

  constexpr Effects end_back_off(Time now) {
    memory_->back_off_end = never;
    return move_if(start_hold_unless_ready(now), now);
  }

  // Time-outs.

  [[nodiscard]] constexpr Time expiry_check() const {
    return settings().timeout > Time{} && !is_down() ? memory_->expiry_check : never;
  }

  constexpr void restart_timeouts(Time now) {
    if (settings().timeout == Time{}) return;
    std::fill_n(memory_->heard_at, process().caches.size(), now);
    memory_->expiry_check = now + settings().timeout;
  }

  [[nodiscard]] constexpr Time expiry(Port port) const {
    return process().caches[port] == View::absent ? never : memory_->heard_at[port] + settings().timeout;
  }

  /// The one at the lowest port. If none is due, this sets the next check.
  constexpr Effects expire_a_cache(Time now) {
    for (Port port = 0; port < process().caches.size(); ++port) {
      if (expiry(port) <= now) return update_cache(now, port, View::absent);
    }
    put_off_expiry_check();
    return {};
  }

  // Readings of the battery.

  [[nodiscard]] constexpr Time next_reading() const {
    return settings().read_every > Time{} ? memory_->next_reading : never;
  }

  /// The charge, if it has changed.
  constexpr std::optional<Charge> read_charge([[maybe_unused]] Time now) {
    if constexpr (requires { rules_->with_charge(state(), full_charge); }) {
      if (settings().read_every == Time{}) return std::nullopt;
      const Charge charge = board_.charge(now);
      if (process().read_charge(*rules_, charge)) return charge;
    }
    return std::nullopt;
  }

  constexpr Effects take_reading(Time now) {
    memory_->next_reading += settings().read_every;
    const std::optional<Charge> charge = is_down() ? std::nullopt : read_charge(now);
    if (!charge) return {};
    Effects effects = react(now);
    effects.charge_changed = true;
    effects.charge = *charge;
    effects.sends = settings().sends_on_move;
    return effects;
  }

  // Quiet waking.

  [[nodiscard]] constexpr Time waking_end() const {
    return settings().wake_up > Time{} && memory_->held_token ? memory_->waking_end : never;
  }

  /// A token that is back within the instant was never lost.
  constexpr void follow_token(Time now) {
    if (settings().wake_up == Time{} || memory_->held_token == holds_token()) return;
    memory_->held_token = holds_token();
    if (!holds_token()) {
      memory_->lost_token_at = now;
    } else if (memory_->lost_token_at != now) {
      memory_->waking_end = now == Time{} ? never : now + settings().wake_up;
    }
  }

  constexpr Effects end_waking() {
    memory_->waking_end = never;
    return {.sends = settings().sends_on_move};
  }

  const Rules* rules_;
  Board board_;
  Memory<View>* memory_;
};

}  // namespace gapsim::node
