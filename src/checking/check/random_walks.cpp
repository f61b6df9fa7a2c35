#include <atomic>

#include "check/walker.hpp"
#include "states/states.hpp"
#include "system/parallel.hpp"

namespace gapsim {

namespace {

struct WalkEnding {
  std::uint64_t events = 0;
  HolderBounds holders;
};

/// What one thread walks with.
class Lane {
 public:
  /// `own` is a copy of the algorithm, or null if it can use the model's.
  Lane(const UntimedModel& model, std::shared_ptr<const Algorithm> own)
      : own_(std::move(own)),
        model_{own_ ? own_.get() : model.algorithm, model.messaging},
        start_(model_,
               calm_snapshot(model_.algorithm->topology(), legitimate_configuration(*model_.algorithm))) {}

  /// Nothing if it fails. An error in the algorithm counts as that, so that the earliest walk raises it.
  [[nodiscard]] std::optional<WalkEnding> walk(Seed seed, std::uint64_t number) const try {
    StateTable* table = model_.algorithm->table();
    const StateTable::Roots none_but_the_start(table, [](const StateTable::Mark& /*mark*/) {});
    if (table != nullptr) table->collect_if_crowded();
    Walker walker(model_, start_, seed, number);
    if (walker.walk()) return std::nullopt;
    return WalkEnding{walker.events(), walker.holders_seen()};
  } catch (const BadInput&) {
    return std::nullopt;
  }

  /// Takes a walk that failed once more, and gives how many events it had.
  std::uint64_t explain(Seed seed, std::uint64_t number, MessagePassingResult& result) const {
    std::vector<Event> events;
    Walker(model_, start_, seed, number, &events).walk();
    result.counterexample = shrink(model_, start_.now(), events);
    return events.size();
  }

  [[nodiscard]] NodeId first_holders() const { return start_.holders(); }

 private:
  std::shared_ptr<const Algorithm> own_;
  UntimedModel model_;
  JudgedRun start_;
};

void lower_to(std::atomic<std::uint64_t>& least, std::uint64_t value) {
  for (std::uint64_t known = least; value < known && !least.compare_exchange_weak(known, value);) {
  }
}

}  // namespace

std::uint64_t mean_walk_length(const Algorithm& algorithm) { return Walker::mean_length(algorithm.topology()); }

MessagePassingResult walk_at_random(const Algorithm& algorithm, const Messaging& messaging, std::uint64_t walks,
                                    Seed seed, unsigned threads, const OnProgress& progress) {
  std::vector<Lane> lanes;
  while (lanes.size() < std::min<std::uint64_t>(threads, walks))
    lanes.emplace_back(UntimedModel{&algorithm, messaging},
                       !lanes.empty() && algorithm.remembers() ? algorithm.copy() : nullptr);
  MessagePassingResult result{.min_holders = lanes.front().first_holders(),
                              .max_holders = lanes.front().first_holders(),
                              .search = Search::random,
                              .moves_covered = 0,
                              .is_cut_short = true};
  result.recurs.resize(algorithm.declared().recurs.size());

  // Only the walks before the first that fails are counted, so the number of threads does not show.
  constexpr std::uint64_t batch = 1U << 14U;
  std::atomic<std::uint64_t> first_failure = walks;
  std::vector<WalkEnding> endings(batch);
  while (result.walks < first_failure) {
    std::atomic<std::uint64_t> next = result.walks;
    const auto end = [&] { return std::min<std::uint64_t>(result.walks + batch, first_failure); };
    in_parallel(lanes.size(), [&](std::size_t lane) {
      for (std::uint64_t number = next++; number < end(); number = next++) {
        const std::optional<WalkEnding> ending = lanes[lane].walk(seed, number);
        ending ? void(endings[number % batch] = *ending) : lower_to(first_failure, number);
        if (lane == 0) progress(static_cast<double>(number) / static_cast<double>(walks));
      }
    });
    for (const auto& [events, holders] : std::span(endings).first(end() - result.walks)) {
      result.events += events;
      result.min_holders = std::min(result.min_holders, holders.min);
      result.max_holders = std::max(result.max_holders, holders.max);
    }
    result.walks = end();
  }
  if (first_failure == walks) return result;
  result.events += lanes.front().explain(seed, result.walks++, result);
  result.is_cut_short = false;
  result.moves_covered = messaging.moves;
  if (result.counterexample->failure == no_progress) result.progress = result.starvation_free = false;
  return result;
}

}  // namespace gapsim
