#include "engines/native/wake_queue.hpp"

#include <random>

#include "../catch.hpp"

namespace gapsim::test {

namespace {

TEST_CASE("the queue gives the earliest time, and of those the lowest node") {
  const NodeId nodes = GENERATE(3U, 8U, 9U, 600U);
  WakeQueue queue(nodes);
  std::vector<Time> times(nodes, longest_time);
  std::mt19937_64 dice(nodes);
  for (int step = 0; step < 3000; ++step) {
    const auto node = static_cast<NodeId>(dice() % nodes);
    queue.set(node, times[node] = Time{dice() % 300});
    const auto least = std::ranges::min_element(times);
    REQUIRE(queue.earliest().time == *least);
    REQUIRE(queue.earliest().node == least - times.begin());
  }
}

}  // namespace

}  // namespace gapsim::test
