// What the monitor finds.
#pragma once

#include <numeric>

#include "laws/scenario.hpp"
#include "monitor/changes.hpp"
#include "states/ending.hpp"
#include "states/property.hpp"

namespace gapsim {

enum class Cause : std::uint8_t {
  token_in_flight,
  message_lost,
  stale_acknowledgement,
  stale_cache,
  not_stabilized,
  fault,
  unsafe,
  waking,
  collision,
  holders_elsewhere
};

inline constexpr std::array<std::string_view, 10> cause_names{
    "token in flight",  "message lost",   "stale acknowledgement",
    "stale cache",      "not stabilized", "fault",
    "unsafe",           "waking",         "collision",
    "holders elsewhere"};

constexpr std::string_view name_of(Cause cause) { return cause_names.at(static_cast<std::size_t>(cause)); }

/// A maximal interval in which some zone has no holder. With the cause `unsafe` it is one in which some node is
/// not safe, and with `waking` one in which all have holders, but in some zone none of them sees yet.
struct Gap {
  Time from{};
  Time to{};
  std::optional<NodeId> last_holder;  ///< Nothing if the run starts in the gap.
  std::optional<NodeId> next_holder;  ///< Nothing if it ends there.
  Cause cause = Cause::token_in_flight;
  std::vector<ZoneId> zones{};  ///< If zones are given, those that had no holder in some part of it.

  [[nodiscard]] Time duration() const { return to - from; }
  [[nodiscard]] bool has_no_holder() const { return cause != Cause::unsafe && cause != Cause::waking; }
  bool operator==(const Gap&) const = default;
};

/// A maximal interval in which no node of one zone sees.
struct BlindInterval {
  ZoneId zone = 0;
  Time from{};
  Time to{};
};

struct ZoneTimes {
  Time gap{};
  Time blind{};
  Time longest_blind{};

  bool operator==(const ZoneTimes&) const = default;
};

/// Time spent in each kind of violation.
struct ViolationTimes {
  std::array<Time, violations.size()> times{};

  Time& operator[](Violation violation) { return times.at(static_cast<std::size_t>(violation)); }
  Time operator[](Violation violation) const { return times.at(static_cast<std::size_t>(violation)); }
  bool operator==(const ViolationTimes&) const = default;
};

enum class Verdict : std::uint8_t { held, violated, not_stabilized, stalled, recovered };

inline constexpr std::array<std::string_view, 5> verdict_names{"held", "violated", "not-stabilized", "stalled",
                                                               "recovered"};

constexpr std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

/// Every outage that is over, or every other fault so far; or on the live network, every fault so far.
enum class RecoveryFrom : std::uint8_t { outages, node_faults, all };

struct Recoveries {
  std::uint64_t faults = 0;
  std::uint64_t recovered = 0;
  Wide total_ns = 0;
  Time longest{};
  Time under_way{};  ///< How long the network had been recovering when the run ended.
};

/// Whether the token stood still for far longer than the hold and the timer account for. A ring that stands
/// still has no gap, which is then no success.
struct Stalls {
  bool at_all = false;
  bool outside_faults = false;  ///< Even without the time of the faults that it recovered from.
  bool at_the_end = false;
};

/// What faults have left of the network when a run ends. The nodes are real ones, in rising order.
struct Survival {
  std::vector<NodeId> dead;  ///< Permanently down.
  std::vector<NodeId> down;  ///< Still to come back, or to join.

