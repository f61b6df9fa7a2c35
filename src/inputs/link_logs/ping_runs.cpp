#include "link_logs/ping_runs.hpp"

#include <utility>

namespace gapsim {

namespace {

using namespace std::chrono_literals;

constexpr std::int64_t ping_modulus = 1 << 16;

/// How long Windows waits for a reply unless it is told otherwise. It sends nothing meanwhile.
constexpr Time windows_time_out = 4s;

/// With nothing else to go by, a fall from this near the top of the numbers is a wrap, and one to this near the
/// bottom a new run whose first probes were lost.
constexpr std::int64_t near_the_top = 2000;
constexpr std::int64_t near_the_bottom = 100;

/// The number nearest to `expected` that is `number` after some wraps.
std::int64_t nearest_unwrapped(std::int64_t number, std::int64_t expected) {
  return number +
         std::max<std::int64_t>(0, std::llround(static_cast<double>(expected - number) / ping_modulus)) *
             ping_modulus;
}

}  // namespace

void PingRuns::take(const PingLine& said, std::optional<Time> sent, std::size_t line, std::string_view text) {
  using enum PingLine::Kind;
  line_ = line;
  const bool arrived = said.kind == reply || said.kind == flagged;
  const bool failed = said.kind == loss || said.kind == time_out;
  const Probe probe{sent, arrived ? said.time : std::nullopt, arrived, arrived, said.kind == time_out};
  if (said.kind == garbled)
    refuse(line, fmt::format(
                     "found {}, which looks like ping's output but cannot be read. Correct or remove that line",
                     quoted_cell(text)));
  if (said.kind == reply && said.below) ++below_;
  if (said.kind == duplicate) ++duplicates_;
  if (said.is_counted) ++counted_extras_;
  if (said.kind == unfinished) unfinished_ = line;
  if (said.kind == wrong_data && !run_.empty()) run_[last_answered_].arrived = false;

  if (said.kind == opening) {
    open_run(said);
  } else if (said.kind == count) {
    close_run(said);
  } else if (said.kind == no_start && !was_opened_ && run_.empty()) {
    run_.emplace_back();
    end_run();
  } else if (said.number && (arrived || failed)) {
    take_numbered(said, probe);
  } else if (said.kind == time_out && numbered_) {
    ++unnumbered_time_outs_;
  } else if (arrived || (!numbered_ && failed)) {
    // Where probes are numbered, an error without a number is one that the numbers already tell of.
    last_answered_ = run_.size();
    run_.push_back(probe);
  } else if (said.kind == other) {
    take_other(said, text);
  }
}

/// Where probes have no numbers, a line in an unknown language may tell of a loss.
void PingRuns::take_other(const PingLine& said, std::string_view text) {
  if (numbered_ || reading_->options.lost || (was_counted_ && run_.empty())) {
    ++others_;
    return;
  }
  const LogOptions& options = reading_->options;
  if (!doubt_)
    doubt_ = {
        line_,
        fmt::format("found {} among the replies of ping, and no closing count shows what it is. If such lines "
                    "are lost probes, give some of their words with {}; if not, {}",
                    quoted_cell(text), options.flag("lost", "WORDS"), options.flag("lost", "[]"))};
  run_.push_back({.timed_out = said.address.empty(), .is_doubtful = true});
}

void PingRuns::open_run(const PingLine& opening) {
  // Zephyr's own opening follows the command.
  const bool follows_command = run_.empty() && !unfinished_ && opening.sent == 0;
  const std::int64_t requested = follows_command ? std::exchange(requested_, 0) : opening.sent;
  if (!was_opened_ && std::ranges::all_of(run_, &Probe::is_doubtful)) {
    others_ += std::exchange(run_, {}).size();
    doubt_.reset();
  }
  end_run();
  was_opened_ = true;
  first_ = opening.first;
  requested_ = requested;
  if (!follows_command) command_line_ = line_;
}

/// With no opening and no count, the probes before the first line were lost, or their lines were cut off.
void PingRuns::settle_bare_start() {
  const auto [line, origin] = bare_start_.value();
  const std::int64_t first = first_.value();
  if (origin && first > origin && first <= near_the_bottom) {
    reading_->warn(line, fmt::format("this ping counts from {}, so the probes before number {} are taken as "
                                     "lost. That is wrong if the start of the log was cut off",
                                     *origin, first));
    lose(first - *origin, /*at_start=*/true);
  } else if (first > 1) {
    ++cut_runs_;
  }
}

void PingRuns::finish_unfinished() {
  const std::int64_t unheard = requested_ - std::ssize(run_);
  if (unheard <= 0)
    reading_->warn(unfinished_.value(),
                   "one probe is taken as lost at the end of this run, but there may be more. Keep the line "
                   "with the command `net ping -c N` in the log");
  lose(std::max<std::int64_t>(1, unheard));
}

void PingRuns::close_run(const PingLine& count) {
  if (run_.empty()) {
    for (const std::optional<Time>& time : count.round_trips)
      run_.push_back({.delay = time, .answered = time.has_value(), .arrived = time.has_value()});
  }
  unfinished_.reset();
  bare_start_.reset();
  requested_ = 0;
  numbered_ ? settle_numbered(count) : settle_unnumbered(count);
  // The total time runs from the first probe to the last, and has too much else in it if they are few.
  end_run(count.sent > 10 && count.time ? std::optional(*count.time / (count.sent - 1)) : std::nullopt);
  was_counted_ = true;
}

/// Since the last reply with a time, at the run's pace so far.
std::optional<ElapsedProbes> PingRuns::elapsed_until(const Probe& probe) const {
  if (!probe.sent || !first_timed_ || last_timed_ == first_timed_) return std::nullopt;
  const Time last = run_[last_timed_.value()].sent.value();
  const double pace_s =
      in_seconds(last - run_[*first_timed_].sent.value()) / static_cast<double>(*last_timed_ - *first_timed_);
  return pace_s > 0 ? std::optional(ElapsedProbes(*probe.sent - last, pace_s, ping_modulus)) : std::nullopt;
}

/// The next place that has this number. It stands only if a closing count gives the total.
std::int64_t PingRuns::doubt_wraps(std::int64_t number) {
  const std::int64_t last = next() - 1;
  if (!doubt_)
    doubt_ = {
        line_,
        fmt::format(
            "the sequence number goes from {} to {}, and neither times nor a closing count show whether it "
            "restarted or how often it wrapped. {} the file here",
            last % ping_modulus, number, stamped_ ? "Split" : "Log with ping -D, or split")};
  return last + shown_rise(last, number, ping_modulus);
}

/// Nothing if the times show no wrap, and leave no room for one.
std::optional<std::int64_t> PingRuns::place_by_time(std::int64_t number, const Probe& probe) {
  const std::optional<ElapsedProbes> elapsed = elapsed_until(probe);
  if (!elapsed || number >= ping_modulus) return std::nullopt;
  const std::int64_t last = first_.value_or(0) + static_cast<std::int64_t>(last_timed_.value());
  const std::int64_t shown = shown_rise(last, number, ping_modulus);
  if (const std::optional<std::int64_t> rise = elapsed->rise(shown)) return last + *rise;
  const bool follows_pause = number == next() % ping_modulus || number <= near_the_bottom;
  if (follows_pause || !elapsed->could_hold(shown + ping_modulus)) return std::nullopt;
  return doubt_wraps(number);
}

/// The probe's number, counted on past any wrap. Nothing if it begins a new run.
std::optional<std::int64_t> PingRuns::place_of(std::int64_t number, const Probe& probe) {
  if (const std::optional<std::int64_t> place = place_by_time(number, probe)) return place;
  if (number >= next()) return number;
  const std::int64_t place = nearest_unwrapped(number, next());
  const bool was_near_the_top =
      next() % ping_modulus == 0 || ping_modulus - next() % ping_modulus <= near_the_top;
  const bool wraps = place >= next() && place / ping_modulus > (next() - 1) / ping_modulus;
  if (place >= next() && (!wraps || was_near_the_top)) return place;
  if (place < next() && place >= first_) {
    const Probe& earlier = run_[static_cast<std::size_t>(place - first_.value_or(0))];
    const bool is_repeated_line =
        earlier.delay == probe.delay && earlier.sent == probe.sent && (was_opened_ || number > 1);
    const bool could_be_late = was_opened_ || next() - place <= near_the_bottom;
    if (!probe.answered || is_repeated_line ||
        (!earlier.answered && (could_be_late || number > near_the_bottom)) ||
        (number > 1 && could_be_late && next() - place < number))
      return place;
  }
  if (number <= near_the_bottom && (!wraps || number <= 1 || stamped_)) return std::nullopt;
  return doubt_wraps(number);
}

void PingRuns::take_numbered(const PingLine& said, const Probe& probe) {
  const std::int64_t number = said.number.value();
  unnumbered_time_outs_ = 0;
  if (run_.empty()) first_ = std::min(number, first_.value_or(number));
  if (run_.empty() && !was_opened_) bare_start_ = {line_, said.first};
  std::optional<std::int64_t> place = place_of(number, probe);
  if (!place) {
    const std::int64_t earlier_first = first_.value_or(number);
    end_run();
    ++restarts_;
    first_ = earlier_first <= 1 ? std::min(earlier_first, number) : number;
    place = number;
  }
  lose(*place - next());
  if (*place == next()) run_.emplace_back();
  const auto index = static_cast<std::size_t>(*place - first_.value_or(0));
  if (run_[index].answered) {
    duplicates_ += probe.answered ? 1 : 0;
    return;
  }
  if (said.kind == PingLine::Kind::flagged)
    refuse(line_,
           "this reply has a mark that is not understood. If it says that the reply was corrupted, give some "
           "of its words with " +
               reading_->options.flag("lost", "WORDS"));
  if (index + 1 < run_.size() && probe.answered && missing_ > 0) --missing_;
  run_[index] = probe;
  run_[index].arrived &= !said.is_corrupted;
  last_answered_ = index;
  if (!probe.sent || last_timed_ > index) return;
  first_timed_ = first_timed_.value_or(index);
  last_timed_ = index;
}

void PingRuns::lose(std::int64_t count, bool at_start) {
  if (count <= 0) return;
  const auto more = static_cast<std::size_t>(count);
  if (samples_.size() + run_.size() + more > most_rows_read)
    refuse(line_, fmt::format("the numbers jump by {}, which makes more than the limit of {} samples",
                              grouped(more), grouped(most_rows_read)));
  run_.insert(at_start ? run_.begin() : run_.end(), more, Probe{});
  missing_ += more;
}

void PingRuns::settle_numbered(const PingLine& count) {
  unnumbered_time_outs_ = 0;
  doubt_.reset();
  const std::int64_t answered = std::ranges::count_if(run_, &Probe::answered);
  const std::int64_t unheard = count.sent - std::ssize(run_);
  // With no opening, those before the first line were lost or cut off, unless ping counts on from an earlier
  // run.
  const std::int64_t before =
      was_opened_ ? 0 : std::max<std::int64_t>(0, first_.value_or(0) - count.first.value_or(1));
  const bool counts_on = before > unheard;
  const bool lacks_beginning = !was_opened_ && !counts_on && answered > 0 && count.received > answered &&
                               count.received - answered <= first_;
  const bool agrees = answered <= count.received && count.received <= answered + counted_extras_;
  if (unheard < 0 || (!agrees && !lacks_beginning)) refuse_count(count);
  if (!counts_on && agrees) lose(before, /*at_start=*/true);
  lose(counts_on ? unheard : unheard - std::max(before, agrees ? 0 : count.received - answered));
}

void PingRuns::settle_unnumbered(const PingLine& count) {
  const std::int64_t doubtful = std::ranges::count_if(run_, &Probe::is_doubtful);
  const std::int64_t answered = std::ranges::count_if(run_, &Probe::answered);
  if (count.sent == std::ssize(run_) - doubtful)
    others_ += std::erase_if(run_, [](const Probe& probe) { return probe.is_doubtful; });
  const std::int64_t unheard = count.sent - std::ssize(run_);
  const bool lacks_beginning = !was_opened_ && unheard > 0 && answered > 0;
  if (doubt_ && unheard != 0) refuse(doubt_->line, doubt_->cause);
  doubt_.reset();
  // Windows counts an error from a router as received. A probe that Ctrl-C cut short is sent, and has no line.
  const bool agrees = answered <= count.received && count.received <= std::ssize(run_) && unheard >= 0 &&
                      (unheard <= 1 || answered == count.received);
  if (!agrees && !lacks_beginning) refuse_count(count);
  if (agrees && answered == count.received) lose(unheard);
}

void PingRuns::refuse_count(const PingLine& count) const {
  const auto answered = std::ranges::count_if(run_, &Probe::answered);
  refuse(line_,
         fmt::format(
             "ping counts {} replies to {} probes, but the log has {} to {}. {}", count.received, count.sent,
             answered, run_.size(),
             answered == 0
                 ? "Log every reply, without -q or -f"
                 : "Lines are missing, or come from another run; to read what is there, remove this line"));
}

void PingRuns::end_run(std::optional<Time> pace) {
  if (doubt_) refuse(doubt_->line, doubt_->cause);
  if (unfinished_) finish_unfinished();
  // Zephyr says `Ping timeout` whenever its last probe is lost, so a run without that was stopped or cut off.
  if (requested_ > std::ssize(run_))
    reading_->warn(
        command_line_,
        fmt::format("the command asks for {} probes, but the run ends after {} with no `Ping timeout`. It is "
                    "taken to have been stopped, so the rest are not counted as lost",
                    requested_, run_.size()));
  if (bare_start_) settle_bare_start();
  lose(std::exchange(unnumbered_time_outs_, 0));
  const std::optional<Time> given = reading_->options.interval;
  const bool is_other_pace = pace && (*pace < 800ms || *pace > 1250ms) && !stamped_ && !given;
  if (is_other_pace) other_pace_ = std::max<Time>(1us, std::chrono::round<std::chrono::microseconds>(*pace));
  const Time step = is_other_pace ? *other_pace_ : given.value_or(1s);
  for (const Probe& probe : run_) {
    const bool restarts = &probe == run_.data() && !samples_.empty();
    samples_.push_back({stamped_ ? probe.sent : clock_, probe.arrived ? probe.delay : std::nullopt,
                        probe.arrived ? 0.0 : 1.0, restarts});
    const bool waits = probe.timed_out && !numbered_ && !stamped_ && !given;
    time_outs_ += waits ? 1 : 0;
    clock_ = std::min(clock_ + (waits ? windows_time_out : step), 2 * longest_log);
  }
  run_.clear();
  first_.reset();
  first_timed_.reset();
  last_timed_.reset();
  last_answered_ = 0;
  requested_ = 0;
  counted_extras_ = 0;
  bare_start_.reset();
  unfinished_.reset();
  was_opened_ = false;
  was_counted_ = false;
}

std::vector<Sample> PingRuns::finish() {
  end_run();
  const LogOptions& options = reading_->options;
  if (!stamped_) {
    reading_->log.assumed.push_back(
        options.interval ? "one probe every " + format_duration(*options.interval)
        : other_pace_ ? fmt::format("one probe every {}, by ping's total time", format_duration(*other_pace_))
                      : "one probe a second, since the lines have no times; if not, " +
                            options.flag("interval", "200ms"));
  }
  reading_->assume(time_outs_, "time-out",
                   fmt::format("taken to last {}, as on Windows", format_duration(windows_time_out)));
  reading_->assume(duplicates_, "duplicate", "left out");
  reading_->assume(others_, "line", "with none of ping's fields left out");
  reading_->assume(below_, "time", "such as <1ms taken as half of that");
  reading_->assume(missing_, "probe", "missing from the count taken as lost");
  reading_->assume(cut_runs_, "run", "with no opening and no count taken to begin at its first line");
  reading_->assume(restarts_, "fall", "of the sequence number taken as a restart, not as loss");
  return std::move(samples_);
}

}  // namespace gapsim
