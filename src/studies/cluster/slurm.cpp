#include "cluster/slurm.hpp"

#include <fmt/format.h>

#include <thread>

#include "cluster/slurm_queue.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

using namespace std::chrono_literals;

/// With pauses that grow to 30 s, the first is over half an hour.
constexpr int tries_while_waiting = 100;
constexpr int tries_otherwise = 4;

class JobArray {
 public:
  JobArray(Store& store, const SlurmOptions& options)
      : store_(&store),
        options_(&options),
        shards_(absolute(store.folder()) / "shards"),
        queue_(shards_, "gapsim-" + digest(canonical(store.folder()).string()), options.for_sbatch) {}

  void run() {
    if (const std::size_t queued = tasks_left(tries_otherwise); queued > 0) {
      options_->tell(fmt::format("Waiting for {} submitted earlier.", counted(queued, "task")));
      wait(queued);
    }
    collect();
    std::set<std::uint64_t> tasks;
    for (const std::uint64_t run : store_->missing())
      tasks.insert(store_->plan().piece_of(run) % options_->tasks + 1);
    if (!tasks.empty()) {
      submit(tasks);
      wait(tasks.size());
      collect();
      name_those_that_never_began(tasks);
    }
    if (store_->missing().empty()) remove_all(shards_);
  }

 private:
  [[nodiscard]] Path file_of(std::uint64_t task, std::string_view ending) const {
    return shards_ / fmt::format("{}{}", task, ending);
  }

  /// Asks less often as time goes by, to spare a busy controller.
  void pause() {
    for (auto slept = 0ms; slept < pause_; slept += 100ms) {
      options_->progress(done_);
      std::this_thread::sleep_for(100ms);
    }
    pause_ = std::min(pause_ * 11 / 10, 30'000ms);
  }

  /// Whether some task that was submitted has yet to unlock its folder.
  [[nodiscard]] bool some_task_is_unaccounted_for() const {
    const auto is_open = [](const auto& entry) { return FolderLock::is_claimed(entry.path()); };
    return exists(shards_) && std::ranges::any_of(std::filesystem::directory_iterator(shards_), is_open);
  }

  /// An empty queue is believed at once only if the tasks themselves agree. One that was killed never will.
  std::size_t tasks_left(int tries) {
    for (int failures = 0, empty = 0;; pause()) {
      const auto [tasks, failure] = queue_.ask();
      if (failure.empty() && (tasks > 0 || ++empty == tries_otherwise || !some_task_is_unaccounted_for()))
        return tasks;
      if (failure.empty()) continue;
      if (++failures == tries)
        throw CouldNotFinish(fmt::format(
            "squeue failed: {}. Submitted tasks go on, and the same command finds them again", failure));
      if (failures == 1) options_->tell(fmt::format("squeue failed: {}. Asking again.", printable(failure)));
    }
  }

  /// Slurm starts a task in /tmp if it cannot enter the folder, so the task makes sure. It becomes gapsim, so
  /// that a signal to the batch shell reaches the sweep.
  [[nodiscard]] std::string task_script() const {
    std::string command = shell_word(own_program().string());
    for (const std::string& word : options_->for_gapsim) command += " " + shell_word(word);
    return fmt::format(R"(#!/bin/sh
task=$SLURM_ARRAY_TASK_ID
cd {} || exit 3
exec {} ../scenario.json --shard "$task/{}" --out "$task" --no-plot \
  --jobs "${{SLURM_CPUS_ON_NODE:-${{SLURM_CPUS_PER_TASK:-1}}}}" > "$task.log" 2>&1
)",
                       shell_word(shards_.string()), command, options_->tasks);
  }

  void submit(const std::set<std::uint64_t>& tasks) {
    for (const std::uint64_t task : tasks) {
      SweepFolder(file_of(task, ""), store_->plan(), /*force=*/true)
          .store()
          .absorb(*store_, {task, options_->tasks});
      remove(file_of(task, ".log"));
      FolderLock::reserve(file_of(task, ""));
    }
    write_file(shards_ / "task.sh", task_script());
    const ProgramResult result = queue_.submit(tasks, "shards/task.sh");
    if (result.exit.succeeded())
      return options_->tell(
          fmt::format("Submitted {} as job {}.", counted(tasks.size(), "task"), result.output));
    // The controller may have taken the job, and only its answer been lost.
    if (result.exit.errors.find("timed out") != std::string::npos && tasks_left(tries_otherwise) > 0)
      return options_->tell(
          fmt::format("Submitted {}, though sbatch timed out.", counted(tasks.size(), "task")));
    for (const std::uint64_t task : tasks) FolderLock::forget(file_of(task, ""));
    throw CouldNotFinish("Slurm refused the job: " + result.exit.cause());
  }

  void wait(std::size_t tasks) {
    try {
      for (std::size_t left = tasks; left > 0; left = tasks_left(tries_while_waiting)) {
        done_ = 1 - static_cast<double>(std::min(left, tasks)) / static_cast<double>(tasks);
        pause();
      }
    } catch (const Interrupted&) {
      options_->tell(fmt::format(
          "The tasks go on. The same command waits for them; `scancel --name={}` ends them.", queue_.name()));
      throw;
    }
  }

  /// No task is running, so a lock that one has left is void.
  void collect() {
    if (!exists(shards_)) return;
    for (const auto& entry : std::filesystem::directory_iterator(shards_)) {
      if (!exists(entry.path() / "sweep.db")) continue;
      FolderLock::forget(entry.path());
      store_->absorb(Store(entry.path(), Store::Access::write));
    }
  }

  void name_those_that_never_began(std::set<std::uint64_t> tasks) const {
    std::erase_if(tasks, [&](std::uint64_t task) { return exists(file_of(task, ".log")); });
    if (tasks.empty()) return;
    options_->tell(
        fmt::format("{} left no log, such as task {}. Either its node cannot enter and write to {}, or it was "
                    "cancelled before it began; `sacct --name={}` tells which.",
                    counted(tasks.size(), "task"), *tasks.begin(), printable(shards_.string()), queue_.name()));
  }

  Store* store_;
  const SlurmOptions* options_;
  Path shards_;
  SlurmQueue queue_;
  std::chrono::milliseconds pause_ = 500ms;
  double done_ = 0;
};

}  // namespace

void run_on_slurm(Store& store, const SlurmOptions& options) { JobArray(store, options).run(); }

}  // namespace gapsim
