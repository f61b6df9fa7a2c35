// Counting, enumerating, printing and reading local states, from an algorithm's declared variables.
#pragma once

#include <string_view>

#include "states/algorithm.hpp"

namespace gapsim {

/// All counts of states stop here.
constexpr std::uint64_t countless = (std::uint64_t{1} << 63U) - 1;

/// How many lists there are with items and lengths of this domain.
std::uint64_t list_count(const Domain& domain);

/// How many states a node can be in, or with a counter can start in.
std::uint64_t state_count(const Algorithm& algorithm, NodeId id);

/// A node's states in order, for 0 <= index < state_count.
State nth_state(const Algorithm& algorithm, NodeId id, std::uint64_t index);

/// None if it is absent.
Values values_of(const Algorithm& algorithm, State state);

/// Of a state that fits one word.
std::vector<std::uint64_t> digits_of(const Declaration& declared, State state);

/// Those of one list among the values.
std::span<const std::uint64_t> items_of(const Declaration& declared, std::span<const std::uint64_t> values,
                                        std::size_t variable);

/// Nothing unless the node can be in a state with these values.
std::optional<State> state_with(const Algorithm& algorithm, NodeId id, std::span<const std::uint64_t> values);

/// With each variable at its least, but on mains if one reads the battery.
State blank_state(const Algorithm& algorithm, NodeId id);

/// Each variable's value in words: `3`, `clean` or `[0;2]`.
std::vector<std::string> format_values(const Algorithm& algorithm, State state);

/// Those joined by dots, as in `3.0.1`.
std::string format_state(const Algorithm& algorithm, State state);

/// Nothing if the text is not a state that this node can be in.
std::optional<State> parse_state(const Algorithm& algorithm, NodeId id, std::string_view text);

/// `x.rts.tra`.
std::string variable_names(const Declaration& declared);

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
