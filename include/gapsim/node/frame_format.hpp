// The bytes of a frame, which carries one node's state to its neighbours. docs/firmware.md has the format.
#pragma once

#include <cstddef>
#include <span>

#include "gapsim/node/basics.hpp"

namespace gapsim::node {

inline constexpr std::uint8_t frame_version = 1;

/// Nodes understand each other only if they agree on both.
struct Identity {
  std::uint32_t site = 0;
  std::uint32_t algorithm = 0;

  bool operator==(const Identity&) const = default;
};

/// A frame's place among those of its sender. Both numbers wrap.
struct FrameNumber {
  std::uint32_t boot = 0;      ///< Higher after each reboot.
  std::uint32_t sequence = 0;  ///< Higher in each frame since.

  bool operator==(const FrameNumber&) const = default;
};

struct FrameHeader {
  Identity identity;
  NodeId sender = 0;  ///< On a tour, the stop.
  FrameNumber number;

  bool operator==(const FrameHeader&) const = default;
};

/// What became of a frame. All but the first are reasons to refuse it, in the order in which they are tried.
enum class Verdict : std::uint8_t {
  taken,
  garbled,
  other_version,
  other_site,
  other_algorithm,
  not_a_neighbour,
  out_of_range,
  stale
};
inline constexpr std::size_t verdict_count = 8;

inline constexpr std::size_t frame_header_size = 21;
inline constexpr std::size_t frame_checksum_size = 4;

/// Room enough for any frame with so many values.
constexpr std::size_t longest_frame(std::size_t values) {
  return frame_header_size + 10 * values + frame_checksum_size;
}

/// The CRC-32 of Ethernet and zlib. It goes bit by bit, since a table would take a kilobyte of flash.
constexpr std::uint32_t frame_checksum(std::span<const std::uint8_t> bytes) {
  std::uint32_t crc = ~std::uint32_t{0};
  for (const std::uint8_t byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xEDB88320U : 0U);
  }
  return ~crc;
}

/// Gives the part of `room` that the frame fills.
constexpr std::span<const std::uint8_t> write_frame(const FrameHeader& header,
                                                    std::span<const std::uint64_t> values,
                                                    std::span<std::uint8_t> room) {
  GAPSIM_EXPECTS(room.size() >= longest_frame(values.size()));
  std::size_t size = 0;
  const auto put = [&](std::uint64_t byte) { room[size++] = static_cast<std::uint8_t>(byte); };
  const auto put_word = [&](std::uint32_t word) {
    for (unsigned shift = 0; shift < 32; shift += 8) put(word >> shift);
  };
  put(frame_version);
  put_word(header.identity.site);
  put_word(header.identity.algorithm);
  put_word(header.sender);
  put_word(header.number.boot);
  put_word(header.number.sequence);
  for (std::uint64_t value : values) {
    for (; value >= 0x80; value >>= 7U) put(value | 0x80U);
    put(value);
  }
  put_word(frame_checksum(room.first(size)));
  return room.first(size);
}

struct ParsedFrame {
  Verdict verdict = Verdict::garbled;  ///< Nothing else counts unless this is `taken` or `out_of_range`.
  FrameHeader header{};
  std::span<const std::uint64_t> values{};
};

/// Takes any bytes. The values go into `room`, and a frame with more than that holds is out of range.
constexpr ParsedFrame parse_frame(std::span<const std::uint8_t> bytes, std::span<std::uint64_t> room) {
  const auto word_at = [&](std::size_t place) {
    std::uint32_t word = 0;
    for (std::size_t byte = 4; byte-- > 0;) word = word << 8U | bytes[place + byte];
    return word;
  };
  if (bytes.size() <= frame_checksum_size) return {};
  const std::size_t end = bytes.size() - frame_checksum_size;
  if (word_at(end) != frame_checksum(bytes.first(end))) return {};
  if (bytes[0] != frame_version) return {Verdict::other_version};
  if (end < frame_header_size) return {};

  const FrameHeader header{{word_at(1), word_at(5)}, word_at(9), {word_at(13), word_at(17)}};
  std::size_t count = 0;
  std::uint64_t value = 0;
  unsigned shift = 0;
  for (const std::uint8_t byte : bytes.first(end).subspan(frame_header_size)) {
    const bool is_padding = byte == 0 && shift > 0;
    const bool overflows = byte > 1 && shift == 63;
    if (is_padding || overflows) return {};
    value |= std::uint64_t{byte & 0x7FU} << shift;
    shift += 7;
    if (byte >= 0x80) continue;
    if (count == room.size()) return {Verdict::out_of_range, header};
    room[count++] = value;
    value = shift = 0;
  }
  if (shift > 0) return {};
  return {Verdict::taken, header, room.first(count)};
}

}  // namespace gapsim::node
