#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <regex>

#include "figures/charge_chart.hpp"
#include "figures/palette.hpp"
#include "figures/panels.hpp"
#include "figures/thresholds.hpp"
#include "report/report.hpp"
#include "system/embedded.hpp"
#include "text/wording.hpp"
#include "words/sweep/sweep_words.hpp"

namespace gapsim {
namespace {

/// The glossary's terms with their meanings, but for everyday words that would be marked in most sentences.
Json glossary_json(std::string_view page) {
  static const std::regex row(R"(\| ([a-z -]+) \| ([A-Z].*) \|)");
  static const std::regex markup(R"(\]\([^)]*\)|[\[*])");
  Json meanings;
  for (const std::string_view line : lines_of(page)) {
    std::cmatch cells;
    if (!std::regex_match(line.begin(), line.end(), cells, row)) continue;
    if (!is_one_of(cells.str(1), {"cell", "configuration", "enabled", "hold", "move", "round", "scenario",
                                  "seed", "stop", "sweep", "token"}))
      meanings[cells.str(1)] = std::regex_replace(cells.str(2), markup, "");
  }
  return meanings;
}

/// What the style sheet calls the colour of this kind of interval.
std::string interval_colour_name(std::size_t kind) { return replaced(interval_names.at(kind), " ", "-"); }

/// constants.js reads these.
Json constants_json(std::string_view glossary) {
  Json constants{{"ramps", {{"harm", palette::harm}, {"good", palette::good}}},
                 {"seriesCount", palette::series.size()},
                 {"darkShare", thresholds::dark_share},
                 {"logarithmicRatio", thresholds::logarithmic_ratio},
                 {"headroom", thresholds::headroom},
                 {"openIntervalRoom", thresholds::open_interval_room},
                 {"mostLanes", thresholds::most_lanes},
                 {"mostCautions", most_cautions},
                 {"mostCurvesNamed", ChargeChart::most_named},
                 {"mostBriefIntervals", thresholds::most_brief_intervals},
                 {"mostFaultsMarked", thresholds::most_faults_marked},
                 {"outcomeKey", outcome_key()},
                 {"plainNumbers", {{"from", plain_numbers_from}, {"below", plain_numbers_below}}},
                 {"year", year.count()},
                 {"leastDailyTime", least_daily_time.count()},
                 {"glossary", glossary_json(glossary)}};
  for (std::size_t kind = 0; kind < interval_names.size(); ++kind)
    constants["intervalColours"].push_back(interval_colour_name(kind));
  for (std::size_t outcome = 0; outcome < outcome_names.size(); ++outcome)
    constants["outcomeSigns"][std::string(outcome_names.at(outcome))] = outcome_styles.at(outcome).sign;
  for (const auto& [name, size, from] : readable_units)
    constants["timeUnits"].push_back({{"name", name}, {"size", size.count()}, {"from", from.count()}});
  return constants;
}

std::string colour_style() {
  std::string style =
      fmt::format(":root, .for-print {{ --gap: #{:06x}; --ink: #{:06x}; ", palette::gap, palette::ink);
  for (std::size_t i = 0; i < palette::series.size(); ++i)
    style += fmt::format("--colour-{}: #{:06x}; ", i, palette::series.at(i));
  for (std::size_t kind = 0; kind < interval_names.size(); ++kind) {
    const std::optional<std::size_t> place = palette::intervals.at(kind);
    const std::string colour = place ? fmt::format("colour-{}", *place) : "soft";
    style += fmt::format("--{}: var(--{}); ", interval_colour_name(kind), colour);
  }
  return style + "}\n";
}

/// With no < in it, nothing in the data can end its element.
std::string as_script(const Json& data) { return replaced(compact(data), "<", "\\u003c"); }

}  // namespace

void check_report_name(const Path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension != ".html" && extension != ".htm")
    throw BadInput(fmt::format("--out {}: expected a name that ends in .html", file.string()));
  std::string head(200, ' ');
  const bool has_content = std::ifstream(file).readsome(head.data(), std::ssize(head)) > 0;
  if (has_content && head.find(R"(name="generator" content="gapsim")") == std::string::npos)
    throw BadInput(
        fmt::format("{}: was not written by gapsim and would be lost; choose another --out", file.string()));
}

void write_report(Json report, const Path& file) {
  report["version"] = version();
  report["folder"] = printable(std::filesystem::current_path().string());
  for (const char* list : {"runs", "convergences"}) report.emplace(list, Json::array());

  std::map<std::string_view, std::string_view> files;
  std::string style = colour_style();
  for (const auto& [name, text] : embedded_page()) {
    files[name] = text;
    if (name.ends_with(".css")) style += text;
  }
  const std::string page =
      fmt::format(fmt::runtime(files.at("page.html")), fmt::arg("style", style),
                  fmt::arg("constants", as_script(constants_json(files.at("glossary.md")))),
                  fmt::arg("report", as_script(report)), fmt::arg("script", files.at("page.js")));
  create_directories(absolute(file).parent_path());
  replace_file(file, page);
}

}  // namespace gapsim
