// The part of Transform that joins nodes to a radio.
#include "transform/transform.hpp"

namespace gapsim {

void Transform::end_frame(NodeId real_node, Time now) {
  radio_->channel().end_frame(real_node, [&](LinkId path, NodeId /*receiver*/, Message::Fate fate) {
    end_frame_on(path, fate, now, [](LinkId /*link*/, bool /*is_news*/) { return false; });
  });
}

Aftermath Transform::handle_frames(NodeId stop, Time now) {
  radio_->set_frames_due(stop, never);
  return handle(parts(), stop, now, [&](Port port) -> const Message* {
    const Message* frame = radio_->ended_frame(topology_.link_from(stop, port), now);
    if (frame == nullptr || (!frame->is_lost() && !nodes_[stop].is_down())) return frame;
    Probe::on_frame_missed(*sink_, now, stop, port, *frame);
    return nullptr;
  });
}

void Transform::transmit(NodeId real_node, Time now) {
  if (!take_turn(real_node, now)) return;
  for (const LinkId hop : radio_->hops_from(real_node)) radio_->carry_frame(hop, now);
}

}  // namespace gapsim
