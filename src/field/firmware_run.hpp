// The simulated runs that test vectors come from.
#pragma once

#include "field/framing.hpp"
#include "gapsim/node/settings.hpp"

namespace gapsim {

using FrameBytes = std::vector<std::uint8_t>;

/// One call of the firmware, and what the simulated node did then.
struct VectorStep {
  enum class Call : std::uint8_t { boot, receive, wake };

  Time now{};
  Call call = Call::wake;
  std::uint32_t boot = 0;
  Charge charge = node::on_mains;
  FrameBytes received;

  node::Verdict verdict = node::Verdict::taken;
  std::vector<FrameBytes> sent;
  bool holds_token = false;
  Time next_alarm{};
};

struct TestVector {
  NodeId node = 0;                             ///< A real one.
  std::optional<node::Settings> other_timers;  ///< If they are not those of its firmware.
  std::vector<VectorStep> steps;
  RuleSet rules_run = 0;
};

/// Each real node's timers, by its own clock.
std::vector<node::Settings> firmware_timers(TimedScenario scenario);

/// From two runs of the simulator's nodes, on links that lose, reorder and damage frames, while nodes reboot
/// and batteries drain. One has the scenario's timers. The other has shorter ones, so that each runs out many
/// times.
std::vector<TestVector> test_vectors(const TimedScenario& scenario);

}  // namespace gapsim
