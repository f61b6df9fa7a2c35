// Where a harvest comes from: a constant, the steps of a day, or a file.
#include <fmt/format.h>

#include "scenario/sections.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr Electrical::Kind of_power = Electrical::Kind::power;

std::vector<Harvest::Step> read_daily_steps(const Field& field) {
  constexpr std::string_view form =
      R"(a power, or steps such as [{"from": "8h", "power": "2W"}, {"from": "16h", "power": 0}])";
  std::vector<Harvest::Step> steps;
  for (const Field& step : field.items(form)) {
    const Time from = step["from"].duration({Time{}, Harvest::day - Time{1}}).value_or(Time{});
    if (!steps.empty() && from <= steps.back().from)
      step["from"].expect("a time of day after that of the step before");
    steps.push_back({from, read_electrical(step["power"], of_power).value_or(0)});
  }
  if (steps.empty()) field.expect(form);
  if (steps.size() == 1) steps.front().from = Time{};
  // The last step goes on through midnight.
  if (!steps.empty() && steps.front().from > Time{}) steps.insert(steps.begin(), {Time{}, steps.back().level});
  return steps;
}

/// A full battery is a fair start in the best month, and the winter is then not cut in two.
std::optional<Weather::Day> read_first_day(const Field& field, const Weather& weather, Time duration,
                                           const std::string& usual) {
  const std::string form =
      fmt::format(R"(the day on which the run starts, such as "{}"; the file has {})",
                  weather.spelling_of(weather.day_of(weather.rows.back())), weather.describe_days());
  if (field.given() || !usual.empty()) {
    const std::optional<Weather::Day> day = weather.find_day(field.given() ? field.written() : usual);
    return day ? day : field.expect(form);
  }
  if (duration >= weather.length) return weather.start_of_best_month();
  return field.expect(fmt::format("{}. The run is shorter than its {}, so the day matters", form,
                                  describe_duration(weather.length)));
}

void warn_of_loops(const Field& file, const Harvest& harvest, Time duration) {
  const Time length = harvest.cycle->length;
  if (length >= all_seasons || harvest.start + duration <= length + Harvest::day / 24) return;
  file.warn(fmt::format("it covers only {}, which the run repeats{}", describe_duration(length),
                        length % Harvest::day == Time{} ? "" : ", out of step with the days"));
}

}  // namespace

std::optional<Harvest> read_listed_harvest(const Field& field) {
  constexpr std::string_view other_forms = R"(; a list of steps; or {"file": "pvgis.csv", "panel": "20W"})";
  Harvest::Cycle cycle;
  if (field.is_list()) {
    cycle.steps = read_daily_steps(field);
  } else if (const std::optional<double> watts = read_electrical(field, of_power, other_forms)) {
    cycle.steps = {{Time{}, *watts}};
  }
  if (cycle.steps.empty()) return std::nullopt;
  return Harvest{std::make_shared<Harvest::Cycle>(std::move(cycle))};
}

LogOptions read_weather_options(const Field& field) {
  LogOptions options{.key_prefix = field.key().empty() ? "" : field.key() + ".",
                     .columns = read_columns(field["columns"], weather_roles)};
  const auto is_named = [&](const char* role) {
    return options.columns.contains(role) && !std::holds_alternative<bool>(options.columns.at(role));
  };
  if (is_named("irradiance") && is_named("power"))
    field["columns"].refuse("name the column of either irradiance or power, not both");
  read_unit(field["units"], "time", time_unit_names, options);
  read_unit(field["units"], "irradiance", irradiance_units, options);
  read_unit(field["units"], "power", power_units, options);
  if (field["time_format"].given()) options.time_format = field["time_format"].text();
  return options;
}

std::optional<Harvest> read_harvest_file(const Field& field, Time duration, std::string& usual_day) {
  const Field file = field["file"];
  const Field from = field["from"];
  file.resolve_text("");  // It comes first, and its saved name follows.
  const LogOptions options = read_weather_options(field);
  if (!file.is_text()) return file.expect("the path of a file");
  try {
    const ReadWeather& read = file.read_weather(options);
    const Weather& weather = read.weather;
    for (const std::string& warning : weather.warnings) file.warn(warning);
    const std::optional<Weather::Day> day = read_first_day(from, weather, duration, usual_day);
    if (!day) return std::nullopt;
    from.resolve_text(weather.spelling_of(*day));
    if (usual_day.empty()) usual_day = weather.spelling_of(*day);
    Harvest harvest{read.cycle, weather.place_of(*day), weather.describe_day(*day)};
    if (weather.is_irradiance) harvest.panel = Harvest::Panel();
    warn_of_loops(file, harvest, duration);
    return harvest;
  } catch (const BadInput& error) {
    file.refuse_file(error.what());
    return std::nullopt;
  }
}

}  // namespace gapsim
