#include "engines/native/radio_loop.hpp"

#include <deque>
#include <queue>

#include "engines/native/resting_links.hpp"
#include "engines/native/tick_list.hpp"
#include "system/lists.hpp"
#include "transform/transform.hpp"

namespace gapsim {

namespace {

/// Each part of an instant has a queue that suits it. Frames end in the order in which they began. Few
/// transmitters wait for the air at once, so those are in a heap. Ticks are listed ahead, and every stop has a
/// next alarm.
class RadioLoop {
 public:
  RadioLoop(const TimedScenario& scenario, const Start& start, Monitor& monitor)
      : algorithm_(scenario.algorithm.get()),
        topology_(scenario.topology()),
        duration_(scenario.duration),
        monitor_(&monitor),
        transform_(scenario, start, monitor, monitor.shortcuts(),
                   [&](Environment& environment, Nodes& nodes) {
                     auto made = std::make_unique<RestingLinks>(environment, nodes);
                     links_ = made.get();
                     return made;
                   }),
        parts_(transform_.parts()),
        channel_(&transform_.radio().channel()),
        spares_repeats_(monitor.shortcuts().quiet_links && scenario.send != SendPolicy::on_receipt),
        lets_links_rest_(monitor.shortcuts().resting_links && !algorithm_->on_tour() &&
                         algorithm_->declared().reads != Reads::left),
        has_timeouts_(scenario.timeout.has_value()),
        prefetches_(topology_.port_count() > links_in_cache),
        turns_at_(algorithm_->real_nodes(), never),
        ticks_(mapped(numbers_below(algorithm_->real_nodes()),
                      [&](NodeId node) { return transform_.next_tick(node); }),
               std::max(scenario.timer.period - scenario.timer.jitter, scenario.timer.period / 4)),
        alarms_(algorithm_->n()) {
    links_->set_channel(*channel_);
    for (NodeId stop = 0; stop < algorithm_->n(); ++stop) schedule_stop(stop);
  }

  RunTotals run(const OnProgress& progress) {
    for (Time now{}; now < duration_; now = take_steps()) progress(in_seconds(now) / in_seconds(duration_));
    topology_.for_each_link([&](LinkId id) { links_->at(id, duration_); });
    RunTotals totals = transform_.totals();
    totals.shortcuts.resting_frames = links_->frames_at_rest();
    return totals;
  }

 private:
  using Wake = WakeQueue::Wake;
  using Turn = std::pair<Time::rep, NodeId>;

  /// With more, what a frame needs has usually left the processor's cache since the one before.
  static constexpr LinkId links_in_cache = 8192;

  [[nodiscard]] Time next_frame_end() const { return frames_.empty() ? never : frames_.front().time; }
  [[nodiscard]] Time next_turn() const { return turns_.empty() ? never : Time{turns_.top().first}; }
  [[nodiscard]] Time next_step() const {
    const Time of_transmitters = node::earlier(next_turn(), ticks_.next());
    return node::earlier(node::earlier(next_frame_end(), next_alarm_.time),
                         node::earlier(of_transmitters, duration_));
  }

  /// Gives the time that it has reached.
  [[gnu::flatten]] Time take_steps() {
    constexpr unsigned steps_between_reports = 1U << 16U;
    Time now{};
    for (unsigned step = 0; step < steps_between_reports; ++step) {
      now = next_step();
      if (now == duration_) break;
      if (now == next_frame_end()) {
        end_frame(frames_.front().node, now);
      } else if (now == next_alarm_.time) {
        handle(next_alarm_.node, now);
      } else if (now == next_turn()) {
        take_waiting_turn(now);
      } else if (ticks_.is_at_end()) {
        list_next_ticks();
      } else {
        tick(now);
      }
      if (transform_.has_earlier_alarms()) [[unlikely]]
        schedule_earlier_alarms();
    }
    return now;
  }

  void end_frame(NodeId node, Time now) {
    frames_.pop_front();
    // What else happens to a node in this instant may make a repeat news.
    const bool may_pass = lets_links_rest_ && next_alarm_.time != now && !is_watched(now);
    channel_->end_frame(node, [&](LinkId path, NodeId receiver, Message::Fate fate) {
      if (!may_pass || !links_->rests(path)) [[unlikely]]
        return end_frame_on(path, receiver, fate, now);
      const bool arrives = fate == Message::Fate::arrives;
      links_->pass_frame(path, arrives, now);
      transform_.count_receipt(receiver, now, arrives);
    });
  }

  /// Whether an observer wants to be told of the frame that ends now.
  bool is_watched(Time now) {
    if (now >= watched_from_) watched_from_ = monitor_->wants_messages_from(now - channel_->airtime());
    return now >= watched_from_;
  }

  [[gnu::noinline]] void end_frame_on(LinkId path, NodeId receiver, Message::Fate fate, Time now) {
    transform_.end_frame_on(path, fate, now,
                            [&](LinkId hop, bool is_news) { return !is_news && takes_repeat(hop, now); });
    schedule_turn(receiver);
  }

  /// True if the receiver needs no turn for a frame that only repeats its cache.
  bool takes_repeat(LinkId hop, Time now) {
    auto receiver = parts_.node(topology_.receiver(hop));
    if (!spares_repeats_ || !receiver.ignores_repeats()) return false;
    if (!(*links_)[hop].message().is_lost()) receiver.hear(now, topology_.port_of(topology_.reverse(hop)));
    if (lets_links_rest_) links_->let_rest(hop);
    return true;
  }

