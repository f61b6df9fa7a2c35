#pragma once

#include <set>

#include "figures/lanes.hpp"
#include "report/holding_list.hpp"
#include "results/holdings.hpp"
#include "results/time_windows.hpp"
#include "scenario/json.hpp"

namespace gapsim {

/// What a report knows of the whole of a run, in a space that does not grow with it.
class Overview final : public Observer {
 public:
  /// The page has room for so much, and `runs` share it.
  Overview(const TimedScenario& scenario, std::span<const ZoneTimes> zones, std::size_t runs);

  [[nodiscard]] const Lanes& lanes() const { return lanes_; }

  void on_counts(Time from, const Counts& counts) override;
  void on_tokens(Time from, NodeId node, TokenSet tokens) override;
  void on_state(Time from, NodeId node, State state) override { holdings_.on_state(from, node, state); }

  void on_end(Time end) override;
  void on_waking(const Gap& interval) override;
  void on_blind_zone(const BlindInterval& interval) override;

  /// What the calls above come to, for a caller that has tables and no run.
  void add(const Holding& holding);
  void add_level(Window when, NodeId level);
  void note_holding(Time from, NodeId node, bool holds);

  [[nodiscard]] const HoldingList& holdings() const { return listed_; }

  /// The keys `overview` and `holding`.
  [[nodiscard]] Json json() const;

 private:
  void add_shares(std::size_t lane, unsigned token, Window when);

  const Algorithm* algorithm_;
  NodeId nodes_;
  std::size_t tokens_;
  Lanes lanes_;

  Columns columns_;
  std::vector<std::vector<double>> shares_;  ///< By lane and token, then by column. A heading has blind time.
  std::vector<HolderSpread> holders_;
  std::set<std::size_t> waking_;  ///< The columns with blind time from waking.
  Holdings holdings_;
  HoldingList listed_;
  Time counted_until_{};
  NodeId holders_now_ = 0;
  std::vector<Time> held_;  ///< By node. A holding under way has its start taken off, and its end to come.
  std::vector<bool> holds_;
};

}  // namespace gapsim
