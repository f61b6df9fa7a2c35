#include "support.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

#include "algorithms/catalogue.hpp"
#include "states/states.hpp"

namespace gapsim::test {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed), unit_(pick({"ns", "ns", "ms"})) {}

  std::uint64_t between(std::uint64_t min, std::uint64_t max) { return min + engine_() % (max - min + 1); }
  std::string pick(const std::vector<std::string>& choices) { return choices[between(0, choices.size() - 1)]; }
  [[nodiscard]] const std::string& unit() const { return unit_; }
  std::string time(std::uint64_t min, std::uint64_t max) {
    return fmt::format("\"{}{}\"", between(min, max), unit_);
  }

 private:
  std::mt19937_64 engine_;
  std::string unit_;
};

std::string random_delay(Dice& dice) {
  const std::string mean = dice.time(1, 14);
  const auto law = [&](std::string_view name) {
    return fmt::format(R"({{"distribution": "{}", "mean": {}}})", name, mean);
  };
  return dice.pick({mean, mean, law("uniform"), law("uniform"), law("exponential"), law("normal"),
                    law("lognormal"), law("pareto")});
}

std::string random_edges(Dice& dice, std::uint64_t nodes) {
  std::string edges = "[0, 1], [1, 2]";
  for (std::uint64_t id = 3; id < nodes; ++id)
    edges += fmt::format(", [{0}, {1}], [{0}, {2}]", id, dice.between(0, id - 1), dice.between(0, id));
  return R"({"edges": [)" + edges + "]}";
}

std::string random_start(Dice& dice) {
  return dice.pick(
      {R"("legitimate")", R"("legitimate")", R"("random")", R"({"states": "random"})",
       R"({"messages": "random"})", R"({"states": "random", "caches": "random", "messages": "random"})",
       R"({"caches": [{"from": 0, "to": 1, "state": "random"}], "messages": [{"from": 1, "to": 2, "state": "random"}]})"});
}

/// Each send is on a link of its own, so that none can overlap.
std::string random_script(Dice& dice) {
  std::vector<std::string> sends;
  std::vector<std::string> moves;
  for (int node = 0; node < 2; ++node) {
    sends.push_back(fmt::format(R"({{"at": {}, "from": {}, "to": {}, "delay": {}, "lost": {}}})",
                                dice.time(0, 60), node, node + 1, dice.pick({"null", dice.time(1, 30)}),
                                dice.pick({"null", "true", "false"})));
  }
  while (moves.size() < 30)
    moves.push_back(fmt::format(R"({{"at": {}, "node": {}}})", dice.time(0, 200), dice.between(0, 2)));
  return fmt::format(R"({{"sends": [{}], "moves": {}}})", fmt::join(sends, ", "),
                     dice.pick({"null", fmt::format("[{}]", fmt::join(moves, ", "))}));
}

std::string random_faults(Dice& dice) {
  std::vector<std::string> faults(dice.between(1, 4));
  for (std::string& fault : faults) {
    const std::string when =
        dice.pick({"\"at\": " + dice.time(0, 300), "\"mean_interval\": " + dice.time(30, 400)});
    const std::string nodes = dice.pick({"\"all\"", "\"random\"", "[1]", "[0, 2]"});
    const std::string length = dice.between(0, 9) == 0 ? "null" : dice.time(1, 60);
    const std::string corrupt = fmt::format(R"("corrupt", "nodes": {}, "what": "{}")", nodes,
                                            dice.pick({"states", "caches", "messages", "all"}));
    const std::string crash = fmt::format(R"("crash", "nodes": {}, "for": {}, "restart": "{}")", nodes, length,
                                          dice.pick({"kept", "initial", "random"}));
    const std::string outage = fmt::format(
        R"("outage", {}, "for": {})", dice.pick({R"("between": [1, 0])", R"("from": 1, "to": 2)"}), length);
    fault = fmt::format(R"({{{}, "kind": {}}})", when, dice.pick({corrupt, crash, outage}));
  }
  return fmt::format("[{}]", fmt::join(faults, ", "));
}

