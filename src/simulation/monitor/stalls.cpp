#include "monitor/stalls.hpp"

namespace gapsim {

bool is_stall(Time idle, const TimedScenario& scenario, const Traffic& traffic) {
  if (!scenario.algorithm->declared().must_move() || scenario.send == SendPolicy::scripted ||
      scenario.listed.lists_moves)
    return false;
  const Time waited = idle - scenario.hold - scenario.backoff -
                      scenario.radio.value_or(RadioLaw()).max_backoff - scenario.timeout.value_or(Time{}) -
                      (scenario.wakes_quietly() ? scenario.wake_up() : Time{});
  const Time::rep periods = waited / scenario.timer.period;
  const Time delay{traffic.crossed == 0 ? 0 : static_cast<Time::rep>(traffic.crossing_ns / traffic.crossed)};
  const bool much_of_the_run = periods > 20 && waited > scenario.duration / 4;
  return much_of_the_run || (waited / (scenario.timer.period + delay) > 100 && waited > scenario.hold);
}

void UnexcusedIdle::on_move(Time now) {
  const Time idle = now - moved_at_ - excused_;
  const Time in_open_faults = faulty_since_ ? now - std::max(*faulty_since_, moved_at_) : Time{};
  if_it_recovers_ = std::max(if_it_recovers_, idle - in_open_faults);
  if (faulty_since_) if_it_does_not_ = std::max(if_it_does_not_, idle);
  moved_at_ = now;
  excused_ = Time{};
}

void UnexcusedIdle::on_faults(Time now, bool any_open) {
  if (any_open && !faulty_since_) faulty_since_ = now;
  if (any_open || !faulty_since_) return;
  excused_ += now - std::max(*faulty_since_, moved_at_);
  faulty_since_.reset();
  if_it_does_not_ = Time{};
}

}  // namespace gapsim
