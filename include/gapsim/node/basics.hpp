// The terms in which a node and its rules are written.
#pragma once

#include <bit>
#include <chrono>
#include <cstdint>

#include "gapsim/node/expects.hpp"

namespace gapsim::node {

/// A duration, or a moment counted from the start.
using Time = std::chrono::nanoseconds;

/// Later than any moment, yet safe to add a duration to.
inline constexpr Time never{std::int64_t{1} << 62};

/// By value, where std::min() would go through memory.
constexpr Time earlier(Time one, Time other) { return one < other ? one : other; }

using NodeId = std::uint32_t;

/// A node's neighbours in the order in which it serves them within one instant, from 0.
using Port = std::uint32_t;

/// A ring's ports: the predecessor and the successor.
inline constexpr Port left_port = 0;
inline constexpr Port right_port = 1;

/// Rules are numbered from 1, as in their sources.
using Rule = std::uint8_t;

/// Bit r - 1 stands for rule r.
using RuleSet = std::uint32_t;

/// Bit t stands for the algorithm's token t.
using TokenSet = std::uint8_t;

/// A reading of the battery, in twentieths of its capacity and rounded down.
using Charge = std::uint8_t;
inline constexpr Charge full_charge = 20;
inline constexpr Charge on_mains = 21;

constexpr RuleSet rule_if(bool guard, Rule rule) { return static_cast<RuleSet>(guard) << (rule - 1U); }
constexpr bool contains(RuleSet rules, Rule rule) { return (rules & rule_if(true, rule)) != 0; }
constexpr Rule lowest(RuleSet rules) { return static_cast<Rule>(std::countr_zero(rules) + 1); }
constexpr TokenSet token_if(bool held, unsigned token) {
  return static_cast<TokenSet>(static_cast<unsigned>(held) << token);
}

/// An algorithm's guards and token conditions on one view.
struct Evaluation {
  RuleSet enabled = 0;
  TokenSet tokens = 0;
};

/// One way in which a rule with a coin can end.
template <class State>
struct Outcome {
  double chance = 1;
  State state{};
};

/// One variable of a state. Its values are below `size`.
template <class State, class Value>
struct Field {
  const char* name;
  Value State::*member;
  std::uint64_t size;
};

template <class State, class Value>
constexpr Field<State, Value> field(const char* name, Value State::*member, std::uint64_t size) {
  return {name, member, size};
}

}  // namespace gapsim::node
