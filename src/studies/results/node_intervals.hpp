#pragma once

#include "laws/scenario.hpp"
#include "monitor/findings.hpp"

namespace gapsim {

/// A maximal interval in which a node is down, is waking, or has a neighbour that is absent.
struct NodeInterval {
  enum class Kind : std::uint8_t { down, waking, misses_neighbour };

  NodeId node = 0;
  Kind kind = Kind::down;
  Time from{};
  Time to{};
  std::optional<NodeId> neighbour;
};

inline constexpr std::array<std::string_view, 3> interval_names{"down", "waking", "misses a neighbour"};

/// Tells of each interval as it ends.
class NodeIntervals : public Observer {
 public:
  explicit NodeIntervals(const TimedScenario& scenario);

  static bool can_have_any(const TimedScenario& scenario) { return scenario.is_faulty() || scenario.timeout; }

  void on_cache_update(const CacheUpdate& update, const View& view) override;
  void on_fault_effect(const FaultEffect& effect, const View& view) override;
  void on_tokens(Time now, NodeId node, TokenSet tokens) override;
  void on_end(Time end) override;

 private:
  virtual void add(const NodeInterval& interval) = 0;

  /// Begins or ends one, and keeps its beginning in `since`.
  void follow(Time& since, bool lasts, NodeInterval interval);
  void follow_cache(Time now, NodeId node, Port port, bool is_absent);

  const TimedScenario* scenario_;
  const Algorithm* algorithm_;
  std::vector<Time> down_since_;
  std::vector<Time> holding_since_;
  std::vector<Time> absent_since_;  ///< By cache. Empty without a time-out.
};

}  // namespace gapsim
