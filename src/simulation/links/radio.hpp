#pragma once

#include "links/channel.hpp"
#include "links/links.hpp"

namespace gapsim {

/// Carries each send as one frame on the Channel, which all neighbours can hear. The links then only hold what
/// is on the air. All nodes here are real ones: a frame carries every stop of its node.
class Radio {
 public:
  Radio(Environment& environment, Links& links);

  [[nodiscard]] Channel& channel() { return channel_; }

  /// The algorithm's links that leave the node's stops.
  [[nodiscard]] std::span<const LinkId> hops_from(NodeId node) const { return hops_from_[node]; }

  /// Those along one path. That is the link of the same number, but a tour may have any number of them.
  [[nodiscard]] std::span<const LinkId> hops_along(LinkId path) const { return hops_along_[path]; }

  void send(NodeId node, Time now) {
    if (channel_.send(node, now).skips_frame) skip_frame(node, now);
  }

  /// The node is silent if any of its stops is, since a frame would carry the news of all.
  void follow_silence(NodeId node);

  /// These three put what the channel does on the links.
  void carry_frame(LinkId hop, Time now) { links_->at(hop, now).carry_frame(now, now + channel_.airtime()); }
  void skip_frame(NodeId node, Time now);
  const Link& end_frame(LinkId hop, Message::Fate fate, Time now);

  /// When the stop must take the frames that have ended, lost ones too.
  [[nodiscard]] Time frames_due(NodeId stop) const { return frames_due_[stop]; }
  void set_frames_due(NodeId stop, Time time) { frames_due_[stop] = time; }

  /// The one that is for this cache, if it has ended now.
  [[nodiscard]] const Message* ended_frame(LinkId cache, Time now) const {
    return ended_frames_[cache].due == now ? &ended_frames_[cache] : nullptr;
  }

  void mark_states(const StateTable::Mark& mark) const;

 private:
  [[nodiscard]] std::vector<Channel::PathLaw> path_laws(const TimedScenario& scenario) const;

  Topology topology_;
  Links* links_;
  std::vector<std::vector<LinkId>> hops_from_;
  std::vector<std::vector<LinkId>> hops_along_;
  Channel channel_;
  std::vector<Message> ended_frames_;  ///< By cache. A copy, since its sender may be on the air again by then.
  std::vector<Time> frames_due_;
};

}  // namespace gapsim
