#include "check/packed_model.hpp"
#include "engines/daemon/execution.hpp"

namespace gapsim {

namespace {

/// A bit for each node that moves, and above those one for each real node that holds a token.
using NodeBits = std::uint32_t;
constexpr NodeId first_holder_bit = PackedModel::most_nodes;
static_assert(2 * PackedModel::most_nodes <= std::numeric_limits<NodeBits>::digits);

NodeBits bits_of(PackedModel::Served served) { return served.movers | served.holders << first_holder_bit; }
NodeBits bits_below(NodeId count) { return (1U << count) - 1; }

/// For each state by its number, the nodes that can move or hold in some run from it. Most steps lead away from
/// the starts, so going from the farthest states back takes few rounds.
std::vector<NodeBits> served_later(const PackedModel& model, const PackedSearch& search, NodeBits all) {
  std::vector<NodeBits> served(search.number_bound());
  for (bool grew = true; std::exchange(grew, false);) {
    search.for_each_backwards([&](const PackedBits* state, std::size_t number, std::size_t /*level*/) {
      if (served[number] == all) return;
      throw_if_interrupted();
      NodeBits found = served[number];
      model.for_each_successor(state, [&](const PackedModel::Action& /*action*/, const PackedBits* next) {
        if (found != all) found |= served[search.number_of(next)];
      });
      if (found != all) found |= bits_of(model.served(state));
      grew |= found != served[number];
      served[number] = found;
    });
  }
  return served;
}

}  // namespace

std::optional<Starvation> find_starvation(const PackedModel& model, const PackedSearch& search,
                                          const Algorithm& algorithm) {
  const NodeId holders = algorithm.has_tokens() ? algorithm.real_nodes() : 0;
  const NodeBits all = bits_of({bits_below(algorithm.n()), bits_below(holders)});
  const std::vector<NodeBits> served = served_later(model, search, all);

  // The packed model loses no message, and to lose one might free the node. So only a state with none counts. A
  // node that starves in every run does so in such a state too, since the messages might never have been sent.
  std::optional<std::pair<std::size_t, std::vector<PackedBits>>> nearest;
  search.for_each_backwards([&](const PackedBits* state, std::size_t number, std::size_t level) {
    if (served[number] == all || model.has_outdated_message(state)) return;
    const std::pair here(level, std::vector<PackedBits>(state, state + model.words()));
    if (!nearest || here < *nearest) nearest = here;
  });
  if (!nearest) return std::nullopt;
  const auto& [level, state] = *nearest;
  const auto bit = static_cast<NodeId>(std::countr_zero(all & ~served[search.number_of(state.data())]));
  return Starvation{{bit % first_holder_bit, bit >= first_holder_bit}, search.path_to(state, level)};
}

bool holds_token(const Algorithm& algorithm, const Configuration& states, NodeId real_node) {
  return std::ranges::any_of(algorithm.stops_of(real_node), [&](NodeId stop) {
    return algorithm.evaluate(TrueView(algorithm.topology(), states, stop)).tokens != 0;
  });
}

bool meets(const Algorithm& algorithm, const Configuration& states, NodeId real_node, std::size_t condition) {
  return std::ranges::any_of(algorithm.stops_of(real_node), [&](NodeId stop) {
    return algorithm.meets(condition, TrueView(algorithm.topology(), states, stop));
  });
}

Starving unmet_in(const Algorithm& algorithm, const Witness& loop) {
  Execution execution(algorithm, loop.start);
  std::vector<Configuration> passed{loop.start};
  for (const Picker pick = schedule_picker(Daemon::distributed, loop.schedule);
       execution.steps() < loop.schedule.size();) {
    Step step = pick(execution);
    execution.take(step);
    passed.push_back(execution.states());
  }
  for (std::size_t condition = 0; condition < algorithm.declared().recurs.size(); ++condition) {
    for (NodeId node = 0; node < algorithm.real_nodes(); ++node) {
      const auto is_met = [&](const Configuration& states) {
        return meets(algorithm, states, node, condition);
      };
      if (std::ranges::none_of(passed, is_met)) return {.node = node, .condition = condition};
    }
  }
  throw BadInput("every condition recurs in the loop that was saved");
}

Starving starving_in(const Algorithm& algorithm, const Witness& loop) {
  std::vector<bool> moves(algorithm.n());
  std::vector<bool> holds(algorithm.real_nodes());
  Execution execution(algorithm, loop.start);
  const Picker pick = schedule_picker(Daemon::distributed, loop.schedule);
  while (execution.steps() < loop.schedule.size()) {
    Step step = pick(execution);
    for (const Activation& move : step) moves[move.node] = true;
    for (NodeId node = 0; node < holds.size(); ++node) {
      if (holds_token(algorithm, execution.states(), node)) holds[node] = true;
    }
    execution.take(step);
  }
  const bool all_move = std::find(moves.begin(), moves.end(), false) == moves.end();
  const std::vector<bool>& served = all_move ? holds : moves;
  const auto first = std::find(served.begin(), served.end(), false);
  if (first == served.end()) throw BadInput("no node starves in the loop that was saved");
  return {static_cast<NodeId>(first - served.begin()), all_move};
}

}  // namespace gapsim
