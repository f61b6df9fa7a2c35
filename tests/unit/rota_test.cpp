// The claims of docs/rota.md, on random runs of the real rules.
#include <nlohmann/json.hpp>

#include <set>

#include "catch.hpp"
#include "environment/draw_start.hpp"
#include "hostile_network.hpp"
#include "run/simulate.hpp"
#include "states/states.hpp"
#include "support.hpp"

namespace gapsim::test::rota {
namespace {

using Json = nlohmann::json;
using Nodes = std::set<NodeId>;
using Milliseconds = std::chrono::milliseconds;

template <class Choice>
Choice pick(std::mt19937_64& dice, std::initializer_list<Choice> choices) {
  return choices.begin()[dice() % choices.size()];
}

/// Up to three zones that overlap, each with more nodes than watchers. On half of the sites, some nodes of a
/// zone are not neighbours.
struct Site {
  Site(NodeId watchers, std::mt19937_64& dice) : size(watchers + 2 + static_cast<NodeId>(dice() % 3)) {
    keys = {{"algorithm", "rota"}, {"parameters", {{"watchers", watchers}}}, {"duration", "1s"}};
    const bool is_complete = dice() % 2 == 0;
    for (NodeId id = 0; id < size; ++id) {
      for (NodeId other = id + 1; other < size; ++other) {
        if (is_complete || other == id + 1 || dice() % 4 > 0) keys["topology"]["edges"].push_back({id, other});
      }
    }
    zones.resize(1 + dice() % 3);
    for (Nodes& zone : zones) {
      const std::uint64_t members = watchers + 1 + dice() % (size - watchers);
      while (zone.size() < members) zone.insert(any_node(dice));
      keys["zones"].push_back({{"name", "z" + std::to_string(keys["zones"].size())}, {"nodes", zone}});
    }
  }

  [[nodiscard]] NodeId any_node(std::mt19937_64& dice) const { return static_cast<NodeId>(dice() % size); }

  static NodeId count_in(const Nodes& zone, const Nodes& some) {
    return static_cast<NodeId>(std::ranges::count_if(zone, [&](NodeId id) { return some.contains(id); }));
  }

  [[nodiscard]] bool has_at_most(NodeId limit, const Nodes& some) const {
    return std::ranges::all_of(zones, [&](const Nodes& zone) { return count_in(zone, some) <= limit; });
  }

  [[nodiscard]] bool has_others_than(const Nodes& some) const {
    return std::ranges::all_of(zones, [&](const Nodes& zone) { return count_in(zone, some) < zone.size(); });
  }

