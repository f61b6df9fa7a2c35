#include "quantities/quantities.hpp"

#include <fmt/format.h>

#include <cmath>

#include "random/random.hpp"
#include "text/strings.hpp"

namespace gapsim {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::pair<std::string_view, Time>, 9> time_units{{{"ns", 1ns},
                                                                       {"us", 1us},
                                                                       {"\u00b5s", 1us},
                                                                       {"\u03bcs", 1us},
                                                                       {"ms", 1ms},
                                                                       {"s", 1s},
                                                                       {"min", 1min},
                                                                       {"h", 1h},
                                                                       {"d", 24h}}};

/// All but the last two may have a plural.
constexpr auto time_words = std::to_array<std::pair<std::string_view, Time>>({{"second", 1s},
                                                                              {"minute", 1min},
                                                                              {"hour", 1h},
                                                                              {"day", 24h},
                                                                              {"week", 7 * 24h},
                                                                              {"month", year / 12},
                                                                              {"year", year},
                                                                              {"yr", year},
                                                                              {"y", year}});

using enum Electrical::Kind;
constexpr auto electrical_units =
    std::to_array<std::pair<std::string_view, Electrical>>({{"W", {power, 1}},
                                                            {"mW", {power, 1e-3}},
                                                            {"uW", {power, 1e-6}},
                                                            {"\u00b5W", {power, 1e-6}},
                                                            {"\u03bcW", {power, 1e-6}},
                                                            {"J", {energy, 1}},
                                                            {"Wh", {energy, 3600}},
                                                            {"kJ", {energy, 1e3}},
                                                            {"mJ", {energy, 1e-3}},
                                                            {"uJ", {energy, 1e-6}},
                                                            {"\u00b5J", {energy, 1e-6}},
                                                            {"\u03bcJ", {energy, 1e-6}},
                                                            {"mWh", {energy, 3.6}},
                                                            {"mAh", {charge, 3.6}},
                                                            {"Ah", {charge, 3600}},
                                                            {"V", {voltage, 1}},
                                                            {"mV", {voltage, 1e-3}}});

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  return exact_number<Number>(text);
}

std::optional<Time> length_in(std::span<const std::pair<std::string_view, Time>> units, std::string_view name) {
  const auto unit = std::ranges::find(units, name, [](const auto& each) { return each.first; });
  return unit == units.end() ? std::nullopt : std::optional(unit->second);
}

/// A time as it is written, split into its number and its unit.
struct WrittenTime {
  std::string number;
  std::optional<Time> unit;
  bool is_bare = false;
};

WrittenTime split_time(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const std::size_t split = std::min(lower.find_first_not_of("0123456789.e+-"), lower.size());
  std::string_view name = trimmed(std::string_view(lower).substr(split));
  if (name.size() > 3 && name.ends_with('s')) name.remove_suffix(1);
  const std::optional<Time> symbol = time_unit(name);
  return {lower.substr(0, split), symbol ? symbol : length_in(time_words, name), name.empty()};
}

}  // namespace

std::optional<Time> time_unit(std::string_view symbol) {
  return length_in(time_units, lower_case(trimmed(symbol)));
}

std::optional<Time> parse_in_units(std::string_view number, Time unit) {
  const std::optional<double> roughly = parse_whole_text<double>(number);
  if (!roughly || !std::isfinite(*roughly) || std::signbit(*roughly)) return std::nullopt;
  if (*roughly == 0) return Time{};
  if (*roughly * in_seconds(unit) > 1.01 * in_seconds(longest_interval)) return never;

  // A double cannot tell whether 0.1 of a day is a whole number of nanoseconds, so count in decimal.
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  std::int64_t exponent =
      mark == number.size() ? 0 : parse_whole_text<int>(number.substr(mark + 1)).value_or(0);
  std::string digits(number.substr(0, mark));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    exponent -= static_cast<std::int64_t>(digits.erase(point, 1).size() - point);
  }
  for (; digits.ends_with('0'); digits.pop_back()) ++exponent;
  const std::optional<std::uint64_t> mantissa = parse_whole_text<std::uint64_t>(digits);
  if (!mantissa) return std::nullopt;

  Wide nanoseconds = Wide{*mantissa} * static_cast<std::uint64_t>(unit.count());
  for (; exponent > 0; --exponent) nanoseconds *= 10;
  for (; exponent < 0; ++exponent, nanoseconds /= 10) {
    if (nanoseconds % 10 != 0) return std::nullopt;
  }
  return Time{static_cast<Time::rep>(nanoseconds)};
}

