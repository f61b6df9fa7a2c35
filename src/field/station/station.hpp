// One node outside the simulator, without its I/O. A process runs on this, and a judge replays logs through it.
#pragma once

#include "field/station/steps.hpp"
#include "transform/nodes.hpp"

namespace gapsim {

/// One life of a node, from a boot on. Its times count from that boot.
class Station {
 public:
  /// `gauge` reads the battery.
  Station(const TimedScenario& scenario, NodeId id, const Boot& boot, std::function<Charge()> gauge);

  [[nodiscard]] const Process& process() const { return memory_->process; }
  [[nodiscard]] bool holds_token() const { return process().evaluation.tokens != 0; }
  [[nodiscard]] Time next_alarm() { return nodes_[id_].next_alarm(); }
  [[nodiscard]] Time next_tick() const { return memory_->next_tick; }

  /// When it has held the token for the device's wake-up. `never` if it has none.
  [[nodiscard]] Time awake_from() const { return awake_from_; }

  /// Does what the step's inputs say, and fills in its rule, its state and any reading. An alarm must be due.
  node::Effects take(NodeStep& step);

  /// What it would boot with after a crash. This ends its life. `now` counts from the start of the run.
  Boot restarted(Restart how, Time now);

  void mark_states(const StateTable::Mark& mark) const { nodes_.mark_states(mark); }

 private:
  void follow_token(Time now);

  TimedScenario scenario_;
  NodeId id_;
  Boot boot_;
  Start start_;
  Nodes nodes_;
  const Nodes::Memory* memory_;
  std::optional<Charge> reading_;
  Time awake_from_ = never;
};

/// As the node is at time 0 of a simulation.
Boot boot_at_start(const TimedScenario& scenario, const Start& start, NodeId id);

/// How a real node comes up, which cannot know whether its neighbours are there yet.
Boot cold_boot(const TimedScenario& scenario, NodeId id);

/// Throws BadInput unless real nodes can run the scenario's algorithm, saying why.
void check_real_nodes(const Scenario& scenario);

/// One time-out, or ten periods of the timer, and one wake-up.
Time grace_of(const TimedScenario& scenario);

/// Finds nodes by the names that people write.
class NodeNames {
 public:
  explicit NodeNames(const Algorithm& algorithm);

  [[nodiscard]] std::optional<NodeId> find(std::string_view name) const;

  /// Why that name is none.
  [[nodiscard]] std::string refusal(std::string_view name) const;

 private:
  std::map<std::string, NodeId, std::less<>> ids_;
  std::vector<std::string> names_;
};

}  // namespace gapsim
