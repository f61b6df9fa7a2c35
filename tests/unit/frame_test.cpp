// Frames, and the order in which a node takes them.
#include "gapsim/node/frame.hpp"

#include <zlib.h>

#include "catch.hpp"
#include "field/framing.hpp"
#include "gapsim/node/frame_values.hpp"
#include "gapsim/node/rules/baton.hpp"
#include "gapsim/node/rules/rota.hpp"
#include "gapsim/node/rules/ssrmin_fresh.hpp"
#include "states/states.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

using node::FrameNumber;
using node::FrameOrder;
using Octets = std::vector<std::uint8_t>;

constexpr node::Identity our_identity{0x11223344, 0x55667788};
constexpr Time test_patience = 10s;

Octets framed(const node::FrameHeader& header, const Values& values) {
  Octets bytes(node::longest_frame(values.size()));
  bytes.resize(node::write_frame(header, values, bytes).size());
  return bytes;
}

/// With its last four bytes made the right checksum, by zlib.
Octets resealed(Octets bytes) {
  const std::size_t end = bytes.size() - 4;
  const auto checksum = crc32_z(0, bytes.data(), end);
  for (std::size_t byte = 0; byte < 4; ++byte)
    bytes[end + byte] = static_cast<std::uint8_t>(checksum >> 8 * byte);
  return bytes;
}

std::shared_ptr<const Algorithm> algorithm_with(const std::string& keys) {
  return scenario_of(R"({"duration": "1s", )" + keys + "}").algorithm;
}

/// Node 1 of a ring of ssrmin-fresh with k = 200.
struct Listener {
  node::Receipt<node::Ssrmin::State> hear(const Octets& bytes) {
    std::array<std::uint64_t, 3> room{};
    const auto state_with = [](NodeId /*sender*/, auto values) {
      return node::from_values(node::SsrminFresh{{200}, 4}, values);
    };
    return inbox.receive<node::Ssrmin::State>(Time{}, bytes, room, state_with);
  }

  std::array<NodeId, 2> neighbours{0, 2};
  std::array<FrameOrder, 2> orders{};
  node::Inbox inbox{our_identity, test_patience, neighbours, orders};
};

/// Whatever values the simulator gives a state, the typed rules read and write the same.
template <class Rules>
void compare_values(const Rules& rules, const Algorithm& algorithm) {
  std::mt19937_64 random(1);
  for (int attempt = 0; attempt < 1000; ++attempt) {
    Values values;
    for (const Variable& variable : algorithm.declared().variables)
      values.push_back(random() % 8 == 0 ? variable.size - random() % 2 : random() % variable.size);
    const auto typed = node::from_values(rules, values);
    REQUIRE(typed.has_value() == state_with(algorithm, 0, values).has_value());
    std::array<std::uint64_t, 5> room{};
    if (typed) REQUIRE(std::ranges::equal(node::to_values(rules, *typed, room), values));
  }
}

}  // namespace

TEST_CASE("a frame has the bytes that the manual gives") {
  const Octets expected{1, 0x44, 0x33, 0x22, 0x11, 0x88, 0x77, 0x66, 0x55, 2, 0, 0, 0, 7, 0,
                        0, 0,    0,    1,    0,    0,    0x96, 1,    1,    0, 0, 0, 0, 0};
  CHECK(framed({our_identity, 2, {7, 256}}, {150, 1, 0}) == resealed(expected));
}

