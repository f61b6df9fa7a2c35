// Edge lists with a syntax of their own: Matrix Market, DIMACS and NetworkX.
#include <fmt/format.h>

#include <regex>

#include "networks/readers.hpp"
#include "text/lines.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

/// The first few words of a line.
std::array<std::string_view, 6> first_words(std::string_view line) {
  std::array<std::string_view, 6> words;
  for (std::string_view& word : words) {
    line = trimmed(line);
    word = line.substr(0, line.find_first_of(" \t"));
    line.remove_prefix(word.size());
  }
  return words;
}

double count_in(std::string_view word) {
  const std::optional<double> count = parse_number(word);
  if (!count || *count < 0) throw BadInput(fmt::format(R"(found "{}"; expected a count)", printable(word)));
  return *count;
}

/// A name up to the separator, or a tuple, which may have the separator inside it.
std::string_view take_node(std::string_view& line, char separator) {
  line = trimmed(line);
  std::size_t end = 0;
  for (int open = 0; end < line.size() && (open > 0 || line[end] != separator); ++end) {
    if (line[end] == '(' && line.starts_with('(')) ++open;
    if (line[end] == ')') --open;
  }
  const std::string_view name = trimmed(line.substr(0, end));
  line.remove_prefix(std::min(end + 1, line.size()));
  return name;
}

char networkx_separator(std::string_view line) {
  for (const char separator : {'\t', ';', ',', ' '}) {
    std::string_view rest = line.substr(0, line.find('{'));
    take_node(rest, separator);
    if (!trimmed(rest).empty()) return separator;
  }
  return ' ';
}

/// Python's text up to a mark that is outside all quotes and brackets.
std::string_view take_python(std::string_view& text, char mark) {
  std::size_t end = 0;
  char quote = 0;
  for (int open = 0; end < text.size() && (quote != 0 || open > 0 || text[end] != mark); ++end) {
    const char c = text[end];
    if (quote != 0) {
      if (c == '\\') ++end;
      if (c == quote) quote = 0;
    } else {
      if (c == '\'' || c == '"') quote = c;
      if (c == '(' || c == '[' || c == '{') ++open;
      if (c == ')' || c == ']' || c == '}') --open;
    }
  }
  const std::string_view taken = trimmed(text.substr(0, end));
  text.remove_prefix(std::min(end + 1, text.size()));
  return taken;
}

/// From `0.5`, `{'weight': 0.5}` or `{'weight': np.float64(0.5)}`. Empty if there is none.
std::string networkx_weight(std::string_view attributes, NetworkBuilder& builder) {
  static const std::regex of_numpy(R"((?:np|numpy)\.\w+\((.*)\))");
  if (!attributes.starts_with('{')) return std::string(attributes);
  std::string weight;
  for (std::string_view items = attributes.substr(1, attributes.size() - 2); !items.empty();) {
    std::string_view item = take_python(items, ',');
    std::string_view key = take_python(item, ':');
    if (key.starts_with('\'') || key.starts_with('"')) key = key.substr(1, key.size() - 2);
    if (key == "weight") weight = cut_short(trimmed(item), 100);
    builder.see_edge_key(key);
  }
  std::smatch number;
  return std::regex_match(weight, number, of_numpy) ? number.str(1) : weight;
}

}  // namespace

void check_size(const DeclaredSize& declared, NodeId nodes, std::size_t listed_edges) {
  const auto listed = static_cast<double>(listed_edges);
  if (declared.edges && declared.edges != listed && declared.edges != listed / 2 &&
      declared.edges != listed * 2)
    throw BadInput(fmt::format("the file declares {} edges, and lists {}. Was it cut short, or edited?",
                               *declared.edges, listed_edges));
  if (declared.nodes > nodes)
    throw BadInput(
        fmt::format("the network is not connected: the file declares {} nodes, and only {} have an edge",
                    *declared.nodes, nodes));
  if (declared.nodes && declared.nodes < nodes)
    throw BadInput(fmt::format("the file declares {} nodes, and its edges name {}", *declared.nodes, nodes));
}

