#pragma once

#include "transform/environment.hpp"
#include "transform/turns.hpp"

namespace gapsim {

/// One direction between two neighbours. It carries one message at a time, unless it has a Queue.
///
/// A tick sends and does nothing else, so each link follows its sender's timer on its own.
class Link {
 public:
  /// A direction in which the algorithm has no link: it never ticks.
  Link() = default;

  Link(Environment& environment, LinkId id, State sender_state);

  /// The last message that entered. With a queue it is a stand-in, lost, that lasts as long as the link is
  /// full.
  [[nodiscard]] const Message& message() const { return message_; }
  [[nodiscard]] std::uint64_t sent() const { return sent_; }
  [[nodiscard]] Time next_tick() const { return next_tick_; }
  [[nodiscard]] State sender_state() const { return state_; }

  /// Something enters as soon as the link frees.
  [[nodiscard]] bool pending() const { return pending_ != 0; }

  /// An attempt to send the sender's present state was lost or skipped.
  [[nodiscard]] bool missed() const { return missed_; }

  /// It may deliver what its sender's state does not foretell, so it is never quiet.
  [[nodiscard]] bool is_unpredictable() const { return (mode_ & (copies_or_garbles | queued)) != 0; }

  [[nodiscard]] bool is_queued() const { return (mode_ & queued) != 0; }

  /// Its sender is down, and the last message is over.
  [[nodiscard]] bool is_dead(Time now) const {
    return (mode_ & (silenced | queued)) == silenced && !pending() && message_.due < now;
  }
  [[nodiscard]] Queue& queue() const { return environment_->queue(id_); }

  /// The sender has a new state. This and all that sends need a link that has caught up.
  void update(State sender_state) {
    state_ = sender_state;
    missed_ = false;
  }

  /// A send that a receipt or a rule asks for. They come first in an instant, so a link that frees now is busy.
  void send(Time now) { message_.due >= now ? refuse() : enter(now); }

  /// A listed send, which may set its delay and fate.
  void send(const TimedEvent& event);

  /// The message's delay is over.
  void free() {
    if (pending()) enter(message_.due);
  }

  /// The tick is last in its instant, so a link that frees at that instant is idle.
  void tick() {
    message_.due > next_tick_ ? refuse() : enter(next_tick_);
    next_tick_ += environment_->tick_interval(id_, ++ticks_);
  }

  /// Takes every free() and tick() before `until` that has not been taken yet.
  void catch_up(Time until) {
    for (bool skipped = false;;) {
      while (pending() && message_.due <= next_tick_ && message_.due < until) free();
      if (next_tick_ >= until) return;
      // After a slow message has spoilt one try, the next waits for a few more draws.
      if (until - next_tick_ > environment_->worth_skipping() && message_.due <= next_tick_ &&
          (!skipped || draws_left_ % 8 == 0)) {
        skip_ticks(until);
        skipped = true;
      }
      tick();
    }
  }

  /// These two do what send() at several turns and then catch_up(until) would, with hardly a branch. The link
  /// must be plain and defer, its sender's state must stay, and neither a second tick nor the end of its next
  /// message may come before `until`. The first gives the turn at which a message enters. If that is in the
  /// window, the second must follow.
  Turns plan_sends(Turns sends, Time until) {
    if (next_tick_ < until) {
      sends.add(Turns::of(next_tick_, until, Turns::tick));
      next_tick_ += environment_->tick_interval(id_, ++ticks_);
    }
    pending_ |=
        static_cast<std::uint8_t>(static_cast<int>(sends.first < 0) & static_cast<int>(message_.due >= until));
    const std::int64_t frees =
        Turns::of(std::clamp(message_.due, until - std::chrono::days{1}, until), until, Turns::link_frees);
    const std::int64_t waits = -static_cast<std::int64_t>(pending_);  // All ones, or 0.
    return {std::max(frees, (frees & waits) | (sends.first & ~waits)), sends.last};
  }
  void send_as_planned(Turns plan, Time until) {
    enter_plainly(Turns::time_of(plan.first, until));
    pending_ = plan.last > plan.first ? own_state : 0;
  }
  [[nodiscard]] bool is_plain_and_defers() const { return mode_ == 0; }
  [[gnu::always_inline]] void prefetch_draw() const { __builtin_prefetch(next_draw_ + 1); }

