#pragma once

#include <random>
#include <string>

#include "monitor/findings.hpp"
#include "scenario/read_scenario.hpp"

namespace gapsim::test {

using namespace std::chrono_literals;

TimedScenario scenario_of(const std::string& json);

std::shared_ptr<const Algorithm> algorithm_of(std::string_view name, NodeId n, std::uint64_t k = 0);

/// The names of the built-in algorithms whose states fit one word, in the catalogue's order.
std::vector<std::string_view> narrow_built_ins();

/// `0.0.1 0.0.0 0.0.0`.
Configuration states_of(const Algorithm& algorithm, const std::string& text);

/// A small scenario that draws on every key. Times are often a few nanoseconds, so that ties are common.
std::string random_scenario(std::uint64_t seed);

/// The same with time-outs, baton, blank restarts, quiet waking and harvests.
std::string random_changing_scenario(std::uint64_t seed);

/// The same with a radio, or without one but with drift and back-off.
std::string random_radio_scenario(std::uint64_t seed);

/// Any of those with zones, and often with rota.
std::string random_zoned_scenario(std::uint64_t seed);

/// How many scenarios a property test draws: GAPSIM_CASES, or else the quick number given.
std::uint64_t cases(std::uint64_t quick);

struct DeafSink : ChangeSink {
  void on(const CacheUpdate& /*change*/) override {}
  void on(const Repeat& /*change*/) override {}
  void on(const Move& /*change*/) override {}
  void on(const NewCharge& /*change*/) override {}
  void on(const FaultEffect& /*change*/) override {}
  void on(const CacheFault& /*change*/) override {}
  void on(const Backlog& /*change*/) override {}
};

/// All that observers are told, as text that a failed comparison can show.
struct Log final : Observer {
  void on_counts(Time from, const Counts& counts) override;
  void on_gap(const Gap& gap) override;

  std::string counts_text;
  std::vector<Gap> gaps;
};

std::string row_of(Time from, const Counts& counts);

}  // namespace gapsim::test
