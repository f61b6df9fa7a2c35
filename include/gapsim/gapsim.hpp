// gapsim as a library. It prints nothing and starts no process. Any number of threads may use it at once, on
// one Scenario too. What your own functions throw passes through it.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "gapsim/algorithm.hpp"

#pragma GCC visibility push(default)
namespace gapsim::api {

using Time = std::chrono::nanoseconds;

/// A scenario or an algorithm is at fault. The message has a line for each problem.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A check reached its memory limit, so it says nothing either way.
class Inconclusive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A checked scenario. It never changes, even if the files that it names do, and is cheap to copy.
class Scenario {
 public:
  /// With every other key at its default. `algorithm` is a built-in name or a .lua file.
  Scenario(std::string_view algorithm, std::uint32_t nodes, Time duration);
  Scenario(Algorithm algorithm, std::uint32_t nodes, Time duration);

  static Scenario load(const std::filesystem::path& file);
  static Scenario parse(std::string_view json);

  /// A copy with one key set, as by `--set KEY=VALUE`: the value is JSON, or else text.
  [[nodiscard]] Scenario with(std::string_view key, std::string_view value) const;
  [[nodiscard]] Scenario with(Algorithm algorithm) const;

  /// With its defaults filled in.
  [[nodiscard]] std::string json() const;

 private:
  friend struct Inside;
  struct Data;
  explicit Scenario(std::shared_ptr<const Data> data);

  std::shared_ptr<const Data> data_;
};

/// A node's state or one of its caches has changed, or a fault has touched it.
struct Change {
  Time time{};
  View view;                        ///< After the change.
  std::vector<std::string> tokens;  ///< Those that it then holds.
  std::optional<unsigned> rule;     ///< If it moved; rules are numbered from 1.
};

/// A maximal interval in which some zone has no holder, as in gaps.csv. One in which a node is not safe has the
/// cause `unsafe`.
struct Gap {
  Time from{};
  Time to{};
  std::optional<std::uint32_t> last_holder;
  std::optional<std::uint32_t> next_holder;
  std::string cause;
  std::vector<std::string>
      zones{};  ///< If the scenario has zones, those that had no holder in some part of it.
};

/// Each is called on the thread that runs, in the order of time. A gap is told of when it ends.
struct Observer {
  std::function<void(const Change&)> on_change{};
  std::function<void(const Gap&)> on_gap{};
  std::function<void(const Gap&)> on_waking{};  ///< An interval with holders of which none sees yet.
};

enum class Verdict { held, violated, not_stabilized, stalled, recovered };

/// A row of zones.csv.
struct Zone {
  std::string name;
  Time gap_time{};
  Time blind_time{};
  Time longest_blind{};
};

/// The main keys of summary.json, with exact times.
struct Summary {
  Verdict verdict = Verdict::held;
  std::optional<Time> stabilized_at;
  std::uint64_t gap_count = 0;
  Time gap_time{};
  Time longest_gap{};
  std::vector<Time> holder_time;  ///< With 0, 1, 2, ... holders.
  std::uint64_t moves = 0;
  std::uint64_t messages_sent = 0;
  std::uint64_t messages_lost = 0;
  std::string fingerprint;
  std::string json;               ///< All of summary.json.
  Time unsafe_time{};             ///< If the algorithm has `safe`.
  Time blind_time{};              ///< In gaps, and while holders woke up.
  std::optional<bool> correct{};  ///< If the algorithm has that, and the run ends stabilized.
  std::map<std::string, double> measures{};
  std::vector<Zone> zones{};  ///< If the scenario has any.
};

/// On the native engine, so a scenario with a platform or of the state-reading model is BadInput.
Summary run(const Scenario& scenario, const Observer& observer = {});

enum class Model { message_passing, state_reading, read_write };
enum class Daemon { central, distributed, synchronous, locally_central };

enum class Order { fifo, any, newest };

enum class Timeouts { none, accurate, any };
enum class Restart { never, kept, blank };

struct CheckOptions {
  Model model = Model::message_passing;
  bool with_hold = false;                     ///< For message passing.
  Daemon daemon = Daemon::distributed;        ///< For state reading.
  std::optional<std::uint64_t> max_memory{};  ///< In bytes; by default as for `gapsim check`.
  bool any_start = false;                     ///< These three are for message passing,
  unsigned capacity = 1;
  Order order = Order::fifo;
  unsigned faults = 0;  ///< and these two for state reading.
  bool fair = false;

  // The rest is for message passing, and means what the flags of `gapsim check` do.
  std::optional<Timeouts> timeouts{};  ///< By default `any` if the algorithm or the scenario has time-outs.
  unsigned crashes = 0;
  Restart restart = Restart::blank;
  std::optional<std::uint64_t> moves{};
  bool random = false;
  std::optional<std::uint64_t> walks{};  ///< These two are for `random`.
  std::uint64_t seed = 1;
};

struct CheckResult {
  bool holds = false;
  std::uint64_t states = 0;                       ///< For state reading, the configurations.
  std::optional<std::uint64_t> worst_case_steps;  ///< For state reading, if it converges.
  std::optional<Scenario> counterexample;         ///< For message passing, if it fails.
  std::string text;                               ///< As `gapsim check` prints it,
  std::string json;                               ///< and with --json.
  std::optional<double> worst_expected_steps{};   ///< With coins.
  std::optional<bool> progress{};                 ///< For message passing from the legitimate configurations.
  std::optional<bool> probability_one{};  ///< These two from any start. Nothing if the question was too large.
  std::optional<bool> convergence{};
  std::optional<bool> starvation_free{};  ///< With caches: each node can move, and get a token, again.
  bool undecided = false;  ///< Nothing failed, but a question was left open. It then does not hold either.
  std::optional<std::uint64_t> worst_case_moves{};  ///< For state reading, if they have a bound.
  std::optional<std::uint64_t> worst_case_rounds{};
  std::optional<bool> holds_once_settled{};  ///< From any start, and for read/write atomicity.
  std::string network{};                     ///< The one that the answer is for, in words.

  /// For each counter that grows, what the starts were below: the least such size, if the nodes differ.
  std::map<std::string, std::uint64_t> starts_below{};

  /// For message passing, if the answer is only for runs of at most so many moves.
  std::optional<std::uint64_t> moves_covered{};
  std::uint64_t walks = 0;  ///< These two with `random`.
  std::uint64_t events = 0;
  std::map<std::string, bool> recurs{};  ///< By name, for the conditions that were decided.
};

/// Explores every behaviour of the scenario's algorithm and network, on the calling thread.
CheckResult check(const Scenario& scenario, const CheckOptions& options = {});

}  // namespace gapsim::api
#pragma GCC visibility pop
