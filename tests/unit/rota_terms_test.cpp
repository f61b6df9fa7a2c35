// The terms of rota's proof against the real rules, on every small view.
#include "rota_terms.hpp"

#include <fmt/format.h>

#include <map>

#include "catch.hpp"
#include "solver.hpp"
#include "states/states.hpp"
#include "support.hpp"

namespace gapsim::test::rota {
namespace {

constexpr NodeId nodes = 4;
constexpr std::uint64_t turns = 3;
constexpr std::uint64_t own_charge = 10;

enum Place : std::uint8_t { turn, called, charge };
enum : Rule { claim = 1, call_again, call };

using Zone = std::vector<NodeId>;

/// By node, the turn that a view shows. A node that is absent has `turns`.
using Known = std::array<std::uint64_t, nodes>;

/// Z3's value of the proof's terms for a known view. It remembers them, since Z3 is far slower than the rules.
class Model {
 public:
  bool allows_move(std::uint64_t before, std::uint64_t heard, std::uint64_t after) {
    const auto [answer, is_new] = moves_.try_emplace({before, heard, after});
    if (!is_new) return answer->second;
    Valuation values(terms_.context);
    values.assign(terms_.turn, before);
    values.assign(terms_.heard_turn, heard);
    values.assign(terms_.next_turn, after);
    return answer->second = values.is_true(terms_.move);
  }

  bool is_on_duty(NodeId id, const Known& known, const Zone& zone, NodeId watchers) {
    z3::context& context = terms_.context;
    const auto rank = [&](NodeId node) {
      if (known[node] == turns) return context.int_val(0);
      return terms_.rank_of(context.int_val(known[node]), context.int_val(node));
    };
    z3::expr above = context.int_val(0);
    for (const NodeId other : zone) above = above + Terms::counts_above(rank(other), rank(id));
    Valuation values(context);
    values.assign(terms_.n, nodes);
    values.assign(terms_.watchers, watchers);
    return values.is_true(terms_.is_on_duty(above));
  }

 private:
  Terms terms_;
  std::map<std::array<std::uint64_t, 3>, bool> moves_;
};

enum class Bug : std::uint8_t {
  none,
  claim_forgets_own_turn,
  call_again_takes_a_turn_back,
  call_forgets_turn,
  one_watcher_too_few,
  zones_are_ignored,
  caller_lets_go,
  lone_node_lets_go
};

/// The real rules, with one of their results spoiled unless the bug is none.
class Rules {
 public:
  Rules(const std::vector<Zone>& zones, NodeId watchers, Bug bug) : bug_(bug) {
    std::vector<std::string> named;
    for (const Zone& zone : zones)
      named.push_back(fmt::format(R"({{"name": "z{}", "nodes": [{}]}})", named.size(), fmt::join(zone, ",")));
    const std::string text = fmt::format(
        R"({{"algorithm": "rota", "parameters": {{"watchers": {}}}, "nodes": {}, "topology": "complete", "zones": {}, "duration": "1s"}})",
        bug == Bug::one_watcher_too_few ? watchers - 1 : watchers, nodes,
        bug == Bug::zones_are_ignored ? "null" : fmt::format("[{}]", fmt::join(named, ",")));
    real_ = scenario_of(text).algorithm;
  }

  [[nodiscard]] const Algorithm& real() const { return *real_; }

  [[nodiscard]] Evaluation evaluate(const View& view) const {
    Evaluation evaluation = real_->evaluate(view);
    if (bug_ == Bug::caller_lets_go && values_of(*real_, view.self)[called] != 0) evaluation.tokens = 0;
    if (bug_ == Bug::lone_node_lets_go && std::ranges::count(view.neighbours, absent) == nodes - 1)
      evaluation.tokens = 0;
    return evaluation;
  }

  [[nodiscard]] std::uint64_t next_turn(Rule rule, const View& view, std::uint64_t heard) const {
    const std::uint64_t next = values_of(*real_, real_->apply(rule, view))[turn];
    if (bug_ == Bug::claim_forgets_own_turn && rule == claim) return heard + 1;
    if (bug_ == Bug::call_again_takes_a_turn_back && rule == call_again && next > 0) return next - 1;
    if (bug_ == Bug::call_forgets_turn && rule == call) return 0;
    return next;
  }

 private:
  Bug bug_;
  std::shared_ptr<const Algorithm> real_;
};

class Comparison {
 public:
  Comparison(const std::vector<Zone>& zones, NodeId watchers, Bug bug)
      : zones_(zones), watchers_(watchers), rules_(zones, watchers, bug) {}

  /// The first view on which the rules and the model differ, in words. Empty if there is none.
  std::string first_difference() {
    for (const Known& known : every_known()) {
      for (NodeId id = 0; id < nodes; ++id) {
        if (known[id] == turns) continue;
        if (std::string difference = difference_at(id, known); !difference.empty()) return difference;
      }
    }
    return "";
  }

