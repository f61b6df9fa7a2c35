// Probes with sequence numbers: one whose number is missing was lost.
#pragma once

#include "link_logs/log_reading.hpp"

namespace gapsim {

/// Puts the probes in one link's rows in the order in which they were sent.
class Probes {
 public:
  Probes(LogReading& reading, std::size_t rows) : reading_(&reading) { samples_.reserve(rows); }

  /// Without a number it is the one after the last.
  void add(std::optional<std::int64_t> number, const Sample& sample, std::size_t line);

  /// Says what it had to assume.
  std::vector<Sample> finish();

 private:
  /// How many there have been since the prober last started.
  [[nodiscard]] std::int64_t heard() const { return std::ssize(samples_) - static_cast<std::int64_t>(start_); }

  [[nodiscard]] std::int64_t unwrapped(std::int64_t number);
  bool is_late_or_duplicate(std::int64_t place, std::int64_t number, const Sample& sample);
  void lose_until(std::int64_t place, std::size_t line);
  void append(Sample sample);

  LogReading* reading_;

  std::vector<Sample> samples_;
  std::size_t start_ = 0;  ///< The first sample since the restart.

  std::optional<std::int64_t> next_;  ///< The number that is due, counted on past any wrap.
  std::int64_t modulus_ = 0;          ///< Once the numbers have wrapped.
  std::int64_t missing_ = 0;
  std::uint64_t duplicates_ = 0;
  std::uint64_t restarts_ = 0;
};

/// The median time from one sample to the next. Nothing unless two have different times.
std::optional<Time> usual_step(std::span<const Sample> samples);

/// Spaces the samples that have no time evenly among those that have, or else `interval` apart.
void fill_in_times(std::span<Sample> samples, Time interval);

}  // namespace gapsim
