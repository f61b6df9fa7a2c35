#pragma once

#include "monitor/findings.hpp"
#include "results/time_windows.hpp"

namespace gapsim {

/// The whole timeline in one line of text, from a tally at the end of each column.
class Strip {
 public:
  static constexpr std::size_t width = 60;

  explicit Strip(const TimedScenario& scenario)
      : algorithm_(scenario.algorithm.get()),
        columns_({Time{}, scenario.duration}, width),
        wakes_(scenario.wake_up() > Time{}) {}

  [[nodiscard]] std::vector<Time> tally_times() const {
    std::vector<Time> times;
    while (times.size() < columns_.count()) times.push_back(columns_[times.size()].to);
    return times;
  }

  [[nodiscard]] std::string legend() const {
    const bool has_safe = algorithm_->declared().has_safe;
    if (!algorithm_->has_tokens())
      return std::string(has_safe ? "× unsafe   " : "") + "▂ caches current   ▅ some stale";
    return std::string(wakes_ ? "× blind" : "× a gap") + (has_safe ? " or unsafe" : "") +
           "   ▂ one holder   ▅ two" + (algorithm_->declared().holders.max > 2 ? "   █ more" : "");
  }

  /// A cross wherever it was blind or unsafe, however briefly; elsewhere the bar's height is the mean of the
  /// holders.
  [[nodiscard]] std::string text(std::span<const Tally> tallies) const {
    constexpr std::array bars{"▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::string line;
    Tally before;
    for (std::size_t column = 0; column < tallies.size(); before = tallies[column++]) {
      const Tally& after = tallies[column];
      const Time length = columns_[column].length();
      const double mean = algorithm_->has_tokens() ? static_cast<double>(after.holder_ns - before.holder_ns) /
                                                         static_cast<double>(length.count())
                                                   : 1 + 1.0 * (after.stale - before.stale) / length;
      line += after.failing > before.failing
                  ? "×"
                  : bars.at(static_cast<std::size_t>(std::clamp(3 * mean - 2.5, 0.0, 6.0)));
    }
    return line;
  }

 private:
  const Algorithm* algorithm_;
  Columns columns_;
  bool wakes_;
};

}  // namespace gapsim
