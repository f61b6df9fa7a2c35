// libFuzzer's way into the frames. What the parser accepts must be written back to the same bytes, and a frame
// that is refused for anything but its age must change nothing.

#include <cstdlib>
#include <vector>

#include "gapsim/node/frame.hpp"
#include "gapsim/node/frame_values.hpp"
#include "gapsim/node/rules/baton.hpp"
#include "gapsim/node/rules/ssrmin_fresh.hpp"

namespace gapsim::node {
namespace {

void require(bool sound) {
  if (!sound) std::abort();
}

template <class Rules>
void offer(const Rules& rules, std::span<const std::uint8_t> bytes) {
  const std::array<NodeId, 2> neighbours{0, 2};
  std::array<FrameOrder, 2> orders{};
  Inbox inbox{{}, Time{1}, neighbours, orders};
  std::array<std::uint64_t, 5> room{};
  const auto state_with = [&](NodeId /*sender*/, auto values) { return from_values(rules, values); };
  const auto receipt = inbox.receive<typename Rules::State>(Time{}, bytes, room, state_with);
  const bool is_taken = receipt.verdict == Verdict::taken;
  require(inbox.counts.at(static_cast<std::size_t>(receipt.verdict)) == 1);
  require(std::ranges::count(orders, true, &FrameOrder::has_taken) == (is_taken ? 1 : 0));
  if (!is_taken) return;
  const FrameHeader header{{}, neighbours.at(receipt.port), orders.at(receipt.port).newest};
  std::array<std::uint8_t, longest_frame(5)> written{};
  require(std::ranges::equal(bytes, write_frame(header, to_values(rules, receipt.state, room), written)));
}

void fuzz_frame(std::span<const std::uint8_t> bytes) {
  offer(Baton(3, 2), bytes);
  offer(SsrminFresh{{200}, 3}, bytes);
  std::array<std::uint64_t, 8> room{};
  const ParsedFrame frame = parse_frame(bytes, room);
  if (frame.verdict != Verdict::taken) return;
  std::array<std::uint8_t, longest_frame(8)> written{};
  require(std::ranges::equal(bytes, write_frame(frame.header, frame.values, written)));
}

}  // namespace
}  // namespace gapsim::node

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gapsim::node::fuzz_frame({data, size});
  // The fuzzer could not guess a checksum, so it is also given the right one.
  std::vector<std::uint8_t> sealed(data, data + size);
  const std::uint32_t checksum = gapsim::node::frame_checksum(sealed);
  for (unsigned shift = 0; shift < 32; shift += 8)
    sealed.push_back(static_cast<std::uint8_t>(checksum >> shift));
  gapsim::node::fuzz_frame(sealed);
  return 0;
}
