#pragma once

#include "model/states.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

/// Steps through every way to give some nodes their states.
class Odometer {
 public:
  Odometer(const Algorithm& algorithm, std::span<const NodeId> nodes) : places_(nodes.size()) {
    for (const NodeId id : nodes) {
      std::vector<State>& wheel = wheels_.emplace_back();
      while (wheel.size() < state_count(algorithm, id)) wheel.push_back(nth_state(algorithm, id, wheel.size()));
      states_.push_back(wheel.front());
    }
  }

  /// In the order of the nodes that were given.
  [[nodiscard]] const std::vector<State>& states() const { return states_; }

  /// False once it is back at the first.
  bool advance() {
    for (std::size_t wheel = 0; wheel < wheels_.size(); ++wheel) {
      const bool comes_round = ++places_[wheel] == wheels_[wheel].size();
      if (comes_round) places_[wheel] = 0;
      states_[wheel] = wheels_[wheel][places_[wheel]];
      if (!comes_round) return true;
      throw_if_interrupted();
    }
    return false;
  }

 private:
  std::vector<std::vector<State>> wheels_;
  std::vector<std::size_t> places_;
  std::vector<State> states_;
};

}  // namespace gapsim
