#include "results/result_folder.hpp"

#include <fmt/format.h>

#include <thread>

#include "scenario/inputs.hpp"
#include "scenario/kept.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

namespace fs = std::filesystem;

// The draft's name says how far a commit has come, so whoever finds one can carry on from there.
constexpr std::string_view drafting = ".gapsim-drafting";
constexpr std::string_view clearing = ".gapsim-clearing-";
constexpr std::string_view moving = ".gapsim-moving-";

Path stage(const Path& folder, std::string_view name, const FolderKind& kind) {
  return folder / fmt::format("{}{}", name, kind.marker);
}

/// Sorted, and without gapsim's drafts or what file managers leave.
std::set<std::string> names_in(const Path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    std::string name = entry.path().filename();
    if (!name.starts_with(".gapsim-") && name != ".DS_Store" && name != "Thumbs.db")
      names.insert(std::move(name));
  }
  return names;
}

void carry_on(const Path& folder, const FolderKind& kind) {
  const Path source = stage(folder, moving, kind);
  if (fs::exists(stage(folder, clearing, kind))) {
    fs::remove(folder / kind.marker);
    for (const std::string& name : names_in(folder)) {
      if (kind.owns(name)) fs::remove_all(folder / name);
    }
    fs::rename(stage(folder, clearing, kind), source);
  }
  if (!fs::exists(source)) return;
  for (const std::string& name : names_in(source)) {
    if (name == kind.marker) continue;
    if (fs::is_directory(source / name)) fs::remove_all(folder / name);  // No rename replaces a full folder.
    fs::rename(source / name, folder / name);
  }
  if (fs::exists(source / kind.marker)) fs::rename(source / kind.marker, folder / kind.marker);
  fs::remove_all(source);
}

}  // namespace

bool FolderKind::has_picture(std::string_view name) const {
  const Path path = name;
  return name == "report.html" ||
         (figures.contains(path.stem().string()) &&
          is_one_of(path.extension().string(), {".csv", ".svg", ".png", ".pdf", ".gp", ".dat"}));
}

bool FolderKind::owns(std::string_view name) const {
  return name == marker || files.contains(name) || has_picture(name) || original_name(name) != name ||
         is_kept_name(name);
}

ResultFolder::ResultFolder(Path path, const FolderKind& kind, bool force,
                           const std::function<Contents()>& contents)
    : path_(std::move(path)), kind_(kind) {
  if (path_.empty()) throw BadInput("--out: is empty; expected the name of a folder");
  if (fs::exists(path_) && !fs::is_directory(path_)) {
    throw BadInput(fmt::format("{}: is a file; --out needs a folder", path_.string()));
  }
  created_ = fs::create_directories(path_);
  // The processes of a writer that was just killed may need a moment to go.
  for (int attempt = 0; attempt < 100 && !lock_.emplace(path_).refusal().empty(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  if (!lock_.value().refusal().empty())
    throw CouldNotFinish(fmt::format("{}: {}", path_.string(), lock_.value().refusal()));
  carry_on(path_, kind_);
  contents_ = fs::exists(path_ / kind_.marker) ? contents() : Contents::none;
  check_contents(force);
  for (const auto& entry : fs::directory_iterator(path_)) {
    if (entry.path().filename().string().starts_with(".gapsim-draft"))
      fs::remove_all(entry);  // Left by a killed writer.
  }
  fs::create_directory(draft());
}

ResultFolder::~ResultFolder() {
  std::error_code ignored;
  fs::remove_all(draft(), ignored);
  lock_.reset();
  if (created_) fs::remove(path_, ignored);  // Only if it is still empty.
}

Path ResultFolder::draft() const { return path_ / drafting; }

void ResultFolder::check_contents(bool force) const {
  const std::set<std::string> names = names_in(path_);
  const auto own = [&](const std::string& name) { return kind_.owns(name); };
  if (const auto clash = std::ranges::find_if(names, own);
      contents_ == Contents::none && clash != names.end()) {
    throw BadInput(
        fmt::format("{}: holds a {} that is not part of such a result and would be lost; choose another --out",
                    path_.string(), *clash));
  }
  if (force || (kind_.resumable && contents_ == Contents::same_result)) return;
  if (contents_ == Contents::other_result) {
    throw BadInput(fmt::format(
        "{}: holds a different result; choose another --out, or replace it with --force{}", path_.string(),
        kind_.resumable ? ". To carry that one on, sweep " + (path_ / "scenario.json").string() : ""));
  }
  if (const auto foreign = std::ranges::find_if_not(names, own); foreign != names.end()) {
    throw BadInput(fmt::format(
        "{}: holds other files, such as {}; choose another --out, or write beside them with --force",
        path_.string(), printable(*foreign)));
  }
}

void ResultFolder::commit() {
  fs::rename(draft(), stage(path_, contents_ == Contents::other_result ? clearing : moving, kind_));
  carry_on(path_, kind_);
  contents_ = Contents::same_result;
  fs::create_directory(draft());
}

bool holds_result(const Path& folder, const FolderKind& kind) {
  if (fs::exists(stage(folder, clearing, kind)) || fs::exists(stage(folder, moving, kind))) {
    if (const FolderLock lock(folder); lock.refusal().empty()) carry_on(folder, kind);
  }
  return fs::exists(folder / kind.marker);
}

}  // namespace gapsim
