#include <nlohmann/json.hpp>

#include "scenario/sections.hpp"

namespace gapsim {

std::map<std::string, ColumnChoice> read_columns(const Field& field, std::span<const std::string_view> roles) {
  std::map<std::string, ColumnChoice> columns;
  for (const std::string_view role : roles) {
    const std::string key(role);
    const Field column = field[key];
    if (!column.given()) continue;
    const Json& value = column.json();
    if (value.is_string()) {
      columns[key] = value.get<std::string>();
    } else if (value.is_number_unsigned() && value > 0) {
      columns[key] = value.get<std::size_t>();
    } else if (value == false) {
      columns[key] = false;
    } else {
      column.expect("a column's name, its number from 1, or false for none");
    }
    column.resolve(value);
  }
  return columns;
}

void read_unit(const Field& units, const std::string& role, std::span<const std::string_view> names,
               LogOptions& options) {
  const Field field = units[role];
  if (!field.given()) return;
  // Letter case tells mW from MW.
  const auto exact = std::ranges::find(names, field.written());
  if (exact != names.end()) field.resolve_text(*exact);
  options.units[role] = exact != names.end() ? *exact : names[field.choice(names, {}).value_or(0)];
}

}  // namespace gapsim
