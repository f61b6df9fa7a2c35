#pragma once

#include "results/saved_run.hpp"

namespace gapsim {

/// Tells scenarios apart in the names of folders.
std::string short_hash(const CheckedScenario& checked, std::span<const std::string> simgrid_options = {});

/// A warning, if this is the scenario of a run that an earlier release saved with another result.
std::optional<std::string> other_saved_result(const Path& scenario, const CheckedScenario& checked,
                                              const Json& summary);

/// Writes a run's folder. Until finish(), whatever was there before is untouched.
class RunWriter {
 public:
  /// A result that is `measured` is the same as another only if that has this fingerprint.
  RunWriter(const CheckedScenario& checked, const Path& folder, bool force,
            const std::optional<std::string>& measured = {});

  [[nodiscard]] const Path& folder() const { return folder_.path(); }

  /// Where the files go.
  [[nodiscard]] Path draft() const { return folder_.draft(); }

  /// Completes the draft, which can then be read as a SavedRun to draw figures in.
  void write_summary(const Json& summary);
  void finish() { folder_.commit(); }

 private:
  const CheckedScenario* checked_;
  bool force_;
  ResultFolder folder_;
};

/// Foresees how large a run's tables will grow, from what has been written so far.
class DiskForecast {
 public:
  explicit DiskForecast(Path folder) : folder_(std::move(folder)) {}

  /// `done` is the share of the run that is over. Gives a warning the first time that the tables look large,
  /// and throws CouldNotFinish if they would not fit.
  std::optional<std::string> update(double done);

 private:
  Path folder_;
  std::chrono::steady_clock::time_point next_;
  bool warned_ = false;
};

}  // namespace gapsim