std::optional<Time> parse_duration(std::string_view text) {
  const auto [number, unit, is_bare] = split_time(text);
  if (is_bare) return parse_in_units(number, 1ns) == 0ns ? std::optional(0ns) : std::nullopt;
  return unit ? parse_in_units(number, *unit) : std::nullopt;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const std::size_t split = lower.find_first_of("kmgt");
  if (split == std::string::npos) return std::nullopt;
  const std::optional<double> number =
      parse_whole_text<double>(trimmed(std::string_view(lower).substr(0, split)));
  const std::string ending = lower.substr(split + 1);
  if (!number || !(*number > 0 && *number < 1e7) || (!ending.empty() && ending != "b" && ending != "ib"))
    return std::nullopt;
  return static_cast<std::uint64_t>(
      std::ldexp(*number, 10 * static_cast<int>(std::string_view("kmgt").find(lower[split]) + 1)));
}

std::optional<Electrical> parse_electrical(std::string_view text) {
  text = trimmed(text);
  const std::size_t split = std::min(text.find_first_not_of("0123456789.e+-"), text.size());
  const std::optional<double> number = parse_whole_text<double>(text.substr(0, split));
  const auto* unit = std::ranges::find(electrical_units, trimmed(text.substr(split)),
                                       [](const auto& each) { return each.first; });
  if (!number || std::signbit(*number) || unit == electrical_units.end() || *number * unit->second.value > 1e15)
    return std::nullopt;
  return Electrical{unit->second.kind,
                    parse_whole_text<double>(fmt::format("{:.12g}", *number * unit->second.value)).value_or(0)};
}

std::optional<double> parse_electrical(std::string_view text, Electrical::Kind kind) {
  const std::optional<Electrical> quantity = text == "0" ? Electrical{kind, 0} : parse_electrical(text);
  return quantity && quantity->kind == kind ? std::optional(quantity->value) : std::nullopt;
}

std::string format_electrical(Electrical quantity) {
  std::string best;
  for (const auto& [name, unit] : electrical_units) {
    if (unit.kind != quantity.kind) continue;
    const std::string text = fmt::format("{:.12g}{}", quantity.value / unit.value, name);
    if (best.empty() || (text.size() < best.size() && parse_electrical(text) == parse_electrical(best)))
      best = text;
  }
  return best;
}

std::optional<double> parse_seconds(std::string_view text) {
  const WrittenTime written = split_time(text);
  const std::optional<double> number = parse_whole_text<double>(written.number);
  if (!number || !written.unit || !std::isfinite(*number) || *number < 0) return std::nullopt;
  return *number * in_seconds(*written.unit);
}

std::optional<double> parse_time_per_time(std::string_view text) {
  for (const std::string_view per : {"/", " per ", " a "}) {
    const std::size_t at = text.find(per);
    if (at == std::string_view::npos) continue;
    const std::string_view whole = trimmed(text.substr(at + per.size()));
    const std::optional<double> part_s = parse_seconds(text.substr(0, at));
    const std::optional<double> whole_s =
        parse_seconds(fmt::format("{}{}", starts_with_digit(whole) ? "" : "1", whole));
    if (part_s && whole_s > 0) return *part_s / *whole_s;
  }
  return std::nullopt;
}

std::optional<double> parse_share(std::string_view text) {
  text = trimmed(text);
  // Shifting the point, unlike dividing, rounds once.
  std::string number(text);
  if (text.ends_with('%')) number = std::string(trimmed(text.substr(0, text.size() - 1))) + "e-2";
  if (text.ends_with("ppm")) number = std::string(trimmed(text.substr(0, text.size() - 3))) + "e-6";
  const std::optional<double> share = parse_whole_text<double>(number);
  return share && std::isfinite(*share) ? share : std::nullopt;
}

}  // namespace gapsim
