#pragma once

#include <atomic>

#include "environment/clock.hpp"
#include "environment/conditions.hpp"
#include "environment/queue.hpp"
#include "random/philox/batch.hpp"
#include "system/large_array.hpp"

namespace gapsim {

/// When links are out.
class Outages {
 public:
  /// Stands for the edges that a tour leaves out. A radio's frames cross them, and only a jam cuts them.
  static constexpr LinkId off_tour = std::numeric_limits<LinkId>::max();

  Outages(std::span<const FaultLaw> faults, Seed seed, Time end);

  [[nodiscard]] bool has(LinkId link) const { return links_.contains(link); }

  /// Whether the link is out at any moment of [from, to). For one link, `from` must not run backwards.
  bool meet(LinkId link, Time from, Time to);

  /// The beginning of the first outage that meet() has not found to be over. The link must have some.
  [[nodiscard]] Time next(LinkId link) const { return links_.at(link).front().at(); }

 private:
  /// For each link, a heap of its faults with the one that next begins on top.
  std::map<LinkId, std::vector<Occurrences>> links_;
};

/// What the nodes cannot control: when links are out, and each message's delay and fate.
/// Messages are drawn a batch ahead.
class Environment {
 public:
  /// `watcher`, if there is one, is told of every message.
  explicit Environment(const TimedScenario& scenario, std::span<const FaultLaw> faults = {},
                       MessageSink* watcher = nullptr, philox::Vectors vectors = philox::widest_vectors());

  [[nodiscard]] const TimedScenario& scenario() const { return *scenario_; }
  [[nodiscard]] MessageSink* watcher() const { return watcher_; }

  /// A link's messages from `first` on, as many as a batch holds. They follow on from its batch before.
  std::span<const Draw> draw_batch(LinkId link, std::uint64_t first);

  /// For a link whose law depends on time.
  [[nodiscard]] Conditions& conditions(LinkId link) { return conditions_[link]; }

  /// For a link that holds several messages.
  [[nodiscard]] Queue& queue(LinkId link) { return queues_[link]; }

  [[nodiscard]] bool has_outages(LinkId link) const { return outages_.has(link); }
  [[nodiscard]] Time next_outage(LinkId link) const { return outages_.next(link); }

  /// Loses the message if its link is out at any moment from its entering up to its arrival.
  void apply_outages(LinkId link, Message& message);

  /// Counts of duplicates, corruptions, and losses to faults.
  [[nodiscard]] const Traffic& totals() const { return totals_; }

  /// Adds one to a total, from any thread.
  void count(std::uint64_t Traffic::*total) {
    std::atomic_ref(totals_.*total).fetch_add(1, std::memory_order_relaxed);
  }

  void count_copy(LinkId link);

  /// For a message that has left a queue. The delays in one overlap, so their sum may be too long for a Time.
  void count_crossing(const Message& message) {
    totals_.crossing_ns += static_cast<std::uint64_t>((message.due - message.entered).count());
  }

  /// Kept only for a scenario with a device, whose batteries need them.
  struct Mishaps {
    std::uint64_t copies = 0;
    std::uint64_t cut_off = 0;  ///< Lost to outages.
  };
  [[nodiscard]] const Mishaps& mishaps(LinkId link) const { return mishaps_[link]; }

 private:
  const TimedScenario* scenario_;
  MessageSink* watcher_;
  philox::Vectors vectors_;
  std::size_t batch_;
  LargeArray<Draw> draws_;
  std::vector<Conditions> conditions_;  ///< Empty unless some link needs them.
  std::vector<Queue> queues_;           ///< The same.
  Outages outages_;
  Traffic totals_;
  std::vector<Mishaps> mishaps_;
};

}  // namespace gapsim
