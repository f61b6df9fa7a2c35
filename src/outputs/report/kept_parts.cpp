#include "report/recorder.hpp"

namespace gapsim {
namespace {

constexpr double room = 200'000;  // Rows, of about 27 bytes.
constexpr double slack = 1.3;     // Some parts are busier than the mean.

/// Enough rows to see a few moves on either side of a moment, with one for every node to begin with.
double rows_of_a_moment(double nodes) { return 400 + 7 * nodes; }

/// The starts and ends of the worst gaps and faults of all runs, as many as there are or `most`. An end that is
/// within `near` of its start needs no moment of its own.
std::vector<Time> choose_moments(std::span<const Outline> runs, std::size_t most, Time near) {
  std::vector<Time> moments;
  const auto add_once = [&](Time moment) {
    if (std::ranges::count(moments, moment) == 0) moments.push_back(moment);
  };
  const auto add = [&](const std::vector<Window>& incidents, std::size_t rank) {
    if (rank >= incidents.size()) return;
    add_once(incidents[rank].from);
    if (incidents[rank].length() > near) add_once(incidents[rank].to);
  };
  for (std::size_t rank = 0; rank < most_incidents_kept && moments.size() < most; ++rank) {
    for (const Outline& run : runs) {
      add(run.gaps, rank);
      add(run.blind_zones, rank);
      add(run.faults, rank);
    }
  }
  moments.resize(std::min(moments.size(), most));
  std::ranges::sort(moments);
  return moments;
}

std::vector<Window> choose_windows(std::span<const Outline> runs, std::optional<Window> asked) {
  double rows = 0;
  double rate = 0;
  double nodes = 0;
  for (const Outline& run : runs) {
    rows += run.rows;
    rate += run.rows / static_cast<double>(run.duration.count());
    nodes += run.nodes;
  }
  if (nodes > most_nodes_kept) return {};
  if (asked) return {*asked};
  if (rows <= room) return {{Time{}, longest_time}};

  constexpr double share_of_the_start = 0.15;
  const double each = rows_of_a_moment(nodes);
  const std::vector<Time> moments =
      choose_moments(runs, static_cast<std::size_t>((1 - share_of_the_start) * room / each),
                     round_to_time((each - nodes) / rate / 3));
  const double span = (room - nodes * static_cast<double>(moments.size() + 1)) / rate;
  std::vector<Window> windows{{Time{}, round_to_time(moments.empty() ? span : share_of_the_start * span)}};
  for (const Time moment : moments) {
    const Time half = round_to_time((1 - share_of_the_start) * span / 2) / std::ssize(moments) + Time{1};
    if (moment - half > windows.back().to) windows.push_back({moment - half, moment});
    windows.back().to = std::max(windows.back().to, moment + half);
  }
  return windows;
}

}  // namespace

std::vector<std::vector<KeptPart>> choose_kept_parts(std::span<const Outline> runs,
                                                     std::optional<Window> asked) {
  const std::vector<Window> windows = choose_windows(runs, asked);
  const auto rows_in = [](const Outline& run, Window window) {
    return window.empty() ? 0 : (run.rows + 1) * in_seconds(window.length()) / in_seconds(run.duration);
  };
  double expected = 0;
  for (const Outline& run : runs) {
    for (const Window window : windows) expected += rows_in(run, window.clip({Time{}, run.duration}));
  }
  std::vector<std::vector<KeptPart>> parts;
  for (const Outline& run : runs) {
    std::vector<KeptPart>& own = parts.emplace_back();
    for (const Window whole : windows) {
      const Window window = whole.clip({Time{}, run.duration});
      if (!window.empty())
        own.push_back({window, static_cast<std::size_t>(slack * room * rows_in(run, window) / expected) + 500});
    }
  }
  return parts;
}

}  // namespace gapsim
