// Small things said of text in messages and commands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gapsim {

/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// Without the blanks around it, no-break spaces included.
std::string_view trimmed(std::string_view text);

bool starts_with_digit(std::string_view text);

/// `words` has a blank on each side of every word.
bool has_word(std::string_view words, std::string_view word);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Without its byte order mark. UTF-16, which PowerShell writes, becomes UTF-8.
std::string as_utf8(std::string text);

/// Without the bytes that are not UTF-8, such as half a character at a cut.
std::string whole_characters(std::string_view text);

/// A line to add to a message that quotes a file, if the quote is not UTF-8: nothing typed could then match it.
std::string_view encoding_advice(std::string_view quoted);

/// The same for all texts that differ only in letter case or Unicode form.
std::string folded(std::string_view text);

/// At most about so many bytes of it, with dots in place of the rest.
std::string cut_short(std::string_view text, std::size_t most);

/// Lines end in LF, CRLF or CR.
std::vector<std::string_view> lines_of(std::string_view text);

/// The known word that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> known);

/// `a, b or c`.
std::string one_of(std::span<const std::string_view> words);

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

/// `0.0123`, `1.2e-7`, `45678`.
std::string short_number(double number, int digits = 3);

/// Broken at blanks into lines of about this many bytes.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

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

/// Users' text with control characters blanked, so that it cannot steer a terminal or end a line.
std::string printable(std::string_view text);

/// One word for a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

/// The same for a path, which is then never taken for an option.
std::string shell_path(const std::string& path);

/// 64-bit FNV-1a as 16 hex digits.
std::string digest(std::string_view text);

/// Text as one CSV cell that a spreadsheet will not take for a formula.
std::string csv_cell(std::string_view text);

}  // namespace gapsim
