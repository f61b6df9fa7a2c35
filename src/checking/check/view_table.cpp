#include "check/view_table.hpp"

#include "system/limits.hpp"
#include "text/wording.hpp"

namespace gapsim {

ViewTable::ViewTable(const Algorithm& algorithm) : algorithm_(&algorithm) {
  GAPSIM_EXPECTS(algorithm.n() <= most_nodes);
  for (NodeId id = 0; id < algorithm.n(); ++id)
    nodes_.push_back({StateSet(algorithm.topology().degree(id) / 4 + 1)});
}

ViewTable::Number ViewTable::number_of(NodeId id, State state) {
  Node& node = nodes_[id];
  if (const auto known = node.numbers.find(state); known != node.numbers.end()) return known->second;
  if (node.states.size() > most_states)
    throw Inconclusive("inconclusive: a node has been in over " + counted(most_states, "state"));
  constexpr std::uint64_t bytes_a_state = 256;  // With its place in the table of wide states.
  bytes_ += bytes_a_state;
  node.states.push_back(state);
  return node.numbers[state] = static_cast<Number>(node.states.size() - 1);
}

Process ViewTable::process_of(NodeId id, const Key& view) {
  const Topology& topology = algorithm_->topology();
  caches_.clear();
  topology.for_each_port(id, [&](Port port) {
    caches_.push_back(state_of(topology.neighbour(id, port), field_at(view.data(), 1 + port)));
  });
  return {*algorithm_, id, state_of(id, field_at(view.data(), 0)), caches_};
}

ViewTable::Entry& ViewTable::add_entry(NodeId id, const Key& view) {
  const Declaration& declared = algorithm_->declared();
  const Process process = process_of(id, view);
  Answer answer{.holds = process.evaluation.tokens != 0,
                .is_unsafe = declared.has_safe && !algorithm_->is_safe(process.view()),
                .is_enabled = process.is_enabled()};
  for (std::size_t condition = 0; condition < declared.recurs.size(); ++condition) {
    if (algorithm_->meets(condition, process.view()))
      answer.meets |= static_cast<std::uint8_t>(1U << condition);
  }
  has_choice_ |= process.has_choice();
  bytes_ += sizeof(Key) + 2 * sizeof(Entry);
  nodes_[id].views.insert(view.data());
  return nodes_[id].entries.emplace_back(Entry{answer});
}

std::span<const ViewTable::Number> ViewTable::outcomes(NodeId id, const Key& view) {
  Entry& entry = entry_of(id, view);
  if (entry.answer.is_enabled && entry.outcomes == 0) {
    const Process process = process_of(id, view);
    const std::size_t first = outcomes_.size();
    for (const auto& [chance, state] : algorithm_->outcomes(process.next_rule(), process.view())) {
      if (chance > 0) outcomes_.push_back(number_of(id, state));
    }
    entry.first_outcome = static_cast<std::uint32_t>(first);
    entry.outcomes = static_cast<std::uint32_t>(outcomes_.size() - first);
  }
  return std::span(outcomes_).subspan(entry.first_outcome, entry.outcomes);
}

}  // namespace gapsim
