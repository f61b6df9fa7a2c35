#include "cli/arguments.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/terminal.hpp"
#include "lua/arithmetic.hpp"
#include "quantities/quantities.hpp"
#include "system/errors.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {

Document ScenarioArguments::open() const {
  Document document = Document::open(path);
  for (const std::string& assignment : sets) document = document.with(assignment);
  return document;
}

std::vector<Option> InstanceArguments::options_with(std::initializer_list<Option> more) {
  std::vector<Option> options{
      {"ALGORITHM", "", &algorithm,
       "One that `gapsim algorithms` lists, a .lua file, or a .json scenario that gives it and its network"},
      {"--nodes", "N", &nodes,
       "How many nodes, unless --topology fixes that. `check` also takes a range: 3..5"},
      {"--topology", "T", &topology,
       "ring (default), line, star, complete, tree, grid, random, geometric, a file, or a JSON object. `check` "
       "also takes all"},
      {"--k", "K", &k, "The range of x, which may be arithmetic in n, such as 2n-1 (default: n+1)"},
      {"--zones", "ZONES", &zones, "neighbourhoods, or JSON as for a scenario's `zones`"},
      {"--parameter", "NAME=VALUE", &parameters,
       "Set a parameter, which may be arithmetic in n too; may repeat"},
      {"--set", "KEY=VALUE", &sets,
       "Give the topology a key, such as topology.range=30, or a scenario any key; may repeat"}};
  options.insert(options.end(), more);
  return options;
}

CheckedScenario InstanceArguments::load(Seed seed) const {
  CheckedScenario checked = load_quietly(seed);
  warn_all(checked.warnings);
  return checked;
}

void InstanceArguments::open() {
  const bool is_file = !lower_case(algorithm).ends_with(".lua") && Path(algorithm).has_extension();
  if (algorithm != "-" && !is_file) return;
  scenario = ScenarioArguments{algorithm, std::exchange(sets, {})}.open();
  // The other keys are read too, so that one that is misspelt is not passed over.
  const Json& json = scenario->json();
  const bool lacks_duration = !json.contains("duration") && json.value("model", Json()) != "state-reading";
  Document whole = lacks_duration ? scenario->with("duration", "1s", "the check") : *scenario;
  const bool lacks_size = !json.contains("nodes") && nodes;
  if (lacks_size) whole = whole.with("nodes", json_or_text(nodes->substr(0, nodes->find(".."))), "--nodes");
  const CheckedScenario checked = read_scenario(whole);
  if (!checked.is_timed()) return;
  const TimedScenario& timed = checked.timed();
  delays_rules = timed.hold > Time{} || timed.backoff > Time{};
  has_timeout = timed.timeout.has_value();
}

CheckedScenario InstanceArguments::load_quietly(Seed seed) const {
  if (!scenario && !nodes && !topology) throw BadInput("--nodes is required, unless --topology fixes the size");
  const auto has_n = [](std::string_view text) {
    return value_in_n(text.substr(text.find('=') + 1), 1).has_value();
  };
  if (!has_n(k.value_or("")) && std::ranges::none_of(parameters, has_n)) return load_for(seed, std::nullopt);
  const std::optional<NodeId> given = exact_number<NodeId>(nodes.value_or(""));
  return load_for(seed, given ? *given : load_for(seed, std::nullopt).algorithm().real_nodes());
}

