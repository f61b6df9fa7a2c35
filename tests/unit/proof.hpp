// The terms of docs/stale-acknowledgement.md. Each is written once, for plain numbers and for Z3's unknowns.
#pragma once

#include <z3++.h>

namespace gapsim::proof {

inline int choose(bool condition, int then, int otherwise) { return condition ? then : otherwise; }
inline z3::expr choose(const z3::expr& condition, const auto& then, const auto& otherwise) {
  const z3::expr zero = condition.ctx().int_val(0);
  return z3::ite(condition, zero + then, zero + otherwise);
}

/// The pair rts.tra, as a number.
constexpr int idle = 0b00;
constexpr int acknowledging = 0b01;
constexpr int offering = 0b10;

template <class Int>
struct Local {
  Int x, handshake;
};

template <class Int>
struct Rules {
  Int n, k;
  bool repaired;

  [[nodiscard]] Int next(const Int& x) const { return choose(x + 1 == k, 0, x + 1); }
  [[nodiscard]] Int successor(const Int& id) const { return choose(id == n - 1, 0, id + 1); }
  [[nodiscard]] Int predecessor(const Int& id) const { return choose(id == 0, n - 1, id - 1); }

  struct View {
    Int id;
    Local<Int> left, self, right;
  };

  static auto has_primary(const View& view) { return (view.id == 0) == (view.self.x == view.left.x); }
  static auto holds(const View& view) {
    const Int own = view.self.handshake;
    return has_primary(view) || own % 2 == 1 || (own == offering && view.right.handshake == idle);
  }

  /// The enabled rule, or 0.
  [[nodiscard]] Int rule(const View& view) const {
    const auto& [id, left, self, right] = view;
    const auto behind = (id == n - 1 && right.x == self.x) || (id != n - 1 && next(right.x) == self.x);
    const Int release = choose(right.handshake == acknowledging, 2,
                               choose(left.handshake != idle || right.handshake != idle, 4, 0));
    const Int with_primary =
        choose(self.handshake != offering, 1, repaired ? choose(behind, 0, release) : release);
    const Int without = choose(left.handshake == offering, choose(self.handshake != acknowledging, 3, 0),
                               choose(self.handshake != idle, 5, 0));
    return choose(has_primary(view), with_primary, without);
  }

  [[nodiscard]] Local<Int> after(const View& view) const {
    const Int number = rule(view);
    return {
        choose(number == 2 || number == 4, choose(view.id == 0, next(view.left.x), view.left.x), view.self.x),
        choose(number == 1, offering, choose(number == 3, acknowledging, idle))};
  }
};

/// The whole ring. Laps are counted from the present one, whose x is given.
template <class Int>
struct Ring {
  Rules<Int> rules;
  Int x, holder;
  Int step;  ///< What comes next: 0 the offer, 1 the acknowledgement, 2 the release.

  [[nodiscard]] Int mover() const { return choose(step == 1, rules.successor(holder), holder); }
  [[nodiscard]] auto is_acknowledging_successor(const Int& id) const {
    return step == 2 && id == rules.successor(holder);
  }
  [[nodiscard]] Int version(const Int& id) const {
    return choose(id == holder, choose(step == 0, 1, 2),
                  choose(id < holder, 3, 0) + choose(is_acknowledging_successor(id), 1, 0));
  }

  /// For a version from -3 to 5.
  [[nodiscard]] Local<Int> state_of(const Int& version) const {
    return {choose(version < 0, choose(x == 0, rules.k - 1, x - 1), choose(version < 3, x, rules.next(x))),
            (version + 3) % 3};
  }

  /// The floors of a node's two caches, when its own version is `own`.
  static Int left_floor(const Int& id, const Int& own) {
    return own + choose(own % 3 == 0, 0, 1) - choose(id == 0, 3, 0);
  }
  [[nodiscard]] Int right_floor(const Int& id, const Int& own) const {
    return own - own % 3 - 2 + choose(id == rules.n - 1, 3, 0);
  }

  [[nodiscard]] auto ends_lap() const { return step == 2 && holder == rules.n - 1; }
  [[nodiscard]] Ring after_move() const {
    return {rules, choose(ends_lap(), rules.next(x), x), choose(step == 2, rules.successor(holder), holder),
            (step + 1) % 3};
  }
};

}  // namespace gapsim::proof
