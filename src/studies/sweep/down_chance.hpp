// The chance that recurring crashes have all nodes of some zone down at one moment.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "laws/scenario.hpp"

namespace gapsim {

/// Bounds on a share of time, or a chance. They differ only where it was not worked out exactly.
struct ShareBounds {
  double at_least = 0;
  double at_most = 0;
};

/// How long a real node takes to see.
using WakeUp = std::function<Time(NodeId)>;

/// Real nodes, in rising order.
using NodeList = std::vector<NodeId>;

/// A node counts as down until it has woken.
class DownChance {
 public:
  DownChance(const TimedScenario& scenario, const WakeUp& wake_up);

  /// The nodes of each. Without zones there is one, with every node.
  [[nodiscard]] std::span<const NodeList> zones() const { return zones_; }

  /// The nodes in `down` are so for certain. About `steps` nodes are looked at to allow for zones that overlap;
  /// with too few, the bounds are wider.
  [[nodiscard]] ShareBounds at(Time now, const std::set<NodeId>& down, std::int64_t steps) const;

 private:
  class Moment;

  /// How many crashes of one kind to expect in force. They begin as a Poisson process.
  struct Expected {
    double passing = 0;
    double deaths_a_second = 0;

    void add(const Expected& other);
    [[nodiscard]] double chance_of_any(Time now) const;
  };

  void add_crash(const NodeList& nodes, const FaultLaw& law, double a_second, const WakeUp& wake_up);
  void add_cause(const NodeList& nodes, const Expected& expected);
  [[nodiscard]] bool fills_a_zone(const NodeList& nodes) const;
  void find_clusters();

  std::vector<NodeList> zones_;
  std::vector<std::vector<std::size_t>> zones_that_begin_with_;  ///< By node.

  // The causes are independent of each other.
  Expected whole_zones_;                             ///< Each of these is enough on its own.
  std::vector<Expected> alone_;                      ///< By node.
  std::vector<Expected> groups_;                     ///< Each affects several nodes together.
  std::vector<std::vector<std::size_t>> groups_of_;  ///< By node.

  /// The zones again, partitioned so that no two parts share a node or a group.
  std::map<std::size_t, std::vector<NodeList>> clusters_;
};

}  // namespace gapsim
