#pragma once

#include "monitor/findings.hpp"

namespace gapsim {

/// A row of a timeline. It shows some nodes, or else heads the rows of a group.
struct Lane {
  std::vector<NodeId> nodes{};
  std::string heading{};
  std::vector<ZoneId> zones{};  ///< Those whose blind intervals a heading shows.
};

/// The rows of a timeline, from the top down.
class Lanes {
 public:
  Lanes() = default;

  /// The nodes in their order, sharing lanes if they are more than `most`.
  Lanes(std::span<const NodeId> nodes, std::size_t most);

  /// A group for each zone, so a node may have several lanes. Of many zones, only the blindest have their own.
  Lanes(const TimedScenario& scenario, std::span<const ZoneTimes> times);

  [[nodiscard]] std::size_t size() const { return lanes_.size(); }
  [[nodiscard]] const Lane& operator[](std::size_t lane) const { return lanes_[lane]; }
  [[nodiscard]] auto begin() const { return lanes_.begin(); }
  [[nodiscard]] auto end() const { return lanes_.end(); }

  [[nodiscard]] bool are_grouped() const { return !heading_of_.empty(); }
  [[nodiscard]] std::size_t heading_of(ZoneId zone) const { return heading_of_[zone]; }

  /// The last lane under a heading.
  [[nodiscard]] std::size_t last_under(std::size_t heading) const;

  void for_each_of(NodeId node, const auto& visit) const {
    auto place = std::ranges::lower_bound(places_, node, {}, &Place::first);
    for (; place != places_.end() && place->first == node; ++place) visit(place->second);
  }

 private:
  using Place = std::pair<NodeId, std::size_t>;

  void add_nodes(std::span<const NodeId> nodes, std::size_t most);

  std::vector<Lane> lanes_;
  std::vector<Place> places_;  ///< Each node with each of its lanes, in order.
  std::vector<std::size_t> heading_of_;
};

}  // namespace gapsim
