#include "weather/weather_columns.hpp"

namespace gapsim {
namespace {

/// A column that could give the level.
struct Candidate {
  std::size_t index = 0;
  bool is_irradiance = false;
  std::string unit;
  bool is_named = false;  ///< Otherwise only its unit speaks for it.
};

bool has_word(std::span<const std::string> words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_one_of(word, wanted); });
}

/// `W/m²`, `W m-2` and `w_m2` all come to `wm2`.
std::string plain_unit(std::string_view unit) {
  std::string plain = replaced(lower_case(unit), "\u00b2", "2");
  for (const char* micro : {"\u00b5", "\u03bc"}) plain = replaced(plain, micro, "u");
  std::erase_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; });
  return replaced(plain, "per", "");
}

/// The end of the name that is a unit of power or of energy, with or without an area. Empty if there is none.
std::string unit_in(std::span<const std::string> words) {
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string unit = plain_unit(joined(words.subspan(first), ""));
    const std::string_view own = std::string_view(unit).substr(0, unit.size() - (unit.ends_with("m2") ? 2 : 0));
    if (is_one_of(own, {"w", "mw", "uw", "kw", "wh", "mwh", "kwh", "j", "kj", "mj"}) || own.ends_with("wc"))
      return unit;
    if (is_one_of(unit, {"watt", "watts"})) return "w";
  }
  return "";
}

Candidate candidate_at(std::span<const std::string> names, std::size_t index) {
  const std::vector<std::string> words = words_of(names[index]);
  Candidate candidate{.index = index, .unit = unit_in(words)};
  const bool of_sun =
      has_word(words, {"irradiance", "irradiation", "radiation", "insolation", "ghi", "gti", "poa"});
  const bool is_part = has_word(words, {"direct", "diffuse", "beam", "reflected", "dni", "dhi"});
  candidate.is_irradiance = of_sun || candidate.unit.ends_with("m2");
  candidate.is_named = !is_part && (of_sun || has_word(words, {"power", "harvest"}));
  return candidate;
}

std::vector<Candidate> candidates_in(std::span<const std::string> names) {
  std::vector<Candidate> found;
  for (std::size_t index = 0; index < names.size(); ++index) {
    Candidate candidate = candidate_at(names, index);
    if (candidate.is_named || !candidate.unit.empty()) found.push_back(std::move(candidate));
  }
  if (std::ranges::any_of(found, &Candidate::is_named))
    std::erase_if(found, [](const Candidate& each) { return !each.is_named; });
  return found;
}

/// Those of a link log, and a count of hours.
std::vector<Column> time_roles(std::span<const std::string> names) {
  std::vector<Column> columns = classify(names);
  for (Column& column : columns) {
    if (is_one_of(lower_case(column.name), {"hour", "hours"}))
      column = {.index = column.index, .name = column.name, .role = Role::time, .rank = 4, .unit = "h"};
  }
  return columns;
}

std::optional<std::size_t> chosen(const Table& table, const LogOptions& options, const std::string& role) {
  const auto choice = options.columns.find(role);
  if (choice == options.columns.end() || std::holds_alternative<bool>(choice->second)) return std::nullopt;
  return find_column(table, choice->second, "columns." + role);
}

Candidate choose_level(const Table& table, const LogOptions& options) {
  for (const std::string role : {"irradiance", "power"}) {
    const std::optional<std::size_t> index = chosen(table, options, role);
    if (!index) continue;
    Candidate candidate = candidate_at(table.names(), *index);
    candidate.is_irradiance = role == "irradiance";
    return candidate;
  }
  std::vector<Candidate> found = candidates_in(table.names());
  std::erase_if(found, [&](const Candidate& each) {
    return options.columns.contains(each.is_irradiance ? "irradiance" : "power");
  });
  if (found.size() == 1) return found.front();
  refuse(
      table.first_line(),
      fmt::format("{} the irradiance or the power; {}. Choose with {} or {}",
                  found.empty() ? "no column is known to be" : "several columns could be", columns_seen(table),
                  options.flag("columns.irradiance", "COLUMN"), options.flag("columns.power", "COLUMN")));
}

