#include "catch.hpp"
#include "reference_engine.hpp"
#include "run/simulate.hpp"
#include "support.hpp"
#include "system/lists.hpp"

namespace gapsim::test {

namespace {

/// Writes down every message and holding, and adds up a node's energy from those alone.
class Ledger final : public Observer {
 public:
  explicit Ledger(const TimedScenario& scenario) : scenario_(&scenario) {}

  [[nodiscard]] bool wants_messages() const override { return true; }
  void on_message(LinkId link, const Message& message) override { messages_.emplace_back(link, message); }
  void on_tokens(Time from, NodeId node, TokenSet tokens) override { awake_[node][from] = tokens != 0; }
  void on_fault_effect(const FaultEffect& effect, const View& /*view*/) override {
    const NodeId node = scenario_->algorithm->real_node(effect.node);
    down_[node][effect.time] = effect.down;
    if (!effect.down || effect.fault >= scenario_->faults.size()) return;
    // A node that is down is also told of an outage that lasts for good.
    const FaultLaw& law = scenario_->faults[effect.fault];
    if (law.is_permanent() && law.fault.kind == FaultKind::crash) died_at_.emplace(node, effect.time);
  }

  /// In picojoules, of which the random scenarios' powers and energies make whole numbers.
  std::int64_t drawn_before(NodeId node, Time end) {
    const Device& device = scenario_->device.value().of(node);
    const Time lived = died_at_.contains(node) ? std::min(end, died_at_[node]) : end;
    Time awake{};
    for (auto step = awake_[node].begin(); step != awake_[node].end() && step->first < end; ++step) {
      const Time next = std::next(step) == awake_[node].end() ? end : std::next(step)->first;
      if (step->second) awake += std::min(next, end) - step->first;
    }
    std::int64_t drawn = std::llround(device.awake_watts * 1e3) * awake.count() +
                         std::llround(device.asleep_watts * 1e3) * (lived - awake).count();
    for (const auto& [link, message] : messages_) {
      const auto [sender, receiver] = scenario_->algorithm->real_ends(link);

      if (sender == node && !message.is_copy() && message.entered < end)
        drawn += std::llround(device.message_joules * 1e12);
      if (receiver == node && !message.is_lost() && message.due < end && !is_down(node, message.due))
        drawn += std::llround(device.receive_joules * 1e12);
    }
    return drawn;
  }

 private:
  bool is_down(NodeId node, Time at) {
    const auto next = down_[node].upper_bound(at);
    return next != down_[node].begin() && std::prev(next)->second;
  }

