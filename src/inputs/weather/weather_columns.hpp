// Which columns of a table give the time, and the irradiance or the power.
#pragma once

#include "link_logs/log_columns.hpp"

namespace gapsim {

struct WeatherColumns {
  Column time;
  std::optional<Column> date;
  std::vector<std::size_t> levels;  ///< They are added up.
  bool is_irradiance = false;
  std::string unit;  ///< Of the levels, as the header or the user gives it. Empty if neither does.
};

/// Fails if one is missing, or if two would do.
WeatherColumns choose_weather_columns(const Table& table, const LogOptions& options);

HeaderScore weather_header_score(const LogOptions& options);

/// Whether the header has a time, and an irradiance or a power.
bool names_weather(std::span<const std::string> names);

/// The columns of irradiance that count in one of PVGIS's files. None for any other header.
std::vector<std::size_t> pvgis_columns(std::span<const std::string> names);

/// How many W, or W/m², the unit is. Nothing if it is none of that kind.
std::optional<double> size_of_unit(std::string_view unit, bool is_irradiance);

}  // namespace gapsim
