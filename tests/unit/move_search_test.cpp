// The interned model's reductions and the random walks, judged by a slow search of the model as it is defined.
#include "check/move_search.hpp"

#include <deque>
#include <map>
#include <set>

#include "catch.hpp"
#include "states/states.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

/// Its guards, actions, tokens and safety are drawn for each view. Every rule changes the state.
class DrawnAlgorithm final : public Algorithm {
 public:
  /// With `flaws` of 0 nothing can fail. Otherwise about one view in so many has no token, or is not safe.
  DrawnAlgorithm(const Setting& setting, const Declaration& declared, Seed seed, std::uint64_t flaws)
      : Algorithm(setting, declared), seed_(seed), flaws_(flaws) {}

  [[nodiscard]] Evaluation evaluate(const View& view) const override {
    const bool is_idle = flaws_ > 0 && drawn(view, 1) % std::min<std::uint64_t>(flaws_, 3) == 0;
    return {rule_if(drawn(view, 0) % 3 != 0, 1), token_if(!is_idle, 0)};
  }
  [[nodiscard]] State apply(Rule /*rule*/, const View& view) const override {
    return (view.self + 1 + drawn(view, 2) % (k() - 1)) % k();
  }
  [[nodiscard]] Outcomes outcomes(Rule rule, const View& view) const override {
    if (coins() == 0) return Algorithm::outcomes(rule, view);
    return {{0, view.self}, {0.5, apply(rule, view)}, {0.5, (view.self + 1) % k()}};
  }
  [[nodiscard]] bool is_safe(const View& view) const override {
    return flaws_ == 0 || drawn(view, 3) % flaws_ != 0;
  }
  [[nodiscard]] State legitimate_start(NodeId id) const override { return (id + 1) % k(); }

 private:
  [[nodiscard]] std::uint64_t drawn(const View& view, std::uint32_t topic) const {
    std::uint64_t number = view.id * 8 + view.self;
    for (Port port = 0; port < view.neighbours.size(); ++port)
      number = number * 8 + (topology().hears_on(port) ? view.neighbours[port] + 1 : 0);
    return Stream{seed_, topic}.block(number).first;
  }

  Seed seed_;
  std::uint64_t flaws_;
};

struct DrawnCheck {
  std::shared_ptr<const Algorithm> algorithm;
  Messaging messaging;
};

/// Small enough for the plain search: two nodes, three on a ring that goes one way, or three with few events.
DrawnCheck drawn_check(Seed seed, bool can_fail) {
  std::mt19937_64 random(seed);
  const auto below = [&](unsigned bound) { return static_cast<unsigned>(random() % bound); };
  const unsigned shape = below(5);
  const bool is_ring = shape == 0;
  const bool is_pair = shape > 1;
  Messaging messaging{.with_hold = below(2) == 0,
                      .capacity = is_pair ? 1 + below(2) : 1,
                      .order = static_cast<Order>(below(3)),
                      .timeouts = static_cast<Timeouts>(is_ring ? 0 : below(is_pair ? 3 : 2)),
                      .crashes = below(is_pair && below(2) == 0 ? 3 : 2),
                      .restart = static_cast<Comeback>(below(3)),
                      .moves = shape == 1 ? 1 + below(2) : 1 + below(5)};
  const std::vector<Edge> edges = is_pair ? std::vector<Edge>{{0, 1}} : std::vector<Edge>{{0, 1}, {1, 2}};
  const Setting setting{is_ring ? Topology(3) : Topology(is_pair ? 2 : 3, edges),
                        is_pair && messaging.capacity == 1 ? 3U : 2U};
  const Declaration declared{.variables = {{"x", setting.k}},
                             .rules = {""},
                             .coins = below(4) == 0 ? 1U : 0U,
                             .tokens = {"T"},
                             .holders = {can_fail ? below(3) : 0, 3},
                             .reads = is_ring ? Reads::left : Reads::neighbours,
                             .has_safe = below(2) == 0,
                             .may_rest = true,
                             .restart_clears_caches = below(2) == 0};
  return {std::make_shared<DrawnAlgorithm>(setting, declared, seed, can_fail ? 4 + below(30) : 0), messaging};
}

/// Every state within the bound, with the fewest moves that reach it.
std::map<Snapshot, std::uint64_t> reach_plainly(const UntimedModel& model) {
  std::map<Snapshot, std::uint64_t> reached;
  std::deque<std::pair<Snapshot, std::uint64_t>> queue{
      {calm_snapshot(model.algorithm->topology(), legitimate_configuration(*model.algorithm)), 0}};
  while (!queue.empty()) {
    const auto [world, moves] = queue.front();
    queue.pop_front();
    if (!reached.emplace(world, moves).second) continue;
    for (Snapshot& next : model.successors(world)) {
      if (next.states == world.states || next.down != world.down) {
        queue.emplace_front(std::move(next), moves);
      } else if (moves < model.messaging.moves) {
        queue.emplace_back(std::move(next), moves + 1);
      }
    }
  }
  return reached;
}

/// All that a failure can depend on.
Snapshot live_part(const Topology& topology, Snapshot world) {
  for (const NodeId id : world.down) {
    world.states[id] = absent;
    topology.for_each_port(id, [&](Port port) { world.caches[topology.link_from(id, port)] = absent; });
  }
  world.links.clear();
  world.has_had_fault = false;
  return world;
}

