#pragma once

#include <utility>

#include "environment/environment.hpp"

namespace gapsim {

/// One direction between two neighbours. It carries one message at a time, unless it has a Queue.
class Link {
 public:
  /// A direction in which the algorithm has no link.
  Link() = default;

  Link(Environment& environment, LinkId id, State sender_state);

  /// The last message that entered, unless the link has a queue.
  [[nodiscard]] const Message& message() const { return message_; }

  /// It frees at the end of this instant.
  [[nodiscard]] Time busy_until() const { return busy_until_; }
  [[nodiscard]] std::uint64_t sent() const { return sent_; }
  [[nodiscard]] State sender_state() const { return state_; }

  /// Something enters as soon as the link frees.
  [[nodiscard]] bool pending() const { return deferred_ || message_.copy_follows(); }

  /// An attempt to send the sender's present state was lost or skipped.
  [[nodiscard]] bool missed() const { return missed_; }

  [[nodiscard]] bool is_silenced() const { return silenced_; }
  [[nodiscard]] bool is_queued() const { return queued_; }
  [[nodiscard]] Queue& queue() const { return environment_->queue(id_); }

  /// The sender has a new state.
  void update(State sender_state) {
    state_ = sender_state;
    missed_ = false;
  }

  /// A send that a receipt or a rule asks for. They come first in an instant, so a link that frees now is busy.
  void send(Time now) {
    if (admits_send(now)) enter({.at = now});
  }

  /// A listed send, which may set its delay and fate.
  void send(const TimedEvent& event) {
    if (admits_send(event.at)) enter(event);
  }

  /// The message's delay is over.
  void free() {
    if (pending()) enter({.at = busy_until_});
  }

  /// The sender's timer has ticked. That comes last in an instant, so a link that frees now is idle.
  void resend(Time now) {
    if (admits_resend(now)) enter({.at = now});
  }

  /// Puts a message on the idle link, whatever the sender's state and the link's law. Outages still apply.
  void inject(Message message);

  /// For an engine that finds delays itself: the message under way has taken until now.
  void land(Time now);

  /// For a radio, which does the timing and draws for its links: a frame goes on the air, meets its fate, or is
  /// skipped.
  void carry_frame(Time from, Time until);
  void end_frame(Message::Fate fate);
  void skip_frame() { missed_ = true; }

  /// For an engine that has spared it some frames: its sender has sent so many in all.
  void count_frames(std::uint64_t frames) { sent_ = frames; }

  /// While its sender is down or wakes quietly.
  void silence(bool is_silent) {
    silenced_ = is_silent;
    if (is_silent) deferred_ = false;
  }
  void drop_deferred() { deferred_ = false; }

  /// Up to and including this time. It is not kept for a queue.
  [[nodiscard]] Time last_arrival(Time now) const {
    return message_.due <= now && !message_.is_lost() ? message_.due : earlier_arrival_;
  }

  void mark_states(const StateTable::Mark& mark) const;

  /// Turns the message under way, if it has not yet reached the end, into this state.
  void corrupt(Time now, State state);

  /// These three are for batteries. The last is when a message next enters or ends, if the sender only ticks.
  [[nodiscard]] std::uint64_t copies() const { return environment_->mishaps(id_).copies; }
  [[nodiscard]] std::uint64_t arrivals_before(Time now) const;
  [[nodiscard]] Time next_activity(Time from, Time next_tick) const;

  /// And these two, for a look in the middle of an instant: what the sender has sent in it so far, and whether
  /// arrivals_before() counts a message that arrives in it, because the next has entered already.
  [[nodiscard]] std::uint64_t sent_at(Time now) const;
  [[nodiscard]] bool has_passed_arrival_at(Time now) const { return earlier_arrival_ == now; }

  /// Call once, at the end.
  void add_totals(Time end, Traffic& traffic) const;

 private:
  friend class QuietLink;  // The native engine's, which takes plain messages in bulk.

  /// A send that finds the link busy waits, or is skipped.
  bool admits_send(Time now) {
    if (busy_until_ < now) return true;
    (drops_ ? missed_ : deferred_) = true;
    return false;
  }
  bool admits_resend(Time now) { return admits_send(now + Time{1}); }

  void enter(const TimedEvent& event);
  void copy_or_garble(Message& message);
  void enqueue(Message message);
  [[nodiscard]] Draw draw_at(Time now) const;
  void tell_watcher() const;

  /// Comes before the next message enters.
  void note_arrival() {
    earlier_arrival_ = std::max(earlier_arrival_, message_.is_lost() ? Time{-1} : message_.due);
  }

  void occupy(const Message& message) {
    earlier_delays_ += message_.due - message_.entered;
    message_ = message;
    busy_until_ = message.due;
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
  Time busy_until_{-1};
  Time earlier_arrival_{-1};
  std::uint64_t sent_ = 0;
  std::uint64_t lost_ = 0;  ///< By chance; the environment counts those lost to outages.
  Time earlier_delays_{};
  LinkId id_ = 0;
  std::uint8_t draws_left_ = 0;
  bool drops_ = false;
  bool queued_ = false;
  bool silenced_ = false;
  bool deferred_ = false;  ///< A send waits for the link to free.
  bool missed_ = false;
};

}  // namespace gapsim
