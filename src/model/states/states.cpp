#include "states/states.hpp"

#include <fmt/format.h>

#include <utility>

#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

/// The greatest value of so large a variable is there to be above all others, and its digits tell nothing.
constexpr std::uint64_t all_but_endless = std::uint64_t{1} << 61U;

std::uint64_t capped(Wide count) { return static_cast<std::uint64_t>(std::min<Wide>(count, countless)); }

std::uint64_t value_count(const Variable& variable, const Domain& domain) {
  return variable.is_list() ? list_count(domain) : domain.size;
}

/// Lists are numbered from the empty one, by length and then by their items. That is to count in a base whose
/// digits run from 1 to `size`.
std::vector<std::uint64_t> nth_list(std::uint64_t number, std::uint64_t size) {
  std::vector<std::uint64_t> items;
  for (; number > 0; number = (number - 1) / size) items.push_back((number - 1) % size);
  std::ranges::reverse(items);
  return items;
}

std::uint64_t number_of_list(std::span<const std::uint64_t> items, std::uint64_t size) {
  std::uint64_t number = 0;
  for (const std::uint64_t item : items) number = number * size + item + 1;
  return number;
}

void add_list(Values& values, std::size_t variable, std::span<const std::uint64_t> items) {
  values[variable] = items.size();
  values.insert(values.end(), items.begin(), items.end());
}

/// For a state that is more than digits. `digit_of(variable)` numbers its value among those that the node can
/// have.
template <class Digit>
State state_numbered(const Algorithm& algorithm, NodeId id, const Digit& digit_of) {
  const std::vector<Variable>& variables = algorithm.declared().variables;
  Values values(variables.size());
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const Domain domain = algorithm.domain(id, v);
    values[v] = domain.first + digit_of(v);
    if (!variables[v].is_list()) continue;
    std::vector<std::uint64_t> items(domain.shortest);
    if (domain.shortest < domain.longest) items = nth_list(values[v], domain.size);
    // The lists of one length count in an ordinary base.
    for (std::uint64_t rest = values[v], place = domain.shortest; place-- > 0; rest /= domain.size)
      items[place] = rest % domain.size;
    add_list(values, v, items);
  }
  return state_with(algorithm, id, values).value();
}

std::string format_item(const Variable& variable, std::uint64_t value) {
  if (!variable.words.empty()) return variable.words.at(value);
  return !variable.is_list() && variable.size > all_but_endless && value == variable.size - 1
             ? "max"
             : std::to_string(value);
}

std::optional<std::uint64_t> parse_item(const Variable& variable, const std::string& text) {
  if (variable.words.empty()) return text == "max" ? variable.size - 1 : exact_number<std::uint64_t>(text);
  return std::ranges::find(variable.words, text) - variable.words.begin();
}

std::string describe_domain(const Variable& variable, const Domain& domain) {
  std::string items = fmt::format("{} to {}", domain.first, domain.first + domain.size - 1);
  if (domain.size == 1) items = std::to_string(domain.first);
  if (!variable.words.empty()) items = joined(variable.words, " or ");
  if (variable.grows) items = "0 or more";
  return variable.is_list() ? fmt::format("a list like [a;b] of {}, each {}",
                                          counted(domain.shortest, domain.longest, "item"), items)
                            : items;
}

}  // namespace

std::uint64_t list_count(const Domain& domain) {
  std::uint64_t count = 0;
  std::uint64_t of_length = 1;
  for (std::uint64_t length = 0; length <= domain.longest && count < countless; ++length) {
    if (length >= domain.shortest) count = capped(Wide{count} + of_length);
    of_length = capped(Wide{of_length} * domain.size);
  }
  return count;
}

std::uint64_t state_count(const Algorithm& algorithm, NodeId id) {
  const std::vector<Variable>& variables = algorithm.declared().variables;
  std::uint64_t count = 1;
  for (std::size_t v = 0; v < variables.size(); ++v)
    count = capped(Wide{count} * value_count(variables[v], algorithm.domain(id, v)));
  return count;
}

