#include "link_logs/log_measurements.hpp"

// g++ finds a variable in this library that may be unset, but only after a read that has failed.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "quantities/quantities.hpp"
#include "system/interrupt.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

using namespace std::chrono_literals;

/// In strftime's notation. A clock follows each, or nothing does.
constexpr auto day_forms = std::to_array<std::string_view>(
    {"%Y-%m-%d", "%Y/%m/%d",    "%Y.%m.%d",    "%d/%m/%Y",    "%m/%d/%Y",    "%d.%m.%Y", "%d-%m-%Y",
     "%m-%d-%Y", "%d/%m/%y",    "%m/%d/%y",    "%y/%m/%d",    "%d.%m.%y",    "%d %b %Y", "%d-%b-%Y",
     "%b %d %Y", "%a %d %b %Y", "%a %b %d %Y", "%a %m/%d/%Y", "%a %d/%m/%Y", "%b %d"});

/// With the clock at `{}`.
constexpr std::array<std::string_view, 4> other_forms{"%Y-%m-%dT{}", "%Y-%m-%d_{}", "%a %b %d {} %Y", "{}"};
constexpr std::array<std::string_view, 4> clock_forms{"%H:%M:%S", "%I:%M:%S %p", "%H:%M", "%I:%M %p"};
constexpr std::array<std::string_view, 5> zone_forms{"", "Z", " %Ez", " %z", " %Z"};

/// Hours ahead of UTC. They matter only where a log goes from one zone to another, as when summer time begins.
constexpr auto known_zones = std::to_array<std::pair<std::string_view, int>>(
    {{"UTC", 0},  {"GMT", 0},  {"BST", 1},  {"WET", 0},   {"WEST", 1},  {"CET", 1},   {"CEST", 2}, {"MEZ", 1},
     {"MESZ", 2}, {"EET", 2},  {"EEST", 3}, {"EST", -5},  {"EDT", -4},  {"CST", -6},  {"CDT", -5}, {"MST", -7},
     {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13}});

std::optional<Time> offset_of(std::string_view zone) {
  const auto* known = std::ranges::find(known_zones, zone, [](const auto& each) { return each.first; });
  return known == known_zones.end() ? std::nullopt : std::optional<Time>(std::chrono::hours{known->second});
}

/// The library takes any word for a zone, `PM` too.
bool is_zone_name(std::string_view word) {
  return word.size() >= 3 && word.size() <= 5 &&
         word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string_view::npos;
}

bool has_any(std::string_view format, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return format.find(part) != std::string_view::npos; });
}

class DateParser {
 public:
  explicit DateParser(std::string format) : format_(std::move(format)) {
    stream_.imbue(std::locale::classic());
  }

  [[nodiscard]] bool has_date() const { return has_date_; }

  /// That of the last cell, if the format has one. It is not taken into account.
  [[nodiscard]] const std::string& zone() const { return zone_; }

  /// Of the last cell from UTC. It is taken into account.
  [[nodiscard]] Time offset() const { return offset_; }

  /// Since 1970, or without a date since midnight. Nothing unless the whole cell has this format.
  std::optional<Time> parse(std::string_view cell) {
    // The library is slow, and most cells differ from the one before in their seconds alone.
    const std::size_t from = cell.find(':', cell.find(':') + 1) + 1;
    const std::size_t to = std::min(cell.find_first_not_of("0123456789.", from), cell.size());
    const std::optional<Time> seconds =
        from > 0 && has_seconds_ ? parse_in_units(cell.substr(from, to - from), 1s) : std::nullopt;
    if (!seconds || *seconds >= 1min) return parse_whole(cell);
    if (minute_ && cell.substr(0, from) == before_seconds_ && cell.substr(to) == after_seconds_)
      return *minute_ + *seconds;
    const std::optional<Time> time = parse_whole(cell);
    minute_ = time ? std::optional(*time - *seconds) : std::nullopt;
    before_seconds_ = cell.substr(0, from);
    after_seconds_ = cell.substr(to);
    return time;
  }

