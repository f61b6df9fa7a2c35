#pragma once

#include <set>

#include "monitor/findings.hpp"

namespace gapsim {

/// Follows when each zone has a node that sees: a holder that has been awake for long enough. A holder at time
/// 0 has woken already. A change costs time only for the zones of its node.
class Sight {
 public:
  using OnWaking = std::function<void(const Gap&)>;
  using OnBlindZone = std::function<void(const BlindInterval&)>;

  /// Each function is told of an interval once it is over. The first is of those in which every zone has a
  /// holder, but in some zone none sees yet. The scenario must outlive this.
  Sight(const TimedScenario& scenario, OnWaking on_waking, OnBlindZone on_blind_zone = {});

  /// What a real node holds at the end of an instant.
  void set(Time now, NodeId node, bool holds);

  /// When every zone has a node that sees. It is `never` while some zone has no holder.
  [[nodiscard]] Time sees_from() const { return zones_by_sight_.rbegin()->first; }

  /// Within an instant, whether each zone of this node has a node that sees and still holds.
  [[nodiscard]] bool is_spared(Time now, NodeId node, const std::function<bool(NodeId)>& still_holds) const;

  [[nodiscard]] bool has_holder(ZoneId zone) const { return !watches_[zone].holders.empty(); }

  /// Lets time pass with no such change, and gives how much of it was blind from waking.
  Time pass(Time from, Time to);

  /// Call once, at the end of the run.
  std::vector<ZoneTimes> finish(Time end);

 private:
  struct Watch {
    std::set<std::pair<Time, NodeId>> holders;  ///< The first to see comes first.
    Time changed_at{};
    Time blind_since = never;
    ZoneTimes times;  ///< Up to `changed_at`, without an interval that is still open.

    [[nodiscard]] Time sees_from() const { return holders.empty() ? never : holders.begin()->first; }
  };

  void catch_up(ZoneId zone, Time now);
  void end_blindness(ZoneId zone, Time end);
  void end_waking();

  const TimedScenario* scenario_;
  std::shared_ptr<const Zones> zones_;
  OnWaking on_waking_;
  OnBlindZone on_blind_zone_;
  std::vector<Time> sees_from_;  ///< By node. It is `never` for one that sleeps.
  std::vector<Watch> watches_;   ///< By zone.
  std::set<std::pair<Time, ZoneId>> zones_by_sight_;
  std::optional<NodeId> let_go_;  ///< In this instant, and so left some zone unseen.
  std::optional<Gap> waking_;
};

}  // namespace gapsim
