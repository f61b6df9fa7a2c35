// The message-passing model, written plainly. The packed, interned and symbolic forms are faster encodings of
// it.
#pragma once

#include "laws/scenario.hpp"
#include "states/property.hpp"

namespace gapsim {

/// When a cache may expire: never, only if its neighbour is down and its link is empty, or at any moment.
enum class Timeouts : std::uint8_t { none, accurate, any };

/// How a node that has crashed may come back.
enum class Comeback : std::uint8_t { none, kept, blank };

inline constexpr std::array<std::string_view, 3> timeouts_names{"none", "accurate", "any"};
inline constexpr std::array<std::string_view, 3> comeback_names{"never", "kept", "blank"};

constexpr std::string_view name_of(Timeouts kind) { return timeouts_names.at(static_cast<std::size_t>(kind)); }
constexpr std::string_view name_of(Comeback kind) { return comeback_names.at(static_cast<std::size_t>(kind)); }

/// Which runs of the message-passing model there are.
struct Messaging {
  bool with_hold = false;  ///< A rule is an event of its own, which covers every hold time.
  unsigned capacity = 1;   ///< With 0 a message arrives as it is sent. Only the faster encodings take that.
  Order order = Order::fifo;
  Timeouts timeouts = Timeouts::none;
  unsigned crashes = 0;  ///< The most in one run.
  Comeback restart = Comeback::blank;
  std::optional<std::uint64_t> moves{};  ///< The most in one run.

  /// A message that `newest` discards might as well be lost, so that order has the runs of `fifo`.
  [[nodiscard]] bool overtakes() const { return order == Order::any; }

  /// Whether any run has an expiry or a crash.
  [[nodiscard]] bool has_faults() const { return timeouts == Timeouts::any || crashes > 0; }

  /// All runs that have neither, however long.
  [[nodiscard]] Messaging without_faults() const { return {with_hold, capacity, order}; }
};

constexpr unsigned most_checked_capacity = 8;
constexpr unsigned most_checked_crashes = 1000;

/// One event of the message-passing model, other than a loss.
struct Event {
  enum class Kind : std::uint8_t { send, delivery, rule, expiry, crash, restart };

  Kind kind = Kind::send;
  NodeId node =
      0;          ///< To whom it happens. On a tour, a crash or a restart takes all the stops of its real node.
  Port port = 0;  ///< Where the message goes or comes from, or whose cache expires.

  /// A message's number on its link, counting from those that are there at the start.
  std::size_t message = 0;
  std::optional<std::size_t> outcome;  ///< Its place, if a rule with a coin runs.
};

/// Everything in the model at one moment.
struct Snapshot {
  Configuration states;
  std::vector<State> caches;              ///< By the number of the link that leaves the same port.
  std::vector<std::vector<State>> links;  ///< The oldest first.
  std::vector<NodeId> down{};             ///< In rising order.
  unsigned crashes = 0;                   ///< So far.
  bool has_had_fault = false;             ///< An expiry or a crash.

  auto operator<=>(const Snapshot&) const = default;

  [[nodiscard]] bool is_down(NodeId id) const { return std::ranges::binary_search(down, id); }
  [[nodiscard]] View view(const Topology& topology, NodeId id) const {
    return {id, states[id], {&caches[topology.link_from(id, 0)], topology.degree(id)}};
  }
};

/// With current caches and empty links.
Snapshot calm_snapshot(const Topology& topology, const Configuration& states);

/// Null if nothing fails. A crash may leave fewer holders than were asked for, and after any fault a node may
/// rightly doubt that it is safe.
const ViolationWords* violation_in(const Property& property, Counts counts, bool has_crashed,
                                   bool has_had_fault);

struct UntimedModel {
  const Algorithm* algorithm;
  Messaging messaging;

  /// Whether a neighbour can be `absent`, as in a scenario with a time-out. If not, a node that is down shows
  /// its last state, and one that restarts blank takes its neighbours to be blank.
  [[nodiscard]] bool has_absence() const;
  [[nodiscard]] bool restart_keeps_caches() const;

  /// The node's view of the live network. It refers to `neighbours`, which is filled in.
  [[nodiscard]] View live_view(const Snapshot& snapshot, NodeId id, std::vector<State>& neighbours) const;

  /// All that one event or loss can lead to. Links that reorder are left sorted.
  [[nodiscard]] std::vector<Snapshot> successors(const Snapshot& before) const;
  [[nodiscard]] std::vector<Snapshot> after_deliveries(const Snapshot& before, LinkId link) const;

  /// One for each possible outcome of the node's next rule. Without a rule, nothing changes.
  [[nodiscard]] std::vector<Snapshot> after_rule(const Snapshot& before, NodeId id) const;

  /// Whether the event can happen now. A delivery also needs its message, and a rule its guard.
  [[nodiscard]] bool allows(const Snapshot& snapshot, const Event& event) const;

  /// Gives the rule that ran, or 0 if none did. A delivery takes the message at `slot`. With a coin, `choose`
  /// gives the place of its outcome.
  using ChooseOutcome = std::function<std::size_t(const Outcomes&)>;
  Rule take(Snapshot& snapshot, const Event& event, std::size_t slot, const ChooseOutcome& choose) const;

 private:
  /// One for each possible outcome of any rule that runs. None if the event cannot happen.
  [[nodiscard]] std::vector<Snapshot> after(const Snapshot& before, const Event& event,
                                            std::size_t slot = 0) const;
  Rule run_rule(Snapshot& snapshot, NodeId id, const ChooseOutcome& choose) const;
  void receive(Snapshot& snapshot, LinkId link, std::size_t slot) const;
  void crash(Snapshot& snapshot, NodeId real_node) const;
  void restart(Snapshot& snapshot, NodeId stop) const;
};

}  // namespace gapsim
