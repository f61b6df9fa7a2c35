// The native engine's fast path for radios. engines_test.cpp compares its results with the other engines'.
#include <set>

#include "catch.hpp"
#include "run/simulate.hpp"
#include "support.hpp"

namespace gapsim::test {
namespace {

constexpr const char* quiet_site =
    R"({"algorithm": "rota", "topology": "complete", "nodes": 6, "duration": "1d",
    "hold": "30min", "timer": {"period": "10s", "jitter": "1s"}, "timeout": "60s", "radio": {"airtime": "3ms"},
    "links": {"loss": {"mean": "20%", "burst_length": "5s"}},
    "faults": [{"mean_interval": "2h", "kind": "crash", "nodes": "random", "for": "45s"}]})";

/// Keeps the messages of one hour.
class HourWatcher final : public Observer {
 public:
  explicit HourWatcher(bool wants_all) : wants_all_(wants_all) {}

  [[nodiscard]] bool wants_messages() const override { return true; }
  [[nodiscard]] Time wants_messages_from(Time now) const override {
    if (wants_all_) return now;
    return now < to ? std::max(now, from) : never;
  }
  void on_message(LinkId link, const Message& message) override {
    ++told;
    if (message.due >= from && message.entered < to)
      kept.emplace(message.entered, link, message.state, message.fate, message.after_loss);
  }

  std::size_t told = 0;
  std::set<std::tuple<Time, LinkId, State, Message::Fate, bool>> kept;

 private:
  static constexpr Time from = std::chrono::hours{7};
  static constexpr Time to = std::chrono::hours{8};

  bool wants_all_;
};

TEST_CASE("on a quiet site nearly every frame crosses a resting link") {
  const Summary summary = simulate(scenario_of(quiet_site), {.engine = Engine::native});
  CHECK(summary.moves > 100);
  CHECK(summary.shortcuts.resting_frames > 5 * summary.traffic.sent * 9 / 10);
}

TEST_CASE("an observer of one hour is told of every frame in it, and of few others") {
  const TimedScenario scenario = scenario_of(quiet_site);
  HourWatcher of_all(true);
  HourWatcher of_the_hour(false);
  simulate(scenario, {.engine = Engine::native, .observers = {&of_all}});
  simulate(scenario, {.engine = Engine::native, .observers = {&of_the_hour}});
  CHECK(of_all.kept.size() > 10'000);
  CHECK(of_the_hour.kept == of_all.kept);
  CHECK(of_the_hour.told < of_all.told / 5);
}

}  // namespace
}  // namespace gapsim::test
