// Values that several commands take.
#pragma once

#include "cli/command.hpp"
#include "figures/sequence_chart.hpp"
#include "results/saved_run.hpp"
#include "results/time_windows.hpp"
#include "sweep/store.hpp"

namespace gapsim::cli {

/// SCENARIO and its --set flags.
struct ScenarioArguments {
  std::string path;
  std::vector<std::string> sets;

  Option scenario_option() { return {"SCENARIO", "", &path, "A JSON file, or - for standard input"}; }
  Option set_option() {
    return {"--set", "KEY=VALUE", &sets, "Override a key, such as links.loss=0.2; may repeat"};
  }

  [[nodiscard]] Document open() const;

  /// For the names of result folders.
  [[nodiscard]] std::string stem() const { return path == "-" ? "stdin" : Path(path).stem().string(); }
};

/// ALGORITHM and what it is set up for, or a scenario that gives both.
struct InstanceArguments {
  std::string algorithm;
  std::optional<std::string> nodes;
  std::optional<std::string> topology;
  std::vector<std::string> parameters;
  std::optional<std::string> k;
  std::optional<std::string> zones;
  std::vector<std::string> sets;
  std::optional<Document> scenario;
  bool delays_rules = false;  ///< The scenario has a hold or a back-off.
  bool has_timeout = false;

  /// Reads the scenario, if `algorithm` names one. Call this before the rest.
  void open();

  /// Its own, and then a command's.
  std::vector<Option> options_with(std::initializer_list<Option> more);

  /// As a scenario, so that they are checked as a scenario's keys are. Prints its warnings.
  [[nodiscard]] CheckedScenario load(Seed seed = 1) const;
  [[nodiscard]] CheckedScenario load_quietly(Seed seed = 1) const;

 private:
  /// Without `n`, it leaves out the flags that are arithmetic in that.
  [[nodiscard]] CheckedScenario load_for(Seed seed, std::optional<double> n) const;
};

/// Runs a short scenario, to draw it message by message.
Figure sequence_chart(const TimedScenario& scenario);

void warn_all(const std::vector<std::string>& warnings);

/// These throw BadInput that names the flag.
Time duration_argument(std::string_view flag, const std::string& text);
std::uint64_t whole_argument(std::string_view flag, const std::string& text, std::uint64_t min,
                             std::uint64_t max);
std::size_t choice_argument(std::string_view flag, const std::string& text,
                            std::span<const std::string_view> names);
Daemon daemon_argument(const std::optional<std::string>& text, Daemon fallback);

/// The saved results to show, and where.
struct FolderArguments {
  std::vector<std::string> folders;
  std::optional<std::string> out;
  std::optional<std::string> from;
  std::optional<std::string> to;

  /// `--out`, or a file of this name in the one folder, or a comparison.
  [[nodiscard]] Path file(const Path& name) const;

  /// `--from` and `--to`, within the longest of the runs.
  [[nodiscard]] Window window(std::span<const SavedRun> runs) const;
};

Engine engine_argument(const std::optional<std::string>& text, Engine fallback);

/// Reads a sweep, and prints its warnings.
Plan load_plan(const Document& document, const std::function<void(const Scenario&)>& check);

/// How `sweep` and `merge` end: tables, figures, the summary, and a word on every run that is not there.
struct SweepEnding {
  bool no_plot = false;
  bool json = false;
  bool strict = false;

  Option plot_option() { return {"--no-plot", "", &no_plot, "Write the tables but no figures"}; }
  Option json_option() {
    return {"--json", "", &json, "Print the cells and the decision as JSON, and nothing else"};
  }
  Option strict_option() {
    return {
        "--strict", "", &strict,
        "Exit with 1 if no setting meets the targets or, without targets, if some run's verdict is not held"};
  }

  [[nodiscard]] Status of(const Store& store) const;
};

}  // namespace gapsim::cli
