#include "scenario/read_scenario.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "laws/claims.hpp"
#include "scenario/sections.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

using namespace std::chrono_literals;

/// False if the rest cannot be understood.
bool read_version(const Field& field) {
  const auto version = field.whole({1, largest_seed}, format_version);
  if (version <= format_version) return true;
  field.refuse(fmt::format("format {} is from a newer gapsim; this one reads up to format {}", *version,
                           format_version));
  return false;
}

TimerLaw read_timer(const Field& field) {
  const Time period = field["period"].duration(positive_duration, 50ms).value_or(longest_time);
  const Time jitter = field["jitter"].duration(any_duration, 0ms).value_or(0ms);
  if (jitter >= period) field["jitter"].expect("a duration below the period of " + format_duration(period));
  return {period, jitter, field["phase"].choice<Phase>({"random", "aligned"})};
}

TimedScenario read_transform(const Field& root, Instance instance) {
  TimedScenario scenario{std::move(instance)};
  scenario.duration = root["duration"].duration(positive_duration).value_or(longest_time);

  const DefaultPeriods periods = scenario.algorithm ? scenario.algorithm->declared().periods : DefaultPeriods();
  const Time period = periods.hold > 0 ? read_timer(root["timer"]).period : 0ms;
  scenario.hold =
      root["hold"].duration(any_duration, std::min(periods.hold * period, longest_time)).value_or(0ms);
  scenario.send = root["send"].choice<SendPolicy>({"on-update", "on-receipt", "scripted"});
  scenario.timer = read_timer(root["timer"]);
  scenario.platform = read_platform(root["platform"], scenario.algorithm.get(), scenario.duration);
  scenario.radio = read_radio(root["radio"]);
  scenario.clock_drift = read_clock_drift(root["clock_drift"]);
  if (root["backoff"].given()) scenario.backoff = root["backoff"].duration(any_duration).value_or(0ms);
  read_links(root["links"], scenario);
  scenario.faults = read_faults(root["faults"], scenario.algorithm.get(), scenario.duration);
  scenario.device = read_device(root["device"], scenario);
  if (has_fault_after_winter(scenario))
    root["faults"].warn(
        "a permanent fault comes after the darkest month has begun, so the next winter may be worse than this "
        "run shows");
  scenario.timeout = read_timeout(root, scenario);
  if (root["stop"].given() && root["stop"].choice<bool>({"duration", "stabilized"}))
    scenario.limit = scenario.duration;
  if (scenario.limit && !scenario.faults.empty())
    root["stop"].warn("the run ends when it first stabilizes, and no fault after that happens");
  if (scenario.platform && root["script"].given())
    root["script"].refuse("a script sets delays, so it cannot run on a platform");
  scenario.listed = read_event_list(root["script"], scenario);
  check_start(root, scenario);
  check_radio(root, scenario);
  check_timer(root["timer"]["period"], scenario);
  if (std::ranges::any_of(scenario.listed.events,
                          [&](const TimedEvent& event) { return event.at >= scenario.duration; }))
    root["script"].warn("some of it comes after the end of the run");
  if (scenario.send == SendPolicy::scripted && !root["script"].given())
    root["script"].expect("the sends, since send is scripted");
  return scenario;
}

Adversary read_adversary(const Field& root, const StartLaw& start) {
  constexpr std::uint64_t default_max_steps = 100'000'000;
  if (!start.caches.empty() || start.random_messages || !start.messages.empty()) {
    root["start"].refuse("the state-reading model has no caches and no messages");
  }
  return {static_cast<Daemon>(root["daemon"].choice(daemon_names, 0).value_or(0)),
          static_cast<Pick>(root["pick"].choice(pick_names, 0).value_or(0)),
          root["max_steps"].whole({1, largest_seed}, default_max_steps).value_or(1)};
}

/// Says so if a key belongs to the other model, rather than calling it unknown.
void refuse_keys(const Field& root, std::initializer_list<const char*> keys, std::string_view model) {
  for (const char* key : keys) {
    if (root[key].given()) root[key].refuse(fmt::format(R"(applies only with "model": "{}")", model));
  }
}

