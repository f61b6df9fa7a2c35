// Z3 checks the steps of the argument in docs/baton.md.
#include "baton_terms.hpp"
#include "catch.hpp"
#include "solver.hpp"

namespace gapsim::test::baton {
namespace {

struct Proof : Terms {
  /// Whether the conclusion follows, for every n.
  bool follows(const z3::expr& assumed, const z3::expr& conclusion) {
    return test::follows(assumed && hops_are_in_range, conclusion);
  }
};

TEST_CASE_METHOD(Proof, "the steps of baton's argument hold for every n", "[proof]") {
  const Unknown other = node("other");
  const z3::expr top = context.int_const("top");

  SECTION("1. no rule takes a node back, so no cache gets ahead") {
    CHECK(follows(move && !cache.is_ahead_of(before), !cache.is_ahead_of(after)));
    CHECK_FALSE(follows(move, !after.is_ahead_of(before)));
  }
  SECTION("2. the foremost node has no parent") {
    CHECK(follows(!cache.is_ahead_of(other) && !other.is_ahead_of(before), !is_parent));
    CHECK_FALSE(follows(!other.is_ahead_of(before), !is_parent));
  }
  SECTION("3. only its maker owns a stamp, and `last` never falls") {
    CHECK(follows(move && is_honest(before) && is_no_forgery(best),
                  is_honest(after) && !before.last.is_above(after.last)));
    CHECK_FALSE(follows(move && is_honest(before), is_honest(after)));
  }
  SECTION("4. a new highest turn is made from another node's stamp of the turn before") {
    const z3::expr raises =
        move && before.stamp.turn <= top && best.stamp.turn <= top && after.stamp.turn > top;
    CHECK(follows(raises && is_honest(before),
                  after.last.turn == top + 1 && before.stamp.turn == top && before.stamp.maker != id));
    CHECK_FALSE(follows(raises, before.stamp.maker != id));
  }
  SECTION("5. the makers of the two highest turns hold the token") {
    CHECK(follows(before.stamp.turn <= top && before.last.turn >= top - 1, is_second_watcher));
    CHECK_FALSE(follows(before.stamp.turn <= top && before.last.turn >= top - 2, is_second_watcher));
  }
}

}  // namespace
}  // namespace gapsim::test::baton
