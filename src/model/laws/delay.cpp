#include "laws/delay.hpp"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "random/philox/batch.hpp"

namespace gapsim {
namespace {

constexpr Time shortest_delay{1};

/// std::exp may differ in its last bit between libraries and processors, and one seed must give one result.
double portable_exp(double x) {
  const double twos = std::floor(x / std::numbers::ln2 + 0.5);
  const double rest = x - twos * std::numbers::ln2;
  double sum = 1;
  for (int term = 13; term > 0; --term) sum = 1 + sum * (rest / term);
  return std::ldexp(sum, static_cast<int>(twos));
}

double standard_normal(RandomBits& words) { return boost::random::normal_distribution<>{}(words); }
double standard_exponential(RandomBits& words) { return boost::random::exponential_distribution<>{}(words); }
double nanoseconds(Time time) { return static_cast<double>(time.count()); }

Time exponential_wait(Time mean, Time min, RandomBits words) {
  return round_to_time(nanoseconds(min) + nanoseconds(mean - min) * standard_exponential(words));
}

/// The delay in nanoseconds that is exceeded with the chance exp(-rarity).
using Tail = std::function<double(double rarity)>;

template <class Formula>
class Law final : public DelayLaw {
 public:
  Law(Time mean, Formula formula, Tail tail, std::optional<UniformDelay> uniform)
      : mean_(mean), formula_(formula), tail_(std::move(tail)), uniform_(uniform) {}

  [[nodiscard]] Time mean() const override { return mean_; }
  [[nodiscard]] Time longest_of(double count) const override { return round_to_time(tail_(std::log(count))); }

  [[nodiscard]] std::optional<UniformDelay> as_uniform() const override { return uniform_; }

  void draw(const Stream& stream, std::uint64_t first, std::span<const std::uint64_t> words,
            std::span<Time> delays) const override {
    const Formula formula = formula_;  // A copy cannot alias the output, so its values stay in registers.
    for (std::size_t i = 0; i < delays.size(); ++i) {
      delays[i] = std::max(formula(RandomBits(stream, first + i, words[i])), shortest_delay);
    }
  }

 private:
  Time mean_;
  Formula formula_;
  Tail tail_;
  std::optional<UniformDelay> uniform_;
};

template <class Formula>
Delay law(Time mean, Formula formula, const Tail& tail, std::optional<UniformDelay> uniform = {}) {
  return std::make_shared<Law<Formula>>(mean, formula, tail, uniform);
}

}  // namespace

Time DelayLaw::draw(const Stream& stream, std::uint64_t index) const {
  const std::uint64_t word = stream.block(index).first;
  Time delay{};
  draw(stream, index, {&word, 1}, {&delay, 1});
  return delay;
}

Delay constant_delay(Time mean) { return uniform_delay(mean, mean); }

Delay uniform_delay(Time min, Time max) {
  const auto choices = static_cast<std::uint64_t>((max - min).count()) + 1;
  return law((min + max) / 2, [=](RandomBits words) { return min + Time{uniform_below(choices, words())}; },
             [=](double /*rarity*/) { return nanoseconds(max); },
             min >= shortest_delay ? std::optional(UniformDelay{min, choices}) : std::nullopt);
}

Delay exponential_delay(Time mean, Time min) {
  return law(
      mean, [=](RandomBits words) { return exponential_wait(mean, min, words); },
      [=](double rarity) { return nanoseconds(min) + nanoseconds(mean - min) * rarity; });
}

[[gnu::flatten]] void draw_alternating_waits(const Stream& stream, std::uint64_t first,
                                             std::array<Time, 2> means, std::span<Time> waits) {
  std::array<std::uint64_t, 64> words;
  std::array<std::uint64_t, 64> unused;
  GAPSIM_EXPECTS(waits.size() <= words.size());
  philox::draw_words(philox::widest_vectors(), stream, first, waits.size(), {words.data(), unused.data()});
  for (std::size_t i = 0; i < waits.size(); ++i)
    waits[i] = std::max(exponential_wait(means[i % 2], Time{}, {stream, first + i, words[i]}), shortest_delay);
}

Delay normal_delay(Time mean, Time deviation) {
  return law(
      mean,
      [=](RandomBits words) {
        return round_to_time(nanoseconds(mean) + nanoseconds(deviation) * standard_normal(words));
      },
      [=](double rarity) { return nanoseconds(mean) + nanoseconds(deviation) * std::sqrt(2 * rarity); });
}

Delay lognormal_delay(Time mean, double sigma) {
  return law(
      mean,
      [=](RandomBits words) {
        return round_to_time(nanoseconds(mean) *
                             portable_exp(sigma * standard_normal(words) - sigma * sigma / 2));
      },
      [=](double rarity) {
        return nanoseconds(mean) * portable_exp(sigma * std::sqrt(2 * rarity) - sigma * sigma / 2);
      });
}

Delay pareto_delay(Time mean, double shape) {
  const double scale = nanoseconds(mean) * (shape - 1) / shape;
  return law(
      mean,
      [=](RandomBits words) {
        return round_to_time(scale * portable_exp(standard_exponential(words) / shape));
      },
      [=](double rarity) { return scale * portable_exp(rarity / shape); });
}

}  // namespace gapsim
