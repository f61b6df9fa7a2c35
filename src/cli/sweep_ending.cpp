#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "figures/figures.hpp"
#include "text/wording.hpp"
#include "words/sweep/sweep_words.hpp"

namespace gapsim::cli {
namespace {

/// Names the shards that would supply the missing runs, if those fall into whole shards.
std::string describe_missing(const Store& store) {
  constexpr std::uint64_t most_shards_tried = 1000;
  const Plan& plan = store.plan();
  const std::vector<std::uint64_t> missing = store.missing();
  std::set<std::uint64_t> pieces;
  for (const std::uint64_t run : missing) pieces.insert(plan.piece_of(run));
  const std::uint64_t all = plan.piece_of(plan.runs());
  for (std::uint64_t of = 2; of <= std::min(most_shards_tried, all); ++of) {
    std::vector<std::string> shards;
    std::vector<bool> lacking(of);
    std::uint64_t expected = 0;
    for (auto piece = pieces.begin(); piece != pieces.end() && *piece < of; ++piece) {
      shards.push_back(fmt::format("{}/{}", *piece + 1, of));
      lacking[*piece] = true;
      expected += (all - *piece + of - 1) / of;
    }
    if (expected == pieces.size() &&
        std::ranges::all_of(pieces, [&](std::uint64_t piece) { return lacking[piece % of]; })) {
      return fmt::format("all of shard {}", fmt::join(shards, " and "));
    }
  }
  return fmt::format("the first is {} with seed {}", plan.describe(plan.cell_of(missing.front())),
                     plan.seed_of(missing.front()));
}

}  // namespace

Status SweepEnding::of(const Store& store) const {
  const Analysis analysis(store);
  write_tables(analysis);
  print(json ? pretty(sweep_json(analysis)) : describe(analysis));
  std::string files = "runs.csv, cells.csv, cells.tex";
  if (!no_plot && !analysis.reported().empty()) {
    for (const auto& [stem, figure] : sweep_figures(analysis, {})) {
      draw(figure, store.folder() / (stem + ".svg"));
      files += fmt::format(", {}.svg", stem);
    }
  }
  if (!json)
    print(fmt::format("\nIn {}: {}\n{}", printable((store.folder() / "").string()), files,
                      describe_decision(analysis)));

  const Plan& plan = store.plan();
  for (const Row& row : analysis.some_failures()) {
    complain(fmt::format("{} with seed {} failed: {}", plan.describe(plan.cell_of(row.run)),
                         plan.seed_of(row.run), row.text));
  }
  const std::uint64_t failed = analysis.failed();
  if (failed > 0)
    complain(fmt::format("{} of {} failed; runs.csv has the reasons, and sweeping again retries them",
                         grouped(failed), counted(analysis.runs(), "run")));
  if (analysis.missing() > 0) {
    complain(fmt::format("{} of {} missing: {}", grouped(analysis.missing()), counted(analysis.runs(), "run"),
                         describe_missing(store)));
  }
  if (failed + analysis.missing() > 0) return Status::could_not_finish;
  return strict && !passes(analysis) ? Status::property_failed : Status::done;
}

}  // namespace gapsim::cli
