#include "system/text.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

#include "system/lines.hpp"

namespace gapsim {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t substituted = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({substituted, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

std::string_view trimmed(std::string_view text) {
  // Most text has none, and a log may have millions of cells.
  const auto is_mark = [](char c) { return c > ' ' && c <= '~'; };
  if (!text.empty() && is_mark(text.front()) && is_mark(text.back())) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\u00a0", "\u202f"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

bool has_word(std::string_view words, std::string_view word) {
  return !word.empty() && word.find(' ') == std::string_view::npos &&
         words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

std::string as_utf8(std::string text) {
  if (text.starts_with("\xff\xfe")) {
    std::u16string units(text.size() / 2, 0);
    std::memcpy(units.data(), text.data(), 2 * units.size());
    text = boost::locale::conv::utf_to_utf<char>(units);
  }
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  return text;
}

std::string whole_characters(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(std::string(text));
}

std::string_view encoding_advice(std::string_view quoted) {
  return whole_characters(quoted) == quoted ? ""
                                            : "\nSome of this text is not UTF-8, so no name that you give can "
                                              "match it. Save its file as UTF-8.";
}

std::string folded(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 128; })) return lower_case(text);
  const std::string terminated(text);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> result(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(terminated.c_str())), std::free);
  return result ? reinterpret_cast<const char*>(result.get()) : lower_case(text);
}

std::string cut_short(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80)
    --most;  // Not within a character.
  return std::string(text.substr(0, most)) + "...";
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> all;
  for (Lines lines(text); lines.next();) all.push_back(lines.line());
  return all;
}

std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> known) {
  const std::string lower = lower_case(word.substr(0, 64));
  const auto best = std::ranges::min_element(known, {}, [&](auto each) { return edit_distance(lower, each); });
  if (best == known.end() || 2 * edit_distance(lower, *best) > std::max(lower.size(), best->size()))
    return std::nullopt;
  return *best;
}

std::string one_of(std::span<const std::string_view> words) {
  if (words.size() < 2) return fmt::format("{}", fmt::join(words, ""));
  return fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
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
  return count < 1e15 ? fmt::format("{:.0f}", count)
                      : boost::algorithm::erase_first_copy(short_number(count), "+");
}

std::string short_number(double number, int digits) {
  if (number >= 100 && number < 1e6) return fmt::format("{:.0f}", number);
  std::string text = number > 0 && number < 0.01 ? fmt::format("{:.{}e}", number, digits - 1)
                                                 : fmt::format("{:.{}g}", number, digits);
  boost::algorithm::replace_first(text, "e-0", "e-");
  boost::algorithm::replace_first(text, "e+0", "e");
  return text;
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

std::string printable(std::string_view text) {
  std::string clean(text);
  std::ranges::replace_if(
      clean, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return clean;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%.,/:@";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  return "'" + boost::algorithm::replace_all_copy(std::string(text), "'", "'\\''") + "'";
}

std::string shell_path(const std::string& path) {
  return shell_word(path.starts_with('-') ? "./" + path : path);
}

std::string digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::string csv_cell(std::string_view text) {
  std::string cell = printable(text);
  if (trimmed(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + boost::algorithm::replace_all_copy(cell, "\"", "\"\"") + '"';
}

}  // namespace gapsim
