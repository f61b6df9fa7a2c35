#include "quantities/quantities.hpp"
#include "scenario/sections.hpp"

namespace gapsim {
namespace {

using enum Electrical::Kind;

double read_electrical(const Field& field, Electrical::Kind kind, bool required) {
  constexpr std::array forms{
      R"(a power in W, mW or uW, such as "900mW")",
      R"(an energy in J, kJ, mJ, uJ, Wh or mWh, such as "10Wh"; a battery in mAh needs a `voltage`)",
      R"(a charge in mAh or Ah, such as "2000mAh", since there is a `voltage`)", R"(a voltage such as "3.7V")"};
  const std::string text = field.given() ? field.written() : required ? "" : "0";
  const std::optional<double> value = parse_electrical(text, kind);
  if (!value) field.expect(forms.at(static_cast<std::size_t>(kind)));
  if (value) field.resolve_text(format_electrical({kind, *value}));
  return value.value_or(0);
}

double read_power_asleep(const Field& field) {
  constexpr double least_for_a_receiver = 5e-3;
  if (!field.given()) {
    field.expect(
        R"(what the node draws while it sleeps, such as "56mW". Include its receiver, which always listens)");
    return 0;
  }
  const double watts = read_electrical(field, power, true);
  if (watts < least_for_a_receiver)
    field.warn(
        "a node listens even while it sleeps, and a receiver draws 15 to 60 mW. If this leaves that out, the "
        "batteries last far less long than shown");
  return watts;
}

Harvest::Cycle read_steps(const Field& field) {
  if (!field.is_list()) return {{{Time{}, read_electrical(field, power, true)}}};
  Harvest::Cycle harvest;
  constexpr std::string_view form =
      R"(a power, or steps such as [{"from": "8h", "power": "2W"}, {"from": "16h", "power": 0}])";
  for (const Field& step : field.items(form)) {
    const Time from = step["from"].duration({Time{}, Harvest::day - Time{1}}).value_or(Time{});
    if (!harvest.steps.empty() && from <= harvest.steps.back().from)
      step["from"].expect("a time of day after that of the step before");
    harvest.steps.push_back({from, read_electrical(step["power"], power, true)});
  }
  if (harvest.steps.empty()) field.expect(form);
  if (harvest.steps.size() == 1) harvest.steps.front().from = Time{};
  // The last step goes on through midnight.
  if (harvest.steps.size() > 1 && harvest.steps.front().from > Time{})
    harvest.steps.insert(harvest.steps.begin(), {Time{}, harvest.steps.back().level});
  return harvest;
}

}  // namespace

std::optional<Devices> read_device(const Field& field, const TimedScenario& /*scenario*/) {
  if (!field.given()) return std::nullopt;
  Device device{.wake_up = field["wake_up"].duration(any_duration, Time{}).value_or(Time{}),
                .awake_watts = read_electrical(field["power_awake"], power, true),
                .asleep_watts = read_power_asleep(field["power_asleep"]),
                .message_joules = read_electrical(field["message_energy"], energy, false)};
  if (field["receive_energy"].given())
    device.receive_joules = read_electrical(field["receive_energy"], energy, true);
  const bool in_charge = field["voltage"].given();
  device.battery_joules = read_electrical(field["battery"], in_charge ? charge : energy, true);
  if (in_charge) device.battery_joules *= read_electrical(field["voltage"], voltage, true);

  // These are resolved only if they are given, so that stored runs are still found by their settings.
  if (field["quiet_waking"].given()) device.quiet_waking = field["quiet_waking"].boolean(false).value_or(false);
  if (field["harvest"].given())
    device.harvest.cycle = std::make_shared<Harvest::Cycle>(read_steps(field["harvest"]));
  if (field["restart_at"].given())
    device.restart_at = field["restart_at"].probability().value_or(device.restart_at);
  if (device.restart_at.value() < 0.001)
    field["restart_at"].expect("a share of 0.1% or more, or the node would restart without end");
  if (field["read_every"].given())
    device.read_every = field["read_every"].duration(positive_duration).value_or(device.read_every);
  return Devices({device});
}

}  // namespace gapsim
