#pragma once

#include <vector>

#include "environment/prefetch.hpp"
#include "laws/link_law.hpp"

namespace gapsim {

/// When one link is in a burst of loss that lasts a duration. Good and bad intervals alternate, and are drawn a
/// batch ahead.
class BurstTimes {
 public:
  BurstTimes() = default;

  /// It begins in the long-run mix of good and bad. The law must outlive this.
  BurstTimes(const TimedBursts& law, Seed seed, LinkId link);

  [[nodiscard]] bool has_any() const { return law_ != nullptr; }

  /// Time must not run backwards.
  bool is_in_burst(Time now) {
    // How many intervals have passed is as good as random, so they are counted without a branch.
    for (unsigned passed = stride; passed == stride || place_ == batch;) {
      if (place_ == batch) draw_batch();
      const auto is_over = [&](unsigned ahead) { return static_cast<unsigned>(ends_[place_ + ahead] <= now); };
      passed = is_over(0) + is_over(1) + is_over(2) + is_over(3);
      place_ += passed;
    }
    return begins_in_burst_ == (place_ % 2 == 0);
  }

  void prefetch_next() const {
    if (has_any()) prefetch(&ends_[place_], stride);
  }

 private:
  static constexpr unsigned batch = 32;  ///< It is even, so that every batch begins as the first does.
  static constexpr unsigned stride = 4;

  void draw_batch();

  const TimedBursts* law_ = nullptr;
  unsigned place_ = batch;  ///< Of the present interval.
  bool begins_in_burst_ = false;
  Stream stream_;
  std::uint64_t drawn_ = 0;
  std::vector<Time> ends_;  ///< Those of the batch, and then `never` for as far as a stride can reach.
};

}  // namespace gapsim