CheckedScenario InstanceArguments::load_for(Seed seed, std::optional<double> n) const {
  Json keys = scenario ? Json::object() : Json{{"algorithm", algorithm}, {"k", "auto"}, {"seed", seed}};
  for (const char* key :
       {"format_version", "algorithm", "nodes", "k", "topology", "parameters", "zones", "seed"}) {
    if (scenario && scenario->json().contains(key)) keys[key] = scenario->json()[key];
  }
  if (nodes) keys["nodes"] = json_or_text(*nodes);
  if (topology) keys["topology"] = json_or_text(*topology);
  if (zones) keys["zones"] = json_or_text(*zones);
  const auto set_number = [&](Json& parent, const std::string& key, std::string_view text) {
    const std::optional<double> value = value_in_n(text, n.value_or(1));
    if (!value || !std::isfinite(*value)) {
      parent[key] = json_or_text(text);
    } else if (n) {
      parent[key] = json_or_text(fmt::format("{}", *value));
    }
  };
  if (k) set_number(keys, "k", *k);
  for (const std::string_view assignment : parameters) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
      throw BadInput(fmt::format("--parameter {}: expected NAME=VALUE, such as bias=0.3", assignment));
    set_number(keys["parameters"], std::string(trimmed(assignment.substr(0, equals))),
               assignment.substr(equals + 1));
  }
  Document document(compact(keys), "", "");
  for (const std::string& assignment : sets) {
    if (!assignment.starts_with("topology."))
      throw BadInput(
          fmt::format("--set {}: expected a key of the topology, such as topology.range=30", assignment));
    document = document.with(assignment);
  }
  return read_instance(document.json(), scenario ? algorithm : "", scenario ? scenario->folder() : "");
}

Plan load_plan(const Document& document, const std::function<void(const Scenario&)>& check) {
  Plan plan = read_plan(document, check);
  warn_all(plan.warnings);
  for (const auto& [axis, place] : plan.settings(0)) {
    if (document.was_set(axis->key))
      warn(fmt::format("{0}: the sweep varies it, so --set has no effect; set sweep.vary.{0} to a list",
                       printable(axis->key)));
  }
  return plan;
}

Daemon daemon_argument(const std::optional<std::string>& text, Daemon fallback) {
  return text ? static_cast<Daemon>(choice_argument("--daemon", *text, daemon_names)) : fallback;
}

Figure sequence_chart(const TimedScenario& scenario) {
  SequenceChart chart(scenario);
  simulate(scenario, {.engine = Engine::native, .observers = {&chart}});
  return chart.figure();
}

void warn_all(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) warn(warning);
}

Time duration_argument(std::string_view flag, const std::string& text) {
  const std::optional<Time> time = parse_duration(text);
  if (!time) throw BadInput(fmt::format("{} {}: expected {}", flag, text, duration_form));
  return *time;
}

std::uint64_t whole_argument(std::string_view flag, const std::string& text, std::uint64_t min,
                             std::uint64_t max) {
  const std::optional<std::uint64_t> number = exact_number<std::uint64_t>(text);
  if (!number || number < min || number > max) {
    throw BadInput(
        fmt::format("{} {}: expected a whole number from {} to {}", flag, text, grouped(min), grouped(max)));
  }
  return *number;
}

std::size_t choice_argument(std::string_view flag, const std::string& text,
                            std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, lower_case(text));
  if (found == names.end()) throw BadInput(fmt::format("{} {}: expected {}", flag, text, one_of(names)));
  return static_cast<std::size_t>(found - names.begin());
}

Path FolderArguments::file(const Path& name) const {
  if (out) return *out;
  return folders.size() == 1 ? folders.front() / name : Path("comparison").replace_extension(name.extension());
}

Window FolderArguments::window(std::span<const SavedRun> runs) const {
  Time end{};
  for (const SavedRun& run : runs)
    end = std::max(end, run.checked().is_timed() ? run.timed().duration : Time{});
  const Window window{from ? duration_argument("--from", *from) : Time{},
                      to ? std::min(end, duration_argument("--to", *to)) : end};
  if (window.empty() && (from || to)) {
    throw BadInput(fmt::format("--from must be before --to and before the end of the run, which is {}",
                               format_duration(end)));
  }
  return window;
}

Engine engine_argument(const std::optional<std::string>& text, Engine fallback) {
  return text ? static_cast<Engine>(choice_argument("--engine", *text, engine_names)) : fallback;
}

}  // namespace gapsim::cli
