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

}  // namespace

std::optional<Device> read_device(const Field& field) {
  if (!field.given()) return std::nullopt;
  Device device{.wake_up = field["wake_up"].duration(any_duration, Time{}).value_or(Time{}),
                .awake_watts = read_electrical(field["power_awake"], power, true),
                .asleep_watts = read_electrical(field["power_asleep"], power, false),
                .message_joules = read_electrical(field["message_energy"], energy, false)};
  if (field["receive_energy"].given())
    device.receive_joules = read_electrical(field["receive_energy"], energy, true);
  const bool in_charge = field["voltage"].given();
  device.battery_joules = read_electrical(field["battery"], in_charge ? charge : energy, true);
  if (in_charge) device.battery_joules *= read_electrical(field["voltage"], voltage, true);
  return device;
}

}  // namespace gapsim
