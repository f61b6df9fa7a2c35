#include "algorithms/user_algorithm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "states/states.hpp"
#include "system/errors.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_variables = 32;
constexpr std::size_t most_recurring = 8;
constexpr std::uint64_t longest_list = 10'000;
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

void require(bool sound, const std::string& problem) {
  if (!sound) throw std::invalid_argument(problem);
}

void check_count(std::string_view what, std::size_t count, std::size_t most) {
  require(1 <= count && count <= most,
          fmt::format("{}: found {}; expected 1 to {} of them", what, count, most));
}

/// These names go unquoted into tables and LaTeX.
void check_names(std::string_view what, const std::vector<std::string>& names, std::string_view letters) {
  std::set<std::string> seen;
  for (const std::string& name : names) {
    require(name.size() <= 32 && name.find_first_not_of(letters) == std::string::npos &&
                letters.find(name[0]) < letters.find('0'),
            fmt::format("{}: found the name \"{}\"; expected up to 32 plain letters and digits, a letter first",
                        what, name));
    require(seen.insert(name).second, fmt::format("{}: two are named {}", what, name));
  }
}

void set_size(Variable& variable, std::span<const Domain> domains) {
  const std::string where = "variables: " + variable.name;
  const auto [least, most] = std::ranges::minmax(domains, {}, &Domain::size);
  const std::uint64_t longest = std::ranges::max(domains, {}, &Domain::longest).longest;
  require(least.size > 0, where + " has size 0; expected 1 or more");
  require(most.size <= countless, where + " has a size of 2^63 or more");
  require(longest <= longest_list,
          fmt::format("{} may have {} items; the limit is {}", where, longest, longest_list));
  require(!variable.grows || variable.words.empty(), where + " has named values, so it cannot grow");
  require(std::ranges::count(variable.words, "absent") == 0,
          where + " has the value absent, which is the word for a neighbour that is not heard");
  check_names(where, variable.words, std::string(name_letters) + "-");
  variable.item_size = variable.grows ? countless : most.size;
  variable.size = variable.is_list() && !variable.grows ? list_count({.size = most.size, .longest = longest})
                                                        : variable.item_size;
}

Declaration checked(const Definition& definition) {
  Declaration declared = definition.declared;
  check_count("variables", declared.variables.size(), most_variables);
  check_count("rules", declared.rules.size(), std::numeric_limits<RuleSet>::digits);
  if (!declared.tokens.empty()) {
    check_count("tokens", declared.tokens.size(), std::numeric_limits<TokenSet>::digits);
    require(declared.holders.min <= declared.holders.max && declared.holders.max > 0,
            "holders: max must be at least 1, and at least min");
  }

  require(!declared.restart_clears_caches || declared.reads == Reads::neighbours,
          "restart_clears_caches: a ring algorithm cannot do without its caches");

  std::vector<std::string> names;
  for (Variable& variable : declared.variables) {
    set_size(variable, definition.domains[names.size()]);
    names.push_back(variable.name);
  }
  check_names("variables", names, name_letters);
  if (!declared.recurs.empty()) check_count("recurs", declared.recurs.size(), most_recurring);
  check_names("recurs", declared.recurs, name_letters);
  check_names("measures", declared.measures, name_letters);
  check_names("tokens", declared.tokens, name_letters.substr(0, name_letters.size() - 1));
  return declared;
}

}  // namespace

void Definition::add_charge(const std::string& name) {
  require(!declared.battery_variable, "variables: only one may read the battery");
  declared.battery_variable = declared.variables.size();
  declared.variables.push_back({.name = name});
  domains.push_back({{.size = node::on_mains + 1}});
}

void Definition::add(const Topology& topology, const Variable& variable, const OfNode& size,
                     const OfNode& longest) {
  declared.variables.push_back(variable);
  std::vector<Domain>& own = domains.emplace_back();
  for (NodeId id = 0; id < topology.size(); ++id) {
    Domain domain{.size = variable.words.empty() ? size(id) : variable.words.size()};
    if (variable.kind == Variable::Kind::list) domain.longest = longest(id);
    if (variable.kind == Variable::Kind::per_port) domain.shortest = domain.longest = topology.degree(id);
    // As long as all are alike, the first stands for them.
    if (own.size() == 1 && own.front() == domain) continue;
    if (own.size() == 1) own.assign(id, Domain(own.front()));
    own.push_back(domain);
  }
}

UserAlgorithm::UserAlgorithm(const Setting& setting, const Definition& definition)
    : Algorithm(setting, checked(definition)),
      domains_(definition.domains),
      has_default_token_(definition.has_default_token) {
  if (table() != nullptr) return;
  std::uint64_t states = 1;
  for (const Variable& variable : declared().variables) states *= variable.size;
  state_bits_ = static_cast<unsigned>(std::bit_width(states));
  constexpr double most_listed = 150'000;
  if (topology().is_ring() &&
      std::pow(static_cast<double>(states), declared().reads != Reads::left ? 3 : 2) * n() <= most_listed)
    listed_states_ = states;
}

inline std::size_t UserAlgorithm::place_in_list(const View& view) const {
  const State states = listed_states_;
  const std::size_t place = (view.id * states + view.left()) * states + view.self;
  return declared().reads != Reads::left ? place * states + view.right() : place;
}