/// Energies are in watts times the unit of time, so that batteries often run out, by power or by messages.
std::string random_device(Dice& dice) {
  const auto joules = [&](std::uint64_t min, std::uint64_t max) {
    return fmt::format("\"{}e-{}J\"", dice.between(min, max), dice.unit() == "ms" ? 3 : 9);
  };
  std::string text = fmt::format(R"({{"power_awake": "{}")", dice.pick({"1W", "0.7W", "0W"}));
  text += fmt::format(R"(, "power_asleep": "{}")", dice.pick({"0W", "30mW", "1W"}));
  text += R"(, "message_energy": )" + joules(0, 2);
  text += R"(, "receive_energy": )" + joules(0, 2);
  text += R"(, "battery": )" + joules(1, 1000);
  return text + R"(, "wake_up": )" + dice.time(0, 20) + "}";
}

/// Many steps of up to 2 W, from a file or from the scenario.
std::string random_harvest(Dice& dice) {
  if (dice.between(0, 1) == 0)
    return fmt::format(R"({{"file": "weather-{}.csv", "panel": "2W", "from": "01-01"}})", dice.unit());
  std::vector<std::string> steps;
  for (std::uint64_t from = 0; from < 600; from += dice.between(1, 60))
    steps.push_back(
        fmt::format(R"({{"from": {}, "power": "{}mW"}})", dice.time(from, from), 500 * dice.between(0, 4)));
  return fmt::format("[{}]", fmt::join(steps, ", "));
}

/// Some keys of another device, or mains, for each of some nodes.
Json random_overrides(Dice& dice, bool with_all_keys) {
  Json overrides = Json::array();
  for (std::uint64_t count = dice.between(1, 3); count > 0; --count) {
    Json other = Json::parse(random_device(dice));
    if (dice.between(0, 2) == 0) other["battery"] = "mains";
    if (with_all_keys) {
      other["quiet_waking"] = dice.between(0, 1) == 0;
      other["harvest"] = Json::parse(random_harvest(dice));
      other["harvest_share"] = dice.pick({"0%", "40%", "100%"});
      other["restart_at"] = dice.pick({"5%", "60%"});
    }
    Json& own = overrides.emplace_back(Json{{"nodes", Json::array({dice.between(0, 2)})}});
    for (const auto& [key, value] : other.items()) {
      if (dice.between(0, 1) == 0) own[key] = value;
    }
  }
  return overrides;
}

}  // namespace

TimedScenario scenario_of(const std::string& json) {
  return read_scenario(Document(json, "test", GAPSIM_ROOT "/tests/data")).timed();
}

std::shared_ptr<const Algorithm> algorithm_of(std::string_view name, NodeId n, std::uint64_t k) {
  return std::ranges::find(built_ins(), name, &BuiltIn::name)->make({n, k == 0 ? n + 1 : k});
}

std::vector<std::string_view> narrow_built_ins() {
  std::vector<std::string_view> names;
  for (const BuiltIn& built_in : built_ins()) {
    const auto algorithm = built_in.make({.parameters = built_in.defaults()});
    if (algorithm->table() == nullptr) names.push_back(built_in.name);
  }
  return names;
}

Configuration states_of(const Algorithm& algorithm, const std::string& text) {
  Configuration states;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    states.push_back(parse_state(algorithm, static_cast<NodeId>(states.size()), word).value());
  }
  return states;
}

