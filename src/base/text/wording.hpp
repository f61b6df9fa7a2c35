// Text as it is written: numbers, lists, tables, and users' own words.
#pragma once

#include "system/lists.hpp"
#include "text/strings.hpp"

namespace gapsim {

std::string joined(std::span<const std::string> parts, std::string_view between);

/// `a, b or c`.
std::string one_of(std::span<const std::string_view> words);

/// `a, b and c`.
std::string listed(std::span<const std::string> parts);

/// `a, b and 3 more`, if there are over `most`.
std::string listed(std::vector<std::string> parts, std::size_t most);

/// `12,345`.
std::string grouped(std::uint64_t number);

/// `1 gap`, `12,345 gaps`.
std::string counted(std::uint64_t number, std::string_view noun);

/// `1 holder`, `1 to 2 holders`.
std::string counted(std::uint64_t least, std::uint64_t most, std::string_view noun);

/// A share as a percentage that never rounds to 0% or 100% unless it is.
std::string percent(double share);

/// A count that may be beyond any integer: `45678`, `3e299`.
std::string rounded(double count);

/// A short number from the first of these to below the second has no exponent.
constexpr double plain_numbers_from = 0.01;
constexpr double plain_numbers_below = 1e6;

/// `0.0123`, `1.2e-7`, `45678`.
std::string short_number(double number, int digits = 3);

/// Users' text with control characters blanked, so that it cannot steer a terminal or end a line.
std::string printable(std::string_view text);

/// One word for a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

/// The same for a path, which is then never taken for an option.
std::string shell_path(const std::string& path);

/// Text as one CSV cell that a spreadsheet will not take for a formula.
std::string csv_cell(std::string_view text);

/// Text that LaTeX prints as it is.
std::string latex_text(std::string_view text);

/// Broken at blanks into lines of about this many bytes.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

/// A line of a summary in a terminal. Only the first has the label.
std::string labelled(std::string_view label, std::span<const std::string> lines);

class ColumnWidths {
 public:
  void fit(std::span<const std::string> row);
  [[nodiscard]] std::string line(std::span<const std::string> row) const;

 private:
  std::vector<std::size_t> widths_;
};

using TextTable = std::vector<std::vector<std::string>>;

/// Indented, with its columns lined up.
std::string aligned(const TextTable& table);

/// A `tabular` whose first row is its head. Cells are LaTeX already, and those after `texts` are set to the
/// right.
std::string latex_table(const TextTable& table, std::size_t texts);

}  // namespace gapsim