  [[gnu::noinline, gnu::flatten]] void handle(NodeId stop, Time now) {
    if (has_timeouts_ && transform_.nodes().memory(stop).expiry_check == now) {
      // Most checks find that every neighbour has been heard since the last.
      links_->before_expiry_check(stop, now);
      parts_.node(stop).put_off_expiry_check();
      if (const Time alarm = transform_.alarm(parts_, stop); alarm > now) return set_alarm(stop, alarm);
    }
    take_instant(stop, now);
  }

  [[gnu::noinline]] void take_instant(NodeId stop, Time now) {
    const bool has_event = transform_.nodes().next_event(stop) == now;
    const Aftermath after = transform_.handle_frames(stop, now);
    if (has_event || after.lost_caches || !parts_.node(stop).ignores_repeats()) end_rests_into(stop, now);
    schedule_stop(stop);
    schedule_turn(algorithm_->real_node(stop));
  }

  /// Those whose frames would no longer be mere repeats.
  void end_rests_into(NodeId stop, Time now) {
    const bool ignores_repeats = parts_.node(stop).ignores_repeats();
    topology_.for_each_port(stop, [&](Port port) {
      const LinkId into = topology_.link_into(stop, port);
      const State cache = transform_.nodes().caches()[topology_.link_from(stop, port)];
      if (links_->rests(into) && (!ignores_repeats || cache != (*links_)[into].sender_state()))
        links_->at(into, now);
    });
  }

  void take_waiting_turn(Time now) {
    const NodeId node = turns_.top().second;
    turns_.pop();
    if (turns_at_[node] != now) return;
    turns_at_[node] = never;
    take_turn(node, now);
  }

  void tick(Time now) {
    const NodeId node = ticks_.pop();
    if (prefetches_) prefetch_for_next_ticks();
    take_turn(node, now);
  }

  [[gnu::noinline]] void list_next_ticks() { ticks_.list_next(); }

  /// In three stages, since each reads what the one before has fetched.
  [[gnu::noinline]] void prefetch_for_next_ticks() {
    channel_->prefetch_station(ticks_.ahead(8));
    transform_.prefetch_timer(ticks_.ahead(8));
    channel_->prefetch_paths(ticks_.ahead(4));
    if (lets_links_rest_) links_->prefetch_rests(ticks_.ahead(4));
    channel_->prefetch_receivers(ticks_.ahead(0), [&](NodeId node) { transform_.prefetch_meter(node); });
  }

  void take_turn(NodeId node, Time now) {
    // On a quiet site nothing else comes before the node's next turn, which then needs no place in the heap.
    const Time others_from = next_step();
    for (bool goes_on = true; goes_on;) {
      if (transform_.take_turn(node, now)) {
        frames_.push_back({now + channel_->airtime(), node});
        if (!lets_links_rest_ || !links_->all_rest(node)) [[unlikely]]
          carry_frame(node, now);
        break;
      }
      now = channel_->next_turn(node);
      goes_on =
          now < node::earlier(others_from, transform_.next_tick(node)) && !transform_.has_earlier_alarms();
    }
    ticks_.set_next(node, transform_.next_tick(node));
    schedule_turn(node);
  }

  [[gnu::noinline]] void carry_frame(NodeId node, Time now) {
    for (const LinkId hop : transform_.radio().hops_from(node)) {
      if (!links_->rests(hop)) transform_.radio().carry_frame(hop, now);
    }
  }

  /// A turn that is no longer wanted stays in the heap, and is passed over.
  void schedule_turn(NodeId node) {
    const Time next = node::earlier(channel_->next_turn(node), ticks_.within_stretch(node));
    if (std::exchange(turns_at_[node], next) != next && next != never) turns_.emplace(next.count(), node);
  }

  void schedule_stop(NodeId stop) { set_alarm(stop, transform_.alarm(parts_, stop)); }

  void set_alarm(NodeId stop, Time alarm) {
    alarms_.set(stop, alarm);
    next_alarm_ = alarms_.earliest();
  }

  [[gnu::noinline]] void schedule_earlier_alarms() {
    transform_.for_each_earlier_alarm(parts_, [&](NodeId stop) { schedule_stop(stop); });
  }

  const Algorithm* algorithm_;
  Topology topology_;
  Time duration_;
  Monitor* monitor_;
  RestingLinks* links_ = nullptr;
  Transform transform_;
  Parts<> parts_;
  Channel* channel_;
  bool spares_repeats_;
  bool lets_links_rest_;
  bool has_timeouts_;
  bool prefetches_;
  Time watched_from_{};

  std::deque<Wake> frames_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  std::vector<Time> turns_at_;  ///< By real node, its latest entry in the heap.
  TickList ticks_;
  WakeQueue alarms_;  ///< By stop.
  Wake next_alarm_{};
};

}  // namespace

RunTotals run_radio_loop(const TimedScenario& scenario, const Start& start, Monitor& monitor,
                         const OnProgress& progress) {
  return RadioLoop(scenario, start, monitor).run(progress);
}

}  // namespace gapsim
