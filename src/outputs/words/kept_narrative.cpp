#include "words/kept_narrative.hpp"

#include <nlohmann/json.hpp>

#include "results/saved_run.hpp"
#include "system/lists.hpp"

namespace gapsim {

void write_narrative(const KeptNarrative& kept, const Path& folder) {
  const auto& [title, setting, headline, verdict, findings, notes] = kept.narrative;
  const auto as_pair = [](const Fact& fact) { return std::array{fact.label, fact.text}; };
  write_file(folder / "narrative.json", pretty({{"format_version", format_version},
                                                {"version", version()},
                                                {"title", title},
                                                {"setting", mapped(setting, as_pair)},
                                                {"headline", headline},
                                                {"verdict", verdict},
                                                {"findings", mapped(findings, as_pair)},
                                                {"notes", notes},
                                                {"command", kept.command}}));
}

KeptNarrative read_narrative(const Path& folder) {
  const Json json = read_saved_json(folder / "narrative.json");
  const auto as_fact = [](const Json& pair) { return Fact{pair.at(0), pair.at(1)}; };
  return {{json.at("title"), mapped(json.at("setting"), as_fact), json.at("headline"), json.at("verdict"),
           mapped(json.at("findings"), as_fact), json.at("notes").get<std::vector<std::string>>()},
          json.at("command")};
}

}  // namespace gapsim
