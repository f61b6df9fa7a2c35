// Gives typed rules the run-time interface that scripts have too. Nothing else packs or interns a typed state.
#pragma once

#include <tuple>

#include "states/algorithm.hpp"

namespace gapsim {

/// A definition is the rules from include/gapsim/node/rules, with what only a simulator needs of them: `reads`,
/// a constructor from a Setting, and `declare()`. It may also have its own `defaults`, `legitimate_start`,
/// `domain`, `is_legitimate_at`, `legitimacy_terms` and `legitimate_total`, and must say if it `is_wide`.
template <class Definition>
class Adapter : public Algorithm {
  using Typed = typename Definition::State;

  static constexpr bool has_coins = requires { Definition::coins(); };
  static constexpr bool is_wide = requires { Definition::is_wide; };

 public:
  static constexpr Reads reads = Definition::reads;
  using Shape = std::conditional_t<reads == Reads::neighbours || has_coins, Topology, Ring>;

  explicit Adapter(const Setting& setting) : Adapter(setting, Definition(setting)) {}

  static Parameters defaults() {
    if constexpr (requires { Definition::defaults(); }) return Definition::defaults();
    return {};
  }

  static constexpr RuleSet coins() {
    if constexpr (has_coins) return Definition::coins();
    return 0;
  }

  [[nodiscard]] std::shared_ptr<const Algorithm> copy() const override {
    return std::make_shared<Adapter>(setting());
  }

  /// Inlined whole, a view is never built in memory.
  [[nodiscard, gnu::flatten]] Evaluation evaluate(const View& view) const override {
    return rules_.evaluate(unpack(view));
  }

  [[nodiscard, gnu::flatten]] TokenSet tokens(const View& view) const override {
    return rules_.evaluate(unpack(view)).tokens;
  }

  [[nodiscard, gnu::flatten]] State apply(Rule rule, const View& view) const override {
    return pack(rules_.apply(rule, unpack(view)));
  }

  [[nodiscard]] Outcomes outcomes(Rule rule, const View& view) const override {
    if (!contains(coins(), rule)) return Algorithm::outcomes(rule, view);
    Outcomes packed;
    if constexpr (has_coins) {
      for (const auto& [chance, state] : rules_.outcomes(rule, unpack(view)))
        packed.push_back({chance, pack(state)});
    }
    return packed;
  }

  [[nodiscard]] bool is_safe(const View& view) const override {
    if constexpr (requires { rules_.is_safe(unpack(view)); }) return rules_.is_safe(unpack(view));
    return Algorithm::is_safe(view);
  }

  [[nodiscard]] bool is_legitimate_at(const View& view) const override {
    if constexpr (requires { rules_.is_legitimate_at(unpack(view)); })
      return rules_.is_legitimate_at(unpack(view));
    return Algorithm::is_legitimate_at(view);
  }

  [[nodiscard]] State legitimate_start(NodeId id) const override {
    if constexpr (requires { rules_.legitimate_start(id); }) return pack(rules_.legitimate_start(id));
    return Algorithm::legitimate_start(id);
  }

  [[nodiscard]] Domain domain(NodeId id, std::size_t variable) const override {
    if constexpr (requires { rules_.domain(id, variable); }) return rules_.domain(id, variable);
    return Algorithm::domain(id, variable);
  }

  [[nodiscard]] LegitimacyTerms legitimacy_terms(const View& view) const override {
    if constexpr (requires { rules_.legitimacy_terms(unpack(view)); })
      return rules_.legitimacy_terms(unpack(view));
    return Algorithm::legitimacy_terms(view);
  }

  [[nodiscard]] bool legitimate(LegitimacyTerms total, std::span<const State> states) const override {
    if constexpr (requires { Definition::legitimate_total; }) return total == Definition::legitimate_total;
    return Algorithm::legitimate(total, states);
  }

 private:
  static constexpr std::size_t field_count = std::tuple_size_v<decltype(std::declval<Definition>().fields())>;

  /// Has the members of node::View, and unpacks a cache when a rule reads it.
  struct UnpackedView {
    NodeId id;
    Typed self;
    std::span<const State> caches;
    const Adapter* adapter;

    [[nodiscard]] Port degree() const { return static_cast<Port>(caches.size()); }
    [[nodiscard]] Typed left() const { return adapter->unpack(caches[left_port]); }
    [[nodiscard]] Typed right() const { return adapter->unpack(caches[right_port]); }
    [[nodiscard]] std::optional<Typed> neighbour(Port port) const {
      if (caches[port] == absent) return std::nullopt;
      return adapter->unpack(caches[port]);
    }
  };

  Adapter(const Setting& setting, Definition rules)
      : Algorithm(setting, declaration_of(rules)), rules_(std::move(rules)) {
    GAPSIM_EXPECTS(is_wide == (table() != nullptr));
  }

  /// A definition lists its variables itself only to name the digits of a field apart.
  static Declaration declaration_of(const Definition& rules) {
    Declaration declared = rules.declare();
    const auto variables = [](auto... field) { return std::vector{Variable{field.name, field.size}...}; };
    if (declared.variables.empty()) declared.variables = std::apply(variables, rules.fields());
    declared.releases = Definition::releases;
    declared.coins = coins();
    declared.reads = reads;
    return declared;
  }

  [[nodiscard]] UnpackedView unpack(const View& view) const {
    return {view.id, unpack(view.self), view.neighbours, this};
  }

  [[nodiscard]] Typed unpack(State state) const {
    Typed typed;
    if constexpr (is_wide) {
      const std::uint64_t* value = table()->values(state).data();
      std::apply([&](auto... field) { (set(typed.*field.member, *value++), ...); }, rules_.fields());
    } else {
      take_digits<field_count - 1>(typed, state);
    }
    return typed;
  }

  /// The last field is the least significant digit.
  template <std::size_t place>
  void take_digits(Typed& typed, State digits) const {
    const auto field = std::get<place>(rules_.fields());
    set(typed.*field.member, place == 0 ? digits : digits % field.size);
    if constexpr (place > 0) take_digits<place - 1>(typed, digits / field.size);
  }

  [[nodiscard]] State pack(const Typed& typed) const {
    const auto as_values = [&](auto... field) {
      return table()->add(std::array{std::uint64_t{typed.*field.member}...});
    };
    const auto as_digits = [&](auto... field) {
      State digits = 0;
      ((digits = digits * field.size + std::uint64_t{typed.*field.member}), ...);
      return digits;
    };
    return is_wide ? std::apply(as_values, rules_.fields()) : std::apply(as_digits, rules_.fields());
  }

  template <class Value>
  static void set(Value& variable, std::uint64_t value) {
    variable = static_cast<Value>(value);
  }

  Definition rules_;
};

}  // namespace gapsim
