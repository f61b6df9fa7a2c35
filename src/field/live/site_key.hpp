#pragma once

#include "field/live/udp.hpp"
#include "gapsim/node/frame_format.hpp"

namespace gapsim {

/// The secret that a site's nodes share. A datagram is a frame, and then its HMAC-SHA-256 under this.
class SiteKey {
 public:
  /// The file's bytes, without the blanks and line ends at its end. Throws BadInput if they are too few.
  static SiteKey read(const Path& file);
  static SiteKey fresh();

  [[nodiscard]] Datagram seal(const node::FrameHeader& header, const Values& values) const;

  /// The frame, if the tag is right.
  [[nodiscard]] std::optional<std::span<const std::uint8_t>> open(const Datagram& datagram) const;

 private:
  explicit SiteKey(std::vector<std::uint8_t> bytes);

  [[nodiscard]] Datagram tagged(std::span<const std::uint8_t> frame) const;

  std::vector<std::uint8_t> bytes_;
};

}  // namespace gapsim