void choose_time(const Table& table, const LogOptions& options, WeatherColumns& columns) {
  const std::vector<Column> roles = time_roles(table.names());
  const auto surest = [&](Role role) {
    std::optional<Column> best;
    for (const Column& column : roles) {
      if (column.role == role && (!best || column.rank < best->rank)) best = column;
    }
    return best;
  };
  const std::optional<Column> date = surest(Role::date);
  const std::optional<std::size_t> index = chosen(table, options, "time");
  columns.time = index ? roles[*index] : surest(Role::time).value_or(date.value_or(roles.front()));
  // A clock alone needs the date beside it.
  const std::string_view cell = table.cell(0, columns.time.index);
  if (date && date->index != columns.time.index && cell.find(':') <= 2) columns.date = date;
  if (options.units.contains("time")) columns.time.unit = options.units.at("time");
  if (std::ranges::count(columns.levels, columns.time.index) > 0)
    refuse(table.first_line(), fmt::format("no column is known to be the time; {}. Choose with {}",
                                           columns_seen(table), options.flag("columns.time", "COLUMN")));
}

}  // namespace

std::vector<std::size_t> pvgis_columns(std::span<const std::string> names) {
  using Names = std::vector<std::string_view>;
  for (const Names& wanted : {Names{"G(i)"}, Names{"Gb(i)", "Gd(i)", "Gr(i)"}, Names{"G(h)"}}) {
    std::vector<std::size_t> columns;
    for (const std::string_view name : wanted) {
      const auto found = std::ranges::find(names, lower_case(name), lower_case);
      if (found != names.end()) columns.push_back(static_cast<std::size_t>(found - names.begin()));
    }
    if (columns.size() == wanted.size()) return columns;
  }
  return {};
}

std::optional<double> size_of_unit(std::string_view unit, bool is_irradiance) {
  static const std::map<std::string, double, std::less<>> of_irradiance{{"wm2", 1}, {"kwm2", 1e3}};
  static const std::map<std::string, double, std::less<>> of_power{
      {"w", 1}, {"mw", 1e-3}, {"uw", 1e-6}, {"kw", 1e3}};
  const auto& sizes = is_irradiance ? of_irradiance : of_power;
  const auto size = sizes.find(plain_unit(unit));
  return size == sizes.end() ? std::nullopt : std::optional(size->second);
}

bool names_weather(std::span<const std::string> names) {
  const auto is_time = [](const Column& column) {
    return column.role == Role::time || column.role == Role::date;
  };
  return (!pvgis_columns(names).empty() || !candidates_in(names).empty()) &&
         std::ranges::any_of(time_roles(names), is_time);
}

HeaderScore weather_header_score(const LogOptions& options) {
  return [&options](std::span<const std::string> names) {
    int score = names_weather(names) ? 2 : 0;
    for (const auto& [role, choice] : options.columns) {
      if (const auto* name = std::get_if<std::string>(&choice))
        score += std::ranges::count(names, *name) > 0 ? 1 : 0;
    }
    return score;
  };
}

WeatherColumns choose_weather_columns(const Table& table, const LogOptions& options) {
  WeatherColumns columns{.levels = pvgis_columns(table.names()), .is_irradiance = true, .unit = "W/m2"};
  if (columns.levels.empty() || chosen(table, options, "irradiance") || chosen(table, options, "power")) {
    const Candidate level = choose_level(table, options);
    columns = {.levels = {level.index}, .is_irradiance = level.is_irradiance, .unit = level.unit};
  }
  const std::string role = columns.is_irradiance ? "irradiance" : "power";
  if (options.units.contains(role)) columns.unit = options.units.at(role);
  if (!columns.unit.empty() && !size_of_unit(columns.unit, columns.is_irradiance))
    refuse(table.first_line(),
           fmt::format(
               "by its name, {} is not in a unit of {}. Convert it, or if it is in {} after all, give {}",
               quoted_cell(table.names()[columns.levels.front()]), role, columns.is_irradiance ? "W/m2" : "W",
               options.flag("units." + role, columns.is_irradiance ? "W/m2" : "W")));
  choose_time(table, options, columns);
  return columns;
}

}  // namespace gapsim
