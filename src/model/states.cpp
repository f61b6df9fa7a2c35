#include "model/states.hpp"

#include <fmt/format.h>

#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {

/// The greatest value of so large a variable is there to be above all others, and its digits tell nothing.
constexpr std::uint64_t all_but_endless = std::uint64_t{1} << 61U;

std::uint64_t state_count(const Algorithm& algorithm, NodeId id) {
  std::uint64_t count = 1;
  for (std::size_t v = 0; v < algorithm.declared().variables.size(); ++v) count *= algorithm.domain(id, v).size;
  return count;
}

State nth_state(const Algorithm& algorithm, NodeId id, std::uint64_t index) {
  const auto& variables = algorithm.declared().variables;
  State state = 0;
  State weight = 1;
  for (std::size_t v = variables.size(); v-- > 0;) {
    const Domain domain = algorithm.domain(id, v);
    state += weight * (domain.first + index % domain.size);
    index /= domain.size;
    weight *= variables[v].size;
  }
  return state;
}

std::vector<std::uint64_t> values_of(const Algorithm& algorithm, State state) {
  if (state == absent) return {};
  if (const StateTable* table = algorithm.table())
    return {table->values(state).begin(), table->values(state).end()};
  const Declaration& declared = algorithm.declared();
  std::vector<std::uint64_t> values(declared.variables.size());
  for (std::size_t v = values.size(); v-- > 0;) {
    values[v] = state % declared.variables[v].size;
    state /= declared.variables[v].size;
  }
  return values;
}

State blank_state(const Algorithm& algorithm, NodeId id) {
  return algorithm.table() != nullptr ? 0 : nth_state(algorithm, id, 0);
}

std::string format_state(const Algorithm& algorithm, State state) {
  if (state == absent) return "absent";
  std::vector<std::string> texts;
  for (const std::uint64_t value : values_of(algorithm, state)) {
    const std::uint64_t size = algorithm.declared().variables[texts.size()].size;
    texts.push_back(size > all_but_endless && value == size - 1 ? "max" : std::to_string(value));
  }
  return fmt::format("{}", fmt::join(texts, "."));
}

std::optional<State> state_with(const Algorithm& algorithm, NodeId id, std::span<const std::uint64_t> values) {
  const auto& variables = algorithm.declared().variables;
  if (values.size() != variables.size()) return std::nullopt;
  State state = 0;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const Domain domain = algorithm.domain(id, v);
    if (values[v] - domain.first >= domain.size) return std::nullopt;
    state = state * variables[v].size + values[v];
  }
  return algorithm.table() != nullptr ? algorithm.table()->add(values) : state;
}

std::optional<State> parse_state(const Algorithm& algorithm, NodeId id, std::string_view text) {
  std::vector<std::uint64_t> values;
  const std::vector<Variable>& variables = algorithm.declared().variables;
  for (const std::string& part : split(text, ".")) {
    if (values.size() == variables.size()) return std::nullopt;
    const std::optional<std::uint64_t> value =
        part == "max" ? variables[values.size()].size - 1 : exact_number<std::uint64_t>(part);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return state_with(algorithm, id, values);
}

std::string describe_states(const Algorithm& algorithm, NodeId id) {
  std::vector<std::string> names;
  std::vector<std::string> ranges;
  for (const Variable& variable : algorithm.declared().variables) {
    const auto [first, size] = algorithm.domain(id, names.size());
    names.push_back(variable.name);
    ranges.push_back(size == 1 ? fmt::format("{} {}", variable.name, first)
                               : fmt::format("{} {} to {}", variable.name, first, first + size - 1));
  }
  return fmt::format("{} with {}", fmt::join(names, "."), fmt::join(ranges, ", "));
}

std::string format_tokens(const Algorithm& algorithm, TokenSet tokens) {
  const auto& names = algorithm.declared().tokens;
  std::string text;
  for (unsigned token = 0; token < names.size(); ++token) {
    if ((tokens & token_if(true, token)) != 0) text += names[token];
  }
  return text;
}

std::string describe_instance(const Algorithm& algorithm) {
  const Site* site = algorithm.site();
  return fmt::format("{} on {}{}", printable(algorithm.declared().name),
                     counted(algorithm.real_nodes(), "node"),
                     site != nullptr ? " of " + site->description : "");
}

std::string describe_node(const Algorithm& algorithm, NodeId id) {
  const std::string node = "node " + algorithm.name_of(algorithm.real_node(id));
  return algorithm.on_tour() ? fmt::format("{} (stop {})", node, id) : node;
}

std::vector<Rule> rules_in(RuleSet rules) {
  std::vector<Rule> list;
  for (; rules != 0; rules &= rules - 1) list.push_back(lowest(rules));
  return list;
}

Configuration legitimate_configuration(const Algorithm& algorithm) {
  Configuration states(algorithm.n());
  for (NodeId id = 0; id < states.size(); ++id) states[id] = algorithm.legitimate_start(id);
  return states;
}

bool is_legitimate(const Algorithm& algorithm, std::span<const State> states) {
  LegitimacyTerms total;
  for (NodeId id = 0; id < states.size(); ++id)
    total = total + algorithm.legitimacy_terms(TrueView(algorithm.topology(), states, id));
  return algorithm.legitimate(total, states);
}

}  // namespace gapsim
