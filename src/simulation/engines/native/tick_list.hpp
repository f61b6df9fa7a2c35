#pragma once

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "engines/native/wake_queue.hpp"

namespace gapsim {

/// The ticks of one stretch of time, in order. Nearly every node ticks once in a stretch, so one sort costs
/// less than a queue would, and shows which nodes come next.
class TickList {
 public:
  /// Every node's first tick, and the length of a stretch.
  TickList(std::vector<Time> firsts, Time stretch) : nexts_(std::move(firsts)), stretch_(stretch) {
    for (NodeId node = 0; node < nexts_.size(); ++node) list_.push_back({.node = node});
    list_next();
  }

  /// After the last tick of a stretch comes its end, at which list_next() is due.
  [[nodiscard]] Time next() const { return next_; }
  [[nodiscard]] bool is_at_end() const { return next_ == end_; }

  /// Gives its node.
  NodeId pop() {
    const NodeId node = list_[taken_++].node;
    find_next();
    return node;
  }

  /// The node that ticks so many after the next, or else the last.
  [[nodiscard]] NodeId ahead(std::size_t places) const {
    return list_[std::min(taken_ + places, list_.size() - 1)].node;
  }

  void set_next(NodeId node, Time time) { nexts_[node] = time; }

  /// The node's next tick if that is in this stretch, where the list may lack it. Otherwise `never`.
  [[nodiscard]] Time within_stretch(NodeId node) const { return nexts_[node] < end_ ? nexts_[node] : never; }

  void list_next() {
    // Those that have ticked go behind the rest. They keep nearly the same order, which makes a short list
    // quick to sort.
    std::rotate(list_.begin(), list_.begin() + static_cast<std::ptrdiff_t>(taken_), list_.end());
    for (Tick& tick : list_) tick.time = nexts_[tick.node];
    boost::sort::pdqsort_branchless(list_.begin(), list_.end(),
                                    [](Tick one, Tick other) { return one.time < other.time; });
    end_ = list_.front().time + stretch_;
    taken_ = 0;
    find_next();
  }

 private:
  using Tick = WakeQueue::Wake;

  void find_next() { next_ = taken_ < list_.size() ? node::earlier(list_[taken_].time, end_) : end_; }

  std::vector<Time> nexts_;  ///< By node.
  Time stretch_;
  std::vector<Tick> list_;
  std::size_t taken_ = 0;
  Time next_{};
  Time end_{};
};

}  // namespace gapsim
