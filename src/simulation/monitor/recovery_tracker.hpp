#pragma once

#include <map>
#include <set>

#include "monitor/findings.hpp"
#include "monitor/global_state.hpp"

namespace gapsim {

/// Follows each fault from its onset until the ring has recovered from it.
class RecoveryTracker {
 public:
  RecoveryTracker(const Algorithm& algorithm, std::span<const FaultLaw> faults, Seed seed,
                  std::span<Observer* const> observers, bool judges_live)
      : algorithm_(&algorithm),
        topology_(&algorithm.topology()),
        faults_(faults),
        seed_(seed),
        observers_(observers),
        judges_live_(judges_live),
        latest_(faults.size(), {never, never}) {}

  void on_move(NodeId id);
  void on_delivery(LinkId link) { cut_off_.erase(link); }
  void on_garbled(Time now, LinkId link) {
    begin({.at = now, .what = Corrupts::messages, .targets = {algorithm_->real_ends(link).first}});
  }

  /// Call before the state takes the effect in. True if it ends stabilization.
  bool on_fault(const FaultEffect& effect, const GlobalState& state);

  [[nodiscard]] bool is_outage(const FaultEffect& effect) const {
    return faults_[effect.fault].fault.kind == FaultKind::outage;
  }

  /// The ring is stabilized at the end of this instant.
  void on_stabilized(Time now, bool blind);

  /// An outage has kept the cache that this link feeds from hearing of its sender's state.
  [[nodiscard]] bool is_cut_off(LinkId link) const { return cut_off_.contains(link); }
  [[nodiscard]] bool any_cut_off() const { return !cut_off_.empty(); }

  [[nodiscard]] const Recoveries& recoveries() const { return recoveries_; }
  [[nodiscard]] bool awaits_recovery() const { return recoveries_.recovered < recoveries_.faults; }

 private:
  /// Faults that await recovery, as totals: there may be no bound on their number.
  struct Waiting {
    std::uint64_t count = 0;
    Wide since_ns = 0;
    Time earliest = never;

    void add(Time since);
  };

  /// The one that begins with this effect.
  Fault occurrence_of(const FaultEffect& effect);

  void begin(const Fault& fault);
  void end(Time now, std::optional<NodeId> recharged);
  void recover(RecoveryFrom what, Time now);

  const Algorithm* algorithm_;
  const Topology* topology_;
  std::span<const FaultLaw> faults_;
  Seed seed_;
  std::map<std::uint32_t, Occurrences> drawn_;  ///< The latest of each fault that has occurred.
  std::span<Observer* const> observers_;
  bool judges_live_;                         ///< An outage then ends stabilization, as other faults do.
  std::vector<std::array<Time, 2>> latest_;  ///< When each fault last ended and last began.
  std::multiset<LinkId> out_;
  std::set<LinkId> cut_off_;
  Waiting node_faults_;  ///< Corruptions and crashes.
  Waiting outages_;      ///< Those that are over.
  Recoveries recoveries_;
  bool is_unsettled_ = false;  ///< By the end of a fault.
};

}  // namespace gapsim
