// The nodes' devices, in plain words.
#include <fmt/format.h>

#include "quantities/quantities.hpp"
#include "text/wording.hpp"
#include "words/narrative.hpp"

namespace gapsim {
namespace {

std::string describe_watts(double watts) { return format_electrical({Electrical::Kind::power, watts}); }

std::string describe_joules(double joules) { return format_electrical({Electrical::Kind::energy, joules}); }

std::string describe_message_costs(const Device& device) {
  if (!device.pays_for_messages()) return "nothing more for messages";
  return fmt::format("{} to send a message and {} to receive one", describe_joules(device.message_joules),
                     describe_joules(device.receive_joules));
}

/// With the defaults, which all make a battery last longer or a holder see sooner.
std::string describe_power(const Device& device) {
  return fmt::format("{} awake, {} asleep, {}, {}", describe_watts(device.awake_watts),
                     describe_watts(device.asleep_watts), describe_message_costs(device),
                     device.wake_up == Time{}
                         ? "wakes at once"
                         : fmt::format("wakes {}in {}", device.quiet_waking ? "quietly " : "",
                                       format_duration(device.wake_up)));
}

std::string describe_supply(const Device& device) {
  if (device.on_mains) return "mains";
  const double watt_hours = device.battery_joules / 3600;
  return "a battery of " +
         (watt_hours >= 1 ? short_number(watt_hours, 4) + "Wh" : describe_joules(device.battery_joules));
}

std::string describe_source(const Harvest& harvest) {
  const Harvest::Cycle& cycle = *harvest.cycle;
  if (harvest.panel)
    return fmt::format("a {} panel{} at {} efficiency", describe_watts(harvest.panel->watts),
                       cycle.is_horizontal ? " that lies flat," : "", percent(harvest.panel->efficiency));
  if (!cycle.file.empty()) return "the power in the file";
  const std::string most = describe_watts(std::ranges::max(cycle.steps, {}, &Harvest::Step::level).level);
  return harvest.is_daily() ? fmt::format("up to {}, the same each day", most) : "a constant " + most;
}

std::string describe_harvest(const Device& device) {
  const Harvest& harvest = device.harvest;
  if (device.on_mains) return "";
  if (!harvest.cycle) return "none";
  return describe_source(harvest) +
         (harvest.share < 1 ? fmt::format(", times {}", percent(harvest.share)) : "");
}

std::string describe_weather(const Device& device, Time duration) {
  const Harvest& harvest = device.harvest;
  if (!harvest.cycle || harvest.cycle->file.empty()) return "";
  const Time length = harvest.cycle->length;
  return fmt::format("{}, which covers {}{}; the run starts on {}", harvest.cycle->file,
                     describe_duration(length), harvest.start + duration > length ? " and loops" : "",
                     harvest.first_day);
}

/// `node gate`, `nodes gate, hall, dock, yard and 3 more`.
std::string name_some(std::span<const NodeId> nodes, const Algorithm& algorithm) {
  constexpr std::size_t most_named = 4;
  const auto name_of = [&](NodeId node) { return algorithm.name_of(node); };
  return (nodes.size() == 1 ? "node " : "nodes ") + listed(mapped(nodes, name_of), most_named);
}

/// A line for the most common text, and then one for each other. An empty text does not apply to its node.
void add_device_lines(std::vector<Fact>& facts, const std::string& label, const TimedScenario& scenario,
                      const std::function<std::string(const Device&)>& describe) {
  constexpr std::size_t most_lines = 4;
  const Devices& devices = scenario.device.value();
  std::map<std::string, std::vector<NodeId>> by_text;
  for (NodeId node = 0; node < (devices.may_differ() ? scenario.algorithm->real_nodes() : 1); ++node)
    by_text[describe(devices.of(node))].push_back(node);
  by_text.erase("");
  std::vector<std::pair<std::string, std::vector<NodeId>>> groups(by_text.begin(), by_text.end());
  groups = greatest(std::move(groups), by_text.size(), [](const auto& group) { return group.second.size(); });
  if (groups.empty()) return;
  facts.push_back({label, groups.front().first + (groups.size() > 1 ? ", except:" : "")});
  for (std::size_t place = 1; place < std::min(groups.size(), most_lines + 1); ++place) {
    const auto& [text, nodes] = groups[place];
    facts.push_back({"", fmt::format("{}: {}", name_some(nodes, *scenario.algorithm), text)});
  }
  if (groups.size() > most_lines + 1)
    facts.push_back({"", fmt::format("and {}", counted(groups.size() - most_lines - 1, "other value"))});
}

}  // namespace

std::vector<Fact> device_facts(const TimedScenario& scenario) {
  std::vector<Fact> facts;
  if (!scenario.device) return facts;
  add_device_lines(facts, "power", scenario, describe_power);
  add_device_lines(facts, "supply", scenario, describe_supply);
  if (scenario.device->any([](const Device& device) { return device.harvest.cycle != nullptr; }))
    add_device_lines(facts, "harvest", scenario, describe_harvest);
  add_device_lines(facts, "weather", scenario,
                   [&](const Device& device) { return describe_weather(device, scenario.duration); });
  return facts;
}

}  // namespace gapsim