  NodeId size;
  std::vector<Nodes> zones;
  Json keys;
};

// Runs without a clock.

enum class Faulty : std::uint8_t { are_down, send_nonsense };

/// A random turn is nearly always far ahead, so most nonsense is near the truth.
State nonsense(const Algorithm& algorithm, NodeId id, State truth, std::mt19937_64& dice) {
  if (dice() % 8 == 0) return random_state(algorithm, id, dice());
  const std::uint64_t near = values_of(algorithm, truth)[0] + 3;
  const std::array values{dice() % near, dice() % (near * algorithm.n()), dice() % (node::on_mains + 1)};
  return state_with(algorithm, id, values).value();
}

/// As many as each zone may have. They are of the highest ranks, which is worst, or else any.
Nodes victims(const Site& site, NodeId faults, const Algorithm& algorithm, const HostileNetwork& network,
              std::mt19937_64& dice) {
  const bool by_rank = dice() % 2 == 0;
  std::set<std::pair<std::uint64_t, NodeId>, std::greater<>> line;
  for (NodeId id = 0; id < site.size; ++id)
    line.emplace(by_rank ? values_of(algorithm, network.state(id))[0] : dice(), id);
  Nodes chosen;
  for (const auto& [place, id] : line) {
    chosen.insert(id);
    if (!site.has_at_most(faults, chosen)) chosen.erase(id);
  }
  return chosen;
}

/// It may read its battery, and may run a rule.
void act(NodeId id, const Algorithm& algorithm, HostileNetwork& network, std::mt19937_64& dice) {
  if (dice() % 16 == 0) network.set_state(id, algorithm.with_charge(network.state(id), dice() % 2 ? 9 : 10));
  const std::optional<State> next = network.next_state(id);
  if (next && dice() % 4 > 0) network.set_state(id, *next);
}

NodeId fewest_sound_holders(std::uint64_t seed, NodeId watchers, NodeId faults, Faulty kind) {
  std::mt19937_64 dice(seed);
  const Site site(watchers, dice);
  const auto algorithm = scenario_of(site.keys.dump()).algorithm;
  const Topology& topology = algorithm->topology();
  HostileNetwork network(*algorithm, dice);

  Nodes faulty;
  Nodes holders;
  for (NodeId id = 0; id < site.size; ++id) {
    if (network.holds_token(id)) holders.insert(id);
  }
  NodeId fewest = site.size;
  const std::uint64_t fault_step = dice() % 200;
  for (std::uint64_t step = 0; step < 300; ++step) {
    if (step == fault_step) {
      faulty = victims(site, faults, *algorithm, network, dice);
      for (const NodeId id : faulty) holders.erase(id);
    }
    const LinkId link = network.disturb_a_cache();
    const NodeId id = topology.sender(link);
    const NodeId other = topology.receiver(link);
    if (kind == Faulty::send_nonsense && faulty.contains(other))
      network.set_cache(link, nonsense(*algorithm, other, network.state(id), dice));
    if (faulty.contains(id)) continue;

    act(id, *algorithm, network, dice);
    holders.erase(id);
    if (network.holds_token(id)) holders.insert(id);
    for (const Nodes& zone : site.zones) {
      const NodeId holding = Site::count_in(zone, holders);
      if (holding + Site::count_in(zone, faulty) < watchers) FAIL("seed " << seed << ", step " << step);
      fewest = std::min(fewest, holding);
    }
  }
  return fewest;
}

TEST_CASE("whatever its caches show, rota's fewest sound holders in a zone are its watchers less its faults") {
  const NodeId watchers = GENERATE(1U, 2U, 3U, 5U);
  const Faulty kind = GENERATE(Faulty::are_down, Faulty::send_nonsense);
  for (NodeId faults = 0; faults <= watchers; ++faults) {
    CAPTURE(watchers, faults, kind);
    NodeId fewest = 99;
    for (std::uint64_t seed = 0; seed < cases(30); ++seed)
      fewest = std::min(fewest, fewest_sound_holders(seed, watchers, faults, kind));
    CHECK(fewest == watchers - faults);
  }
}

// Timed runs.

/// What a run does that the argument forbids.
enum class Breach : std::uint8_t { none, one_more_fault, loud_waking, crashes_too_close };

constexpr Milliseconds duration = 10s;

std::string text_of(Milliseconds time) { return std::to_string(time.count()) + "ms"; }

/// They come as close as they may: each counts for `window`, and no zone has more than `faults` that count.
/// Every zone also keeps a node that has been up for that long.
Json crashes_on(const Site& site, NodeId faults, Milliseconds window, std::mt19937_64& dice) {
  Json crashes = Json::array();
  std::vector<Milliseconds> crashed_at(site.size, -window);
  std::vector<Milliseconds> back_at(site.size, -window);
  for (Milliseconds now = 1ms; now < duration; now += pick(dice, {0ms, 1ms, window / 7, window / 2, window})) {
    const NodeId victim = site.any_node(dice);
    if (now <= back_at[victim]) continue;
    Nodes counting{victim};
    Nodes of_no_help{victim};
    for (NodeId id = 0; id < site.size; ++id) {
      if (now < crashed_at[id] + window) counting.insert(id);
      if (now < back_at[id] + window) of_no_help.insert(id);
    }
    if (!site.has_at_most(faults, counting) || !site.has_others_than(of_no_help)) continue;
    const Milliseconds length = pick(dice, {1ms, 20ms, window / 2, window, 3 * window});
    crashed_at[victim] = now;
    back_at[victim] = now + length;
    crashes.push_back({{"kind", "crash"},
                       {"nodes", Json::array({victim})},
                       {"at", text_of(now)},
                       {"for", text_of(length)},
                       {"restart", pick(dice, {"kept", "kept", "blank", "blank", "random"})}});
  }
  return crashes;
}

/// Gives the longest delay.
Milliseconds add_links(Json& keys, bool has_radio, std::mt19937_64& dice) {
  const Milliseconds longest = pick(dice, {2ms, 10ms, has_radio ? 4ms : 80ms});
  Json& links = keys["links"];
  links = {{"loss", pick(dice, {0.0, 0.0, 0.1, 0.4})}, {"when_busy", pick(dice, {"defer", "drop"})}};
  if (has_radio) {
    keys["radio"] = {{"airtime", text_of(longest)}, {"access", pick(dice, {"csma", "aloha"})}};
  } else if (dice() % 2 == 0) {
    links["delay"] = text_of(longest);
  } else {
    links["delay"] = {{"distribution", "uniform"}, {"min", "1ms"}, {"max", text_of(longest)}};
    if (dice() % 2 == 0) links.update({{"capacity", 4}, {"order", "any"}});
  }
  return longest;
}

Json timed_scenario(std::uint64_t seed, NodeId watchers, bool has_radio, Breach breach) {
  std::mt19937_64 dice(seed);
  const Site site(watchers, dice);
  const Milliseconds timeout = pick(dice, {60ms, 175ms, 400ms});
  const Milliseconds wake_up = pick(dice, {5ms, 60ms, 300ms});
  Json keys = site.keys;
  keys["seed"] = seed;
  keys["duration"] = text_of(duration);
  keys["timeout"] = text_of(timeout);
  keys["hold"] = pick(dice, {"10ms", "100ms", "400ms"});
  keys["timer"]["phase"] = pick(dice, {"aligned", "random"});
  keys["backoff"] = pick(dice, {"0ms", "0ms", "20ms"});
  if (dice() % 8 == 0) keys["send"] = "on-receipt";

  // Readings change all through the run, but no battery runs out.
  keys["device"] = {
      {"power_awake", "1W"},  {"power_asleep", 0},           {"battery", "11J"},
      {"read_every", "50ms"}, {"wake_up", text_of(wake_up)}, {"quiet_waking", breach != Breach::loud_waking}};

  const Milliseconds delay = add_links(keys, has_radio, dice);
  const Milliseconds window = timeout + delay + (breach == Breach::crashes_too_close ? 0ms : wake_up);
  keys["faults"] = crashes_on(site, breach == Breach::one_more_fault ? watchers : watchers - 1, window, dice);
  return keys;
}

bool goes_blind(const Json& keys) {
  return simulate(scenario_of(keys.dump()), {.engine = Engine::native}).blind > Time{};
}

TEST_CASE("no zone of rota's is blind while it has fewer crashes at once than watchers") {
  const NodeId watchers = GENERATE(1U, 2U, 3U, 4U);
  const bool has_radio = GENERATE(false, true);
  std::size_t crashes = 0;
  for (std::uint64_t seed = 0; seed < cases(20); ++seed) {
    const Json keys = timed_scenario(seed, watchers, has_radio, Breach::none);
    if (goes_blind(keys)) FAIL(keys);
    crashes += keys["faults"].size();
  }
  CHECK(crashes >= 5 * (watchers - 1) * cases(20));
}

TEST_CASE("the same runs of rota find a blind zone if they break one of its premises") {
  const auto [breach, watchers] = GENERATE(table<Breach, NodeId>({{Breach::one_more_fault, 1},
                                                                  {Breach::one_more_fault, 2},
                                                                  {Breach::one_more_fault, 3},
                                                                  {Breach::one_more_fault, 4},
                                                                  {Breach::loud_waking, 1},
                                                                  {Breach::loud_waking, 2},
                                                                  {Breach::crashes_too_close, 2}}));
  const bool has_radio = GENERATE(false, true);
  CAPTURE(breach, watchers, has_radio);
  bool is_found = false;
  for (std::uint64_t seed = 0; seed < 1000 && !is_found; ++seed)
    is_found = goes_blind(timed_scenario(seed, watchers, has_radio, breach));
  CHECK(is_found);
}

}  // namespace
}  // namespace gapsim::test::rota
