#include "cli/arguments.hpp"
#include "system/errors.hpp"

namespace gapsim::cli {
namespace {

struct MergeArguments {
  std::vector<std::string> folders;
  std::string out;
  bool force = false;
  SweepEnding ending;
};

bool contains(const Plan& whole, const Plan& part) {
  return whole.seed == part.seed && whole.most_replications() >= part.most_replications() &&
         whole.has_cells_of(part);
}

/// The largest of the plans, which must have a place for every run of the others.
Plan common_plan(const std::vector<std::string>& folders) {
  const auto plan_in = [](const std::string& folder) { return Store(folder, Store::Access::read).plan(); };
  const std::string largest =
      std::ranges::max(folders, {}, [&](const std::string& folder) { return plan_in(folder).runs(); });
  Plan plan = plan_in(largest);
  for (const std::string& folder : folders) {
    if (!contains(plan, plan_in(folder))) {
      throw BadInput(
          fmt::format("{}: does not belong with {}: its settings, seed or grid are those of another sweep",
                      folder, largest));
    }
  }
  return plan;
}

Status merge(const MergeArguments& arguments) {
  SweepFolder merged(arguments.out, common_plan(arguments.folders), arguments.force);
  for (const std::string& folder : arguments.folders) {
    if (!equivalent(Path(folder), arguments.out)) merged.store().absorb(Store(folder, Store::Access::read));
  }
  return arguments.ending.of(merged.store());
}

}  // namespace

Command merge_command() {
  const auto a = std::make_shared<MergeArguments>();
  return {"merge",
          "Join the shards of a sweep",
          {"gapsim merge part1 part2 part3 --out whole"},
          {{"DIR", "", &a->folders, "Folders that `gapsim sweep --shard` wrote"},
           {"--out", "DIR", &a->out, "Where the whole sweep goes"},
           {"--force", "", &a->force, "Replace another sweep in that folder"},
           a->ending.plot_option(),
           a->ending.json_option(),
           a->ending.strict_option()},
          [a] { return merge(*a); }};
}

}  // namespace gapsim::cli
