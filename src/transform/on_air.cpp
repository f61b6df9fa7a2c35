// The part of Transform that joins nodes to a radio.
#include "transform/transform.hpp"

namespace gapsim {

void Transform::handle_on_air(NodeId stop, Time now) {
  handle_with_extras(stop, now, [&](Port port) -> const Message* {
    const Message* frame = radio_->mail(topology_.link_into(stop, port), now);
    if (frame == nullptr || (!frame->is_lost() && !node(stop).is_down())) return frame;
    // Its fate was open while it was on the air, so the monitor has been waiting for it.
    sink_->on(Repeat{.time = now,
                     .node = stop,
                     .port = port,
                     .state = frame->state,
                     .collided = frame->fate == Message::Fate::collided});
    return nullptr;
  });
  radio_->clear_mail(stop);
}

void Transform::transmit(NodeId real_node, Time now) {
  const NodeId stop = algorithm_->on_tour() ? algorithm_->site()->stops[real_node].front() : real_node;
  const Radio::Use use = radio_->take_turn(real_node, now, node(stop).is_down());
  if (batteries_) batteries_->pay_for_frames(real_node, now, use.sent, use.received);
}

}  // namespace gapsim
