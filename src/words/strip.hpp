#pragma once

#include "monitor/findings.hpp"
#include "results/columns.hpp"

namespace gapsim {

/// The whole timeline in one line of text.
class Strip final : public Observer {
 public:
  static constexpr std::size_t width = 60;

  explicit Strip(const TimedScenario& scenario)
      : algorithm_(scenario.algorithm.get()),
        columns_({Time{}, scenario.duration}, width),
        cells_(columns_.count()),
        wakes_(scenario.wake_up() > Time{}) {}

  void on_counts(Time from, const Counts& counts) override {
    const NodeId level = counts.unsafe > 0          ? 0
                         : algorithm_->has_tokens() ? counts.holders
                         : counts.stale_caches > 0  ? 2
                                                    : 1;
    if (level == holders_) return;
    on_end(from);
    holders_ = level;
  }

  void on_waking(const Gap& interval) override {
    columns_.spread({interval.from, interval.to},
                    [&](std::size_t column, double /*share*/) { cells_[column].min = 0; });
  }

  void on_end(Time end) override {
    columns_.spread({since_, end},
                    [&](std::size_t column, double share) { cells_[column].add(holders_, share); });
    since_ = end;
  }

  [[nodiscard]] std::string legend() const {
    const bool has_safe = algorithm_->declared().has_safe;
    if (!algorithm_->has_tokens())
      return std::string(has_safe ? "× unsafe   " : "") + "▂ caches current   ▅ some stale";
    return std::string(wakes_ ? "× blind" : "× a gap") + (has_safe ? " or unsafe" : "") +
           "   ▂ one holder   ▅ two";
  }

  /// A cross wherever it was blind or unsafe, however briefly; elsewhere the bar's height is the mean of the
  /// holders.
  [[nodiscard]] std::string text() const {
    constexpr std::array bars{"▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::string line;
    for (const HolderSpread& cell : cells_) {
      line +=
          cell.min == 0 ? "×" : bars.at(static_cast<std::size_t>(std::clamp(3 * cell.mean - 2.5, 0.0, 6.0)));
    }
    return line;
  }

 private:
  const Algorithm* algorithm_;
  Columns columns_;
  std::vector<HolderSpread> cells_;
  bool wakes_;
  Time since_{};
  NodeId holders_ = 0;
};

}  // namespace gapsim
