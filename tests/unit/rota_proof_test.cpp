// Z3 checks the steps of the argument in docs/rota.md. No number in them has an upper bound.
#include "catch.hpp"
#include "rota_terms.hpp"
#include "solver.hpp"

namespace gapsim::test::rota {
namespace {

using Premises = std::vector<z3::expr>;

struct Proof : Terms {
  z3::expr number(const std::string& name) { return context.int_const(name.c_str()); }
  z3::expr truth(const std::string& name) { return context.bool_const(name.c_str()); }

  /// The conclusion must follow from the premises, and fail without any one of them.
  void prove(const Premises& premises, const z3::expr& conclusion) {
    const auto all_but = [&](std::size_t left_out) {
      z3::expr all = context.bool_val(true);
      for (std::size_t place = 0; place < premises.size(); ++place) {
        if (place != left_out) all = all && premises[place];
      }
      return all;
    };
    CAPTURE(conclusion);
    CHECK(follows(all_but(premises.size()), conclusion));
    for (std::size_t place = 0; place < premises.size(); ++place) {
      CAPTURE(premises[place]);
      CHECK_FALSE(follows(all_but(place), conclusion));
    }
  }
};

TEST_CASE_METHOD(Proof, "rota's step 1: a rank only rises, so no cache gets above it", "[proof]") {
  const z3::expr shown = number("shown");
  prove({move, n >= 1, shown <= rank_of(turn, id)}, shown <= rank_of(next_turn, id));
}

// Both parts are inductions over the nodes of a zone. In step 4, read "sees" for "holds", and "the rank that it
// last sent" for "rank".
TEST_CASE_METHOD(Proof, "rota's steps 2 and 3: a sound node sleeps only if w - f others hold", "[proof]") {
  // The next node of the zone. One that is neither sound nor faulty is in no cache.
  const z3::expr is_sound = truth("is_sound");
  const z3::expr is_faulty = truth("is_faulty");
  const z3::expr holds = truth("holds");
  const z3::expr rank = number("rank");
  const z3::expr is_sleeper = is_sound && !holds;

  // The rank of the highest sleeper, and 0 while there is none.
  const z3::expr top = number("top");

  SECTION("if there is a sleeper, one of them is the highest") {
    const z3::expr next_top = z3::ite(is_sleeper && rank > top, rank, top);
    const z3::expr earlier_sleeper = number("earlier_sleeper");
    prove({earlier_sleeper <= top}, earlier_sleeper <= next_top);
    prove({is_sleeper}, rank <= next_top);
    prove({next_top != top}, is_sleeper && next_top == rank);
  }
  SECTION("each node that it knows above itself is faulty or holds") {
    const z3::expr own = number("own");
    const z3::expr shown = number("shown");
    const z3::expr above = number("above");
    const z3::expr faults = number("faults");
    const z3::expr holders = number("holders");
    const z3::expr is_covered = above <= faults + holders;

    prove({above == 0, faults == 0, holders == 0}, is_covered);
    prove({is_covered, top >= 1, own >= top, z3::implies(is_sleeper, rank <= top),
           z3::implies(is_sound, shown <= rank), z3::implies(!is_sound && !is_faulty, shown == 0)},
          above + counts_above(shown, own) <= faults + one_if(is_faulty) + holders + one_if(is_sound && holds));
    prove({is_covered, !is_on_duty(above)}, holders >= watchers - faults);
  }
}

// An induction over the events at one node. It gives the premise `own >= top` above.
TEST_CASE_METHOD(Proof, "rota's step 4: a node that does not see was off duty since it sent its rank",
                 "[proof]") {
  struct Camera {
    z3::expr holds, sees, rank, sent;
    z3::expr rank_off_duty;  ///< At the last moment when it had no token.

    [[nodiscard]] z3::expr is_in_order() const { return sent <= rank && (sees || sent <= rank_off_duty); }
  };
  const auto camera = [&](const std::string& name) {
    return Camera{truth(name + ".holds"), truth(name + ".sees"), number(name + ".rank"), number(name + ".sent"),
                  number(name + ".rank_off_duty")};
  };
  const Camera before = camera("before");
  const Camera after = camera("after");
  const z3::expr sends = truth("sends");
  const z3::expr wakes_quietly = z3::implies(after.holds && !after.sees, !sends);

  prove({after.sent <= after.rank, after.holds == after.sees, after.holds || after.rank_off_duty == after.rank},
        after.is_in_order());
  prove({before.is_in_order(), after.rank >= before.rank, wakes_quietly,
         z3::implies(before.sees && after.holds, after.sees),
         after.sent == z3::ite(sends, after.rank, before.sent),
         after.rank_off_duty == z3::ite(after.holds, before.rank_off_duty, after.rank)},
        after.is_in_order());
}

TEST_CASE_METHOD(Proof, "rota's step 5: a crash counts for a delay, a time-out and a wake-up", "[proof]") {
  const z3::expr delay = number("delay");
  const z3::expr timeout = number("timeout");
  const z3::expr wake_up = number("wake_up");

  // A node that does not see now was last off duty at `then`, on the word of this cache.
  const z3::expr now = number("now");
  const z3::expr then = number("then");
  const z3::expr sent_at = number("sent_at");
  const z3::expr heard_at = number("heard_at");
  const z3::expr crashed_at = number("crashed_at");

  // A restart that kept the cache, and began its time-out afresh, would break this.
  const z3::expr dates_from_its_message = heard_at <= sent_at + delay;

  prove({dates_from_its_message, then <= heard_at + timeout, now <= then + wake_up,
         now > crashed_at + delay + timeout + wake_up},
        sent_at > crashed_at);
}

}  // namespace
}  // namespace gapsim::test::rota
