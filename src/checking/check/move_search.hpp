#pragma once

#include "check/interned_model.hpp"

namespace gapsim {

/// Explores the interned model by the number of moves that lead to a state: first all that no move takes, then
/// all that one takes, and so on. A state is kept once, under the fewest moves that reach it.
class MoveSearch {
 public:
  enum class Ending : std::uint8_t { complete, failed, at_bound, at_limit };

  MoveSearch(const UntimedModel& plain, const SearchOptions& options);

  void add_start(const Configuration& states);

  /// From the starts that were added, up to the model's bound on moves. After `complete` it may go on from
  /// further starts. Throws Inconclusive if a limit comes before it has covered even the runs with no move.
  Ending run();

  /// Every run from the last starts with at most so many was searched.
  [[nodiscard]] std::uint64_t moves_covered() const { return moves_covered_.value_or(0); }
  [[nodiscard]] std::size_t size() const { return states_.size(); }
  [[nodiscard]] const InternedModel& model() const { return model_; }
  [[nodiscard]] Snapshot snapshot(std::size_t place) const { return model_.unpack(states_[place]); }

  /// After `failed`.
  Counterexample counterexample();

  /// After `complete`, and only if the model asks: answers whether each node can be served again from every
  /// state, and gives the result a counterexample if one cannot.
  void decide_liveness(MessagePassingResult& result);

 private:
  void add(const PackedBits* state, std::size_t parent);

  /// These two go up to a failure.
  void expand(std::size_t place, bool with_move);
  Ending search_layers();

  bool has_further_move(std::size_t first);
  void check_limits() const;
  std::vector<InternedModel::Served> served_later(const InternedModel::Served& all);
  InternedModel::Action action_between(std::size_t from, std::size_t to);

  /// The start, and the events of the plain model, numbered as for a JudgedRun.
  std::pair<Snapshot, std::vector<Event>> run_to(std::size_t place);

  InternedModel model_;
  const SearchOptions* options_;
  StateSet states_;
  std::vector<std::uint32_t> parents_;  ///< A start is its own.
  std::size_t layer_ = 0;               ///< The place of the first state that has not had its moves.
  std::optional<std::uint64_t> moves_covered_;
  std::optional<std::size_t> failed_;
  InternedModel::Successors successors_;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace gapsim
