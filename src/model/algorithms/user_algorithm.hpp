#pragma once

#include "algorithms/memo.hpp"
#include "algorithms/recent_views.hpp"

namespace gapsim {

/// What a user's algorithm declares. The variables' own sizes are left for UserAlgorithm to work out.
struct Definition {
  Declaration declared;
  std::vector<std::vector<Domain>> domains;  ///< For each variable: one for all nodes, or one for each.
  bool has_default_token = false;            ///< Its one token is held while a rule is enabled.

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
  [[nodiscard]] TokenSet tokens(const View& view) const final;
  [[nodiscard]] State apply(Rule rule, const View& view) const final;

  [[nodiscard]] bool is_safe(const View& view) const final;
  [[nodiscard]] bool is_legitimate_at(const View& view) const final;
  [[nodiscard]] LegitimacyTerms legitimacy_terms(const View& view) const override;
  [[nodiscard]] Outcomes outcomes(Rule rule, const View& view) const final;
  [[nodiscard]] Domain domain(NodeId id, std::size_t variable) const final {
    return domains_[variable][differs(variable) ? id : 0];
  }
  [[nodiscard]] bool differs(std::size_t variable) const { return domains_[variable].size() > 1; }

 protected:
  /// A start says nothing of the battery.
  [[nodiscard]] State on_mains(State start) const {
    return declared().battery_variable ? with_charge(start, node::on_mains) : start;
  }

 private:
  /// What a view is asked, beside the state after a rule.
  enum Topic : std::uint8_t { evaluation, holding, safety, legitimacy, topic_count };

  static constexpr std::uint64_t unknown = ~std::uint64_t{0};
  struct Answers {
    std::array<std::uint64_t, topic_count> by_topic{unknown, unknown, unknown, unknown};
  };

  [[nodiscard]] virtual bool ask_guard(Rule rule, const View& view) const = 0;
  [[nodiscard]] virtual bool ask_token(unsigned token, const View& view) const = 0;
  [[nodiscard]] virtual State ask_action(Rule rule, const View& view) const = 0;
  [[nodiscard]] virtual Outcomes ask_outcomes(Rule rule, const View& view) const = 0;
  [[nodiscard]] virtual bool ask_safety(const View& view) const = 0;
  [[nodiscard]] virtual bool ask_legitimacy(const View& view) const = 0;

  [[nodiscard]] RuleSet ask_guards(const View& view) const;
  [[nodiscard]] TokenSet ask_tokens(const View& view) const;
  void refuse_written_charge(Rule rule, const View& view, State after) const;

  /// Such a view seldom comes up again after a while, so only the recent ones are remembered.
  [[nodiscard]] bool is_wide(const View& view) const {
    return table() != nullptr || view.neighbours.size() * state_bits_ > 128;
  }

  /// `topic` is a Topic, or `topic_count` plus the place of a rule.
  template <class Ask>
  std::uint64_t recall(unsigned topic, const View& view, const Ask& ask) const;
  template <class Ask>
  [[gnu::noinline]] std::uint64_t recall_unlisted(unsigned topic, const View& view, Ask ask) const;
  [[nodiscard]] std::size_t place_in_list(const View& view) const;

  std::vector<std::vector<Domain>> domains_;
  bool has_default_token_;
  unsigned state_bits_ = 0;
  mutable Memo memo_;
  mutable RecentViews<Answers> recent_{n()};

  /// On a small ring every view has a place in a list, which is quicker.
  State listed_states_ = 0;
  mutable std::array<std::vector<std::uint64_t>, topic_count + std::numeric_limits<RuleSet>::digits> listed_;
};

}  // namespace gapsim
