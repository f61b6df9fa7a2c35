// The terms of baton's proof against the real rules, on every small view.
#include "baton_terms.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "catch.hpp"
#include "solver.hpp"
#include "states/states.hpp"
#include "support.hpp"

namespace gapsim::test::baton {
namespace {

constexpr NodeId nodes = 3;

/// Three turns, since the second watcher lets go only when it is two behind.
constexpr std::uint64_t stamps = std::uint64_t{3} * nodes;

/// In `oldest` or `called`, this names no node's `last`.
constexpr std::uint64_t nobody = stamps;

enum Place : std::uint8_t { stamp, hops, last };
enum : Rule { follow = 1, claim, report, call };

/// The variables that the proof speaks of.
using Known = std::array<std::uint64_t, 3>;

/// Z3's value of the proof's terms for known states. It remembers them, since Z3 is far slower than the rules.
class Model {
 public:
  bool allows_move(NodeId id, const Known& before, const Known& best, const Known& after) {
    return is_true(terms_.move, id, before, best, after);
  }
  bool is_parent(const Known& cache, const Known& self) {
    return is_true(terms_.is_parent, 0, {self[stamp], self[hops], 0}, cache, {});
  }
  bool is_second_watcher(const Known& self) { return is_true(terms_.is_second_watcher, 0, self, {}, {}); }

 private:
  bool is_true(const z3::expr& term, NodeId id, const Known& before, const Known& seen, const Known& after) {
    const auto [answer, is_new] = answers_.try_emplace({term.id(), id, before, seen, after});
    if (!is_new) return answer->second;
    Valuation values(terms_.context);
    values.assign(terms_.n, nodes);
    values.assign(terms_.id, id);
    assign(values, terms_.before, before);
    assign(values, terms_.best, seen);
    assign(values, terms_.cache, seen);
    assign(values, terms_.after, after);
    answer->second = values.is_true(term);
    return answer->second;
  }

  static void assign(Valuation& values, const Unknown& unknown, const Known& known) {
    values.assign(unknown.stamp.turn, known[stamp] / nodes);
    values.assign(unknown.stamp.maker, known[stamp] % nodes);
    values.assign(unknown.hops, known[hops]);
    values.assign(unknown.last.turn, known[last] / nodes);
    values.assign(unknown.last.maker, known[last] % nodes);
  }

  Terms terms_;
  std::map<std::tuple<unsigned, NodeId, Known, Known, Known>, bool> answers_;
};

enum class Bug : std::uint8_t {
  none,
  follow_counts_no_hop,
  claim_skips_a_turn,
  report_forgets_last,
  owner_claims,
  lone_node_lets_go,
  second_watcher_lets_go
};

/// The real rules, with one of their results spoiled unless the bug is none.
class Rules {
 public:
  Rules(int watchers, Bug bug) : bug_(bug), real_(make(bug == Bug::second_watcher_lets_go ? 1 : watchers)) {}

  [[nodiscard]] const Algorithm& real() const { return *real_; }

  [[nodiscard]] Evaluation evaluate(const View& view) const {
    Evaluation evaluation = real_->evaluate(view);
    if (bug_ == Bug::owner_claims && contains(evaluation.enabled, call))
      evaluation.enabled = rule_if(true, claim);
    if (bug_ == Bug::lone_node_lets_go && view.left() == absent && view.right() == absent)
      evaluation.tokens = 0;
    return evaluation;
  }

  [[nodiscard]] State apply(Rule rule, const View& view) const {
    const State next = real_->apply(rule, view);
    if (bug_ == Bug::none) return next;
    Values values = values_of(*real_, next);
    if (bug_ == Bug::follow_counts_no_hop && rule == follow) --values[hops];
    if (bug_ == Bug::claim_skips_a_turn && rule == claim) values[stamp] += nodes;
    if (bug_ == Bug::report_forgets_last && rule == report) values[last] = 0;
    return state_with(*real_, view.id, values).value();
  }

 private:
  static std::shared_ptr<const Algorithm> make(int watchers) {
    const std::string text = fmt::format(
        R"({{"algorithm": "baton", "parameters": {{"watchers": {}}}, "nodes": {}, "topology": "complete", "duration": "1s"}})",
        watchers, nodes);
    return scenario_of(text).algorithm;
  }

  Bug bug_;
  std::shared_ptr<const Algorithm> real_;
};

class Comparison {
 public:
  Comparison(Model& model, int watchers, Bug bug)
      : model_(&model), watchers_(watchers), rules_(watchers, bug) {}

