#include "reference_engine.hpp"

#include "environment/draw_start.hpp"
#include "monitor/monitor.hpp"
#include "system/lists.hpp"
#include "transform/transform.hpp"

namespace gapsim::test {
namespace {

class ReferenceEngine {
 public:
  ReferenceEngine(const TimedScenario& scenario, const Start& start, Monitor& monitor, Peek peek)
      : scenario_(&scenario),
        peek_(std::move(peek)),
        topology_(scenario.topology()),
        transform_(scenario, start, monitor, Shortcuts{}) {}

  RunTotals run() {
    for (Time now{}; now < scenario_->duration; now = instant_after(now)) {
      if (peek_) peek_(transform_, now, false);
      scenario_->radio ? step_on_air(now) : step_on_links(now);
      transform_.for_each_earlier_alarm(transform_.parts(), [](NodeId /*id*/) {});
    }
    return transform_.totals();
  }

 private:
  void step_on_links(Time now) {
    for (NodeId id = 0; id < topology_.size(); ++id) {
      transform_.handle(transform_.parts(), id, now, [&](Port port) {
        const Message& message = transform_.link(topology_.link_into(id, port)).message();
        return message.due == now && !message.is_lost() ? &message : nullptr;
      });
    }
    for (NodeId id = 0; id < topology_.size(); ++id) transform_.free_links_and_tick(id, now);
    if (peek_) peek_(transform_, now, true);
  }

  void step_on_air(Time now) {
    for (NodeId node = 0; node < scenario_->algorithm->real_nodes(); ++node) {
      if (transform_.radio().channel().frame_end(node) == now) transform_.end_frame(node, now);
    }
    for (NodeId stop = 0; stop < topology_.size(); ++stop) transform_.handle_frames(stop, now);
    if (peek_) peek_(transform_, now, true);
    for (NodeId node = 0; node < scenario_->algorithm->real_nodes(); ++node) transform_.transmit(node, now);
  }

  Time instant_after(Time now) {
    Time next = never;
    const auto consider = [&](Time time) { next = time > now ? std::min(next, time) : next; };
    for (NodeId id = 0; id < topology_.size(); ++id) {
      consider(transform_.alarm(transform_.parts(), id));
      consider(transform_.nodes()[id].next_tick());
    }
    for (NodeId node = 0; scenario_->radio && node < scenario_->algorithm->real_nodes(); ++node) {
      consider(transform_.radio().channel().frame_end(node));
      consider(transform_.next_turn(node));
    }
    topology_.for_each_link([&](LinkId id) {
      const Link& link = transform_.link(id);
      consider(link.busy_until());
      if (link.is_queued()) consider(link.queue().next_arrival(now + Time{1}));
    });
    return next;
  }

  const TimedScenario* scenario_;
  Peek peek_;
  Topology topology_;
  Transform transform_;
};

}  // namespace

Summary run_on_reference_engine(const TimedScenario& scenario, const std::vector<Observer*>& observers,
                                const Peek& peek) {
  const Start start = draw_start(scenario);
  Monitor monitor(scenario, start, observers, {.without = mapped(all_shortcuts, &NamedShortcut::member)});
  return monitor.finish(ReferenceEngine(scenario, start, monitor, peek).run());
}

}  // namespace gapsim::test
