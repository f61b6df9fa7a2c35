// The message-passing model, packed for an exhaustive search.
//
// An idle link may take its sender's state at any time, and any message may be lost. So a link that is empty
// and one that carries its sender's current state can each become the other, and here they are one: a *clean*
// link. A packed state with c clean links stands for exactly 2^c states of the model, all of them reachable.
//
// On a link that holds C, the same goes for the copies of the current state behind its m other messages, and it
// stands for C - m + 1 states.
//
// A message matters only once its sender moves on. At that moment each clean link either did or did not carry
// the old state, and both are tried. That also covers losing it, since a lost message might as well not be
// sent.
//
// With a capacity of 0 every link stays clean, so a delivery reads the sender's state: read/write atomicity.
#pragma once

#include <atomic>

#include "check/message_passing.hpp"
#include "search/breadth_first.hpp"
#include "search/state_set.hpp"

namespace gapsim {

class PackedModel {
 public:
  static constexpr NodeId most_nodes = 16;
  /// A place in `violations`, or the next for a network that is frozen.
  using Failure = std::size_t;

  /// What takes one packed state to the next.
  struct Action {
    NodeId node = 0;
    std::optional<Port> from;  ///< Where a message is delivered. Nothing if a rule runs on its own.
    unsigned slot = 0;  ///< Of that message among the outdated ones. Past them, it is the sender's state.

    /// A delivery takes a send as well.
    [[nodiscard]] std::size_t events() const { return from ? 2 : 1; }
  };

  /// A count of states stops here.
  static constexpr std::uint64_t most_counted = std::uint64_t{1} << 62U;

  struct Totals {
    std::uint64_t states = 0;
    NodeId min_holders = most_nodes;
    NodeId max_holders = 0;
    bool frozen = false;  ///< Some state has every cache current and no rule enabled.

    void add(const Totals& more) {
      *this = {std::min(states + more.states, most_counted), std::min(min_holders, more.min_holders),
               std::max(max_holders, more.max_holders), frozen || more.frozen};
    }
  };

  /// Whether its nodes and their views are few enough.
  static bool can_tabulate(const Algorithm& algorithm);

  /// The rules are tabulated as views come up, one thread at a time, so any number may search.
  /// Throws BeyondAnySearch if the links hold plainly too much.
  PackedModel(const Algorithm& algorithm, const Messaging& messaging);

  void fail_when_frozen() { fails_when_frozen_ = true; }

  /// Its links have only their outdated messages.
  [[nodiscard]] Snapshot unpack(const PackedBits* state) const;

  [[nodiscard]] std::size_t bytes() const { return table_.size() * sizeof(Entry); }
  [[nodiscard]] std::size_t words() const { return initial_.size(); }

  /// With current caches and empty links.
  [[nodiscard]] std::vector<PackedBits> pack(const Configuration& states) const;

  struct Served {
    unsigned movers = 0;   ///< A bit for each node.
    unsigned holders = 0;  ///< A bit for each real node. At hold 0, it may pass its token on in the same event.
  };

  /// Who can move or hold a token now or at the next delivery, once the messages in its way have been lost.
  [[nodiscard]] Served served(const PackedBits* state) const;

  [[nodiscard]] bool has_outdated_message(const PackedBits* state) const;

  /// Whether several rules of one node were enabled at once in any state so far.
  [[nodiscard]] bool has_choice() const { return has_choice_; }

  std::optional<Failure> label(const PackedBits* state, Totals& totals) const;

  /// Calls `visit(action, state)` for each state that one delivery or rule leads to.
  template <class Visit>
  void for_each_successor(const PackedBits* state, const Visit& visit) const {
    if (capacity_ > 1 || algorithm_->declared().coins != 0) return for_each_general_successor(state, visit);
    std::array<PackedBits, most_words> next;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      const std::size_t row = row_of(state, nodes_[id], &Input::cache);
      if (with_hold_) {
        std::ranges::copy_n(state, std::ssize(initial_), next.data());
        move(next.data(), {id}, entry(id, row).next, /*changed=*/false, visit);
      }
      for (const Input& input : nodes_[id].inputs) {
        const PackedBits outdated = get(state, input.link);
        const PackedBits delivered = outdated == clean_ ? get(state, input.sender) : outdated;
        const PackedBits cached = get(state, input.cache);
        const bool changed = outdated != clean_ || delivered != cached;
        std::ranges::copy_n(state, std::ssize(initial_), next.data());
        set(next.data(), input.link, clean_);
        set(next.data(), input.cache, delivered);
        if (!with_hold_) {
          move(next.data(), {id, input.port}, entry(id, row + (delivered - cached) * input.weight).next,
               changed, visit);
        } else if (changed) {
          visit(Action{id, input.port}, next.data());
        }
      }
    }
  }

