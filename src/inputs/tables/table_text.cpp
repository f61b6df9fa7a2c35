// Which lines of a text are a table's header, its rows and its comments.
#include <fmt/format.h>

#include <optional>
#include <utility>

#include "system/errors.hpp"
#include "tables/cells.hpp"
#include "tables/csv_reader.hpp"
#include "tables/table.hpp"
#include "text/lines.hpp"
#include "text/strings.hpp"

namespace gapsim {

namespace {

constexpr std::size_t most_title_lines = 10;     // And as many of footer.
constexpr std::size_t longest_note = 30;         // In lines.
constexpr std::size_t longest_header = 100'000;  // In bytes.

/// The CSV library's reader needs the number of columns at compile time, but its rules for quotes do not.
template <char separator>
void split_at(std::string& line, std::vector<std::string_view>& cells) {
  using Quotes = io::double_quote_escape<separator, '"'>;
  for (char* rest = line.data(); rest != nullptr;) {
    char* begin = rest;
    char* end = begin + (Quotes::find_next_column_end(begin) - begin);
    rest = *end == '\0' ? nullptr : end + 1;
    io::trim_chars<' '>::trim(begin, end);
    if (separator == ' ' && begin == end) continue;
    Quotes::unescape(begin, end);
    cells.push_back(trimmed({begin, end}));
  }
}

/// The cells point into the line, which is spoilt. False if a quote is not closed.
bool split_row(std::string& line, char separator, std::vector<std::string_view>& cells) {
  constexpr std::size_t longest_row = std::size_t{16} << 20U;
  if (line.size() > longest_row) throw BadInput("has a line of over 16 MiB, which is the limit for a table");
  cells.clear();
  if (separator == ' ') std::ranges::replace(line, '\t', ' ');
  try {
    (separator == ','    ? split_at<','>
     : separator == ';'  ? split_at<';'>
     : separator == '\t' ? split_at<'\t'>
                         : split_at<' '>)(line, cells);
    return true;
  } catch (const io::error::escaped_string_not_closed&) {
    return false;
  }
}

/// How many bytes at its start could mark a comment.
std::size_t mark_length(std::string_view line) {
  if (line.starts_with("//")) return 2;
  return std::min(line.find_first_not_of("#%"), line.size());
}

bool is_blank(std::string_view line) { return line.find_first_not_of(",;\t \"") == std::string_view::npos; }

/// Of a cell that begins as a number does.
bool is_date(std::string_view cell) {
  const auto marks =
      std::ranges::count_if(cell.substr(1), [](char c) { return c == '-' || c == '/' || c == '.'; });
  return marks > 1 && cell.find_first_of("eE") == std::string_view::npos;
}

bool is_plain_row(std::string_view line) { return mark_length(line) == 0 && !is_blank(line); }

/// Whether the line ends inside a cell that began with a quote.
bool cell_goes_on(std::string_view line, char separator) {
  if (std::ranges::count(line, '"') % 2 == 0) return false;
  const std::size_t opening = line.rfind(std::string{separator, '"'});
  return opening == std::string_view::npos ? line.starts_with('"')
                                           : std::ranges::count(line.substr(opening), '"') % 2 == 1;
}

/// Empty if there is none. Titles and footers are fewer than half of the lines, so this one is a row.
std::string_view middle_line(std::string_view text) {
  std::size_t count = 0;
  for (Lines lines(text); lines.next();) count += is_plain_row(lines.line()) ? 1U : 0U;
  Lines lines(text);
  for (std::size_t seen = 0; seen <= count / 2 && lines.next();) seen += is_plain_row(lines.line()) ? 1U : 0U;
  return count > 0 ? lines.line() : "";
}

/// With no header that the caller knows, the table begins at the first line that is as wide as its middle one.
Table::Head head_by_shape(std::string_view text) {
  const std::string_view middle = middle_line(text);
  Table::Head head;
  if (middle.empty()) return head;
  // Commas may be decimal marks, and blanks may be inside cells.
  for (const char separator : {' ', ',', ';', '\t'}) {
    if (cells_of(middle, separator).size() > 1) head.separator = separator;
  }
  const std::size_t width = cells_of(middle, head.separator).size();
  for (Lines lines(text); lines.next() && head.names.size() != width;) {
    if (!is_plain_row(lines.line())) continue;
    head.names = cells_of(lines.line(), head.separator);
    head.line = lines.number();
  }
  head.is_written = std::ranges::none_of(head.names, is_numeric);
  const auto has_blank = [](const std::string& cell) { return cell.find(' ') != std::string::npos; };
  if (!head.is_written && head.separator == ',' &&
      middle.find_first_not_of("0123456789 ,-") == std::string_view::npos &&
      std::ranges::any_of(cells_of(middle, ','), has_blank))
    throw BadInput(
        "has both blanks and commas between its digits, so its cells are unclear. Write decimal points, or "
        "separate the cells with semicolons");
  for (std::size_t column = 0; !head.is_written && column < width; ++column)
    head.names[column] = std::to_string(column + 1);
  return head;
}

class TableText {
 public:
  TableText(std::string_view text, Table::Head head) : lines_(text), head_(std::move(head)) {
    for (Lines lines = lines_; lines.next() && model_.empty();) {
      const bool is_below = lines.number() > head_.line || (lines.number() == head_.line && !head_.is_written);
      if (!is_below || !is_plain_row(lines.line())) continue;
      // A header in a comment may have commas where the rows have blanks.
      const std::size_t width = head_.names.size();
      if (width > 1 && cells_of(lines.line(), head_.separator).size() == 1 &&
          cells_of(lines.line(), ' ').size() == width)
        head_.separator = ' ';
      model_ = cells_of(lines.line(), head_.separator);
    }
  }

