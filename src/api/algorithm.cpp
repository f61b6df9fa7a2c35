#include <fmt/format.h>

#include <cmath>

#include "algorithms/user_algorithm.hpp"
#include "api/inside.hpp"
#include "states/states.hpp"
#include "text/wording.hpp"

namespace gapsim::api {
namespace {

void require(bool given, std::string_view kind, const std::string& name, std::string_view part) {
  if (!given) throw std::invalid_argument(fmt::format("{} {} has no {}", kind, printable(name), part));
}

void add_tokens(const api::Algorithm& algorithm, Definition& definition) {
  for (const auto& [name, held] : algorithm.tokens) {
    require(held != nullptr, "token", name, "condition");
    definition.declared.tokens.push_back(name);
  }
  definition.has_default_token =
      algorithm.tokens.empty() && !algorithm.reads_neighbours && algorithm.max_holders > 0;
  if (definition.has_default_token) definition.declared.tokens.emplace_back("T");
}

Definition definition_of(const api::Algorithm& algorithm, const Setting& setting) {
  const std::shared_ptr<const Network> network = network_of(setting, {});
  const Reads sides = algorithm.reads_right ? Reads::both : Reads::left;
  Definition definition{{.name = printable(algorithm.name),
                         .holders = {algorithm.min_holders, algorithm.max_holders},
                         .reads = algorithm.reads_neighbours ? Reads::neighbours : sides,
                         .silent = algorithm.silent,
                         .has_safe = algorithm.safe != nullptr,
                         .reads_zones = algorithm.reads_zones,
                         .has_priority = algorithm.priority,
                         .may_rest = algorithm.may_rest,
                         .wakes_quietly = algorithm.quiet_waking,
                         .restart_clears_caches = algorithm.restart_clears_caches}};
  Declaration& declared = definition.declared;
  if (algorithm.legitimate || algorithm.legitimate_at)
    declared.own_legitimacy = {"the algorithm's own definition", !algorithm.legitimate};
  for (const api::Variable& variable : algorithm.variables) {
    if (variable.reads_battery) {
      definition.add_charge(variable.name);
      continue;
    }
    using enum gapsim::Variable::Kind;
    require(variable.size || !variable.values.empty(), "variable", variable.name, "size");
    const auto kind = variable.per_port ? per_port : variable.longest ? list : single;
    definition.add(
        setting.topology,
        {.name = variable.name, .kind = kind, .grows = variable.grows, .words = variable.values},
        [&](NodeId id) { return variable.size(id, *network); },
        [&](NodeId id) { return variable.longest(id, *network); });
  }
  declared.has_correct = algorithm.correct != nullptr;
  for (const auto& [name, value] : algorithm.measures) {
    require(value != nullptr, "measure", name, "value");
    declared.measures.push_back(name);
  }
  for (const auto& [name, holds] : algorithm.recurs) {
    require(holds != nullptr, "condition", name, "function");
    declared.recurs.push_back(name);
  }
  RuleSet bit = 1;
  for (const api::Rule& rule : algorithm.rules) {
    require(rule.guard && (rule.action || rule.outcomes), "rule", rule.name, rule.guard ? "action" : "guard");
    declared.rules.push_back(printable(rule.name));
    if (rule.releases) declared.releases |= bit;
    if (rule.outcomes) declared.coins |= bit;
    bit <<= 1U;
  }
  add_tokens(algorithm, definition);
  return definition;
}

/// values_of() in the memory of earlier values.
void set_values(const gapsim::Algorithm& algorithm, State state, Values& values) {
  const std::vector<gapsim::Variable>& variables = algorithm.declared().variables;
  if (state != absent && algorithm.table() != nullptr) {
    const std::span wide = algorithm.table()->values(state);
    values.assign(wide.begin(), wide.end());
  } else if (state != absent && !algorithm.declared().has_lists()) {
    values.resize(variables.size());
    for (std::size_t place = values.size() - 1; place > 0; state /= variables[place--].size)
      values[place] = state % variables[place].size;
    values[0] = state;
  } else {
    values = values_of(algorithm, state);
  }
}

/// Writes over a view that has its network, and so needs no new memory if the degree is the same.
void show(const gapsim::Algorithm& algorithm, const gapsim::View& view, api::View& seen) {
  const Reads reads = algorithm.declared().reads;
  const Topology& topology = algorithm.topology();
  seen.id = view.id;
  set_values(algorithm, view.self, seen.self);
  if (reads != Reads::neighbours) set_values(algorithm, view.left(), seen.left);
  if (reads == Reads::both) set_values(algorithm, view.right(), seen.right);
  seen.neighbours.resize(reads == Reads::neighbours ? view.neighbours.size() : 0);
  for (Port port = 0; port < seen.neighbours.size(); ++port) {
    Neighbour& neighbour = seen.neighbours[port];
    neighbour.id = topology.neighbour(view.id, port);
    set_values(algorithm, view.neighbours[port], neighbour.values);
    neighbour.back = topology.back_port(view.id, port) + 1;
    neighbour.present = view.neighbours[port] != absent;
    neighbour.weight = seen.network->weights[view.id][port];
  }
}

api::View blank_view(const std::shared_ptr<const Network>& network) {
  return {.ring = {network->n, network->k}, .network = network};
}

class LinkedAlgorithm final : public UserAlgorithm {
 public:
  LinkedAlgorithm(std::shared_ptr<const api::Algorithm> rules, const Setting& setting)
      : UserAlgorithm(setting, definition_of(*rules, setting)),
        rules_(std::move(rules)),
        network_(network_of(setting, declared().variables)) {}

