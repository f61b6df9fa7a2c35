// The checker's reductions and diagrams, judged by a slow search of the model as it is defined.
#include <fmt/format.h>

#include <deque>
#include <map>
#include <set>

#include "catch.hpp"
#include "check/message_passing.hpp"
#include "gapsim/node/rules/k_state.hpp"
#include "states/states.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

/// The number of states, or of events to the first failure.
std::size_t search_plainly(const Algorithm& algorithm, const Messaging& messaging) {
  const UntimedModel model{&algorithm, messaging};
  std::set<Snapshot> seen{calm_snapshot(algorithm.topology(), legitimate_configuration(algorithm))};
  for (std::deque<std::pair<Snapshot, std::size_t>> queue{{*seen.begin(), 0}}; !queue.empty();
       queue.pop_front()) {
    const auto& [world, events] = queue.front();
    NodeId holders = 0;
    for (NodeId id = 0; id < algorithm.n(); ++id)
      holders += static_cast<NodeId>(algorithm.evaluate(world.view(algorithm.topology(), id)).tokens != 0);
    if (!algorithm.declared().holders.allow(holders)) return events;
    for (const Snapshot& next : model.successors(world)) {
      if (seen.insert(next).second) queue.emplace_back(next, events + 1);
    }
  }
  return seen.size();
}

/// Every node holds a token here, so the search runs to its end.
struct Unfailing : Algorithm {
  explicit Unfailing(const Setting& setting)
      : Algorithm(setting, {.variables = {{"x", setting.k}},
                            .rules = {""},
                            .tokens = {"T"},
                            .holders = {1, 9},
                            .reads = Reads::left}) {}
  [[nodiscard]] Evaluation evaluate(const View& view) const override {
    return {rule_if(node::k_state::guard(view.id, view.left(), view.self), 1), 1};
  }
  [[nodiscard]] State apply(Rule /*rule*/, const View& view) const override {
    return node::k_state::command(view.id, view.left(), k());
  }
  [[nodiscard]] State legitimate_start(NodeId id) const override { return id % k(); }
};

TEST_CASE("merging clean links changes neither the count nor the shortest failure", "[threads]") {
  const bool with_hold = GENERATE(false, true);
  for (const Setting& ring : {Setting{3, 2}, Setting{3, 3}, Setting{4, 2}}) {
    CHECK(check_message_passing(Unfailing(ring), {with_hold}, {.threads = 2}).states ==
          search_plainly(Unfailing(ring), {with_hold}));
  }
  for (const char* name : {"dijkstra-k-twin", "dijkstra-3", "dijkstra-4"}) {
    const auto algorithm = algorithm_of(name, 4);
    CHECK(check_message_passing(*algorithm, {with_hold}).counterexample.value().events.size() ==
          search_plainly(*algorithm, {with_hold}));
  }
}

TEST_CASE("links that hold two messages have the states and the shortest failures of the plain model") {
  const Messaging messaging{GENERATE(false, true), 2, GENERATE(Order::fifo, Order::any, Order::newest)};
  CAPTURE(messaging.with_hold, messaging.order);
  CHECK(check_message_passing(Unfailing({3, 2}), messaging).states ==
        search_plainly(Unfailing({3, 2}), messaging));
  for (const char* name : {"dijkstra-k-twin", "herman"}) {
    const auto algorithm = algorithm_of(name, 3);
    CHECK(check_message_passing(*algorithm, messaging).counterexample.value().events.size() ==
          search_plainly(*algorithm, messaging));
  }
}

/// The states and caches that reads and rules lead to.
std::size_t count_read_write_states(const Algorithm& algorithm) {
  const Topology& topology = algorithm.topology();
  const UntimedModel model{&algorithm, {.with_hold = true}};
  std::set<Snapshot> seen;
  for (std::vector open{calm_snapshot(topology, legitimate_configuration(algorithm))}; !open.empty();) {
    const Snapshot world = open.back();
    open.pop_back();
    if (!seen.insert(world).second) continue;
    for (NodeId id = 0; id < algorithm.n(); ++id)
      std::ranges::copy(model.after_rule(world, id), std::back_inserter(open));
    topology.for_each_link([&](LinkId link) {
      open.emplace_back(world).caches[topology.reverse(link)] = world.states[topology.sender(link)];
    });
  }
  return seen.size();
}

TEST_CASE("with no room on the links, the states are those of read/write atomicity") {
  for (const Setting& ring : {Setting{3, 2}, Setting{3, 3}, Setting{4, 3}}) {
    CHECK(check_message_passing(Unfailing(ring), {.with_hold = true, .capacity = 0}).states ==
          count_read_write_states(Unfailing(ring)));
  }
}