  const TimedScenario* scenario_;
  std::vector<std::pair<LinkId, Message>> messages_;
  std::map<NodeId, std::map<Time, bool>> awake_;
  std::map<NodeId, std::map<Time, bool>> down_;
  std::map<NodeId, Time> died_at_;
};

std::int64_t picojoules_of(const Device& device) {
  return device.on_mains ? std::numeric_limits<std::int64_t>::max()
                         : std::llround(device.battery_joules * 1e12);
}

TEST_CASE("a battery is empty from the first nanosecond before which it was all drawn", "[agreement]") {
  int emptied = 0;
  int lasted = 0;
  for (std::uint64_t seed = 0; seed < std::max<std::uint64_t>(200, cases(1500)); ++seed) {
    const std::string text = random_scenario(3'000'000 + seed);
    const TimedScenario scenario = scenario_of(text);
    if (!scenario.device) continue;
    INFO(text);
    Ledger ledger(scenario);
    simulate(scenario, {.engine = Engine::native, .observers = {&ledger}});
    // This run has no watcher, so its quiet links are taken in bulk.
    const Summary summary = simulate(scenario, {.engine = Engine::native});
    for (NodeId node = 0; node < summary.devices.size(); ++node) {
      INFO(node);
      const std::int64_t capacity = picojoules_of(scenario.device->of(node));
      const std::optional<Time> empty_at = summary.devices[node].empty_at;
      ++(empty_at ? emptied : lasted);
      if (empty_at > 0ns) REQUIRE(ledger.drawn_before(node, *empty_at) >= capacity);
      const Time last_charged = empty_at.value_or(scenario.duration) - 1ns;
      if (last_charged > 0ns) REQUIRE(ledger.drawn_before(node, last_charged) < capacity);
    }
  }
  CHECK(emptied > 20);
  CHECK(lasted > 20);
}

TEST_CASE("the lowest charge is the least of those at every nanosecond", "[agreement]") {
  int dipped = 0;
  for (std::uint64_t seed = 0; seed < std::max<std::uint64_t>(1000, cases(3000)); ++seed) {
    const std::string text = seed % 2 == 0 ? random_changing_scenario(seed) : random_radio_scenario(seed);
    const TimedScenario scenario = scenario_of(text);
    const auto harvests = [](const Device& device) { return device.harvest.gives_any(); };
    if (!scenario.device || !scenario.device->any(harvests) || scenario.duration >= 800ns) continue;
    INFO(text);
    // With an observer, so short a run has a sample of each charge at every nanosecond.
    Log log;
    const Summary sampled = simulate(scenario, {.engine = Engine::native, .observers = {&log}});
    const Summary summary = simulate(scenario, {.engine = Engine::native});
    std::vector<double> least(summary.devices.size(), 1);
    for (const ChargeSample& sample : sampled.charges)
      least[sample.node] = std::min(least[sample.node], sample.share);
    for (NodeId node = 0; node < least.size(); ++node) {
      INFO(node);
      // A change of power is seen a nanosecond late, and the harvest is up to 2 W.
      const Device& device = scenario.device->of(node);
      const double of_a_nanosecond = device.on_mains ? 0 : 2.001e-9 / device.battery_joules;
      const DeviceUse& use = summary.devices[node];
      REQUIRE(use.lowest_charge == sampled.devices[node].lowest_charge);
      REQUIRE(use.lowest_charge == Approx(least[node]).margin(of_a_nanosecond));
      if (use.lowest_charge > 0 && use.lowest_charge + 5 * of_a_nanosecond < use.last_charge) ++dipped;
    }
  }
  CHECK(dipped > 20);
}

/// By node and time, as the last stop to be handled in each instant would read them.
using Readings = std::map<std::pair<NodeId, Time>, unsigned>;

Readings readings_of(const TimedScenario& scenario) {
  Readings readings;
  const auto peek = [&](Transform& transform, Time now, bool is_after) {
    Batteries& batteries = *transform.parts().batteries();
    for (NodeId stop = 0; stop < scenario.algorithm->n(); ++stop) {
      if (!is_after && batteries.next_look(stop) <= now) continue;
      const unsigned reading = batteries.reading(stop, now);
      const auto [first, is_new] = readings.try_emplace({scenario.algorithm->real_node(stop), now}, reading);
      if (first->second != reading) FAIL("stop " << stop << " reads two values at " << now.count());
    }
  };
  const Summary read = run_on_reference_engine(scenario, {}, peek);
  const Summary unread = run_on_reference_engine(scenario, {});
  REQUIRE(read.fingerprint == unread.fingerprint);
  REQUIRE(mapped(read.devices, &DeviceUse::lowest_charge) == mapped(unread.devices, &DeviceUse::lowest_charge));
  return readings;
}

TEST_CASE("a reading is the twentieths that were left before its instant", "[agreement]") {
  std::set<unsigned> seen;
  for (std::uint64_t seed = 0; seed < std::max<std::uint64_t>(200, cases(600)); ++seed) {
    const std::string text = random_scenario(5'000'000 + seed);
    const TimedScenario scenario = scenario_of(text);
    if (!scenario.device) continue;
    INFO(text);
    Ledger ledger(scenario);
    const Summary summary = simulate(scenario, {.engine = Engine::native, .observers = {&ledger}});
    std::uint64_t count = 0;
    for (const auto& [where, reading] : readings_of(scenario)) {
      const auto [node, now] = where;
      if (++count % 7 != 0) continue;  // The ledger is slow.
      const Device& device = scenario.device->of(node);
      const bool is_empty = summary.devices[node].empty_at.value_or(never) <= now;
      const std::int64_t left = is_empty ? 0 : picojoules_of(device) - ledger.drawn_before(node, now);
      const std::int64_t expected = device.on_mains ? 21 : 20 * left / picojoules_of(device);
      if (reading != expected) FAIL("node " << node << " reads " << reading << " at " << now.count());
      seen.insert(reading);
    }
  }
  CHECK(seen.size() == 22);
}

TEST_CASE("a reading is that of the sampled charge with a harvest or a radio", "[agreement]") {
  int partly_full = 0;
  for (std::uint64_t seed = 0; seed < std::max<std::uint64_t>(400, cases(600)); ++seed) {
    const std::string text = seed % 2 == 0 ? random_changing_scenario(seed) : random_radio_scenario(seed);
    const TimedScenario scenario = scenario_of(text);
    if (!scenario.device || scenario.duration >= 800ns) continue;
    INFO(text);
    Log log;
    const Summary sampled = simulate(scenario, {.engine = Engine::native, .observers = {&log}});
    // Samples are looks, so a run without them must give the readings.
    const Readings readings = readings_of(scenario);
    for (const ChargeSample& sample : sampled.charges) {
      const auto found = readings.find({sample.node, sample.time});
      if (found == readings.end() || sample.time == 0ns) continue;
      if (found->second != std::floor(20 * sample.share + 1e-9))
        FAIL("node " << sample.node << " reads " << found->second << " at " << sample.time.count());
      if (found->second > 0 && found->second < 20) ++partly_full;
    }
  }
  CHECK(partly_full > 1000);
}

}  // namespace

}  // namespace gapsim::test