/// By the manual's definition, and with none of the checker's counts.
bool fails_plainly(const UntimedModel& model, const Snapshot& world) {
  const Algorithm& algorithm = *model.algorithm;
  NodeId holders = 0;
  bool truly_held = false;
  std::vector<State> neighbours;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    if (world.is_down(id)) continue;
    const View cached = world.view(algorithm.topology(), id);
    const View real = model.live_view(world, id, neighbours);
    holders += algorithm.tokens(cached);
    truly_held |= algorithm.tokens(real) != 0;
    const bool doubts = !world.has_had_fault && !algorithm.is_safe(cached);
    if (algorithm.declared().has_safe && (doubts || !algorithm.is_safe(real))) return true;
  }
  const NodeId least = algorithm.declared().holders.min;
  return least > 0 && (holders == 0 || (world.crashes == 0 && (holders < least || !truly_held)));
}

/// Whether each of its events can happen, and the last leads to a failure.
bool is_failing_run(const UntimedModel& model, const Counterexample& run) {
  Snapshot now = calm_snapshot(model.algorithm->topology(), legitimate_configuration(*model.algorithm));
  std::uint64_t moves = 0;
  for (const Scene& scene : replay(model, run)) {
    const bool overtakes = scene.overtaken && !model.messaging.overtakes();
    if (!model.allows(now, scene.event) || overtakes || fails_plainly(model, now)) return false;
    moves += scene.rule != 0 ? 1 : 0;
    now = scene.after;
  }
  return moves <= model.messaging.moves && fails_plainly(model, now);
}

TEST_CASE("the interned model reaches the states and caches that the plain one does, in as many moves") {
  for (Seed seed = 0; seed < cases(60); ++seed) {
    CAPTURE(seed);
    const auto [algorithm, messaging] = drawn_check(seed, /*can_fail=*/false);
    const UntimedModel model{algorithm.get(), messaging};
    std::set<Snapshot> plain;
    for (const auto& [world, moves] : reach_plainly(model))
      plain.insert(live_part(algorithm->topology(), world));

    const SearchOptions options;
    MoveSearch search(model, options);
    search.add_start(legitimate_configuration(*algorithm));
    search.run();
    std::set<Snapshot> interned;
    for (std::size_t place = 0; place < search.size(); ++place)
      interned.insert(live_part(algorithm->topology(), search.snapshot(place)));
    CHECK(interned.size() == plain.size());
    CHECK((interned == plain));
  }
}

TEST_CASE("searches by moves and random walks fail where the plain model does, and by its runs") {
  std::map<std::string_view, unsigned> failures;
  unsigned found_by_walks = 0;
  for (Seed seed = 0; seed < cases(80); ++seed) {
    CAPTURE(seed);
    const auto [algorithm, messaging] = drawn_check(seed, /*can_fail=*/true);
    const UntimedModel model{algorithm.get(), messaging};
    const bool fails = std::ranges::any_of(
        reach_plainly(model), [&](const auto& entry) { return fails_plainly(model, entry.first); });
    const MessagePassingResult searched = check_message_passing(*algorithm, messaging);
    const MessagePassingResult walked = walk_at_random(*algorithm, messaging, 200, seed, 1, [](double) {});
    REQUIRE(searched.fails() == fails);
    CHECK(searched.holds() != fails);
    CHECK_FALSE(walked.holds());
    for (const auto& run : {searched.counterexample, walked.counterexample})
      CHECK((!run || is_failing_run(model, *run)));
    ++failures[fails ? searched.counterexample->failure : "none"];
    found_by_walks += walked.fails() ? 1U : 0U;
  }
  for (const char* kind : {"none", "gap", "unsafe", "too few holders"}) CHECK(failures[kind] > 0);
  CHECK(10 * found_by_walks >= 9 * (cases(80) - failures["none"]));
}

TEST_CASE("a search by moves finds freezing and starvation where the packed search does") {
  std::set<std::string_view> failures;
  for (Seed seed = 0; seed < cases(150); ++seed) {
    CAPTURE(seed);
    const DrawnCheck drawn = drawn_check(seed, /*can_fail=*/false);
    Declaration declared = drawn.algorithm->declared();
    declared.may_rest = false;
    const DrawnAlgorithm algorithm(drawn.algorithm->setting(), declared, seed, 0);
    const Messaging messaging = drawn.messaging.without_faults();
    const MessagePassingResult packed = check_message_passing(algorithm, messaging);
    const MessagePassingResult interned = check_by_moves(algorithm, messaging, {});
    REQUIRE(packed.search == Search::packed);
    CHECK(interned.progress == packed.progress);
    CHECK(interned.starvation_free == packed.starvation_free);
    failures.insert(packed.fails() ? packed.counterexample->failure : "none");
  }
  CHECK(failures == std::set<std::string_view>{"none", no_progress, starvation});
}

TEST_CASE("the threads of random walks do not change their result", "[threads]") {
  const auto baton = scenario_of(R"({"algorithm": "baton", "nodes": 5, "duration": "1s"})").algorithm;
  const auto walk = [&](unsigned crashes, unsigned threads) {
    const Messaging messaging{.with_hold = true, .timeouts = Timeouts::any, .crashes = crashes};
    const MessagePassingResult found = walk_at_random(*baton, messaging, 40, 7, threads, [](double) {});
    return std::tuple(found.fails(), found.walks, found.events, found.max_holders);
  };
  for (const unsigned crashes : {0U, 1U}) {
    CHECK(std::get<0>(walk(crashes, 1)) == (crashes > 0));
    CHECK(walk(crashes, 1) == walk(crashes, 3));
  }
}

}  // namespace
}  // namespace gapsim::test
