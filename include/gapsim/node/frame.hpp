// What stands between a node and a real link. To send, its owner calls write_frame() with the next number.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "gapsim/node/frame_order.hpp"

namespace gapsim::node {

/// How many frames met each Verdict.
using FrameCounts = std::array<std::uint32_t, verdict_count>;

template <class State>
struct Receipt {
  Verdict verdict = Verdict::garbled;

  // For Node::receive(), if the frame was taken.
  Port port = 0;
  State state{};
};

/// Decides which frames reach one node. The caller owns what the spans refer to.
struct Inbox {
  Identity identity;
  Time patience{};                     ///< Longer than any frame is under way.
  std::span<const NodeId> neighbours;  ///< By port.
  std::span<FrameOrder> orders;        ///< By port.
  FrameCounts counts{};

  /// `room` is for the values of the longest state. `state_with(sender, values)` gives an optional state, which
  /// is empty if the sender cannot be in such a one.
  template <class State>
  constexpr Receipt<State> receive(Time now, std::span<const std::uint8_t> bytes, std::span<std::uint64_t> room,
                                   const auto& state_with) {
    const Receipt<State> receipt = judge<State>(now, parse_frame(bytes, room), state_with);
    ++counts[static_cast<std::size_t>(receipt.verdict)];
    return receipt;
  }

 private:
  template <class State>
  constexpr Receipt<State> judge(Time now, const ParsedFrame& frame, const auto& state_with) {
    const FrameHeader& header = frame.header;
    if (frame.verdict == Verdict::garbled || frame.verdict == Verdict::other_version) return {frame.verdict};
    if (header.identity.site != identity.site) return {Verdict::other_site};
    if (header.identity.algorithm != identity.algorithm) return {Verdict::other_algorithm};
    const auto port = static_cast<Port>(std::ranges::find(neighbours, header.sender) - neighbours.begin());
    if (port == neighbours.size()) return {Verdict::not_a_neighbour};
    if (frame.verdict != Verdict::taken) return {frame.verdict};
    const std::optional<State> state = state_with(header.sender, frame.values);
    if (!state) return {Verdict::out_of_range};
    if (!orders[port].admit(now, header.number, patience)) return {Verdict::stale};
    return {Verdict::taken, port, *state};
  }
};

}  // namespace gapsim::node
