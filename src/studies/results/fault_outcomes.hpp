#pragma once

#include <utility>

#include "monitor/findings.hpp"

namespace gapsim {

struct FaultOutcome {
  Fault fault;
  std::optional<Time> recovery;  ///< From its start. Nothing if the run ended first.
  Time blind{};                  ///< Within that time, and on the live network also after its end.
};

/// Follows each fault until the network has recovered from it and from its end, or the run ends.
class FaultOutcomes : public Observer {
 public:
  void on_blind_time(Time length) override { blind_ += length; }
  void on_fault(const Fault& fault) override { open_.push_back({{fault}, blind_}); }

  void on_fault_end(Time now, std::optional<NodeId> recharged) override {
    for (auto& [outcome, blind_before] : open_) {
      Fault& fault = outcome.fault;
      if (fault.kind == FaultKind::empty && fault.length == never && fault.targets.front() == recharged)
        fault.length = now - fault.at;
      if (fault.at + fault.length == now && !blind_before) blind_before = blind_;
    }
  }

  void on_recovery(Time now, RecoveryFrom what) override {
    std::vector<Open> still_open;
    for (Open& open : open_) {
      const Fault& fault = open.outcome.fault;
      const bool is_over = fault.at + fault.length <= now;
      const bool recovers = what == RecoveryFrom::all ||
                            (fault.kind == FaultKind::outage ? what == RecoveryFrom::outages && is_over
                                                             : what == RecoveryFrom::node_faults);
      if (recovers) {
        stop_counting(open);
        open.outcome.recovery = open.outcome.recovery.value_or(now - fault.at);
      }
      const bool has_no_end = fault.length == never && fault.kind != FaultKind::empty;
      recovers && (is_over || has_no_end) ? add(open.outcome) : still_open.push_back(std::move(open));
    }
    open_ = std::move(still_open);
  }

  void on_end(Time /*end*/) override {
    for (Open& open : open_) {
      stop_counting(open);
      add(open.outcome);
    }
  }

 private:
  struct Open {
    FaultOutcome outcome;
    std::optional<Time> blind_before;  ///< While blind time counts as its own.
  };

  virtual void add(const FaultOutcome& outcome) = 0;

  void stop_counting(Open& open) const {
    open.outcome.blind += blind_ - std::exchange(open.blind_before, std::nullopt).value_or(blind_);
  }

  std::vector<Open> open_;
  Time blind_{};
};

}  // namespace gapsim
