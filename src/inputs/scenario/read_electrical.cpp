#include <fmt/format.h>

#include "scenario/sections.hpp"

namespace gapsim {

std::optional<double> read_electrical(const Field& field, Electrical::Kind kind, std::string_view other_forms) {
  constexpr std::array forms{
      R"(a power in W, mW or uW, such as "900mW")",
      R"(an energy in J, kJ, mJ, uJ, Wh or mWh, such as "10Wh"; a battery in mAh needs a `voltage`)",
      R"(a charge in mAh or Ah, such as "2000mAh", since there is a `voltage`)", R"(a voltage such as "3.7V")"};
  const std::optional<double> value = parse_electrical(field.given() ? field.written() : "", kind);
  if (!value) return field.expect(fmt::format("{}{}", forms.at(static_cast<std::size_t>(kind)), other_forms));
  field.resolve_text(format_electrical({kind, *value}));
  return value;
}

}  // namespace gapsim
