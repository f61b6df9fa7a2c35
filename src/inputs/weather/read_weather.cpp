#include "link_logs/log_measurements.hpp"
#include "tables/formats.hpp"
#include "text/encoding.hpp"
#include "weather/weather.hpp"
#include "weather/weather_columns.hpp"

namespace gapsim {
namespace {

constexpr Time longest_weather = 100 * year;

/// PVGIS puts more lines around its table than a title and a footer may have.
struct PvgisTable {
  std::string text;  ///< Each line keeps its number.
  bool is_typical_year = false;
};

std::vector<std::string> plain_cells(std::string_view line) {
  return mapped(split(replaced(line.substr(0, 1000), "\"", ""), ",;\t"),
                [](const std::string& cell) { return std::string(trimmed(cell)); });
}

/// Nothing unless the text has a header of PVGIS's.
std::optional<PvgisTable> pvgis_table(std::string_view text) {
  constexpr std::size_t longest_preamble = 100;
  PvgisTable table;
  Lines lines(text);
  for (;;) {
    if (!lines.next() || lines.number() > longest_preamble) return std::nullopt;
    const std::vector<std::string> cells = plain_cells(lines.line());
    if (cells.size() > 1 && !pvgis_columns(cells).empty() && names_weather(cells)) break;
    table.is_typical_year |= cells.size() > 1 && cells[0] == "month" && cells[1] == "year";
    table.text += '\n';
  }
  std::size_t end_of_rows = 0;
  do {
    (table.text += lines.line()) += '\n';
    const std::string_view line = lines.line();
    const std::size_t first_cell = std::min(line.find_first_not_of(",;\t \""), line.size());
    if (end_of_rows == 0 || starts_with_digit(line.substr(first_cell))) end_of_rows = table.text.size();
  } while (lines.next());
  table.text.resize(end_of_rows);
  return table;
}

class WeatherReader {
 public:
  WeatherReader(const Table& table, const LogOptions& options)
      : table_(&table),
        columns_(choose_weather_columns(table, options)),
        numerals_(table.separator()),
        reading_{.options = options, .longest = longest_weather} {}

  Weather read(bool is_typical_year) && {
    if (table_->rows() < 2) refuse("has one row; two are needed, to tell how long a row lasts");
    weather_.is_irradiance = columns_.is_irradiance;
    std::vector<Time> times = read_clock();
    if (weather_.has_years && (is_typical_year || looks_like_typical_year(times))) put_in_one_year(times);
    check_order(times);
    check_holes(times);
    weather_.first = times.front();
    weather_.length = times.back() - times.front() + (times.back() - times[times.size() - 2]);
    for (std::size_t row = 0; row < times.size(); ++row)
      weather_.rows.push_back({times[row] - times.front(), read_level(row)});
    numerals_.finish();
    say_what_was_read();
    return std::move(weather_);
  }

 private:
  using Date = std::chrono::year_month_day;

  static Date date_at(Time time) { return Weather::Day(std::chrono::floor<std::chrono::days>(time)); }

  [[nodiscard]] std::string time_cell(std::size_t row) const {
    const std::string_view cell = table_->cell(row, columns_.time.index);
    return columns_.date ? fmt::format("{} {}", table_->cell(row, columns_.date->index), cell)
                         : std::string(cell);
  }

  /// Since 1970.
  std::vector<Time> read_clock() {
    std::string cell = time_cell(0);
    const bool is_of_pvgis = cell.size() == 13 && cell.find_first_not_of("0123456789") == 8 && cell[8] == ':';
    if (is_of_pvgis && !reading_.options.time_format) reading_.options.time_format = "%Y%m%d:%H%M";
    const Cells cells{table_->rows(),
                      [&](std::size_t row) -> std::string_view { return cell = time_cell(row); },
                      [&](std::size_t row) { return table_->line(row); }};
    LogTimes read = read_times(cells, columns_.time.unit, numerals_, reading_, "; " + columns_seen(*table_));
    weather_.read.push_back(fmt::format("time from column {}{}, {}",
                                        columns_.date ? columns_.date->name + " with " : "", columns_.time.name,
                                        read.form));
    weather_.has_years = read.has_date;
    if (!read.has_date) reading_.log.assumed.emplace_back("the times count from 00:00 on 1 January");
    for (std::size_t row = 0; row < read.times.size(); ++row) {
      if (std::chrono::abs(read.times[row]) > longest_weather)
        refuse(table_->line(row), "is over 100 years from the first row, which is the limit");
      read.times[row] += read.origin;
    }
    return std::move(read.times);
  }

  /// It goes once from January to December, and its year changes, but only with the month.
  static bool looks_like_typical_year(std::span<const Time> times) {
    bool year_changes = false;
    for (std::size_t row = 1; row < times.size(); ++row) {
      const Date before = date_at(times[row - 1]);
      const Date now = date_at(times[row]);
      if (now.month() < before.month() || (now.month() == before.month() && now.year() != before.year()))
        return false;
      year_changes |= now.year() != before.year();
    }
    return year_changes && date_at(times.front()).month() == std::chrono::January &&
           date_at(times.back()).month() == std::chrono::December;
  }

  void put_in_one_year(std::vector<Time>& times) {
    const auto is_leap_day = [](Time time) {
      return date_at(time).month() / date_at(time).day() == std::chrono::February / 29;
    };
    const std::chrono::year one{std::ranges::any_of(times, is_leap_day) ? 2000 : 2001};
    for (Time& time : times) {
      const Date date = date_at(time);
      time += Weather::Day(one / date.month() / date.day()) - Weather::Day(date);
    }
    weather_.has_years = false;
    reading_.log.assumed.emplace_back("it is a typical year, so its rows go by month, day and hour");
  }

