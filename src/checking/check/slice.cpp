// Leaves out the events that no other node could notice. It replays only the node that an event happens to, so
// it takes far less time than trying each on the whole network.
#include "check/judged_run.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

namespace {

/// A node's caches by port, and then its state.
using Memory = std::vector<State>;

Memory memory_of(const Topology& topology, const Snapshot& snapshot, NodeId id) {
  const View view = snapshot.view(topology, id);
  Memory memory(view.neighbours.begin(), view.neighbours.end());
  memory.push_back(view.self);
  return memory;
}

class Slicer {
 public:
  Slicer(const UntimedModel& model, JudgedRun run, std::span<const Event> events) : model_(&model) {
    const Topology& topology = model.algorithm->topology();
    for (Event event : events) {
      Memory before = memory_of(topology, run.now(), event.node);
      run.take_unjudged(event);
      if (event.kind == Event::Kind::send) sends_[event.message] = steps_.size();
      steps_.push_back({event, std::move(before), memory_of(topology, run.now(), event.node)});
    }
  }

  /// From the last back, since a delivery that goes frees its sender of a send.
  std::vector<Event> needed_events() {
    std::map<NodeId, std::vector<Step*>> later;  // Those that are kept, the last first.
    std::vector<Event> needed;
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
      throw_if_interrupted();
      if (step->is_left_out) continue;
      std::vector<Step*>& own = later[step->event.node];
      if (step->event.kind != Event::Kind::send && !is_fault(step->event) && catches_up(step->before, own)) {
        if (step->event.kind == Event::Kind::delivery)
          steps_[sends_.at(step->event.message)].is_left_out = true;
        continue;
      }
      own.push_back(&*step);
      needed.push_back(step->event);
    }
    std::ranges::reverse(needed);
    return needed;
  }

 private:
  struct Step {
    Event event;
    Memory before;
    Memory after;
    bool is_left_out = false;
  };

  static bool is_fault(const Event& event) {
    return event.kind == Event::Kind::crash || event.kind == Event::Kind::restart;
  }

  /// Whether the node comes from this memory to what it had in the run, and sends the same on the way. If so,
  /// the steps are brought up to date.
  [[nodiscard]] bool catches_up(Memory memory, std::span<Step* const> later) const {
    std::vector<Memory> passed;
    for (auto step = later.rbegin(); step != later.rend() && take(**step, memory); ++step) {
      if (memory != (*step)->after) {
        passed.push_back(memory);
        continue;
      }
      for (std::size_t place = 0; place < passed.size(); ++place)
        later[later.size() - 1 - place]->after = std::move(passed[place]);
      return true;
    }
    return false;
  }

  /// False if another node could tell the difference.
  bool take(const Step& step, Memory& memory) const {
    const Event& event = step.event;
    if (is_fault(event)) return false;
    if (event.kind == Event::Kind::send) return memory.back() == step.after.back();
    if (event.kind != Event::Kind::rule) memory[event.port] = step.after[event.port];
    if (event.kind != Event::Kind::rule && model_->messaging.with_hold) return true;
    Process process(*model_->algorithm, event.node, memory.back(), std::span(memory).first(memory.size() - 1));
    const auto choose = [&](const Outcomes& outcomes) {
      return possible_outcome(outcomes, event.outcome.value_or(0));
    };
    if (process.is_enabled()) process.move(*model_->algorithm, choose);
    memory.back() = process.self;
    return true;
  }

  const UntimedModel* model_;
  std::vector<Step> steps_;
  std::map<std::size_t, std::size_t> sends_;  ///< Their places, by message.
};

}  // namespace

std::vector<Event> slice(const UntimedModel& model, const JudgedRun& start, std::span<const Event> events) {
  return Slicer(model, start, events).needed_events();
}

}  // namespace gapsim