  /// The sizes of the connected parts of the nodes that are up, the largest first. Empty if no fault lasts.
  std::vector<NodeId> pieces;
};

/// Sums from the start of a run up to some time. Their differences make a rough timeline, at no cost to the
/// run.
struct Tally {
  Wide holder_ns = 0;  ///< Each holder's time.
  Time failing{};      ///< With no holder, waking or unsafe. Where these overlap, each counts.
  Time stale{};        ///< With some cache stale. It is kept only where there are no tokens.
};

struct Summary {
  Time duration{};
  std::optional<Time> stabilized_at;
  bool ends_stabilized = false;
  std::optional<Time> in_bounds_since;
  Time stabilized_time{};
  ViolationTimes overall;
  ViolationTimes while_stabilized;
  ViolationTimes broken;  ///< The part of that which the algorithm had ruled out.
  std::optional<Time> safe_since = Time{};
  std::vector<Time> holder_time;  ///< By number of holders.
  Time with_fewer_holders{};      ///< Than the algorithm asks for, in some zone. Gaps count too.
  std::vector<ZoneTimes> zones;   ///< If zones are given, and there are tokens.
  std::uint64_t gap_count = 0;
  std::uint64_t gap_count_stabilized = 0;
  std::array<std::uint64_t, cause_names.size()> gaps_by_cause{};
  std::optional<Gap> longest_gap;
  std::uint64_t moves = 0;
  std::uint64_t moves_with_choice = 0;  ///< Several rules were enabled, and the first ran.
  Time longest_idle{};                  ///< Without a move,
  Time idle_from{};                     ///< and since when.
  Traffic traffic;
  Recoveries recoveries;
  Survival survival;
  Stalls stalls;
  Time blind{};                          ///< In gaps or from waking, if the algorithm promises a holder.
  Time waking{};                         ///< Of that, with a holder;
  Time waking_stabilized{};              ///< and of that, while stabilized.
  bool failed_while_recovering = false;  ///< It was blind or unsafe then.
  std::vector<DeviceUse> devices;
  std::vector<ChargeSample> charges;
  std::uint64_t false_timeouts = 0;
  std::uint64_t handovers = 0;  ///< Moves that waited for the hold. Counted only with a time-out.
  std::vector<std::vector<NodeId>> never_met;  ///< The real nodes, for each condition that should recur.
  Ending ending;
  std::vector<Tally> tallies;  ///< At each of the times that were asked for.
  std::uint64_t fingerprint = 0;
  ShortcutsTaken shortcuts;

  [[nodiscard]] std::ptrdiff_t fewest_holders() const {
    return std::ranges::find_if(holder_time, &Time::count) - holder_time.begin();
  }
  [[nodiscard]] std::ptrdiff_t most_holders() const {
    return holder_time.rend() - std::ranges::find_if(holder_time.rbegin(), holder_time.rend(), &Time::count) -
           1;
  }

  /// The one that was blind for longest, if any was.
  [[nodiscard]] std::optional<ZoneId> worst_zone() const {
    const auto worst = std::ranges::max_element(zones, {}, &ZoneTimes::blind);
    if (worst == zones.end() || worst->blind == Time{}) return std::nullopt;
    return static_cast<ZoneId>(worst - zones.begin());
  }

  [[nodiscard]] Verdict verdict() const {
    if (broken != ViolationTimes{} || waking_stabilized > Time{}) return Verdict::violated;
    if (stalls.outside_faults) return Verdict::stalled;
    if (!ends_stabilized || recoveries.recovered < recoveries.faults) return Verdict::not_stabilized;
    return failed_while_recovering ? Verdict::recovered : Verdict::held;
  }
};

/// What a caller may ask of a monitor beside its summary.
struct MonitorOptions {
  std::vector<Time> tally_at;  ///< Rising, and none beyond the run's end.
  bool throws_once_stabilized = false;
  std::vector<Shortcut> without;  ///< The native engine takes its fast paths from the monitor.
};

/// Follows a run. Counts, tokens and gaps tell of each instant's outcome only, never of what lasted no time.
/// They speak of real nodes; changes and messages speak of stops.
class Observer : public MessageSink {
 public:
  /// Each with the node's view after it.
  virtual void on_cache_update(const CacheUpdate& /*update*/, const View& /*view*/) {}
  virtual void on_move(const Move& /*move*/, const View& /*view*/) {}
  virtual void on_new_charge(const NewCharge& /*change*/, const View& /*view*/) {}
  virtual void on_fault_effect(const FaultEffect& /*effect*/, const View& /*view*/) {}

  /// At time 0, and whenever a count changes.
  virtual void on_counts(Time /*from*/, const Counts& /*counts*/) {}
  virtual void on_tokens(Time /*from*/, NodeId /*node*/, TokenSet /*tokens*/) {}
  virtual void on_gap(const Gap& /*gap*/) {}
  virtual void on_unsafe(const Gap& /*interval*/) {}
  virtual void on_waking(const Gap& /*interval*/) {}

  /// Only if zones are given. It may come long after the interval, but those of one zone come in order.
  virtual void on_blind_zone(const BlindInterval& /*interval*/) {}

  /// Blind time as it passes, from gaps and from waking.
  virtual void on_blind_time(Time /*length*/) {}

  /// In place of on_tokens(), for an algorithm that has none.
  virtual void on_state(Time /*from*/, NodeId /*node*/, State /*state*/) {}

  virtual void on_fault(const Fault& /*fault*/) {}

  /// A crash or an outage is over, or this node's battery has charged again.
  virtual void on_fault_end(Time /*now*/, std::optional<NodeId> /*recharged*/) {}

  virtual void on_recovery(Time /*now*/, RecoveryFrom /*what*/) {}
  virtual void on_end(Time /*end*/) {}
};

}  // namespace gapsim
