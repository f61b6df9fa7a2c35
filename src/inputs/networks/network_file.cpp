// Tells a network file's format by the marks that it leaves in the text, and has it read.

#include <cmath>
#include <regex>

#include "link_logs/link_log.hpp"
#include "networks/readers.hpp"
#include "tables/formats.hpp"
#include "tables/refusal.hpp"
#include "text/encoding.hpp"

namespace gapsim {
namespace {

using Reader = void (*)(std::string_view, NetworkBuilder&);

constexpr std::string_view formats_read =
    "GraphML, GML, DOT, Pajek, node-link JSON, GeoJSON, KML, GPX, or a table of edges or positions";

void read_xml_network(std::string_view text, NetworkBuilder& builder) {
  constexpr std::size_t largest_text = std::size_t{128} << 20U;
  if (text.size() > largest_text) throw BadInput("is over 128 MiB, which is the limit for XML");
  pugi::xml_document document;
  if (const pugi::xml_parse_result result =
          document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
      !result)
    throw BadInput(fmt::format("line {} of its XML: {}", line_at(text, static_cast<std::size_t>(result.offset)),
                               result.description()));
  const pugi::xml_node root = document.document_element();
  if (root.next_sibling().type() == pugi::node_element)
    throw BadInput("is several XML documents in one file; keep one");
  std::string_view kind = root.name();
  kind.remove_prefix(kind.find(':') + 1);
  if (kind == "graphml") return read_graphml(root, builder);
  if (kind == "kml") return read_kml(root, builder);
  if (kind == "gpx") return read_gpx(root, builder);
  if (kind == "simconf")
    throw BadInput(
        "is a simulation of Cooja, which gapsim does not read. Put its motes in a table with the columns name, "
        "x and y");
  throw BadInput(fmt::format("is XML that begins with <{}>; expected {}", printable(kind), formats_read));
}

/// The first few lines that are no comment, joined by line feeds.
std::string opening_of(std::string_view text) {
  constexpr std::size_t longest_opening = 300;
  std::string opening;
  for (Lines lines(text); lines.next_filled() && opening.size() < longest_opening;) {
    const std::string_view line = trimmed(lines.line());
    if (!line.starts_with('#') && !line.starts_with('%'))
      opening.append(line.substr(0, longest_opening)).push_back('\n');
  }
  return opening;
}

/// Its comments begin with c, and then a line declares the problem.
bool is_dimacs(std::string_view text) {
  static const std::regex problem(R"(p\s+[a-z]+\s+\d+\s+\d+\s*)");
  Lines lines(text);
  while (lines.next_filled() && lines.line().starts_with('c')) {
  }
  return std::regex_match(std::string(lines.line().substr(0, 80)), problem);
}

/// Null for a plain table.
Reader reader_of_lines(std::string_view text) {
  static const std::regex gml(R"(^(Creator\s+"|(\w+\s+("[^"]*"|\S+)\s+){0,3}graph\s*\[))");
  static const std::regex pajek(R"(^\*network\b|(^|\n)\*vertices\s+\d)", std::regex::icase);
  const std::string opening = opening_of(text);
  if (lower_case(text.substr(0, 20)).find("%matrixmarket") != std::string::npos) return read_matrix_market;
  if (is_dot(text)) return read_dot;
  if (std::regex_search(opening, gml)) return read_gml;
  if (std::regex_search(opening, pajek)) return read_pajek;
  if (is_dimacs(text)) return read_dimacs;
  return is_networkx_row(opening.substr(0, opening.find('\n'))) ? read_networkx_edges : nullptr;
}

Reader reader_of(std::string_view text) {
  switch (syntax_of(text)) {
    case Syntax::empty:
      throw BadInput("is empty");
    case Syntax::binary:
      throw BadInput(fmt::format(
          "is not text; expected {}. Unzip a KMZ file, and save a spreadsheet as CSV in UTF-8", formats_read));
    case Syntax::json_lines:
      throw BadInput(fmt::format("is JSON Lines; expected {}", formats_read));
    case Syntax::k7:
      throw BadInput(fmt::format("is a k7 connectivity file, which is a link log; expected {}", formats_read));
    case Syntax::xml:
      return read_xml_network;
    case Syntax::json:
      return read_json_network;
    case Syntax::lines:
      break;
  }
  return reader_of_lines(text);
}

std::string range_setting(std::string_view key_prefix, std::string_view range) {
  return fmt::format("--set {}range={}", key_prefix, range);
}

[[noreturn]] void ask_for_range(std::span<const Place> places, std::string_view key_prefix) {
  refuse("it has positions, so it needs the range within which nodes are neighbours. " +
         (places.size() <= most_nodes_to_find_range
              ? "The least that joins them all is " +
                    range_setting(key_prefix, fmt::to_string(joining_range(places)))
              : fmt::format("Give {}; the least is worked out only up to a limit of {} nodes",
                            range_setting(key_prefix, "R"), grouped(most_nodes_to_find_range))));
}

/// Whether the cell is the sum or the mean of its column's first rows, to as many decimals as it has.
bool sums_up(const Table& table, std::size_t row, std::size_t column, std::size_t rows) {
  const auto number_in = [&](std::size_t each) {
    return parse_number(replaced(table.cell(each, column), ",", ".")).value_or(0);
  };
  double sum = 0;
  for (std::size_t above = 0; above < rows; ++above) sum += number_in(above);
  const std::string_view cell = table.cell(row, column);
  const std::size_t decimals = cell.size() - 1 - std::min(cell.find_first_of(".,"), cell.size() - 1);
  const double slack = 0.5 * std::pow(0.1, static_cast<double>(decimals)) + 1e-12 * std::abs(sum);
  return std::min(std::abs(number_in(row) - sum), std::abs(number_in(row) - sum / static_cast<double>(rows))) <=
         slack;
}

/// A node may be named Total or Max, so only its numbers can show that a row is none.
void check_totals(const Table& table) {
  std::size_t nodes = table.rows();
  while (nodes > 1 && table.is_summary(nodes - 1)) --nodes;
  for (std::size_t row = nodes; row < table.rows(); ++row) {
    constexpr std::size_t most_totals = 10;
    bool is_clear = table.is_totals(row) && row < nodes + most_totals;
    for (std::size_t column = 0; is_clear && column < table.names().size(); ++column)
      is_clear = !is_numeric(table.cell(row, column)) || sums_up(table, row, column, nodes);
    if (!is_clear)
      refuse(table.line(row),
             "could be a node, or sum up the rows above. If it is a footer, put # before it; if it is a node, "
             "put it first");
  }
}

Table network_table(std::string_view text, const NetworkOptions& options, NetworkBuilder& builder) try {
  Table table = read_table_text(text, network_score(options));
  const auto is_named_total = [&](std::size_t row) {
    return lower_case(table.cell(row, 0)).starts_with("total");
  };
  // In a list of edges, a word such as `sum` or `mean` could as well be a node.
  const bool has_positions = options.range || names_positions(table.names());
  if (has_positions) check_totals(table);
  if (table.rows() > 1 && (has_positions || is_named_total(table.rows() - 1)) && table.drop_totals() > 0)
    builder.note("left out the row of totals");
  return table;
} catch (const BadInput& error) {
  if (options.range || std::string_view(error.what()).find("cells than") == std::string_view::npos) throw;
  refuse(fmt::format("{}. {}", error.what(), one_edge_a_row));
}

bool holds_positions(const Roles& roles, const NetworkOptions& options, std::string_view key_prefix) {
  const auto is_chosen = [&](std::string_view role) { return roles.chosen(role).has_value(); };
  const bool says_positions = options.range || is_chosen("name") || std::ranges::any_of(axis_roles, is_chosen);
  const bool says_edges =
      std::ranges::any_of(std::array{"source", "target", "weight", "loss", "delivery"}, is_chosen);
  if (says_positions && says_edges)
    refuse("a table has either positions, with a range, or the ends of edges; its keys ask for both");
  if (says_positions || says_edges || !names_positions(roles.table().names())) return says_positions;
  if (const std::optional<Ends> ends = named_ends(roles.table().names()))
    refuse(fmt::format(
        "it could be a table of positions or of edges. For positions, give {}. For edges, give {} {}",
        range_setting(key_prefix, "R"), roles.setting("source", ends->from),
        roles.setting("target", ends->to)));
  return true;
}

ReadNetwork read_any(std::string_view text, const NetworkOptions& options, std::string_view key_prefix) {
  const std::optional<double> range = options.range;
  NetworkBuilder builder;
  std::string advice;
  bool has_unit = false;
  if (const Reader reader = reader_of(text)) {
    if (!options.columns.empty()) refuse("is not a table, so it has no columns to name");
    reader(text, builder);
  } else {
    const Table table = network_table(text, options, builder);
    const Roles roles(table, options, key_prefix);
    if (holds_positions(roles, options, key_prefix)) {
      has_unit = read_position_table(roles, builder);
    } else {
      read_edge_table(text, roles, builder);
      if (!table.has_header()) advice = ". If the rows are positions, give " + range_setting(key_prefix, "R");
    }
  }

  const std::vector<Place> places = builder.places();
  if (range && (builder.has_edges() || places.empty()))
    refuse("a range is for a file that has a position for every node, and no edges");
  if (!builder.has_edges() && places.size() > 1) {
    if (!has_unit && range.value_or(1) >= 1 && builder.plan_looks_like_degrees() && !builder.has_degrees())
      refuse("its x and y look like degrees. Head them lon and lat if they are, and x (m) and y (m) if not");
    if (!range) ask_for_range(places, key_prefix);
  }
  return options.is_of_places ? builder.finish_without_edges() : builder.finish(range, advice);
}

/// Its rows have positions, or two nodes and perhaps a weight or a loss, where those of a log would have times.
bool is_table_of_network(std::string_view text) try {
  constexpr std::size_t enough_bytes = 20'000;
  const NetworkOptions none;
  const std::vector<std::string> header = find_header(text, network_score(none)).names;
  if (names_positions(header)) return true;
  const auto is_of_edges = [](const std::string& name) {
    return loss_named(name) ||
           is_one_of(plain_name(name), {"weight", "type", "cost", "length", "distance", "label"});
  };
  if (const std::optional<Ends> ends = named_ends(header))
    return plain_name(header[ends->to]) == "target" ||
           std::ranges::count_if(header, is_of_edges) + 2 == std::ssize(header);
  const Table table =
      read_table_text(text.substr(0, text.size() > enough_bytes ? text.rfind('\n', enough_bytes) : text.size()),
                      network_score(none));
  const std::vector<std::string>& names = table.names();
  if (names.size() != 2) return false;
  // A log would have a header, and no header has the name of a node.
  bool header_is_edge = !table.has_header();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const std::string_view cell : {table.cell(row, 0), table.cell(row, 1)}) {
      if (parse_number(cell) && cell.find_first_not_of("0123456789") != std::string_view::npos) return false;
      header_is_edge |= std::ranges::count(names, cell) > 0;
    }
  }
  return header_is_edge;
} catch (const BadInput&) {
  return false;
}

}  // namespace

ReadNetwork read_network(std::string text, const std::string& file, const NetworkOptions& options,
                         std::string_view key_prefix) {
  std::vector<std::string> doubts;
  text = as_utf8(std::move(text), file, &doubts);
  ReadNetwork network = reading_file(file, [&] { return read_any(text, options, key_prefix); });
  network.notes.insert(network.notes.begin(), doubts.begin(), doubts.end());
  return network;
}

bool is_network(std::string_view text) {
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  const Syntax syntax = syntax_of(text);
  if (syntax == Syntax::json) return has("\"coordinates\"") || (has("\"nodes\"") && has("\"source\""));
  if (syntax != Syntax::lines) return syntax == Syntax::xml && other_tool_of(text).empty();
  return reader_of_lines(text) != nullptr || (!is_link_log(text) && is_table_of_network(text));
}

bool could_be_network(std::string_view text) { return syntax_of(text) == Syntax::lines && !is_link_log(text); }

}  // namespace gapsim
