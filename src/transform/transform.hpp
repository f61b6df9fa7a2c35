// The cached sensornet transform (Algorithm 4 of the SSRmin paper), in time.
#pragma once

#include "model/process.hpp"
#include "system/errors.hpp"
#include "transform/agenda.hpp"
#include "transform/batteries.hpp"
#include "transform/draw_start.hpp"
#include "transform/link.hpp"

namespace gapsim {

/// The nodes of a network and the links between them. It keeps no clock and does no I/O: an engine says when a
/// node runs and what has reached it, then looks at the node's links and hold timer to see what to schedule.
/// Instants at different nodes may be handled on different threads, unless one has a listed event or a queue.
template <class Rules = Algorithm>
class Transform {
 public:
  using Shape = typename Rules::Shape;

  /// `rules` is the scenario's algorithm. All four must outlive this.
  Transform(const Rules& rules, const TimedScenario& scenario, const Start& start, MessageSink* watcher)
      : algorithm_(&rules),
        topology_(rules.topology().template as<Shape>()),
        hold_(scenario.hold),
        held_rules_(scenario.hold > Time{} ? rules.declared().releases : 0),
        free_rules_(scenario.listed.lists_moves ? 0 : ~RuleSet{0}),
        policy_(scenario.send),
        reports_repeats_(scenario.repeats_matter()),
        faults_(start.faults),
        environment_(scenario, faults_, watcher),
        agenda_(scenario, faults_),
        caches_(start.caches),
        links_(caches_.size()),
        tosses_(rules.declared().coins != 0 ? topology_.size() : 0) {
    nodes_.reserve(topology_.size());
    for (NodeId id = 0; id < topology_.size(); ++id) {
      const std::span<State> caches(&caches_[topology_.link_from(id, 0)], topology_.degree(id));
      note_readiness(nodes_.emplace_back(Node{{rules, id, start.states[id], caches}}));
    }
    take_next_events();
    algorithm_->topology().for_each_link(
        [&](LinkId id) { links_[id] = Link(environment_, id, start.states[topology_.sender(id)]); });
    for (const Start::InFlight& message : start.messages)
      links_[message.link].inject({.state = message.state, .entered = Time{}, .due = message.delay});
    if (scenario.device) fit_batteries(scenario);
  }

  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;

  [[nodiscard]] Link& link(LinkId id) { return links_[id]; }

  /// When the node has something to do of its own accord, ticks apart.
  [[nodiscard]] Time alarm(NodeId id) const {
    const Time own = std::min(nodes_[id].hold_end, nodes_[id].next_event->at);
    if (!batteries_ || nodes_[id].is_empty) [[likely]]
      return own;
    return std::min(own, batteries_->next_look(id));
  }

  /// A send or a token at one node can bring the alarms of others forward. An engine asks after each instant.
  template <class Visit>
  void for_each_hurried(const Visit& visit) {
    if (!batteries_) [[likely]]
      return;
    for (const NodeId id : batteries_->take_hurried()) visit(id);
  }

  /// For an engine that finds delays itself: the message on the link has taken until now.
  void land(LinkId id, Time now) {
    links_[id].land(now);
    if (batteries_) batteries_->note_landing(id, now);
  }
  [[nodiscard]] Time next_event(NodeId id) const { return nodes_[id].next_event->at; }
  [[nodiscard]] bool has_event(NodeId id, Time now) const { return nodes_[id].next_event->at == now; }

  [[nodiscard]] bool reports_repeats() const { return reports_repeats_; }
  [[nodiscard]] State cached(NodeId id, Port port) const { return caches_[topology_.link_from(id, port)]; }

  /// Whether the node would act even on a message that only repeats its cache.
  [[nodiscard]] bool acts_on_repeats(NodeId id) const { return nodes_[id].acts_on_repeats; }

  /// Whether a message that repeats its cache makes the node do nothing but, under `on-receipt`, send.
  [[nodiscard]] bool only_echoes(NodeId id) const { return nodes_[id].only_echoes; }

  /// The tie rule, as the link's sender sees it in its turn: nodes take an instant in the order of their
  /// numbers.
  [[nodiscard]] Time still_to_arrive_from(LinkId id, Time now) const {
    return topology_.receiver(id) > topology_.sender(id) ? now : now + Time{1};
  }

  /// One instant at one node, up to the point where its links free and its timer ticks. False if its links were
  /// left alone. `arrival(port)` gives the message that reaches the node there now, or null. Queues are read
  /// here.
  template <class Arriving, class Sink>
  bool handle(NodeId id, Time now, const Arriving& arrival, Sink& sink) {
    Node& node = nodes_[id];
    bool sent = batteries_ && runs_out(sink, node, now);
    sent |= has_event(id, now) && follow_events(sink, node, now);
    topology_.for_each_port(id, [&](Port port) {
      if (const Message* message = arrival(port)) {
        sent |= receive(sink, node, now, port, *message);
      } else if (reports_repeats_) [[unlikely]] {
        sent |= receive_queued(sink, node, now, port);
      }
    });
    if (node.hold_end == now) {
      node.hold_end = never;
      sent |= conclude(sink, node, now, node.is_enabled(), false);
    }
    if (batteries_) [[unlikely]]
      drain_batteries(node, now, sent);
    return sent;
  }

