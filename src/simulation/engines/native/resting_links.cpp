#include "engines/native/resting_links.hpp"

namespace gapsim {

RestingLinks::RestingLinks(Environment& environment, Nodes& nodes)
    : PlainLinks(environment, nodes),
      topology_(environment.scenario().topology()),
      nodes_(&nodes),
      rests_(topology_.port_count()),
      resting_(topology_.size()) {}

void RestingLinks::let_rest(LinkId id) {
  GAPSIM_EXPECTS(!rests(id));
  rests_[id] = {.lasts = true};
  ++resting_[topology_.sender(id)];
}

void RestingLinks::end_rest(LinkId id) {
  const Rest rest = std::exchange(rests_[id], {});
  const NodeId sender = topology_.sender(id);
  --resting_[sender];
  (*nodes_)[topology_.receiver(id)].hear(rest.last_arrival, topology_.back_port(sender, topology_.port_of(id)));

  Link& link = (*this)[id];
  const Time frame_end = channel_->frame_end(sender);
  const bool is_on_air = frame_end != never;
  const std::uint64_t ended = channel_->frames(sender) - (is_on_air ? 1 : 0);
  frames_at_rest_ += ended - link.sent();
  link.count_frames(ended);
  if (rest.has_lost_one) link.skip_frame();
  if (is_on_air) link.carry_frame(frame_end - channel_->airtime(), frame_end);
}

void RestingLinks::before_expiry_check(NodeId id, Time /*now*/) {
  auto receiver = (*nodes_)[id];
  topology_.for_each_port(
      id, [&](Port port) { receiver.hear(rests_[topology_.link_into(id, port)].last_arrival, port); });
}

}  // namespace gapsim
