#include <fmt/format.h>
#include <unistd.h>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "field/live/live_node.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

struct NodeArguments {
  ScenarioArguments scenario;
  std::string name;
  std::string peers;
  std::string key_file;
  std::optional<std::string> log;
  std::optional<std::string> on_wake;
  std::optional<std::string> on_sleep;
  std::optional<std::string> boot_file;
  std::optional<std::string> charge_file;
};

/// Its hooks may have filled a pipe that nobody reads.
bool can_tell() {
  pollfd ready{STDERR_FILENO, POLLOUT, 0};
  return poll(&ready, 1, 0) == 1;
}

void warn_if_able(const std::string& warning) {
  if (can_tell()) warn(warning);
}

/// Sets the charge at boot too. A reading that fails leaves the one before.
std::function<Charge()> gauge_for(const NodeArguments& arguments, const Algorithm& algorithm, Boot& boot) {
  if (!arguments.charge_file) {
    if (algorithm.declared().battery_variable && boot.charge != node::on_mains)
      warn("without --charge-file this node's battery always reads as full");
    return [charge = boot.charge] { return charge; };
  }
  const Path file = *arguments.charge_file;
  if (access(file.c_str(), R_OK) != 0)
    throw BadInput(fmt::format("--charge-file {}: does not exist, or cannot be read", file.string()));
  const std::optional<Charge> first = read_charge_file(file);
  if (!first)
    throw BadInput(fmt::format(
        "--charge-file {}: expected a file with a percentage from 0 to 100, or the word mains", file.string()));
  boot.charge = *first;
  return [file, last = *first]() mutable { return last = read_charge_file(file).value_or(last); };
}

Status be_a_node(const NodeArguments& arguments) {
  const CheckedScenario checked = read_scenario(arguments.scenario.open());
  check_real_nodes(checked.scenario);
  const TimedScenario& scenario = checked.timed();
  const NodeNames names(checked.algorithm());
  const std::optional<NodeId> id = names.find(arguments.name);
  if (!id) throw BadInput("--name: " + names.refusal(arguments.name));
  const SiteKey key = SiteKey::read(arguments.key_file);
  NodeOptions options{.id = *id,
                      .peers = read_peers(arguments.peers, checked.algorithm(), *id),
                      .boot = cold_boot(scenario, *id),
                      .log = arguments.log,
                      .on_wake = arguments.on_wake ? read_hook("--on-wake", *arguments.on_wake) : Hook(),
                      .on_sleep = arguments.on_sleep ? read_hook("--on-sleep", *arguments.on_sleep) : Hook(),
                      .warn = warn_if_able};
  options.gauge = gauge_for(arguments, checked.algorithm(), options.boot);
  const Socket socket(options.peers.at(*id));
  options.boot.number = next_boot_number(arguments.boot_file, warn);
  options.boot.has_hook = arguments.on_wake || arguments.on_sleep;
  const std::string name = printable(arguments.name);
  tell(fmt::format("Node {} listens on {}.", name, socket.endpoint().text()));
  const std::string counts = run_node(scenario, socket, key, options);
  if (can_tell()) tell(fmt::format("Node {} has stopped. It counted these received frames: {}", name, counts));
  return Status::done;
}

}  // namespace

Command node_command() {
  const auto a = std::make_shared<NodeArguments>();
  return {
      "node",
      "Run one real node of a scenario, over UDP, until a signal stops it",
      {"gapsim node site.json --name gate --peers peers.csv --key-file site.key --log gate.csv",
       "gapsim node site.json --name gate --peers peers.csv --key-file site.key --on-wake 'camera on' "
       "--on-sleep 'camera off'"},
      {a->scenario.scenario_option(),
       {"--name", "NAME", &a->name, "Which node of the scenario this is"},
       {"--peers", "FILE", &a->peers, "A table with the columns name, address and port"},
       {"--key-file", "FILE", &a->key_file, "The site's secret, of 16 bytes or more"},
       {"--log", "FILE", &a->log, "Append the device log to this file (default: standard output)"},
       {"--on-wake", "COMMAND", &a->on_wake, "Run this, without a shell, to turn the camera on"},
       {"--on-sleep", "COMMAND", &a->on_sleep, "Run this, without a shell, to turn the camera off"},
       {"--charge-file", "FILE", &a->charge_file, "Read the battery's charge from this file, as a percentage"},
       {"--boot-file", "FILE", &a->boot_file, "Count boots in this file (default: number them by the clock)"},
       a->scenario.set_option()},
      [a] { return be_a_node(*a); }};
}

}  // namespace gapsim::cli
