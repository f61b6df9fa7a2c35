// The message-passing model with expiries, crashes and restarts, for a search of states of any width. It has
// three reductions. None changes which states and caches the live nodes can reach in so many moves, and a
// failure depends on nothing else.
//
// 1. The present state of a sender that is up can always be delivered, since the link can lose enough to take
// it.
//    So copies of it behind the other messages are not kept, and a send and its delivery are one step.
// 2. A link can always lose a message, so one that holds more can do all that one with less can. When a node
//    leaves a state or crashes, its links are therefore filled with copies of that state, behind each choice of
//    the messages that they had. Losses are left to the deliveries and expiries that need them.
// 3. What a restart will overwrite is forgotten at the crash, since nobody reads it meanwhile. So are messages
// to
//    a node that never comes back.
//
// By the second, a node might seem to have a future that it lacks once the messages are lost. Where that is
// asked, a step therefore empties all links.
#pragma once

#include <bitset>

#include "check/message_passing.hpp"
#include "check/view_table.hpp"

namespace gapsim {

class InternedModel {
 public:
  using Number = ViewTable::Number;

  /// What takes one state to the next. The kind `send` stands for the loss of all messages.
  struct Action {
    Event::Kind kind = Event::Kind::send;
    std::uint8_t node = 0;
    std::uint8_t port = 0;
    bool is_fresh = false;  ///< A delivery of the sender's present state.
  };

  /// States in one block, each with the action that led to it.
  class Successors {
   public:
    explicit Successors(std::size_t words) : words_(words) {}

    [[nodiscard]] std::size_t size() const { return actions_.size(); }
    [[nodiscard]] PackedBits* operator[](std::size_t place) { return &states_[place * words_]; }
    [[nodiscard]] Action action(std::size_t place) const { return actions_[place]; }
    void keep_first(std::size_t count) { actions_.resize(count); }

    /// Both may move the others. The state must not be one of them.
    PackedBits* add(Action action, const PackedBits* state) { return copied(state, grow(action)); }
    PackedBits* add_copy(std::size_t place) {
      PackedBits* added = grow(action(place));
      return copied((*this)[place], added);
    }

   private:
    PackedBits* grow(Action action) {
      actions_.push_back(action);
      if (states_.size() < size() * words_) states_.resize(2 * size() * words_);
      return (*this)[size() - 1];
    }
    PackedBits* copied(const PackedBits* from, PackedBits* to) const {
      for (std::size_t word = 0; word < words_; ++word) to[word] = from[word];
      return to;
    }

    std::size_t words_;
    std::vector<PackedBits> states_;
    std::vector<Action> actions_;
  };

  /// What a node needs infinitely often: to move, to hold a token, and then each condition that should recur.
  enum Need : std::uint8_t { to_move, to_hold, first_condition };
  static constexpr std::size_t most_needs = first_condition + std::numeric_limits<std::uint8_t>::digits;

  /// By need, and then by node: a stop for moves, and otherwise a real node.
  using Served = std::bitset<most_needs * ViewTable::most_nodes>;

  explicit InternedModel(const UntimedModel& plain);

  [[nodiscard]] const UntimedModel& plain() const { return plain_; }
  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] const ViewTable& views() const { return views_; }

  /// Over the states that were judged.
  [[nodiscard]] HolderBounds holders_seen() const { return holders_seen_; }

  /// Whether anything must happen infinitely often. That is asked only if there are no faults.
  [[nodiscard]] bool asks_liveness() const { return asks_liveness_; }

  /// With current caches and empty links.
  std::vector<PackedBits> pack(const Configuration& states);

  /// Its links have only what the reductions keep, and what was forgotten is `absent`.
  [[nodiscard]] Snapshot unpack(const PackedBits* state) const;

  /// Empty if nothing fails there.
  std::string_view judge(const PackedBits* state);

  /// Now, or without a hold also between the next delivery and its rule.
  Served served(const PackedBits* state);

  /// Those that take a move, or those that take none.
  void list_successors(const PackedBits* state, bool with_move, Successors& found);

 private:
  /// The first field counts the crashes. This bit of it marks a fault, if that matters, and this bit of a
  /// node's own field marks it as down.
  static constexpr unsigned mark = 1U << 15U;

  struct Input {
    std::uint8_t port = 0;
    LinkId link = 0;
    std::size_t sender = 0;  ///< Its field.
  };

  struct Node {
    std::size_t self = 0;  ///< Its field. Those of its caches follow.
    Port degree = 0;
    NodeId real = 0;
    std::vector<NodeId> stops{};  ///< Of its real node, if it is the first of them.
    std::vector<Input> inputs{};
    std::vector<LinkId> outputs{};
    std::vector<Number> restarted{};  ///< What a restart writes, for itself and then by port.
  };

  struct Link {
    std::size_t first = 0;  ///< The field of the oldest message.
    std::size_t sender = 0;
    std::size_t receiver = 0;
  };

  struct Queue {
    std::array<Number, most_checked_capacity> messages{};
    unsigned size = 0;

    void add(Number message) { messages[size++] = message; }

    /// Those whose bits are set.
    [[nodiscard]] Queue only(unsigned slots) const {
      Queue kept;
      for (unsigned slot = 0; slot < size; ++slot) {
        if ((slots >> slot & 1U) != 0) kept.add(messages[slot]);
      }
      return kept;
    }
  };

  static bool is_down(const PackedBits* state, std::size_t self) { return (field_at(state, self) & mark) != 0; }
  static unsigned crashes_in(const PackedBits* state) { return field_at(state, 0) & ~mark; }

  void lay_out();
  void note_restart(NodeId id);

  [[nodiscard]] static ViewTable::Key cached_view(const PackedBits* state, const Node& node);
  [[nodiscard]] ViewTable::Key live_view(const PackedBits* state, const Node& node) const;
  [[nodiscard]] Queue read(const PackedBits* state, LinkId link) const;
  void write(PackedBits* state, LinkId link, Queue queue) const;

  void add_hearings(const PackedBits* state, NodeId id, const Input& input, bool with_move, Successors& found);
  void add_hearing(const PackedBits* state, Action action, const Input& input, Number heard, const Queue& rest,
                   bool with_move, Successors& found);
  void run_rule(NodeId id, std::span<const Number> outcomes, Successors& found) const;
  void leave_copies(const Node& node, Number left, std::size_t first, Successors& found) const;
  void add_crash(const PackedBits* state, NodeId id, Successors& found) const;
  void forget(PackedBits* state, const Node& node) const;
  void add_restart(const PackedBits* state, NodeId id, Successors& found) const;

  UntimedModel plain_;
  Messaging messaging_;
  Property property_;
  ViewTable views_;
  bool has_absence_;
  bool asks_liveness_;
  unsigned fault_mark_;
  std::vector<Node> nodes_;
  std::vector<Link> links_;
  std::size_t first_message_ = 0;
  std::size_t words_ = 0;
  HolderBounds holders_seen_{ViewTable::most_nodes, 0};
};

}  // namespace gapsim
