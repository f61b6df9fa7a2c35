#pragma once

#include "environment/bursts.hpp"
#include "laws/scenario.hpp"

namespace gapsim {

/// What chance has in store for one message: twice its delay, plus one if it is lost.
struct Draw {
  std::int64_t bits;

  static Draw of(Time delay, bool lost) { return {delay.count() * 2 + (lost ? 1 : 0)}; }
  [[nodiscard]] Time delay() const { return Time{bits >> 1}; }
  [[nodiscard]] bool lost() const { return (bits & 1) != 0; }
  [[nodiscard]] Draw lost_if(bool is_lost) const { return {bits | static_cast<std::int64_t>(is_lost)}; }
};

/// One link's loss and delay where they depend on the time: a trace, or bursts that last a duration.
class Conditions {
 public:
  Conditions() = default;
  Conditions(const TimedScenario& scenario, LinkId link)
      : Conditions(scenario, scenario.law_of(link), link, scenario.algorithm->real_ends(link)) {}

  /// A radio numbers its links as the real graph does.
  Conditions(const TimedScenario& scenario, const LinkLaw& law, LinkId link, Edge real_ends);

  /// For the link's message of that number, which enters now. `draw` is what the rest of its law gave.
  /// Time must not run backwards.
  Draw apply(Draw draw, Time now, std::uint64_t message) {
    if (!rows_.empty() && now >= row_ends_) find_row(now);
    if (sets_delay_) draw = Draw::of(row_->delay, draw.lost());
    if (sets_loss_) return Draw::of(draw.delay(), is_lost(message));
    return bursts_.has_any() ? draw.lost_if(bursts_.is_in_burst(now)) : draw;
  }

  void prefetch_next() const { bursts_.prefetch_next(); }

 private:
  void find_row(Time now);

  [[nodiscard]] bool is_lost(std::uint64_t message) const {
    const Probability loss = row_->loss;
    return loss.possible() && (loss.value() == 1 || loss.happens(messages_.block(message).second));
  }

  Stream messages_;
  std::span<const TraceRow> rows_;
  const TraceRow* row_ = nullptr;
  Time row_ends_{};
  double rows_a_nanosecond_ = 0;
  Time offset_{};
  Time loop_ = never;
  bool sets_delay_ = false;
  bool sets_loss_ = false;
  BurstTimes bursts_;
};

}  // namespace gapsim