  void check_order(std::span<const Time> times) const {
    const auto before = std::ranges::adjacent_find(times, std::greater_equal{});
    if (before == times.end()) return;
    const auto row = static_cast<std::size_t>(before - times.begin()) + 1;
    refuse(table_->line(row),
           fmt::format("the time {} {} {} in line {}. Times must rise, with no change to or from summer time",
                       quoted_cell(time_cell(row)), times[row] == *before ? "repeats" : "goes backwards from",
                       quoted_cell(time_cell(row - 1)), table_->line(row - 1)));
  }

  /// One missing row doubles an interval.
  void check_holes(std::span<const Time> times) const {
    std::vector<Time> intervals;
    for (std::size_t row = 1; row < times.size(); ++row) intervals.push_back(times[row] - times[row - 1]);
    const auto middle = intervals.begin() + (std::ssize(intervals) - 1) / 2;
    std::ranges::nth_element(intervals, middle);
    for (std::size_t row = 1; row < times.size(); ++row) {
      const Time interval = times[row] - times[row - 1];
      if (interval - *middle > *middle / 2)
        refuse(
            table_->line(row),
            fmt::format("there is a hole before {}: it is {} after the row above, and rows are {} apart. "
                        "Fill in what is missing",
                        quoted_cell(time_cell(row)), describe_duration(interval), describe_duration(*middle)));
    }
  }

  double read_cell(std::size_t row, std::size_t column) {
    const std::string_view cell = table_->cell(row, column);
    const std::optional<Numerals::Quantity> quantity = numerals_.quantity(cell, table_->line(row));
    const std::string unit = quantity && !quantity->unit.empty() ? quantity->unit : columns_.unit;
    const std::optional<double> size = unit.empty() ? 1 : size_of_unit(unit, columns_.is_irradiance);
    if (!quantity || !size)
      refuse(table_->line(row),
             fmt::format("{} for {}; expected {}",
                         cell.empty() ? "there is a hole, with no value" : "found " + quoted_cell(cell),
                         printable(table_->names()[column]),
                         columns_.is_irradiance ? "an irradiance in W/m2" : "a power"));
    lacks_unit_ |= unit.empty() && quantity->number != 0;
    return quantity->number * *size;
  }

  double read_level(std::size_t row) {
    // A pyranometer reads a little below 0 at night. Anything beyond these marks a missing value.
    constexpr double least_irradiance = -20;
    constexpr double most_irradiance = 2000;
    constexpr double most_watts = 1e8;
    throw_if_interrupted();
    double level = 0;
    for (const std::size_t column : columns_.levels) level += read_cell(row, column);
    const double least = columns_.is_irradiance ? least_irradiance : 0;
    const double most = columns_.is_irradiance ? most_irradiance : most_watts;
    if (!(level >= least && level <= most))
      refuse(
          table_->line(row),
          fmt::format("found {:g} {}; expected 0 to {}. If it marks a missing value, fill in that hole", level,
                      columns_.is_irradiance ? "W/m2" : "W", grouped(static_cast<std::uint64_t>(most))));
    below_zero_ += level < 0 ? 1 : 0;
    return std::max(0.0, level);
  }

  void say_what_was_read() {
    const auto names =
        mapped(columns_.levels, [&](std::size_t column) { return printable(table_->names()[column]); });
    weather_.read.push_back(fmt::format("{} from column {}", columns_.is_irradiance ? "irradiance" : "power",
                                        joined(names, " + ")));
    reading_.assume(below_zero_, "value", "a little below 0, taken for 0");
    if (lacks_unit_ && columns_.is_irradiance) reading_.log.assumed.emplace_back("the irradiance is in W/m2");
    weather_.is_horizontal = names.front() == "G(h)";
    if (weather_.is_horizontal) reading_.log.assumed.emplace_back("the panel lies flat, as G(h) is measured");
    if (lacks_unit_ && !columns_.is_irradiance)
      weather_.warnings.push_back(
          fmt::format("the power has no unit, and is taken to be in W; say which with {}",
                      reading_.options.flag("units.power", "W")));
    weather_.assumed = std::move(reading_.log.assumed);
  }

  const Table* table_;
  WeatherColumns columns_;
  Numerals numerals_;
  LogReading reading_;
  Weather weather_;
  bool lacks_unit_ = false;
  std::uint64_t below_zero_ = 0;
};

Weather read_weather_text(std::string_view text, const LogOptions& options) {
  if (syntax_of(text) == Syntax::empty) refuse("is empty");
  if (syntax_of(text) != Syntax::lines)
    refuse("is not a table; expected a CSV file from PVGIS, or one with a time and an irradiance or a power");
  const std::optional<PvgisTable> pvgis = pvgis_table(text);
  Table table = read_table_text(pvgis ? pvgis->text : text, weather_header_score(options));
  if (table.rows() == 0) refuse("has no rows");
  table.drop_totals();
  return WeatherReader(table, options).read(pvgis && pvgis->is_typical_year);
}

}  // namespace

Weather read_weather(std::string text, const std::string& origin, const LogOptions& options) {
  text = as_utf8(std::move(text), origin);
  return reading_file(origin, [&] { return read_weather_text(text, options); });
}

bool is_weather(std::string_view text) {
  if (syntax_of(text) != Syntax::lines) return false;
  return pvgis_table(text) ||
         (!is_link_log(text) && names_weather(find_header(text, weather_header_score({})).names));
}

}  // namespace gapsim