void read_matrix_market(std::string_view text, NetworkBuilder& builder) {
  builder.say("Matrix Market");
  Lines lines(text);
  lines.next_filled();
  if (lower_case(lines.line()).find("coordinate") == std::string::npos)
    throw BadInput("is a dense Matrix Market array. Save it as a sparse one, or as a table");
  std::optional<double> nodes;
  double declared_entries = 0;
  std::size_t entries = 0;
  while (lines.next_filled()) {
    const std::array words = first_words(lines.line());
    if (words[0].starts_with('%')) continue;
    at_line(lines.number(), [&] {
      if (!nodes) {
        nodes = count_in(words[0]);
        if (nodes != count_in(words[1]))
          throw BadInput("its matrix is not square, so its rows and columns are not the same nodes");
        declared_entries = count_in(words[2]);
        return;
      }
      if (std::max(count_in(words[0]), count_in(words[1])) > nodes)
        throw BadInput(fmt::format("is outside the Matrix Market file's {} rows and columns", *nodes));
      ++entries;
      const NodeId from = builder.node(words[0]);
      const NodeId to = builder.node(words[1]);
      if (parse_number(words[2]) != 0) builder.weigh(from, to, words[2]);
      if (parse_number(words[2]) != 0 || parse_number(words[3]).value_or(0) != 0) builder.add_edge(from, to);
    });
  }
  if (static_cast<double>(entries) != declared_entries)
    throw BadInput(
        fmt::format("the Matrix Market file declares {} entries, and has {}. Was it cut short, or edited?",
                    declared_entries, entries));
  check_size({.nodes = nodes}, builder.size(), entries);
}

void read_dimacs(std::string_view text, NetworkBuilder& builder) {
  builder.say("DIMACS");
  DeclaredSize declared;
  std::size_t edges = 0;
  std::size_t place_of_weight = 3;

  for (Lines lines(text); lines.next_filled();) {
    const std::array words = first_words(lines.line());
    at_line(lines.number(), [&] {
      if (words[0] == "p" && !declared.nodes) {
        declared = {count_in(words[2]), count_in(words[3])};
        if (words[1] == "min") place_of_weight = 5;  // An arc has its least and most flow before its cost.
      } else if ((words[0] == "e" || words[0] == "a") && !words[2].empty()) {
        const NodeId from = builder.node(words[1]);
        builder.add_edge(from, builder.node(words[2]));
        if (!words[3].empty() && words.at(place_of_weight).empty())
          throw BadInput(
              "is not an arc of a minimum-cost flow; expected its ends, its least and most flow, and its cost");
        builder.weigh(from, builder.node(words[2]), words.at(place_of_weight));
        ++edges;
      } else if (!words[0].starts_with('c') && words[0] != "n") {
        throw BadInput("is not a line of DIMACS; expected c, n, or e or a with two nodes");
      }
    });
  }

  check_size(declared, builder.size(), edges);
}

bool is_networkx_row(std::string_view line) {
  return (line.ends_with('}') && line.find('{') != std::string_view::npos) ||
         (line.starts_with('(') && std::ranges::count(line, '(') > 1);
}

void read_networkx_edges(std::string_view text, NetworkBuilder& builder) {
  builder.say("an edge list of NetworkX");
  std::optional<char> separator;
  for (Lines lines(text); lines.next_filled();) {
    std::string_view line = trimmed(lines.line());
    if (line.starts_with('#') && (line.starts_with("# ") || !is_networkx_row(line))) continue;
    if (!separator) separator = networkx_separator(line);
    const std::string_view one = take_node(line, *separator);
    const std::string_view other = take_node(line, *separator);
    const std::string_view rest = trimmed(line);
    const bool ends_well = rest.empty() || parse_number(rest) || (rest.starts_with('{') && rest.ends_with('}'));
    const bool is_whole = other.starts_with('(') == other.ends_with(')') || !other.starts_with('(');
    if (other.empty() || other.starts_with('{') || !ends_well || !is_whole)
      throw BadInput(
          fmt::format("line {}: expected two nodes and then their edge's attributes, as NetworkX writes "
                      "them. If names have blanks, write the file with another delimiter",
                      lines.number()));
    const NodeId from = builder.node(one);
    const NodeId to = builder.node(other);
    if (at_line(lines.number(), [&] { return builder.weigh(from, to, networkx_weight(rest, builder)); }) == 0) {
      builder.add_weightless_pair(from, to);
    } else {
      builder.add_edge(from, to);
    }
  }
}

}  // namespace gapsim
