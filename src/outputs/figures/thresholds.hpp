// Numbers by which the figures and the page both draw.
#pragma once

#include <cstddef>

namespace gapsim::thresholds {

/// Beyond this share of a colour ramp, text on it is white.
constexpr double dark_share = 0.55;

/// A metric whose values differ by more than this factor gets a logarithmic scale.
constexpr double logarithmic_ratio = 100;

/// A linear scale reaches this multiple of its greatest value.
constexpr double headroom = 1.05;

/// An interval with no top needs room to be seen to leave the figure, so the scale takes in this multiple of
/// its mean.
constexpr double open_interval_room = 2;

/// With more nodes than this, those of a timeline share lanes.
constexpr std::size_t most_lanes = 32;

/// A node's intervals that are too brief to see are widened, unless more than this many of a kind are in view.
constexpr std::size_t most_brief_intervals = 40;

/// With more faults than this in view, each is a plain tick.
constexpr std::size_t most_faults_marked = 40;

}  // namespace gapsim::thresholds
