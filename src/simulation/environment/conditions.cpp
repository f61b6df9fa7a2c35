#include "environment/conditions.hpp"

namespace gapsim {
namespace {

/// A log that does not loop leaves room for the whole run, if it has that much.
Time draw_offset(const Trace& trace, Time duration, const Stream& stream) {
  const Time length = trace.rows->length;
  const Time room = trace.loop || length < duration ? length : length - duration;
  return Time{uniform_below(static_cast<std::uint64_t>(room.count()), stream.block(0).first)};
}

}  // namespace

Conditions::Conditions(const TimedScenario& scenario, const LinkLaw& law, LinkId link, Edge real_ends)
    : messages_{scenario.seed, link, Purpose::message} {
  if (law.trace) rows_ = law.trace->rows_of(*scenario.algorithm, real_ends);
  if (!rows_.empty()) {
    const Trace& trace = *law.trace;
    offset_ = trace.offset.value_or(draw_offset(trace, scenario.limit.value_or(scenario.duration),
                                                {scenario.seed, link, Purpose::trace_offset}));
    if (trace.loop && trace.rows->length > Time{}) loop_ = trace.rows->length;
    sets_delay_ = trace.rows->has_delay;
    sets_loss_ = trace.rows->has_loss;
    rows_a_nanosecond_ =
        static_cast<double>(rows_.size()) / static_cast<double>(trace.rows->length.count() + 1);
  }
  if (law.timed_bursts && !sets_loss_) bursts_ = {*law.timed_bursts, scenario.seed, link};
}

void Conditions::find_row(Time now) {
  const Time in_log = (now + offset_) % loop_;
  // Most logs have their rows evenly spaced, so the search is seldom needed.
  const double guess =
      std::min(static_cast<double>(in_log.count()) * rows_a_nanosecond_, static_cast<double>(rows_.size() - 1));
  auto next = rows_.begin() + static_cast<std::ptrdiff_t>(guess) + 1;
  if (std::prev(next)->from > in_log || (next != rows_.end() && next->from <= in_log))
    next = std::ranges::upper_bound(rows_, in_log, {}, &TraceRow::from);
  row_ = &*std::prev(next);
  row_ends_ = now + ((next == rows_.end() ? loop_ : next->from) - in_log);
}

}  // namespace gapsim
