#pragma once

#include "results/folder_lock.hpp"
#include "text/strings.hpp"

namespace gapsim {

/// The files of one kind of result.
struct FolderKind {
  std::string_view marker;  ///< A result is complete once this is there.
  WordSet files;            ///< The other names.
  WordSet figures;          ///< The stems of figures in any format, with their data.
  bool resumable = false;   ///< Work goes on in its own folder whatever else has been put there.

  [[nodiscard]] bool has_picture(std::string_view name) const;

  /// Saved copies of inputs are among them.
  [[nodiscard]] bool owns(std::string_view name) const;
};

inline const FolderKind run_folder{
    "summary.json",
    {"scenario.json", "holdings.csv", "gaps.csv", "faults.csv", "nodes.csv", "charge.csv", "spells.csv",
     "unsafe.csv", "waking.csv", "states.csv", "tour.csv", "final.csv", "zones.csv", "blind.csv",
     "narrative.json", "device-logs.csv", "measured-links.csv"},
    {"timeline", "convergence", "sequence", "network", "batteries"}};
inline const FolderKind check_folder{"check.json", {"check.txt", "counterexample.json"}, {"sequence"}};
inline const FolderKind check_table_folder{
    "checks.json", {"checks.txt", "checks.csv", "checks.tex", "rows"}, {}};
inline const FolderKind sweep_folder{
    "sweep.db",
    {"sweep.db-journal", "sweep.db-wal", "sweep.db-shm", "scenario.json", "runs.csv", "cells.csv", "cells.tex",
     "shards"},
    {"target", "target-2", "target-3", "target-4", "target-5", "target-6", "heatmap", "curves", "trade-off"},
    true};

/// What a folder's marker shows it to hold, beside what is about to be written.
enum class Contents : std::uint8_t { none, same_result, other_result };

/// A folder held for one writer. Files are drafted out of sight and then put in place, so that an earlier
/// result stays whole until the new one is complete.
class ResultFolder {
 public:
  /// Throws BadInput if writing here would mix results or lose something. With `force`, another result of this
  /// kind may be replaced; files that are not gapsim's never are.
  ResultFolder(Path path, const FolderKind& kind, bool force, const std::function<Contents()>& contents);
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;
  ~ResultFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path draft() const;
  [[nodiscard]] Contents contents() const { return contents_; }

  /// Puts the drafted files in place.
  void commit();

 private:
  void check_contents(bool force) const;

  Path path_;
  FolderKind kind_;
  bool created_ = false;
  std::optional<FolderLock> lock_;
  Contents contents_ = Contents::none;
};

/// Whether the folder has a complete result of this kind. A commit that was cut short is completed first.
bool holds_result(const Path& folder, const FolderKind& kind);

}  // namespace gapsim