std::string random_scenario(std::uint64_t seed) {
  Dice dice(seed);
  const std::uint64_t period = dice.between(1, 40);
  static const std::vector<std::string_view> algorithms = narrow_built_ins();
  const std::string_view algorithm = algorithms[dice.between(0, algorithms.size() - 1)];
  const bool needs_odd_ring = algorithm == "herman";
  const std::uint64_t nodes =
      (dice.between(0, 9) == 0 ? dice.between(8, 20) : dice.between(3, 6)) | (needs_odd_ring ? 1U : 0U);
  std::string text = fmt::format(R"({{"seed": {}, "nodes": {})", seed, nodes);
  const auto add = [&](std::string_view key, const std::string& value) {
    text += fmt::format(", \"{}\": {}", key, value);
  };
  const auto add_word = [&](std::string_view key, const std::vector<std::string>& words) {
    add(key, '"' + dice.pick(words) + '"');
  };
  // Each has the edges from 0 to 1 and from 1 to 2, which the other keys name.
  if (dice.between(0, 2) == 0 && !needs_odd_ring)
    add("topology",
        dice.pick({R"("line")", R"("complete")", R"({"kind": "grid", "rows": 1})", random_edges(dice, nodes)}));
  add("algorithm", fmt::format("\"{}\"", algorithm));
  add("k", dice.pick({"\"auto\"", "\"auto\"", "2", "3", "50"}));
  const bool queues = dice.between(0, 3) == 0;
  add("duration", dice.time(1, queues ? 300 : 1500));
  add("hold", dice.pick({"0", dice.time(1, 25)}));
  const bool scripted = dice.between(0, 7) == 0;
  add_word("send", {"on-update", scripted ? "scripted" : "on-update", "on-receipt"});
  if (scripted) add("script", random_script(dice));
  add("start", random_start(dice));
  if (dice.between(0, 2) == 0) add("faults", random_faults(dice));
  if (dice.between(0, 4) == 0) add("device", random_device(dice));
  add("timer", "{\"period\": " + dice.time(period, period));
  add("jitter", dice.pick({"0", dice.time(0, period - 1)}));
  add_word("phase", {"random", "aligned"});
  text += "}";
  add("links", "{\"loss\": " +
                   dice.pick({"0", "0", "0.1", "0.3", "0.3", "0.7", "1", R"({"mean": 0.3, "burst_length": 4})",
                              R"({"mean": 0.3, "burst_length": "20ms"})"}));
  if (queues) {
    add("capacity", dice.pick({"2", "2", "5"}));
    add_word("order", {"fifo", "any", "newest"});
  }
  if (dice.between(0, 5) == 0) add("duplication", dice.pick({"0.2", "1"}));
  if (dice.between(0, 7) == 0) add("corruption", dice.pick({"0.01", "0.3"}));
  if (dice.between(0, 3) == 0) {
    const std::string trace =
        fmt::format(R"("trace": {{"file": "trace-{}.csv", "loop": {}, "offset": {}}})", dice.unit(),
                    dice.pick({"true", "false"}), dice.pick({"0", R"("random")", R"("7ms")"}));
    add("overrides",
        R"([{"between": [1, 2], )" +
            dice.pick({trace, R"("loss": 0.6, "when_busy": "drop")", "\"delay\": " + random_delay(dice)}) +
            "}]");
  }
  add("delay", random_delay(dice));
  add_word("when_busy", {"defer", "drop"});
  Json scenario = Json::parse(text + "}}");
  if (scenario.contains("device") && dice.between(0, 1) == 0)
    scenario["device"]["overrides"] = random_overrides(dice, /*with_all_keys=*/false);
  return scenario.dump();
}

std::string random_changing_scenario(std::uint64_t seed) {
  Json scenario = Json::parse(random_scenario(seed));
  Dice dice(seed);
  const auto pick = [&](const std::vector<std::string>& choices) { return Json::parse(dice.pick(choices)); };
  if (dice.between(0, 4) > 0) {
    scenario["algorithm"] = dice.pick(
        {"baton", "baton", "baton", "colouring", "independent-set", "matching", "bfs-tree", "unison"});
    scenario["timeout"] = pick({dice.time(1, 60), dice.time(40, 200)});
    if (scenario["algorithm"] == "baton") scenario["parameters"]["watchers"] = dice.between(1, 2);
  }
  scenario["faults"] = pick({"[]", random_faults(dice), random_faults(dice)});
  for (Json& fault : scenario["faults"]) {
    if (fault.contains("restart") && dice.between(0, 1) == 0) fault["restart"] = "blank";
  }
  if (dice.between(0, 3) == 0)
    scenario["faults"].push_back({{"kind", "join"}, {"at", pick({dice.time(1, 200)})}, {"nodes", {1}}});
  scenario["device"] = pick({"null", random_device(dice), random_device(dice)});
  if (scenario["device"].is_null()) return scenario.dump();
  scenario["device"]["quiet_waking"] = dice.between(0, 3) > 0;
  const std::string steps = fmt::format(R"([{{"from": {}, "power": "2W"}}, {{"from": {}, "power": "0.1W"}}])",
                                        dice.time(0, 100), dice.time(101, 400));
  scenario["device"]["harvest"] = pick({"null", R"("0.5W")", R"("2W")", steps});
  if (dice.between(0, 3) == 0) scenario["device"]["harvest"] = Json::parse(random_harvest(dice));
  if (dice.between(0, 1) == 0) scenario["device"]["overrides"] = random_overrides(dice, /*with_all_keys=*/true);
  return scenario.dump();
}

