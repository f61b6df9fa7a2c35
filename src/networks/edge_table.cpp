// Edge lists as tables, and the counts that such files declare.
#include <fmt/format.h>

#include <cmath>
#include <regex>
#include <unordered_set>

#include "networks/readers.hpp"
#include "text/lines.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::string_view one_edge_a_row =
    "Each row is one edge; a list of each node's neighbours is not read";

Table edge_table(std::string_view text) try {
  return read_table_text(text, edge_score);
} catch (const BadInput& error) {
  if (std::string_view(error.what()).find("cells than") == std::string_view::npos) throw;
  throw BadInput(fmt::format("{}. {}", error.what(), one_edge_a_row));
}

/// The comments with which the collections SNAP and KONECT begin.
DeclaredSize size_in_comments(std::string_view text, bool is_konect) {
  static const std::regex snap(R"(#\s*nodes:\s*(\d+),?\s+edges:\s*(\d+)\s*)", std::regex::icase);
  static const std::regex konect(R"(% (\d+) \d+ \d+\s*)");
  constexpr std::size_t longest_line = 80;
  for (Lines lines(text); lines.next_filled() && lines.line().find_first_of("#%") == 0;) {
    const std::string line(lines.line().substr(0, longest_line));
    std::smatch found;
    if (std::regex_match(line, found, snap)) return {parse_number(found.str(1)), parse_number(found.str(2))};
    if (is_konect && std::regex_match(line, found, konect)) return {.edges = parse_number(found.str(1))};
  }
  return {};
}

/// A first row such as `34 78`, as in programming contests: the numbers of nodes and of edges that follow.
bool begins_with_counts(const Table& table) {
  if (table.has_header() || table.rows() < 2 || table.names().size() != 2) return false;
  const double nodes = parse_number(table.cell(0, 0)).value_or(-1);
  const double edges = parse_number(table.cell(0, 1)).value_or(-1);
  const bool edges_agree = edges == static_cast<double>(table.rows() - 1);
  if (nodes < 2 || (!edges_agree && edges <= nodes + 1)) return false;
  std::unordered_set<std::string_view> named;
  for (std::size_t row = 1; row < table.rows(); ++row) {
    for (const std::string_view node : {table.cell(row, 0), table.cell(row, 1)}) {
      if (parse_number(node) > nodes) return false;
      named.insert(node);
    }
  }
  if (static_cast<double>(named.size()) > nodes) return false;
  if (edges_agree && static_cast<double>(named.size()) == nodes) return true;
  throw BadInput(
      fmt::format("line {} could be an edge, or declare {} nodes and {} edges where {} and {} follow. "
                  "If it is an edge, add the header source target",
                  table.line(0), nodes, edges, named.size(), table.rows() - 1));
}

/// A line above the table is one of counts, which must be right, or a title that names no node.
void check_titles(const Table& table, std::size_t edges, NetworkBuilder& builder) {
  for (const auto& [line, text] : table.titles()) {
    const std::string_view title = text;
    const std::string_view first = title.substr(0, title.find_first_of(" \t,;:"));
    const std::string_view last = title.substr(title.find_last_of(" \t,;") + 1);
    const auto is_count = [&](std::string_view word) {
      return word == std::to_string(builder.size()) || word == std::to_string(edges);
    };
    const bool is_of_numbers = title.find_first_not_of("0123456789 \t,;") == std::string_view::npos;
    if (is_of_numbers && is_count(first) && is_count(last)) {
      builder.note(fmt::format("line {} is taken for the numbers of nodes or edges", line));
    } else if (is_of_numbers) {
      throw BadInput(fmt::format(
          R"(line {}: "{}" is neither a row nor a count of the {} and {} that follow. {})", line,
          cut_short(title, 40), counted(builder.size(), "node"), counted(edges, "edge"), one_edge_a_row));
    } else if (builder.find(first) || builder.find(last)) {
      throw BadInput(fmt::format(
          "line {} may name a node, but is not as wide as the other rows. {}, and a title needs # in front",
          line, one_edge_a_row));
    } else {
      builder.note(fmt::format("line {} is taken for a title", line));
    }
  }
}

