#pragma once

#include "monitor/findings.hpp"
#include "monitor/fingerprint.hpp"
#include "monitor/global_state.hpp"

namespace gapsim {

class LastingFaults;
class RecoveryTracker;
class Recurrence;
class Sight;
class UnexcusedIdle;
class UnorderedWindows;
struct ChangeWindow;

/// What a monitor throws if it was asked to.
struct Stabilized : std::exception {
  explicit Stabilized(Time time) : at(time) {}
  Time at;
};

/// Changes in, a timeline and a summary out. It samples once after all of an instant's changes, so it is exact
/// and counts nothing that lasted no time. Its memory does not grow with the length of the run.
class Monitor final : public ChangeSink {
 public:
  Monitor(const TimedScenario& scenario, const Start& start, std::span<Observer* const> observers,
          MonitorOptions options = {});
  ~Monitor() override;

  [[nodiscard]] const Shortcuts& shortcuts() const { return shortcuts_; }

  /// These two are for a caller that knows the algorithm's own type.
  template <class Rules>
  void on(const Rules& /*rules*/, const CacheUpdate& update) {
    advance(update.time);
    if (recovery_) [[unlikely]]
      note_faults(update);
    if (gap_ && gap_->cause == Cause::token_in_flight && update.after_loss && update.tokens != 0)
      gap_->cause = Cause::message_lost;
    state_.set_cache<typename Rules::Shape>(update.node, update.port, update.state);
    record<typename Rules::Shape>(update.node, update.tokens);
    if (state_.counts_all()) [[unlikely]]
      follow_up(update);
  }

  template <class Rules>
  void on(const Rules& rules, const Move& move) {
    advance(move.time);
    ++summary_.moves;
    end_idle_time(now_);
    summary_.moves_with_choice += move.had_choice ? 1 : 0;
    if (is_built_in_ring<Rules> || rules.has_tokens() || wants_messages())
      remember(rules.topology().template as<typename Rules::Shape>(), move);
    state_.set_state(rules, move.node, move.state);
    record<typename Rules::Shape>(move.node, move.tokens);
    if (state_.counts_all()) [[unlikely]]
      follow_up(move);
  }

  void on(const CacheUpdate& update) override { on(*algorithm_, update); }
  void on(const Move& move) override { on(*algorithm_, move); }
  void on(const Repeat& repeat) override;
  void on(const NewCharge& change) override;
  void on(const FaultEffect& effect) override;
  void on(const CacheFault& fault) override;
  void on(const Backlog& backlog) override;
  [[nodiscard]] bool wants_backlogs() const override { return state_.counts_all(); }
  [[nodiscard]] bool wants_charges() const override { return audience_ != Audience::summary; }

  [[nodiscard]] bool wants_messages() const override { return audience_ == Audience::messages; }
  [[nodiscard]] Time wants_messages_from(Time now) const override;
  void on_message(LinkId link, const Message& message) override;

  /// Takes a window's changes in no order, if that gives the same summary. False if it has left them.
  bool take_unordered(const ChangeWindow& window);

  /// After that, the order must be resumed before any single change. `on_its_way(link)` is what a link is yet
  /// to deliver, if anything.
  [[nodiscard]] bool is_unordered() const { return unordered_ != nullptr; }
  void resume_order(const std::function<std::optional<State>(LinkId)>& on_its_way);

  /// Call once, after the last change.
  Summary finish(RunTotals totals);

 private:
  /// A fault may affect several nodes, so `faulted` lasts until all have had their turn in that instant.
  enum class Stage : std::uint8_t { starting, faulted, recovering, stabilized };

  /// A node whose tokens changed in this instant, or its state if the algorithm has none.
  struct Touched {
    NodeId node = 0;
    TokenSet before = 0;
  };

  /// A gap is put down to the move before it.
  struct LastMove {
    NodeId node = 0;
    Rule rule = 0;
    State before = 0;
    std::vector<State> neighbours;  ///< Their real states, by port.
    Port suspect = 0;               ///< The cache that misled the node, if any did.
  };

  struct OpenGap : Gap {
    bool while_stabilized = false;
  };

