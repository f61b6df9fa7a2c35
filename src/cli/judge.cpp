#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "field/judge/judgement.hpp"
#include "figures/figures.hpp"
#include "quantities/quantities.hpp"
#include "report/report.hpp"
#include "results/run_writer.hpp"
#include "words/kept_narrative.hpp"

namespace gapsim::cli {
namespace {

struct JudgeArguments {
  ScenarioArguments scenario;
  std::vector<std::string> logs;
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> clock_error;
  std::optional<std::string> out;
  bool force = false;
  bool json = false;
  bool strict = false;
};

/// Takes the keys that begin with `logs.` out of the scenario's.
LogOptions take_log_options(std::vector<std::string>& sets) {
  LogOptions options{.key_prefix = "logs."};
  std::erase_if(sets, [&](const std::string& assignment) {
    if (!assignment.starts_with(options.key_prefix)) return false;
    const std::string value = assignment.substr(assignment.find('=') + 1);
    if (assignment.starts_with("logs.time_format=")) {
      options.time_format = value;
    } else if (assignment.starts_with("logs.units.time=") && time_unit(value)) {
      options.units["time"] = value;
    } else {
      throw BadInput(fmt::format(
          "--set {}: expected logs.time_format=FORM, or logs.units.time with a unit such as ms", assignment));
    }
    return true;
  });
  return options;
}

std::string judge_command_line(const JudgeArguments& arguments) {
  std::string command = "gapsim judge " + shell_path(arguments.scenario.path);
  for (const std::string& log : arguments.logs) command += " " + shell_path(log);
  for (const std::string& assignment : arguments.scenario.sets) command += " --set " + shell_word(assignment);
  for (const auto& [flag, value] : {std::pair{"--from", arguments.from},
                                    {"--to", arguments.to},
                                    {"--clock-error", arguments.clock_error}}) {
    if (value) command += fmt::format(" {} {}", flag, shell_word(*value));
  }
  return command;
}

/// Replacing a result deletes its files.
void refuse_to_replace_logs(const JudgeArguments& arguments) {
  for (const Path log : arguments.logs) {
    const Path there = *arguments.out / log.filename();
    if (run_folder.owns(log.filename().string()) && exists(there) && equivalent(log, there))
      throw BadInput(fmt::format("{}: would be lost with the result that it is part of; choose another --out",
                                 log.string()));
  }
}

Fact save_judgement(const JudgeArguments& arguments, const CheckedScenario& checked,
                    const LogJudgement& judgement, const Json& summary, const Narrative& narrative) {
  refuse_to_replace_logs(arguments);
  RunWriter writer(checked, *arguments.out, arguments.force, summary.at("fingerprint").get<std::string>());
  write_tables(judgement, writer.draft());
  write_narrative({narrative, judge_command_line(arguments)}, writer.draft());
  writer.write_summary(summary);
  writer.finish();
  const std::string folder = printable((writer.folder() / "").string());
  if (!judgement.has_blindness) return {"files", folder};
  const SavedRun run(writer.folder());
  write_report(report_of_runs({&run, 1}, std::nullopt, [](double) {}), writer.folder() / "report.html");
  draw(timeline_figure({&run, 1}, {Time{}, run.timed().duration}), writer.folder() / "timeline.svg");
  return {"files", folder + " (start with report.html)"};
}

Status judge(const JudgeArguments& arguments) {
  ScenarioArguments own = arguments.scenario;
  const LogOptions times = take_log_options(own.sets);
  const CheckedScenario checked = read_scenario(own.open());
  if (!checked.is_timed())
    throw BadInput("model: devices pass messages, so a state-reading scenario cannot judge them");
  const TimedScenario& scenario = checked.timed();
  JudgeOptions options{.clock_error =
                           duration_argument("--clock-error", arguments.clock_error.value_or("50ms"))};
  if (options.clock_error > longest_time) throw BadInput("--clock-error: expected 10 years at most");

  const std::vector<Path> files(arguments.logs.begin(), arguments.logs.end());
  const DeviceLogs logs = read_device_logs(files, scenario, {times, options.clock_error});
  if (logs.first == never) throw BadInput("the logs have no rows");
  if (arguments.from) options.from = logs.read_time("--from", *arguments.from);
  if (arguments.to) options.to = logs.read_time("--to", *arguments.to);
  const LogJudgement judgement = judge_logs(scenario, logs, options);
  warn_all(judgement.warnings);

  Json summary = judgement_json(scenario, logs, judgement);
  summary["warnings"] = judgement.warnings;
  const Narrative narrative = narrate(scenario, logs, judgement);
  std::vector<Fact> closing;
  if (arguments.out) closing.push_back(save_judgement(arguments, checked, judgement, summary, narrative));
  print(arguments.json ? pretty(summary) : as_text(narrative, closing));
  return arguments.strict && !judgement.passes() ? Status::property_failed : Status::done;
}

}  // namespace

Command judge_command() {
  const auto a = std::make_shared<JudgeArguments>();
  return {
      "judge",
      "Say from real devices' logs when a site was blind, and whether the devices kept to the rules",
      {"gapsim judge site.json logs/*.csv --out judged",
       "gapsim judge site.json all.csv --from '2027-03-01 18:00' --to '2027-03-02 06:00' --strict"},
      {a->scenario.scenario_option(),
       {"LOG", "", &a->logs,
        "Tables with the columns time, node and event: one for all nodes, or one for each"},
       {"--from", "TIME", &a->from, "Begin at this time of the logs (default: once every zone is seen)"},
       {"--to", "TIME", &a->to, "End at this time (default: one time-out and wake-up before the last row)"},
       {"--clock-error", "T", &a->clock_error, "How far a device's clock may be off (default: 50ms)"},
       {"--out", "DIR", &a->out, "Write the tables, the timeline, the page and the links' measured loss"},
       {"--force", "", &a->force, "Replace another result in that folder"},
       a->scenario.set_option(),
       {"--json", "", &a->json, "Print the result as JSON, and nothing else"},
       {"--strict", "", &a->strict, "Exit with 1 if a zone was blind, or a device departed from the rules"}},
      [a] { return judge(*a); }};
}

}  // namespace gapsim::cli