  Table read() && {
    Table table(head_, read_titles());
    const std::string_view header = head_.is_written ? lines_.line() : "\n";
    for (const auto& [row, line] : early_rows_) add_row(table, std::string(row), line);
    if (!head_.is_written) add_row(table, whole_row(), head_.line);
    // With one column, a blank line is an empty cell, but only if a row follows it.
    bool follows_blank = false;
    std::optional<std::size_t> set_off;  // The first row that has a blank line between it and another.
    for (std::size_t blanks = 0; lines_.next();) {
      const std::size_t number = lines_.number();
      if (is_blank(lines_.line())) {
        blanks += head_.names.size() == 1 ? 1U : 0U;
        follows_blank = true;
        continue;
      }
      // Files that were joined repeat their header.
      if (lines_.line() == header || is_comment()) continue;
      const bool is_set_off = std::exchange(follows_blank, false) && table.rows() > 0;
      if (is_set_off && read_footer(table)) break;
      for (; blanks > 0; --blanks) add_row(table, "\"\"", number - blanks);
      if (is_set_off && !set_off) set_off = table.rows();
      add_row(table, whole_row(), number);
    }
    if (set_off) check_last_block(table, *set_off);
    if (const std::size_t kept = table.rows() + (head_.is_written ? 1 : 0); table.titles().size() > kept)
      fail(table.titles().front().line,
           fmt::format("is not part of the table at line {}, which is shorter than the text around it. Remove "
                       "all but the table, or put # before the rest",
                       head_.line));
    return table;
  }

 private:
  [[noreturn]] static void fail(std::size_t line, std::string_view cause) {
    throw BadInput(fmt::format("line {}: {}", line, cause));
  }

  /// A few rows that are set off at the end, and begin with words, could as well be a footer.
  static void check_last_block(const Table& table, std::size_t first) {
    if (table.rows() - first > most_title_lines || table.rows() - first >= first) return;
    for (std::size_t row = first; row < table.rows(); ++row) {
      // In a single column, blank lines and words such as `timeout` are cells.
      if (table.names().size() == 1 ? table.is_summary(row)
                                    : !is_numeric(table.cell(row, 0)) && !table.is_totals(row))
        fail(table.line(first),
             "follows a blank line, and could be a row or begin a footer. Remove the blank line, or put # "
             "before each line of the footer");
    }
  }

  /// As wide as the first row, with numbers where that has them. A first cell may be anything.
  [[nodiscard]] bool has_shape_of_row(std::string_view line) const {
    const std::vector<std::string> cells = cells_of(line, head_.separator);
    if (cells.size() != head_.names.size() || std::ranges::count(cells, "") + 1 >= std::ssize(cells))
      return false;
    bool has_numbers = false;
    for (std::size_t column = 1; column < std::min(cells.size(), model_.size()); ++column) {
      if (!is_numeric(model_[column]) || cells[column].empty()) continue;
      if (!is_numeric(cells[column]) || (is_date(cells[column]) && !is_date(model_[column]))) return false;
      has_numbers = true;
    }
    const bool begins_alike = model_.empty() || !is_numeric(model_[0]) ||
                              is_numeric(trimmed(std::string_view(cells[0]).substr(mark_length(cells[0]))));
    return has_numbers || begins_alike;
  }

  [[nodiscard]] bool is_comment() const {
    const std::string_view line = lines_.line();
    const std::size_t mark = mark_length(line);
    if (mark == 0) return false;
    const bool stands_apart = head_.separator == ' ' && line.substr(mark).starts_with(' ');
    if (stands_apart || line.starts_with("% ") || !has_shape_of_row(line)) return true;
    if (!model_.empty() && is_numeric(model_[0]) && is_numeric(trimmed(line.substr(mark))))
      fail(lines_.number(),
           "is marked as a comment, but has the shape of a row; remove either the line or its mark");
    return false;
  }

