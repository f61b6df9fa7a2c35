// What a node is told, and what it asks of the board that it runs on.
#pragma once

#include "gapsim/node/basics.hpp"

namespace gapsim::node {

/// A duration of 0 turns its timer off.
struct Settings {
  Time period{};             ///< Between ticks, at each of which the node sends its state again.
  Time jitter{};             ///< How far an interval may be from the period. It is less than that.
  bool random_phase = true;  ///< Otherwise the first tick comes after a whole period.

  Time hold{};  ///< How long the held rules wait.
  RuleSet held_rules = 0;
  Time timeout{};     ///< A cache expires once its neighbour has been silent for so long.
  Time back_off{};    ///< The longest random wait before a rule that a receipt enables.
  Time wake_up{};     ///< For so long after it gets a token, the node sends nothing.
  Time read_every{};  ///< Between readings of the battery, for rules that have a variable for it.

  RuleSet free_rules = ~RuleSet{0};  ///< Any other runs only in Node::run_enabled_rule().
  bool sends_on_move = true;
  bool sends_on_receipt = false;
};

/// What a random duration is for.
enum class Draw : std::uint8_t { tick, back_off };

/// The node has no generator of its own. `draw` gives a duration between two others, both included. Draws are
/// numbered for each purpose, so a simulator can make each a pure function. For rules with coins a board also
/// has `toss(now, outcomes)`, which gives the place of one. For rules that read the battery it has
/// `charge(now)`.
template <class Type>
concept IsBoard = requires(const Type& board, std::uint64_t number, Time time) {
  board.settings().period;
  time = board.draw(Draw::tick, number, time, time);
};

/// From the start to tick 0, or from the tick before to any later one.
constexpr Time tick_interval(const IsBoard auto& board, std::uint64_t tick) {
  const Time period = board.settings().period;
  const Time jitter = board.settings().jitter;
  if (period == Time{}) return never;
  if (tick == 0) return board.settings().random_phase ? board.draw(Draw::tick, tick, Time{1}, period) : period;
  return jitter == Time{} ? period : board.draw(Draw::tick, tick, period - jitter, period + jitter);
}

}  // namespace gapsim::node
