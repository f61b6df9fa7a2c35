#pragma once

#include "monitor/findings.hpp"

namespace gapsim {

struct FaultOutcome {
  Fault fault;
  std::optional<Time> recovery;  ///< From its start. Nothing if the run ended first.
  Time blind{};                  ///< Within that time.
};

/// Follows each fault until the network has recovered from it, or the run ends.
class FaultOutcomes : public Observer {
 public:
  void on_blind_time(Time length) override { blind_ += length; }

  void on_fault(const Fault& fault) override { open_.emplace_back(fault, blind_); }

  void on_recovery(Time now, RecoveryFrom what) override {
    const bool from_outages = what == RecoveryFrom::outages;
    std::erase_if(open_, [&](const std::pair<Fault, Time>& entry) {
      const auto& [fault, blind_before] = entry;
      const bool recovered =
          fault.kind == FaultKind::outage ? from_outages && fault.at + fault.length <= now : !from_outages;
      if (recovered) add({fault, now - fault.at, blind_ - blind_before});
      return recovered;
    });
  }

  void on_end(Time /*end*/) override {
    for (const auto& [fault, blind_before] : open_) add({fault, std::nullopt, blind_ - blind_before});
  }

 private:
  virtual void add(const FaultOutcome& outcome) = 0;

  std::vector<std::pair<Fault, Time>> open_;  ///< With the blind time before each.
  Time blind_{};
};

}  // namespace gapsim
