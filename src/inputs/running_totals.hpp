// Columns that add up all rows so far, and so must not be read as each row's own.
#pragma once

#include <span>

namespace gapsim {

/// Whether both counts only rise, the second in every row.
bool are_running_counts(std::span<const double> counted, std::span<const double> sent);

/// Whether the shares are those of all probes so far, of which there have been so many by each row.
bool is_running_share(std::span<const double> shares, std::span<const double> probes);

}  // namespace gapsim