TEST_CASE("a frame is read as it was written, and not after any flipped bit or any cut") {
  std::mt19937_64 random(1);
  const auto word = [&] { return static_cast<std::uint32_t>(random()); };
  for (std::uint64_t attempt = 0; attempt < cases(40); ++attempt) {
    const node::FrameHeader header{{word(), word()}, word(), {word(), word()}};
    Values values(random() % 7);
    for (std::uint64_t& value : values) value = random() >> random() % 64;
    Octets bytes = framed(header, values);
    std::array<std::uint64_t, 6> room{};
    const node::ParsedFrame frame = node::parse_frame(bytes, room);
    REQUIRE(frame.verdict == node::Verdict::taken);
    REQUIRE(frame.header == header);
    REQUIRE(std::ranges::equal(frame.values, values));
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
      Octets flipped = bytes;
      flipped[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      REQUIRE(node::parse_frame(flipped, room).verdict == node::Verdict::garbled);
    }
    while (!bytes.empty()) {
      bytes.pop_back();
      REQUIRE(node::parse_frame(bytes, room).verdict == node::Verdict::garbled);
    }
  }
}

TEST_CASE("a frame that is refused is counted under its reason, and changes nothing") {
  using enum node::Verdict;
  const node::FrameHeader later{our_identity, 2, {9, 9}};
  const auto with_values = [&](const Octets& encoded) {
    Octets bytes = framed(later, {});
    bytes.insert(bytes.end() - 4, encoded.begin(), encoded.end());
    return resealed(bytes);
  };
  Octets of_version_2 = framed(later, {1, 0, 0});
  of_version_2[0] = 2;
  const std::vector<std::pair<node::Verdict, Octets>> refused{
      {garbled, resealed({1, 2, 3, 0, 0, 0, 0})},
      {garbled, with_values({0x81, 0x00, 0, 0})},
      {garbled, with_values({1, 0, 0x80})},
      {garbled, with_values({0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 2, 0, 0})},
      {other_version, resealed(of_version_2)},
      {other_site, framed({{1, our_identity.algorithm}, 2, {9, 9}}, {1, 0, 0})},
      {other_algorithm, framed({{our_identity.site, 1}, 2, {9, 9}}, {1, 0, 0, 0, 0})},
      {not_a_neighbour, framed({our_identity, 1, {9, 9}}, {1, 0, 0})},
      {out_of_range, framed(later, {200, 0, 0})},
      {out_of_range, framed(later, {1, 0, 2})},
      {out_of_range, framed(later, {1, 0})},
      {out_of_range, framed(later, {1, 0, 0, 0})},
      {stale, framed({our_identity, 2, {1, 4}}, {1, 0, 0})},
      {stale, framed({our_identity, 2, {1, 5}}, {1, 0, 0})}};
  Listener listener;
  REQUIRE(listener.hear(framed({our_identity, 2, {1, 5}}, {1, 0, 0})).verdict == taken);
  for (const auto& [verdict, bytes] : refused) CHECK(listener.hear(bytes).verdict == verdict);

  const auto next = listener.hear(framed({our_identity, 2, {1, 6}}, {199, 1, 0}));
  CHECK(next.port == 1);
  CHECK(next.state == node::Ssrmin::State{199, node::Ssrmin::ready});
  CHECK(listener.inbox.counts == node::FrameCounts{2, 4, 1, 1, 1, 1, 4, 2});
}

TEST_CASE("frames are taken exactly if they are the newest, through reboots, copies and wraps") {
  for (std::uint64_t seed = 0; seed < cases(100); ++seed) {
    std::mt19937_64 random(seed);
    FrameNumber number{~0U - 2, ~0U - 20};
    std::multimap<Time, std::pair<int, FrameNumber>> arrivals;
    Time now{};
    for (int sent = 1; sent <= 300; ++sent, ++number.sequence) {
      if (random() % 50 == 0) number = {number.boot + 1, 0};
      now += (random() % 20 == 0 ? 30s : 0s) + Time{random() % (std::uint64_t{1} << 30U)};
      for (auto copies = random() % 3; copies > 0; --copies)
        arrivals.insert(
            {now + Time{random() % static_cast<std::uint64_t>(test_patience.count())}, {sent, number}});
    }
    FrameOrder order;
    int newest = 0;
    for (const auto& [time, frame] : arrivals) {
      REQUIRE(order.admit(time, frame.second, test_patience) == (frame.first > newest));
      newest = std::max(newest, frame.first);
    }
  }
}