template <class Ask>
inline std::uint64_t UserAlgorithm::recall(unsigned topic, const View& view, const Ask& ask) const {
  const std::vector<std::uint64_t>& answers = listed_[topic];
  const std::uint64_t answer = answers.empty() ? unknown : answers[place_in_list(view)];
  return answer != unknown ? answer : recall_unlisted(topic, view, ask);
}

template <class Ask>
std::uint64_t UserAlgorithm::recall_unlisted(unsigned topic, const View& view, Ask ask) const {
  if (const State states = listed_states_; states > 0) {
    listed_[topic].resize(n() * states * states * (declared().reads != Reads::left ? states : 1), unknown);
    return listed_[topic][place_in_list(view)] = ask();
  }
  if (is_wide(view)) {
    if (topic >= topic_count) return ask();  // The table may forget a state that an answer would name.
    std::uint64_t& answer = recent_.about(view).by_topic[topic];
    return answer != unknown ? answer : answer = ask();
  }
  const std::uint64_t subject = std::uint64_t{view.id} << 8U | topic;
  if (view.neighbours.size() == 2)
    return memo_.recall({view.left(), view.self, declared().reads != Reads::left ? view.right() : 0, subject},
                        ask);
  Wide packed = 0;
  const State all_ones = (State{1} << state_bits_) - 1;  // No state has that, so it stands for `absent`.
  for (const State state : view.neighbours) packed = packed << state_bits_ | (state & all_ones);
  return memo_.recall({static_cast<State>(packed >> 64U), view.self, static_cast<State>(packed), subject}, ask);
}

Outcomes UserAlgorithm::outcomes(Rule rule, const View& view) const {
  constexpr std::size_t most_outcomes = 255;
  if (!contains(declared().coins, rule)) return Algorithm::outcomes(rule, view);
  Outcomes outcomes = ask_outcomes(rule, view);
  for (const RuleOutcome& outcome : outcomes) refuse_written_charge(rule, view, outcome.state);
  double sum = 0;
  std::vector<double> chances;
  for (const RuleOutcome& outcome : outcomes) sum += chances.emplace_back(outcome.chance);
  if (outcomes.size() <= most_outcomes && std::abs(sum - 1) < 1e-9 && std::ranges::min(chances) >= 0)
    return outcomes;
  throw BadInput(fmt::format(
      "{}: rule {} ({}) gave node {} outcomes with the probabilities [{}]; expected up to {} probabilities "
      "that add up to "
      "1",
      declared().name, rule, declared().rules[rule - 1], view.id, fmt::join(chances, ", "), most_outcomes));
}

bool UserAlgorithm::is_safe(const View& view) const {
  return recall(safety, view, [&] { return std::uint64_t{ask_safety(view)}; }) != 0;
}

bool UserAlgorithm::is_legitimate_at(const View& view) const {
  return recall(legitimacy, view, [&] { return std::uint64_t{ask_legitimacy(view)}; }) != 0;
}

LegitimacyTerms UserAlgorithm::legitimacy_terms(const View& view) const {
  if (!declared().has_local_legitimacy()) return Algorithm::legitimacy_terms(view);
  return {tokens(view) != 0 ? 1 : 0, is_legitimate_at(view) ? 0 : 1};
}

RuleSet UserAlgorithm::ask_guards(const View& view) const {
  RuleSet enabled = 0;
  for (Rule rule = 1; rule <= declared().rules.size() && (enabled == 0 || !declared().has_priority); ++rule)
    enabled |= rule_if(ask_guard(rule, view), rule);
  return enabled;
}

TokenSet UserAlgorithm::ask_tokens(const View& view) const {
  TokenSet held = 0;
  for (unsigned token = 0; token < declared().tokens.size(); ++token)
    held |= token_if(ask_token(token, view), token);
  return held;
}

Evaluation UserAlgorithm::evaluate(const View& view) const {
  const std::uint64_t answer = recall(evaluation, view, [&] {
    const RuleSet enabled = ask_guards(view);
    const TokenSet held = has_default_token_ ? token_if(enabled != 0, 0)
                          : is_wide(view)    ? tokens(view)
                                             : ask_tokens(view);
    return std::uint64_t{held} << 32U | enabled;
  });
  return {static_cast<RuleSet>(answer), static_cast<TokenSet>(answer >> 32U)};
}

[[gnu::flatten]] TokenSet UserAlgorithm::tokens(const View& view) const {
  if (listed_states_ > 0 || has_default_token_ || !is_wide(view)) return evaluate(view).tokens;
  return static_cast<TokenSet>(recall(holding, view, [&] { return std::uint64_t{ask_tokens(view)}; }));
}

State UserAlgorithm::apply(Rule rule, const View& view) const {
  return recall(topic_count + rule - 1, view, [&] {
    const State after = ask_action(rule, view);
    refuse_written_charge(rule, view, after);
    return after;
  });
}

void UserAlgorithm::refuse_written_charge(Rule rule, const View& view, State after) const {
  const std::optional<std::size_t> place = declared().battery_variable;
  if (!place || values_of(*this, view.self)[*place] == values_of(*this, after)[*place]) return;
  throw BadInput(fmt::format("{}: rule {} ({}) changes {} at node {}, but only a reading of the battery may",
                             declared().name, rule, declared().rules[rule - 1],
                             declared().variables[*place].name, view.id));
}

}  // namespace gapsim
