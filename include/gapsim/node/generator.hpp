#pragma once

#include "gapsim/node/frame_format.hpp"
#include "gapsim/node/settings.hpp"

namespace gapsim::node {

/// Random draws for a board that has no source of its own. They only keep nodes out of step, and are no secret.
class Generator {
 public:
  /// Each node draws differently, and differently after each boot.
  constexpr Generator(Identity identity, NodeId id, std::uint32_t boot)
      : seed_(mixed(mixed(std::uint64_t{identity.site} << 32U | id) + boot)) {}

  [[nodiscard]] constexpr Time draw(Draw purpose, std::uint64_t number, Time min, Time max) const {
    const std::uint64_t word = mixed(mixed(seed_ + static_cast<std::uint64_t>(purpose)) + number);
    const auto choices = static_cast<std::uint64_t>((max - min).count()) + 1;
    return min + Time{word % choices};
  }

 private:
  /// One step of SplitMix64.
  static constexpr std::uint64_t mixed(std::uint64_t word) {
    word += 0x9E3779B97F4A7C15U;
    word = (word ^ word >> 30U) * 0xBF58476D1CE4E5B9U;
    word = (word ^ word >> 27U) * 0x94D049BB133111EBU;
    return word ^ word >> 31U;
  }

  std::uint64_t seed_;
};

}  // namespace gapsim::node
