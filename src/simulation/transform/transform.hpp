// One instant at one node, with all that surrounds the node.
#pragma once

#include "monitor/probe.hpp"
#include "transform/parts.hpp"

namespace gapsim {

/// What an engine may have to schedule anew after an instant.
struct Aftermath {
  bool touched_links = false;  ///< Those that leave the node.
  bool lost_caches = false;    ///< By an expiry or an empty battery, so that what was a repeat may now be news.
};

/// Joins the nodes to their links, faults and batteries. It keeps no clock and does no I/O: an engine says when
/// a node runs and what has reached it, then looks at the node's links and alarm to see what to schedule.
class Transform {
 public:
  using MakeLinks = std::function<std::unique_ptr<Links>(Environment&, Nodes&)>;

  /// The first three must outlive this. An engine may bring its own links.
  Transform(const TimedScenario& scenario, const Start& start, ChangeSink& sink, const Shortcuts& shortcuts,
            const MakeLinks& make_links = {});
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;

  [[nodiscard]] Nodes& nodes() { return nodes_; }
  [[nodiscard]] Link& link(LinkId id) { return (*links_)[id]; }
  [[nodiscard]] const Probe& probe() const { return probe_; }
  [[nodiscard]] Radio& radio() { return *radio_; }

  [[nodiscard]] Parts<> parts() { return parts(*links_, *sink_); }

  template <class LinksType, class Sink>
  [[nodiscard]] Parts<LinksType, Sink> parts(LinksType& links, Sink& sink) {
    return {algorithm_, &nodes_, &links, &sink, batteries_.get(), radio_.get()};
  }

  /// When the node has something to do of its own accord, ticks apart.
  [[nodiscard]] Time alarm(const auto& parts, NodeId id) const {
    Time next = node::earlier(parts.node(id).next_deadline(), nodes_.next_event(id));
    if (parts.batteries()) next = node::earlier(next, parts.batteries()->next_look(id));
    if (parts.radio()) next = node::earlier(next, parts.radio()->frames_due(id));
    return next;
  }

  /// One instant at one node, up to the point where its links free and its timer ticks. `arrival(port)` gives
  /// the message that reaches the node there now, or null. Queues are read here.
  ///
  /// Nodes may be handled on different threads if they have no event, queue, battery, radio or wide state.
  Aftermath handle(const auto& parts, NodeId id, Time now, const auto& arrival) {
    if (parts.state_table()) parts.state_table()->collect_if_crowded();
    const bool switched = parts.batteries() && follow_battery(id, now);
    bool touched = switched;
    if (nodes_.next_event(id) == now) [[unlikely]] {
      follow_events(id, now);
      touched = true;
    }
    parts.topology().for_each_port(id, [&](Port port) {
      if (const Message* message = arrival(port)) {
        touched |= deliver(parts, id, {now, port, *message});
      } else if (has_queues_) [[unlikely]] {
        touched |= deliver_queued(id, now, port);
      }
    });
    bool expired = false;
    touched |= meet_deadlines(parts, id, now, expired);
    if (parts.batteries()) drain_battery(id, now, touched);
    return {.touched_links = touched, .lost_caches = switched || expired};
  }

  /// The rest of the instant, unless the engine has brought links that follow the ticks on their own.
  void free_links_and_tick(NodeId id, Time now);

  /// What happens at one node can bring the alarms of others forward. An engine asks after each instant.
  [[nodiscard]] bool has_earlier_alarms() const {
    return !earlier_alarms_.empty() || (batteries_ && batteries_->has_earlier_alarms());
  }
  void for_each_earlier_alarm(const auto& parts, const auto& visit) {
    if (parts.batteries()) parts.batteries()->take_earlier_alarms(earlier_alarms_);
    for (const NodeId id : earlier_alarms_) visit(id);
    earlier_alarms_.clear();
  }

  /// For an engine that finds delays itself: the message on the link has taken until now.
  void land(LinkId id, Time now);

  // With a radio an instant has three parts: frames end, stops are handled, and transmitters take their turns.

  void end_frame(NodeId real_node, Time now);
  Aftermath handle_frames(NodeId stop, Time now);
  void transmit(NodeId real_node, Time now);
  [[nodiscard]] Time next_turn(NodeId real_node) {
    return node::earlier(radio_->channel().next_turn(real_node), next_tick(real_node));
  }

  // Their own parts, for an engine that leaves out those that can change nothing.

  /// Each stop that the frame is for on this path has its alarm brought forward, unless `spares(link, is_news)`
  /// takes it in its place.
  void end_frame_on(LinkId path, Message::Fate fate, Time now, const auto& spares) {
    if (fate == Message::Fate::arrives)
      radio_->channel().note_arrival(algorithm_->real_graph().receiver(path), now);
    for (const LinkId hop : radio_->hops_along(path)) {
      const Link& link = radio_->end_frame(hop, fate, now);
      if (spares(hop, probe_.on_frame_end(hop, link, nodes_.caches()[topology_.reverse(hop)]))) continue;
      radio_->set_frames_due(topology_.receiver(hop), now);
      earlier_alarms_.push_back(topology_.receiver(hop));
    }
  }

