// The library, through its public headers alone.

#include <gapsim/gapsim.hpp>

#include <algorithm>
#include <cmath>
#include <future>
#include <random>
#include <set>

#include "catch.hpp"

namespace gapsim::api {
namespace {

using namespace std::chrono_literals;

const std::filesystem::path scenarios = GAPSIM_ROOT "/scenarios";

Algorithm k_state() {
  return {.name = "k-state",
          .reads_right = false,
          .variables = {{"x", [](std::uint32_t /*id*/, Ring ring) { return ring.k; }}},
          .rules = {{"pass", [](const View& view) { return (view.id == 0) == (view.self == view.left); },
                     [](const View& view) {
                       return view.id == 0 ? Values{(view.left[0] + 1) % view.ring.k} : view.left;
                     },
                     true}}};
}

template <class Work>
std::string complaint_of(const Work& work) {
  try {
    work();
  } catch (const BadInput& error) {
    return error.what();
  }
  return "no complaint";
}

TEST_CASE("the library runs a case worked by hand, and tells its observer") {
  // Nothing moves until node 2's first tick, at 50 ms, reaches node 0. Each turn is then 20 ms held and 10 ms
  // in flight.
  const Scenario scenario = Scenario(k_state(), 3, 130ms).with("hold", "20ms").with("timer.phase", "aligned");
  std::vector<std::pair<Time, std::uint32_t>> moves;
  std::vector<Gap> gaps;
  const Summary summary = run(scenario, {[&](const Change& change) {
                                           if (!change.rule) return;
                                           CHECK(change.view.self == Values{1});
                                           CHECK(change.tokens.empty());
                                           moves.emplace_back(change.time, change.view.id);
                                         },
                                         [&](const Gap& gap) { gaps.push_back(gap); }});
  CHECK(moves == decltype(moves){{80ms, 0}, {110ms, 1}});
  REQUIRE(gaps.size() == 2);
  CHECK(std::tuple(gaps[1].from, gaps[1].to, gaps[1].last_holder, gaps[1].next_holder, gaps[1].cause) ==
        std::tuple(110ms, 120ms, 1U, 2U, "token in flight"));
  CHECK(summary.verdict == Verdict::violated);
  CHECK(std::tuple(summary.gap_count, summary.gap_time, summary.longest_gap) == std::tuple(2U, 20ms, 10ms));
  CHECK(summary.holder_time.at(1) == 110ms);
}

TEST_CASE("one ring, built in, in Lua and in C++, gives one result on many threads at once", "[threads]") {
  const Scenario built_in =
      Scenario::load(scenarios / "camera-ring.json").with("algorithm", "dijkstra-k").with("duration", "20s");
  const std::string expected = run(built_in).json;
  const std::uint64_t steps = check(built_in, {.model = Model::state_reading}).worst_case_steps.value();
  CHECK(steps == 24);

  const std::array forms{built_in, built_in.with("algorithm", "k-state.lua"), built_in.with(k_state())};
  std::vector<std::future<bool>> threads;
  for (std::size_t i = 0; i < 3 * forms.size(); ++i) {
    threads.push_back(std::async(std::launch::async, [&, &form = forms.at(i % forms.size())] {
      return run(form).json == expected && run(form.with("seed", "2")).json != expected &&
             check(form, {.model = Model::state_reading}).worst_case_steps == steps;
    }));
  }
  for (auto& thread : threads) CHECK(thread.get());
}

TEST_CASE("a check prints a command only if the command line knows the algorithm") {
  const auto text = [](const Scenario& scenario) {
    return check(scenario, {.model = Model::state_reading}).text;
  };
  const std::string script = (scenarios / "k-state.lua").string();
  CHECK(text(Scenario("dijkstra-k", 3, 1s)).find("gapsim trace dijkstra-k") != std::string::npos);
  CHECK(text(Scenario(script, 3, 1s)).find(script) != std::string::npos);
  const std::string own = text(Scenario(k_state(), 3, 1s));
  CHECK(own.find("gapsim trace") == std::string::npos);
  CHECK(own.find("  schedule  ") != std::string::npos);
}

TEST_CASE("the library's counterexamples replay") {
  for (const Scenario& scenario : {Scenario("ssrmin", 3, 1s), Scenario(k_state(), 3, 1s),
                                   Scenario((scenarios / "ssrmin.lua").string(), 3, 1s)}) {
    const CheckResult result = check(scenario);
    CHECK_FALSE(result.holds);
    CHECK(run(result.counterexample.value()).gap_count == 1);
  }
  const Scenario fresh("ssrmin-fresh", 3, 1s);
  CHECK(check(fresh, {.with_hold = true}).states == 423'360);
  CHECK_THROWS_AS(check(fresh, {.max_memory = 1000}), Inconclusive);
}

TEST_CASE("a scenario and its copies outlive their files") {
  const auto script =
      std::filesystem::temp_directory_path() / (std::to_string(std::random_device()()) + ".lua");
  copy_file(scenarios / "k-state.lua", script);
  const Scenario scenario(script.string(), 3, 1s);
  remove(script);
  CHECK(run(scenario.with("seed", "1")).fingerprint == run(Scenario("dijkstra-k", 3, 1s)).fingerprint);
  CHECK(run(check(scenario).counterexample.value()).gap_count == 1);
}

TEST_CASE("the library throws on bad input, and names the cause") {
  const auto check_complaint = [](const char* words, const auto& work) {
    const std::string complaint = complaint_of(work);
    INFO(complaint);
    CHECK(complaint.find(words) != std::string::npos);
  };
  check_complaint("nodes: found 2", [] { return Scenario("ssrmin", 2, 1s); });
  check_complaint("duration", [] { return Scenario("ssrmin", 3, -1s); });
  check_complaint("line 1, column 2", [] { return Scenario::parse("{,"); });
  check_complaint("cannot be read", [] { return Scenario::load("absent.json"); });
  check_complaint("did you mean \"loss\"", [] { return Scenario("ssrmin", 3, 1s).with("links.los", "0"); });
  check_complaint("only SimGrid", [] { return run(Scenario::load(scenarios / "wired-ring.json")); });
  check_complaint("variables: found 0", [] { return Scenario(Algorithm{.name = "empty"}, 3, 1s); });

  Algorithm broken = k_state();
  broken.rules[0].action = nullptr;
  check_complaint("rule pass has no action", [&] { return Scenario(broken, 3, 1s); });
  broken.rules[0].action = [](const View& /*view*/) { return Values{9}; };
  check_complaint("rule pass gave node 0 the state \"9\"", [&] { return run(Scenario(broken, 3, 1s)); });
  broken.rules[0].action = [](const View& view) { return Values{view.right.at(0)}; };
  CHECK_THROWS_AS(run(Scenario(broken, 3, 1s)), std::out_of_range);
}

TEST_CASE("an algorithm for graphs gives the built-in's result") {
  const auto covered = [](const View& seen) {
    return std::ranges::any_of(seen.neighbours, [](const Neighbour& other) { return other.values[0] == 1; });
  };
  const Algorithm independent{
      .name = "independent",

      .variables = {{"in", [](std::uint32_t /*id*/,
                              const Network& net) { return std::lround(net.parameters.at("values")); }}},
      .rules = {{"join", [&](const View& seen) { return seen.self[0] == 0 && !covered(seen); },
                 [](const View& /*seen*/) { return Values{1}; }},
                {"leave", [&](const View& seen) { return seen.self[0] == 1 && covered(seen); },
                 [](const View& /*seen*/) { return Values{0}; }}},
      .reads_neighbours = true,
      .silent = true,
      .parameters = {{"values", 2}},
      .safe = [&](const View& seen) { return seen.self[0] == 1 || covered(seen); }};
  const Scenario own = Scenario(independent, 6, 1s).with("topology", "grid").with("start", "random");
  const Scenario built_in = Scenario::parse(
      R"({"algorithm": "independent-set", "topology": "grid", "nodes": 6, "start": "random", "duration": "1s"})");
  CHECK(run(own).json == run(built_in).json);
  CHECK(check(own, {.model = Model::state_reading, .daemon = Daemon::central}).worst_case_steps == 7);
  CHECK(check(own.with("parameters.values", "3"), {.model = Model::state_reading}).states == 729);
  CHECK(run(built_in.with(independent)).fingerprint == run(own).fingerprint);

  std::set<std::size_t> degrees;
  run(built_in, {.on_change = [&](const Change& change) { degrees.insert(change.view.neighbours.size()); }});
  CHECK(degrees == std::set<std::size_t>{2, 3});
}

TEST_CASE("a rule with a coin gives the built-in's result, and the library asks every kind of question") {
  using Outcomes = std::vector<Outcome>;
  const auto token = [](const View& seen) { return seen.self == seen.left; };
  const Algorithm herman{.name = "herman",
                         .reads_right = false,
                         .variables = {{"x", [](std::uint32_t /*id*/, const Network& /*net*/) { return 2; }}},
                         .rules = {{.name = "toss",
                                    .guard = token,
                                    .outcomes =
                                        [](const View& /*seen*/) {
                                          return Outcomes{{0.5, {0}}, {0.5, {1}}};
                                        }},
                                   {"copy", std::not_fn(token), [](const View& seen) { return seen.left; }}},
                         .tokens = {{"T", token}},
                         .start = [](std::uint32_t id, const Network& /*net*/) { return Values{id % 2}; }};
  const Scenario built_in("herman", 5, 1s);
  CHECK(run(built_in.with(herman)).fingerprint == run(built_in).fingerprint);
  CHECK(check(built_in, {.model = Model::state_reading, .daemon = Daemon::synchronous})
            .worst_expected_steps.value() == Approx(3.2));

  const CheckResult loop = check(Scenario("dijkstra-k", 3, 1s), {.any_start = true});
  CHECK((loop.probability_one == true && loop.convergence == false));
  CHECK_FALSE(run(loop.counterexample.value()).stabilized_at);
  CHECK_FALSE(check(Scenario("ssrmin-fresh", 3, 1s), {.capacity = 2, .order = Order::any}).holds);
  CHECK(check(Scenario("dijkstra-k", 4, 1s), {.model = Model::state_reading, .faults = 1}).worst_case_steps ==
        12);
}

/// Each node lists the ports that lead from it to node 0.
Algorithm ways_home() {
  const auto wanted = [](const View& seen) {
    if (seen.id == 0) return seen.network->with_list({0, 0}, 1, {});
    List ports = seen.network->list(seen.neighbours.front().values, 1);
    ports.insert(ports.begin(), 1);
    ports.resize(std::min<std::size_t>(ports.size(), seen.ring.n - 1));
    return seen.network->with_list({1, 0}, 1, ports);
  };
  const auto hops = [](const std::vector<Values>& states, const Network& net) {
    return static_cast<double>(net.list(states.back(), 1).size());
  };
  const auto first_weight = [](const std::vector<Values>& /*states*/, const Network& net) {
    return net.weights.at(0).at(0);
  };
  return {
      .name = "ways-home",
      .variables = {{.name = "role", .values = {"root", "leaf"}},
                    {.name = "way",
                     .size = [](std::uint32_t /*id*/, const Network& /*net*/) { return 2; },
                     .longest = [](std::uint32_t /*id*/, const Network& net) { return net.n - 1; }}},
      .rules = {{"repair", [=](const View& seen) { return seen.self != wanted(seen); }, wanted}},
      .reads_neighbours = true,
      .silent = true,
      .correct = [=](const std::vector<Values>& states, const Network& net) { return hops(states, net) == 2; },
      .measures = {{"hops", hops}, {"weight", first_weight}}};
}

TEST_CASE("the library has named values, lists, weights, a specification and measures") {
  const Scenario line = Scenario(ways_home(), 3, 5s).with("topology", R"({"edges": [[0, 1, 2.5], [1, 2]]})");
  const Summary summary = run(line.with("start", "random"));
  CHECK(summary.correct == true);
  CHECK(summary.measures == std::map<std::string, double>{{"hops", 2}, {"weight", 2.5}});

  const CheckResult found = check(line, {.model = Model::state_reading, .daemon = Daemon::locally_central});
  // Node 0 moves once and the others twice. After one round, all that node 2 reads of node 1 is final.
  CHECK((found.holds && found.worst_case_moves == 5 && found.worst_case_rounds == 2));
  CHECK(found.text.find("root.[0] root.[] root.[]") != std::string::npos);
  CHECK_FALSE(check(line.with("topology", "complete"), {.model = Model::state_reading}).holds);
}

TEST_CASE("the library checks time-outs and crashes, by moves and by walks") {
  const Scenario rota("rota", 3, 1s);
  const CheckResult bounded = check(rota, {.with_hold = true, .crashes = 1, .moves = 2});
  CHECK((bounded.holds && bounded.moves_covered == 2));
  CHECK(bounded.json.find(R"("timeouts": "any")") != std::string::npos);
  const CheckResult walked = check(rota, {.crashes = 1, .random = true, .walks = 5});
  CHECK((!walked.holds && walked.undecided && walked.walks == 5 && walked.events > 0));
  const CheckResult broken =
      check(rota, {.timeouts = Timeouts::accurate, .crashes = 2, .restart = Restart::never});
  CHECK(run(broken.counterexample.value()).gap_time > 0ms);
  CHECK(complaint_of([&] { return check(rota, {.walks = 5}); }).starts_with("walks:"));
}

TEST_CASE("the library has conditions that recur, and rules with priority") {
  Algorithm mine = k_state();
  mine.max_holders = 0;
  mine.recurs = {{"zero", [](const View& view) { return view.self[0] == 0; }},
                 {"first", [](const View& view) { return view.id == 0; }}};
  for (const Model model : {Model::state_reading, Model::message_passing}) {
    CHECK(check(Scenario(mine, 3, 1s), {.model = model}).recurs ==
          std::map<std::string, bool>{{"zero", true}, {"first", false}});
  }
  mine = k_state();
  mine.rules.push_back({"stay", mine.rules[0].guard, [](const View& view) { return view.self; }});
  CHECK_FALSE(check(Scenario(mine, 3, 1s), {.model = Model::state_reading}).holds);
  mine.priority = true;
  CHECK(check(Scenario(mine, 3, 1s), {.model = Model::state_reading}).holds);
}

TEST_CASE("the library checks under a fair daemon, and with read/write atomicity") {
  const Scenario twin("dijkstra-k-twin", 3, 1s);
  CHECK(check(twin, {.model = Model::state_reading, .fair = true}).text.find("weakly fair") !=
        std::string::npos);
  const Scenario ring("dijkstra-k", 3, 1s);
  CHECK(check(ring.with("k", "4"), {.model = Model::read_write}).convergence == false);
  const CheckResult settles = check(ring.with("k", "5"), {.model = Model::read_write});
  CHECK(settles.convergence == true);
  CHECK(settles.holds_once_settled == false);
  CHECK(settles.network == "a ring of 3 nodes");
}

}  // namespace
}  // namespace gapsim::api
