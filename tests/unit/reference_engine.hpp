#pragma once

#include "laws/scenario.hpp"
#include "monitor/findings.hpp"
#include "transform/transform.hpp"

namespace gapsim::test {

/// Is called before an instant's stops are handled, and again after them and their links.
using Peek = std::function<void(Transform& transform, Time now, bool is_after)>;

/// Takes every node through every instant at which anything happens anywhere, with no queue and no fast path.
Summary run_on_reference_engine(const TimedScenario& scenario, const std::vector<Observer*>& observers,
                                const Peek& peek = {});

}  // namespace gapsim::test
