#include "field/firmware.hpp"

#include <fmt/format.h>

#include "algorithms/user_algorithm.hpp"
#include "field/firmware_sources.hpp"
#include "system/embedded.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

constexpr NodeId most_firmware_nodes = 1000;
constexpr Port most_firmware_neighbours = 100;

/// The test vectors last some hundreds of periods, which must fit a Time.
constexpr Time longest_firmware_period = std::chrono::days(30);

/// The headers in node/rules/ that an algorithm needs. None if it is not covered.
WordSet rule_headers(std::string_view algorithm) {
  if (algorithm == "rota") return {"rota.hpp"};
  if (algorithm == "baton") return {"baton.hpp"};
  if (algorithm == "ssrmin-fresh") return {"ssrmin_fresh.hpp", "ssrmin.hpp", "k_state.hpp"};
  return {};
}

void refuse_unless_covered(const Algorithm& algorithm) {
  constexpr std::string_view covered = "Firmware is for rota, baton and ssrmin-fresh";
  const std::string& name = algorithm.declared().name;
  if (dynamic_cast<const UserAlgorithm*>(&algorithm) != nullptr) {
    throw BadInput(
        fmt::format("a script cannot be firmware, since it needs a Lua interpreter and a heap. {}; `gapsim "
                    "node` runs a script",
                    covered));
  }
  if (rule_headers(name).empty()) {
    const std::string_view why =
        algorithm.must_watch() ? "is not proved to keep watch on real links" : "keeps no watch";
    throw BadInput(fmt::format("{} {}. {}", name, why, covered));
  }
  if (algorithm.real_nodes() > most_firmware_nodes) {
    throw BadInput(fmt::format("firmware is for sites of up to {} nodes, and this has {}",
                               grouped(most_firmware_nodes), grouped(algorithm.real_nodes())));
  }
  if (const Port most = algorithm.real_graph().max_degree(); most > most_firmware_neighbours) {
    throw BadInput(fmt::format("firmware is for nodes with up to {} neighbours, and one here has {}",
                               most_firmware_neighbours, most));
  }
}

const TimedScenario& as_deployment(const Scenario& scenario) {
  const auto* timed = std::get_if<TimedScenario>(&scenario);
  if (timed == nullptr)
    throw BadInput("the state-reading model has no messages or timers, so it cannot be firmware");
  if (timed->send == SendPolicy::scripted || timed->listed.lists_moves)
    throw BadInput("firmware decides for itself when to send and to move, so a scenario cannot list those");
  if (timed->send == SendPolicy::on_receipt)
    throw BadInput(
        "send: firmware broadcasts, so to send on every receipt would flood the network. Use \"on-update\"");
  if (timed->timer.period > longest_firmware_period)
    throw BadInput("timer.period: firmware takes at most " + format_duration(longest_firmware_period));
  return *timed;
}

std::vector<std::string> departures_from(const TimedScenario& scenario) {
  std::vector<std::string> warnings;
  const auto restarts_otherwise = [](const FaultLaw& law) {
    return law.fault.kind == FaultKind::crash && !law.is_permanent() && law.fault.restart != Restart::blank;
  };
  if (std::ranges::any_of(scenario.faults, restarts_otherwise))
    warnings.emplace_back(R"(firmware restarts blank. To simulate that, give each crash "restart": "blank")");
  if (scenario.radio && scenario.algorithm->n() > scenario.algorithm->real_nodes())
    warnings.emplace_back(
        "firmware sends a frame for each stop of the tour, where the simulated radio sends one for each node");
  return warnings;
}

bool would_change(const Path& path, const std::string& text) {
  if (!exists(path)) return false;
  return !is_regular_file(path) || file_size(path) != text.size() || read_input(path, text.size()) != text;
}

}  // namespace

Firmware make_firmware(const Scenario& scenario) {
  const Algorithm& algorithm = *instance_of(scenario).algorithm;
  refuse_unless_covered(algorithm);
  const TimedScenario& timed = as_deployment(scenario);

  Firmware firmware{.warnings = departures_from(timed)};
  const Path headers = "include/gapsim/node";
  const WordSet rules = rule_headers(algorithm.declared().name);
  for (const auto& [name, text] : embedded_firmware()) firmware.files[name] = text;
  for (const auto& [name, text] : embedded_node()) firmware.files[headers / name] = text;
  for (const auto& [name, text] : embedded_rules()) {
    if (rules.contains(name)) firmware.files[headers / "rules" / name] = text;
  }
  const std::vector<TestVector> vectors = test_vectors(timed);
  for (const TestVector& vector : vectors) firmware.vector_steps += vector.steps.size();
  firmware.files["gapsim_site.h"] = site_header(timed);
  firmware.files["gapsim_site.cpp"] = site_source(timed);
  firmware.files["vectors.cpp"] = vectors_source(algorithm, vectors);
  return firmware;
}

void write_firmware(const Firmware& firmware, const Path& folder, bool force) {
  if (exists(folder) && !is_directory(folder))
    throw BadInput(fmt::format("{} is not a folder", printable(folder.string())));
  std::vector<std::string> changed;
  for (const auto& [name, text] : firmware.files) {
    if (would_change(folder / name, text)) changed.push_back(name.string());
  }
  if (!changed.empty() && !force) {
    throw BadInput(fmt::format("this would replace {} in {}. Choose another folder, or give --force",
                               listed(changed), printable(folder.string())));
  }
  for (const auto& [name, text] : firmware.files) {
    create_directories((folder / name).parent_path());
    replace_file(folder / name, text);
  }
}

}  // namespace gapsim
