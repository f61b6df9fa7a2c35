// Whether each node can be served again, from every state that a search by moves has found.
#include "check/judged_run.hpp"
#include "check/move_search.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

namespace {

using Served = InternedModel::Served;

Served all_nodes_with(const Algorithm& algorithm, std::size_t need) {
  const NodeId nodes = need == InternedModel::to_move ? algorithm.n() : algorithm.real_nodes();
  return Served((1U << nodes) - 1) << need * ViewTable::most_nodes;
}

Starving first_of(const Served& unserved) {
  std::size_t bit = 0;
  while (!unserved[bit]) ++bit;
  const std::size_t need = bit / ViewTable::most_nodes;
  Starving starving{static_cast<NodeId>(bit % ViewTable::most_nodes), need == InternedModel::to_hold};
  if (need >= InternedModel::first_condition) starving.condition = need - InternedModel::first_condition;
  return starving;
}

}  // namespace

/// For each state, what is served in some run from it. Most steps lead away from the starts, so going from the
/// last states back takes few rounds.
std::vector<Served> MoveSearch::served_later(const Served& all) {
  std::vector<Served> served;
  for (std::size_t place = 0; place < size(); ++place) served.push_back(model_.served(states_[place]) & all);
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t place = size(); place-- > 0;) {
      throw_if_interrupted();
      const Served before = served[place];
      for (const bool with_move : {true, false}) {
        if (served[place] == all) break;
        model_.list_successors(states_[place], with_move, successors_);
        for (std::size_t next = 0; next < successors_.size(); ++next)
          served[place] |= served[states_.look_up(successors_[next]).value()];
      }
      grew |= served[place] != before;
    }
  }
  return served;
}

void MoveSearch::decide_liveness(MessagePassingResult& result) {
  const Algorithm& algorithm = *model_.plain().algorithm;
  const Declaration& declared = algorithm.declared();
  Served turns;
  if (declared.must_move()) turns |= all_nodes_with(algorithm, InternedModel::to_move);
  if (declared.must_move() && algorithm.has_tokens())
    turns |= all_nodes_with(algorithm, InternedModel::to_hold);
  std::vector<Served> conditions;
  Served all = turns;
  while (conditions.size() < declared.recurs.size())
    all |=
        conditions.emplace_back(all_nodes_with(algorithm, InternedModel::first_condition + conditions.size()));

  const std::vector<Served> served = served_later(all);
  const auto always_serves = [&](const Served& needs) {
    const auto lacking = std::ranges::find_if(served, [&](const Served& own) { return (needs & ~own).any(); });
    if (lacking == served.end() || result.counterexample) return lacking == served.end();
    const Starving starving = first_of(needs & ~*lacking);
    const auto [start, events] = run_to(static_cast<std::size_t>(lacking - served.begin()));
    result.counterexample =
        counterexample_of(model_.plain(), start, events, starving.condition ? no_recurrence : starvation);
    result.counterexample->starving = starving;
    return false;
  };
  if (declared.must_move()) {
    result.progress = true;
    result.starvation_free = always_serves(turns);
  }
  for (std::size_t place = 0; place < conditions.size(); ++place)
    result.recurs[place] = always_serves(conditions[place]);
}

}  // namespace gapsim
