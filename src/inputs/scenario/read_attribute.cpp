// Values that come from a column of the network's file.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

#include "scenario/sections.hpp"
#include "text/wording.hpp"

namespace gapsim {

std::string as_text(const Attributes::mapped_type& value) {
  return std::visit([](const auto& any) { return fmt::to_string(any); }, value);
}

void refuse_attribute(const Field& field, const Site* site) {
  const std::vector<std::string> known = site != nullptr ? site->attribute_names() : std::vector<std::string>();
  field.refuse(fmt::format(
      R"(no node has a value for "{}"; {})", printable(field.written()),
      known.empty() ? "the network gives its nodes no attributes"
                    : "add that column to the network's file, or leave this key out. The file has only " +
                          printable(listed(known))));
}

static Json value_of_cell(const Attributes::mapped_type& cell, const std::string& unit) {
  if (const auto* number = std::get_if<double>(&cell))
    return unit.empty() ? Json(*number) : Json(as_text(cell) + unit);
  const std::string word = lower_case(as_text(cell));
  if (is_one_of(word, {"true", "yes", "false", "no"})) return is_one_of(word, {"true", "yes"});
  return as_text(cell);
}

bool names_attribute(const Field& field) { return field.is_object() && field.json().contains("attribute"); }

std::vector<NodeId> read_cells(const Field& field, const Algorithm* algorithm, std::span<const NodeId> nodes,
                               const OnCell& on_cell) {
  const std::optional<std::string> column = field["attribute"].text();
  const std::string unit = field["unit"].given() ? field["unit"].text().value_or("") : "";
  if (!column || algorithm == nullptr) return {};
  const Site* site = algorithm->site();
  const auto has_it = [&](const Attributes& attributes) { return attributes.contains(*column); };
  if (site == nullptr || std::ranges::none_of(site->attributes, has_it)) {
    refuse_attribute(field["attribute"], site);
    return {};
  }
  std::vector<NodeId> without;
  std::map<Attributes::mapped_type, std::vector<NodeId>> by_cell;
  for (const NodeId node : nodes)
    (has_it(site->attributes[node]) ? by_cell[site->attributes[node].at(*column)] : without).push_back(node);
  for (const auto& [cell, own] : by_cell) {
    const Json value = value_of_cell(cell, unit);
    const std::string source =
        fmt::format("that is the cell of node {}{}", printable(site->name_of(own.front())),
                    value.is_number() ? R"(, and "unit" gives the column's numbers a unit)" : "");
    on_cell(field.cell(value, source), own);
  }
  return without;
}

}  // namespace gapsim
