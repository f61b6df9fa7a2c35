#include "report/report.hpp"

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "sweep/analysis.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

Json gather(const FolderArguments& arguments, const OnProgress& on_progress) {
  const auto& [folders, out, from, to] = arguments;
  for (const Path folder : folders) {
    const bool is_sweep = holds_result(folder, sweep_folder);
    if (!is_sweep && !holds_result(folder, check_folder)) continue;
    if (folders.size() > 1)
      throw BadInput(fmt::format("{}: a sweep or a check gets a report of its own", folder.string()));
    if (from || to) throw BadInput("--from and --to are for the folder of a run");
    return is_sweep ? report_of_sweep(Analysis(Store(folder, Store::Access::read)))
                    : report_of_check(folder, on_progress);
  }
  const std::vector<SavedRun> runs(folders.begin(), folders.end());
  return report_of_runs(runs, from || to ? std::optional(arguments.window(runs)) : std::nullopt, on_progress);
}

Status report(const FolderArguments& arguments) {
  const Path file = arguments.file("report.html");
  check_report_name(file);
  Progress progress("replaying");
  try {
    write_report(gather(arguments, progress.updater()), file);
  } catch (const Json::exception& error) {
    throw BadInput(fmt::format("{}: a JSON file there is not as gapsim wrote it: {}",
                               fmt::join(arguments.folders, " or "), error.what()));
  }
  progress.clear();
  print(printable(file.string()) + "\n");
  return Status::done;
}

}  // namespace

Command report_command() {
  const auto a = std::make_shared<FolderArguments>();
  return {"report",
          "Write one HTML file to explore runs, a sweep or a check in a browser",
          {"gapsim report results/camera-ring-*", "gapsim report published fresh --out both.html",
           "gapsim report week --from 30min --to 31min", "gapsim report found"},
          {{"DIR", "", &a->folders, "Folders that gapsim wrote"},
           {"--out", "FILE", &a->out,
            "An .html file (default: report.html in DIR, or comparison.html for several)"},
           {"--from", "T", &a->from, "Of a long run, keep every message from this time on, such as 30min"},
           {"--to", "T", &a->to, "Keep every message up to this time"}},
          [a] { return report(*a); }};
}

}  // namespace gapsim::cli
