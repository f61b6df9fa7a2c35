// Edge lists and positions, as people and programs save them.
#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>
#include <unordered_set>
#include <utility>

#include "inputs/table.hpp"
#include "networks/network_builder.hpp"
#include "system/errors.hpp"
#include "system/text.hpp"

namespace gapsim {
namespace {

constexpr std::string_view source_words =
    " source src from node1 node_1 from_node fromnodeid tail start sender ";
constexpr std::string_view target_words =
    " target dst dest destination to node2 node_2 to_node tonodeid head end receiver ";
constexpr std::string_view name_words =
    " name id label node node_id nodeid camera sensor mote moteid site device host station ";

/// What a DIMACS or Matrix Market file says of its size.
std::optional<std::uint64_t> declared_nodes(std::string_view text) {
  static const std::regex dimacs(R"(p\s+[a-z]+\s+(\d{1,9})\s+\d+\s*)");
  static const std::regex matrix(R"(\s*(\d{1,9})\s+(\d{1,9})\s+\d+\s*)");
  const bool is_matrix = text.starts_with("%%MatrixMarket");
  for (const std::string_view line : lines_of(text.substr(0, 20'000))) {
    std::match_results<std::string_view::const_iterator> size;
    if (line.size() > 80 || !std::regex_match(line.begin(), line.end(), size, is_matrix ? matrix : dimacs))
      continue;
    if (is_matrix && size[1] != size[2])
      throw BadInput("its matrix is not square, so its rows and columns are not the same nodes");
    return std::stoull(size[1]);
  }
  return std::nullopt;
}

/// With comments blanked, and without DIMACS's letters or the attributes in braces that NetworkX adds.
std::vector<std::string_view> table_lines(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  const bool dimacs = !text.starts_with("%%MatrixMarket") && declared_nodes(text);
  bool size_follows = text.starts_with("%%MatrixMarket");
  for (std::string_view& line : lines) {
    const bool comment =
        line.starts_with('%') || line.starts_with("//") || (line.starts_with('#') && !line.starts_with("# "));
    if (dimacs) line = line.starts_with("e ") || line.starts_with("a ") ? line.substr(2) : "";
    line = comment || std::exchange(size_follows, false) ? "" : line.substr(0, line.find(" {"));
  }
  return lines;
}

std::optional<std::size_t> column_named(std::span<const std::string> names, std::string_view words) {
  // The order of the words is that of preference.
  const auto rank = [&](const std::string& name) { return words.find(" " + lower_case(name) + " "); };
  const auto best = std::ranges::min_element(names, {}, rank);
  return best != names.end() && rank(*best) != std::string_view::npos ? std::optional(best - names.begin())
                                                                      : std::nullopt;
}

int edge_score(std::span<const std::string> names) {
  return column_named(names, source_words) && column_named(names, target_words) ? 2 : 0;
}

int position_score(std::span<const std::string> names) {
  std::set<std::optional<std::size_t>> found;
  for (const std::string& name : names) found.insert(coordinate_named(name));
  return (found.contains(0) && found.contains(1)) || (found.contains(3) && found.contains(4)) ? 2 : 0;
}

template <class Test>
bool in_every_row(const Table& table, const Test& test) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!test(row)) return false;
  }
  return true;
}

void read_coordinates(const Table& table, std::size_t row, std::span<const std::string> keys,
                      NetworkBuilder& builder) {
  for (std::size_t column = 0; column < keys.size(); ++column) {
    if (!coordinate_named(keys[column])) continue;
    std::string cell(table.cell(row, column));
    if (table.separator() == ';' || cell.size() - cell.rfind(',') != 4) std::ranges::replace(cell, ',', '.');
    if (!parse_coordinate(cell))
      throw BadInput(fmt::format(R"(line {}: found "{}" for {}; expected a number)", table.line(row),
                                 printable(table.cell(row, column)), printable(keys[column])));
    builder.describe(static_cast<NodeId>(row), keys[column], cell);
  }
}

void refuse_matrix(const Table& table) {
  const std::size_t width = table.names().size();
  const auto is_bits = [&](std::size_t row) {
    for (std::size_t column = 1; column < width; ++column) {
      const double number = parse_coordinate(table.cell(row, column)).value_or(-1);
      if (number != 0 && number != 1) return false;
    }
    return true;
  };
  if (width > 2 && table.rows() + 1 >= width && table.rows() <= width && in_every_row(table, is_bits))
    throw BadInput("it looks like an adjacency matrix; expected an edge list, with two nodes in each row");
}

/// A first row such as `34 78`, as in programming contests: the numbers of nodes and of edges that follow.
bool begins_with_counts(const Table& table) {
  if (table.has_header() || table.rows() < 2 || table.cell(0, 1) != std::to_string(table.rows() - 1))
    return false;
  std::unordered_set<std::string_view> nodes;
  for (std::size_t row = 1; row < table.rows(); ++row) nodes.insert({table.cell(row, 0), table.cell(row, 1)});
  return table.cell(0, 0) == std::to_string(nodes.size());
}

Table edge_table(std::span<const std::string_view> lines, const std::string& file) try {
  return {lines, file, edge_score};
} catch (const BadInput& error) {
  throw BadInput(error.what() +
                 std::string(std::string_view(error.what()).find("cells than") == std::string_view::npos
                                 ? ""
                                 : ". Each row is one edge; a list of each node's neighbours is not read"));
}

/// The table begins where its rows become alike, and what comes before is a title unless it is made of nodes.
void note_title(std::span<const std::string_view> before, NetworkBuilder& builder) {
  bool has_title = false;
  for (const std::string_view& line : before) {
    if (trimmed(line).empty() || line.starts_with('#')) continue;
    has_title = true;
    if (builder.has_node(line.substr(line.find_last_of(" \t,;") + 1)) ||
        builder.has_node(line.substr(0, line.find_first_of(" \t,;:"))))
      throw BadInput(
          fmt::format("line {} names a node, but is not as wide as the other rows. Each row is one edge; a "
                      "list of each node's neighbours is not read, and a title needs # in front",
                      &line - before.data() + 1));
  }
  if (has_title) builder.note(fmt::format("what comes before line {} is taken for a title", before.size() + 1));
}

/// Without a header, three numbers could be x, y and z as well.
void check_first_column(const Table& table, NetworkBuilder& builder) {
  if (!in_every_row(table, [&](std::size_t row) { return parse_coordinate(table.cell(row, 0)); })) return;
  const double first = parse_coordinate(table.cell(0, 0)).value();
  if (in_every_row(table, [&](std::size_t row) {
        return parse_coordinate(table.cell(row, 0)) == first + static_cast<double>(row);
      }))
    return;
  if (!in_every_row(table, [&](std::size_t row) {
        return table.cell(row, 0).find_first_of(".-") == std::string_view::npos;
      }))
    throw BadInput("its three numbers could be a name, x and y, or x, y and z; add a header that says which");
  builder.note("the first column is taken for names; if it is x, add the header x y z");
}

std::optional<Table> table_if_any(std::string_view text, const Table::HeaderScore& score) {
  constexpr std::size_t enough_lines = 200;
  std::vector<std::string_view> lines = table_lines(text);
  lines.resize(std::min(lines.size(), enough_lines));
  try {
    return Table(lines, "", score);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

}  // namespace

bool has_position_header(std::string_view text) {
  const std::optional<Table> table = table_if_any(text, position_score);
  return table && position_score(table->names()) > 0;
}

bool has_edge_list_form(std::string_view text) {
  const std::optional<Table> table = table_if_any(text, edge_score);
  if (!table) return false;
  const std::size_t width = table->names().size();
  if (edge_score(table->names()) > 0)
    return width == 2 ||
           (width == 3 && column_named(table->names(), " weight type cost length distance label "));
  const auto is_node = [](std::string_view cell) {
    return !parse_coordinate(cell) || cell.find_first_not_of("0123456789") == std::string_view::npos;
  };
  // A log of times and delays would have a header, and no header has the name of a node.
  const auto names_node = [&](std::size_t row) {
    return std::ranges::count(table->names(), table->cell(row, 0)) +
               std::ranges::count(table->names(), table->cell(row, 1)) >
           0;
  };
  return width == 2 &&
         in_every_row(
             *table,
             [&](std::size_t row) { return is_node(table->cell(row, 0)) && is_node(table->cell(row, 1)); }) &&
         (!table->has_header() || !in_every_row(*table, std::not_fn(names_node)));
}

void read_edge_list(std::string_view text, const std::string& file, NetworkBuilder& builder) {
  const std::vector<std::string_view> lines = table_lines(text);
  if (text.starts_with("% bip"))
    throw BadInput(
        "it is bipartite, and gives nodes of both sides the same numbers; give them different names");
  const Table table = edge_table(lines, file);
  const std::vector<std::string>& names = table.names();
  if (names.size() < 2)
    throw BadInput("it has one column; expected GraphML, GML, DOT, or a table with two nodes in each row");
  refuse_matrix(table);

  const bool headed = edge_score(names) > 0;
  const std::size_t from = headed ? column_named(names, source_words).value() : 0;
  const std::size_t to = headed ? column_named(names, target_words).value() : from + 1;

  // In a connected network the first edge shares a node with another, and a header does not.
  const auto is_apart = [&](std::size_t row) {
    return std::ranges::none_of(std::array{from, to}, [&](std::size_t end) {
      return table.cell(row, end) == names[from] || table.cell(row, end) == names[to];
    });
  };
  const bool first_is_edge = table.has_header() && !headed && !in_every_row(table, is_apart);
  const auto add = [&](std::string_view one, std::string_view other) {
    const NodeId first = builder.node(one);
    builder.add_edge(first, builder.node(other));
  };
  if (first_is_edge) add(names[from], names[to]);
  const std::optional<std::uint64_t> declared = declared_nodes(text);
  const std::size_t first_row = !declared && begins_with_counts(table) ? 1 : 0;
  if (first_row > 0)
    builder.note(fmt::format(
        "line {} is taken for the numbers of nodes and edges; if it is an edge, add the header source target",
        table.line(0)));
  for (std::size_t row = first_row; row < table.rows(); ++row) {
    if (table.cell(row, from).empty() || table.cell(row, to).empty())
      throw BadInput(fmt::format("line {}: an edge needs two nodes", table.line(row)));
    add(table.cell(row, from), table.cell(row, to));
  }
  const bool named = table.has_header() && !first_is_edge;
  builder.say(fmt::format("an edge list, from line {} and columns {} and {}",
                          first_is_edge ? table.first_line() : table.line(first_row),
                          named ? printable(names[from]) : std::to_string(from + 1),
                          named ? printable(names[to]) : std::to_string(to + 1)));
  if (names.size() > 2) builder.note("only two columns name nodes; weights and the like play no part");
  note_title(std::span(lines).first(table.first_line() - 1), builder);
  if (declared > builder.size())
    throw BadInput(fmt::format("the network is not connected: the file declares {}, and only {} have an edge",
                               counted(*declared, "node"), grouped(builder.size())));
}

void read_positions(std::string_view text, const std::string& file, NetworkBuilder& builder) {
  const Table table(table_lines(text), file, position_score);
  std::vector<std::string> keys = table.names();
  constexpr std::size_t none = std::string::npos;
  std::size_t name = column_named(keys, name_words).value_or(none);
  if (position_score(keys) == 0) {
    if (keys.size() < 2 || keys.size() > 3)
      throw BadInput(fmt::format("it has {}, and none is headed x or y; expected a name, x and y in each row",
                                 counted(keys.size(), "column")));
    keys = keys.size() == 2 ? std::vector<std::string>{"x", "y"} : std::vector<std::string>{"", "x", "y"};
    name = keys.size() == 2 ? none : 0;
    if (name != none && !table.has_header()) check_first_column(table, builder);
    builder.say(name != none ? "a name, x and y in each row" : "x and y in each row");
  } else if (name == none && !coordinate_named(keys[0])) {
    name = 0;
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string word = name != none ? std::string(table.cell(row, name)) : std::to_string(row);
    if (word.empty()) throw BadInput(fmt::format("line {}: the node has no name", table.line(row)));
    if (builder.node(word) != row)
      throw BadInput(fmt::format(R"(line {}: there is a node "{}" already)", table.line(row), printable(word)));
    read_coordinates(table, row, keys, builder);
  }
}

}  // namespace gapsim
