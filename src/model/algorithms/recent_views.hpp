#pragma once

#include <limits>
#include <numeric>

#include "states/algorithm.hpp"

namespace gapsim {

/// A view that outlives the states that it was made from.
class KeptView {
 public:
  [[nodiscard]] bool is(const View& view) const {
    return self_ == view.self && id_ == view.id && std::ranges::equal(neighbours_, view.neighbours);
  }

  void keep(const View& view) {
    id_ = view.id;
    self_ = view.self;
    neighbours_.assign(view.neighbours.begin(), view.neighbours.end());
  }

 private:
  NodeId id_ = std::numeric_limits<NodeId>::max();
  State self_ = 0;
  std::vector<State> neighbours_;
};

/// What is known of each node's last few views. The monitor asks about a view just before the node hears of it,
/// and a neighbour that was absent often comes back as it was.
template <class Answers>
class RecentViews {
 public:
  explicit RecentViews(NodeId n) : size_(std::min(n, most_nodes)) {}

  /// Blank ones if the view is new. They stay where they are until another view is asked about.
  Answers& about(const View& view) {
    nodes_.resize(size_);
    Node& node = nodes_[view.id % size_];
    const State sum = std::accumulate(view.neighbours.begin(), view.neighbours.end(), view.self);
    const auto found =
        std::ranges::find_if(node, [&](const Entry& entry) { return entry.sum == sum && entry.view.is(view); });
    Entry& entry = found != node.end() ? *found : *std::ranges::min_element(node, {}, &Entry::used_at);
    if (found == node.end()) {
      entry.sum = sum;
      entry.view.keep(view);
      entry.answers = {};
    }
    entry.used_at = ++uses_;
    return entry.answers;
  }

 private:
  struct Entry {
    State sum = 0;  ///< Of its states, which tells most views apart without fetching them.
    KeptView view;
    Answers answers;
    std::uint64_t used_at = 0;
  };
  using Node = std::array<Entry, 8>;

  /// In a larger network several nodes share a place.
  static constexpr NodeId most_nodes = 4096;

  NodeId size_;
  std::vector<Node> nodes_;
  std::uint64_t uses_ = 0;
};

}  // namespace gapsim
