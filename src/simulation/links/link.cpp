#include "links/link.hpp"

#include "environment/draw_start.hpp"
#include "states/states.hpp"

namespace gapsim {
namespace {

/// Uniform over the sender's other states.
State another_state(const Algorithm& algorithm, NodeId sender, State state, std::uint64_t word) {
  if (algorithm.table() != nullptr) return random_state(algorithm, sender, word);
  const std::uint64_t others = state_count(algorithm, sender) - 1;
  const State drawn = nth_state(algorithm, sender, uniform_below(others, word));
  return drawn == state ? nth_state(algorithm, sender, others) : drawn;
}

}  // namespace

Link::Link(Environment& environment, LinkId id, State sender_state)
    : environment_(&environment), state_(sender_state), id_(id) {
  const LinkLaw& law = environment.scenario().law_of(id);
  drops_ = law.when_busy == WhenBusy::drop;
  queued_ = law.queues();
  if (!environment.scenario().radio) use_draws(0);
}

Draw Link::draw_at(Time now) const {
  return environment_->scenario().law_of(id_).depends_on_time()
             ? environment_->conditions(id_).apply(*next_draw_, now, sent_)
             : *next_draw_;
}

void Link::enter(const TimedEvent& event) {
  const Draw draw = draw_at(event.at);
  const Time due = event.at + event.delay.value_or(draw.delay());
  if (message_.copy_follows()) {
    environment_->count_copy(id_);
    return inject({.state = message_.state, .entered = event.at, .due = due, .copy = Message::Copy::is_this});
  }
  deferred_ = false;
  if (silenced_) return;
  Message message{state_, event.at, due, Message::lost_if(event.lost.value_or(draw.lost())), missed_};
  if (!message.is_lost()) copy_or_garble(message);
  inject(message);
  if (!queued_) missed_ |= message_.is_lost() || message_.is_garbled();
}

void Link::copy_or_garble(Message& message) {
  const TimedScenario& scenario = environment_->scenario();
  const LinkLaw& law = scenario.law_of(id_);
  if (!law.corruption.possible() && !law.duplication.possible()) return;
  RandomBits bits({scenario.seed, id_, Purpose::copy_or_garble}, sent_);
  const bool garbles = law.corruption.happens(bits());
  const bool copies = law.duplication.happens(bits());
  if (garbles) {
    message.content = Message::Content::garbled;
    message.state = another_state(*scenario.algorithm, scenario.topology().sender(id_), message.state, bits());
    environment_->count(&Traffic::corrupted);
  } else if (copies) {
    message.copy = Message::Copy::follows;
  }
}

/// A copy is drawn with its original, since later messages may have to wait for it.
void Link::enqueue(Message message) {
  Queue& messages = queue();
  messages.remove_before(message.entered, [&](const Message& ended) {
    environment_->count_crossing(ended);
    if (environment_->watcher() != nullptr) environment_->watcher()->on_message(id_, ended);
  });
  const bool copied = std::exchange(message.copy, Message::Copy::none) == Message::Copy::follows;
  message.due = messages.end_of(message.due);
  lost_ += message.is_lost() ? 1 : 0;
  environment_->apply_outages(id_, message);
  missed_ |= message.state == state_ ? message.is_lost() : message.is_garbled();
  messages.add(message);
  use_draws(1);
  if (copied && !message.is_lost() && message.due < environment_->scenario().duration) {
    Message second{.state = message.state,
                   .entered = message.entered,
                   .due = message.due + draw_at(message.entered).delay(),
                   .copy = Message::Copy::is_this};
    environment_->apply_outages(id_, second);
    second.entered = message.due;
    environment_->count_copy(id_);
    messages.add(second);
    use_draws(1);
  }
  busy_until_ = messages.full_until();
}

void Link::inject(Message message) {
  if (is_queued()) return enqueue(message);
  GAPSIM_EXPECTS(busy_until_ <= message.entered);
  tell_watcher();
  note_arrival();
  lost_ += message.is_lost() ? 1 : 0;
  if (!environment_->scenario().platform) environment_->apply_outages(id_, message);
  if (message.is_lost() && message.copy_follows()) message.copy = Message::Copy::none;
  occupy(message);
}

void Link::land(Time now) {
  GAPSIM_EXPECTS(now > message_.entered);
  message_.due = now;
  busy_until_ = now;
  environment_->apply_outages(id_, message_);
  if (!message_.is_lost()) return;
  missed_ |= message_.state == state_;
  if (message_.copy_follows()) message_.copy = Message::Copy::none;
}

void Link::carry_frame(Time from, Time until) {
  tell_watcher();
  message_ = {state_, from, until, Message::Fate::arrives, missed_};
  ++sent_;
}

void Link::end_frame(Message::Fate fate) {
  const bool is_current = message_.state == state_;
  message_.fate = fate;
  if (!message_.is_lost()) copy_or_garble(message_);
  missed_ |= is_current && (message_.is_lost() || message_.is_garbled());
}

void Link::mark_states(const StateTable::Mark& mark) const {
  mark(state_);
  mark(message_.state);
  for (const Message& message : queued_ ? queue().entries() : std::span<Queue::Entry>()) mark(message.state);
}

void Link::corrupt(Time now, State state) {
  const auto overwrite = [&](Message& message) {
    if (message.state != state && !message.is_garbled()) message.content = Message::Content::corrupted;
    message.state = state;
  };
  if (message_.entered < now && now < message_.due) overwrite(message_);
  for (Message& message : is_queued() ? queue().entries() : std::span<Queue::Entry>()) {
    if ((message.entered < now || message.is_copy()) && now < message.due) overwrite(message);
  }
}

/// A message is told of only when the next enters, since until then it may change.
void Link::tell_watcher() const {
  if (environment_->watcher() != nullptr && sent_ > 0) environment_->watcher()->on_message(id_, message_);
}

std::uint64_t Link::arrivals_before(Time now) const {
  const auto is_to_come = [&](const Message& message) { return !message.is_lost() && message.due >= now; };
  const std::ptrdiff_t to_come =
      is_queued() ? std::ranges::count_if(queue().entries(), is_to_come) : is_to_come(message_);
  return sent_ - lost_ - environment_->mishaps(id_).cut_off - static_cast<std::uint64_t>(to_come);
}

std::uint64_t Link::sent_at(Time now) const {
  const auto is_new = [&](const Message& message) { return message.entered == now && !message.is_copy(); };
  return static_cast<std::uint64_t>(is_queued() ? std::ranges::count_if(queue().entries(), is_new)
                                                : is_new(message_));
}

Time Link::next_activity(Time from, Time next_tick) const {
  const Time next = std::min(silenced_ ? never : next_tick, busy_until_ >= from ? busy_until_ : never);
  return is_queued() ? std::min(next, queue().next_arrival(from)) : next;
}

void Link::add_totals(Time end, Traffic& traffic) const {
  traffic.sent += sent_;
  traffic.lost += lost_;
  traffic.crossed += sent_;
  traffic.crossing_ns += static_cast<std::uint64_t>(earlier_delays_.count());
  const auto add_last = [&](const Message& message) {
    if (environment_->watcher() != nullptr) environment_->watcher()->on_message(id_, message);
    if (message.due >= end) --traffic.crossed;
    if (message.due < end)
      traffic.crossing_ns += static_cast<std::uint64_t>((message.due - message.entered).count());
  };
  if (is_queued()) std::ranges::for_each(queue().entries(), add_last);
  if (!is_queued() && sent_ > 0) add_last(message_);
}

}  // namespace gapsim
