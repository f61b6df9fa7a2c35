#pragma once

#include "figures/lanes.hpp"
#include "results/saved_run.hpp"
#include "results/time_windows.hpp"

namespace gapsim {

/// One window of a run, reduced to what can be drawn. Where there is too much to draw one by one it is binned.
struct Excerpt {
  struct Bar {
    Window when;
    std::size_t lane = 0;
    unsigned token = 0;
    double share = 1;  ///< Of its time, how much the token is held.
  };

  struct Shade {
    Window when;
    double share = 1;         ///< Of its time, how much is blind.
    std::size_t heading = 0;  ///< Of the zone that is blind.
  };

  struct Level {
    Window when;
    HolderSpread holders;
  };

  struct Mark {
    Window when;
    std::string_view kind;
  };

  Excerpt(const SavedRun& run, Window window);

  Lanes lanes;
  bool binned = false;
  std::vector<Bar> bars;
  std::array<std::vector<Bar>, interval_names.size()> intervals;  ///< By kind.
  std::array<std::size_t, interval_names.size()> too_brief{};     ///< By kind, how many of them are left out.
  std::vector<Shade> gaps;
  std::vector<Shade> blind_zones;
  std::vector<Level> levels;
  std::vector<Mark> faults;
};

/// Where to look closely at a run that is too long to read whole.
struct CloseUp {
  Window window;
  std::optional<Gap> gap;
  std::string zone{};  ///< If it is a zone's blind interval that stands in `gap`.
  bool whole_lap = false;
  bool of_start = false;  ///< Without tokens, or with zones, there is no lap.
};

/// Around the worst gap within the window, or else one lap. Nothing if the window can be read as it is.
std::optional<CloseUp> choose_close_up(const SavedRun& run, Window window);

}  // namespace gapsim
