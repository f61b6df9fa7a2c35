#pragma once

#include <random>

#include "states/algorithm.hpp"

namespace gapsim::test {

/// Nodes without a clock, from the legitimate start. Any cache may at any time expire, or show any state that
/// its neighbour ever had.
class HostileNetwork {
 public:
  /// Both must outlive this.
  HostileNetwork(const Algorithm& algorithm, std::mt19937_64& dice) : algorithm_(&algorithm), dice_(&dice) {
    const Topology& topology = algorithm.topology();
    for (NodeId id = 0; id < topology.size(); ++id) pasts_.push_back({algorithm.legitimate_start(id)});
    for (LinkId link = 0; link < topology.port_count(); ++link)
      caches_.push_back(state(topology.receiver(link)));
  }

  [[nodiscard]] State state(NodeId id) const { return pasts_[id].back(); }
  [[nodiscard]] bool holds_token(NodeId id) const { return algorithm_->evaluate(view_of(id)).tokens != 0; }

  /// The state that its rule would give it, if it has one to run.
  [[nodiscard]] std::optional<State> next_state(NodeId id) const {
    const RuleSet enabled = algorithm_->evaluate(view_of(id)).enabled;
    if (enabled == 0) return std::nullopt;
    return algorithm_->apply(lowest(enabled), view_of(id));
  }

  void set_state(NodeId id, State state) { pasts_[id].push_back(state); }

  /// The link's sender has this cache of its receiver.
  void set_cache(LinkId link, State state) { caches_[link] = state; }

  /// Gives that cache's link.
  LinkId disturb_a_cache() {
    std::mt19937_64& dice = *dice_;
    const auto link = static_cast<LinkId>(dice() % caches_.size());
    const Configuration& past = pasts_[algorithm_->topology().receiver(link)];
    const std::uint64_t luck = dice() % 20;
    caches_[link] = luck == 0 ? absent : luck < 4 ? past[dice() % past.size()] : past.back();
    return link;
  }

 private:
  [[nodiscard]] View view_of(NodeId id) const {
    const Topology& topology = algorithm_->topology();
    return {id, state(id), {&caches_[topology.link_from(id, 0)], topology.degree(id)}};
  }

  const Algorithm* algorithm_;
  std::mt19937_64* dice_;
  std::vector<Configuration> pasts_;
  std::vector<State> caches_;
};

}  // namespace gapsim::test