  [[nodiscard]] RuleSet rules_met() const { return rules_met_; }

 private:
  static std::vector<Known> every_known() {
    std::vector<Known> all(1);
    for (NodeId id = 0; id < nodes; ++id) {
      for (Known known : std::exchange(all, {})) {
        for (known[id] = 0; known[id] <= turns; ++known[id]) all.push_back(known);
      }
    }
    return all;
  }

  static std::uint64_t rank_of(NodeId id, const Known& known) { return known[id] * nodes + id + 1; }

  [[nodiscard]] State state_of(NodeId id, const std::array<std::uint64_t, 3>& values) const {
    return state_with(rules_.real(), id, values).value();
  }

  /// The proof ignores `called` and `charge`. So a neighbour calls the node or does not, and is fuller or not.
  [[nodiscard]] std::vector<Configuration> every_set_of_caches(NodeId id, const Known& known) const {
    std::vector<Configuration> all(1);
    for (Port port = 0; port < nodes - 1; ++port) {
      const NodeId other = rules_.real().topology().neighbour(id, port);
      std::vector<State> choices{absent};
      if (known[other] != turns) {
        choices = {state_of(other, {known[other], 0, own_charge - 1}),
                   state_of(other, {known[other], 0, own_charge + 1}),
                   state_of(other, {known[other], rank_of(id, known), own_charge})};
      }
      for (const Configuration& caches : std::exchange(all, {})) {
        for (const State choice : choices) all.emplace_back(caches).push_back(choice);
      }
    }
    return all;
  }

  std::string difference_at(NodeId id, const Known& known) {
    const bool holds = std::ranges::any_of(zones_, [&](const Zone& zone) {
      return std::ranges::count(zone, id) > 0 && model_.is_on_duty(id, known, zone, watchers_);
    });
    std::uint64_t heard = 0;
    std::vector<State> selves;
    for (NodeId other = 0; other < nodes; ++other) {
      if (other != id && known[other] != turns) heard = std::max(heard, known[other]);
      selves.push_back(state_of(id, {known[id], other == id ? 0 : rank_of(other, known), own_charge}));
    }
    for (const Configuration& caches : every_set_of_caches(id, known)) {
      for (const State self : selves) {
        const View view{id, self, caches};
        const Evaluation evaluation = rules_.evaluate(view);
        if (holds != (evaluation.tokens != 0)) return "the token of " + describe(view);
        rules_met_ |= evaluation.enabled;
        for (RuleSet rest = evaluation.enabled; rest != 0; rest &= rest - 1) {
          const Rule rule = lowest(rest);
          if (!model_.allows_move(known[id], heard, rules_.next_turn(rule, view, heard)))
            return fmt::format("rule {} of {}", rule, describe(view));
        }
      }
    }
    return "";
  }

  [[nodiscard]] std::string describe(const View& view) const {
    std::string words =
        fmt::format("node {} in state {} with the caches", view.id, format_state(rules_.real(), view.self));
    for (const State cache : view.neighbours)
      words += cache == absent ? " absent" : " " + format_state(rules_.real(), cache);
    return words;
  }

  Model model_;
  std::vector<Zone> zones_;
  NodeId watchers_;
  Rules rules_;
  RuleSet rules_met_ = 0;
};

const std::vector<Zone> one_zone{{0, 1, 2, 3}};
const std::vector<Zone> two_zones{{0, 1, 2}, {1, 2, 3}};

TEST_CASE("every move of rota is a step of its proof, and it holds the token when the proof says", "[proof]") {
  RuleSet rules_met = 0;
  for (const std::vector<Zone>& zones : {one_zone, two_zones}) {
    for (NodeId watchers = 1; watchers <= zones.front().size(); ++watchers) {
      CAPTURE(zones, watchers);
      Comparison comparison(zones, watchers, Bug::none);
      CHECK(comparison.first_difference() == "");
      rules_met |= comparison.rules_met();
    }
  }
  CHECK(rules_in(rules_met) == std::vector<Rule>{claim, call_again, call});
}

TEST_CASE("a bug in rota's rules fails the comparison with its proof", "[proof]") {
  const auto [bug, difference] =
      GENERATE(table<Bug, std::string>({{Bug::claim_forgets_own_turn, "rule 1"},
                                        {Bug::call_again_takes_a_turn_back, "rule 2"},
                                        {Bug::call_forgets_turn, "rule 3"},
                                        {Bug::one_watcher_too_few, "the token"},
                                        {Bug::zones_are_ignored, "the token"},
                                        {Bug::caller_lets_go, "the token"},
                                        {Bug::lone_node_lets_go, "the token"}}));
  const std::string found = Comparison(two_zones, 2, bug).first_difference();
  CAPTURE(bug, found);
  CHECK(found.starts_with(difference));
}

}  // namespace
}  // namespace gapsim::test::rota
