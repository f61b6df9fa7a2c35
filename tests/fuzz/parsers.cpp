// libFuzzer's way into the parsers. GAPSIM_FUZZ names one. Each may refuse its input with BadInput and in no
// other way, and what it accepts must survive being written and read again.

#include <nlohmann/json.hpp>

#include <cstdlib>
#include <map>

#include "algorithms/catalogue.hpp"
#include "laws/step.hpp"
#include "networks/networks.hpp"
#include "quantities/quantities.hpp"
#include "scenario/read_scenario.hpp"
#include "sweep/plan.hpp"
#include "system/errors.hpp"
#include "weather/weather.hpp"

namespace gapsim {
namespace {

void require(bool sound) {
  if (!sound) std::abort();
}

void fuzz_document(const Document& document) {
  if (has_sweep(document)) {
    int cells = 0;
    read_plan(document, [&](const Scenario& /*cell*/) {
      if (++cells > 8) throw Interrupted();  // The rest of a large grid would teach the fuzzer nothing.
    });
  }
  const CheckedScenario checked = read_scenario(document);
  if (!checked.attachments.empty()) return;
  try {
    require(*read_scenario(Document(pretty(*checked.resolved), "resolved", {})).resolved == *checked.resolved);
  } catch (const BadInput& error) {
    throw std::logic_error(error.what());
  }
}

void fuzz_scenario(const std::string& text) { fuzz_document(Document(text, "fuzz", {})); }

void fuzz_set(const std::string& text) {
  fuzz_document(Document(R"({"algorithm": "ssrmin", "nodes": 3, "duration": "1s", "start": "random",
                             "links": {"loss": 0.1, "delay": "5ms"},
                             "faults": [{"at": "1ms", "kind": "crash", "nodes": [1]}]})",
                         "fuzz", {})
                    .with(text));
}

void fuzz_quantity(const std::string& text) {
  if (const std::optional<Time> time = parse_duration(text); time && *time <= longest_time)
    require(parse_duration(format_duration(*time)) == time);
  if (const std::optional<double> share = parse_share(text)) require(std::isfinite(*share));
  std::ignore = parse_size(text);
}

void fuzz_states(const std::string& text) {
  const BuiltIn& built_in = built_ins()[text.size() % built_ins().size()];
  Setting setting{3, 12};
  setting.parameters = built_in.defaults();
  const auto algorithm = built_in.make(setting);
  const Configuration states = parse_configuration(*algorithm, text);
  require(parse_configuration(*algorithm, format_configuration(*algorithm, states)) == states);
}

void fuzz_schedule(const std::string& text) {
  const std::string written = format_schedule(parse_schedule(text));
  require(format_schedule(parse_schedule(written)) == written);
}

void fuzz_trace(const std::string& text) {
  const Replay replay = read_replay(text, "fuzz", {.per_link = text.size() % 8 == 0});
  require(replay.totals.loss >= 0 && replay.totals.loss <= 1);
  for (const auto& [ends, rows] : replay.rows->by_ends) {
    require(rows.front().from == Time{} && std::ranges::is_sorted(rows, {}, &TraceRow::from));
    for (const TraceRow& row : rows) require(row.delay > Time{} && row.delay <= longest_time);
  }
}

void fuzz_network(const std::string& text) {
  const std::optional<double> range = text.size() % 4 == 0 ? std::optional(30.0) : std::nullopt;
  const Topology topology = read_network(text, "fuzz", {range}, "").site.graph;
  for (NodeId id = 0; id < topology.size(); ++id) {
    require(topology.degree(id) > 0);
    topology.for_each_port(id, [&](Port port) { require(topology.neighbour(id, port) != id); });
  }
}

void fuzz_weather(const std::string& text) {
  const Weather weather = read_weather(text, "fuzz", {});
  require(weather.rows.front().from == Time{} && weather.rows.back().from < weather.length);
  require(std::ranges::is_sorted(weather.rows, {}, &Harvest::Step::from));
  const Weather::Day best = weather.start_of_best_month();
  require(weather.place_of(best) >= Time{} && weather.place_of(best) < weather.length);
}

}  // namespace
}  // namespace gapsim

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace gapsim;
  static const auto parse =
      std::map<std::string, void (*)(const std::string&)>{
          {"scenario", fuzz_scenario}, {"set", fuzz_set},           {"quantity", fuzz_quantity},
          {"states", fuzz_states},     {"schedule", fuzz_schedule}, {"trace", fuzz_trace},
          {"network", fuzz_network},   {"weather", fuzz_weather},
      }
          .at(std::getenv("GAPSIM_FUZZ"));  // NOLINT(concurrency-mt-unsafe)
  try {
    parse({data, size});
  } catch (const BadInput&) {
    return 0;
  } catch (const Interrupted&) {
    return 0;
  }
  return 0;
}
