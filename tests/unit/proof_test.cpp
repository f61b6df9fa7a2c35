// Z3 checks docs/stale-acknowledgement.md for every n and k, and the checker ties its terms to the product.
#include "proof.hpp"

#include <set>

#include "catch.hpp"
#include "check/packed_model.hpp"
#include "support.hpp"

namespace gapsim::proof {
namespace {

using Names = std::vector<std::string>;
using z3::expr;
using z3::implies;

/// The claims that do not follow from the assumptions.
Names unproved(const expr& assumptions, const std::vector<std::pair<std::string, expr>>& claims) {
  z3::solver solver(assumptions.ctx());
  solver.add(assumptions);
  REQUIRE(solver.check() == z3::sat);
  Names names;
  for (const auto& [name, claim] : claims) {
    solver.push();
    solver.add(!claim);
    if (solver.check() != z3::unsat) names.push_back(name);
    solver.pop();
  }
  return names;
}

expr within(const expr& value, const auto& least, const auto& most) { return least <= value && value <= most; }
expr same(const Local<expr>& one, const Local<expr>& other) {
  return one.x == other.x && one.handshake == other.handshake;
}

/// One node of any ring, with any caches that the invariant allows.
Names unproved_of_nodes(bool repaired) {
  z3::context context;
  const auto unknown = [&](const char* name) { return context.int_const(name); };
  const Rules<expr> rules{unknown("n"), unknown("k"), repaired};
  const Ring<expr> ring{rules, unknown("x"), unknown("holder"), unknown("step")};
  const expr id = unknown("id");
  const expr left = unknown("left");
  const expr right = unknown("right");
  const expr other = unknown("other");
  const expr own = ring.version(id);
  const expr real_left = ring.version(rules.predecessor(id));
  const expr real_right = ring.version(rules.successor(id));
  const auto above_floors = [&](const expr& version, const expr& of_left, const expr& of_right) {
    return of_left >= Ring<expr>::left_floor(id, version) && of_right >= ring.right_floor(id, version);
  };
  const Rules<expr>::View view{id, ring.state_of(left), ring.state_of(own), ring.state_of(right)};
  const expr moves = rules.rule(view) != 0;
  const Ring<expr> next = ring.after_move();
  const expr lap = choose(ring.ends_lap(), 3, 0);
  const expr any_ring = rules.n >= 3 && rules.k >= 2 && within(ring.x, 0, rules.k - 1) &&
                        within(ring.holder, 0, rules.n - 1) && within(ring.step, 0, 2) &&
                        within(id, 0, rules.n - 1) && within(other, 0, rules.n - 1);

  // Apart, since assuming caches between the floors and the real versions would make this true for nothing.
  CHECK(unproved(any_ring, {{"current caches are allowed", above_floors(own, real_left, real_right)}}).empty());
  return unproved(
      any_ring && above_floors(own, left, right) && left <= real_left && right <= real_right,
      {{"three laps are enough", within(left, -3, 5) && within(right, -3, 5) && within(own, 0, 4)},
       {"only the next mover moves", implies(moves, id == ring.mover())},
       {"a move gives the next version", implies(moves, same(rules.after(view), ring.state_of(own + 1)))},
       {"a move keeps the floors", implies(moves, above_floors(own + 1, left, right))},
       {"the ring keeps its form",
        next.version(other) + lap == ring.version(other) + choose(other == ring.mover(), 1, 0) &&
            implies(within(left - lap, -3, 5), same(next.state_of(left - lap), ring.state_of(left)))},
       {"the holder holds a token", implies(id == ring.holder, Rules<expr>::holds(view))},
       {"no third node does",
        implies(Rules<expr>::holds(view), id == ring.holder || ring.is_acknowledging_successor(id))},
       {"current caches let the next mover move",
        implies(id == ring.mover() && left == real_left && right == real_right, moves)}});
}

TEST_CASE("ssrmin-fresh keeps one or two holders for every n and k", "[proof]") {
  CHECK(unproved_of_nodes(true) == Names{});
}

TEST_CASE("the same proof fails for SSRmin as published", "[proof]") {
  CHECK(unproved_of_nodes(false) == Names{"only the next mover moves", "a move keeps the floors"});
}

TEST_CASE("a link keeps its versions in order, unless a message overtakes", "[proof]") {
  // Place 0 is the cache, then come the messages, and the last place is the sender. An event says from which
  // place each place is filled.
  z3::context context;
  const expr last = context.int_const("last");
  const expr message = context.int_const("message");
  const expr place = context.int_const("place");
  const auto keeps_order = [&](const expr& new_last, const auto& source) {
    return source(new_last) == last &&
           implies(within(place, 0, new_last - 1), within(source(place), 0, source(place + 1)));
  };
  const auto without_message = [&](const expr& at) { return choose(at < message, at, at + 1); };
  const expr exists = within(message, 1, last - 1);
  CHECK(unproved(last >= 1,
                 {{"send", keeps_order(last + 1, [&](const expr& at) { return z3::min(at, last); })},
                  {"loss", implies(exists, keeps_order(last - 1, without_message))},
                  {"repetition", implies(exists, keeps_order(last + 1,
                                                             [&](const expr& at) {
                                                               return choose(at <= message, at, at - 1);
                                                             }))},
                  {"delivery, which drops what is older",
                   implies(exists, keeps_order(last - message, [&](const expr& at) { return at + message; }))},
                  {"overtaking", implies(exists, keeps_order(last - 1, [&](const expr& at) {
                                           return choose(at == 0, message, without_message(at));
                                         }))}}) == Names{"overtaking"});
}

State packed(const Local<int>& local) {
  return static_cast<State>(local.x) * 4 + static_cast<State>(local.handshake);
}
Local<int> unpacked(State state) { return {static_cast<int>(state / 4), static_cast<int>(state % 4)}; }

TEST_CASE("the proof's rules are the built-in's, on every view", "[proof]") {
  const bool repaired = GENERATE(false, true);
  const auto [n, k] = GENERATE(table<NodeId, State>({{3, 2}, {3, 4}, {5, 3}}));
  const auto algorithm = test::algorithm_of(repaired ? "ssrmin-fresh" : "ssrmin", n, k);
  const Rules<int> rules{static_cast<int>(n), static_cast<int>(k), repaired};
  const State states = 4 * k;
  std::size_t differences = 0;
  for (State index = 0; index < n * states * states * states; ++index) {
    const std::array caches{index / n % states, index / n / states % states};
    const View view{static_cast<NodeId>(index % n), index / n / states / states, caches};
    const Rules<int>::View twin{static_cast<int>(view.id), unpacked(caches[0]), unpacked(view.self),
                                unpacked(caches[1])};
    const auto [enabled, tokens] = algorithm->evaluate(view);
    const auto rule = static_cast<Rule>(rules.rule(twin));
    const bool moves_alike =
        rule == 0 ? enabled == 0
                  : enabled == rule_if(true, rule) && algorithm->apply(rule, view) == packed(rules.after(twin));
    if (!moves_alike || (tokens != 0) != Rules<int>::holds(twin)) ++differences;
  }
  CHECK(differences == 0);
}

bool describes(const Ring<int>& ring, const Topology& topology, const Snapshot& snapshot) {
  for (NodeId id = 0; id < topology.size(); ++id) {
    const auto node = static_cast<int>(id);
    const int own = ring.version(node);
    if (packed(ring.state_of(own)) != snapshot.states[id]) return false;
    for (const Port port : {left_port, right_port}) {
      std::vector<State> chain = snapshot.links[topology.link_into(id, port)];
      chain.insert(chain.begin(), snapshot.caches[topology.link_from(id, port)]);
      const int newest = ring.version(static_cast<int>(topology.neighbour(id, port)));
      int version = port == left_port ? Ring<int>::left_floor(node, own) : ring.right_floor(node, own);
      for (const State state : chain) {
        while (version <= newest && packed(ring.state_of(version)) != state) ++version;
      }
      if (version > newest) return false;
    }
  }
  return true;
}

/// In every state that the checker reaches, the legitimate start among them.
bool invariant_holds(const Algorithm& algorithm, const Messaging& messaging) {
  const Rules<int> rules{static_cast<int>(algorithm.n()), static_cast<int>(algorithm.k()), true};
  const PackedModel model(algorithm, messaging);
  std::set<std::vector<PackedBits>> seen{model.pack(legitimate_configuration(algorithm))};
  for (std::vector<const PackedBits*> open{seen.begin()->data()}; !open.empty();) {
    const PackedBits* state = open.back();
    open.pop_back();
    const Snapshot snapshot = model.unpack(state);
    bool described = false;
    for (int form = 0; form < 3 * rules.n && !described; ++form)
      described = describes({rules, unpacked(snapshot.states.back()).x, form / 3, form % 3},
                            algorithm.topology(), snapshot);
    if (!described) return false;
    model.for_each_successor(state, [&](const PackedModel::Action& /*action*/, const PackedBits* next) {
      const auto [place, is_new] = seen.emplace(next, next + model.words());
      if (is_new) open.push_back(place->data());
    });
  }
  return true;
}

TEST_CASE("the proof's invariant holds in every state that the checker reaches", "[proof]") {
  CHECK(invariant_holds(*test::algorithm_of("ssrmin-fresh", 3), {true}));
  CHECK(invariant_holds(*test::algorithm_of("ssrmin-fresh", 4, 2), {}));
  CHECK(invariant_holds(*test::algorithm_of("ssrmin-fresh", 3, 2), {false, 2}));
  CHECK_FALSE(invariant_holds(*test::algorithm_of("ssrmin-fresh", 3), {false, 2, Order::any}));
  CHECK_FALSE(invariant_holds(*test::algorithm_of("ssrmin", 3), {}));
}

}  // namespace
}  // namespace gapsim::proof