  /// The counts now stand until `next`.
  void advance(Time next) {
    if (next == now_) return;
    if (next < next_tally_) [[likely]]
      return let_pass(next);
    tally_until(next, [this](Time until) { let_pass(until); });
  }

  /// In most instants there is nothing but time to add up.
  void let_pass(Time next) {
    const Counts& counts = state_.counts();
    if (!state_.counts_all() && !gap_ && summary_.in_bounds_since && property_.shows_nothing(counts)) {
      summary_.holder_time[counts.holders] += next - now_;
    } else if (state_.judges_live()) {
      return advance_live(next);
    } else {
      close_instant(next);
    }
    touched_.clear();
    now_ = next;
  }

  void end_idle_time(Time now) {
    if (now - moved_at_ > summary_.longest_idle) [[unlikely]] {
      summary_.longest_idle = now - moved_at_;
      summary_.idle_from = moved_at_;
    }
    moved_at_ = now;
  }

  template <class Shape>
  void remember(const Shape& topology, const Move& move) {
    const View view = state_.view<Shape>(move.node);
    last_move_.node = move.node;
    last_move_.rule = move.rule;
    last_move_.before = view.self;
    last_move_.suspect = 0;
    topology.for_each_port(move.node, [&](Port port) {
      last_move_.neighbours[port] = std::is_same_v<Shape, Ring>
                                        ? state_.state(topology.neighbour(move.node, port))
                                        : state_.truth(move.node, port);
      if (view.neighbours[port] != last_move_.neighbours[port]) last_move_.suspect = port;
    });
  }

  /// The node's state or cache has changed.
  template <class Shape = Topology>
  void record(NodeId id, TokenSet tokens) {
    if (tokens != state_.tokens(id)) touched_.push_back({id, state_.tokens(id)});
    state_.set_tokens(id, tokens);
    fingerprint_.add(now_.count(), state_.view<Shape>(id));
  }

  void tally_until(Time next, const std::function<void(Time)>& pass);
  void note_faults(const CacheUpdate& update);
  void follow_up(const CacheUpdate& update);
  void follow_up(Move move);
  void destabilize();
  void test_stabilization();
  void advance_live(Time next);
  [[nodiscard]] bool sees_every_zone() const;
  void tell_sight();
  void close_instant(Time next);
  void tell_observers();
  [[nodiscard]] bool last_move_was_misled() const;
  [[nodiscard]] Cause cause_of_new_gap() const;
  [[nodiscard]] Cause cause_of_lost_update() const;
  void follow_safety(bool unsafe);
  void follow_sight(Time next);
  void follow_gap();
  void open_gap();
  void note_unheld_zones();
  [[nodiscard]] bool bears_on_gap(NodeId stop) const;
  void close_gap(std::optional<NodeId> next_holder);
  void account(const Counts& counts, Time length);

  const TimedScenario* scenario_;
  const Algorithm* algorithm_;
  Property property_;
  std::vector<Observer*> observers_;
  Audience audience_;
  Shortcuts shortcuts_;
  GlobalState state_;
  std::unique_ptr<RecoveryTracker> recovery_;  ///< If the run has faults or duplicates.
  std::unique_ptr<UnorderedWindows> unordered_;
  std::unique_ptr<Sight> sight_;                   ///< If nodes take time to wake, or zones are given.
  std::unique_ptr<UnexcusedIdle> unexcused_idle_;  ///< Followed only beside `recovery_`.
  std::unique_ptr<LastingFaults> lasting_faults_;
  std::unique_ptr<Recurrence> recurrence_;  ///< If some condition should recur.
  Fingerprint fingerprint_;
  Summary summary_;

  MonitorOptions options_;
  Time next_tally_ = never;
  Time stale_time_{};
  Time now_{};
  std::vector<Touched> touched_;
  std::optional<Counts> told_;
  Stage stage_ = Stage::starting;
  Time stabilized_since_{};
  std::optional<OpenGap> gap_;
  std::vector<bool> is_in_gap_;      ///< By zone, if zones are given: whether the open gap lists it.
  std::vector<bool> news_collided_;  ///< By link, with a radio: since it last changed its cache.
  LastMove last_move_;
  std::optional<Time> unsafe_since_;
  Time moved_at_{};
  StateTable::Roots roots_;
};

}  // namespace gapsim
