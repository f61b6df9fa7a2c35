// Edge lists as tables, and the counts that such files declare.
#include <boost/container_hash/hash.hpp>

#include <cmath>
#include <regex>
#include <unordered_set>

#include "networks/readers.hpp"
#include "tables/numerals.hpp"

namespace gapsim {
namespace {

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

/// A line around the table is one of counts, which must be right, or a title that names no node.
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
      builder.note(fmt::format("line {} is taken for a title or a footer", line));
    }
  }
}

/// Programs that keep numbers as floats write node 3 as `3.0`.
std::string node_in(std::string_view cell) {
  const double number = cell.find('.') == std::string_view::npos ? 0.5 : parse_number(cell).value_or(0.5);
  return number == std::floor(number) ? fmt::format("{:.0f}", number) : std::string(cell);
}

/// The rows of a table whose columns are known.
class EdgeRows {
 public:
  EdgeRows(const Roles& roles, const EdgeColumns& columns, NetworkBuilder& builder)
      : roles_(&roles), columns_(&columns), builder_(&builder), numerals_(roles.table().separator()) {}

  /// `cell(column)` gives the row's text.
  void add(const auto& cell, std::size_t line) {
    const std::string_view one = cell(columns_->from);
    const std::string_view other = cell(columns_->to);
    if (one.empty() || other.empty()) refuse(line, "an edge needs two nodes");
    if (other.starts_with('{'))
      refuse(line, "is part of an adjacency list of NetworkX, which is not read. Save it with write_edgelist");
    const NodeId from = builder_->node(node_in(one));
    const NodeId to = builder_->node(node_in(other));
    if (columns_->connected && !is_true(cell(*columns_->connected), line)) return;
    const double weight = columns_->weight ? weight_in(cell(*columns_->weight), line) : 1;
    if (columns_->weight) builder_->weigh(from, to, weight);
    if (columns_->loss && !takes_loss({from, to}, cell(columns_->loss->column), line)) return;
    const bool may_be_none = weight == 0 && !columns_->weight_is_length && !columns_->loss;
    may_be_none ? builder_->add_weightless_pair(from, to) : builder_->add_edge(from, to);
  }

  void finish() {
    numerals_.finish();
    if (dead_rows_ > 0)
      builder_->note(fmt::format("a pair of nodes between which nothing arrives is no edge; {} nothing",
                                 dead_rows_ == 1 ? "1 row delivers" : grouped(dead_rows_) + " rows deliver"));
  }

 private:
  static bool is_true(std::string_view cell, std::size_t line) {
    const std::string word = lower_case(cell);
    if (is_one_of(word, {"1", "true", "yes"})) return true;
    if (is_one_of(word, {"0", "false", "no"})) return false;
    refuse(line, fmt::format("found {} for whether the nodes are connected; expected 1 or 0, or yes or no",
                             quoted_cell(cell)));
  }

  double weight_in(std::string_view cell, std::size_t line) {
    const std::optional<Numerals::Quantity> weight = numerals_.quantity(cell, line);
    if (weight && weight->unit.empty() && std::abs(weight->number) < 1e15) return weight->number;
    refuse(
        line,
        fmt::format("found {} for a weight; expected a number. If the column {} has no weights, give {}",
                    quoted_cell(cell), roles_->heading(columns_->weight.value()), roles_->unsetting("weight")));
  }

  /// Whether the row adds an edge: something arrives, and the other way has not added it.
  bool takes_loss(Edge link, std::string_view cell, std::size_t line) {
    const auto [column, is_delivery, is_percent] = columns_->loss.value();
    const std::optional<double> share = numerals_.share(cell, is_percent, line);
    if (!share || *share < 0 || *share > 1)
      refuse(line,
             fmt::format("found {} for {}; expected a fraction from 0 to 1. For percentages, add (%) to its "
                         "heading. To leave it out, give {}",
                         quoted_cell(cell), roles_->heading(column), roles_->unsetting("loss")));
    const double loss = is_delivery ? 1 - *share : *share;
    if (const auto [entry, is_new] = losses_.try_emplace(link, loss); !is_new && entry->second != loss)
      refuse(line,
             "gives a link another loss than an earlier row did. Keep one, or use the file as a link log");
    builder_->set_loss(link.first, link.second, loss);
    dead_rows_ += loss == 1 ? 1 : 0;
    const auto other_way = losses_.find({link.second, link.first});
    return loss < 1 && (other_way == losses_.end() || other_way->second == 1);
  }

  const Roles* roles_;
  const EdgeColumns* columns_;
  NetworkBuilder* builder_;
  Numerals numerals_;
  std::unordered_map<Edge, double, boost::hash<Edge>> losses_;
  std::size_t dead_rows_ = 0;
};