TEST_CASE("frames from before a reboot are refused however late they come, alone or in a burst") {
  FrameOrder order;
  REQUIRE(order.admit(1s, {2, 0}, test_patience));
  for (std::uint32_t sequence = 100; sequence < 200; ++sequence)
    REQUIRE_FALSE(order.admit(1h + sequence * 1ms, {1, sequence}, test_patience));
  REQUIRE(order.admit(2h, {2, 1}, test_patience));
  for (int copy = 3; copy < 10; ++copy) REQUIRE_FALSE(order.admit(copy * 1h, {1, 200}, test_patience));
}

TEST_CASE("frames are taken again soon after any corruption of what a node remembers of their order") {
  std::mt19937_64 random(1);
  const auto word = [&] { return static_cast<std::uint32_t>(random() >> random() % 64); };
  int shut_out = 0;
  for (std::uint64_t attempt = 0; attempt < cases(2000); ++attempt) {
    FrameNumber number{word(), word()};
    FrameOrder order{{random() % 2 == 0 ? number.boot : word(), word()},
                     word(),
                     static_cast<std::uint16_t>(word()),
                     static_cast<std::uint8_t>(word()),
                     true};
    const Time start{random() >> 8U};
    for (Time now = start; now < start + 2 * test_patience; now += 500ms, ++number.sequence) {
      const bool is_taken = order.admit(now, number, test_patience);
      shut_out += is_taken ? 0 : 1;
      if (now > start + test_patience + 2s) REQUIRE(is_taken);
    }
  }
  CHECK(shut_out > 100);
}

TEST_CASE("frames of typed rules and of the simulator have the same values") {
  const auto ring = algorithm_of("ssrmin-fresh", 5, 6);
  compare_values(node::SsrminFresh{{6}, 5}, *ring);
  compare_values(node::Baton(5, 1), *algorithm_with(R"("algorithm": "baton", "nodes": 5)"));
  const auto no_plan = [](NodeId /*id*/) { return node::Surroundings{}; };
  compare_values(node::Rota(5, 2, no_plan), *algorithm_with(R"("algorithm": "rota", "nodes": 5)"));
}

TEST_CASE("frames of rota and baton fit an 802.15.4 frame") {
  // The longest MAC header with its checksum, and the longest security header with a 128-bit tag.
  constexpr std::size_t payload = 127 - 25 - 14 - 16;
  for (const std::string name : {"rota", "baton"}) {
    const auto algorithm = algorithm_with(R"("nodes": 1000, "algorithm": ")" + name + '"');
    Values greatest;
    for (const Variable& variable : algorithm->declared().variables) greatest.push_back(variable.size - 1);
    CHECK(framed({}, greatest).size() == (name == "rota" ? 43 : 63));
    CHECK(framed({}, greatest).size() <= payload);
  }
}

TEST_CASE("frames tell sites and algorithms apart, but not timers or seeds") {
  const auto identity = [](const std::string& keys) { return identity_of(*algorithm_with(keys)); };
  const std::string rota = R"("algorithm": "rota", "nodes": 4)";
  const node::Identity usual = identity(rota);
  CHECK(identity(rota + R"(, "hold": "1h", "seed": 5)") == usual);
  CHECK(identity(rota + R"(, "topology": "complete")").site != usual.site);
  CHECK(identity(rota + R"(, "zones": [{"name": "a", "nodes": [0, 1]}])").site != usual.site);
  CHECK(identity(rota + R"(, "parameters": {"watchers": 1})").algorithm != usual.algorithm);
  const node::Identity of_baton = identity(R"("algorithm": "baton", "nodes": 4)");
  CHECK(of_baton.site == usual.site);
  CHECK(of_baton.algorithm != usual.algorithm);
}

}  // namespace gapsim::test
