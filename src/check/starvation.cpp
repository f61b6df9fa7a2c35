#include "check/packed_model.hpp"

namespace gapsim {

namespace {

using NodeBits = std::uint16_t;
static_assert(PackedModel::most_nodes <= std::numeric_limits<NodeBits>::digits);

/// For each state by its number, the nodes that can move in some run from it. Most steps lead away from the
/// starts, so going from the farthest states back takes few rounds.
std::vector<NodeBits> later_movers(const PackedModel& model, const PackedSearch& search, NodeBits all) {
  std::vector<NodeBits> movers(search.number_bound());
  for (bool grew = true; std::exchange(grew, false);) {
    search.for_each_backwards([&](const PackedBits* state, std::size_t number, std::size_t /*level*/) {
      if (movers[number] == all) return;
      throw_if_interrupted();
      auto found = static_cast<NodeBits>(model.movers(state));
      model.for_each_successor(state, [&](const PackedModel::Action& /*action*/, const PackedBits* next) {
        if (found != all) found |= movers[search.number_of(next)];
      });
      grew |= found != movers[number];
      movers[number] = found;
    });
  }
  return movers;
}

}  // namespace

std::optional<Starvation> find_starvation(const PackedModel& model, const PackedSearch& search, NodeId nodes) {
  const auto all = static_cast<NodeBits>((1U << nodes) - 1);
  const std::vector<NodeBits> movers = later_movers(model, search, all);

  // The packed model loses no message, and to lose one might free the node. So only a state with none counts. A
  // node that starves in every run does so in such a state too, since the messages might never have been sent.
  std::optional<std::pair<std::size_t, std::vector<PackedBits>>> nearest;
  search.for_each_backwards([&](const PackedBits* state, std::size_t number, std::size_t level) {
    if (movers[number] == all || model.has_outdated_message(state)) return;
    const std::pair here(level, std::vector<PackedBits>(state, state + model.words()));
    if (!nearest || here < *nearest) nearest = here;
  });
  if (!nearest) return std::nullopt;
  const auto& [level, state] = *nearest;
  return Starvation{static_cast<NodeId>(std::countr_one(movers[search.number_of(state.data())])),
                    search.path_to(state, level)};
}

}  // namespace gapsim
