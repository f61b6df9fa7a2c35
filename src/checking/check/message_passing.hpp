#pragma once

#include "check/starving.hpp"
#include "check/untimed_model.hpp"
#include "system/interrupt.hpp"
#include "system/limits.hpp"

namespace gapsim {

/// The failures that are no Violation.
inline constexpr std::string_view no_progress = "no progress";
inline constexpr std::string_view starvation = "starvation";
inline constexpr std::string_view no_recurrence = "no recurrence";
inline constexpr std::string_view no_convergence = "no convergence";

/// Whether it promises that anything happens infinitely often.
inline bool has_liveness(const Algorithm& algorithm) {
  return algorithm.declared().must_move() || !algorithm.declared().recurs.empty();
}

/// A run to a failure. It loses no message: one less sent does as well.
struct Counterexample {
  std::string_view failure;
  std::vector<Event> events;
  std::optional<Snapshot> start;     ///< Unless it is the usual one.
  std::size_t loop = 0;              ///< If so many events lead back to the start. The rest go round again.
  std::optional<Starving> starving;  ///< If that is the failure.
  bool is_shortest = true;

  [[nodiscard]] bool is_of_liveness() const { return starving || failure == no_progress; }
};

/// An event of a counterexample as it comes about.
struct Scene {
  Event event;
  State message = 0;       ///< That is sent or delivered.
  bool overtaken = false;  ///< A later one was delivered first.
  Rule rule = 0;           ///< That ran, if any did.
  Snapshot after;
};

/// Of a loop, one round.
std::vector<Scene> replay(const UntimedModel& model, const Counterexample& run);

enum class Search : std::uint8_t { packed, by_moves, random };
inline constexpr std::array<std::string_view, 3> search_names{"packed", "by moves", "random"};

/// After a failure the counts are of the states that were reached by then.
struct MessagePassingResult {
  std::uint64_t states = 0;  ///< From the usual start.
  std::uint64_t stored = 0;  ///< The packed states that stand for them.
  NodeId min_holders = 0;
  NodeId max_holders = 0;
  std::optional<Counterexample> counterexample;
  bool has_choice = false;       ///< Several rules of one node can be enabled at once.
  std::optional<bool> progress;  ///< Nothing for a silent algorithm, or if another failure ended the search.
  std::optional<bool> starvation_free;  ///< The same. True says only that each node can be served again.
  std::uint64_t starts = 1;             ///< How many it covered,
  std::uint64_t states_from_all = 0;    ///< and what they lead to.
  bool has_every_start = false;  ///< Otherwise it failed from the usual one, or they were too many to list.
  Search search = Search::packed;
  std::optional<std::uint64_t> moves_covered{};  ///< The answer is only for runs of at most so many moves.
  bool is_cut_short = false;                     ///< Nothing failed, but it covered less than was asked.
  std::vector<std::optional<bool>> recurs{};     ///< For each condition, as `starvation_free`.
  std::uint64_t walks = 0;                       ///< Up to the first that failed,
  std::uint64_t events = 0;                      ///< and in all of those.

  [[nodiscard]] bool fails() const { return counterexample.has_value(); }
  [[nodiscard]] bool holds() const { return !fails() && !is_cut_short; }
};

/// Explores every interleaving of events, from the usual start and then from every other legitimate
/// configuration. With a bound on moves it takes the usual start alone. At the memory limit a search by moves
/// says how far it came, and the packed one throws Inconclusive.
MessagePassingResult check_message_passing(const Algorithm& algorithm, const Messaging& messaging,
                                           const SearchOptions& options = {});

/// The same, or nothing if it is too large.
std::optional<MessagePassingResult> check_if_possible(const Algorithm& algorithm, const Messaging& messaging,
                                                      const SearchOptions& options);

/// Whether that leaves the question to check_by_moves(), since the packed model cannot take it.
bool goes_by_moves(const Algorithm& algorithm, const Messaging& messaging);
MessagePassingResult check_by_moves(const Algorithm& algorithm, const Messaging& messaging,
                                    const SearchOptions& options);

/// Walks from the usual start, up to the first walk that fails. The threads do not change the result.
MessagePassingResult walk_at_random(const Algorithm& algorithm, const Messaging& messaging, std::uint64_t walks,
                                    Seed seed, unsigned threads, const OnProgress& progress);

/// In steps, of which most are an event or two.
std::uint64_t mean_walk_length(const Algorithm& algorithm);

/// For a network of few nodes, each of which has a bit for whether it holds a token.
inline void set_holders(Counts& counts, const Property& property, unsigned holders, unsigned true_holders) {
  const auto among = [](unsigned nodes) { return [nodes](NodeId node) { return (nodes >> node & 1U) != 0; }; };
  counts.zones = property.of_zones(among(holders), among(~0U));
  counts.truly_unheld_zones = property.of_zones(among(true_holders), among(~0U)).unheld;
  for (; holders != 0; holders &= holders - 1) ++counts.holders;
  for (; true_holders != 0; true_holders &= true_holders - 1) ++counts.true_holders;
}

/// An answer is missing if its question was too large.
struct EveryStartResult {
  double states = 0;
  std::optional<bool> probability_one;  ///< A good state can be reached from every state. Only with links.
  std::optional<bool> convergence;      ///< Every run in which each link delivers infinitely often reaches one.
  std::optional<Counterexample> counterexample;  ///< A loop if there is one, or else what fails once settled.
  bool has_choice = false;
  std::optional<MessagePassingResult> once_settled;  ///< The check from the legitimate configurations.

  [[nodiscard]] bool fails() const {
    return probability_one == false || convergence == false || (once_settled && once_settled->fails());
  }
  [[nodiscard]] bool holds() const { return !fails() && convergence && once_settled; }
};

/// A state is good if it can be reached from a legitimate configuration with current caches and empty links.
/// Throws Inconclusive if no question can be answered.
EveryStartResult check_every_start(const Algorithm& algorithm, const Messaging& messaging,
                                   const SearchOptions& options = {});

/// Read/write atomicity: in one step a node copies a neighbour's state into its cache, or runs a rule on its
/// caches. In a counterexample, a read is a send and its delivery.
EveryStartResult check_read_write(const Algorithm& algorithm, const SearchOptions& options = {});

}  // namespace gapsim