  /// Goes on to the header, or else to the first row that has no mark.
  std::vector<Table::Title> read_titles() {
    std::vector<Table::Title> titles;
    while (lines_.next() && lines_.number() < head_.line) {
      const std::string_view line = lines_.line();
      if (is_blank(line)) continue;
      const bool is_marked = mark_length(line) > 0;
      const bool is_of_words = std::ranges::none_of(model_, is_numeric);
      if (is_marked && ((head_.is_written && is_of_words) || is_comment())) continue;
      if (is_marked && !head_.is_written) {
        early_rows_.emplace_back(line, lines_.number());
      } else if (has_shape_of_row(line)) {
        fail(
            lines_.number(),
            fmt::format("has the shape of a row, but stands above the header in line {}; move it, or remove it",
                        head_.line));
      } else if (titles.size() < most_title_lines) {
        titles.push_back({lines_.number(), cut_short(trimmed(line), 1000)});
      } else {
        fail(lines_.number(),
             fmt::format("is not as wide as the rows, and a title has {} lines at most. Put # before them",
                         most_title_lines));
      }
    }
    return titles;
  }

  /// Takes the rest of the text if it begins with a phrase, and none of its few lines has the shape of a row.
  bool read_footer(Table& table) const {
    const std::vector<std::string> opening =
        cells_of(lines_.line(), head_.separator == ' ' ? '\t' : head_.separator);
    if (head_.names.size() == 1 || opening.empty() || is_numeric(opening[0]) ||
        opening[0].find_first_of(" :") == std::string::npos)
      return false;
    std::vector<Table::Title> footer;
    Lines lines = lines_;
    do {
      if (!is_plain_row(lines.line())) continue;
      if (footer.size() == most_title_lines || could_be_row(lines.line())) return false;
      footer.push_back({lines.number(), cut_short(trimmed(lines.line()), 1000)});
    } while (lines.next());
    for (Table::Title& line : footer) table.add_footer(std::move(line));
    return true;
  }

  /// A row with a mistake in it too, if it has the width and begins as the first does.
  [[nodiscard]] bool could_be_row(std::string_view line) const {
    const std::vector<std::string> cells = cells_of(line, head_.separator);
    if (cells.empty() || is_numeric(cells[0]) != is_numeric(model_[0])) return cells.empty();
    const bool has_numbers = std::ranges::any_of(cells, is_numeric);
    return has_shape_of_row(line) || is_numeric(cells[0]) ||
           (cells.size() == head_.names.size() && has_numbers && head_.separator != ' ');
  }

  /// A cell in quotes may go on over several lines.
  std::string whole_row() {
    std::string row(lines_.line());
    for (std::size_t more = 1; more < longest_note && cell_goes_on(row, head_.separator) && lines_.next();
         ++more)
      row += lines_.line();
    return row;
  }

  void add_row(Table& table, std::string row, std::size_t line) {
    const std::size_t width = head_.names.size();
    if (!split_row(row, head_.separator, cells_)) fail(line, "has a quote that is not closed");
    while (cells_.size() > width && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() < width && !cells_.empty() && lower_case(cells_[0]).starts_with("total"))
      cells_.resize(width);
    if (cells_.size() != width) {
      fail(line, fmt::format("has {} cells than the {}, which has {}. If it is a footer, put # before it",
                             cells_.size() < width ? "fewer" : "more",
                             head_.is_written ? "header" : "first row", width));
    }
    table.add_row(cells_, line);
  }

  Lines lines_;
  Table::Head head_;
  std::vector<std::string> model_;  ///< The first row that has no mark.
  std::vector<std::pair<std::string_view, std::size_t>> early_rows_;
  std::vector<std::string_view> cells_;
};

}  // namespace

std::vector<std::string> cells_of(std::string_view text, char separator) {
  std::string line(text);
  std::vector<std::string_view> cells;
  if (!split_row(line, separator, cells)) return {};
  return {cells.begin(), cells.end()};
}

Table::Head find_header(std::string_view text, const HeaderScore& score) {
  constexpr std::size_t most_comments = 200;
  Table::Head head;
  int best = 0;
  Lines lines(text);
  for (std::size_t plain = 0, seen = 0;
       plain <= most_title_lines && seen < most_comments && lines.next_filled(); ++seen) {
    const std::size_t mark = mark_length(lines.line());
    if (mark == 0) ++plain;
    if (lines.line().size() > longest_header) continue;
    for (const char separator : {',', ';', '\t', ' '}) {
      if (separator == ' ' && std::ranges::count(lines.line(), ',') > 1) continue;
      std::vector<std::string> cells = cells_of(lines.line().substr(mark), separator);
      // A comment or a title may well speak of the columns, so a real header wins a tie. It seldom has numbers.
      const int points = 6 * score(cells) - (mark > 0 ? 2 : 0) - (separator == ' ' ? 2 : 0) -
                         (std::ranges::any_of(cells, is_numeric) ? 1 : 0);
      if (points <= best) continue;
      best = points;
      head = {std::move(cells), true, lines.number(), separator};
    }
  }
  return head;
}

Table read_table_text(std::string_view text, const HeaderScore& score) {
  Table::Head head = find_header(text, score);
  if (head.names.empty()) head = head_by_shape(text);
  if (head.names.empty()) throw BadInput("has no rows");
  Table table = TableText(text, std::move(head)).read();
  if (table.rows() == 0 && table.has_header() && score(table.names()) > 0) throw BadInput("has no rows");
  return table;
}

}  // namespace gapsim
