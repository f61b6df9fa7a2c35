#include <nlohmann/json.hpp>

#include <fstream>

#include "scenario/document.hpp"
#include "scenario/read_scenario.hpp"

namespace gapsim {

namespace {

/// In an SQLite file's header, `user_version` is the four bytes from here, the highest first.
constexpr std::streamoff user_version_at = 60;

void set_if_absent(Json& object, const char* key, const Json& value) {
  if (object.value(key, Json()).is_null()) object[key] = value;
}

/// `key` is the value's own name, which is the last part of a dotted one.
void spell_out_defaults(const std::string& key, Json& value) {
  if (key == "trace" || key == "topology") spell_out(key, value);
  if (key == "trace" && value.is_object()) {
    set_if_absent(value, "loop", false);
    set_if_absent(value, "offset", 0);
  } else if (key == "topology" && value.contains("file")) {
    set_if_absent(value, "numbering", "as-listed");
  } else if (value.is_structured() && key != "sweep") {
    for (const auto& [name, inner] : value.items()) spell_out_defaults(name, inner);
  }
}

void migrate_varied_key(const std::string& key, Json& values, Json& scenario) {
  if (values.is_array()) {
    for (Json& value : values) spell_out_defaults(key.substr(key.rfind('.') + 1), value);
  }
  // A file may be named here alone, and then the scenario has no object that would carry its defaults.
  if (key == "topology.file" && !scenario.contains("topology")) scenario["topology"] = {{"file", nullptr}};
  if (key == "links.trace.file" && scenario.value("links", Json::object()).is_object())
    set_if_absent(scenario["links"] = scenario.value("links", Json::object()), "trace", Json::object());
}

/// Gaps were the default metric even where nodes have to wake.
void migrate_default_metric(Json& sweep, const Json& scenario) {
  if (compact(scenario).find("wake_up\"") == std::string::npos) return;
  const bool has_target = sweep.value("target", Json()).is_object();
  set_if_absent(has_target ? sweep["target"] : sweep, "metric", "gap_fraction");
}

}  // namespace

bool holds_format_1(const Path& folder) {
  for (const char* marker : {"summary.json", "check.json"}) {
    const Json saved = Json::parse(std::ifstream(folder / marker), nullptr, /*allow_exceptions=*/false);
    if (saved.contains("version") && saved.value("format_version", Json()) == 1) return true;
  }
  std::array<char, 4> version{};
  std::ifstream(folder / "sweep.db", std::ios::binary)
      .seekg(user_version_at)
      .read(version.data(), version.size());
  return version == std::array<char, 4>{0, 0, 0, 1};
}

void migrate_from_format_1(Json& scenario) {
  if (Json sweep = scenario.value("sweep", Json()); sweep.is_object()) {
    if (sweep.value("vary", Json()).is_object()) {
      for (const auto& [key, values] : sweep["vary"].items()) migrate_varied_key(key, values, scenario);
    }
    migrate_default_metric(sweep, scenario);
    scenario["sweep"] = sweep;
  }
  spell_out_defaults("", scenario);
  scenario["format_version"] = format_version;
}

}  // namespace gapsim
