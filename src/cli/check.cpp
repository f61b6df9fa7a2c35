#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "quantities/quantities.hpp"
#include "results/saved_run.hpp"
#include "system/process.hpp"
#include "text/wording.hpp"
#include "words/check_words.hpp"

namespace gapsim::cli {
namespace {

constexpr std::array<std::string_view, 2> models{"state-reading", "message-passing"};

struct CheckArguments {
  InstanceArguments instance;
  std::string model;
  std::optional<std::string> daemon;
  std::optional<std::string> start;
  std::optional<std::string> capacity;
  std::optional<std::string> order;
  std::optional<std::string> faults;
  std::optional<std::string> max_memory;
  std::optional<std::string> out;
  bool with_hold = false;
  bool json = false;
  bool force = false;
};

Question question_of(const CheckArguments& arguments) {
  const bool state_reading = choice_argument("--model", arguments.model, models) == 0;
  for (const auto& [flag, given] : {std::pair{"--with-hold", arguments.with_hold},
                                    {"--start", arguments.start.has_value()},
                                    {"--capacity", arguments.capacity.has_value()},
                                    {"--order", arguments.order.has_value()}}) {
    if (given && state_reading) throw BadInput(fmt::format("{} is for --model message-passing", flag));
  }
  if (!state_reading && (arguments.daemon || arguments.faults))
    throw BadInput(fmt::format("{} is for --model state-reading", arguments.daemon ? "--daemon" : "--faults"));
  if (state_reading) {
    const std::uint64_t faults = arguments.faults ? whole_argument("--faults", *arguments.faults, 1, 1000) : 0;
    return StateReading{daemon_argument(arguments.daemon, Daemon::distributed), static_cast<unsigned>(faults)};
  }
  const Messaging messaging{
      arguments.with_hold,
      static_cast<unsigned>(
          whole_argument("--capacity", arguments.capacity.value_or("1"), 1, most_checked_capacity)),
      static_cast<Order>(choice_argument("--order", arguments.order.value_or("fifo"), order_names))};
  if (arguments.order && messaging.capacity == 1)
    warn("--order has no effect on a link that holds one message; give --capacity 2 or more");
  constexpr std::array<std::string_view, 2> starts{"legitimate", "any"};
  if (choice_argument("--start", arguments.start.value_or("legitimate"), starts) == 1)
    return FromEveryStart{messaging};
  return FromLegitimate{messaging};
}

CheckSubject subject_of(const CheckArguments& arguments) {
  const Question question = question_of(arguments);
  const CheckedScenario instance = arguments.instance.load();
  // The saved copy of a file stays as it was checked.
  std::map<std::string, std::string> paths = paths_in(arguments.out.value_or(""), instance);
  for (const auto& [written, saved] : instance.renamed) paths[saved] = arguments.out ? paths[saved] : written;
  return {instance, paths, question};
}

std::uint64_t memory_limit(const CheckArguments& arguments) {
  const std::optional<std::uint64_t> bytes =
      arguments.max_memory ? parse_size(*arguments.max_memory) : default_memory_limit();
  if (!bytes)
    throw BadInput(fmt::format("--max-memory {}: expected a size with a unit, such as 500M or 8G",
                               arguments.max_memory.value_or("")));
  return *bytes;
}

Contents contents_of(const Path& folder, const CheckSubject& subject) {
  const std::optional<Json> saved = read_if_ours(folder / "check.json");
  if (!saved) return Contents::none;
  Json asked = *saved;
  asked.update(subject_json(subject));
  for (const char* key : {"format_version", "version"}) asked[key] = saved->at(key);
  for (const char* key : {"topology", "parameters", "capacity", "start", "faults"}) {
    if (!subject_json(subject).contains(key)) asked.erase(key);
  }
  return asked == *saved ? Contents::same_result : Contents::other_result;
}

Check search(const CheckSubject& subject, std::uint64_t limit) {
  Progress progress("checking");
  const auto note = [&](std::uint64_t count, std::size_t stage) {
    progress.note(
        subject.asks<FromEveryStart>()
            ? fmt::format("question {} of 3, {}", stage, counted(count, stage < 3 ? "diagram node" : "state"))
            : fmt::format("{} within {} events", counted(count, "state"), stage));
  };
  return run_check(subject, {limit, std::min(available_cores(), 16U), note}, progress.updater());
}

/// As for a run, the rest is saved even if the figure cannot be drawn, and the cause comes back.
std::optional<std::string> save(ResultFolder& folder, const Check& check) {
  write_attachments(check.subject.instance.attachments, folder.draft());
  write_file(folder.draft() / "check.json", check_json_text(check));
  write_file(folder.draft() / "check.txt", check_text(check));
  std::optional<std::string> failure;
  if (const Counterexample* found = check.counterexample()) {
    write_file(folder.draft() / "counterexample.json", pretty(replay_scenario(check.subject, *found)));
    try {
      draw(sequence_chart(read_scenario(Document::open(folder.draft() / "counterexample.json")).timed()),
           folder.draft() / "sequence.svg");
    } catch (const CouldNotFinish& error) {
      failure = error.what();
    }
  }
  folder.commit();
  return failure;
}

Status check(const CheckArguments& arguments) {
  const CheckSubject subject = subject_of(arguments);
  const std::uint64_t limit = memory_limit(arguments);
  std::optional<ResultFolder> folder;
  if (arguments.out)
    folder.emplace(*arguments.out, check_folder, arguments.force,
                   [&] { return contents_of(*arguments.out, subject); });

  const Check found = search(subject, limit);
  const std::optional<std::string> figure_failure = folder ? save(*folder, found) : std::nullopt;
  print(arguments.json ? check_json_text(found) : check_text(found));
  if (found.counterexample() != nullptr && !arguments.json) {
    print(folder ? fmt::format("\nThe chart is {}. To see it happen on SimGrid:\n  gapsim run {}\n",
                               printable((folder->path() / "sequence.svg").string()),
                               shell_path(folder->path() / "counterexample.json"))
                 : "\n--out DIR saves this as a chart, and as a scenario that `gapsim run` replays.\n");
  }
  if (figure_failure) warn(*figure_failure);
  if (found.is_undecided())
    throw Inconclusive("inconclusive: nothing failed, but a question was too large to decide");
  return found.holds() ? Status::done : Status::property_failed;
}

}  // namespace

Command check_command() {
  const auto a = std::make_shared<CheckArguments>();
  return {
      "check",
      "Explore every behaviour of a small network: prove a property, or get a counterexample",
      {"gapsim check ssrmin --nodes 3 --model message-passing --out found",
       "gapsim check ssrmin-fresh --nodes 4 --model message-passing --with-hold",
       "gapsim check dijkstra-k --nodes 3 --model message-passing --start any",
       "gapsim check dijkstra-k --nodes 4 --k 3 --model state-reading",
       "gapsim check colouring --topology grid --nodes 6 --model state-reading --daemon central"},
      a->instance.options_with(
          {{"--model", "MODEL", &a->model, "state-reading or message-passing"},
           {"--daemon", "D", &a->daemon, "For state-reading: distributed (default), central or synchronous"},
           {"--with-hold", "", &a->with_hold, "For message-passing: cover every hold time too"},
           {"--start", "START", &a->start,
            "For message-passing: legitimate (default), or any to ask whether it always settles"},
           {"--capacity", "C", &a->capacity,
            "For message-passing: how many messages a link holds (default: 1)"},
           {"--order", "ORDER", &a->order, "And how they arrive: fifo (default), any or newest"},
           {"--faults", "F", &a->faults, "For state-reading: start legitimate, but with up to F nodes changed"},
           {"--max-memory", "SIZE", &a->max_memory,
            "Stop as inconclusive here (default: 8G, or half the machine's)"},
           {"--json", "", &a->json, "Print the result as JSON, and nothing else"},
           {"--out", "DIR", &a->out, "Save the result, with any counterexample and its chart"},
           {"--force", "", &a->force, "Replace another check in that folder"}}),
      [a] { return check(*a); }};
}

}  // namespace gapsim::cli
