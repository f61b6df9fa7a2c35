#include "sweep/runner.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

/// Stores rows a few times a second, since each commit waits for the disk, and for any program that is reading.
class RowBuffer {
 public:
  explicit RowBuffer(Store& store) : store_(&store) {}

  void take(std::span<const Row> rows) {
    for (const Row& row : rows) {
      waiting_.push_back(row);
      if (!row.ok) failed_.insert(row.run);
    }
    if (waiting_.empty() || std::chrono::steady_clock::now() < next_) return;
    if (store_->add_unless_busy(waiting_)) waiting_.clear();
    next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds{200};
  }

  void flush() { store_->add(std::exchange(waiting_, {})); }
  [[nodiscard]] bool has_failed(std::uint64_t run) const { return failed_.contains(run); }

 private:
  Store* store_;
  std::vector<Row> waiting_;
  std::set<std::uint64_t> failed_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace

void run_sweep(Store& store, Shard shard, const RunOptions& options, unsigned jobs,
               const std::function<void(const std::string&)>& tell) {
  const Plan& plan = store.plan();
  const Work work = [&](std::uint64_t run, const OnProgress& progress) {
    const Scenario any = plan.scenario_of(run, store.folder());
    if (const auto* stepped = std::get_if<SteppedScenario>(&any))
      return compact(summary_json(*stepped, converge(*stepped, progress)));
    RunOptions own = options;
    own.progress = progress;
    const TimedScenario scenario = as_it_ends(std::get<TimedScenario>(any), own, simulate);
    return compact(summary_json(scenario, simulate(scenario, own), name_of(options.engine)));
  };
  RowBuffer buffer(store);
  for (bool first = true; first || plan.targets; first = false) {
    std::vector<std::uint64_t> runs = store.missing(shard);
    std::erase_if(runs, [&](std::uint64_t run) { return buffer.has_failed(run); });
    if (runs.empty()) return;
    // One replication of every cell before the next, so that the time left is judged on a fair sample.
    std::ranges::stable_sort(runs, {}, [&](std::uint64_t run) { return plan.replication_of(run); });
    if (!first) {
      std::set<std::size_t> cells;
      for (const std::uint64_t run : runs) cells.insert(plan.cell_of(run));
      tell(fmt::format("{} undecided; going on to {}.", counted(cells.size(), "cell"),
                       counted(plan.replication_of(runs.back()) + 1, "replication")));
    }
    try {
      run_in_workers(
          runs, jobs, work, [&](std::span<const Row> rows) { buffer.take(rows); }, options.progress);
    } catch (const Interrupted&) {
      buffer.flush();
      throw;
    }
    buffer.flush();
  }
}

std::string cross_check(const Store& store, std::uint64_t run) {
  constexpr std::uint64_t enough_messages = 20'000;
  constexpr double enough_ticks = 100'000;
  constexpr NodeId most_nodes_checked = 5'000;
  const Plan& plan = store.plan();
  auto scenario = std::get<TimedScenario>(plan.scenario_of(run, store.folder()));
  if (scenario.algorithm->n() > most_nodes_checked) {
    Json smaller = json_of(plan.cells[plan.cell_of(run)].scenario);
    smaller["nodes"] = most_nodes_checked;
    try {
      scenario =
          std::get<TimedScenario>(read_resolved(Document(compact(smaller), "", store.folder(), plan.files)));
    } catch (const BadInput&) {
      return "Not replayed on SimGrid: the network is too large for a short run, and its settings fix its "
             "size.";
    }
  }

  const OnProgress progress = [](double /*done*/) { throw_if_interrupted(); };
  // A tick costs SimGrid as much as a message, even if it finds its links busy.
  const double ticks_ns =
      static_cast<double>(scenario.timer.period.count()) * enough_ticks / scenario.algorithm->n();
  const Time whole =
      std::min({std::exchange(scenario.duration, Time{1}), round_to_time(ticks_ns), longest_on_simgrid});
  Summary native;
  try {
    do {
      scenario.duration = std::min(whole, 2 * scenario.duration);
      native = simulate(scenario, {.engine = Engine::native, .progress = progress});
    } while (scenario.duration < whole && native.traffic.sent < enough_messages);
  } catch (const BadInput&) {
    return "Not replayed on SimGrid: the script fails in the run that was chosen for it.";
  }

  const Summary simgrid = simulate(scenario, {.engine = Engine::simgrid, .progress = progress});
  if (summary_json(scenario, native, "") != summary_json(scenario, simgrid, "")) {
    throw CouldNotFinish(
        fmt::format("the native engine and SimGrid disagree on {} with seed {} over {}. That is a bug in "
                    "gapsim; --engine simgrid avoids it",
                    plan.describe(plan.cell_of(run)), scenario.seed, format_duration(scenario.duration)));
  }
  return fmt::format("SimGrid replayed {} of one run ({}) and agreed with the native engine.",
                     describe_duration(scenario.duration), counted(native.traffic.sent, "message"));
}

}  // namespace gapsim
