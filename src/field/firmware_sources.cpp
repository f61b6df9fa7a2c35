#include "field/firmware_sources.hpp"

#include <fmt/format.h>

#include "algorithms/site_plan.hpp"
#include "field/station/station.hpp"

namespace gapsim {

namespace {

constexpr std::string_view generated_notice =
    "// Written by `gapsim firmware`. To change it, change the scenario.\n";

constexpr std::string_view cpp_preamble =
    "#include \"gapsim_settings.hpp\"\n\nusing namespace gapsim::node;\nusing namespace "
    "std::chrono_literals;\n";

/// Safe in code and in a comment, since all but a few harmless characters are written in octal.
std::string c_string(std::string_view text) {
  constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -_.";
  std::string literal = "\"";
  for (const char character : text) {
    if (harmless.find(character) != std::string_view::npos) {
      literal += character;
    } else {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(character));
    }
  }
  return literal + '"';
}

std::string macro_name(std::string_view name) {
  std::string macro;
  for (const char letter : name) macro += letter == '-' ? '_' : static_cast<char>(letter - 'a' + 'A');
  return macro;
}

std::string cpp_duration(Time time) {
  const bool is_whole = time % std::chrono::milliseconds(1) == Time{};
  return is_whole ? fmt::format("{}ms", time / std::chrono::milliseconds(1))
                  : fmt::format("{}ns", time.count());
}

std::string cpp_timers(const node::Settings& timers) {
  // A new member stops this from compiling, so that none is left out of the firmware.
  const auto& [period, jitter, random_phase, hold, held_rules, timeout, back_off, wake_up, read_every,
               free_rules, sends_on_move, sends_on_receipt] = timers;
  return fmt::format(
      "{{.period = {}, .jitter = {}, .random_phase = {}, .hold = {}, .held_rules = {:#x},\n"
      "     .timeout = {}, .back_off = {}, .wake_up = {}, .read_every = {},\n"
      "     .free_rules = {:#x}, .sends_on_move = {}, .sends_on_receipt = {}}}",
      cpp_duration(period), cpp_duration(jitter), random_phase, cpp_duration(hold), held_rules,
      cpp_duration(timeout), cpp_duration(back_off), cpp_duration(wake_up), cpp_duration(read_every),
      free_rules, sends_on_move, sends_on_receipt);
}

/// Defines each real node's settings, with the tables that they refer to.
class SettingsWriter {
 public:
  explicit SettingsWriter(const Algorithm& algorithm) : algorithm_(&algorithm) {
    if (algorithm.declared().reads_zones) plan_.emplace(algorithm.setting());
  }

  /// `symbol` is the name in C.
  [[nodiscard]] std::string definition(const std::string& symbol, NodeId id,
                                       const node::Settings& timers) const {
    std::string text =
        fmt::format("\nconstexpr char {}_name[] = {};\n", symbol, c_string(algorithm_->name_of(id)));
    std::vector<std::string> stops;
    for (const NodeId stop : algorithm_->stops_of(id)) {
      const std::string prefix = fmt::format("{}_stop_{}", symbol, stop);
      text += fmt::format("constexpr NodeId {}_neighbours[] = {{{}}};\n", prefix,
                          fmt::join(neighbours_of(stop), ", "));
      const std::string zones = define_zones(prefix, stop, text);
      stops.push_back(fmt::format("{{{}, {}_neighbours, {}}}", stop, prefix, zones));
    }
    text += fmt::format("constexpr gapsim_stop {}_stops[] = {{{}}};\n", symbol, fmt::join(stops, ", "));
    return text + fmt::format("constexpr gapsim_settings {0} = {{\n    {0}_name,\n    {1},\n    {0}_stops}};\n",
                              symbol, cpp_timers(timers));
  }

 private:
  [[nodiscard]] std::vector<NodeId> neighbours_of(NodeId stop) const {
    const Topology& topology = algorithm_->topology();
    std::vector<NodeId> neighbours;
    topology.for_each_port(stop, [&](Port port) { neighbours.push_back(topology.neighbour(stop, port)); });
    return neighbours;
  }

  /// Adds their tables to the text, and gives the expression for them. No array may be empty.
  std::string define_zones(const std::string& prefix, NodeId stop, std::string& text) const {
    if (!plan_ || (*plan_)(stop).zones.empty()) return "{}";
    std::vector<std::string> zones;
    for (const std::span<const Port> ports : (*plan_)(stop).zones) {
      zones.push_back(ports.empty() ? "{}" : fmt::format("{}_zone_{}", prefix, zones.size()));
      if (!ports.empty())
        text += fmt::format("constexpr Port {}[] = {{{}}};\n", zones.back(), fmt::join(ports, ", "));
    }
    text +=
        fmt::format("constexpr std::span<const Port> {}_zones[] = {{{}}};\n", prefix, fmt::join(zones, ", "));
    return prefix + "_zones";
  }

