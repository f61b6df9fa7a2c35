// Time-outs, the live network and harvests, judged from every change and message of a run.
#include <fmt/format.h>

#include "catch.hpp"
#include "environment/draw_start.hpp"
#include "run/simulate.hpp"
#include "support.hpp"

namespace gapsim::test {

namespace {

/// Keeps its own copy of the network, and counts it from nothing after every instant.
class Recount final : public Observer {
 public:
  explicit Recount(const TimedScenario& scenario)
      : scenario_(&scenario),
        topology_(scenario.topology()),
        start_(draw_start(scenario)),
        down_(topology_.size()),
        out_(topology_.port_count()),
        heard_(topology_.port_count(), {Time{}}) {}

  [[nodiscard]] bool wants_messages() const override { return true; }

  void on_message(LinkId link, const Message& message) override {
    if (message.fate == Message::Fate::arrives) heard_[topology_.reverse(link)].insert(message.due);
  }

  void on_cache_update(const CacheUpdate& update, const View& view) override {
    if (update.state == absent)
      expiries_.emplace_back(topology_.link_from(update.node, update.port), update.time);
    copy(view);
  }

  void on_move(const Move& /*move*/, const View& view) override { copy(view); }
  void on_new_charge(const NewCharge& /*change*/, const View& view) override { copy(view); }

  void on_fault_effect(const FaultEffect& effect, const View& view) override {
    if (start_.faults[effect.fault].fault.kind == FaultKind::outage)
      out_[topology_.link_from(effect.node, effect.port)] += effect.begins ? 1 : -1;
    topology_.for_each_port(effect.node, [&](Port port) {
      const LinkId cache = topology_.link_from(effect.node, port);
      const bool is_back = start_.caches[cache] == absent && view.neighbours[port] != absent;
      if (is_back || (down_[effect.node] && !effect.down)) heard_[cache].insert(effect.time);
    });
    down_[effect.node] = effect.down;
    copy(view);
  }

  void on_counts(Time /*from*/, const Counts& counts) override {
    const Algorithm& algorithm = *scenario_->algorithm;
    Counts own;
    for (NodeId id = 0; id < topology_.size(); ++id) {
      if (down_[id]) continue;
      std::vector<State> truths;
      topology_.for_each_port(id, [&](Port port) {
        const NodeId other = topology_.neighbour(id, port);
        truths.push_back(down_[other] || out_[topology_.link_into(id, port)] > 0 ? absent
                                                                                 : start_.states[other]);
        own.stale_caches += truths.back() != start_.caches[topology_.link_from(id, port)] ? 1U : 0U;
      });
      const View truth{id, start_.states[id], truths};
      own.true_holders += algorithm.evaluate(truth).tokens != 0 ? 1U : 0U;
      own.unsafe += algorithm.is_safe(truth) ? 0U : 1U;
    }
    REQUIRE(std::tuple(own.stale_caches, own.true_holders, own.unsafe) ==
            std::tuple(counts.stale_caches, counts.true_holders, counts.unsafe));
  }

  /// Gives how many there were.
  std::size_t check_expiries() {
    const Time timeout = scenario_->timeout.value();
    for (const auto& [cache, time] : expiries_)
      REQUIRE(*std::prev(heard_[cache].upper_bound(time)) + timeout == time);
    for (LinkId cache = 0; cache < heard_.size(); ++cache) {
      const Time last = *std::prev(heard_[cache].lower_bound(scenario_->duration));
      if (last + timeout < scenario_->duration && !down_[topology_.sender(cache)])
        REQUIRE(start_.caches[cache] == absent);
    }
    return expiries_.size();
  }

 private:
  void copy(const View& view) {
    start_.states[view.id] = view.self;
    std::ranges::copy(view.neighbours, &start_.caches[topology_.link_from(view.id, 0)]);
  }

  const TimedScenario* scenario_;
  Topology topology_;
  Start start_;  ///< Kept up to date.
  std::vector<bool> down_;
  std::vector<int> out_;
  std::vector<std::set<Time>> heard_;  ///< By cache.
  std::vector<std::pair<LinkId, Time>> expiries_;
};

TEST_CASE(
    "a cache expires exactly one time-out after it was last heard, and the live network is counted right") {
  std::size_t expiries = 0;
  for (std::uint64_t seed = 0; seed < cases(200); ++seed) {
    const std::string text = random_changing_scenario(4'000'000 + seed);
    INFO(text);
    const TimedScenario scenario = scenario_of(text);
    if (!scenario.timeout) continue;
    Recount recount(scenario);
    simulate(scenario, {.engine = Engine::native, .observers = {&recount}});
    expiries += recount.check_expiries();
  }
  CHECK(expiries > 1000);
}

TEST_CASE("links on which no cache can expire are skipped, and wide states do not pile up") {
  const TimedScenario scenario = scenario_of(
      R"({"algorithm": "baton", "nodes": 5, "duration": "10h", "hold": "1min", "faults": [{"at": "5h", "kind": "crash", "nodes": [2], "for": "1h"}]})");
  const Summary summary = simulate(scenario, {.engine = Engine::native});
  CHECK(summary.moves > 4000);
  CHECK(summary.shortcuts.bulk_ticks > summary.traffic.sent / 2);
  CHECK(summary.shortcuts.steps < summary.traffic.sent / 10);
  CHECK(scenario.algorithm->table()->size() < 300);
}

}  // namespace

}  // namespace gapsim::test
