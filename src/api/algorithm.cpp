#include <fmt/format.h>

#include "algorithms/defined.hpp"
#include "api/inside.hpp"
#include "model/states.hpp"
#include "system/text.hpp"

namespace gapsim::api {
namespace {

void require(bool given, std::string_view kind, const std::string& name, std::string_view part) {
  if (!given) throw std::invalid_argument(fmt::format("{} {} has no {}", kind, printable(name), part));
}

Network network_of(const Setting& setting) {
  Network network{setting.topology.size(), setting.k, {}, setting.parameters};
  for (NodeId id = 0; id < network.n; ++id) network.degree.push_back(setting.topology.degree(id));
  return network;
}

Definition definition_of(const NetworkAlgorithm& algorithm, const Network& network) {
  Definition definition{{.name = printable(algorithm.name),
                         .holders = {algorithm.min_holders, algorithm.max_holders},
                         .reads_right = algorithm.reads != Reads::left,
                         .reads_neighbours = algorithm.reads == Reads::neighbours,
                         .silent = algorithm.silent,
                         .has_safe = algorithm.safe != nullptr}};
  Declaration& declared = definition.declared;
  declared.has_own_legitimacy = static_cast<bool>(algorithm.legitimate);
  if (algorithm.legitimate) declared.legitimacy = "the algorithm's own definition";
  for (const auto& [name, size] : algorithm.variables) {
    require(size != nullptr, "variable", name, "size");
    declared.variables.push_back({name});
    std::vector<std::uint64_t>& sizes = definition.sizes.emplace_back();
    for (NodeId id = 0; id < network.n; ++id) sizes.push_back(size(id, network));
  }
  RuleSet bit = 1;
  for (const NetworkAlgorithm::Rule& rule : algorithm.rules) {
    require(rule.guard && (rule.action || rule.outcomes), "rule", rule.name, rule.guard ? "action" : "guard");
    declared.rules.push_back(printable(rule.name));
    if (rule.releases) declared.releases |= bit;
    if (rule.outcomes) declared.coins |= bit;
    bit <<= 1U;
  }
  for (const auto& [name, held] : algorithm.tokens) {
    require(held != nullptr, "token", name, "condition");
    declared.tokens.push_back(name);
  }
  return definition;
}

class Adapter final : public Defined {
 public:
  Adapter(std::shared_ptr<const NetworkAlgorithm> rules, const Setting& setting)
      : Defined(setting, definition_of(*rules, network_of(setting))),
        rules_(std::move(rules)),
        network_(network_of(setting)) {}

  [[nodiscard]] std::shared_ptr<const gapsim::Algorithm> copy() const override {
    return std::make_shared<Adapter>(rules_, setting());
  }

  [[nodiscard]] State legitimate_start(NodeId id) const override {
    return rules_->start ? state_of(rules_->start(id, network_), id, "start") : Defined::legitimate_start(id);
  }

  [[nodiscard]] bool legitimate(LegitimacyTerms total, std::span<const State> states) const override {
    if (!rules_->legitimate) return Defined::legitimate(total, states);
    std::vector<Values> all;
    for (const State state : states) all.push_back(values_of(declared(), state));
    return rules_->legitimate(all, network_);
  }

 private:
  [[nodiscard]] Neighbourhood unpack(const gapsim::View& view) const {
    Neighbourhood seen{network_, view.id, values_of(declared(), view.self)};
    topology().for_each_port(view.id, [&](Port port) {
      if (topology().hears_on(port))
        seen.neighbours.push_back({topology().neighbour(view.id, port),
                                   values_of(declared(), view.neighbours[port]),
                                   topology().back_port(view.id, port) + 1});
    });
    return seen;
  }

  [[nodiscard]] Evaluation ask_evaluation(const gapsim::View& view) const override {
    const Neighbourhood seen = unpack(view);
    Evaluation evaluation;
    gapsim::Rule number = 0;
    for (const NetworkAlgorithm::Rule& rule : rules_->rules)
      evaluation.enabled |= rule_if(rule.guard(seen), ++number);
    for (unsigned token = 0; token < rules_->tokens.size(); ++token)
      evaluation.tokens |= token_if(rules_->tokens[token].held(seen), token);
    return evaluation;
  }