 private:
  std::optional<Time> parse_whole(std::string_view cell) {
    constexpr std::size_t longest_date = 100;
    if (cell.size() > longest_date) return std::nullopt;
    std::string text(cell);
    for (const char* blank : {"\u202f", "\u00a0"}) text = replaced(text, blank, " ");
    // A comma is a decimal mark before a digit, and punctuation elsewhere.
    for (std::size_t at = 0; (at = text.find(',', at)) != std::string::npos; ++at)
      text[at] = starts_with_digit(std::string_view(text).substr(at + 1)) ? '.' : ' ';
    stream_.clear();
    stream_.str(text);
    date::fields<Time> fields;
    offset_ = {};
    date::from_stream(stream_, format_.c_str(), fields, &zone_, &offset_);
    if (stream_.fail() || stream_.peek() != EOF || (!zone_.empty() && !is_zone_name(zone_)))
      return std::nullopt;
    if (fields.has_tod ? !fields.tod.in_conventional_range() : !has_date_) return std::nullopt;
    const Time of_day = fields.has_tod ? fields.tod.to_duration() - offset_ : Time{};
    if (!has_date_) return of_day;
    const date::year year = fields.ymd.year().ok() ? fields.ymd.year() : date::year{2001};
    const date::year_month_day day = year / fields.ymd.month() / fields.ymd.day();
    if (!day.ok() || year < date::year{1970} || year > date::year{2100}) return std::nullopt;
    return date::sys_days(day).time_since_epoch() + of_day;
  }

  std::string format_;
  bool has_date_ = has_any(format_, {"%d", "%e", "%j", "%F", "%D", "%c", "%x"});
  bool has_seconds_ = std::ranges::count(format_, ':') == 2 && has_any(format_, {":%M:%S"});
  std::optional<Time> minute_;
  std::string before_seconds_;
  std::string after_seconds_;
  std::istringstream stream_;
  std::string zone_;
  std::chrono::minutes offset_{};
};

/// Every listed form that fits the cell.
std::vector<std::string> formats_of(std::string_view cell) {
  std::vector<std::string> patterns(other_forms.begin(), other_forms.end());
  std::vector<std::string> formats(day_forms.begin(), day_forms.end());
  for (const std::string_view day : day_forms) patterns.push_back(fmt::format("{} {{}}", day));
  for (const std::string& pattern : patterns) {
    for (const std::string_view clock : clock_forms) {
      for (const std::string_view zone : zone_forms)
        formats.push_back(fmt::format(fmt::runtime(pattern), fmt::format("{}{}", clock, zone)));
    }
  }
  std::erase_if(formats, [&](const std::string& format) { return !DateParser(format).parse(cell); });
  return formats;
}

/// Stops at the first cell that does not fit.
LogTimes read_dates_as(const Cells& cells, const std::string& format) {
  DateParser parser(format);
  LogTimes read{.form = format, .has_date = parser.has_date()};
  Time origin{};
  std::string first_zone;
  for (std::size_t i = 0; i < cells.count; ++i) {
    throw_if_interrupted();
    std::optional<Time> time = parser.parse(cells.text(i));
    if (!time) break;
    if (i == 0) {
      origin = *time;
      read.origin = *time + parser.offset();
      first_zone = parser.zone();
      read.instant = *time - offset_of(first_zone).value_or(Time{});
    }
    if (parser.zone() != first_zone) {
      const std::optional<Time> before = offset_of(first_zone);
      const std::optional<Time> now = offset_of(parser.zone());
      if (!before || !now)
        refuse(cells.line(i),
               fmt::format("the zone changes from {} to {}, and gapsim does not know how far apart they are; "
                           "write the times in UTC, or with offsets such as +02:00",
                           first_zone, parser.zone()));
      *time -= *now - *before;
    }
    // A clock that falls by more than half a day has passed midnight.
    if (i > 0 && !parser.has_date() && *time - origin < read.times.back() - 12h) origin -= 24h;
    read.times.push_back(*time - origin);
  }
  return read;
}

/// By the one form that fits every row. Several will do if they space the rows alike.
LogTimes read_dates(const Cells& cells, const LogOptions& options, std::string_view context) {
  const std::vector<std::string> formats =
      options.time_format ? std::vector{*options.time_format} : formats_of(cells.text(0));
  if (formats.empty()) {
    refuse(cells.line(0),
           fmt::format("found the time {}; expected a number, a date or a clock time{}. Give its form in "
                       "strftime's notation, as in {}",
                       quoted_cell(cells.text(0)), context, options.flag("time_format", "%Y%m%d %H%M%S")));
  }
  LogTimes best = read_dates_as(cells, formats[0]);
  for (const std::string& format : std::span(formats).subspan(1)) {
    LogTimes other = read_dates_as(cells, format);
    if (other.times.size() == cells.count && best.times.size() == cells.count && other.times != best.times) {
      const auto at =
          static_cast<std::size_t>(std::ranges::mismatch(other.times, best.times).in1 - other.times.begin());
      refuse(
          cells.line(at),
          fmt::format("the date {} is ambiguous{}. Choose with {} or {}", quoted_cell(cells.text(at)), context,
                      options.flag("time_format", best.form), options.flag("time_format", other.form)));
    }
    if (other.times.size() > best.times.size()) best = std::move(other);
  }
  if (const std::size_t fit = best.times.size(); fit < cells.count)
    refuse(cells.line(fit), fmt::format("found the time {}; expected the form {}", quoted_cell(cells.text(fit)),
                                        printable(best.form)));
  return best;
}

