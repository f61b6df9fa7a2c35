#pragma once

#include "links/channel.hpp"
#include "transform/plain_links.hpp"

namespace gapsim {

/// A radio's links, which *rest* while their frames only repeat what their receivers know. The frames still
/// take their turns on the air and meet their fates, but a link and its receiver hear of them only when it is
/// next asked for. No link rests on a tour, so each has the number of its path.
class RestingLinks final : public PlainLinks {
 public:
  RestingLinks(Environment& environment, Nodes& nodes);

  void set_channel(const Channel& channel) { channel_ = &channel; }

  [[nodiscard]] bool rests(LinkId id) const { return rests_[id].lasts; }
  [[nodiscard]] bool all_rest(NodeId sender) const {
    return resting_[sender] == channel_->paths_of(sender).second;
  }

  /// Call as the link's frame ends. It rests until at() is called.
  void let_rest(LinkId id);

  /// In place of all that the end of a frame does to a resting link and its receiver.
  void pass_frame(LinkId id, bool arrives, Time now) {
    Rest& rest = rests_[id];
    rest.last_arrival += (now - rest.last_arrival) * static_cast<int>(arrives);  // Without a branch.
    rest.has_lost_one |= !arrives;
  }

  Link& at(LinkId id, Time /*now*/) override {
    if (rests(id)) end_rest(id);
    return (*this)[id];
  }

  /// Tells the node when each resting link last delivered.
  void before_expiry_check(NodeId id, Time now) override;

  /// On those links whose rest has ended.
  [[nodiscard]] std::uint64_t frames_at_rest() const { return frames_at_rest_; }

  void prefetch_rests(NodeId sender) const {
    const auto [first, count] = channel_->paths_of(sender);
    prefetch(&rests_[first], count);
    prefetch(&resting_[sender]);
  }

 private:
  struct Rest {
    Time last_arrival{};
    bool lasts = false;
    bool has_lost_one = false;
  };

  void end_rest(LinkId id);

  Topology topology_;
  Nodes* nodes_;
  const Channel* channel_ = nullptr;
  LargeArray<Rest> rests_;
  std::vector<Port> resting_;  ///< By sender, how many of its links.
  std::uint64_t frames_at_rest_ = 0;
};

}  // namespace gapsim
