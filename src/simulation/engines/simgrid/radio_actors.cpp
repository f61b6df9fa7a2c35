#include <set>

#include "engines/simgrid/child.hpp"
#include "engines/simgrid/network.hpp"
#include "engines/simgrid/versions.hpp"
#include "transform/transform.hpp"

namespace gapsim {

namespace {

/// An actor for each real node, which runs its stops and then its transmitter. SimGrid has no shared medium, so
/// a timer ends each frame. Timers ring before an instant's actors run, as the radio needs.
class RadioActors {
 public:
  RadioActors(const TimedScenario& scenario, const Start& start, std::span<const std::string> options,
              Reporter& reporter)
      : network_(scenario, options),
        transform_(scenario, start, reporter, sound_shortcuts(scenario, Audience::changes)),
        parts_(transform_.parts()),
        reporter_(&reporter),
        algorithm_(scenario.algorithm.get()),
        nodes_(algorithm_->real_nodes()),
        duration_(scenario.duration) {}

  [[noreturn]] void run() {
    for (NodeId node = 0; node < nodes_.size(); ++node) {
      nodes_[node].stops = algorithm_->stops_of(node);
      nodes_[node].actor = network_.add_node(nodes_[node].stops.front(), [this, node] { live(node); });
    }
    network_.set_timer(duration_, [this] { reporter_->finish(transform_.totals()); });
    network_.run([](LinkId /*link*/) {});
  }

 private:
  struct NodeActor {
    simgrid::s4u::ActorPtr actor;
    std::vector<NodeId> stops;
    std::set<Time> timers;  ///< A timer cannot be taken back, so each is set only once.
    Time frame_timer = never;
  };

  void live(NodeId node) {
    for (;; simgrid::s4u::this_actor::suspend()) {
      const Time now = network_.now();
      if (now == alarm(node)) handle_instant(node, now);
      std::vector<NodeId> to_time{node};
      transform_.for_each_earlier_alarm(parts_,
                                        [&](NodeId stop) { to_time.push_back(algorithm_->real_node(stop)); });
      simgrid::kernel::actor::simcall_answered([&] {
        for (const NodeId each : to_time) set_timers(each);
      });
    }
  }

  void handle_instant(NodeId node, Time now) {
    reporter_->count_instant(now);
    for (const NodeId stop : nodes_[node].stops) {
      if (transform_.alarm(parts_, stop) == now) transform_.handle_frames(stop, now);
    }
    transform_.transmit(node, now);
  }

  Time alarm(NodeId node) {
    Time next = transform_.next_turn(node);
    for (const NodeId stop : nodes_[node].stops) next = std::min(next, transform_.alarm(parts_, stop));
    return next;
  }

  void set_timers(NodeId node) {
    NodeActor& own = nodes_[node];
    own.timers.erase(own.timers.begin(), own.timers.upper_bound(network_.now()));
    if (const Time at = alarm(node); network_.now() < at && at < duration_ && own.timers.insert(at).second)
      network_.set_timer(at, [this, node] { nodes_[node].actor->resume(); });
    if (const Time at = transform_.radio().channel().frame_end(node);
        std::exchange(own.frame_timer, at) != at && at < duration_)
      network_.set_timer(at, [this, node] { end_frame(node); });
  }

  void end_frame(NodeId node) {
    transform_.end_frame(node, network_.now());
    transform_.for_each_earlier_alarm(parts_, [](NodeId /*stop*/) {});
    const Topology& graph = algorithm_->real_graph();
    graph.for_each_port(node, [&](Port port) { nodes_[graph.neighbour(node, port)].actor->resume(); });
  }

  Network network_;
  Transform transform_;
  Parts<> parts_;
  Reporter* reporter_;
  const Algorithm* algorithm_;
  std::vector<NodeActor> nodes_;
  Time duration_;
};

}  // namespace

void run_radio_actors(const TimedScenario& scenario, const Start& start, std::span<const std::string> options,
                      Reporter& reporter) {
  // Never destroyed, as in run_actors().
  auto* actors = new RadioActors(scenario, start, options, reporter);
  actors->run();
}

}  // namespace gapsim