/// A spreadsheet counts days since 1900, and these are the years from 1970 to 2100. So are seconds on the first
/// day.
bool may_be_spreadsheet_days(double number) { return number >= 25'569 && number < 73'051; }

/// A count since 1970 gives its unit away by its size, from 2001 to 2096.
std::string unit_since_1970(double number) {
  for (const char* unit : {"s", "ms", "us", "ns"}) {
    if (number >= 1e9 && number < 4e9) return unit;
    number /= 1000;
  }
  return "";
}

std::string advice_on_unit(double opening, const LogOptions& options) {
  if (!may_be_spreadsheet_days(opening)) return ". Give the unit with " + options.flag("units.time", "s");
  return fmt::format(". If these are a spreadsheet's days, {}; if seconds, {}", options.flag("units.time", "d"),
                     options.flag("units.time", "s"));
}

LogTimes read_numbers(const Cells& cells, std::string unit, Numerals& numerals, const LogReading& reading,
                      std::string_view context) {
  LogTimes read{{}, unit.empty() ? "with its unit" : "in " + unit};
  const double opening = numerals.quantity(cells.text(0), cells.line(0)).value().number;
  const std::string guess = unit_since_1970(opening);
  if (unit.empty() && !guess.empty()) {
    unit = guess;
    read.form = fmt::format("in {} since 1970", unit);
  } else if (!guess.empty() && time_unit(guess) < time_unit(unit) && !reading.options.units.contains("time")) {
    refuse(cells.line(0),
           fmt::format("the time is in {} by its name, but looks like {} since 1970. Choose with {} or {}",
                       unit, guess, reading.options.flag("units.time", guess),
                       reading.options.flag("units.time", unit)));
  }
  const std::optional<Time> length = time_unit(unit);
  double first = 0;
  read.times.reserve(cells.count);
  for (std::size_t i = 0; i < cells.count; ++i) {
    throw_if_interrupted();
    const auto quantity = numerals.quantity(cells.text(i), cells.line(i));
    const std::optional<double> time = quantity ? nanoseconds_of(*quantity, length) : std::nullopt;
    if (!time) {
      refuse(cells.line(i),
             fmt::format("found the time {}; expected a number with its unit there or in the header, as in "
                         "time_s{}{}",
                         quoted_cell(cells.text(i)), context,
                         length ? "" : advice_on_unit(opening, reading.options)));
    }
    if (i == 0) first = *time;
    // Cut off past the longest time, which is then refused.
    const auto limit = static_cast<double>(2 * reading.longest.count());
    read.times.emplace_back(
        std::llround(std::clamp(std::isfinite(*time - first) ? *time - first : limit, -limit, limit)));
    // A spreadsheet writes days to ten places or so, which is good to about a millisecond.
    if (unit == "d") read.times.back() = std::chrono::round<std::chrono::milliseconds>(read.times.back());
  }
  constexpr double days_from_1900_to_1970 = 25'569;
  const bool is_of_spreadsheet = unit == "d" && may_be_spreadsheet_days(opening);
  if (is_of_spreadsheet) first -= days_from_1900_to_1970 * 86'400e9;
  read.has_date = is_of_spreadsheet || (!guess.empty() && guess == unit);
  read.instant = Time{std::llround(std::clamp(first, -4.2e18, 4.2e18))};
  read.origin = std::chrono::round<std::chrono::milliseconds>(read.instant);
  return read;
}

}  // namespace

LogTimes read_times(const Cells& cells, const std::string& unit, Numerals& numerals, LogReading& reading,
                    std::string_view context) {
  const std::string_view first = cells.text(0);
  const bool is_number = !reading.options.time_format && first.find(':') == std::string_view::npos &&
                         std::ranges::count(first, '.') < 2 && first.find('/') == std::string_view::npos &&
                         formats_of(first).empty() && numerals.quantity(first, cells.line(0));
  if (is_number) return read_numbers(cells, unit, numerals, reading, context);
  LogTimes read = read_dates(cells, reading.options, context);
  if (read.form.find("%d") == std::string::npos && !reading.options.time_format)
    reading.log.assumed.emplace_back("the times have no date, so a fall of over 12 hours is midnight");
  read.form = "as " + printable(read.form);
  return read;
}

}  // namespace gapsim
