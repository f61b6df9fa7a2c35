#pragma once

#include "laws/step.hpp"
#include "search/expected_steps.hpp"
#include "search/worst_cases.hpp"

namespace gapsim {

/// Every configuration of the state-reading model, numbered, with the steps that a daemon can take from each.
/// A counter that grows is followed from the configurations within its bound, and those beyond it come last.
class ConfigurationGraph {
 public:
  using Index = std::uint64_t;

  struct Selection {
    bool legitimate = false;          ///< The legitimate configurations, or the others.
    std::optional<NodeId> idle;       ///< Only the steps in which this node takes no part.
    std::optional<NodeId> tokenless;  ///< Only the configurations in which this real node holds no token.
    std::optional<std::pair<NodeId, std::size_t>> unmet;  ///< Or in which it does not meet this condition.
  };

  class Part final : public ChanceRegion, public MoveRegion {
   public:
    using Index = ConfigurationGraph::Index;

    Part(const ConfigurationGraph& graph, const Selection& selection) : graph_(&graph), selection_(selection) {}

    /// The illegitimate configurations, with every step.
    explicit Part(const ConfigurationGraph& graph) : Part(graph, Selection{}) {}

    [[nodiscard]] Index size() const override { return graph_->size(); }
    [[nodiscard]] bool contains(Index index) const override {
      if (graph_->legitimate(index) != selection_.legitimate) return false;
      if (!graph_->is_open(index) || graph_->is_frontier(index)) return false;
      if (selection_.unmet) return !graph_->meets(index, selection_.unmet->first, selection_.unmet->second);
      return !selection_.tokenless || !graph_->holds_token(index, *selection_.tokenless);
    }
    Movers add_transitions(Index from, std::vector<Transition>& transitions) const override;
    void add_successors(Index from, std::vector<Index>& successors) const override;

    void for_each_choice(Index from, const std::function<void(std::span<const Branch>)>& visit) const override;

    /// The step of the choice at that place, with its coins still to be tossed.
    [[nodiscard]] Step choice(Index from, std::size_t place) const;

    /// The steps that go along a path.
    [[nodiscard]] Witness witness(std::span<const Index> path) const;
    [[nodiscard]] Witness witness(const WorstCases::Path& path) const;

   private:
    const ConfigurationGraph* graph_;
    Selection selection_;
  };

  /// Throws BadInput if the space is too large for any machine, and Inconclusive if it is for this limit.
  ConfigurationGraph(const Algorithm& algorithm, Daemon daemon, std::uint64_t memory_limit,
                     const OnProgress& progress);

  /// Throws as the constructor does.
  static Index checked_size(const Algorithm& algorithm, std::uint64_t memory_limit);

  [[nodiscard]] Index size() const { return legitimate_.size(); }
  [[nodiscard]] bool legitimate(Index index) const { return legitimate_[index]; }
  [[nodiscard]] Index legitimate_count() const { return legitimate_count_; }

  /// How many of the first are within every counter's bound. Those are the starts.
  [[nodiscard]] Index bounded_count() const { return bounded_; }
  [[nodiscard]] std::vector<bool> bounded_ones() const { return std::vector(bounded_, true); }
  [[nodiscard]] Index reached_count() const { return reached_; }

  /// It was reached, but counters had grown too far to follow it.
  [[nodiscard]] bool is_frontier(Index index) const { return !frontier_.empty() && frontier_[index]; }
  [[nodiscard]] bool has_frontier(bool among_legitimate) const;

  /// Whether several rules of one node were enabled at once in any step so far.
  [[nodiscard]] bool has_choice() const { return has_choice_; }

  /// Leaves all others out of every Part.
  void keep_to(std::vector<bool> open);
  [[nodiscard]] bool is_open(Index index) const { return open_.empty() || open_[index]; }

