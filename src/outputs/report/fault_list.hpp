#pragma once

#include "results/fault_outcomes.hpp"
#include "results/time_windows.hpp"
#include "scenario/json.hpp"

namespace gapsim {

/// A fault as the page lists it.
struct FaultRow {
  Window lasts;
  std::string kind;
  std::string target;
  std::optional<Time> recovery;
  std::optional<Time> blind;
};

/// In the order of time. A join comes at the time when it joins, and its recovery counts from then.
Json faults_json(const TimedScenario& scenario, std::vector<FaultRow> rows);

/// The faults of a run that took longest to recover from.
class FaultList final : public FaultOutcomes {
 public:
  FaultList(const TimedScenario& scenario, std::size_t most) : scenario_(&scenario), most_(most) {}

  /// The key `faults`, in the order of time.
  [[nodiscard]] Json json() const;

 private:
  void add(const FaultOutcome& outcome) override;
  [[nodiscard]] std::vector<FaultOutcome> worst() const;

  const TimedScenario* scenario_;
  std::size_t most_;
  std::vector<FaultOutcome> outcomes_;
};

}  // namespace gapsim
