// Tables with a node and its position in each row.

#include <cmath>

#include "networks/readers.hpp"
#include "tables/numerals.hpp"

namespace gapsim {
namespace {

struct PositionColumns {
  std::optional<std::size_t> name;
  std::array<std::optional<std::size_t>, axis_count> axes;
  std::array<CoordinateKey, axis_count> keys;
};

/// Lengths are turned into metres, which takes a unit for all of them if x or y is in another.
void check_units(const Table& table, const PositionColumns& columns) {
  const auto heading = [&](Axis axis) { return printable(table.names()[columns.axes.at(axis).value()]); };
  for (const Axis axis : {east, north, up, longitude, latitude}) {
    if (columns.axes.at(axis) && !columns.keys.at(axis).scale)
      throw BadInput(fmt::format(R"(the unit in "{}" is not known; expected {})", heading(axis),
                                 axis >= longitude ? "degrees" : "m, km, cm, mm, ft, in, yd or mi"));
  }
  for (const Axis bare : {east, north, up}) {
    for (const Axis other : {east, north}) {
      if (columns.axes.at(bare) && !columns.keys.at(bare).has_unit && columns.axes.at(other) &&
          columns.keys.at(other).scale != 1)
        throw BadInput(fmt::format(R"("{}" has a unit and "{}" has none; give each its unit)", heading(other),
                                   heading(bare)));
    }
  }
}

PositionColumns headed_columns(const Table& table) {
  const std::vector<std::string>& names = table.names();
  PositionColumns columns;
  columns.name = column_named(names, {"name", "id", "label", "node", "node_id", "nodeid", "camera", "sensor",
                                      "mote", "moteid", "site", "device", "host", "station"});

  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::optional<CoordinateKey> key = coordinate_key(names[column]);

    if (!key) continue;
    if (const std::optional<std::size_t> earlier = columns.axes.at(key->axis))
      throw BadInput(fmt::format(R"(the columns "{}" and "{}" give the same coordinate; keep one)",
                                 printable(names[*earlier]), printable(names[column])));
    columns.axes.at(key->axis) = column;
    columns.keys.at(key->axis) = *key;
  }
  // Otherwise the first column has the names, or the second if the first is the index that pandas adds.
  const bool has_index = names[0].empty() || names[0] == "Unnamed: 0";
  if (!columns.name && has_index && !coordinate_key(names[1])) columns.name = 1;
  if (!columns.name && !coordinate_key(names[0])) columns.name = 0;
  check_units(table, columns);
  return columns;
}

/// Three numbers could be x, y and z as well, unless the first counts the rows.
void check_first_column(const Table& table, NetworkBuilder& builder) {
  bool counts_rows = true;
  bool is_whole = true;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::optional<double> number = parse_number(table.cell(row, 0));
    if (!number) return;
    counts_rows &= number == parse_number(table.cell(0, 0)).value() + static_cast<double>(row);
    is_whole &= table.cell(row, 0).find_first_of(".-") == std::string_view::npos;
  }
  if (counts_rows) return;
  if (!is_whole)
    throw BadInput("its three numbers could be a name, x and y, or x, y and z; add a header that says which");
  builder.note("the first column is taken for names; if it is x, add the header x y z");
}

PositionColumns unheaded_columns(const Table& table, NetworkBuilder& builder) {
  const std::size_t width = table.names().size();
  const bool names_other_things =
      edge_score(table.names()) > 0 || std::ranges::any_of(table.names(), [](const std::string& name) {
        return coordinate_key(name).has_value();
      });
  if (names_other_things || width < 2 || width > 3)
    throw BadInput(
        fmt::format("it has {}, and not both x and y among their headings. A range needs a name, x and y in "
                    "each row, or lon and lat",
                    counted(width, "column")));
  PositionColumns columns;
  columns.axes = {width - 2, width - 1};
  columns.keys.fill({.scale = 1});
  if (width == 3) {
    columns.name = 0;
  }
  if (width == 3 && !table.has_header()) check_first_column(table, builder);
  builder.say(columns.name ? "a name, x and y in each row" : "x and y in each row");
  return columns;
}

/// With no header, a title that ends in a number may be a row that lacks a cell.
void check_title(const Table::Title& title, const Table& table, NetworkBuilder& builder) {
  if (!table.has_header() && title.text != std::to_string(table.rows()) &&
      is_numeric(title.text.substr(title.text.find_last_of(" \t,;") + 1)))
    throw BadInput(fmt::format(
        "line {}: is neither as wide as the {} rows below, nor their count. A title needs # in front",
        title.line, table.rows()));
  builder.note(fmt::format("line {} is taken for a title", title.line));
}

double coordinate_in(const Table& table, std::size_t row, std::size_t column, Axis axis, Numerals& numerals) {
  const std::optional<Numerals::Quantity> value = numerals.quantity(table.cell(row, column), table.line(row));
  if (value && value->unit.empty() && std::abs(value->number) < 1e15) return value->number;
  const std::string unheaded = axis == east ? "x" : "y";
  throw BadInput(fmt::format(R"(line {}: found "{}" for {}; expected a number)", table.line(row),
                             printable(table.cell(row, column)),
                             table.has_header() ? printable(table.names()[column]) : unheaded));
}

void read_other_columns(const Table& table, std::size_t row, const PositionColumns& columns, NodeId id,
                        NetworkBuilder& builder) {
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    if (column == columns.name || std::ranges::count(columns.axes, std::optional(column)) > 0) continue;
    std::string with_point(table.cell(row, column));
    if (table.separator() != ',') std::ranges::replace(with_point, ',', '.');
    builder.set_attribute(id, table.names()[column],
                          parse_number(with_point) ? with_point : table.cell(row, column));
  }
}

}  // namespace

int position_score(std::span<const std::string> names) {
  std::array<bool, axis_count> found{};
  for (const std::string& name : names) {
    if (const std::optional<CoordinateKey> key = coordinate_key(name)) found.at(key->axis) = true;
  }
  return (found[east] && found[north]) || (found[longitude] && found[latitude]) ? 2 : 0;
}

bool read_position_table(std::string_view text, NetworkBuilder& builder) {
  Table table = read_table_text(text, position_score);
  if (table.drop_totals() > 0) builder.note("left out the row of totals");
  for (const Table::Title& title : table.titles()) check_title(title, table, builder);
  const PositionColumns columns =
      position_score(table.names()) > 0 ? headed_columns(table) : unheaded_columns(table, builder);

  Numerals numerals(table.separator());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    throw_if_interrupted();
    const std::size_t line = table.line(row);
    const std::string name = columns.name ? std::string(table.cell(row, *columns.name)) : std::to_string(row);
    if (name.empty()) throw BadInput(fmt::format("line {}: the node has no name", line));
    const NodeId id = at_line(line, [&] { return builder.new_node(name); });
    for (const Axis axis : {east, north, up, longitude, latitude}) {
      const std::optional<std::size_t> column = columns.axes.at(axis);
      if (!column) continue;
      const double value = coordinate_in(table, row, *column, axis, numerals);
      at_line(line, [&] { builder.place(id, axis, value * columns.keys.at(axis).scale.value()); });
    }
    read_other_columns(table, row, columns, id, builder);
  }
  // No latitude has a thousands mark.
  if (columns.axes[east]) numerals.finish();
  if (columns.keys[east].has_unit) builder.say("lengths in metres, so a range is in metres too");
  return columns.keys[east].has_unit;
}

}  // namespace gapsim
