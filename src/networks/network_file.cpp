// Tells a network file's format by the marks that it leaves in the text, and has it read.

#include <regex>

#include "link_logs/link_log.hpp"
#include "networks/readers.hpp"
#include "tables/formats.hpp"
#include "tables/refusal.hpp"

namespace gapsim {
namespace {

using Reader = void (*)(std::string_view, NetworkBuilder&);

constexpr std::string_view formats_read =
    "GraphML, GML, DOT, Pajek, node-link JSON, GeoJSON, KML, GPX, or a table of edges or positions";

void read_xml_network(std::string_view text, NetworkBuilder& builder) {
  constexpr std::size_t largest_text = std::size_t{128} << 20U;
  if (text.size() > largest_text) throw BadInput("is over 128 MiB, which is the limit for XML");
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result)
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
    if (opening.empty() && line.starts_with("/*")) {
      const std::size_t end = text.find("*/", static_cast<std::size_t>(line.data() - text.data()));
      lines = Lines(text.substr(std::min(end, text.size() - 2) + 2));
    } else if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) {
      opening.append(line.substr(0, longest_opening)).push_back('\n');
    }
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
  static const std::regex dot(R"(^(strict\s+)?(di)?graph\b\s*("[^"]*"|[^\s{\[]*)\s*(\{|/[/*]))",
                              std::regex::icase);
  static const std::regex gml(R"(^(Creator\s+"|(\w+\s+("[^"]*"|\S+)\s+){0,3}graph\s*\[))");
  static const std::regex pajek(R"(^\*network\b|(^|\n)\*vertices\s+\d)", std::regex::icase);
  const std::string opening = opening_of(text);
  if (lower_case(text.substr(0, 20)).find("%matrixmarket") != std::string::npos) return read_matrix_market;
  if (std::regex_search(opening, dot)) return read_dot;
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

bool has_header(std::string_view text, const HeaderScore& score) {
  return !find_header(text, score).names.empty();
}

[[noreturn]] void ask_for_range(std::span<const Place> places, std::string_view range_words) {
  throw BadInput("it has positions, so it needs the range within which nodes are neighbours. " +
                 (places.size() <= most_nodes_to_find_range
                      ? fmt::format("The least that joins them all is {}{}", range_words, joining_range(places))
                      : fmt::format("Give {}R; the least is worked out only up to a limit of {} nodes",
                                    range_words, grouped(most_nodes_to_find_range))));
}

ReadNetwork read_any(std::string_view text, std::optional<double> range, std::string_view range_words) {
  NetworkBuilder builder;
  std::string advice;
  bool has_unit = false;
  if (const Reader reader = reader_of(text)) {
    reader(text, builder);
  } else if (range || (has_header(text, position_score) && !has_header(text, edge_score))) {
    has_unit = read_position_table(text, builder);
  } else {
    read_edge_table(text, builder);
    advice = fmt::format(". If the rows are positions, give {}R", range_words);
  }

  const std::vector<Place> places = builder.places();
  if (range && (builder.has_edges() || places.empty()))
    throw BadInput("a range is for a file that has a position for every node, and no edges");
  if (!builder.has_edges() && places.size() > 1) {
    if (!has_unit && range.value_or(1) >= 1 && builder.plan_looks_like_degrees() && !builder.has_degrees())
      throw BadInput(
          "its x and y look like degrees. Head them lon and lat if they are, and x (m) and y (m) if not");
    if (!range) ask_for_range(places, range_words);
  }
  return builder.finish(range, advice);
}

/// Its rows have two nodes, and perhaps a weight, where those of a log would have times and measurements.
bool is_table_of_edges(std::string_view text) try {
  constexpr std::size_t enough_bytes = 20'000;
  const Table table = read_table_text(
      text.substr(0, text.size() > enough_bytes ? text.rfind('\n', enough_bytes) : text.size()), edge_score);
  const std::vector<std::string>& names = table.names();
  if (column_named(names, {"source"}) && column_named(names, {"target"})) return true;
  if (edge_score(names) > 0)
    return names.size() == 2 || (names.size() == 3 && column_named(names, {"weight", "type", "cost", "length",
                                                                           "distance", "label"}));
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

ReadNetwork read_network(std::string text, const std::string& file, std::optional<double> range,
                         std::string_view range_words) {
  return reading_file(file, [&] { return read_any(as_utf8(std::move(text)), range, range_words); });
}

bool is_network(std::string_view text) {
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  const Syntax syntax = syntax_of(text);
  if (syntax == Syntax::json) return has("\"coordinates\"") || (has("\"nodes\"") && has("\"source\""));
  if (syntax != Syntax::lines) return syntax == Syntax::xml && other_tool_of(text).empty();
  return reader_of_lines(text) != nullptr ||
         (!is_link_log(text) && (has_header(text, position_score) || is_table_of_edges(text)));
}

bool could_be_network(std::string_view text) {
  if (syntax_of(text) != Syntax::lines || is_link_log(text)) return false;
  const auto is_read_by = [&](const auto& read) {
    NetworkBuilder builder;
    try {
      read(text, builder);
      return true;
    } catch (const BadInput&) {
      return false;
    }
  };
  return is_read_by(read_edge_table) || is_read_by(read_position_table);
}

}  // namespace gapsim
