#pragma once

#include "results/holdings.hpp"
#include "results/node_intervals.hpp"
#include "results/result_folder.hpp"
#include "results/time_windows.hpp"
#include "scenario/read_scenario.hpp"
#include "system/errors.hpp"

namespace gapsim {

class NewerFormat : public BadInput {
 public:
  NewerFormat(const std::string& file, std::uint64_t format);
};

/// A result's JSON file. Throws BadInput if it is not gapsim's or is of a newer format.
Json read_saved_json(const Path& path);

/// Nothing if the file is not gapsim's.
std::optional<Json> read_if_ours(const Path& path);

/// A run's folder, read back. The tables are streamed, since they may be far larger than memory.
class SavedRun {
 public:
  /// Throws BadInput if the folder is not a complete run.
  explicit SavedRun(Path folder);

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const CheckedScenario& checked() const { return checked_; }
  [[nodiscard]] const TimedScenario& timed() const { return checked_.timed(); }
  [[nodiscard]] const Json& summary() const { return *summary_; }

  /// False of a run of format 1 whose log is now refused. The scenario then lacks its links and faults.
  [[nodiscard]] bool has_whole_scenario() const { return has_whole_scenario_; }

  /// From the summary, to the precision of a double.
  [[nodiscard]] std::optional<Time> stabilized_at() const;

  /// Each interval with the number of holders in it, or without tokens what level_name() says.
  void read_holders(const std::function<void(Time from, Time to, NodeId holders)>& visit) const;
  void read_states(
      const std::function<void(Time from, NodeId node, State state)>& visit) const;  ///< Only without tokens.
  void read_holdings(const std::function<void(const Holding&)>& visit) const;

  /// Unsafe intervals and waking too.
  void read_gaps(const std::function<void(const Gap&)>& visit) const;

  /// By zone. Empty unless the run has zones and tokens.
  [[nodiscard]] std::vector<ZoneTimes> zone_times() const;
  void read_blind_intervals(const std::function<void(const BlindInterval&)>& visit) const;

  /// A join comes at the time when it joins, and by that name.
  void read_faults(const std::function<void(Time from, Time to, std::string_view kind)>& visit) const;

  /// A run of format 1 has neither.
  void read_intervals(const std::function<void(const NodeInterval&)>& visit) const;
  [[nodiscard]] std::vector<ChargeSample> charges() const;

  /// Each fault's start, and how long recovery took unless the run ended first.
  void read_recoveries(const std::function<void(Time from, std::optional<Time> recovery)>& visit) const;

  /// A state-reading run has this table alone.
  void read_enabled(const std::function<void(std::uint64_t steps, NodeId enabled)>& visit) const;

 private:
  void find_waking(const std::function<void(const Gap&)>& visit) const;

  Path folder_;
  std::shared_ptr<const Json> summary_;
  CheckedScenario checked_;
  bool has_whole_scenario_ = true;
};

/// Whether a run has a blind time for each zone.
inline bool watches_zones(const Algorithm& algorithm) {
  return algorithm.zones() != nullptr && algorithm.has_tokens();
}

/// The model and its tables have a join as a crash or an outage that lasts from time 0 until then.
bool is_join(const TimedScenario& scenario, std::string_view kind, Window lasts);

/// What the lower panel of a timeline counts.
inline std::string_view level_name(const Algorithm& algorithm) {
  return algorithm.has_tokens() ? "holders" : algorithm.declared().has_safe ? "unsafe" : "stale_caches";
}
inline std::uint32_t level_of(const Algorithm& algorithm, const Counts& counts) {
  return algorithm.has_tokens()          ? counts.holders
         : algorithm.declared().has_safe ? counts.unsafe
                                         : counts.stale_caches;
}

/// Whether these are state-reading runs. Throws BadInput if only some are.
bool count_steps(std::span<const SavedRun> runs);

}  // namespace gapsim
