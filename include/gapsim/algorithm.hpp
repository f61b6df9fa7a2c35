// An algorithm of your own.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace gapsim::api {

/// A node's state: one value for each variable, in the order of their declaration. That of a list
/// is its length, and the items follow the last variable. Network::list() reads them.
using Values = std::vector<std::uint64_t>;
using List = std::vector<std::uint64_t>;

/// All that most ring algorithms need to know. A function that is given a Network may take only this.
struct Ring {
  std::uint32_t n = 0;
  std::uint64_t k = 0;
};

/// On a tour, its nodes are the stops.
struct Network : Ring {
  std::vector<std::uint32_t> degree;
  std::map<std::string, double> parameters;
  std::vector<std::vector<std::uint32_t>> neighbours{};  ///< These two by node, and then by port from 0.
  std::vector<std::vector<double>> weights{};
  std::vector<std::map<std::string, std::variant<double, std::string>>>
      attributes{};                                 ///< By node, from its file.
  std::vector<bool> is_list{};                      ///< By variable.
  std::vector<std::vector<std::uint32_t>> zones{};  ///< The nodes of each. By default there is one, with all.
  std::vector<std::vector<std::uint32_t>> zones_of{};  ///< By node, the places of its zones in that list.

  [[nodiscard]] List list(const Values& values, std::size_t variable) const {
    const auto first = values.begin() + first_item(values, variable);
    return {first, first + static_cast<std::ptrdiff_t>(values.at(variable))};
  }

  [[nodiscard]] Values with_list(Values values, std::size_t variable, const List& items) const {
    const auto first = values.begin() + first_item(values, variable);
    values.insert(values.erase(first, first + static_cast<std::ptrdiff_t>(values.at(variable))), items.begin(),
                  items.end());
    values[variable] = items.size();
    return values;
  }

  [[nodiscard]] std::ptrdiff_t first_item(const Values& values, std::size_t variable) const {
    std::size_t first = is_list.size();
    for (std::size_t before = 0; before < variable; ++before)
      first += is_list.at(before) ? values.at(before) : 0;
    return static_cast<std::ptrdiff_t>(first);
  }
};

struct Neighbour {
  std::uint32_t id = 0;
  Values values;
  std::uint32_t back = 0;  ///< My port at that neighbour. Port p is neighbours[p - 1].
  bool present = true;     ///< False once its cache has expired. It then has no values.
  double weight = 1;
};

/// All that a node can see. In a run, its neighbours' values are the cached ones.
struct View {
  Ring ring;
  std::uint32_t id = 0;
  Values left;  ///< The predecessor's, for a ring algorithm.
  Values self;
  Values right;                         ///< The successor's, if it reads that too.
  std::vector<Neighbour> neighbours{};  ///< For an algorithm that reads neighbours, by rising number.
  std::shared_ptr<const Network> network{};
};

struct Variable {
  std::string name;
  std::function<std::uint64_t(std::uint32_t id, const Network&)> size{};  ///< Its values are 0 to size - 1.
  std::vector<std::string> values{};  ///< In place of `size`: what 0, 1, ... are called in results.
  bool grows = false;                 ///< `size` then bounds only starts and corruption.
  std::function<std::uint64_t(std::uint32_t id, const Network&)>
      longest{};               ///< For a list of up to so many values.
  bool per_port = false;       ///< For a list with a value for each port.
  bool reads_battery = false;  ///< In place of `size`: twentieths of the charge, or 21 on mains.
};

/// A figure of the configuration in which a run ends.
struct Measure {
  std::string name;
  std::function<double(const std::vector<Values>& states, const Network&)> value;
};

struct Outcome {
  double chance = 1;
  Values values;
};

struct Rule {
  std::string name;
  std::function<bool(const View&)> guard;
  std::function<Values(const View&)> action{};                  ///< The node's whole new state.
  bool releases = false;                                        ///< It waits for the scenario's hold time.
  std::function<std::vector<Outcome>(const View&)> outcomes{};  ///< In place of `action`, with a coin.
};

struct Token {
  std::string name;
  std::function<bool(const View&)> held;
};

struct Condition {
  std::string name;
  std::function<bool(const View&)> holds;
};

/// Guarded commands. Every function must be pure: answers are remembered, and any thread may ask.
struct Algorithm {
  std::string name;
  bool reads_right = true;
  std::uint32_t min_holders = 1;
  std::uint32_t max_holders = 1;  ///< 0 for a ring algorithm that has no tokens.
  std::vector<Variable> variables;
  std::vector<Rule> rules;      ///< In a run a node takes the first that is enabled.
  std::vector<Token> tokens{};  ///< For a ring algorithm by default one, T, held while a rule is enabled.

  /// By default: if silent, no rule is enabled; with `safe` and no tokens, all are safe; else exactly one rule
  /// is enabled. With a time-out, a node that is down has no values.
  std::function<bool(const std::vector<Values>& states, const Network&)> legitimate{};

  /// By default all zeros, or if silent where they lead when the lowest enabled node always moves.
  std::function<Values(std::uint32_t id, const Network&)> start{};

  bool reads_neighbours = false;               ///< It runs on any graph, and not on a ring or along a tour.
  bool silent = false;                         ///< Once it is legitimate no node moves.
  std::map<std::string, double> parameters{};  ///< With their defaults.
  std::function<bool(const View&)> safe{};

  /// In place of `legitimate`: what every live node must meet on its live neighbours' real states. At least
  /// `min_holders` must also hold a token.
  std::function<bool(const View&)> legitimate_at{};

  /// What every legitimate configuration must meet.
  std::function<bool(const std::vector<Values>& states, const Network&)> correct{};
  std::vector<Measure> measures{};

  bool reads_zones = false;            ///< Otherwise a scenario with zones warns that it ignores them.
  bool priority = false;               ///< A rule is enabled only if no earlier one is.
  bool may_rest = false;               ///< To stand still for ever is no failure.
  bool quiet_waking = false;           ///< Unless the scenario says otherwise.
  bool restart_clears_caches = false;  ///< With a time-out, even a restart that keeps the state.

  /// What every node must meet infinitely often, once the network is legitimate.
  std::vector<Condition> recurs{};
};

}  // namespace gapsim::api