/// Among nodes that are numbers, a last row such as `Edges: 12` would join the network.
void check_last_row(const Table& table, const EdgeColumns& columns) {
  const auto has_word = [&](std::size_t row) {
    return !is_numeric(table.cell(row, columns.from)) || !is_numeric(table.cell(row, columns.to));
  };
  std::size_t row = columns.first_row;
  while (row < table.rows() && !has_word(row)) ++row;
  constexpr std::size_t longest_footer = 3;
  const std::size_t rest = table.rows() - row;
  const bool begins_with_word = rest > 0 && !is_numeric(table.cell(row, columns.from));
  if (begins_with_word && rest <= longest_footer && row > columns.first_row)
    refuse(table.line(row),
           "has a word where the rows above have numbers. If it is a footer, put # before it; if it is an "
           "edge, put it first");
}

/// A weight of 0, or a link that delivers nothing, may be none.
bool is_surely_an_edge(const Table& table, std::size_t row, const EdgeColumns& columns) {
  const auto number_at = [&](std::size_t column) { return parse_number(table.cell(row, column)); };
  if (columns.connected && number_at(*columns.connected) != 1) return false;
  if (!columns.loss) return !columns.weight || number_at(*columns.weight).value_or(0) != 0;
  const std::optional<double> share = number_at(columns.loss->column);
  return share && (columns.loss->is_delivery ? *share > 0 : *share < 1);
}

/// Long before the nodes could be numbered. Each pair of nodes sets a bit, so there are at least as many edges
/// as bits.
void refuse_too_many_edges(const Table& table, const EdgeColumns& columns) {
  if (table.rows() <= most_edges) return;
  std::vector<bool> is_seen(std::size_t{1} << 28U);
  double edges = 0;
  for (std::size_t row = columns.first_row; row < table.rows(); ++row) {
    throw_if_interrupted();
    if (!is_surely_an_edge(table, row, columns)) continue;
    const auto hash_at = [&](std::size_t column) {
      return std::hash<std::string>{}(node_in(table.cell(row, column)));
    };
    const std::size_t one = hash_at(columns.from);
    const std::size_t other = hash_at(columns.to);
    auto bit = is_seen[(one + other) % is_seen.size()];
    edges += one != other && !bit ? 1 : 0;
    bit = true;
    check_edge_count(edges);
  }
}

void say_columns(const Roles& roles, const EdgeColumns& columns, NetworkBuilder& builder) {
  const auto heading = [&](std::size_t column) {
    return columns.is_headed ? printable(roles.table().names()[column]) : std::to_string(column + 1);
  };
  builder.say(fmt::format("an edge list, with its ends in the columns {} and {}", heading(columns.from),
                          heading(columns.to)));
  if (columns.weight)
    builder.say("weights, for a script that reads them, in the column " + heading(*columns.weight));
  if (const std::optional<LossColumn>& loss = columns.loss)
    builder.say(fmt::format("each link's {} in the column {}", loss->is_delivery ? "delivery rate" : "loss",
                            heading(loss->column)));
  std::vector<std::string> unused;
  for (std::size_t column = 0; column < roles.table().names().size(); ++column) {
    const bool is_used = column == columns.from || column == columns.to || column == columns.weight ||
                         column == columns.connected || (columns.loss && column == columns.loss->column);
    if (!is_used && !heading(column).empty()) unused.push_back(heading(column));
  }
  if (!unused.empty()) builder.note("these columns are not used: " + cut_short(joined(unused, ", "), 200));
}

}  // namespace

void read_edge_table(std::string_view text, const Roles& roles, NetworkBuilder& builder) {
  if (text.starts_with("% bip"))
    refuse("it is bipartite, and gives nodes of both sides the same numbers; give them different names");
  const bool is_konect = text.starts_with("% sym") || text.starts_with("% asym");
  const Table& table = roles.table();
  if (table.names().size() < 2)
    refuse(
        "it is text with one column, in no format that gapsim knows. An edge list has two nodes in each row");
  if (!roles.is_given("source") && !named_ends(table.names()) && read_matrix(table, builder)) {
    for (const Table::Title& title : table.titles())
      builder.note(fmt::format("line {} is taken for a title or a footer", title.line));
    return;
  }

  EdgeColumns columns = edge_columns(roles, is_konect);
  if (!roles.is_given("source") && begins_with_counts(table)) {
    columns.first_row = 1;
    builder.note(fmt::format(
        "line {} is taken for the numbers of nodes and edges; if it is an edge, add the header source target",
        table.line(0)));
  }
  refuse_too_many_edges(table, columns);
  check_last_row(table, columns);

  EdgeRows rows(roles, columns, builder);
  const bool header_is_edge = table.has_header() && !columns.is_headed;
  if (header_is_edge)
    rows.add([&](std::size_t column) -> std::string_view { return table.names()[column]; }, table.first_line());
  for (std::size_t row = columns.first_row; row < table.rows(); ++row) {
    throw_if_interrupted();
    rows.add([&](std::size_t column) { return table.cell(row, column); }, table.line(row));
  }
  rows.finish();
  say_columns(roles, columns, builder);
  const std::size_t edges = table.rows() - columns.first_row + (header_is_edge ? 1 : 0);
  check_titles(table, edges, builder);
  check_size(size_in_comments(text, is_konect), builder.size(), edges);
}

}  // namespace gapsim