/// Programs that keep numbers as floats write node 3 as `3.0`.
std::string node_in(std::string_view cell) {
  const double number = cell.find('.') == std::string_view::npos ? 0.5 : parse_number(cell).value_or(0.5);
  return number == std::floor(number) ? fmt::format("{:.0f}", number) : std::string(cell);
}

void add_row(const Table& table, std::size_t row, const EdgeColumns& columns, NetworkBuilder& builder) {
  if (table.cell(row, columns.from).empty() || table.cell(row, columns.to).empty())
    throw BadInput(fmt::format("line {}: an edge needs two nodes", table.line(row)));
  const NodeId from = builder.node(node_in(table.cell(row, columns.from)));
  const NodeId to = builder.node(node_in(table.cell(row, columns.to)));
  std::string weight = columns.weight ? lower_case(table.cell(row, *columns.weight)) : "";
  std::ranges::replace(weight, ',', '.');
  std::string cost = columns.cost ? std::string(table.cell(row, *columns.cost)) : weight;
  std::ranges::replace(cost, ',', '.');
  builder.weigh(from, to, parse_number(cost));
  if (parse_number(weight) != 0 && weight != "false" && weight != "no") {
    builder.add_edge(from, to);
  } else if (!columns.weight_is_chance) {
    builder.add_weightless_pair(from, to);
  }
}

}  // namespace

void read_edge_table(std::string_view text, NetworkBuilder& builder) {
  if (text.starts_with("% bip"))
    throw BadInput(
        "it is bipartite, and gives nodes of both sides the same numbers; give them different names");
  const bool is_konect = text.starts_with("% sym") || text.starts_with("% asym");
  Table table = edge_table(text);
  const std::vector<std::string>& names = table.names();
  if (names.size() < 2)
    throw BadInput(
        "it is text with one column, in no format that gapsim knows. An edge list has two nodes in each row");
  if (edge_score(names) == 0 && read_matrix(table, builder)) return;

  EdgeColumns columns = edge_columns(table, is_konect);
  const auto is_total = [&](std::size_t row) {
    return lower_case(table.cell(row, 0)).starts_with("total") &&
           (table.cell(row, columns.from).empty() || table.cell(row, columns.to).empty() ||
            (!is_numeric(table.cell(row - 1, columns.to)) && is_numeric(table.cell(row, columns.to))));
  };
  if (table.rows() > 1 && is_total(table.rows() - 1) && table.drop_totals() > 0)
    builder.note("left out the row of totals");
  if (begins_with_counts(table)) {
    columns.first_row = 1;
    builder.note(fmt::format(
        "line {} is taken for the numbers of nodes and edges; if it is an edge, add the header source target",
        table.line(0)));
  }

  std::size_t edges = table.rows() - columns.first_row;
  if (table.has_header() && !columns.is_headed) {
    const NodeId from = builder.node(names[0]);
    builder.add_edge(from, builder.node(names[1]));
    if (columns.weight) builder.weigh(from, builder.node(names[1]), parse_number(names[*columns.weight]));
    ++edges;
  }
  for (std::size_t row = columns.first_row; row < table.rows(); ++row) {
    throw_if_interrupted();
    add_row(table, row, columns, builder);
  }

  const auto heading = [&](std::size_t column) {
    return columns.is_headed ? printable(names[column]) : std::to_string(column + 1);
  };
  builder.say(fmt::format("an edge list, with its ends in the columns {} and {}", heading(columns.from),
                          heading(columns.to)));
  const std::optional<std::size_t> weights = columns.cost ? columns.cost : columns.weight;
  if (weights) builder.say("weights, for a script that reads them, in the column " + heading(*weights));
  if (columns.weight_is_chance) {
    builder.note(fmt::format("a row with 0 for {} is no edge, and its other values do not set a link's loss",
                             heading(columns.weight.value())));
  } else if (names.size() > (weights ? 3 : 2)) {
    builder.note("only two columns name nodes, and those that are not weights play no part");
  }
  check_titles(table, edges, builder);
  check_size(size_in_comments(text, is_konect), builder.size(), edges);
}

}  // namespace gapsim
