#pragma once

#include <array>

#include "statistics/intervals.hpp"
#include "text/wording.hpp"

namespace gapsim {

/// How a cell stands to a sweep's target.
enum class Outcome : std::uint8_t { met, missed, undecided };

inline constexpr std::array<std::string_view, 3> outcome_names{"met", "missed", "undecided"};

constexpr std::string_view name_of(Outcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}

/// Whether the runs met less than a share that is known to be there, and large enough to matter.
inline bool is_understated(const Estimate& share, double known) {
  return share.high && known > share.mean && 100 * known > share.high;
}

/// One metric over a sweep's grid.
struct MetricGrid {
  struct Axis {
    std::string key;
    std::vector<std::string> labels;
    std::vector<double> numbers;  ///< Empty unless every value is a quantity.

    /// Where each value goes along a figure. Quantities that span decades go by their logarithms, with any 0 a
    /// step before the rest.
    [[nodiscard]] std::vector<double> positions() const;

    /// The places of its values, the least quantity first.
    [[nodiscard]] std::vector<std::size_t> order() const;
  };

  std::string metric;
  std::string title;
  std::string label;
  std::string effort;  ///< `20 runs of 1h`.
  bool rare = false;
  bool more_is_better = false;
  bool share_of_time = false;  ///< And one that may be given as so much a year.
  std::vector<Axis> axes;
  std::vector<Estimate> cells;  ///< With the last axis fastest.
  std::vector<bool> cautioned;
  std::vector<Outcome> outcomes;  ///< Of all targets together. Empty unless one is set on this metric.
  std::optional<double> target;   ///< If one is set on this metric.
  std::string target_words;
  std::string caution_words;  ///< The first caution, if there is any.

  /// How far apart in `cells` two neighbours on an axis are.
  [[nodiscard]] std::size_t stride(std::size_t axis) const {
    std::size_t stride = 1;
    while (++axis < axes.size()) stride *= axes[axis].labels.size();
    return stride;
  }

  [[nodiscard]] std::size_t place(std::size_t cell, std::size_t axis) const {
    return cell / stride(axis) % axes[axis].labels.size();
  }

  [[nodiscard]] std::string keys() const { return joined(mapped(axes, &Axis::key), ", "); }

  /// A cell's value on each axis: `50ms, 0.1`.
  [[nodiscard]] std::string values_of(std::size_t cell) const {
    std::string text;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      text += (axis > 0 ? ", " : "") + axes[axis].labels[place(cell, axis)];
    return text;
  }
};

/// The cells that no other beats on both metrics, from the best on the first to the best on the second.
std::vector<std::size_t> best_trade_offs(const MetricGrid& one, const MetricGrid& other);

}  // namespace gapsim
