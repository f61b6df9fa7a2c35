#pragma once

#include "gapsim/node/frame_format.hpp"
#include "gapsim/node/settings.hpp"

namespace gapsim::node {

/// Random draws for a board that has no source of its own. They only keep nodes out of step, and are no secret.
class Generator {
 public:
  /// Each node draws differently, and differently after each boot.
  constexpr Generator(Identity identity, NodeId id, std::uint32_t boot)
      : seed_(mixed(mixed(mixed(identity.site) + id) + boot)) {}

  [[nodiscard]] constexpr Time draw(Draw purpose, std::uint64_t number, Time min, Time max) const {
    const std::uint32_t stream = mixed(seed_ + static_cast<std::uint32_t>(purpose));
    const std::uint64_t share = mixed(stream ^ mixed(static_cast<std::uint32_t>(number)));
    const auto choices = static_cast<std::uint64_t>((max - min).count()) + 1;
    // choices * share / 2^32, in halves. A division would take 700 bytes of flash.
    return min + Time{(choices >> 32U) * share + ((choices & 0xFFFFFFFFU) * share >> 32U)};
  }

 private:
  /// The finalizer of MurmurHash3.
  static constexpr std::uint32_t mixed(std::uint32_t word) {
    word = (word ^ word >> 16U) * 0x85EBCA6BU;
    word = (word ^ word >> 13U) * 0xC2B2AE35U;
    return word ^ word >> 16U;
  }

  std::uint32_t seed_;
};

}  // namespace gapsim::node
