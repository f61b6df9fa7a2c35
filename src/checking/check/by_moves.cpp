// The check of the interned model: which searches it takes, and what they show together.
#include <fmt/format.h>

#include <cmath>

#include "check/move_search.hpp"
#include "check/odometer.hpp"

namespace gapsim {

namespace {

using Ending = MoveSearch::Ending;

[[noreturn]] void refuse_size(const Algorithm& algorithm) {
  const double fields = algorithm.n() + 2.0 * algorithm.topology().link_count();
  throw BeyondAnySearch(fmt::format(
      "this {} has up to 1e{:.0f} states with its caches and links, which is beyond any search; use "
      "fewer nodes ({} at most), or walk it with --random",
      ring_or_network(algorithm), fields * std::log10(static_cast<double>(state_count(algorithm, 0)) + 1),
      ViewTable::most_nodes));
}

/// Goes on from the other legitimate configurations. If they lead too far, the answer is for the usual start.
Ending search_other_starts(const Algorithm& algorithm, MoveSearch& search, MessagePassingResult& result) try {
  const std::uint64_t others =
      for_each_other_start(algorithm, [&](const Configuration& states) { search.add_start(states); });
  const Ending ending = search.run();
  if (ending == Ending::at_limit) return ending;
  result.starts += others;
  result.has_every_start = true;
  return ending;
} catch (const Inconclusive&) {
  return Ending::at_limit;
}

MessagePassingResult search_by_moves(const Algorithm& algorithm, const Messaging& messaging,
                                     const SearchOptions& options) {
  MoveSearch search({&algorithm, messaging}, options);
  search.add_start(legitimate_configuration(algorithm));
  Ending ending = search.run();
  MessagePassingResult result{.states = search.size(), .stored = search.size(), .search = Search::by_moves};
  result.recurs.resize(algorithm.declared().recurs.size());
  if (ending == Ending::failed) result.moves_covered = messaging.moves;
  if (ending == Ending::at_bound || ending == Ending::at_limit) result.moves_covered = search.moves_covered();
  if (ending == Ending::complete && !messaging.moves && can_list_configurations(algorithm))
    ending = search_other_starts(algorithm, search, result);

  result.is_cut_short = ending == Ending::at_limit;
  result.states_from_all = search.size();
  result.min_holders = search.model().holders_seen().min;
  result.max_holders = search.model().holders_seen().max;
  result.has_choice = search.model().views().has_choice();
  if (ending == Ending::failed) result.counterexample = search.counterexample();
  if (ending == Ending::failed && result.counterexample->failure == no_progress)
    result.progress = result.starvation_free = false;
  if (ending == Ending::complete && search.model().asks_liveness()) search.decide_liveness(result);
  return result;
}

/// Freezing, starvation and `recurs` are asked of the runs with no fault, wherever that search ends.
void ask_without_faults(const Algorithm& algorithm, const Messaging& messaging, SearchOptions options,
                        MessagePassingResult& result) {
  // If the runs with faults had no end, these seldom have one, so they get only a moment.
  constexpr std::uint64_t memory_for_a_try = std::uint64_t{16} << 20U;
  const bool must_end = !result.moves_covered && !messaging.moves;
  if (result.moves_covered) options.memory_limit = std::min(options.memory_limit, memory_for_a_try);
  options.progress = SearchOptions().progress;
  const std::optional<MessagePassingResult> found =
      check_if_possible(algorithm, messaging.without_faults(), options);
  const MessagePassingResult calm =
      found.value_or(MessagePassingResult{.is_cut_short = true, .recurs = result.recurs});
  result.is_cut_short |= must_end && calm.is_cut_short;
  // Any other failure is beyond the moves that were asked for.
  if (calm.counterexample && messaging.moves && !calm.counterexample->is_of_liveness()) return;
  result.progress = calm.progress;
  result.starvation_free = calm.starvation_free;
  result.recurs = calm.recurs;
  result.counterexample = calm.counterexample;
  if (!calm.counterexample) return;
  result.is_cut_short = false;
  result.counterexample->is_shortest = false;
}

}  // namespace

MessagePassingResult check_by_moves(const Algorithm& algorithm, const Messaging& messaging,
                                    const SearchOptions& options) {
  if (algorithm.n() > ViewTable::most_nodes) refuse_size(algorithm);
  MessagePassingResult result = search_by_moves(algorithm, messaging, options);
  if (!result.fails() && messaging.has_faults() && has_liveness(algorithm))
    ask_without_faults(algorithm, messaging, options, result);
  return result;
}

}  // namespace gapsim
