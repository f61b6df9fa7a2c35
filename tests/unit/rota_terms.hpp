// rota's rules as Z3 terms. rota_proof_test.cpp argues from them, and rota_terms_test.cpp compares them with
// the real rules.
#pragma once

#include <z3++.h>

namespace gapsim::test::rota {

inline z3::expr one_if(const z3::expr& condition) {
  return z3::ite(condition, condition.ctx().int_val(1), condition.ctx().int_val(0));
}

/// One node, whose move takes `turn` to `next_turn`.
struct Terms {
  z3::context context;
  z3::expr n = context.int_const("n");
  z3::expr watchers = context.int_const("watchers");
  z3::expr id = context.int_const("id");
  z3::expr turn = context.int_const("turn");
  z3::expr next_turn = context.int_const("next_turn");

  /// The highest turn in its caches, or 0 if all are absent.
  z3::expr heard_turn = context.int_const("heard_turn");

  z3::expr claim = next_turn == z3::max(turn, heard_turn) + 1;
  z3::expr call = next_turn == turn;
  z3::expr move = claim || call;

  [[nodiscard]] z3::expr rank_of(const z3::expr& its_turn, const z3::expr& its_id) const {
    return its_turn * n + its_id + 1;
  }

  /// One node's part in the count of those that another knows above itself. An absent cache shows rank 0.
  static z3::expr counts_above(const z3::expr& shown, const z3::expr& own) { return one_if(shown > own); }

  /// By that count over one of its zones. It holds the token if it is on duty in any.
  [[nodiscard]] z3::expr is_on_duty(const z3::expr& known_above) const { return known_above < watchers; }
};

}  // namespace gapsim::test::rota
