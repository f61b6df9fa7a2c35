#include "text/wording.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <utility>

namespace gapsim {

std::string joined(std::span<const std::string> parts, std::string_view between) {
  return fmt::to_string(fmt::join(parts, between));
}

std::string one_of(std::span<const std::string_view> words) {
  if (words.size() < 2) return words.empty() ? "" : std::string(words.front());
  return fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
}

std::string listed(std::span<const std::string> parts) {
  if (parts.size() < 2) return joined(parts, "");
  return joined(parts.first(parts.size() - 1), ", ") + " and " + parts.back();
}

std::string listed(std::vector<std::string> parts, std::size_t most) {
  if (const std::size_t count = parts.size(); count > most) {
    parts.resize(most);
    parts.push_back(grouped(count - most) + " more");
  }
  return listed(parts);
}

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string counted(std::uint64_t least, std::uint64_t most, std::string_view noun) {
  return (least == most ? "" : grouped(least) + " to ") + counted(most, noun);
}

std::string percent(double share) {
  if (share > 0.9995 && share < 1) return ">99.9%";
  if (share > 0 && share < 1e-6) return "<0.0001%";
  return fmt::format("{:.3g}%", 100 * share);
}

std::string rounded(double count) {
  if (!std::isfinite(count)) return "over 1e308";
  return count < 1e15 ? fmt::format("{:.0f}", count) : replaced(short_number(count), "+", "");
}

std::string short_number(double number, int digits) {
  if (number >= 100 && number < plain_numbers_below) return fmt::format("{:.0f}", number);
  const std::string text = number > 0 && number < plain_numbers_from
                               ? fmt::format("{:.{}e}", number, digits - 1)
                               : fmt::format("{:.{}g}", number, digits);
  return replaced(replaced(text, "e-0", "e-"), "e+0", "e");
}

std::string printable(std::string_view text) {
  std::string clean = whole_characters(text);
  std::ranges::replace_if(
      clean, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return clean;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%.,/:@";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  return "'" + replaced(text, "'", "'\\''") + "'";
}

std::string shell_path(const std::string& path) {
  return shell_word(path.starts_with('-') ? "./" + path : path);
}

std::string csv_cell(std::string_view text) {
  std::string cell = printable(text);
  if (trimmed(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replaced(cell, "\"", "\"\"") + '"';
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
    text.remove_prefix(lines.emplace_back(text.substr(0, end)).size());
    if (!text.empty()) text.remove_prefix(1);
  }
  return lines;
}

std::string labelled(std::string_view label, std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("  {:<10} {}\n", std::exchange(label, ""), line);
  return text;
}

void ColumnWidths::fit(std::span<const std::string> row) {
  widths_.resize(std::max(widths_.size(), row.size()));
  for (std::size_t i = 0; i < row.size(); ++i) widths_[i] = std::max(widths_[i], row[i].size());
}

std::string ColumnWidths::line(std::span<const std::string> row) const {
  std::string text;
  for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:<{}}", row[i], widths_[i]);
  return text.erase(text.find_last_not_of(' ') + 1) + "\n";
}

std::string aligned(const TextTable& table) {
  ColumnWidths widths;
  for (const auto& row : table) widths.fit(row);
  std::string text;
  for (const auto& row : table) text += widths.line(row);
  return text;
}

std::string latex_text(std::string_view text) {
  static const std::map<char, std::string_view> commands{{'\\', "\\textbackslash{}"},
                                                         {'^', "\\textasciicircum{}"},
                                                         {'~', "\\textasciitilde{}"},
                                                         {'<', "\\textless{}"},
                                                         {'>', "\\textgreater{}"},
                                                         {'|', "\\textbar{}"},
                                                         {'[', "{[}"},
                                                         {']', "{]}"},
                                                         {'*', "{*}"}};
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += commands.contains(letter) ? std::string(commands.at(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string latex_table(const TextTable& table, std::size_t texts) {
  std::string text = fmt::format("\\begin{{tabular}}{{{}{}}}\n", std::string(texts, 'l'),
                                 std::string(table.front().size() - texts, 'r'));
  for (const std::vector<std::string>& row : table)
    text += fmt::format("{} \\\\{}\n", fmt::join(row, " & "), &row == &table.front() ? " \\hline" : "");
  return text + "\\end{tabular}\n";
}

}  // namespace gapsim
