#include "check/move_search.hpp"

#include <utility>

#include "system/interrupt.hpp"
#include "text/wording.hpp"

namespace gapsim {

MoveSearch::MoveSearch(const UntimedModel& plain, const SearchOptions& options)
    : model_(plain), options_(&options), states_(model_.words()), successors_(model_.words()) {}

void MoveSearch::add_start(const Configuration& states) {
  add(model_.pack(states).data(), size());
  if (size() % 1024 == 0) check_limits();
}

void MoveSearch::add(const PackedBits* state, std::size_t parent) {
  if (failed_ || !states_.insert(state)) return;
  parents_.push_back(static_cast<std::uint32_t>(parent));
  if (!model_.judge(state).empty()) failed_ = size() - 1;
}

void MoveSearch::check_limits() const {
  constexpr std::size_t most_states = 1U << 31U;
  const std::uint64_t bytes =
      states_.bytes_with(size() / 32) + 2 * size() * sizeof(std::uint32_t) + model_.views().bytes();
  if (bytes > options_->memory_limit || size() > most_states)
    throw Inconclusive("inconclusive: the limit of " + describe_bytes(options_->memory_limit) +
                       " was reached after " + counted(size(), "state") +
                       ", before the first move; --random walks a network of any size");
}

void MoveSearch::expand(std::size_t place, bool with_move) {
  if (place % 256 == 0) {
    throw_if_interrupted();
    check_limits();
    options_->progress(size(), moves_covered());
  }
  model_.list_successors(states_[place], with_move, successors_);
  hashes_.clear();
  for (std::size_t next = 0; next < successors_.size(); ++next)
    states_.prefetch_slot(hashes_.emplace_back(StateSet::hash_of(successors_[next], model_.words())));
  for (const std::uint64_t hash : hashes_) states_.prefetch_state(hash);
  for (std::size_t next = 0; next < successors_.size(); ++next) add(successors_[next], place);
}

/// Whether a move leads from the states at `first` and after it to one that is new.
bool MoveSearch::has_further_move(std::size_t first) {
  for (std::size_t place = size(); place-- > first;) {
    throw_if_interrupted();
    model_.list_successors(states_[place], /*with_move=*/true, successors_);
    for (std::size_t next = 0; next < successors_.size(); ++next) {
      if (!states_.look_up(successors_[next])) return true;
    }
  }
  return false;
}

MoveSearch::Ending MoveSearch::search_layers() {
  for (std::uint64_t moves = 0; layer_ < size(); ++moves) {
    for (std::size_t place = layer_; place < size() && !failed_; ++place) expand(place, /*with_move=*/false);
    if (failed_) break;
    moves_covered_ = moves;
    const std::size_t first = std::exchange(layer_, size());
    if (moves == model_.plain().messaging.moves)
      return has_further_move(first) ? Ending::at_bound : Ending::complete;
    for (std::size_t place = first; place < layer_ && !failed_; ++place) expand(place, /*with_move=*/true);
  }
  return failed_ ? Ending::failed : Ending::complete;
}

MoveSearch::Ending MoveSearch::run() try {
  moves_covered_.reset();
  return search_layers();
} catch (const Inconclusive&) {
  if (!moves_covered_) throw;
  return moves_covered_ == model_.plain().messaging.moves ? Ending::at_bound : Ending::at_limit;
}

}  // namespace gapsim
