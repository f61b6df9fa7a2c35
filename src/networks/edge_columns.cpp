#include <fmt/format.h>

#include <cmath>

#include "networks/readers.hpp"
#include "text/strings.hpp"

namespace gapsim {
namespace {

constexpr std::string_view head_the_ends = "head the columns of an edge's ends source and target";

std::optional<std::size_t> source_column(std::span<const std::string> names) {
  return column_named(names, {"source", "src", "from", "node1", "node_1", "from_node", "fromnodeid", "tail",
                              "start", "sender"});
}

std::optional<std::size_t> target_column(std::span<const std::string> names) {
  return column_named(names, {"target", "dst", "dest", "destination", "to", "node2", "node_2", "to_node",
                              "tonodeid", "head", "end", "receiver"});
}

/// What `Camera A` and `Camera B` have in common, if they differ as the headings of two ends do.
std::optional<std::string> stem_of_pair(std::string_view first, std::string_view second) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> pairs{{{"1", "2"},
                                                                                 {"a", "b"},
                                                                                 {"u", "v"},
                                                                                 {"i", "j"},
                                                                                 {"from", "to"},
                                                                                 {"source", "target"},
                                                                                 {"src", "dst"},
                                                                                 {"source", "destination"},
                                                                                 {"start", "end"},
                                                                                 {"one", "other"},
                                                                                 {"parent", "child"},
                                                                                 {"tx", "rx"},
                                                                                 {"node", "neighbour"}}};
  for (const auto& [one, other] : pairs) {
    const std::size_t place = lower_case(first).rfind(one);
    if (place != std::string::npos && lower_case(first).replace(place, one.size(), other) == lower_case(second))
      return std::string(first.substr(0, place));
  }
  return std::nullopt;
}

template <class Test>
bool in_any_row(const Table& table, const Test& test) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (test(row)) return true;
  }
  return false;
}

/// In a connected network the first edge shares a node with another, and a header does not.
bool header_names_a_node(const Table& table, const EdgeColumns& columns) {
  const std::array heads{folded(table.names()[columns.from]), folded(table.names()[columns.to])};
  const auto is_head = [&](std::string_view cell) {
    return !starts_with_digit(cell) && std::ranges::count(heads, folded(cell)) > 0;
  };
  return table.rows() == 0 || in_any_row(table, [&](std::size_t row) {
           return is_head(table.cell(row, columns.from)) || is_head(table.cell(row, columns.to));
         });
}

/// pandas and R put a column of row numbers first, with no heading.
bool has_index(const Table& table) {
  const std::string corner = lower_case(table.has_header() ? table.names()[0] : table.cell(0, 0));
  return table.names().size() > 2 && (corner.empty() || corner == "unnamed: 0");
}

/// For a first row of words that are not the usual headings.
EdgeColumns columns_under_words(const Table& table) {
  const std::vector<std::string>& names = table.names();
  const std::size_t first = has_index(table) ? 1 : 0;
  EdgeColumns columns{first, first + 1};
  if (first == 0 && header_names_a_node(table, columns)) return columns;
  for (std::size_t from = first; from + 1 < names.size(); ++from) {
    const std::optional<std::string> stem = stem_of_pair(names[from], names[from + 1]);
    // With cam3 below them, cam1 and cam2 are nodes.
    const bool is_like_a_node = stem && from == 0 && !stem->empty() && table.cell(0, from).starts_with(*stem);
    if (stem && !is_like_a_node) return {.from = from, .to = from + 1, .is_headed = true};
  }
  const bool has_other_columns =
      names.size() > first + 2 && column_named(names, {"weight", "cost", "length", "distance"}) != first + 2;
  if (has_other_columns)
    throw BadInput(fmt::format("line {}: its headings do not say which columns are nodes; {}",
                               table.first_line(), head_the_ends));
  columns.is_headed = first > 0 || names.size() > 2 ||
                      !in_any_row(table, [&](std::size_t row) { return !is_numeric(table.cell(row, 0)); });
  if (!columns.is_headed)
    throw BadInput(fmt::format(
        "line {} could be a header, or an edge that is cut off from the rest. If it is a header, {}",
        table.first_line(), head_the_ends));
  return columns;
}

