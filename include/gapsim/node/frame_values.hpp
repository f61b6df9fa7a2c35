// A typed state as the values in a frame: one for each variable, as the simulator lists them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <tuple>

#include "gapsim/node/basics.hpp"

namespace gapsim::node {

/// A field with a name such as `rts.tra` holds a variable in each bit. This counts those after the first.
constexpr unsigned further_variables(const char* name) {
  unsigned dots = 0;
  for (; *name != '\0'; ++name) dots += *name == '.' ? 1 : 0;
  return dots;
}

/// Gives the part of `room` that they fill.
template <class Rules>
constexpr std::span<const std::uint64_t> to_values(const Rules& rules, const typename Rules::State& state,
                                                   std::span<std::uint64_t> room) {
  std::size_t count = 0;
  const auto put = [&](const char* name, std::uint64_t value) {
    const unsigned further = further_variables(name);
    GAPSIM_EXPECTS(count + further < room.size());
    for (unsigned place = further; place > 0; --place, value >>= 1U) room[count + place] = value & 1U;
    room[count] = value;
    count += further + 1;
  };
  std::apply([&](const auto&... field) { (put(field.name, state.*field.member), ...); }, rules.fields());
  return room.first(count);
}

/// Nothing unless there is one value for each variable, and each is in its range.
template <class Rules>
constexpr std::optional<typename Rules::State> from_values(const Rules& rules,
                                                           std::span<const std::uint64_t> values) {
  bool is_valid = true;
  std::size_t count = 0;
  const auto take = [&](const char* name, std::uint64_t size) {
    const unsigned further = further_variables(name);
    std::uint64_t value = 0;
    for (unsigned place = 0; place <= further; ++place, ++count) {
      const std::uint64_t digit = count < values.size() ? values[count] : 0;
      is_valid &= further == 0 || digit <= 1;
      value = value << 1U | digit;
    }
    is_valid &= value < size;
    return is_valid ? value : 0;
  };
  const auto set = []<class Value>(Value& variable, std::uint64_t value) {
    variable = static_cast<Value>(value);
  };
  typename Rules::State state;
  std::apply([&](const auto&... field) { (set(state.*field.member, take(field.name, field.size)), ...); },
             rules.fields());
  if (!is_valid || count != values.size()) return std::nullopt;
  return state;
}

}  // namespace gapsim::node