  /// The first view on which the rules and the model differ, in words. Empty if there is none.
  std::string first_difference() {
    for (const Known& self : every_state()) {
      for (NodeId id = 0; id < nodes; ++id) {
        if (std::string difference = difference_at(id, self); !difference.empty()) return difference;
      }
    }
    return "";
  }

  [[nodiscard]] RuleSet rules_met() const { return rules_met_; }

 private:
  struct Cache {
    State state = absent;
    Known known{};
    bool is_parent = false;
    std::set<State> allowed;  ///< The next states that the model has allowed with this cache as the best.
  };

  static std::vector<Known> every_state() {
    std::vector<Known> states;
    for (std::uint64_t own = 0; own < stamps; ++own) {
      for (std::uint64_t distance = 0; distance < nodes; ++distance) {
        for (std::uint64_t made = 0; made < stamps; ++made) states.push_back({own, distance, made});
      }
    }
    return states;
  }

  [[nodiscard]] State state_of(NodeId id, const Known& known, std::uint64_t named) const {
    return state_with(rules_.real(), id, std::array{known[stamp], known[hops], known[last], named, named})
        .value();
  }

  /// Each is no further ahead than the next. The absent one stands for the node itself, which cannot be
  /// followed.
  std::vector<Cache> every_cache(NodeId id, const Known& self) {
    std::vector<Cache> caches{{.known = self}};
    for (std::uint64_t seen = 0; seen < stamps; ++seen) {
      for (std::uint64_t distance = nodes; distance-- > 0;) {
        const Known known{seen, distance, 0};
        const bool is_parent = model_->is_parent(known, self);
        for (const std::uint64_t named : {nobody, self[last]})
          caches.push_back({state_of(id, known, named), known, is_parent});
      }
    }
    return caches;
  }

  std::string difference_at(NodeId id, const Known& self) {
    const State state = state_of(id, self, nobody);
    const bool is_second_watcher = watchers_ == 2 && model_->is_second_watcher(self);
    std::vector<Cache> caches = every_cache(id, self);
    for (Cache& first : caches) {
      for (Cache& second : caches) {
        const std::array neighbours{first.state, second.state};
        const View view{id, state, neighbours};
        const Evaluation evaluation = rules_.evaluate(view);
        const bool holds = is_second_watcher || !(first.is_parent || second.is_parent);
        if (holds != (evaluation.tokens != 0)) return "the token of " + describe(view);
        rules_met_ |= evaluation.enabled;
        // The model may follow any cache, so it is enough that it allows the move with the foremost.
        Cache& best = &first < &second ? second : first;
        for (RuleSet rest = evaluation.enabled; rest != 0; rest &= rest - 1) {
          const Rule rule = lowest(rest);
          if (!is_step(id, self, best, rules_.apply(rule, view)))
            return fmt::format("rule {} of {}", rule, describe(view));
        }
      }
    }
    return "";
  }

  bool is_step(NodeId id, const Known& self, Cache& best, State next) {
    if (best.allowed.contains(next)) return true;
    const Values after = values_of(rules_.real(), next);
    if (!model_->allows_move(id, self, best.known, {after[stamp], after[hops], after[last]})) return false;
    best.allowed.insert(next);
    return true;
  }

  [[nodiscard]] std::string describe(const View& view) const {
    const auto words = [&](State state) {
      return state == absent ? "absent" : format_state(rules_.real(), state);
    };
    return fmt::format("node {} in state {} with the caches {} and {}", view.id, words(view.self),
                       words(view.left()), words(view.right()));
  }

  Model* model_;
  int watchers_;
  Rules rules_;
  RuleSet rules_met_ = 0;
};

TEST_CASE("every move of baton is a step of its proof, and it holds the token when the proof says", "[proof]") {
  Model model;
  for (const int watchers : {1, 2}) {
    CAPTURE(watchers);
    Comparison comparison(model, watchers, Bug::none);
    CHECK(comparison.first_difference() == "");
    CHECK(rules_in(comparison.rules_met()) == std::vector<Rule>{follow, claim, report, call});
  }
}

TEST_CASE("a bug in baton's rules fails the comparison with its proof", "[proof]") {
  const auto [bug, difference] =
      GENERATE(table<Bug, std::string>({{Bug::follow_counts_no_hop, "rule 1"},
                                        {Bug::claim_skips_a_turn, "rule 2"},
                                        {Bug::report_forgets_last, "rule 3"},
                                        {Bug::owner_claims, "rule 2"},
                                        {Bug::lone_node_lets_go, "the token"},
                                        {Bug::second_watcher_lets_go, "the token"}}));
  Model model;
  const std::string found = Comparison(model, 2, bug).first_difference();
  CAPTURE(bug, found);
  CHECK(found.starts_with(difference));
}

}  // namespace
}  // namespace gapsim::test::baton
