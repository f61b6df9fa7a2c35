#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/engine_advice.hpp"
#include "cli/terminal.hpp"
#include "field/loopback/loopback.hpp"
#include "figures/figures.hpp"
#include "results/measured.hpp"
#include "results/run_writer.hpp"
#include "results/tables.hpp"
#include "results/warnings.hpp"
#include "text/wording.hpp"
#include "words/kept_narrative.hpp"
#include "words/timeline_strip.hpp"

namespace gapsim::cli {
namespace {

struct RunArguments {
  ScenarioArguments scenario;
  std::optional<std::string> out;
  std::optional<std::string> seed;
  std::optional<std::string> engine;
  std::optional<std::string> jobs;
  std::vector<std::string> cfg;
  std::vector<std::string> without;
  bool force = false;
  bool json = false;
  bool summary_only = false;
  bool no_plot = false;
  bool strict = false;
};

CheckedScenario load(const RunArguments& arguments) {
  Document document = arguments.scenario.open();
  if (arguments.seed) document = document.with("seed", json_or_text(*arguments.seed), "--seed");
  CheckedScenario checked = read_scenario(document);
  warn_all(checked.warnings);
  if (has_sweep(document)) tell("`run` ignores the scenario's sweep; `gapsim sweep` runs it.");
  return checked;
}

std::vector<Fact> strip_facts(const Strip& strip, const Summary& summary, bool is_cut) {
  const std::string end = is_cut ? describe_duration(summary.duration) : format_duration(summary.duration);
  return {{"timeline", strip.text(summary.tallies)},
          {"", fmt::format("0{:^{}}{}", strip.legend(), Strip::width - 1 - end.size(), end)}};
}

struct RunOutput {
  Json summary;
  Narrative narrative;
  std::vector<Fact> closing;
  std::string_view figure;
  std::vector<std::string> warnings;
};

Summary run_over_udp(const TimedScenario& scenario, const RunOptions& options, const RunWriter* writer) {
  tell(fmt::format("This runs {} in real time, which takes {}.", counted(scenario.algorithm->n(), "node"),
                   describe_duration(scenario.duration)));
  LoopbackRun run = run_on_loopback(scenario, options);
  if (writer != nullptr) write_file(writer->draft() / "device-logs.csv", run.logs);
  return std::move(run.summary);
}

void mark_as_measured(RunOutput& output, const RunWriter* writer) {
  output.summary["repeatable"] = false;
  output.narrative.notes.emplace_back(
      "These were real processes, so this run is not repeatable: the same seed will give another result.");
  if (writer != nullptr) write_narrative({output.narrative}, writer->draft());
}

RunOutput run_in_time(const CheckedScenario& checked, RunOptions options, const RunWriter* writer,
                      bool with_strip, bool over_udp) {
  const TimedScenario& scenario = checked.timed();
  const Strip strip(scenario);
  if (with_strip) options.monitor.tally_at = strip.tally_times();
  std::optional<Tables> tables;
  if (writer != nullptr)
    options.observers.push_back(
        &tables.emplace(*scenario.algorithm, writer->draft(), scenario.wake_up() > Time{}));
  std::optional<FaultTable> faults;
  if (writer != nullptr && scenario.is_faulty())
    options.observers.push_back(&faults.emplace(*scenario.algorithm, writer->draft()));
  std::optional<IntervalTable> intervals;
  if (writer != nullptr && NodeIntervals::can_have_any(scenario))
    options.observers.push_back(&intervals.emplace(scenario, writer->draft()));
  const Summary summary = over_udp ? run_over_udp(scenario, options, writer) : simulate(scenario, options);
  if (writer != nullptr) write_final_states(*scenario.algorithm, summary.ending.states, writer->draft());
  if (writer != nullptr && !summary.zones.empty())
    write_file(writer->draft() / "zones.csv", zone_table(*scenario.algorithm->zones(), summary.zones));
  if (writer != nullptr && scenario.device) {
    write_file(writer->draft() / "nodes.csv", device_table(scenario, summary));
    write_file(writer->draft() / "charge.csv", charge_table(summary));
  }
  const std::string_view engine = over_udp ? udp_engine : name_of(options.engine);
  RunOutput output{summary_json(scenario, summary, engine), narrate(checked, summary, engine),
                   strip_facts(strip, summary, scenario.limit.has_value()), "timeline.svg",
                   warnings_of(checked, summary)};
  if (over_udp) mark_as_measured(output, writer);
  return output;
}

RunOutput run_in_steps(const CheckedScenario& checked, const OnProgress& on_progress, const RunWriter* writer) {
  const SteppedScenario& scenario = checked.stepped();
  const Convergence convergence = converge(scenario, on_progress);
  if (writer != nullptr) write_file(writer->draft() / "convergence.csv", convergence_table(convergence));
  if (writer != nullptr) write_final_states(*scenario.algorithm, convergence.ending.states, writer->draft());
  return {summary_json(scenario, convergence),
          narrate(checked, convergence),
          {},
          "convergence.svg",
          checked.warnings};
}

/// If they cannot be drawn the rest is saved all the same, and the cause comes back.
std::optional<std::string> draw_figures(const Path& folder) try {
  const SavedRun run(folder);
  const bool timed = run.checked().is_timed();
  const auto [stem, figure] = figure_of_runs({&run, 1}, {Time{}, timed ? run.timed().duration : Time{}});
  draw(figure, folder / (stem + ".svg"));
  if (const Site* site = run.checked().algorithm().site();
      site != nullptr && site->graph.size() <= most_nodes_drawn)
    draw(network_figure(run), folder / "network.svg");
  if (timed && run.timed().device && run.timed().device->any_has_battery())
    draw(battery_figure(run), folder / "batteries.svg");
  if (timed && !is_measured(run.summary()) && SequenceChart::suits(run.timed()))
    draw(sequence_chart(run.timed()), folder / "sequence.svg");
  return std::nullopt;
} catch (const CouldNotFinish& error) {
  return error.what();
}

void warn_of_idle_jobs(const CheckedScenario& checked, const RunOptions& options) {
  if (options.native.jobs == 1) return;
  if (options.engine != Engine::native || !checked.is_timed())
    warn("--jobs speeds up only a timed run with --engine native");
  if (checked.algorithm().table() != nullptr)
    warn("an algorithm with states wider than 62 bits runs on one thread, whatever --jobs says");
}

/// Throws BadInput if that is asked for and cannot be done.
bool runs_over_udp(const RunArguments& arguments, const Scenario& scenario) {
  constexpr std::array names{engine_names[0], engine_names[1], udp_engine};
  if (!arguments.engine || names.at(choice_argument("--engine", *arguments.engine, names)) != udp_engine)
    return false;
  if (arguments.jobs || !arguments.cfg.empty() || !arguments.without.empty())
    throw BadInput("--jobs, --cfg and --without mean nothing to --engine udp");
  check_loopback(scenario);
  return true;
}

std::unique_ptr<RunWriter> writer_for(const RunArguments& arguments, const CheckedScenario& checked,
                                      bool over_udp) {
  if (arguments.summary_only) return nullptr;
  const std::string stem =
      fmt::format("results/{}-{}", arguments.scenario.stem(), short_hash(checked, arguments.cfg));
  if (!over_udp) return std::make_unique<RunWriter>(checked, arguments.out.value_or(stem), arguments.force);
  // No two such runs are the same, so each gets a folder of its own.
  unsigned number = 1;
  const auto folder = [&] { return fmt::format("{}-udp-{}", stem, number); };
  while (std::filesystem::exists(folder())) ++number;
  return std::make_unique<RunWriter>(checked, arguments.out.value_or(folder()), arguments.force, "");
}

Engine engine_for(const RunArguments& arguments, const Scenario& scenario, bool over_udp) {
  if (over_udp) return Engine::native;  // Nothing is simulated then, and this one has no limits to check.
  if (arguments.engine || !is_too_long_for_simgrid(scenario) || fastest_engine(scenario) == Engine::simgrid)
    return engine_argument(arguments.engine, Engine::simgrid);
  tell(fmt::format("This run takes the native engine, since SimGrid's clock is exact for {} at most.",
                   describe_duration(longest_on_simgrid)));
  return Engine::native;
}

std::string label_of_progress(bool over_udp) { return over_udp ? "running" : "simulating"; }

Shortcut shortcut_named(const std::string& name) {
  return all_shortcuts.at(choice_argument("--without", name, mapped(all_shortcuts, &NamedShortcut::name)))
      .member;
}

Status run(const RunArguments& arguments) {
  CheckedScenario checked = load(arguments);
  const bool over_udp = runs_over_udp(arguments, checked.scenario);
  Progress progress(label_of_progress(over_udp));
  std::optional<DiskForecast> disk;
  std::optional<EngineAdvice> advice;
  const OnProgress on_progress = [&](double done) {
    if (const auto text = advice ? advice->update(done) : std::nullopt) {
      progress.clear();
      tell(*text);
    }
    if (const auto warning = disk ? disk->update(done) : std::nullopt) {
      progress.clear();
      warn(*warning);
    }
    progress.update(done);
  };
  const RunOptions options{.engine = engine_for(arguments, checked.scenario, over_udp),
                           .simgrid_options = arguments.cfg,
                           .progress = on_progress,
                           .native = {.jobs = static_cast<unsigned>(
                                          whole_argument("--jobs", arguments.jobs.value_or("1"), 1, 1024))},
                           .monitor = {.without = mapped(arguments.without, shortcut_named)}};
  warn_of_idle_jobs(checked, options);
  check_engine(checked.scenario, options);
  const std::unique_ptr<RunWriter> writer = writer_for(arguments, checked, over_udp);
  if (checked.is_timed()) checked.scenario = as_it_ends(checked.timed(), options, simulate);
  if (writer) disk.emplace(writer->draft());
  const bool could_be_native = checked.is_timed() && !checked.timed().platform && arguments.cfg.empty();
  if (!arguments.engine && options.engine == Engine::simgrid && could_be_native)
    advice.emplace(checked.timed());

  RunOutput outcome = !checked.is_timed()
                          ? run_in_steps(checked, options.progress, writer.get())
                          : run_in_time(checked, options, writer.get(), !arguments.json, over_udp);
  if (const auto other = other_saved_result(arguments.scenario.path, checked, outcome.summary)) warn(*other);
  outcome.summary["warnings"] = outcome.warnings;
  if (!arguments.cfg.empty()) outcome.summary["cfg"] = arguments.cfg;
  if (writer) writer->write_summary(outcome.summary);
  const auto figure_failure = writer && !arguments.no_plot ? draw_figures(writer->draft()) : std::nullopt;
  throw_if_interrupted();
  if (writer) writer->finish();
  progress.clear();
  warn_all({outcome.warnings.begin() + std::ssize(checked.warnings), outcome.warnings.end()});

  if (writer) {
    const bool drawn = !arguments.no_plot && !figure_failure;
    outcome.closing.push_back({"files", printable((writer->folder() / "").string()) +
                                            (drawn ? fmt::format(" (start with {})", outcome.figure) : "")});
  }
  print(arguments.json ? pretty(outcome.summary) : as_text(outcome.narrative, outcome.closing));
  if (figure_failure)
    throw CouldNotFinish(
        fmt::format("the tables are in {}, but {}", writer->folder().string(), *figure_failure));
  const bool passes = outcome.summary["verdict"] == "held" && outcome.summary["correct"] != false;
  return arguments.strict && !passes ? Status::property_failed : Status::done;
}

}  // namespace

Command run_command() {
  const auto a = std::make_shared<RunArguments>();
  return {
      "run",
      "Simulate one scenario and say whether it went blind or was unsafe",
      {"gapsim run scenarios/camera-ring.json",
       "gapsim run scenarios/camera-ring.json --set algorithm=ssrmin-fresh --seed 7 --out fresh",
       "gapsim init paper-figure-11 | gapsim run - --json --summary-only"},
      {a->scenario.scenario_option(),
       {"--out", "DIR", &a->out, "Where the files go (default: results/<scenario>-<hash>)"},
       {"--force", "", &a->force, "Replace another result in that folder"},
       a->scenario.set_option(),
       {"--seed", "N", &a->seed, "Override the seed"},
       {"--engine", "ENGINE", &a->engine,
        "simgrid (default up to 100 days), native for the same result much sooner, or udp for real processes"},
       {"--jobs", "N", &a->jobs,
        "Threads for the native engine, on a large and busy network; the result is the same"},
       {"--without", "FAST_PATH", &a->without,
        "Turn one of the native engine's fast paths off; the result is the same; may repeat"},
       {"--json", "", &a->json, "Print the summary as JSON, and nothing else"},
       {"--summary-only", "", &a->summary_only, "Write no files"},
       {"--no-plot", "", &a->no_plot, "Write the tables but no figure"},
       {"--strict", "", &a->strict,
        "Exit with 1 if the verdict is not held, or if a script's `correct` is false"},
       {"--cfg", "NAME:VALUE", &a->cfg, "Pass an option to SimGrid; may repeat"}},
      [a] { return run(*a); }};
}

}  // namespace gapsim::cli