/// Every state of a model with one message a link, by number.
class WholeGraph {
 public:
  explicit WholeGraph(const Algorithm& algorithm) : model_{&algorithm, {}} {
    std::vector<Snapshot> worlds{calm_snapshot(algorithm.topology(), Configuration(algorithm.n()))};
    const auto vary = [&](NodeId owner, const auto& set, bool may_stay = false) {
      for (const Snapshot& world : may_stay ? std::vector(worlds) : std::exchange(worlds, {})) {
        for (std::uint64_t index = 0; index < state_count(algorithm, owner); ++index)
          set(worlds.emplace_back(world), nth_state(algorithm, owner, index));
      }
    };
    for (NodeId id = 0; id < algorithm.n(); ++id)
      vary(id, [&](Snapshot& world, State state) { world.states[id] = state; });
    model_.algorithm->topology().for_each_link([&](LinkId link) {
      const NodeId sender = model_.algorithm->topology().sender(link);
      vary(sender, [&](Snapshot& world, State state) {
        world.caches[model_.algorithm->topology().reverse(link)] = state;
      });
      vary(
          sender, [&](Snapshot& world, State state) { world.links[link] = {state}; }, true);
    });
    for (const Snapshot& world : worlds) numbers_.emplace(world, numbers_.size());
    before_.resize(worlds.size());
    for (const auto& [world, number] : numbers_) {
      for (const Snapshot& next : model_.successors(world)) before_[numbers_.at(next)].push_back(number);
    }
  }

  using Set = std::vector<bool>;

  [[nodiscard]] Set good() const {
    std::vector<Snapshot> open;
    for (const auto& entry : numbers_) {
      const Snapshot& world = entry.first;
      bool calm = is_legitimate(*model_.algorithm, world.states);
      model_.algorithm->topology().for_each_link([&](LinkId link) {
        calm &= world.links[link].empty() && world.caches[model_.algorithm->topology().reverse(link)] ==
                                                 world.states[model_.algorithm->topology().sender(link)];
      });
      if (calm) open.push_back(world);
    }
    Set seen(numbers_.size());
    while (!open.empty()) {
      const Snapshot world = open.back();
      open.pop_back();
      if (!seen[numbers_.at(world)]) std::ranges::copy(model_.successors(world), std::back_inserter(open));
      seen[numbers_.at(world)] = true;
    }
    return seen;
  }

  [[nodiscard]] Set leading_to(Set target, const Set& within) const {
    std::vector<std::size_t> open;
    for (std::size_t number = 0; number < target.size(); ++number) {
      if (target[number]) open.push_back(number);
    }
    for (std::size_t place = 0; place < open.size(); ++place) {
      for (const std::size_t earlier : before_[open[place]]) {
        if (within[earlier] && !target[earlier]) target[open.emplace_back(earlier)] = true;
      }
    }
    return target;
  }

  [[nodiscard]] bool has_fair_run(Set within) const {
    for (Set known; known != within;) {
      known = within;
      model_.algorithm->topology().for_each_link([&](LinkId link) {
        Set delivering(within.size());
        for (const auto& [world, number] : numbers_) {
          delivering[number] = within[number] && std::ranges::any_of(model_.after_deliveries(world, link),
                                                                     [&](const Snapshot& next) {
                                                                       return within[numbers_.at(next)];
                                                                     });
        }
        within = leading_to(delivering, within);
      });
    }
    return std::ranges::count(within, true) > 0;
  }

 private:
  UntimedModel model_;
  std::map<Snapshot, std::size_t> numbers_;
  std::vector<std::vector<std::size_t>> before_;
};

TEST_CASE("the answers for every start are those of the plain model") {
  const auto [name, n, topology] = GENERATE(table<const char*, NodeId, const char*>({{"dijkstra-k", 3, "ring"},
                                                                                     {"herman", 3, "ring"},
                                                                                     {"colouring", 2, "line"},
                                                                                     {"bfs-tree", 2, "line"},
                                                                                     {"matching", 2, "line"},
                                                                                     {"unison", 2, "line"}}));
  CAPTURE(name);
  const auto algorithm =
      scenario_of(
          fmt::format(R"({{"algorithm": "{}", "nodes": {}, "k": 2, "topology": "{}", "duration": "1s"}})", name,
                      n, topology))
          .algorithm;
  const WholeGraph graph(*algorithm);
  WholeGraph::Set states = graph.good();
  const WholeGraph::Set all(states.size(), true);
  const EveryStartResult result = check_every_start(*algorithm, {});
  CHECK(result.states == Approx(static_cast<double>(all.size())));
  CHECK(result.probability_one == (graph.leading_to(states, all) == all));
  states.flip();
  CHECK(result.convergence == !graph.has_fair_run(states));
}

}  // namespace
}  // namespace gapsim::test
