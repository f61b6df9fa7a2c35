#pragma once

#include <boost/container_hash/hash.hpp>

#include <unordered_map>

#include "states/states.hpp"

namespace gapsim {

/// Another algorithm's rules, which are asked once about each view. That is for runs that are tried again and
/// again with small changes. The other's table must forget no state meanwhile.
class Remembering final : public Algorithm {
 public:
  explicit Remembering(const Algorithm& rules) : Algorithm(rules.setting(), rules.declared()), rules_(&rules) {
    // A restart makes these in this one's table, and the other must know them too.
    for (NodeId id = 0; id < n(); ++id) std::ignore = blank_state(rules, id);
  }

  [[nodiscard]] Evaluation evaluate(const View& view) const override {
    return recall(view, &Answers::evaluation, [&] { return rules_->evaluate(view); });
  }
  [[nodiscard]] bool is_safe(const View& view) const override {
    return recall(view, &Answers::is_safe, [&] { return rules_->is_safe(view); });
  }

  /// A node runs only the first rule that is enabled, so there is one answer for a view.
  [[nodiscard]] State apply(Rule rule, const View& view) const override {
    return recall(view, &Answers::next, [&] { return rules_->apply(rule, view); });
  }
  [[nodiscard]] Outcomes outcomes(Rule rule, const View& view) const override {
    return rules_->outcomes(rule, view);
  }
  [[nodiscard]] State legitimate_start(NodeId id) const override { return rules_->legitimate_start(id); }
  [[nodiscard]] Domain domain(NodeId id, std::size_t variable) const override {
    return rules_->domain(id, variable);
  }

 private:
  struct Answers {
    std::optional<Evaluation> evaluation;
    std::optional<bool> is_safe;
    std::optional<State> next;
  };

  template <class Answer>
  Answer recall(const View& view, std::optional<Answer> Answers::*topic, const auto& ask) const {
    constexpr std::size_t most_states = 1U << 23U;
    key_.assign({view.id, view.self});
    key_.insert(key_.end(), view.neighbours.begin(), view.neighbours.end());
    if (answers_.size() * key_.size() > most_states) answers_.clear();
    std::optional<Answer>& answer = answers_[key_].*topic;
    return answer ? *answer : answer.emplace(ask());
  }

  const Algorithm* rules_;
  mutable std::vector<State> key_;
  mutable std::unordered_map<std::vector<State>, Answers, boost::hash<std::vector<State>>> answers_;
};

}  // namespace gapsim