Scenario read_keys(const Field& root, const AlgorithmMaker& own) {
  Instance instance{.name = root["name"].text("").value_or("")};
  std::ignore = root["description"].text("");
  const bool state_reading = root["model"].choice<bool>({"cst", "state-reading"});
  instance.algorithm = read_algorithm(root, own);
  if (instance.algorithm) check_zones(root["zones"], *instance.algorithm);
  instance.seed = root["seed"].whole({0, largest_seed}, 1).value_or(1);
  instance.start = read_start(root["start"], instance.algorithm.get());
  Scenario scenario;
  if (state_reading) {
    scenario = SteppedScenario{instance, read_adversary(root, instance.start)};
    refuse_keys(root,
                {"duration", "hold", "send", "timer", "links", "script", "faults", "platform", "device",
                 "timeout", "radio", "clock_drift", "backoff", "stop"},
                "cst");
  } else {
    scenario = read_transform(root, std::move(instance));
    refuse_keys(root, {"daemon", "pick", "max_steps"}, "state-reading");
  }
  for (const char* for_others : {"sweep", "$schema"}) std::ignore = root[for_others];
  return scenario;
}

}  // namespace

std::string_view version() { return GAPSIM_VERSION; }

bool has_sweep(const Document& document) { return Reading(document).root()["sweep"].given(); }

CheckedScenario read_scenario(const Document& document, const AlgorithmMaker& own) {
  Reading reading(document);
  const Field root = reading.root();
  Scenario scenario;
  if (read_version(root["format_version"])) {
    scenario = read_keys(root, own);
  } else {
    root.skip_rest();
  }
  return {std::move(scenario),   reading.finish(),  reading.warnings(),
          reading.attachments(), reading.renamed(), reading.kept_digests()};
}

Scenario read_resolved(const Document& document) {
  Reading reading(document, Reading::Resolve::no);
  std::ignore = read_version(reading.root()["format_version"]);
  Scenario scenario = read_keys(reading.root(), {});
  reading.finish();
  return scenario;
}

Replay read_log(const Document& trace, const Input& file) {
  Reading reading(trace, Reading::Resolve::no);
  std::ignore = read_playback(reading.root());
  const LogOptions options = read_log_options(reading.root());
  reading.finish();
  return read_replay(file.text, file.path.string(), options);
}

Weather read_weather(const Document& harvest, const Input& file) {
  Reading reading(harvest, Reading::Resolve::no);
  const LogOptions options = read_weather_options(reading.root());
  reading.finish();
  return read_weather(file.text, file.path.string(), options);
}

ReadNetwork read_network(const Document& topology, const Input& file) {
  Reading reading(topology, Reading::Resolve::no);
  const NetworkOptions options = read_network_options(reading.root());
  const Field tour = reading.root()["tour"];
  const Field numbering = reading.root()["numbering"];
  reading.finish();
  ReadNetwork network = read_network(file.text, file.path.string(), options, "");
  network.site.description = printable(original_name(file.path.filename().string()));
  number_nodes(numbering, network);
  network.site.set_tour(read_tour(tour, network.site));
  reading.finish();
  return network;
}

CheckedScenario read_instance(Json keys, std::string origin, Path folder) {
  keys["model"] = "state-reading";
  return read_scenario(Document(compact(keys), std::move(origin), std::move(folder)));
}

Json instance_keys(const CheckedScenario& checked) {
  Json keys;
  for (const char* key : {"algorithm", "nodes", "k", "topology", "parameters", "zones"}) {
    if (checked.resolved->contains(key)) keys[key] = checked.resolved->at(key);
  }
  if (keys.contains("topology") &&
      (keys["topology"].contains("degree") || keys["topology"].value("shuffle", false)))
    keys["topology"].emplace("seed", checked.instance().seed);
  return keys;
}

}  // namespace gapsim
