#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "figures/figures.hpp"
#include "results/check_files.hpp"
#include "sweep/analysis.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

struct PlotArguments : FolderArguments {
  FigureChoice choice;
  bool network = false;
  bool batteries = false;
};

NamedFigure of_runs(const PlotArguments& arguments) {
  const auto& [metric, x, y] = arguments.choice;
  const std::vector<SavedRun> runs(arguments.folders.begin(), arguments.folders.end());
  if (metric || x || y) throw BadInput("--metric, --x and --y are for the folder of a sweep");
  if ((arguments.network || arguments.batteries) && (runs.size() > 1 || arguments.from || arguments.to))
    throw BadInput(arguments.network ? "--network draws one whole run" : "--batteries draws one whole run");
  if (arguments.batteries) return {"batteries", battery_figure(runs.front())};
  if (arguments.network) return {"network", network_figure(runs.front())};
  return figure_of_runs(runs, arguments.window(runs));
}

NamedFigure of_sweep(const PlotArguments& arguments) {
  if (arguments.folders.size() > 1) throw BadInput("a sweep is drawn on its own; `gapsim merge` joins shards");
  if (arguments.network) throw BadInput("--network is for the folder of a run");
  if (arguments.batteries) throw BadInput("--batteries is for the folder of a run");
  if (arguments.from || arguments.to) throw BadInput("--from and --to are for the folder of a run");
  const Store store(arguments.folders.front(), Store::Access::read);
  std::vector<NamedFigure> figures = sweep_figures(Analysis(store), arguments.choice);
  if (figures.empty()) throw BadInput("this sweep varies nothing, so there is nothing to plot against");
  return std::move(figures.front());
}

NamedFigure of_check(const Path& folder) {
  const Json saved = read_saved_json(folder / "check.json");
  if (!exists(folder / "counterexample.json"))
    throw BadInput(folder.string() + ": this check has no counterexample to draw");
  const Document replay = Document::open(folder / "counterexample.json");
  try {
    return {"sequence", sequence_chart(read_scenario(replay).timed())};
  } catch (const BadInput&) {
    if (!may_have_lost_its_network(saved)) throw;
    warn("the network's file is no longer read as it was, so the chart is drawn from the stored story");
    return {"sequence", stored_sequence_chart(saved, replay.json())};
  }
}

Status plot(const PlotArguments& arguments) {
  if (arguments.out) check_figure_name(*arguments.out);
  const Path first = arguments.folders.front();
  const auto [stem, figure] = holds_result(first, sweep_folder)   ? of_sweep(arguments)
                              : holds_result(first, check_folder) ? of_check(first)
                                                                  : of_runs(arguments);
  const Path file = arguments.file(stem + ".svg");
  draw(figure, file);
  print(printable(file.string()) + "\n");
  return Status::done;
}

}  // namespace

Command plot_command() {
  const auto a = std::make_shared<PlotArguments>();
  return {"plot",
          "Draw saved runs on one time axis, a sweep as heat maps or curves, or a check's counterexample",
          {"gapsim plot results/camera-ring-* --out ring.pdf",
           "gapsim plot published fresh --from 1.5s --to 2s --out both.png",
           "gapsim plot results/loss-delay-sweep-sweep --metric gap_count --x links.loss --out counts.pdf"},
          {{"DIR", "", &a->folders, "Folders that gapsim wrote"},
           {"--out", "FILE", &a->out,
            "An .svg, .png or .pdf (default: an .svg in DIR, or comparison.svg for several)"},
           {"--from", "T", &a->from, "Where the time axis starts, such as 1.5s"},
           {"--to", "T", &a->to, "Where the time axis ends"},
           {"--network", "", &a->network, "For a run: draw its network in place of the timeline"},
           {"--batteries", "", &a->batteries, "For a run: draw each battery's charge"},
           {"--metric", "M", &a->choice.metric, "For a sweep: what to show, such as gap_count"},
           {"--x", "KEY", &a->choice.x,
            "For a sweep: the horizontal axis. A key alone gives curves, and a metric gives a trade-off"},
           {"--y", "KEY", &a->choice.y, "For a sweep: the vertical axis of a heat map"}},
          [a] { return plot(*a); }};
}

}  // namespace gapsim::cli
