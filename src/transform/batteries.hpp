#pragma once

#include "transform/link.hpp"

namespace gapsim {

/// The nodes' batteries. One is empty from the first nanosecond before which its whole charge was drawn.
///
/// Quiet links send unseen, so the charge is not followed message by message. It is looked at now and then, and
/// each look sets the next to a time before which the battery cannot be empty. Looks change nothing until one
/// finds it so, and that moment is therefore the same however an engine spaces them.
///
/// The functions take stops. All stops of a real node share its battery.
class Batteries {
 public:
  /// The scenario must have a device.
  Batteries(const TimedScenario& scenario, std::span<Link> links);

  [[nodiscard]] Time next_look(NodeId stop) const {
    return ran_out_[stop] ? never : batteries_[algorithm_->real_node(stop)].next_look;
  }

  /// Comes first in a stop's instant. It is true once for each stop of a node, all in one instant.
  bool runs_out(NodeId stop, Time now);

  /// These tell of all that a look could not foresee. Each may bring some node's next look forward.
  void note_awake(NodeId stop, Time now, bool awake);
  void note_sends(NodeId stop, Time now);
  void note_landing(LinkId link, Time now);

  /// A link that frees in this instant forgets the message that is arriving. So any look that its receiver has
  /// due must come before the end of the sender's turn.
  void look_at_receivers(NodeId stop, Time now);

  /// A message has reached a node that is down, and cost it nothing.
  void note_missed(NodeId stop) { ++batteries_[algorithm_->real_node(stop)].missed; }

  /// The stops whose next look has come forward since the last call.
  std::vector<NodeId> take_hurried() { return std::exchange(hurried_, {}); }

  /// Up to, but not including, this time.
  DeviceUse use_of(NodeId node, Time now);

 private:
  struct Battery {
    Time next_look{};
    Time awake{};  ///< Up to `changed_at`.
    Time changed_at{};
    NodeId stops_awake = 0;
    std::uint64_t missed = 0;
    std::optional<Time> empty_at;
    double spare_joules = 0;  ///< What unforeseen messages may cost before the next look.
    bool is_low = false;      ///< The next look counts on the node staying awake or asleep.
  };

  /// Calls `visit(link, joules)` for each link out of or into the node, with the most that a send on it costs.
  template <class Visit>
  void for_each_cost(NodeId node, const Visit& visit) const;

  bool is_empty(NodeId stop, Time now);
  void plan_look(NodeId node, Time now, Wide zeptojoules_left);
  [[nodiscard]] Time next_draw_on_low_battery(NodeId node, Time now, Wide zeptojoules_left) const;
  void spend(NodeId node, Time now, double joules);
  void hurry(NodeId node, Time now);

  const TimedScenario* scenario_;
  const Algorithm* algorithm_;
  Device device_;
  std::span<Link> links_;
  std::vector<Battery> batteries_;
  std::vector<bool> awake_;  ///< These two by stop.
  std::vector<bool> ran_out_;
  std::vector<NodeId> hurried_;
};

}  // namespace gapsim