/// Whether each row is a node with its two neighbours, and each of those names it in turn.
bool lists_two_neighbours(const Table& table) {
  std::map<std::string_view, std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!rows.emplace(table.cell(row, 0), row).second) return false;
  }
  const auto is_named_by = [&](std::size_t row, std::size_t column) {
    const auto other = rows.find(table.cell(row, column));
    return other != rows.end() && other->second != row &&
           (table.cell(other->second, 1) == table.cell(row, 0) ||
            table.cell(other->second, 2) == table.cell(row, 0));
  };
  return !in_any_row(table, [&](std::size_t row) { return !is_named_by(row, 1) || !is_named_by(row, 2); });
}

/// A third column of words describes the edges, unless those words are nodes.
bool third_column_has_nodes(const Table& table) {
  std::set<std::string_view> words;
  if (table.has_header()) words.insert(table.names()[2]);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!is_numeric(table.cell(row, 2))) words.insert(table.cell(row, 2));
  }
  return words.empty() ? lists_two_neighbours(table) : in_any_row(table, [&](std::size_t row) {
    return words.contains(table.cell(row, 0)) || words.contains(table.cell(row, 1));
  });
}

void check_unheaded(const Table& table, bool is_konect) {
  const std::size_t width = table.names().size();
  if (!is_konect && (width > 3 || (width == 3 && third_column_has_nodes(table))))
    throw BadInput(
        fmt::format("it has {} columns and no header, so it could be a list of each node's neighbours, "
                    "which is not read. Write one edge in each row, and {}",
                    width, head_the_ends));
  const auto is_fraction = [](std::string_view cell) {
    const double number = parse_number(cell).value_or(0);
    return number != std::floor(number);
  };
  if (in_any_row(table, [&](std::size_t row) {
        return is_fraction(table.cell(row, 0)) || is_fraction(table.cell(row, 1));
      }))
    throw BadInput(fmt::format(
        "it has fractions where an edge list has nodes. If the rows are positions, give a range; if not, {}",
        head_the_ends));
}

}  // namespace

std::optional<std::size_t> column_named(std::span<const std::string> names,
                                        std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    const auto found = std::ranges::find(names, word, lower_case);
    if (found != names.end()) return found - names.begin();
  }
  return std::nullopt;
}

int edge_score(std::span<const std::string> names) {
  return source_column(names) && target_column(names) ? 2 : 0;
}

EdgeColumns edge_columns(const Table& table, bool is_konect) {
  const std::vector<std::string>& names = table.names();
  EdgeColumns columns;
  if (edge_score(names) > 0) {
    columns = {source_column(names).value(), target_column(names).value()};
    columns.is_headed = names.size() > 2 || columns.from > 0 || !header_names_a_node(table, columns);
  } else if (table.has_header()) {
    columns = columns_under_words(table);
  } else if (has_index(table)) {
    columns = {.from = 1, .to = 2, .is_headed = true, .first_row = 1};  // pandas heads its columns 0 and 1.
  }

  if (!columns.is_headed) check_unheaded(table, is_konect);
  const std::optional<std::size_t> chance =
      column_named(names, {"pdr", "prr", "probability", "prob", "connected", "adjacent"});
  columns.weight_is_chance = chance.has_value();
  columns.weight = chance ? chance : column_named(names, {"weight", "value"});
  if (!columns.weight && columns.to + 2 == names.size() && columns.from + 1 == columns.to)
    columns.weight = columns.to + 1;
  columns.cost = column_named(names, {"weight", "cost", "length", "distance"});
  return columns;
}

}  // namespace gapsim
