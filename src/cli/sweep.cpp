#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "cluster/slurm.hpp"
#include "sweep/runner.hpp"
#include "system/errors.hpp"
#include "system/process.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

constexpr std::uint64_t most_jobs = 1000;

struct SweepArguments {
  ScenarioArguments scenario;
  std::optional<std::string> out;
  std::optional<std::string> engine;
  std::optional<std::string> jobs;
  std::optional<std::string> shard;
  std::optional<std::string> slurm;
  std::vector<std::string> sbatch;
  bool force = false;
  SweepEnding ending;
};

Shard shard_of(const SweepArguments& arguments) {
  if (arguments.shard && arguments.slurm)
    throw BadInput("--slurm makes its own shards, so it does not go with --shard");
  if (!arguments.sbatch.empty() && !arguments.slurm) throw BadInput("--sbatch goes with --slurm");
  if (!arguments.shard) return {};
  if (arguments.ending.strict || arguments.ending.json)
    throw BadInput("one shard decides nothing; give --strict and --json to `gapsim merge`");
  const std::size_t slash = arguments.shard->find('/');
  if (slash == std::string::npos)
    throw BadInput(fmt::format("--shard {}: expected K/N, such as 1/4", *arguments.shard));
  const std::uint64_t of =
      whole_argument("--shard K/N with N", arguments.shard->substr(slash + 1), 1, most_runs);
  return {whole_argument("--shard K/N with K", arguments.shard->substr(0, slash), 1, of), of};
}

Path folder_of(const SweepArguments& arguments, Shard shard) {
  if (arguments.out) return *arguments.out;
  const std::string share = shard.of > 1 ? fmt::format("-{}-of-{}", shard.number, shard.of) : "";
  return Path("results") / fmt::format("{}-sweep{}", arguments.scenario.stem(), share);
}

Status end_shard(const Store& store, Shard shard) {
  const std::size_t failed = store.missing(shard).size();
  print(fmt::format("Shard {}/{} is in {}. `gapsim merge` joins it to the others.\n", shard.number, shard.of,
                    printable(store.folder().string())));
  if (failed > 0) complain(fmt::format("{} failed; merging shows why", counted(failed, "run")));
  return failed > 0 ? Status::could_not_finish : Status::done;
}

Status sweep(const SweepArguments& arguments) {
  const Shard shard = shard_of(arguments);
  const auto jobs = static_cast<unsigned>(
      arguments.jobs ? whole_argument("--jobs", *arguments.jobs, 1, most_jobs) : available_cores());
  const std::uint64_t tasks = arguments.slurm ? whole_argument("--slurm", *arguments.slurm, 1, most_jobs) : 0;
  const Document document = arguments.scenario.open();

  Progress progress("sweeping");
  RunOptions options{.engine = engine_argument(arguments.engine, Engine::native),
                     .progress = progress.updater()};
  const Plan plan = load_plan(document, [&](const Scenario& scenario) {
    if (!arguments.engine && fastest_engine(scenario) == Engine::simgrid) options.engine = Engine::simgrid;
    check_engine(scenario, options);
  });
  refuse_unanswerable(plan, document, folder_of(arguments, shard));

  SweepFolder folder(folder_of(arguments, shard), plan, arguments.force);
  Store& store = folder.store();
  const std::vector<std::uint64_t> missing = store.missing(shard);
  const bool timed = plan.cells.front().duration > Time{};
  tell(fmt::format(
      "{} × {} = {}{}; {} to do {}.", counted(plan.cells.size(), "cell"),
      counted(plan.replications, "replication"), counted(plan.cells.size() * plan.replications, "run"),
      plan.targets
          ? fmt::format(", and up to {} in a cell that stays undecided", grouped(plan.most_replications()))
          : "",
      grouped(missing.size()),
      timed ? fmt::format("on the {} engine", name_of(options.engine)) : "in the state-reading model"));
  if (timed && options.engine == Engine::native && !missing.empty()) tell(cross_check(store, missing.back()));

  if (tasks > 0) {
    run_on_slurm(store, {tasks,
                         arguments.sbatch,
                         {"sweep", "--engine", std::string(name_of(options.engine))},
                         tell,
                         options.progress});
  } else {
    run_sweep(store, shard, options, jobs, [&](const std::string& line) {
      progress.clear();
      tell(line);
    });
  }
  progress.clear();
  if (shard.of > 1 && !store.missing().empty()) return end_shard(store, shard);
  const Status status = arguments.ending.of(store);
  if (status == Status::could_not_finish && tasks > 0)
    tell("The tasks' logs are in shards/. The same command resubmits what is missing.");
  return status;
}

}  // namespace

Command sweep_command() {
  const auto a = std::make_shared<SweepArguments>();
  return {"sweep",
          "Run a scenario over a grid of settings, with error bars and heat maps",
          {"gapsim sweep scenarios/loss-delay-sweep.json",
           "gapsim sweep scenarios/loss-delay-sweep.json --set sweep.replications=40",
           "gapsim sweep big.json --shard 2/8 --out part2",
           "gapsim sweep big.json --slurm 100 --sbatch=--partition=short --sbatch=--time=30"},
          {a->scenario.scenario_option(),
           {"--out", "DIR", &a->out, "Where the files go (default: results/<scenario>-sweep)"},
           {"--force", "", &a->force, "Replace another sweep in that folder"},
           a->scenario.set_option(),
           {"--engine", "ENGINE", &a->engine, "native (default without a platform) or simgrid"},
           {"--jobs", "N", &a->jobs, "Runs at once (default: the cores available)"},
           a->ending.plot_option(),
           a->ending.json_option(),
           a->ending.strict_option(),
           {"--shard", "K/N", &a->shard, "Run only part K of N, to merge later"},
           {"--slurm", "TASKS", &a->slurm, "Run as a Slurm job array, wait, and merge"},
           {"--sbatch", "OPTION", &a->sbatch,
            "Pass an option to sbatch, such as --sbatch=--account=lab; may repeat"}},
          [a] { return sweep(*a); }};
}

}  // namespace gapsim::cli
