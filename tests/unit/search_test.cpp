// The searches, on graphs small enough to work by hand.
#include "catch.hpp"
#include "search/breadth_first.hpp"
#include "search/expected_steps.hpp"
#include "search/longest_paths.hpp"
#include "search/symbolic.hpp"

namespace gapsim::test {

namespace {

const OnProgress unwatched = [](double /*done*/) {};

/// For each state, its choices. State 0 is outside the region.
class Listed final : public ChanceRegion {
 public:
  using Choices = std::vector<std::vector<Branch>>;
  explicit Listed(std::vector<Choices> states) : states_(std::move(states)) {}

  [[nodiscard]] Index size() const override { return states_.size(); }
  [[nodiscard]] bool contains(Index state) const override { return state != 0; }

  void for_each_choice(Index state, const std::function<void(std::span<const Branch>)>& visit) const override {
    std::ranges::for_each(states_[state], visit);
  }

  void add_successors(Index state, std::vector<Index>& successors) const override {
    for (const std::vector<Branch>& choice : states_[state]) {
      for (const Branch& branch : choice) successors.push_back(branch.to);
    }
  }

 private:
  std::vector<Choices> states_;
};

using Choice = std::vector<ChanceRegion::Branch>;
Choice to(Region::Index state) { return {{state, 1}}; }

TEST_CASE("the longest path takes the long way out, and a loop has no end") {
  const Listed diamond({{}, {to(0)}, {to(1), to(0)}, {to(0), to(2), to(1)}});
  const LongestPaths paths(diamond, unwatched);
  CHECK(paths.longest() == 3);
  CHECK(paths.path() == std::vector<Region::Index>{3, 2, 1, 0});

  const Listed looping({{}, {to(0), to(2)}, {to(1)}, {to(2)}});
  const LongestPaths endless(looping, unwatched);
  CHECK(endless.longest() == LongestPaths::endless);
  CHECK(endless.path().size() == 3);
  CHECK(endless.path().front() == endless.path().back());
}

TEST_CASE("the adversary takes the choice with the most expected steps, however rare the way out") {
  const double chance = GENERATE(0.25, 1e-9);
  const Listed game({{}, {to(0), Choice{{0, chance}, {2, 1 - chance}}}, {to(1)}});
  ExpectedSteps steps(game, 1U << 20U, unwatched);
  REQUIRE(steps.trap().empty());
  steps.solve(unwatched);
  CHECK(steps.from(1) == Approx((2 - chance) / chance));
  CHECK(steps.worst_choice(1) == 1);
}

TEST_CASE("a choice whose every outcome stays inside is a trap") {
  const Listed game({{}, {to(0), Choice{{1, 0.5}, {2, 0.5}}}, {to(1)}});
  CHECK_FALSE(ExpectedSteps(game, 1U << 20U, unwatched).trap().empty());
}

/// A number below 1,000 gains 1 in one event, or doubles in two.
struct Doubling {
  struct Action {
    bool doubles = false;
    [[nodiscard]] std::size_t events() const { return doubles ? 2 : 1; }
  };
  struct Totals {
    std::uint64_t states = 0;
    void add(const Totals& more) { states += more.states; }
  };
  using Failure = int;

  PackedBits bad = 0;

  static std::size_t words() { return 1; }
  static std::size_t bytes() { return 0; }

  template <class Visit>
  void for_each_successor(const PackedBits* state, const Visit& visit) const {
    for (const bool doubles : {false, true}) {
      const PackedBits next = doubles ? 2 * *state : *state + 1;
      if (next < 1000) visit(Action{doubles}, &next);
    }
  }

  std::optional<Failure> label(const PackedBits* state, Totals& totals) const {
    ++totals.states;
    return *state == bad ? std::optional(1) : std::nullopt;
  }
};

TEST_CASE("a breadth-first search counts each state once and fails by the fewest events, on any threads",
          "[threads]") {
  const auto search = [threads = GENERATE(1U, 3U)](PackedBits bad, std::uint64_t memory = 1U << 30U) {
    const Doubling model{bad};
    const SearchOptions options{.memory_limit = memory, .threads = threads};
    BreadthFirst<Doubling> states(model, options);
    const PackedBits start = 1;
    states.add_start(&start);
    return states.run();
  };
  CHECK(search(0).totals.states == 999);
  std::vector<PackedBits> path;
  for (const auto& [action, state] : search(25).path.steps) path.push_back(state.front());
  CHECK(path == std::vector<PackedBits>{2, 3, 6, 12, 24, 25});
  CHECK_THROWS_AS(search(0, 100), Inconclusive);
}

TEST_CASE("a search on decision diagrams finds what is reached, and a loop only where one is fair") {
  const BddSession session(2, 1U << 30U, [](std::uint64_t /*nodes*/) {});
  const bdd flag = bdd_ithvar(0);
  const bdd latch = bdd_ithvar(2);
  const SymbolicSystem::Action flip{{Update(flag ^ bdd_ithvar(1), std::array{0})}, 0};
  const SymbolicSystem::Action close{{Update(bdd_ithvar(3), std::array{1})}, 1};
  const SymbolicSystem system{{flip, close}, 2, flag & latch};

  CHECK(system.reachable_from(flag & latch).id() == latch.id());
  CHECK(system.leading_to(flag & !latch, bddtrue).id() == (!latch).id());
  CHECK(system.can_all_reach(bddtrue, flag & latch));
  CHECK_FALSE(system.can_all_reach(bddtrue, !latch));

  // Flipping alone would keep the latch open for ever, which is not fair.
  CHECK(system.staying_fairly(!latch).id() == bddfalse.id());
  CHECK(system.staying_fairly(latch).id() == latch.id());
  const std::vector<SymbolicSystem::Step> loop = system.fair_loop(latch);
  CHECK(std::ranges::count(loop, 0U, &SymbolicSystem::Step::action) == 2);
  CHECK(std::ranges::count(loop, 1U, &SymbolicSystem::Step::action) == 1);
}

}  // namespace

}  // namespace gapsim::test