State nth_state(const Algorithm& algorithm, NodeId id, std::uint64_t index) {
  const auto& variables = algorithm.declared().variables;
  if (algorithm.table() != nullptr || algorithm.declared().has_lists()) {
    std::vector<std::uint64_t> digits(variables.size());
    for (std::size_t v = variables.size(); v-- > 0;) {
      const std::uint64_t count = value_count(variables[v], algorithm.domain(id, v));
      digits[v] = std::exchange(index, index / count) % count;
    }
    return state_numbered(algorithm, id, [&](std::size_t v) { return digits[v]; });
  }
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

std::vector<std::uint64_t> digits_of(const Declaration& declared, State state) {
  std::vector<std::uint64_t> digits(declared.variables.size());
  for (std::size_t v = digits.size(); v-- > 0;) {
    digits[v] = state % declared.variables[v].size;
    state /= declared.variables[v].size;
  }
  return digits;
}

Values values_of(const Algorithm& algorithm, State state) {
  if (state == absent) return {};
  if (const StateTable* table = algorithm.table())
    return {table->values(state).begin(), table->values(state).end()};
  const std::vector<Variable>& variables = algorithm.declared().variables;
  Values values = digits_of(algorithm.declared(), state);
  for (std::size_t v = 0; v < variables.size(); ++v) {
    if (variables[v].is_list()) add_list(values, v, nth_list(values[v], variables[v].item_size));
  }
  return values;
}

std::span<const std::uint64_t> items_of(const Declaration& declared, std::span<const std::uint64_t> values,
                                        std::size_t variable) {
  std::size_t first = declared.variables.size();
  for (std::size_t v = 0; v < variable; ++v) first += declared.variables[v].is_list() ? values[v] : 0;
  return values.subspan(first, values[variable]);
}

std::optional<State> state_with(const Algorithm& algorithm, NodeId id, std::span<const std::uint64_t> values) {
  const auto& variables = algorithm.declared().variables;
  if (values.size() < variables.size()) return std::nullopt;
  std::span rest = values.subspan(variables.size());
  State state = 0;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const Domain domain = algorithm.domain(id, v);
    const std::uint64_t bound = variables[v].grows ? countless : domain.size;
    std::uint64_t digit = values[v];
    if (variables[v].is_list()) {
      if (digit < domain.shortest || digit > std::min<std::uint64_t>(domain.longest, rest.size()))
        return std::nullopt;
      const std::span items = std::exchange(rest, rest.subspan(digit)).first(digit);
      if (std::ranges::any_of(items, [&](std::uint64_t item) { return item >= bound; })) return std::nullopt;
      digit = number_of_list(items, variables[v].item_size);
    } else if (digit - domain.first >= bound) {
      return std::nullopt;
    }
    state = state * variables[v].size + digit;
  }
  if (!rest.empty()) return std::nullopt;
  return algorithm.table() != nullptr ? algorithm.table()->add(values) : state;
}

State blank_state(const Algorithm& algorithm, NodeId id) {
  const State least = nth_state(algorithm, id, 0);
  return algorithm.declared().battery_variable ? algorithm.with_charge(least, node::on_mains) : least;
}

std::vector<std::string> format_values(const Algorithm& algorithm, State state) {
  const Values values = values_of(algorithm, state);
  std::vector<std::string> texts;
  for (const Variable& variable : algorithm.declared().variables) {
    if (!variable.is_list()) {
      texts.push_back(format_item(variable, values[texts.size()]));
      continue;
    }
    std::vector<std::string> items;
    for (const std::uint64_t item : items_of(algorithm.declared(), values, texts.size()))
      items.push_back(format_item(variable, item));
    texts.push_back(fmt::format("[{}]", fmt::join(items, ";")));
  }
  return texts;
}

std::string format_state(const Algorithm& algorithm, State state) {
  return state == absent ? "absent" : joined(format_values(algorithm, state), ".");
}

std::optional<State> parse_state(const Algorithm& algorithm, NodeId id, std::string_view text) {
  const std::vector<Variable>& variables = algorithm.declared().variables;
  const std::vector<std::string> parts = split(text, ".");
  if (parts.size() != variables.size()) return std::nullopt;
  Values values(variables.size());
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const std::string& part = parts[v];
    if (!variables[v].is_list()) {
      values[v] = parse_item(variables[v], part).value_or(countless);
      continue;
    }
    if (!part.starts_with('[') || !part.ends_with(']')) return std::nullopt;
    std::vector<std::uint64_t> items;
    for (const std::string& item :
         part == "[]" ? std::vector<std::string>() : split(part.substr(1, part.size() - 2), ";"))
      items.push_back(parse_item(variables[v], item).value_or(countless));
    add_list(values, v, items);
  }
  return state_with(algorithm, id, values);
}

std::string variable_names(const Declaration& declared) {
  return joined(mapped(declared.variables, &Variable::name), ".");
}

std::string describe_states(const Algorithm& algorithm, NodeId id) {
  std::vector<std::string> ranges;
  for (const Variable& variable : algorithm.declared().variables)
    ranges.push_back(variable.name + " " + describe_domain(variable, algorithm.domain(id, ranges.size())));
  return fmt::format("{} with {}", variable_names(algorithm.declared()), fmt::join(ranges, ", "));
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