  [[nodiscard]] State ask_action(gapsim::Rule rule, const gapsim::View& view) const override {
    return state_of(rules_->rules[rule - 1].action(unpack(view)), view.id,
                    "rule " + declared().rules[rule - 1]);
  }

  [[nodiscard]] Outcomes ask_outcomes(gapsim::Rule rule, const gapsim::View& view) const override {
    Outcomes outcomes;
    for (const auto& [chance, values] : rules_->rules[rule - 1].outcomes(unpack(view)))
      outcomes.push_back({chance, state_of(values, view.id, "rule " + declared().rules[rule - 1])});
    return outcomes;
  }

  [[nodiscard]] bool ask_safety(const gapsim::View& view) const override { return rules_->safe(unpack(view)); }

  [[nodiscard]] State state_of(const Values& values, NodeId id, const std::string& source) const {
    if (const std::optional<State> state = state_with(*this, id, values)) return *state;
    throw gapsim::BadInput(fmt::format("{}: {} gave node {} the state \"{}\"; expected {}", declared().name,
                                       source, id, fmt::join(values, "."), describe_states(*this, id)));
  }

  std::shared_ptr<const NetworkAlgorithm> rules_;
  Network network_;
};

/// A function of a ring's View, as one of a Neighbourhood.
template <class Result>
std::function<Result(const Neighbourhood&)> widened(const std::function<Result(const View&)>& function) {
  if (!function) return nullptr;
  return [function](const Neighbourhood& seen) {
    return function({{seen.network.n, seen.network.k},
                     seen.id,
                     seen.neighbours[0].values,
                     seen.self,
                     seen.neighbours.size() > 1 ? seen.neighbours[1].values : Values()});
  };
}

template <class Result, class First>
std::function<Result(First, const Network&)> widened(const std::function<Result(First, Ring)>& function) {
  if (!function) return nullptr;
  return [function](First first, const Network& network) { return function(first, {network.n, network.k}); };
}

}  // namespace

View view_of(const gapsim::Algorithm& algorithm, const gapsim::View& view) {
  const Declaration& declared = algorithm.declared();
  const auto side = [&](Port port) {
    return !declared.reads_neighbours && algorithm.topology().hears_on(port)
               ? values_of(declared, view.neighbours[port])
               : Values();
  };
  return {{algorithm.n(), algorithm.k()},
          view.id,
          side(left_port),
          values_of(declared, view.self),
          side(right_port)};
}

AlgorithmMaker maker_of(Algorithm algorithm) {
  NetworkAlgorithm wide{.name = std::move(algorithm.name),
                        .reads = algorithm.reads_right ? Reads::both : Reads::left,
                        .min_holders = algorithm.min_holders,
                        .max_holders = algorithm.max_holders,
                        .legitimate = widened(algorithm.legitimate),
                        .start = widened(algorithm.start)};
  for (const auto& [name, size] : algorithm.variables) wide.variables.push_back({name, widened(size)});
  for (const auto& [name, guard, action, releases] : algorithm.rules)
    wide.rules.push_back({name, widened(guard), widened(action), releases});
  for (const auto& [name, held] : algorithm.tokens) wide.tokens.push_back({name, widened(held)});
  if (wide.tokens.empty()) {
    wide.tokens.push_back({"T", [rules = wide.rules](const Neighbourhood& seen) {
                             return std::ranges::any_of(rules,
                                                        [&](const auto& rule) { return rule.guard(seen); });
                           }});
  }
  return maker_of(std::move(wide));
}

AlgorithmMaker maker_of(NetworkAlgorithm algorithm) {
  return
      [rules = std::make_shared<const NetworkAlgorithm>(std::move(algorithm))](const SettingFor& setting_for) {
        try {
          return std::make_shared<Adapter>(rules,
                                           setting_for(rules->reads == Reads::neighbours, rules->parameters));
        } catch (const std::invalid_argument& error) {
          throw gapsim::BadInput(error.what());
        }
      };
}

}  // namespace gapsim::api