  [[nodiscard]] std::shared_ptr<const gapsim::Algorithm> copy() const override {
    return std::make_shared<LinkedAlgorithm>(rules_, setting());
  }

  [[nodiscard]] State legitimate_start(NodeId id) const override {
    return rules_->start ? on_mains(state_of(rules_->start(id, *network_), id, std::nullopt))
                         : UserAlgorithm::legitimate_start(id);
  }

  [[nodiscard]] bool meets(std::size_t condition, const gapsim::View& view) const override {
    return rules_->recurs[condition].holds(seen(view));
  }

  [[nodiscard]] bool legitimate(LegitimacyTerms total, std::span<const State> states) const override {
    if (!rules_->legitimate) return UserAlgorithm::legitimate(total, states);
    return rules_->legitimate(all_values(states), *network_);
  }

  [[nodiscard]] bool is_correct(std::span<const State> states) const override {
    return rules_->correct(all_values(states), *network_);
  }

  [[nodiscard]] std::optional<double> measure(std::size_t place, std::span<const State> states) const override {
    const double value = rules_->measures[place].value(all_values(states), *network_);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  }

 private:
  [[nodiscard]] std::vector<Values> all_values(std::span<const State> states) const {
    return mapped(states, [&](State state) { return values_of(*this, state); });
  }

  [[nodiscard]] const api::View& seen(const gapsim::View& view) const {
    api::View& shown = by_degree_[std::min(view.neighbours.size(), by_degree_.size() - 1)];
    if (!last_.is(view)) show(*this, view, shown);
    last_.keep(view);
    return shown;
  }

  [[nodiscard]] bool ask_guard(gapsim::Rule rule, const gapsim::View& view) const override {
    return rules_->rules[rule - 1].guard(seen(view));
  }

  [[nodiscard]] bool ask_token(unsigned token, const gapsim::View& view) const override {
    return rules_->tokens[token].held(seen(view));
  }

  [[nodiscard]] State ask_action(gapsim::Rule rule, const gapsim::View& view) const override {
    return state_of(rules_->rules[rule - 1].action(seen(view)), view.id, rule);
  }

  [[nodiscard]] Outcomes ask_outcomes(gapsim::Rule rule, const gapsim::View& view) const override {
    Outcomes outcomes;
    for (const auto& [chance, values] : rules_->rules[rule - 1].outcomes(seen(view)))
      outcomes.push_back({chance, state_of(values, view.id, rule)});
    return outcomes;
  }

  [[nodiscard]] bool ask_safety(const gapsim::View& view) const override { return rules_->safe(seen(view)); }

  [[nodiscard]] bool ask_legitimacy(const gapsim::View& view) const override {
    return rules_->legitimate_at(seen(view));
  }

  /// With no rule, the values are those of the start.
  [[nodiscard]] State state_of(const Values& values, NodeId id, std::optional<gapsim::Rule> rule) const {
    if (const std::optional<State> state = state_with(*this, id, values)) return *state;
    const std::string source = rule ? "rule " + declared().rules[*rule - 1] : "start";
    throw gapsim::BadInput(fmt::format("{}: {} gave node {} the state \"{}\"; expected {}", declared().name,
                                       source, id, fmt::join(values, "."), describe_states(*this, id)));
  }

  std::shared_ptr<const api::Algorithm> rules_;
  std::shared_ptr<const Network> network_;
  mutable std::vector<api::View> by_degree_ = std::vector(64, blank_view(network_));
  mutable KeptView last_;
};

}  // namespace

std::shared_ptr<const Network> network_of(const Setting& setting, std::span<const gapsim::Variable> variables) {
  Network network{{setting.topology.size(), setting.k}, {}, setting.parameters};
  const std::shared_ptr<const Zones> zones = setting.zones_or_whole();
  for (const gapsim::Zone& zone : *zones) network.zones.push_back(setting.stops_in(zone));
  for (NodeId id = 0; id < network.n; ++id) {
    const std::span<const ZoneId> own_zones = zones->of(setting.real_node(id));
    network.zones_of.emplace_back(own_zones.begin(), own_zones.end());
    network.degree.push_back(setting.topology.degree(id));
    network.attributes.push_back(setting.attributes(id));
    std::vector<std::uint32_t>& neighbours = network.neighbours.emplace_back();
    std::vector<double>& weights = network.weights.emplace_back();
    setting.topology.for_each_port(id, [&](Port port) {
      neighbours.push_back(setting.topology.neighbour(id, port));
      weights.push_back(setting.weight(id, port));
    });
  }
  for (const gapsim::Variable& variable : variables) network.is_list.push_back(variable.is_list());
  return std::make_shared<const Network>(std::move(network));
}

View view_of(const gapsim::Algorithm& algorithm, const std::shared_ptr<const Network>& network,
             const gapsim::View& view) {
  View seen = blank_view(network);
  show(algorithm, view, seen);
  return seen;
}

AlgorithmMaker maker_of(api::Algorithm algorithm) {
  return [rules = std::make_shared<const api::Algorithm>(std::move(algorithm))](const SettingFor& setting_for) {
    try {
      return std::make_shared<LinkedAlgorithm>(rules, setting_for(rules->reads_neighbours, rules->parameters));
    } catch (const std::invalid_argument& error) {
      throw gapsim::BadInput(error.what());
    }
  };
}

}  // namespace gapsim::api
