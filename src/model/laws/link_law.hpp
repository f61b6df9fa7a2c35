#pragma once

#include <algorithm>

#include "laws/delay.hpp"
#include "laws/trace.hpp"

namespace gapsim {

enum class WhenBusy : std::uint8_t { defer, drop };

/// With `newest`, messages overtake as with `any`, and the receiver discards those that were overtaken.
enum class Order : std::uint8_t { fifo, any, newest };
inline constexpr std::array<std::string_view, 3> order_names{"fifo", "any", "newest"};
constexpr std::string_view name_of(Order order) { return order_names.at(static_cast<std::size_t>(order)); }

/// Gilbert's two states: the bad one loses every message and the good one none.
struct Bursts {
  Bursts(Probability mean, double length)
      : after_loss(1 - 1 / length), after_arrival(std::min(1.0, mean.value() / (1 - mean.value()) / length)) {}

  [[nodiscard]] Probability after(bool was_lost) const { return was_lost ? after_loss : after_arrival; }

  Probability after_loss;
  Probability after_arrival;
};

/// The same two states in continuous time, so that a burst lasts as long whatever the timer's period.
struct TimedBursts {
  TimedBursts(Probability share, Time mean_length)
      : mean(share),
        length(mean_length),
        between(round_to_time(static_cast<double>(length.count()) * (1 / mean.value() - 1))) {}

  Probability mean;
  Time length;  ///< These two are the means of exponential waits.
  Time between;
};

/// Loss against a link's length: points that are joined by straight lines.
struct LossCurve {
  std::vector<std::pair<double, double>> points;  ///< By rising length.

  [[nodiscard]] Probability at(double length) const {
    const auto next = std::ranges::upper_bound(points, length, {}, &std::pair<double, double>::first);
    if (next == points.begin()) return Probability(next->second);
    const auto [from, loss] = *std::prev(next);
    if (next == points.end()) return Probability(loss);
    return Probability(loss + (next->second - loss) * (length - from) / (next->first - from));
  }
};

struct LinkLaw {
  Delay delay;
  Probability loss;  ///< 0 with timed bursts, which have their own. If it differs by link, the greatest.
  std::shared_ptr<const LossCurve> by_distance;
  bool has_loss_of_site = false;  ///< The network's file gives each link's.
  std::optional<Bursts> bursts;
  std::optional<TimedBursts> timed_bursts;
  std::shared_ptr<const Trace> trace;  ///< What its log has takes the place of the above.
  Probability duplication;
  Probability corruption;
  WhenBusy when_busy = WhenBusy::defer;
  unsigned capacity = 1;
  Order order = Order::fifo;

  [[nodiscard]] bool queues() const { return capacity > 1; }

  /// Of the link between these real nodes.
  [[nodiscard]] Probability loss_between(const Algorithm& algorithm, Edge ends) const {
    const Site* site = algorithm.site();
    if (has_loss_of_site)
      return Probability(site->losses[site->graph.link_between(ends.first, ends.second).value()]);
    return by_distance ? by_distance->at(site->distance(ends.first, ends.second)) : loss;
  }

  /// Of a link's message with this number. The first finds the link in the long-run mix of good and bad.
  [[nodiscard]] Probability loss_of(std::uint64_t message, Probability mean, bool lost_last) const {
    return bursts && message > 0 ? bursts->after(lost_last) : mean;
  }

  [[nodiscard]] bool depends_on_time() const { return trace || timed_bursts; }
};

}  // namespace gapsim
