// What a scenario's settings say of the events that its runs may not have met.
#pragma once

#include "sweep/all_down.hpp"

namespace gapsim {

struct Risks {
  /// An unseen gap is taken to last no longer: the longest silence to expect on a link in a day.
  std::optional<Time> longest_gap;

  /// The rarest cause of trouble, such as `bursts`, and how many of them a run can expect.
  std::string rare_events;
  double rare_events_a_run = 0;

  bool heavy_tail = false;
  bool one_stretch = false;  ///< Every replication meets the same stretch of a log.
  bool repeats = false;      ///< A run goes round a log several times.

  /// Losses come together, so among many short gaps there can be a rare one that lasts a whole burst.
  bool bursty_loss = false;

  bool wakes = false;       ///< Nodes take time to see, so gaps are only a part of the blind time.
  std::string no_rate;      ///< Why a run stands for no longer time, if it does not.
  Time needed_by_faults{};  ///< The duration that its recurring faults call for, if the run is shorter,
  Time needed_by_hold{};    ///< and the same for its hold.

  bool misses_seasons = false;
  std::string no_projection;  ///< Why battery life is not projected, if it is not.
  ShareBounds all_down;       ///< The share of time with all nodes of some zone down,
  ShareBounds none_can_see;   ///< and with all of them down or waking.
  Time longest_crash{};       ///< Of those that are left to chance, within a run.
  NodeId nodes = 0;

  /// Releases before 3.0 followed these batteries in another way.
  bool had_other_batteries = false;

  bool has_turns_by_zone = false;  ///< A false time-out then upsets no other zone's.

  bool is_on_mains = false;  ///< These two are not stored, since they only refuse a sweep.
  bool has_fault_after_winter = false;

  [[nodiscard]] bool is_too_short() const { return std::max(needed_by_faults, needed_by_hold) > Time{}; }

  /// Whether so many runs can expect too few of the rare events to have met the worst.
  [[nodiscard]] bool lacks_events(std::uint64_t runs) const;
  [[nodiscard]] std::string rare_events_in_words() const {
    return rare_events == "faults" ? "faults of the rarest kind" : rare_events;
  }
  [[nodiscard]] double runs_for_enough_events() const;
};

Risks risks_of(const TimedScenario& scenario);

/// Why the intervals from so many runs should not be trusted, and what to do. Empty if there is no such reason.
std::vector<std::string> cautions_of(const Risks& risks, std::uint64_t runs, std::uint64_t runs_with_gaps);

}  // namespace gapsim