  /// The message after the present one is due no sooner, unless the sender sends before its next tick.
  [[nodiscard]] Time next_due_at_the_earliest() const {
    return (pending() ? message_.due : std::max(message_.due, next_tick_)) +
           (is_plain() ? next_draw_->delay() : Time{1});
  }

  /// The same, whatever the sender does from this time on.
  [[nodiscard]] Time next_due_at_the_earliest(Time from) const {
    return std::max(message_.due, from) + ((mode_ & traced) == 0 ? next_draw_->delay() : Time{1});
  }

  /// Puts a message on the idle link, whatever the sender's state and the link's law. Outages still apply.
  void inject(Message message);

  /// For an engine that finds delays itself: the message under way has taken until now.
  void land(Time now);

  void silence(bool sender_is_down);

  /// Turns the message under way, if it has not yet reached the end, into this state.
  void corrupt(Time now, State state);

  /// These three are for batteries, and need a link that has caught up. The last is when a message next enters
  /// or ends, if the sender is left alone.
  [[nodiscard]] std::uint64_t sent_without_copies() const { return sent_ - environment_->mishaps(id_).copies; }
  [[nodiscard]] std::uint64_t arrivals_before(Time now) const;
  [[nodiscard]] Time next_activity(Time from) const;

  /// Call once, at the end.
  void add_totals(Time end, Traffic& traffic) const;

 private:
  enum Mode : std::uint8_t {
    drops = 1,
    special = 2,
    copies_or_garbles = 4,
    silenced = 8,
    queued = 16,
    traced = 32
  };
  enum Pending : std::uint8_t { own_state = 1, copy = 2 };

  /// Plain links have a fast path: all that happens to their messages is in the batch of draws.
  [[nodiscard]] bool is_plain() const { return mode_ <= drops; }

  void skip_ticks(Time until);

  void refuse() {
    if ((mode_ & drops) != 0) {
      missed_ = true;
    } else {
      pending_ |= own_state;
    }
  }

  void enter(Time now) {
    if (!is_plain()) [[unlikely]]
      return enter_specially({.at = now});
    enter_plainly(now);
  }

  void enter_plainly(Time now) {
    occupy({state_, now, now + next_draw_->delay(), next_draw_->lost(), missed_});
    missed_ |= message_.lost;
    lost_ += message_.lost ? 1 : 0;
    pending_ = 0;
  }

  void enter_specially(const TimedEvent& event);
  void enqueue(Message message);
  [[nodiscard]] Draw draw_at(Time now) const;
  void tell_watcher() const;

  void occupy(const Message& message) {
    earlier_delays_ += message_.due - message_.entered;
    message_ = message;
    use_draws(1);
  }

  void use_draws(std::size_t count) {
    sent_ += count;
    next_draw_ += count;
    draws_left_ = static_cast<std::uint8_t>(draws_left_ - count);
    if (draws_left_ == 0) [[unlikely]] {
      const std::span<const Draw> batch = environment_->draw_batch(id_, sent_);
      next_draw_ = batch.data();
      draws_left_ = static_cast<std::uint8_t>(batch.size());
    }
  }

  Environment* environment_ = nullptr;
  const Draw* next_draw_ = nullptr;
  State state_ = 0;
  Message message_;
  Time next_tick_ = never;
  std::uint64_t ticks_ = 0;
  std::uint64_t sent_ = 0;
  std::uint64_t lost_ = 0;  ///< By chance; the environment counts those lost to outages.
  Time earlier_delays_{};
  LinkId id_ = 0;
  std::uint8_t draws_left_ = 0;
  std::uint8_t mode_ = 0;
  std::uint8_t pending_ = 0;
  bool missed_ = false;
};

}  // namespace gapsim
