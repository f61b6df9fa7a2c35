#pragma once

#include "results/holdings.hpp"
#include "results/time_windows.hpp"
#include "scenario/json.hpp"

namespace gapsim {

/// Every holding of a run if there is room, or else every holding of some evenly spaced stretches.
class HoldingList {
 public:
  /// The page has room for so many, and `runs` share it.
  HoldingList(Time duration, std::size_t runs);

  void add(const Holding& holding);

  /// The keys `holdings` and `heldStretches`.
  [[nodiscard]] Json json() const;

 private:
  /// It begins with its column, and is cut short to fit.
  struct Stretch {
    Window window;
    std::vector<Holding> holdings{};

    void trim();
  };

  std::size_t most_;
  std::vector<Holding> all_;  ///< One more than the most shows that some are missing.
  Columns columns_;
  std::vector<Stretch> stretches_;
};

}  // namespace gapsim
