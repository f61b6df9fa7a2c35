#include "results/run_writer.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/measured.hpp"
#include "results/tables.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

Contents contents_of(const Path& folder, const CheckedScenario& checked,
                     const std::optional<std::string>& measured) {
  const std::optional<Json> saved = read_if_ours(folder / "summary.json");
  if (!saved) return Contents::none;
  if (measured ? saved->value("fingerprint", Json()) != *measured : is_measured(*saved))
    return Contents::other_result;
  try {
    return short_hash(SavedRun(folder).checked()) == short_hash(checked) ? Contents::same_result
                                                                         : Contents::other_result;
  } catch (const BadInput&) {
    return Contents::other_result;
  }
}

}  // namespace

std::string short_hash(const CheckedScenario& checked, std::span<const std::string> simgrid_options) {
  return digest(fmt::format("{}{}", compact(*checked.resolved), fmt::join(simgrid_options, " "))).substr(0, 10);
}

std::optional<std::string> other_saved_result(const Path& scenario, const CheckedScenario& checked,
                                              const Json& summary) try {
  const Path folder = scenario.has_parent_path() ? scenario.parent_path() : ".";
  if (scenario.filename() != "scenario.json") return std::nullopt;
  const Json saved = read_saved_json(folder / "summary.json");
  if (saved["version"] == version() || saved.value("fingerprint", Json()) == summary["fingerprint"] ||
      saved.contains("cfg") || is_measured(saved) || is_measured(summary) ||
      short_hash(read_scenario(Document::open(scenario))) != short_hash(checked))
    return std::nullopt;
  return fmt::format(
      "this is another result than the one that gapsim {} saved in {}. Since then a log or a network is read "
      "more "
      "exactly, or a battery is followed more exactly. Rely on this one",
      printable(saved.value("version", "")), folder.string());
} catch (const BadInput&) {
  return std::nullopt;
}

RunWriter::RunWriter(const CheckedScenario& checked, const Path& folder, bool force,
                     const std::optional<std::string>& measured)
    : checked_(&checked),
      force_(force),
      folder_(folder, run_folder, force, [&] { return contents_of(folder, checked, measured); }) {}

void RunWriter::write_summary(const Json& summary) {
  if (folder_.contents() == Contents::same_result && !force_ &&
      read_saved_json(folder() / "summary.json")["fingerprint"] != summary["fingerprint"]) {
    throw BadInput(fmt::format(
        "{}: holds a different result of this scenario; choose another --out, or replace it with --force",
        folder().string()));
  }
  write_attachments(checked_->attachments, draft());
  if (const Site* site = checked_->algorithm().site()) write_site(*site, draft());
  write_file(folder_.draft() / "scenario.json", pretty(*checked_->resolved));
  write_file(folder_.draft() / "summary.json", pretty(summary));
}

}  // namespace gapsim