  /// Those that differ from one of the given ones at one real node at most, all of whose stops may have any
  /// state within bounds. Any that are new are followed too.
  [[nodiscard]] std::vector<bool> widened(const std::vector<bool>& configurations, const OnProgress& progress);

  /// Counters had grown too far for widened() to give all.
  [[nodiscard]] bool has_missed_faults() const { return has_missed_faults_; }
  [[nodiscard]] const std::vector<bool>& legitimate_ones() const { return legitimate_; }

  /// An illegitimate one if there is any.
  [[nodiscard]] std::optional<Index> a_deadlock() const { return deadlock_; }
  [[nodiscard]] bool can_get_stuck() const { return deadlock_ && !legitimate(*deadlock_); }

  [[nodiscard]] Configuration configuration(Index index) const;
  [[nodiscard]] Index index_of(const Configuration& states) const;

 private:
  using Movers = MoveRegion::Movers;

  struct Node {
    std::vector<State> states;  ///< Ascending.
    Index weight = 1;
    Movers neighbours = 0;
  };

  /// One outcome of an enabled rule, and what it adds to the index, modulo 2^64.
  struct Option {
    Activation move;
    Index shift = 0;
    double chance = 1;
    State state = 0;
  };

  template <class Shape>
  void label(const Shape& topology, Index index);
  template <class Shape>
  bool list_options(const Shape& topology, std::optional<NodeId> idle) const;
  void decode(Index index, Configuration& states) const;
  [[nodiscard]] Index share(NodeId id, State state) const;
  [[nodiscard]] bool is_within_bounds(NodeId id, State state) const;
  [[nodiscard]] Index after(Index from, const Option& option) const {
    return leaves_bounds_ ? beyond_after(from, option) : from + option.shift;
  }
  [[nodiscard]] Index beyond_after(Index from, const Option& option) const;
  [[nodiscard]] Index number_of(const Configuration& states) const;
  void follow_counters(std::span<const Index> starts, const OnProgress& progress);
  void add_faults_beyond(Index index, NodeId id, std::vector<Index>& corrupted);
  [[nodiscard]] std::vector<bool> widened_at(NodeId id, const std::vector<bool>& configurations,
                                             const OnProgress& progress);
  [[nodiscard]] bool holds_token(Index index, NodeId real_node) const;
  [[nodiscard]] bool meets(Index index, NodeId real_node, std::size_t condition) const;
  void add_option(const Option& option) const;

  /// False if the daemon has no step that leaves the node idle.
  bool find_options(Index from, std::optional<NodeId> idle) const;
  template <class Partial, class Extend>
  void add_steps(std::span<const Option> options, const Partial& empty, const Extend& extend,
                 std::vector<Partial>& steps) const;

  [[nodiscard]] std::vector<Step> steps_of(std::span<const Option> options) const;

  /// From the options that were found last, with their coins still to be tossed.
  [[nodiscard]] std::vector<Step> steps_before_coins() const;

  const Algorithm* algorithm_;
  Daemon daemon_;
  std::vector<Node> nodes_;
  std::vector<bool> legitimate_;
  std::vector<bool> open_;
  std::vector<bool> frontier_;
  Index bounded_;
  Index reached_;
  bool has_counters_;
  Index most_beyond_ = 0;
  bool has_missed_faults_ = false;
  Index legitimate_count_ = 0;
  std::optional<Index> deadlock_;
  mutable bool has_choice_ = false;

  // Kept between calls only to save allocating them.
  mutable Configuration states_;
  mutable std::vector<Option> options_;
  mutable std::vector<MoveRegion::Transition> transitions_;
  mutable Movers enabled_ = 0;
  mutable bool leaves_bounds_ = false;  ///< The options cannot then be applied by their shifts.

  // Some of these are only on the way between two configurations, and are not open.
  mutable std::vector<Configuration> beyond_;
  mutable std::unordered_map<Configuration, Index, boost::hash<Configuration>> numbers_;
};

}  // namespace gapsim
