// Counting, enumerating, printing and reading local states, from an algorithm's declared variables.
#pragma once

#include <string_view>

#include "model/algorithm.hpp"

namespace gapsim {

/// How many states a node can be in. These two are for states that fit one word.
std::uint64_t state_count(const Algorithm& algorithm, NodeId id);

/// A node's states in order, for 0 <= index < state_count.
State nth_state(const Algorithm& algorithm, NodeId id, std::uint64_t index);

/// The value of each declared variable, or none if it is absent.
std::vector<std::uint64_t> values_of(const Algorithm& algorithm, State state);

/// Nothing unless the node can be in a state with these values.
std::optional<State> state_with(const Algorithm& algorithm, NodeId id, std::span<const std::uint64_t> values);

/// With each variable at its least.
State blank_state(const Algorithm& algorithm, NodeId id);

/// The values joined by dots, as in `3.0.1`.
std::string format_state(const Algorithm& algorithm, State state);

/// Nothing if the text is not a state that this node can be in.
std::optional<State> parse_state(const Algorithm& algorithm, NodeId id, std::string_view text);

/// What parse_state accepts, as in `x.up with x 0 to 1, up 1`.
std::string describe_states(const Algorithm& algorithm, NodeId id);

/// The names of the held tokens run together, as in `PS`.
std::string format_tokens(const Algorithm& algorithm, TokenSet tokens);

/// `ssrmin on 5 nodes`.
std::string describe_instance(const Algorithm& algorithm);

/// `node 3`, `node gate`, or on a tour `node gate (stop 4)`.
std::string describe_node(const Algorithm& algorithm, NodeId id);

/// What sentences call the whole.
inline std::string_view ring_or_network(const Algorithm& algorithm) {
  return algorithm.site() != nullptr ? "network" : "ring";
}

/// In rising order.
std::vector<Rule> rules_in(RuleSet rules);

Configuration legitimate_configuration(const Algorithm& algorithm);
bool is_legitimate(const Algorithm& algorithm, std::span<const State> states);

}  // namespace gapsim
