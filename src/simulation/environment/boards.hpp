// What each simulated node runs on.
#pragma once

#include "environment/drawn_ahead.hpp"
#include "environment/prefetch.hpp"
#include "gapsim/node/settings.hpp"
#include "laws/scenario.hpp"
#include "system/large_array.hpp"

namespace gapsim {

class Boards;

/// One node's board. An engine may give it a narrower type of settings, in which some are constants.
template <class Settings = node::Settings>
class Board {
 public:
  Board(Boards& boards, NodeId stop, const Settings& settings)
      : boards_(&boards), settings_(&settings), stop_(stop) {}

  [[nodiscard]] const Settings& settings() const { return *settings_; }
  [[nodiscard]] Time draw(node::Draw purpose, std::uint64_t number, Time min, Time max) const;
  [[nodiscard]] std::size_t toss(Time now, const Outcomes& outcomes) const;
  [[nodiscard]] Charge charge(Time now) const;

 private:
  Boards* boards_;
  const Settings* settings_;
  NodeId stop_;
};

/// The nodes' settings, in true time although their clocks drift, and their random draws.
class Boards {
 public:
  explicit Boards(const TimedScenario& scenario);

  [[nodiscard]] const node::Settings& settings(NodeId stop) const { return settings_[differ_ ? stop : 0]; }
  [[nodiscard]] Board<> operator[](NodeId stop) { return {*this, stop, settings(stop)}; }

  /// A pure function of the seed and its arguments.
  [[nodiscard]] Time draw(NodeId stop, node::Draw purpose, std::uint64_t number, Time min, Time max);

  void prefetch_radio_tick(NodeId real_node) const { prefetch(&radio_ticks_[real_node]); }

  /// The place of the outcome that the node's next coin gives.
  std::size_t toss(NodeId stop, Time now, const Outcomes& outcomes);

  /// Until it has a gauge, every battery is as at the start.
  using Gauge = std::function<Charge(NodeId stop, Time now)>;
  void set_gauge(Gauge gauge) { gauge_ = std::move(gauge); }
  [[nodiscard]] Charge charge(NodeId stop, Time now) const;

 private:
  const TimedScenario* scenario_;
  Gauge gauge_;
  bool differ_;
  std::vector<node::Settings> settings_;  ///< By stop if clocks or devices differ, and otherwise one for all.
  std::vector<std::uint64_t> tosses_;     ///< By stop, if there are coins.
  LargeArray<DrawnAhead> radio_ticks_;    ///< By real node, if there is a radio.
};

template <class Settings>
Time Board<Settings>::draw(node::Draw purpose, std::uint64_t number, Time min, Time max) const {
  return boards_->draw(stop_, purpose, number, min, max);
}

template <class Settings>
std::size_t Board<Settings>::toss(Time now, const Outcomes& outcomes) const {
  return boards_->toss(stop_, now, outcomes);
}

template <class Settings>
Charge Board<Settings>::charge(Time now) const {
  return boards_->charge(stop_, now);
}

}  // namespace gapsim