  const Algorithm* algorithm_;
  std::optional<SitePlan> plan_;
};

std::string settings_symbol(NodeId id) { return fmt::format("gapsim_settings_{}", id); }

std::string cpp_step(const VectorStep& step) {
  constexpr std::array calls{"BOOT", "RECEIVE", "WAKE"};
  constexpr std::array<const char*, node::verdict_count> verdicts{
      "TAKEN",           "GARBLED",         "OTHER_VERSION", "OTHER_SITE",
      "OTHER_ALGORITHM", "NOT_A_NEIGHBOUR", "OUT_OF_RANGE",  "STALE"};
  std::string sent;
  for (const FrameBytes& frame : step.sent) sent += fmt::format("{:02x} ", fmt::join(frame, ""));
  return fmt::format("    {{{}, GAPSIM_{}, {}, {}, \"{:02x}\", GAPSIM_{}, \"{}\", {}, {}}},\n",
                     step.now.count(), calls.at(static_cast<std::size_t>(step.call)), step.boot, step.charge,
                     fmt::join(step.received, ""), verdicts.at(static_cast<std::size_t>(step.verdict)), sent,
                     step.holds_token, step.next_alarm.count());
}

}  // namespace

std::string site_header(const TimedScenario& scenario) {
  const Algorithm& algorithm = *scenario.algorithm;
  const Declaration& declared = algorithm.declared();
  const node::Identity identity = identity_of(algorithm);
  std::size_t most_stops = 0;
  for (NodeId id = 0; id < algorithm.real_nodes(); ++id)
    most_stops = std::max(most_stops, algorithm.stops_of(id).size());

  std::string text =
      fmt::format("{}// Include gapsim_node.h, which includes this.\n#pragma once\n\n", generated_notice);
  const auto define = [&](std::string_view name, const auto& value, std::string_view comment = "") {
    text += fmt::format("#define GAPSIM_{} {}{}{}\n", name, value, comment.empty() ? "" : "  // ", comment);
  };
  define(macro_name(declared.name), 1);
  for (const auto& [name, value] : algorithm.setting().parameters) define(macro_name(name), value);
  if (declared.k != UseOfK::none) define("K", algorithm.k());
  define("VARIABLES", declared.variables.size());
  define("LONGEST_FRAME", node::longest_frame(declared.variables.size()),
         "A size for buffers. Real frames are shorter.");
  define("NODES", algorithm.real_nodes());
  define("STOPS", algorithm.n());
  define("MOST_STOPS", most_stops);
  define("MOST_NEIGHBOURS", algorithm.topology().max_degree());
  define("SITE_ID", fmt::format("{:#010x}U", identity.site));
  define("ALGORITHM_ID", fmt::format("{:#010x}U", identity.algorithm));
  define("PATIENCE_NS", patience_of(scenario).count(),
         "For so long, neighbours ignore a node that has lost its boot number.");
  define("GRACE_NS", grace_of(scenario).count(), "While the camera sees, log `alive` more often than this.");
  text += '\n';
  for (NodeId id = 0; id < algorithm.real_nodes(); ++id)
    text += fmt::format("extern const gapsim_settings {};  // {}\n", settings_symbol(id),
                        c_string(algorithm.name_of(id)));
  return text +
         "\n/// By number, for an image that serves every node. It takes all their settings into flash.\n"
         "extern const gapsim_settings* const gapsim_site[GAPSIM_NODES];\n";
}

std::string site_source(const TimedScenario& scenario) {
  const SettingsWriter writer(*scenario.algorithm);
  const std::vector<node::Settings> timers = firmware_timers(scenario);
  std::string text = fmt::format("{}{}", generated_notice, cpp_preamble);
  std::string table;
  for (NodeId id = 0; id < timers.size(); ++id) {
    text += writer.definition(settings_symbol(id), id, timers[id]);
    table += fmt::format("    &{},\n", settings_symbol(id));
  }
  return text + fmt::format("\nconst gapsim_settings* const gapsim_site[] = {{\n{}}};\n", table);
}

std::string vectors_source(const Algorithm& algorithm, std::span<const TestVector> vectors) {
  const SettingsWriter writer(algorithm);
  std::string text = fmt::format("{}#include \"vectors.h\"\n\n{}", generated_notice, cpp_preamble);
  std::string table;
  for (std::size_t place = 0; place < vectors.size(); ++place) {
    const TestVector& vector = vectors[place];
    const std::string symbol =
        vector.other_timers ? fmt::format("settings_{}", place) : settings_symbol(vector.node);
    if (vector.other_timers) text += writer.definition(symbol, vector.node, *vector.other_timers);
    text += fmt::format("\nconstexpr gapsim_step vector_{}[] = {{\n", place);
    for (const VectorStep& step : vector.steps) text += cpp_step(step);
    text += "};\n";
    table += fmt::format("    {{&{}, vector_{}, {}}},\n", symbol, place, vector.steps.size());
  }
  text += fmt::format("\nconst gapsim_vector gapsim_vectors[] = {{\n{}}};\n", table);
  return text + fmt::format("const size_t gapsim_vector_count = {};\n", vectors.size());
}

}  // namespace gapsim