  /// Call once, when every link has caught up with the end.
  [[nodiscard]] RunTotals totals() {
    Traffic traffic = environment_.totals();
    algorithm_->topology().for_each_link([&](LinkId id) {
      const Link& link = links_[id];
      link.add_totals(environment_.scenario().duration, traffic);
      traffic.update_lost |=
          link.missed() && link.sender_state() != caches_[algorithm_->topology().reverse(id)];
    });
    return {traffic, device_uses()};
  }

 private:
  static inline const TimedEvent no_event{.at = never};

  struct Node : Process {
    Time hold_end = never;
    const TimedEvent* next_event = &no_event;
    int crashes = 0;  ///< It is down while any crash lasts.
    bool acts_on_repeats = false;
    bool only_echoes = false;
    bool is_empty = false;  ///< Its battery is, which counts as a crash.
  };

  bool receive(auto& sink, Node& node, Time now, Port port, const Message& message) {
    if (reports_repeats_ && (node.crashes > 0 || node.caches[port] == message.state)) [[unlikely]] {
      report_repeat(sink, node, now, port, message);
      if (node.crashes > 0) return false;
    }
    if (node.receive(*algorithm_, port, message.state)) {
      sink.on(CacheUpdate{now, node.id, port, message.state, node.evaluation.tokens, message.after_loss,
                          message.garbled, message.arrival()});
    }
    const bool waits = waits_for_hold(node);
    if (waits && node.hold_end == never) node.hold_end = now + hold_;
    return conclude(sink, node, now, may_move(node) && !waits, policy_ == SendPolicy::on_receipt);
  }

  bool receive_queued(auto& sink, Node& node, Time now, Port port);
  std::size_t choose_outcome(Node& node, Time now, const Outcomes& outcomes);
  void take_next_events();
  bool follow_events(auto& sink, Node& node, Time now);
  void apply_fault(auto& sink, Node& node, const TimedEvent& event);
  void corrupt(Node& node, Time now, Corrupts what);
  void restart(Node& node, Time now, Restart how);
  void report_repeat(auto& sink, const Node& node, Time now, Port port, const Message& message);

  void fit_batteries(const TimedScenario& scenario);
  bool runs_out(auto& sink, Node& node, Time now);
  void drain_batteries(const Node& node, Time now, bool sent);
  std::vector<DeviceUse> device_uses();

  bool conclude(auto& sink, Node& node, Time now, bool moves, bool sends_anyway) {
    if (moves || sends_anyway) {
      for_each_outgoing(node, [&](Port /*port*/, Link& link) { link.catch_up(now); });
      if (moves) move(sink, node, now);
      if (policy_ != SendPolicy::scripted)
        for_each_outgoing(node, [&](Port /*port*/, Link& link) { link.send(now); });
    }
    note_readiness(node);
    return moves || sends_anyway;
  }

  template <class Visit>
  void for_each_outgoing(const Node& node, const Visit& visit) {
    topology_.for_each_output(node.id,
                              [&](Port port) { visit(port, links_[topology_.link_from(node.id, port)]); });
  }

  void note_readiness(Node& node) const {
    const bool already_holding = node.hold_end != never && waits_for_hold(node);
    // One that is down counts what it misses.
    node.only_echoes = node.crashes == 0 && (!may_move(node) || already_holding);
    node.acts_on_repeats = policy_ == SendPolicy::on_receipt || !node.only_echoes;
  }

  [[nodiscard]] bool may_move(const Node& node) const { return (node.evaluation.enabled & free_rules_) != 0; }
  [[nodiscard]] bool waits_for_hold(const Node& node) const {
    return may_move(node) && contains(held_rules_, node.next_rule());
  }

  void move(auto& sink, Node& node, Time now) {
    const bool had_choice = node.has_choice();
    const Rule rule =
        node.move(*algorithm_, [&](const Outcomes& outcomes) { return choose_outcome(node, now, outcomes); });
    for_each_outgoing(node, [&](Port port, Link& link) {
      link.update(node.self);
      report_backlog(sink, node.id, port, now);
    });
    sink.on(Move{now, node.id, node.self, rule, node.evaluation.tokens, had_choice});
  }

  /// A garbled message does not count: it is a fault of its own when it arrives.
  void report_backlog(auto& sink, NodeId node, Port port, Time now) {
    if (!sink.wants_backlogs()) return;
    const LinkId id = topology_.link_from(node, port);
    const Link& link = links_[id];
    const auto is_outdated = [&](const Message& message) {
      const bool to_come =
          message.due >= still_to_arrive_from(id, now) || (message.due == now && message.copy_follows);
      return to_come && !message.lost && !message.garbled && message.state != link.sender_state();
    };
    sink.on(Backlog{
        now, node, port,
        static_cast<std::uint16_t>(link.is_queued() ? std::ranges::count_if(link.queue().entries(), is_outdated)
                                                    : is_outdated(link.message()))});
  }

  const Rules* algorithm_;
  Shape topology_;
  Time hold_;
  RuleSet held_rules_;
  RuleSet free_rules_;  ///< Those that may run without being listed.
  SendPolicy policy_;
  bool reports_repeats_;
  std::span<const FaultLaw> faults_;
  Environment environment_;
  Agenda agenda_;
  std::vector<State> caches_;
  LargeArray<Node> nodes_;
  LargeArray<Link> links_;
  std::vector<std::uint64_t> tosses_;  ///< By node, if there are coins.
  std::unique_ptr<Batteries> batteries_;
};

}  // namespace gapsim

#include "transform/transform_events.hpp"
