// What the proofs of baton and rota ask of Z3.
#pragma once

#include <z3++.h>

#include <cstdint>

#include "catch.hpp"

namespace gapsim::test {

/// The assumptions must be possible, since anything follows from those that are not.
inline bool follows(const z3::expr& assumed, const z3::expr& conclusion) {
  z3::solver solver(assumed.ctx());
  solver.add(assumed);
  REQUIRE(solver.check() == z3::sat);
  solver.add(!conclusion);
  const z3::check_result answer = solver.check();
  REQUIRE(answer != z3::unknown);
  return answer == z3::unsat;
}

/// Values for unknowns, which give values to terms.
class Valuation {
 public:
  explicit Valuation(z3::context& context) : values_(context) {}

  void assign(const z3::expr& unknown, std::uint64_t number) {
    z3::func_decl name = unknown.decl();
    z3::expr value = unknown.ctx().int_val(number);
    values_.add_const_interp(name, value);
  }

  [[nodiscard]] bool is_true(const z3::expr& term) const {
    const z3::expr value = values_.eval(term);
    if (!value.is_true() && !value.is_false()) FAIL("a term has an unknown without a value: " << value);
    return value.is_true();
  }

 private:
  z3::model values_;
};

}  // namespace gapsim::test
