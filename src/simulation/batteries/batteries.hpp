#pragma once

#include "links/links.hpp"
#include "monitor/changes.hpp"

namespace gapsim {

/// The nodes' batteries. One is empty from the first nanosecond before which its whole charge was drawn.
///
/// Quiet links send unseen, so the charge is not followed message by message. It is looked at now and then, and
/// each look sets the next to a time before which the battery cannot be empty. Looks change nothing until one
/// finds it so, and that moment is therefore the same however an engine spaces them.
///
/// The lowest charge is found in the same way. While a battery charges, each message makes a dip, so a look is
/// then set before any dip could be the lowest so far.
///
/// A harvest is capped at the capacity whenever the node's power or the harvest changes, or messages come back
/// after a fault. Messages in between are paid from the surplus.
///
/// The functions take stops. All stops of a real node share its battery. A node on mains is never looked at.
class Batteries {
 public:
  Batteries(const TimedScenario& scenario, Links& links, bool with_samples);

  [[nodiscard]] Time next_look(NodeId stop) const {
    const Battery& battery = batteries_[algorithm_->real_node(stop)];
    return battery.is_empty == is_down_[stop] ? battery.next_look : battery.switched_at;
  }

  /// Comes first in a stop's instant. True if the stop goes down or comes back, which all stops of a node do in
  /// one instant.
  bool switches(NodeId stop, Time now);
  [[nodiscard]] bool is_down(NodeId stop) const { return is_down_[stop]; }

  /// What the stop reads of its battery. Call it after switches(), and with a radio
  /// before the node transmits. It leaves out all that happens in this instant, and changes no result.
  [[nodiscard]] Charge reading(NodeId stop, Time now);

  /// These tell of all that a look could not foresee. Each may bring some node's next look forward.
  void note_awake(NodeId stop, Time now, bool awake);
  void note_sends(NodeId stop, Time now);
  void note_landing(LinkId link, Time now);

  /// A fault at this stop begins or ends.
  void note_fault(NodeId stop, Time now, const FaultLaw& law, bool begins);

  /// A link that frees in this instant forgets the message that is arriving. So any look that its receiver has
  /// due must come before the end of the sender's turn.
  void look_at_receivers(NodeId stop, Time now);

  /// A message has reached a node that is down, and cost it nothing.
  void note_missed(NodeId stop, Time now);

  /// A radio's frames are all seen, so the links are not asked for them.
  void pay_for_frames(NodeId real_node, Time now, bool sent, bool received) {
    Meter& meter = meters_[real_node];
    meter.sent += sent ? 1 : 0;
    meter.received += received ? 1 : 0;
    // Whether a frame is received is as good as random, so no branch depends on it.
    const std::array receipt_joules{0.0, meter.receive_joules};
    spend(real_node, now, (sent ? meter.message_joules : 0) + receipt_joules[received ? 1 : 0]);
  }

  void prefetch_meter(NodeId real_node) const { prefetch(&meters_[real_node]); }

  [[nodiscard]] bool has_earlier_alarms() const { return !earlier_alarms_.empty(); }

  /// Adds the stops whose next look has come forward since the last call.
  void take_earlier_alarms(std::vector<NodeId>& stops) {
    stops.insert(stops.end(), earlier_alarms_.begin(), earlier_alarms_.end());
    earlier_alarms_.clear();
  }

  /// Call once, at the end.
  void add_totals(RunTotals& totals);

 private:
  __extension__ using Zeptojoules = __int128;

  /// All that a message touches, apart from the rest so that it stays in the processor's cache.
  struct Meter {
    double spare_joules = 0;  ///< What unforeseen messages may cost before the next look.
    double message_joules = 0;
    double receive_joules = 0;
    std::uint64_t sent = 0;  ///< These two only with a radio.
    std::uint64_t received = 0;
  };

  struct Battery {
    const Device* device = nullptr;
    Zeptojoules capacity = 0;
    Time next_look{};  ///< `never` on mains.
    Time awake{};      ///< Up to `changed_at`.
    Time changed_at{};
    NodeId stops_awake = 0;
    std::uint64_t missed = 0;
    Time last_missed_at = never;
    std::uint64_t missed_earlier = 0;  ///< Than that instant.
    bool is_low = false;               ///< The next look counts on the node staying awake or asleep.

    /// With the harvest up to `looked_at`. The charge is this less all that was drawn.
    Zeptojoules credit = 0;
    Time looked_at{};
    Zeptojoules sun_picowatts = 0;  ///< The harvest's step at `looked_at`, whether the node is there or not.
    Time sun_until{};
    Time cap_at = never;
    bool is_empty = false;
    Time switched_at{};
    int absences = 0;  ///< The node is not there while any such fault lasts.
    Time off_since = never;

    Zeptojoules lowest = 0;
    bool was_full_since_lowest = true;
    Zeptojoules a_year_before_the_end = 0;
    DeviceUse use;  ///< What cannot be worked out from the links.
    std::vector<ChargeSample> samples;
    double lowest_since_sample = 1;
  };

  /// Calls `visit(link, joules)` for each link out of or into the node, with the most that a send on it costs.
  template <class Visit>
  void for_each_cost(NodeId node, const Visit& visit) const;

  /// Up to, but not including, this time.
  DeviceUse use_of(NodeId node, Time now);
  void leave_out_instant(NodeId node, Time now, DeviceUse& use);
  static void add_harvest(Battery& battery, Time now);
  Zeptojoules charge_at(NodeId node, Time now);
  static void note_charge(Battery& battery, Zeptojoules charge);
  static Zeptojoules harvest_picowatts(const Battery& battery);
  static Zeptojoules net_picowatts(const Battery& battery);
  static double share_of(const Battery& battery, Zeptojoules charge);

  static void follow_power(Battery& battery, Time now);
  void cap_surplus(NodeId node, Time now);
  void take_sample(NodeId node, Time now, Zeptojoules charge);
  void look_if_due(NodeId node, Time now);
  void plan_look(NodeId node, Time now, Zeptojoules charge);
  [[nodiscard]] Time next_draw_on_low_battery(NodeId node, Time now, Zeptojoules left) const;
  void spend(NodeId node, Time now, double joules) {
    meters_[node].spare_joules -= joules;
    if (meters_[node].spare_joules < 0) [[unlikely]]
      bring_look_forward(node, now);
  }
  void bring_look_forward(NodeId node, Time now);

  const TimedScenario* scenario_;
  const Algorithm* algorithm_;
  Time last_year_begins_;  ///< Negative in a shorter run.
  Time sample_interval_;
  Links* links_;
  std::vector<Battery> batteries_;
  std::vector<Meter> meters_;
  std::vector<bool> awake_;  ///< These two by stop.
  std::vector<bool> is_down_;
  std::vector<NodeId> earlier_alarms_;
};

}  // namespace gapsim
