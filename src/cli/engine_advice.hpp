#pragma once

#include <chrono>

#include "laws/scenario.hpp"

namespace gapsim::cli {

/// Times a run on SimGrid as it goes. If it will be long, this says once how soon the native engine would end.
class EngineAdvice {
 public:
  /// The scenario must outlive this, and suit the native engine.
  explicit EngineAdvice(const TimedScenario& scenario) : scenario_(&scenario) {}

  std::optional<std::string> update(double done);

 private:
  using Clock = std::chrono::steady_clock;

  const TimedScenario* scenario_;
  std::optional<Clock::time_point> first_report_;  ///< What came before it was setting up.
  double first_done_ = 0;
  bool has_spoken_ = false;
};

}  // namespace gapsim::cli
