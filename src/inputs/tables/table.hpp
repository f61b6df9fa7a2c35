// Tables as people and spreadsheets save them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace gapsim {

/// Of a table, and of the samples in a link log.
constexpr std::size_t most_rows_read = 20'000'000;

/// Named columns of text, and for each row the line that it came from.
class Table {
 public:
  struct Head {
    std::vector<std::string> names;  ///< Without a header, the columns' numbers from 1.
    bool is_written = true;
    std::size_t line = 1;  ///< Of the header, or else of the first row. Lines count from 1.
    char separator = ',';
  };

  /// A line above or below the table that is neither a comment nor shaped like a row.
  struct Title {
    std::size_t line = 0;
    std::string text;
  };

  explicit Table(Head head, std::vector<Title> titles = {})
      : head_(std::move(head)), titles_(std::move(titles)) {}

  /// Throws BadInput past the limit on rows.
  void add_row(std::span<const std::string_view> cells, std::size_t line);

  void add_footer(Title line) { titles_.push_back(std::move(line)); }

  /// Whether the row's only word is `Total`, `Mean` or the like.
  [[nodiscard]] bool is_totals(std::size_t row) const;
  /// The same, or another statistic such as `Max`, which could as well be a name.
  [[nodiscard]] bool is_summary(std::size_t row) const;
  /// Takes away the rows of totals at the end. Gives how many.
  std::size_t drop_totals();

  [[nodiscard]] bool has_header() const { return head_.is_written; }
  [[nodiscard]] const std::vector<std::string>& names() const { return head_.names; }
  [[nodiscard]] std::size_t first_line() const { return head_.line; }
  [[nodiscard]] char separator() const { return head_.separator; }
  [[nodiscard]] const std::vector<Title>& titles() const { return titles_; }

  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] std::size_t line(std::size_t row) const { return lines_[row]; }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    const std::size_t index = row * head_.names.size() + column;
    return std::string_view(text_).substr(starts_[index], starts_[index + 1] - starts_[index]);
  }

 private:
  /// In lower case. Empty if the row has none, or several.
  [[nodiscard]] std::string only_word(std::size_t row) const;

  Head head_;
  std::vector<Title> titles_;
  std::string text_;  ///< Every cell, end to end.
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint32_t> lines_;
};

/// How sure the caller is that these cells are its header: 0 if they are not.
using HeaderScore = std::function<int(std::span<const std::string>)>;

/// The header that the score finds among the first lines. It has no names if there is none.
Table::Head find_header(std::string_view text, const HeaderScore& score);

/// Cells separated by commas, semicolons, tabs or blanks. Every line is a row, the header, a comment, or one of
/// a few lines of title or footer. One with the shape of a row is never taken for those. Throws BadInput with
/// the line.
Table read_table_text(std::string_view text, const HeaderScore& score);

/// Whether it begins as a number does, which a date and a quantity with its unit do too.
bool is_numeric(std::string_view cell);

}  // namespace gapsim
