#include <nlohmann/json.hpp>

#include "cli/check_question.hpp"
#include "cli/terminal.hpp"
#include "quantities/quantities.hpp"
#include "results/saved_run.hpp"
#include "system/process.hpp"
#include "system/time_limit.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"
#include "words/check_table.hpp"
#include "words/check_words.hpp"

namespace gapsim::cli {
namespace {

/// Several checks in a row must each give up sooner.
constexpr std::uint64_t memory_for_each_of_all = std::uint64_t{512} << 20U;

/// With what it takes to load and to clear up, the table of every check comes within a minute.
constexpr Time time_for_all = std::chrono::seconds{40};

bool is_on_every_graph(const CheckArguments& arguments) {
  return lower_case(arguments.instance.topology.value_or("")) == "all";
}

/// The arguments for each size that --nodes names. For every graph they have a first one.
std::vector<InstanceArguments> sizes_of(const CheckArguments& arguments) {
  constexpr std::uint64_t most_in_a_range = 64;
  const std::string nodes = arguments.instance.nodes.value_or("");
  const std::size_t dots = nodes.find("..");
  if (dots == std::string::npos && !is_on_every_graph(arguments)) return {arguments.instance};
  if (nodes.empty()) throw BadInput("--topology all needs --nodes, such as 4 or 3..5");
  const std::uint64_t most = is_on_every_graph(arguments) ? most_nodes_of_every_graph : most_in_a_range;
  const std::uint64_t first = whole_argument("--nodes", nodes.substr(0, dots), 2, most);
  const std::uint64_t last =
      dots == std::string::npos ? first : whole_argument("--nodes", nodes.substr(dots + 2), first, most);
  std::vector<InstanceArguments> sizes;
  for (std::uint64_t size = first; size <= last; ++size) {
    sizes.emplace_back(arguments.instance).nodes = std::to_string(size);
    if (is_on_every_graph(arguments)) sizes.back().topology = "line";
  }
  return sizes;
}

CheckSubject subject_of(const CheckArguments& arguments, const CheckedScenario& instance,
                        const Question& question) {
  // The saved copy of a file stays as it was checked.
  std::map<std::string, std::string> paths = paths_in(arguments.out.value_or(""), instance);
  const Path folder = arguments.instance.scenario ? arguments.instance.scenario->folder() : "";
  for (const auto& [written, saved] : instance.renamed)
    paths[saved] = arguments.out ? paths[saved] : (folder / written).string();
  return {instance, paths, question, /*has_command=*/true, is_on_every_graph(arguments)};
}

std::uint64_t memory_limit(const CheckArguments& arguments) {
  if (!arguments.max_memory && !arguments.model)
    return std::min(memory_for_each_of_all, default_memory_limit());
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
  return asks_the_same(*saved, subject) ? Contents::same_result : Contents::other_result;
}

SearchOptions options_of(const CheckArguments& arguments) {
  // Only walks share nothing, and so gain from any number of threads.
  const unsigned usual = arguments.random ? available_cores() : std::min(available_cores(), 16U);
  return {memory_limit(arguments),
          arguments.jobs ? static_cast<unsigned>(whole_argument("--jobs", *arguments.jobs, 1, 1024)) : usual};
}

std::string progress_words(const CheckSubject& subject, std::uint64_t count, std::size_t stage) {
  std::string found = counted(count, !subject.asks<FromLegitimate>() && stage < 3 ? "diagram node" : "state");
  if (subject.asks<FromEveryStart>()) return fmt::format("question {} of 3, {}", stage, found);
  if (!subject.asks<FromLegitimate>()) return found;
  return goes_by_moves(subject.instance.algorithm(), subject.messaging())
             ? fmt::format("{}, {} covered", found, counted(stage, "move"))
             : fmt::format("{} within {} events", found, stage);
}

Check search(const CheckSubject& subject, const InstanceArguments& instance, SearchOptions options) {
  Progress progress(subject.random_walks() != nullptr ? "walking" : "checking");
  options.progress = [&](std::uint64_t count, std::size_t stage) {
    progress.note(progress_words(subject, count, stage));
  };
  if (!subject.is_on_every_graph) return run_check(subject, options, progress.updater());
  const auto load = [&](std::span<const Edge> edges) {
    InstanceArguments own = instance;
    own.topology = compact(Json{{"edges", std::vector(edges.begin(), edges.end())}});
    return own.load_quietly();
  };
  return check_every_graph(subject, load, options, progress.updater());
}

/// As for a run, the rest is saved even if the figure cannot be drawn, and the cause comes back.
std::optional<std::string> save(const Path& folder, const Check& check) {
  write_attachments(check.subject.instance.attachments, folder);
  write_file(folder / "check.json", check_json_text(check));
  write_file(folder / "check.txt", check_text(check));
  const Counterexample* found = check.counterexample();
  if (found == nullptr) return std::nullopt;
  write_file(folder / "counterexample.json", pretty(replay_scenario(check.subject, *found)));
  try {
    draw(sequence_chart(read_scenario(Document::open(folder / "counterexample.json")).timed()),
         folder / "sequence.svg");
  } catch (const CouldNotFinish& error) {
    return error.what();
  }
  return std::nullopt;
}

std::string reason_for_no_answer(const Check& check) {
  const auto* found = std::get_if<MessagePassingResult>(&check.result);
  if (found == nullptr || !found->is_cut_short || !found->moves_covered)
    return "a question was too large to decide";
  return found->search == Search::random
             ? "random walks prove nothing"
             : "only runs of up to " + counted(*found->moves_covered, "move") + " were covered";
}

Status check_one(const CheckArguments& arguments, const InstanceArguments& instance) {
  const CheckedScenario loaded = instance.load();
  const CheckSubject subject = subject_of(arguments, loaded, questions_of(arguments, loaded).front());
  const SearchOptions options = options_of(arguments);
  std::optional<ResultFolder> folder;
  if (arguments.out)
    folder.emplace(*arguments.out, check_folder, arguments.force,
                   [&] { return contents_of(*arguments.out, subject); });

  const Check found = search(subject, instance, options);
  const std::optional<std::string> figure_failure = folder ? save(folder->draft(), found) : std::nullopt;
  if (folder) folder->commit();
  print(arguments.json ? check_json_text(found) : check_text(found));
  if (found.counterexample() != nullptr && !arguments.json) {
    print(folder ? fmt::format("\nThe chart is {}. To see it happen on SimGrid:\n  gapsim run {}\n",
                               printable((folder->path() / "sequence.svg").string()),
                               shell_path(folder->path() / "counterexample.json"))
                 : "\n--out DIR saves this as a chart, and as a scenario that `gapsim run` replays.\n");
  }
  if (figure_failure) warn(*figure_failure);
  if (found.is_undecided())
    throw Inconclusive("inconclusive: nothing failed, but " + reason_for_no_answer(found));
  return found.holds() ? Status::done : Status::property_failed;
}

struct PlannedTable {
  std::vector<CheckRow> rows;
  std::vector<InstanceArguments> instances;  ///< Of each row.
};

PlannedTable plan_table(const CheckArguments& arguments) {
  PlannedTable table;
  for (const InstanceArguments& size : sizes_of(arguments)) {
    const CheckedScenario instance = size.load();
    for (const Question& question : questions_of(arguments, instance))
      table.rows.push_back({subject_of(arguments, instance, question)});
    table.instances.resize(table.rows.size(), size);
  }
  return table;
}

Contents table_contents(const Path& folder, std::span<const CheckRow> rows) {
  const Json saved = Json::parse(read_input(folder / "checks.json", std::numeric_limits<std::size_t>::max()),
                                 nullptr, /*allow_exceptions=*/false);
  const auto is_ours = [](const Json& row) { return row.contains("format_version"); };
  if (!saved.is_array() || saved.empty() || !std::ranges::all_of(saved, is_ours)) return Contents::none;
  const auto is_same = [](const Json& json, const CheckRow& row) { return asks_the_same(json, row.subject); };
  return std::equal(saved.begin(), saved.end(), rows.begin(), rows.end(), is_same) ? Contents::same_result
                                                                                   : Contents::other_result;
}

/// The table in every format, and each row that was checked as a check of its own.
void save_table(ResultFolder& folder, std::span<const CheckRow> rows, const std::string& text) {
  write_file(folder.draft() / "checks.json", check_table_json(rows));
  write_file(folder.draft() / "checks.csv", check_table_csv(rows));
  write_file(folder.draft() / "checks.tex", check_table_latex(rows));
  write_file(folder.draft() / "checks.txt", text);
  for (std::size_t place = 0; place < rows.size(); ++place) {
    write_attachments(rows[place].subject.instance.attachments, folder.draft());
    if (!rows[place].check) continue;
    const Path own = folder.draft() / "rows" / std::to_string(place + 1);
    create_directories(own);
    if (const std::optional<std::string> failure = save(own, *rows[place].check)) warn(*failure);
  }
  folder.commit();
}

/// Gives the row its check, or the reason why it has none. Without a time, it is the one check that the user
/// named.
void fill(CheckRow& row, const InstanceArguments& instance, const SearchOptions& options,
          std::optional<Time> time) {
  const auto omit = [&](CheckRow::Omission omission, std::string_view reason) {
    row.omission = omission;
    row.reason = reason;
  };
  try {
    std::optional<TimeLimit> limit;
    if (time) limit.emplace(*time);
    row.check = search(row.subject, instance, options);
  } catch (const OutOfTime&) {
    omit(CheckRow::Omission::out_of_time,
         "a row used up its share of --max-time. Its own command has no such limit");
  } catch (const Inconclusive& error) {
    omit(CheckRow::Omission::too_large, error.what());
  } catch (const BeyondAnySearch& error) {
    omit(CheckRow::Omission::too_large, error.what());
  } catch (const Unsupported& error) {
    if (!time) throw;
    omit(CheckRow::Omission::unsupported, error.what());
  }
}

Status status_of(std::span<const CheckRow> rows) {
  if (std::ranges::any_of(rows, [](const CheckRow& row) { return row.check && row.check->fails(); }))
    return Status::property_failed;
  if (std::ranges::all_of(rows, [](const CheckRow& row) { return row.check && row.check->holds(); }))
    return Status::done;
  throw Inconclusive("inconclusive: nothing failed, but some row was not checked or not decided");
}

Status check_several(const CheckArguments& arguments) {
  constexpr std::array<std::string_view, 3> formats{"text", "latex", "csv"};
  const std::string_view format =
      formats.at(choice_argument("--format", arguments.format.value_or("text"), formats));
  const Time time = arguments.max_time ? duration_argument("--max-time", *arguments.max_time) : time_for_all;
  const auto deadline = std::chrono::steady_clock::now() + time;
  const SearchOptions options = options_of(arguments);
  PlannedTable table = plan_table(arguments);
  std::vector<CheckRow>& rows = table.rows;
  std::optional<ResultFolder> folder;
  if (arguments.out)
    folder.emplace(*arguments.out, check_table_folder, arguments.force,
                   [&] { return table_contents(*arguments.out, rows); });

  const CheckTableText layout(rows);
  const bool is_text = !arguments.json && format == "text";
  std::string text;
  for (std::size_t place = 0; place < rows.size(); ++place) {
    // Most rows leave their time to the next, so each may take nearly twice an even share.
    const auto rows_left = static_cast<Time::rep>(rows.size() - place);
    const Time share = (deadline - std::chrono::steady_clock::now()) / (rows_left + 1) * 2;
    fill(rows[place], table.instances[place], options, arguments.model ? std::nullopt : std::optional(share));
    // The head waits for the first row, which may refuse the input.
    const std::string lines = (place == 0 ? layout.head() : "") + layout.line(rows[place]);
    if (is_text) print(lines);
    text += lines;
  }
  if (folder) save_table(*folder, rows, text + layout.foot());
  print(arguments.json    ? check_table_json(rows)
        : is_text         ? layout.foot()
        : format == "csv" ? check_table_csv(rows)
                          : check_table_latex(rows));
  return status_of(rows);
}

Status check(CheckArguments& arguments) {
  refuse_flags_of_other_models(arguments);
  if (const std::string nodes = arguments.instance.nodes.value_or(""); nodes.find('-', 1) != std::string::npos)
    throw BadInput(fmt::format("--nodes {}: expected a number, or a range such as 3..5", nodes));
  arguments.instance.open();
  const bool has_range = arguments.instance.nodes.value_or("").find("..") != std::string::npos;
  if (!arguments.model || arguments.format || has_range) return check_several(arguments);
  return check_one(arguments, sizes_of(arguments).front());
}

}  // namespace

Command check_command() {
  const auto a = std::make_shared<CheckArguments>();
  return {
      "check",
      "Explore every behaviour of a small network: prove a property, or get a counterexample",
      {"gapsim check dijkstra-3 --nodes 4", "gapsim check ssrmin --nodes 3 --model message-passing --out found",
       "gapsim check ssrmin-fresh --nodes 4 --model message-passing --with-hold",
       "gapsim check rota --nodes 3 --model message-passing --with-hold --crashes 1 --moves 3",
       "gapsim check site.json --model message-passing --with-hold --crashes 1 --random",
       "gapsim check dijkstra-k --nodes 3 --model message-passing --start any",
       "gapsim check dijkstra-k --nodes 4 --k 3 --model state-reading",
       "gapsim check matching --topology all --nodes 3..4 --model state-reading --daemon central"},
      a->instance.options_with(
          {{"--model", "MODEL", &a->model,
            "state-reading, message-passing or read-write (default: a table of every check)"},
           {"--daemon", "D", &a->daemon,
            "For state-reading: distributed (default), central, locally-central or synchronous"},
           {"--fair", "", &a->fair,
            "For state-reading: use a weakly fair daemon, which ignores no node for ever"},
           {"--with-hold", "", &a->with_hold,
            "For message-passing: let rules run at any moment, which covers every hold and back-off (default: "
            "if the scenario has either)"},
           {"--start", "START", &a->start,
            "For message-passing: legitimate (default), or any to ask whether it always settles"},
           {"--capacity", "C", &a->capacity,
            "For message-passing: how many messages a link holds (default: 1)"},
           {"--order", "ORDER", &a->order,
            "For message-passing: their order, which is fifo (default), any or newest"},
           {"--timeouts", "WHEN", &a->timeouts,
            "For message-passing: any lets any cache expire, accurate only that of a crashed node, and none no "
            "cache (default: any, if the algorithm has time-outs)"},
           {"--crashes", "F", &a->crashes, "For message-passing: nodes crash up to F times in a run"},
           {"--restart", "HOW", &a->restart,
            "For message-passing: how a crashed node restarts, which is never, kept or blank (default)"},
           {"--moves", "M", &a->moves, "For message-passing: cover every run of at most M moves"},
           {"--random", "[WALKS]", &a->random,
            "For message-passing: take random walks instead, on a network of any size (default: about 10s)"},
           {"--seed", "N", &a->seed, "The seed of the random walks (default: 1)"},
           {"--jobs", "N", &a->jobs, "Threads, which do not change the result (default: the cores available)"},
           {"--faults", "F", &a->faults, "For state-reading: start legitimate, but with up to F nodes changed"},
           {"--max-memory", "SIZE", &a->max_memory,
            "Give up when the search needs more memory than this (default: 8G, or half the machine's)"},
           {"--max-time", "T", &a->max_time,
            "For the table without --model: the time that its rows share (default: 40s)"},
           {"--format", "FORMAT", &a->format, "Print a table, as for --nodes 3..5: text, latex or csv"},
           {"--json", "", &a->json, "Print the result as JSON, and nothing else"},
           {"--out", "DIR", &a->out, "Save the result, with any counterexample and its chart"},
           {"--force", "", &a->force, "Replace another check in that folder"}}),
      [a] { return check(*a); }};
}

}  // namespace gapsim::cli
