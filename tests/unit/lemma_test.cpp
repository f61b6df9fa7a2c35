#include "catch.hpp"
#include "check/configuration_graph.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

TEST_CASE("the paper's Lemma 5: at most 3n steps pass without rule 2 or 4", "[lemma]") {
  const NodeId n = GENERATE(3U, 4U);
  const auto ssrmin = algorithm_of("ssrmin", n);
  const ConfigurationGraph space(*ssrmin, Daemon::distributed, default_memory_limit(), [](double) {});
  std::vector<int> longest(space.size(), -1);
  // Those two rules, and no others, change an x.
  const auto counters = [&](ConfigurationGraph::Index index) {
    Configuration states = space.configuration(index);
    for (State& state : states) state /= 4;
    return states;
  };
  const std::function<int(ConfigurationGraph::Index, NodeId)> from = [&](ConfigurationGraph::Index index,
                                                                         NodeId depth) {
    if (depth > 3 * n) FAIL("the path is too long, or a loop");
    if (longest[index] >= 0) return longest[index];
    std::vector<ConfigurationGraph::Index> successors;
    ConfigurationGraph::Part(space).add_successors(index, successors);
    int most = 0;
    for (const ConfigurationGraph::Index to : successors) {
      if (counters(to) == counters(index)) most = std::max(most, 1 + from(to, depth + 1));
    }
    return longest[index] = most;
  };
  int most = 0;
  for (ConfigurationGraph::Index index = 0; index < space.size(); ++index)
    most = std::max(most, from(index, 0));
  CHECK(most <= static_cast<int>(3 * n));
  CHECK(most >= static_cast<int>(n));
}

}  // namespace
}  // namespace gapsim::test