std::string random_radio_scenario(std::uint64_t seed) {
  Json scenario = Json::parse(seed % 3 == 0 ? random_scenario(seed) : random_changing_scenario(seed));
  Dice dice(seed);
  const auto pick = [&](const std::vector<std::string>& choices) { return Json::parse(dice.pick(choices)); };
  scenario["clock_drift"] = pick({"0", "0.01", "0.3"});
  scenario["backoff"] = pick({"0", "0", dice.time(1, 12)});
  if (dice.between(0, 3) == 0) return scenario.dump();
  const bool senses = dice.between(0, 1) == 0;
  scenario["radio"] = {{"airtime", pick({dice.time(1, 3)})},
                       {"access", senses ? "csma" : "aloha"},
                       {"backoff", pick({dice.time(1, 20), senses ? "null" : "0"})}};
  scenario["radio"].update({{"turnaround", pick({dice.time(0, 2)})},
                            {"max_backoff", pick({"0", "null"})},
                            {"attempts", pick({"1", "2", "null", R"("unlimited")"})}});
  Json& links = scenario["links"];
  for (const char* key : {"delay", "capacity", "order", "duplication"}) links.erase(key);
  links["overrides"] = pick({"null", R"([{"from": 0, "to": 1, "loss": 0.5}])"});
  if (scenario["start"].is_object()) scenario["start"].erase("messages");
  if (!scenario.contains("script")) return scenario.dump();
  for (Json& send : scenario["script"]["sends"]) {
    for (const char* key : {"delay", "lost"}) send.erase(key);
  }
  return scenario.dump();
}

/// In half of the scenarios, whole zones fail and every link is jammed.
static std::string with_shared_failures(Json scenario, Dice& dice) {
  if (dice.between(0, 1) == 0) return scenario.dump();
  for (const char* what :
       {R"("kind": "crash", "nodes": {"zone": "random"})", R"("kind": "outage", "between": "all")"}) {
    const std::string interval = dice.time(50, 400);
    scenario["faults"].push_back(Json::parse(
        fmt::format(R"({{{}, "mean_interval": {}, "for": {}}})", what, interval, dice.time(1, 60))));
  }
  return scenario.dump();
}

std::string random_zoned_scenario(std::uint64_t seed) {
  Json scenario = Json::parse(
      std::array{random_scenario, random_changing_scenario, random_radio_scenario}.at(seed % 3)(seed));
  Dice dice(seed);
  const std::uint64_t nodes = scenario["nodes"];
  for (std::uint64_t zone = dice.between(1, 4); zone > 0; --zone) {
    std::set<std::uint64_t> members;
    for (std::uint64_t tries = dice.between(1, 2 * nodes); tries > 0; --tries)
      members.insert(dice.between(0, nodes - 1));
    scenario["zones"].push_back({{"name", std::to_string(zone)}, {"nodes", members}});
  }
  if (dice.between(0, 4) == 0) scenario["zones"] = "neighbourhoods";
  if (dice.between(0, 2) == 0) return with_shared_failures(scenario, dice);
  scenario["algorithm"] = "rota";
  scenario["parameters"] = {{"watchers", dice.between(1, 3)}};
  if (scenario.value("device", Json()).is_object())
    scenario["device"]["read_every"] = Json::parse(dice.time(1, 40));
  return with_shared_failures(scenario, dice);
}

std::uint64_t cases(std::uint64_t quick) {
  const char* asked = std::getenv("GAPSIM_CASES");  // NOLINT(concurrency-mt-unsafe)
  return asked == nullptr ? quick : std::stoull(asked);
}

std::string row_of(Time from, const Counts& counts) {
  return fmt::format("{}: {} {} {} {} {} {}\n", from.count(), counts.holders, counts.tokens,
                     counts.true_holders, counts.stale_caches, counts.unsafe, counts.seem_unsafe);
}

void Log::on_counts(Time from, const Counts& counts) { counts_text += row_of(from, counts); }
void Log::on_gap(const Gap& gap) { gaps.push_back(gap); }

}  // namespace gapsim::test
