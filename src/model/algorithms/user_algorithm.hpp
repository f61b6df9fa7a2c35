#pragma once

#include "algorithms/memo.hpp"

namespace gapsim {

/// What a user's algorithm declares. The variables' own sizes are left for UserAlgorithm to work out.
struct Definition {
  Declaration declared;
  std::vector<std::vector<Domain>> domains;  ///< For each variable: one for all nodes, or one for each.

  /// Adds the next variable. `size` is asked unless it has words, and `longest` if it is a list but not per
  /// port.
  using OfNode = std::function<std::uint64_t(NodeId)>;
  void add(const Topology& topology, const Variable& variable, const OfNode& size, const OfNode& longest);

  /// Adds the next variable, which reads the battery.
  void add_charge(const std::string& name);
};

/// An algorithm that a user has defined. Its rules are slow to call but pure, so their answers are remembered,
/// and one of these serves one thread at a time.
class UserAlgorithm : public Algorithm {
 public:
  /// Throws std::invalid_argument if the definition makes no sense, or is past a limit.
  UserAlgorithm(const Setting& setting, const Definition& definition);

  [[nodiscard]] bool remembers() const final { return true; }
  [[nodiscard]] Evaluation evaluate(const View& view) const final;
  [[nodiscard]] State apply(Rule rule, const View& view) const final;

  [[nodiscard]] bool is_safe(const View& view) const final;
  [[nodiscard]] Outcomes outcomes(Rule rule, const View& view) const final;
  [[nodiscard]] Domain domain(NodeId id, std::size_t variable) const final {
    return domains_[variable][differs(variable) ? id : 0];
  }
  [[nodiscard]] bool differs(std::size_t variable) const { return domains_[variable].size() > 1; }

 protected:
  /// `guard(rule)` is asked of one rule after another, as far as that matters.
  [[nodiscard]] RuleSet enabled_rules(const auto& guard) const {
    RuleSet enabled = 0;
    for (Rule rule = 1; rule <= declared().rules.size() && (enabled == 0 || !declared().has_priority); ++rule)
      enabled |= rule_if(guard(rule), rule);
    return enabled;
  }

  /// A start says nothing of the battery.
  [[nodiscard]] State on_mains(State start) const {
    return declared().battery_variable ? with_charge(start, node::on_mains) : start;
  }

 private:
  void refuse_written_charge(Rule rule, const View& view, State after) const;

  [[nodiscard]] virtual Evaluation ask_evaluation(const View& view) const = 0;
  [[nodiscard]] virtual State ask_action(Rule rule, const View& view) const = 0;

  [[nodiscard]] virtual Outcomes ask_outcomes(Rule rule, const View& view) const = 0;
  [[nodiscard]] virtual bool ask_safety(const View& view) const = 0;

  /// `topic` is a rule's number, or one that no rule has.
  template <class Ask>
  std::uint64_t recall(std::uint8_t topic, const View& view, const Ask& ask) const;

  std::vector<std::vector<Domain>> domains_;
  unsigned state_bits_ = 0;
  mutable Memo memo_;

  /// On a small ring every view has a place in a list, which is quicker.
  static constexpr std::uint8_t safety = 33;
  static constexpr std::uint64_t unknown = ~std::uint64_t{0};
  State listed_states_ = 0;
  mutable std::array<std::vector<std::uint64_t>, safety + 1> listed_;
};

}  // namespace gapsim
