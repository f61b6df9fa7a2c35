#include "weather/weather.hpp"

#include <fmt/format.h>

#include "text/strings.hpp"

namespace gapsim {
namespace {

using Date = std::chrono::year_month_day;

std::chrono::year_month month_of(const Date& date) { return date.year() / date.month(); }

std::string month_and_day(const Date& date) {
  return fmt::format("{:02}-{:02}", unsigned{date.month()}, unsigned{date.day()});
}

}  // namespace

std::vector<Weather::Month> Weather::months() const {
  std::vector<Month> months;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Day day = day_of(rows[row]);
    if (months.empty() || month_of(day) != month_of(months.back().first_day)) months.push_back({day});
    const Time lasts = (row + 1 < rows.size() ? rows[row + 1].from : length) - rows[row].from;
    months.back().length += lasts;
    months.back().energy += rows[row].level * in_seconds(lasts) / 3600;
  }
  return months;
}

Weather::Day Weather::start_of_best_month() const {
  return std::ranges::max(months(), {}, &Month::energy).first_day;
}

std::optional<Weather::Day> Weather::find_day(std::string_view text) const {
  std::vector<std::optional<unsigned>> parts;
  for (const std::string& part : split(trimmed(text), "-")) parts.push_back(exact_number<unsigned>(part));
  if (parts.size() < 2 || parts.size() > 3 || !parts.front()) return std::nullopt;
  const bool needs_year = parts.size() == 3 && has_years;
  for (Day day = day_of(rows.front()); day <= day_of(rows.back()); day += std::chrono::days{1}) {
    const Date date(day);
    const bool fits = unsigned{date.day()} == parts.back() && unsigned{date.month()} == parts[parts.size() - 2];
    if (fits && (!needs_year || static_cast<unsigned>(int{date.year()}) == parts.front())) return day;
  }
  return std::nullopt;
}

std::string Weather::spelling_of(Day day) const {
  const std::string brief = month_and_day(day);
  return find_day(brief) == day ? brief : fmt::format("{}-{}", int{Date(day).year()}, brief);
}

std::string Weather::describe_month(Day day) const {
  constexpr std::array names{"January", "February", "March",     "April",   "May",      "June",
                             "July",    "August",   "September", "October", "November", "December"};
  const Date date(day);
  const std::string name = names.at(unsigned{date.month()} - 1);
  return has_years ? fmt::format("{} {}", name, int{date.year()}) : name;
}

std::string Weather::describe_day(Day day) const {
  return fmt::format("{} {}", unsigned{Date(day).day()}, describe_month(day));
}

std::string Weather::describe_days() const {
  const Day from = day_of(rows.front());
  const Day to = day_of(rows.back());
  return from == to ? describe_day(from) : fmt::format("{} to {}", describe_day(from), describe_day(to));
}

Time Weather::place_of(Day day) const { return ((day.time_since_epoch() - first) % length + length) % length; }

Harvest::Cycle Weather::cycle(std::string file) const {
  Harvest::Cycle cycle{.length = length, .file = std::move(file), .is_horizontal = is_horizontal};
  std::ranges::unique_copy(rows, std::back_inserter(cycle.steps), {}, &Harvest::Step::level);
  return cycle;
}

}  // namespace gapsim
