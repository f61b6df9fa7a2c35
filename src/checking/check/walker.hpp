#pragma once

#include <random>

#include "check/judged_run.hpp"

namespace gapsim {

/// One random walk through the message-passing model. It is a function of its seed and its number.
///
/// One fixed mix of events makes most orders of them all but impossible, so each walk draws its own (which is
/// known as swarm testing): how often caches expire, which nodes and links are slow, how often an old message
/// stays under way, and whether all but a few nodes stand still.
class Walker {
 public:
  /// With a record, the events are added to that.
  Walker(const UntimedModel& model, const JudgedRun& start, Seed seed, std::uint64_t number,
         std::vector<Event>* record = nullptr);

  /// How many steps walks try on this network, on average.
  static std::uint64_t mean_length(const Topology& topology);

  /// True if it ends in a failure.
  bool walk();

  [[nodiscard]] std::uint64_t events() const { return events_; }
  [[nodiscard]] HolderBounds holders_seen() const { return holders_seen_; }

 private:
  /// Each of these things happens at one chance in so many.
  struct Odds {
    std::uint64_t crash = 1;
    std::uint64_t restart = 1;
    std::uint64_t expiry = 1;
    std::uint64_t old_message = 1;  ///< That a link keeps a state which its sender leaves.
    std::uint64_t replacement = 1;  ///< That this takes the place of an older one.
    std::uint64_t slow_step = 1;    ///< That a slow node or link takes its turn.
    std::uint64_t release = 1;      ///< That a hold ends while other nodes are busy.
  };

  std::uint64_t below(std::uint64_t bound) { return uniform_below(bound, random_()); }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  std::uint64_t power_of_two(unsigned least, unsigned most) {
    return 1ULL << (least + below(most - least + 1));
  }
  template <class Item>
  Item any_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  void choose_nodes();
  std::vector<bool> choose_slow(std::size_t count);

  /// False if nothing more can happen.
  bool step();
  void advance(std::size_t place);
  [[nodiscard]] bool has_news(NodeId id, Port port) const;
  void hear(NodeId id, Port port);
  void leave_messages(NodeId id);
  std::size_t send(LinkId link);
  NodeId aim();
  void expire();
  void crash();
  void stall(LinkId link);
  void act(Event event);
  void take(Event event);
  void rouse(NodeId id);

  UntimedModel model_;
  const Topology* topology_;
  JudgedRun run_;
  std::mt19937_64 random_;
  std::vector<Event>* record_;
  std::uint64_t length_;
  std::uint64_t steps_ = 0;
  std::uint64_t longest_stall_ = 1;
  Odds odds_;
  std::vector<NodeId> nodes_;  ///< Those that take part.
  std::vector<bool> takes_part_;
  std::vector<bool> is_slow_node_;
  std::vector<bool> is_slow_link_;
  std::vector<std::uint64_t> stalled_until_;  ///< By link, as a step.
  std::vector<NodeId> busy_;                  ///< All that have something to do, and some that no longer have.
  std::vector<bool> is_listed_;
  std::vector<Port> ports_;  ///< Kept only to save allocating it.
  NodeId last_mover_ = 0;
  NodeId last_holder_ = 0;
  std::size_t messages_ = 0;
  std::uint64_t events_ = 0;
  HolderBounds holders_seen_;
  bool is_over_ = false;
};

}  // namespace gapsim
