#include <utility>

#include "check/state_reading.hpp"
#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "environment/draw_start.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"
#include "words/check_coverage.hpp"
#include "words/trace_table.hpp"

namespace gapsim::cli {
namespace {

constexpr std::uint64_t most_cells = 5'000'000;
constexpr std::size_t block_bytes = 65'536;
constexpr std::array<std::string_view, 3> formats{"text", "csv", "latex"};

struct TraceArguments {
  InstanceArguments instance;
  std::optional<std::string> start;
  std::optional<std::string> daemon;
  std::optional<std::string> pick;
  std::optional<std::string> maximize;
  std::optional<std::string> seed;
  std::optional<std::string> schedule;
  std::optional<std::string> steps;
  std::optional<std::string> format;
};

/// Gives what `read` gives, and a refusal the flag that is at fault.
template <class Read>
auto of_flag(std::string_view flag, const Read& read) try {
  return read();
} catch (const BadInput& error) {
  throw BadInput(fmt::format("{}: {}", flag, error.what()));
}

Picker following(Daemon daemon, const Schedule& schedule) {
  return [pick = schedule_picker(daemon, schedule)](const Execution& execution) {
    return of_flag("--schedule", [&] { return pick(execution); });
  };
}

std::string starts_searched(const Algorithm& algorithm, bool has_own_start) {
  if (has_own_start) return "from this start";
  const std::string caps = caps_words(counter_caps(algorithm));
  return caps.empty() ? "over every start" : "over the starts with " + caps;
}

std::string what_is_worst(const Algorithm& algorithm, Daemon daemon, Cost cost, bool has_own_start,
                          bool is_bounded) {
  if (!is_bounded)
    return fmt::format("Under the {} daemon some runs may never converge, so no worst case is known.",
                       name_of(daemon));
  const std::string starts = starts_searched(algorithm, has_own_start);
  if (algorithm.declared().coins != 0)
    return fmt::format("The {} daemon maximizes the expected steps, {}. This is one run of its random choices.",
                       name_of(daemon), starts);
  return fmt::format(
      "This run maximizes {} under the {} daemon, {}. The other two may be higher in other runs: --maximize "
      "takes steps, moves or rounds.",
      name_of(cost), name_of(daemon), starts);
}

/// A table for a program or a paper has no room for it.
void add_remark(const std::string& line, TraceTable::Format format) {
  format == TraceTable::Format::text ? print(line + "\n") : tell(line);
}

Configuration start_argument(const std::string& text, const Algorithm& algorithm, Seed seed) {
  const std::string word = lower_case(text);
  if (word == "random" || word == "legitimate")
    return draw_states(algorithm, {.random_states = word == "random"}, seed);
  return of_flag("--start", [&] { return parse_configuration(algorithm, text); });
}

Status trace(const TraceArguments& arguments) {
  const auto format =
      static_cast<TraceTable::Format>(choice_argument("--format", arguments.format.value_or("text"), formats));
  if (arguments.schedule && arguments.pick)
    throw BadInput("--schedule leaves nothing for --pick to choose; give one or the other");
  Schedule schedule = arguments.schedule
                          ? of_flag("--schedule", [&] { return parse_schedule(*arguments.schedule); })
                          : Schedule();
  const bool simultaneous = std::ranges::any_of(schedule, [](const Step& step) { return step.size() > 1; });
  const Adversary adversary{
      daemon_argument(arguments.daemon, simultaneous ? Daemon::distributed : Daemon::central),
      static_cast<Pick>(choice_argument("--pick", arguments.pick.value_or("random"), pick_names))};
  const Seed seed = whole_argument("--seed", arguments.seed.value_or("1"), 0, largest_seed);
  InstanceArguments instance = arguments.instance;
  instance.open();
  const CheckedScenario checked = instance.load(seed);
  const Algorithm& algorithm = checked.algorithm();
  const std::uint64_t most_rows = std::max<std::uint64_t>(1, most_cells / algorithm.n());

  Progress progress("solving");
  const OnProgress on_progress = progress.updater();
  Configuration start = start_argument(arguments.start.value_or("legitimate"), algorithm, seed);
  if (arguments.maximize && adversary.pick != Pick::worst) throw BadInput("--maximize is for --pick worst");
  const auto cost =
      static_cast<Cost>(choice_argument("--maximize", arguments.maximize.value_or("steps"), cost_names));
  const std::optional<Configuration> own_start = arguments.start ? std::optional(start) : std::nullopt;
  bool is_bounded = true;
  if (cost != Cost::steps) {
    Witness run = of_flag("--maximize",
                          [&] { return worst_run(algorithm, adversary.daemon, cost, own_start, on_progress); });
    start = std::move(run.start);
    schedule = std::move(run.schedule);
  } else if (adversary.pick == Pick::worst) {
    const WorstStart worst = worst_start(algorithm, adversary.daemon, on_progress);
    is_bounded = worst.is_bounded;
    start = own_start.value_or(worst.states);
  }
  const bool is_scheduled = arguments.schedule || cost != Cost::steps;

  // Unless told: the whole schedule, one lap of SSRmin from a legitimate start, or the way to legitimacy.
  const bool until_legitimate = !arguments.steps && !is_scheduled && !is_legitimate(algorithm, start);
  std::uint64_t rows = std::min(most_rows, until_legitimate ? 1000 : std::uint64_t{3} * algorithm.n() + 1);
  if (is_scheduled) rows = schedule.size() + 1;
  if (arguments.steps) rows = whole_argument("--steps", *arguments.steps, 1, is_scheduled ? rows : most_rows);

  const Picker pick = is_scheduled ? following(adversary.daemon, schedule)
                                   : make_picker(algorithm, adversary, seed, on_progress);
  progress.clear();
  const TraceTable table({algorithm, start, seed}, pick, rows, until_legitimate);
  std::string block;
  table.write(format, [&](std::string_view line) {
    if ((block += line).size() > block_bytes) print(std::exchange(block, {}));
  });
  print(block);
  if (adversary.pick == Pick::worst)
    add_remark(what_is_worst(algorithm, adversary.daemon, cost, arguments.start.has_value(), is_bounded),
               format);
  if (until_legitimate && !table.ends_legitimate() && table.rows() == rows)
    tell(fmt::format("Not yet legitimate after {}; --steps asks for more.", counted(rows, "row")));
  return Status::done;
}

}  // namespace

Command trace_command() {
  const auto a = std::make_shared<TraceArguments>();
  return {"trace",
          "Print one run of an algorithm in the state-reading model, step by step",
          {"gapsim trace ssrmin --nodes 5 --start '3.0.1 3.0.0 3.0.0 3.0.0 3.0.0' --format latex",
           "gapsim trace dijkstra-3 --nodes 4 --start '0 1 0 2'",
           "gapsim trace dijkstra-k --nodes 4 --daemon distributed --pick worst",
           "gapsim trace matching --topology line --nodes 4 --start random"},
          a->instance.options_with(
              {{"--start", "STATES", &a->start,
                "A state for each node, or random (default: legitimate; the worst with --pick worst)"},
               {"--daemon", "D", &a->daemon, "central (default), locally-central, distributed or synchronous"},
               {"--pick", "HOW", &a->pick, "random (default), round-robin or worst"},
               {"--maximize", "COST", &a->maximize, "With --pick worst: steps (default), moves or rounds"},
               {"--seed", "N", &a->seed, "The seed of the random choices (default: 1)"},
               {"--schedule", "STEPS", &a->schedule,
                "The nodes that move, as in 0,0+2,1:2. Commas separate steps, + joins nodes, :2 names a rule, "
                "and /1 an outcome"},
               {"--steps", "N", &a->steps,
                "How many rows to print (default: until it is legitimate, up to 1,000, or 3n + 1 from a "
                "legitimate start)"},
               {"--format", "FORMAT", &a->format, "text (default), csv or latex"}}),
          [a] { return trace(*a); }};
}

}  // namespace gapsim::cli
