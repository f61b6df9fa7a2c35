// A file of irradiance or power over time: one of PVGIS's, or any table.
#pragma once

#include "laws/harvest.hpp"
#include "link_logs/link_log.hpp"

namespace gapsim {

struct Weather {
  using Day = std::chrono::sys_days;

  std::vector<Harvest::Step> rows;  ///< Their times count from the first's.
  Time length{};
  Time first{};                ///< Since 1970, by the file's own clock.
  bool is_irradiance = false;  ///< Otherwise the levels are a power.
  bool has_years = false;      ///< Otherwise only its months and days mean anything.
  bool is_horizontal = false;  ///< The file says that its irradiance is on a panel that lies flat.

  std::vector<std::string> read;  ///< These three as for a link log.
  std::vector<std::string> assumed;
  std::vector<std::string> warnings;

  /// The part of one month that the file has. A row counts in the month in which it begins.
  struct Month {
    Day first_day;
    Time length{};
    double energy = 0;  ///< In Wh, or Wh/m².
  };
  [[nodiscard]] std::vector<Month> months() const;
  [[nodiscard]] Day start_of_best_month() const;

  /// `2016-12-01`, or the first `12-01`. Nothing if that is no day of the file.
  [[nodiscard]] std::optional<Day> find_day(std::string_view text) const;

  /// The shortest text that find_day() takes for it.
  [[nodiscard]] std::string spelling_of(Day day) const;

  /// `December 2016` and `1 December 2016`, with no year if the file has none.
  [[nodiscard]] std::string describe_month(Day day) const;
  [[nodiscard]] std::string describe_day(Day day) const;

  /// `1 January to 31 December`.
  [[nodiscard]] std::string describe_days() const;

  /// How far into the looping file this day begins.
  [[nodiscard]] Time place_of(Day day) const;

  /// Rows of one level, as in a night, make one step.
  [[nodiscard]] Harvest::Cycle cycle(std::string file) const;

  [[nodiscard]] Day day_of(const Harvest::Step& row) const {
    return Day(std::chrono::floor<std::chrono::days>(first + row.from));
  }
};

/// What `columns` and `units` may name.
inline constexpr std::array<std::string_view, 3> weather_roles{"time", "irradiance", "power"};
inline constexpr std::array<std::string_view, 2> irradiance_units{"W/m2", "kW/m2"};
inline constexpr std::array<std::string_view, 4> power_units{"W", "mW", "uW", "kW"};

/// Of the options it takes `columns`, `units` and `time_format`. Throws BadInput with `origin`, the line, the
/// cause and the key that would settle it.
Weather read_weather(std::string text, const std::string& origin, const LogOptions& options);

/// Whether the text shows itself to be such a file, which may still be one that is refused.
bool is_weather(std::string_view text);

}  // namespace gapsim