 private:
  static constexpr std::size_t most_words = 128;
  using Visitor = std::function<void(const Action&, const PackedBits*)>;

  /// Where a state, a cache or a link's content is.
  struct Field {
    unsigned word = 0;
    unsigned shift = 0;
  };

  struct Input {
    Port port = 0;
    Field cache, link, sender;
    LinkId number = 0;       ///< Of that link.
    std::size_t weight = 0;  ///< In the table.
  };

  struct Node {
    Field self;
    std::size_t first_row = 0;
    unsigned real = 0;  ///< A bit for the real node.
    std::vector<Input> inputs;
    std::vector<std::pair<Port, Field>> outputs;
  };

  struct alignas(4) Entry {
    std::uint16_t next = 0;  ///< After the node's move; the same state if it has none.
    bool known = false;
    bool holds : 1 = false;
    bool unsafe : 1 = false;
    bool enabled : 1 = false;
  };

  [[nodiscard]] PackedBits get(const PackedBits* state, Field field) const {
    return state[field.word] >> field.shift & clean_;
  }
  void set(PackedBits* state, Field field, PackedBits value) const {
    state[field.word] ^= (get(state, field) ^ value) << field.shift;
  }

  /// The place in the table of the node's view, whose neighbours are in the given fields.
  [[nodiscard]] std::size_t row_of(const PackedBits* state, const Node& node, Field Input::*neighbour) const {
    std::size_t row = node.first_row + get(state, node.self);
    for (const Input& input : node.inputs) row += get(state, input.*neighbour) * input.weight;
    return row;
  }

  [[nodiscard]] Entry entry(NodeId id, std::size_t row) const {
    const Entry entry = table_[row].load(std::memory_order_relaxed);
    return entry.known ? entry : tabulate(id, row);
  }

  /// The same for queues and coins, in packed_queues.cpp.
  void for_each_general_successor(const PackedBits* state, const Visitor& visit) const;
  void move_generally(std::vector<PackedBits>& state, const Action& action, const Visitor& visit) const;
  void leave_copies(std::vector<PackedBits>& state, const Action& action, std::size_t output, PackedBits before,
                    const Visitor& visit) const;
  [[nodiscard]] std::vector<State> read_link(const PackedBits* state, LinkId link) const;
  void write_link(PackedBits* state, LinkId link, std::vector<State> messages) const;

  [[nodiscard]] bool is_quiet(const PackedBits* state) const;
  [[nodiscard]] unsigned ways_to_fill(const PackedBits* state, LinkId link) const;
  Entry tabulate(NodeId id, std::size_t row) const;
  void lay_out();

  /// Takes the node to its next state, and visits each way in which its links can be left.
  template <class Visit>
  void move(PackedBits* state, Action action, PackedBits after, bool changed, const Visit& visit) const {
    const Node& node = nodes_[action.node];
    const PackedBits before = get(state, node.self);
    if (after == before) {
      if (changed) visit(action, state);
      return;
    }
    set(state, node.self, after);
    unsigned were_clean = 0;
    for (const auto& [port, link] : node.outputs) {
      if (has_links_ && get(state, link) == clean_) were_clean |= 1U << port;
      if (get(state, link) == after) set(state, link, clean_);
    }
    unsigned stays = 0;  // A bit for each port whose link keeps the state from before the move.
    do {
      for (const auto& [port, link] : node.outputs) {
        if ((were_clean >> port & 1U) != 0) set(state, link, (stays >> port & 1U) != 0 ? before : clean_);
      }
      visit(action, state);
      stays = (stays - were_clean) & were_clean;  // The next subset.
    } while (stays != 0);
  }

  const Algorithm* algorithm_;
  Property property_;
  bool with_hold_;
  bool has_links_;
  unsigned capacity_;  ///< At least 1.
  bool overtakes_;
  bool fails_when_frozen_ = false;
  std::vector<Field> slots_;  ///< By link, then from the oldest. Those that are not in use are clean.
  PackedBits states_ = 1;
  PackedBits clean_ = 0;  ///< All ones, so it is a field's mask too.
  std::vector<Node> nodes_;
  std::vector<PackedBits> initial_;
  mutable std::vector<std::atomic<Entry>> table_;
  mutable std::mutex asking_;
  mutable bool has_choice_ = false;
};

using PackedSearch = BreadthFirst<PackedModel>;

struct Starvation {
  Starving starving;
  PackedSearch::Path path;  ///< To a state from which no run lets that node move, or gives it a token.
};

/// The search must have ended without a failure. Nothing if from every state each node can move again, and can
/// get a token again if there are any.
std::optional<Starvation> find_starvation(const PackedModel& model, const PackedSearch& search,
                                          const Algorithm& algorithm);

}  // namespace gapsim