  /// In place of the receiver's turn, if it is sure to be up then.
  void count_receipt(NodeId real_node, Time now, bool is_received) {
    radio_->channel().count_receipt(is_received);
    if (batteries_) batteries_->pay_for_frames(real_node, now, /*sent=*/false, is_received);
  }

  /// One frame carries all the stops of a node, so the timer of its first stop serves them all.
  [[nodiscard]] Time next_tick(NodeId real_node) { return nodes_.memory(first_stops_[real_node]).next_tick; }

  void prefetch_meter(NodeId real_node) const {
    if (batteries_) batteries_->prefetch_meter(real_node);
  }

  void prefetch_timer(NodeId real_node) {
    prefetch(&nodes_.memory(first_stops_[real_node]));
    prefetch(&nodes_.boards().settings(first_stops_[real_node]));
    nodes_.boards().prefetch_radio_tick(real_node);
  }

  /// True if a frame starts, which its links must then carry.
  bool take_turn(NodeId real_node, Time now) {
    auto first = nodes_[first_stops_[real_node]];
    const bool ticks = first.next_tick() == now;
    if (ticks) first.tick(now);
    const bool has_received = radio_->channel().take_arrival(real_node, now, first.is_down());
    const auto [starts_frame, skips_frame] = radio_->channel().take_turn(real_node, now, ticks);
    if (skips_frame) radio_->skip_frame(real_node, now);
    if (batteries_ && (starts_frame || has_received))
      batteries_->pay_for_frames(real_node, now, starts_frame, has_received);
    return starts_frame;
  }

  /// Call once, when every link has come to the end.
  [[nodiscard]] RunTotals totals();

 private:
  // Those that give a bool say whether the node's links were touched.

  bool deliver(const auto& parts, NodeId id, const Probe::Delivery& delivery) {
    auto own = parts.node(id);
    probe_.before_receipt(parts.sink(), nodes_.memory(id), delivery);
    if (own.is_down()) [[unlikely]] {
      count_missed(id, delivery.time);
      return false;
    }
    const node::Effects effects = own.receive(delivery.time, delivery.port, delivery.message.state);
    Probe::after_receipt(parts.sink(), id, delivery, effects);
    return carry_out(parts, id, delivery.time, effects);
  }

  bool meet_deadlines(const auto& parts, NodeId id, Time now, bool& expired) {
    auto own = parts.node(id);
    if (own.next_deadline() > now) return false;
    if (parts.settings(id).timeout > Time{}) parts.links().before_expiry_check(id, now);
    bool touched = false;
    while (own.next_deadline() <= now) {
      const State before = own.state();
      const node::Effects effects = own.meet_deadline(now);
      if (effects.charge_changed) follow_reading(id, now, before, effects);
      touched |= effects.charge_changed;
      if (effects.cache_changed) Probe::on_expiry(parts.sink(), now, id, effects);
      expired |= effects.cache_changed;
      touched |= carry_out(parts, id, now, effects);
    }
    return touched;
  }

  bool carry_out(const auto& parts, NodeId id, Time now, const node::Effects& effects) {
    const bool silence_changed = parts.settings(id).wake_up > Time{} && follow_waking(id, now);
    if (effects.rule == 0 && !effects.sends) return silence_changed;
    const auto& topology = parts.topology();
    const Process& process = nodes_.memory(id).process;
    topology.for_each_output(id, [&](Port port) {
      auto& out = parts.links().at(topology.link_from(id, port), now);
      if (effects.rule != 0) {
        out.update(process.self);
        probe_.on_new_state(parts.sink(), now, id, port, out);
      }
      if (effects.sends && !parts.radio()) out.send(now);
    });
    if (effects.rule != 0) Probe::on_move(parts.sink(), now, process, effects);
    if (effects.sends && parts.radio()) parts.radio()->send(algorithm_->real_node(id), now);
    return true;
  }

  bool deliver_queued(NodeId id, Time now, Port port);
  bool follow_battery(NodeId id, Time now);
  bool follow_waking(NodeId id, Time now);

  void follow_reading(NodeId id, Time now, State before, const node::Effects& effects);
  void count_missed(NodeId id, Time now);
  void follow_events(NodeId id, Time now);
  void apply_fault(const TimedEvent& event);
  void drain_battery(NodeId id, Time now, bool sent);
  void silence_links(NodeId id, Time now);
  void mark_states(const StateTable::Mark& mark);

  /// The link that leaves that port, up to date.
  Link& output(NodeId id, Port port, Time now) { return links_->at(topology_.link_from(id, port), now); }

  const Algorithm* algorithm_;
  Topology topology_;
  ChangeSink* sink_;
  std::span<const FaultLaw> faults_;
  bool has_queues_;
  Probe probe_;
  Environment environment_;
  Nodes nodes_;
  std::unique_ptr<Links> links_;
  std::unique_ptr<Radio> radio_;
  std::vector<NodeId> first_stops_;  ///< By real node, with a radio.
  std::unique_ptr<Batteries> batteries_;
  std::vector<NodeId> earlier_alarms_;
  StateTable::Roots roots_;
};

}  // namespace gapsim
