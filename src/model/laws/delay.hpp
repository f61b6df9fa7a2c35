#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "quantities/time.hpp"
#include "random/random.hpp"

namespace gapsim {

/// `min` plus a number of nanoseconds below `choices`.
struct UniformDelay {
  Time min{};
  std::uint64_t choices = 1;
};

/// How long messages take. No delay is below 1 ns.
class DelayLaw {
 public:
  virtual ~DelayLaw() = default;

  /// The delays of messages first, first + 1, ..., given the first word of each one's block.
  virtual void draw(const Stream& stream, std::uint64_t first, std::span<const std::uint64_t> words,
                    std::span<Time> delays) const = 0;

  /// The law in this form, if it has it: whole vectors can then be drawn at once.
  [[nodiscard]] virtual std::optional<UniformDelay> as_uniform() const = 0;

  /// As it was given, before any draw is raised to 1 ns.
  [[nodiscard]] virtual Time mean() const = 0;

  /// About the longest of so many delays.
  [[nodiscard]] virtual Time longest_of(double count) const = 0;

  /// One delay on its own.
  [[nodiscard]] Time draw(const Stream& stream, std::uint64_t index) const;
};

using Delay = std::shared_ptr<const DelayLaw>;

Delay constant_delay(Time mean);
Delay uniform_delay(Time min, Time max);

/// `min` plus an exponential wait, `mean` in all.
Delay exponential_delay(Time mean, Time min);

/// Draws `first` and on of two such laws with no `min`, which take turns. There may be up to 64.
void draw_alternating_waits(const Stream& stream, std::uint64_t first, std::array<Time, 2> means,
                            std::span<Time> waits);

/// Draws below 1 ns become 1 ns, which raises the mean when the deviation is wide.
Delay normal_delay(Time mean, Time deviation);

/// `sigma` is the deviation of the delay's logarithm.
Delay lognormal_delay(Time mean, double sigma);

/// The tail thickens as `shape` falls to 1.
Delay pareto_delay(Time mean, double shape);

}  // namespace gapsim
