#pragma once

#include "check/message_passing.hpp"
#include "monitor/zone_holders.hpp"

namespace gapsim {

/// One run of the plain model, judged after each event. An event costs what its node and that node's neighbours
/// do, however large the network is. Here an event's `message` may be any number that no other message has.
class JudgedRun {
 public:
  JudgedRun(const UntimedModel& model, Snapshot start);

  [[nodiscard]] const Snapshot& now() const { return now_; }
  [[nodiscard]] bool is_enabled(NodeId id) const { return nodes_[id].enabled != 0; }
  [[nodiscard]] Rule next_rule(NodeId id) const { return lowest(nodes_[id].enabled); }
  [[nodiscard]] bool holds(NodeId id) const { return nodes_[id].holds; }
  [[nodiscard]] NodeId holders() const { return counts_.holders; }

  /// The numbers of those on a link, the oldest first.
  [[nodiscard]] std::span<const std::size_t> messages(LinkId link) const { return messages_[link]; }

  /// Empty if nothing fails now.
  [[nodiscard]] std::string_view failure() const;

  /// It has made more moves than the model allows, so what it shows does not count.
  [[nodiscard]] bool is_too_long() const { return model_.messaging.moves && moves_ > *model_.messaging.moves; }

  /// False if the event cannot happen. Its `outcome` may be any number, and becomes the place that it chose.
  bool take(Event& event);

  /// The same but quicker. After it, only now() and messages() are right. Gives the rule that ran or 0, and
  /// nothing if it cannot happen.
  std::optional<Rule> take_unjudged(Event& event);
  void lose(LinkId link, std::size_t slot);

 private:
  struct Node {
    RuleSet enabled = 0;
    bool holds = false;
    bool truly_holds = false;
    bool is_unsafe = false;
    bool seems_unsafe = false;
    bool is_restless = false;  ///< It has a rule to run, or a cache that is not current.
  };

  /// The real nodes that hold a token at any stop.
  struct Holders {
    std::vector<NodeId> stops;  ///< By real node.
    std::optional<ZoneHolders> zones;
  };

  void judge_caches(NodeId id);
  void judge_truly(NodeId id);
  void judge_around(NodeId id);
  void count_holder(NodeId id, bool holds, Holders& holders, NodeId& count) const;

  UntimedModel model_;
  Property property_;
  Snapshot now_;
  std::vector<std::vector<std::size_t>> messages_;
  std::vector<Node> nodes_;
  Holders cached_;
  Holders truly_;
  Counts counts_;
  NodeId restless_ = 0;
  std::uint64_t moves_ = 0;
  std::vector<State> neighbours_;  ///< Kept only to save allocating it.
};

/// The place of the outcome that any number stands for.
std::size_t possible_outcome(const Outcomes& outcomes, std::size_t number);

/// Those of a run's events without which some node would send something else, or would end otherwise.
std::vector<Event> slice(const UntimedModel& model, const JudgedRun& start, std::span<const Event> events);

/// A run to a failure from which no event can be left out. The given events must lead from the start to a
/// failure, and are numbered as for a JudgedRun. The failure may become another.
Counterexample shrink(const UntimedModel& model, const Snapshot& start, std::vector<Event> events);

/// The same events as they are, but for the messages that never arrive.
Counterexample counterexample_of(const UntimedModel& model, const Snapshot& start, std::vector<Event> events,
                                 std::string_view failure);

}  // namespace gapsim
