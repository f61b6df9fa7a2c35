// What was read in a file of irradiance or power.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "text/wording.hpp"
#include "words/input_words.hpp"

namespace gapsim {
namespace {

/// Sunshine is tabled in kWh/m², and a small battery in Wh.
double shown_energy(const Weather& weather, double watt_hours) {
  return weather.is_irradiance ? watt_hours / 1000 : watt_hours;
}

std::string describe_energy(const Weather& weather, double watt_hours) {
  const double energy = shown_energy(weather, watt_hours);
  return energy < 10 ? short_number(energy) : fmt::format("{:.1f}", energy);
}

double total_energy(std::span<const Weather::Month> months) {
  double sum = 0;
  for (const Weather::Month& month : months) sum += month.energy;
  return sum;
}

}  // namespace

Json weather_json(const Weather& weather) {
  const std::vector<Weather::Month> months = weather.months();
  const char* energy = weather.is_irradiance ? "energy_kwh_m2" : "energy_wh";
  Json json{{"quantity", weather.is_irradiance ? "irradiance" : "power"},
            {"rows", weather.rows.size()},
            {"span_s", in_seconds(weather.length)},
            {energy, shown_energy(weather, total_energy(months))},
            {"months", Json::array()},
            {"best_month_from", weather.spelling_of(weather.start_of_best_month())},
            {"read", weather.read},
            {"assumed", weather.assumed},
            {"warnings", weather.warnings}};
  for (const Weather::Month& month : months) {
    const std::chrono::year_month_day date(month.first_day);
    json["months"].push_back({{"year", weather.has_years ? Json(int{date.year()}) : Json()},
                              {"month", unsigned{date.month()}},
                              {"span_s", in_seconds(month.length)},
                              {energy, shown_energy(weather, month.energy)}});
  }
  return json;
}

std::string weather_text(const Weather& weather, const std::string& name) {
  const std::vector<Weather::Month> months = weather.months();
  const std::string unit = weather.is_irradiance ? "kWh/m²" : "Wh";
  TextTable table{{"month", "days", unit, "a day"}};
  for (const Weather::Month& month : months) {
    const double days = in_seconds(month.length) / in_seconds(Harvest::day);
    table.push_back({weather.describe_month(month.first_day), short_number(days),
                     describe_energy(weather, month.energy),
                     days < 1 ? "" : describe_energy(weather, month.energy / days)});
  }
  return fmt::format(
      "{}: {} over time\n{}{}\n{}\n{} over {} ({}), with {} {} in all.\n"
      "A run that covers the whole file starts on {}, unless it gives `from`.\n",
      printable(name), weather.is_irradiance ? "irradiance" : "power", labelled("read", weather.read),
      labelled("assumed", weather.assumed), aligned(table), counted(weather.rows.size(), "row"),
      describe_duration(weather.length), weather.describe_days(),
      describe_energy(weather, total_energy(months)), unit,
      weather.describe_day(weather.start_of_best_month()));
}

}  // namespace gapsim
