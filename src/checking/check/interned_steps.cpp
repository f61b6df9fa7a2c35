// The steps of the interned model.
#include "check/interned_model.hpp"

namespace gapsim {

InternedModel::Queue InternedModel::read(const PackedBits* state, LinkId link) const {
  Queue queue;
  for (unsigned slot = 0; slot < messaging_.capacity; ++slot) {
    if (const Number message = field_at(state, links_[link].first + slot)) queue.add(message);
  }
  return queue;
}

/// In its one form, by the first and the third reduction, and sorted if the order does not matter.
void InternedModel::write(PackedBits* state, LinkId link, Queue queue) const {
  const auto [first, sender, receiver] = links_[link];
  const Number present =
      field_at(state, sender);  // With its mark, no message equals that of a node that is down.
  if (messaging_.restart == Comeback::none && is_down(state, receiver)) queue.size = 0;
  if (messaging_.overtakes()) {
    std::ranges::sort(std::span(queue.messages).first(queue.size), {},
                      [&](Number message) { return message == present ? mark : message; });
  }
  while (queue.size > 0 && queue.messages[queue.size - 1] == present) --queue.size;
  for (unsigned slot = 0; slot < messaging_.capacity; ++slot)
    set_field(state, first + slot, slot < queue.size ? queue.messages[slot] : ViewTable::no_state);
}

void InternedModel::list_successors(const PackedBits* state, bool with_move, Successors& found) {
  found.keep_first(0);
  const bool may_crash = !with_move && crashes_in(state) < messaging_.crashes;
  const bool may_restart = !with_move && messaging_.restart != Comeback::none;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    if (is_down(state, node.self)) {
      if (may_restart && !node.stops.empty()) add_restart(state, id, found);
      continue;
    }
    if (may_crash && !node.stops.empty()) add_crash(state, id, found);
    if (!messaging_.with_hold || !with_move) {
      for (const Input& input : node.inputs) add_hearings(state, id, input, with_move, found);
    } else if (const auto outcomes = views_.outcomes(id, cached_view(state, node)); !outcomes.empty()) {
      found.add({Event::Kind::rule, static_cast<std::uint8_t>(id)}, state);
      run_rule(id, outcomes, found);
    }
  }
  if (!asks_liveness_ || with_move) return;
  PackedBits* emptied = found.add({}, state);
  for (std::size_t field = first_message_; field < 4 * words_; ++field)
    set_field(emptied, field, ViewTable::no_state);
}

/// Each way in which one cache can change: by an old message, by the sender's present state, or by an expiry.
void InternedModel::add_hearings(const PackedBits* state, NodeId id, const Input& input, bool with_move,
                                 Successors& found) {
  const Queue queue = read(state, input.link);
  const auto hear = [&](Event::Kind kind, bool is_fresh, Number heard, const Queue& rest) {
    add_hearing(state, {kind, static_cast<std::uint8_t>(id), input.port, is_fresh}, input, heard, rest,
                with_move, found);
  };
  const bool overtakes = messaging_.overtakes();
  for (unsigned slot = 0; slot < queue.size; ++slot)
    hear(Event::Kind::delivery, false, queue.messages[slot],
         queue.only(overtakes ? ~(1U << slot) : ~1U << slot));

  const bool is_sender_down = is_down(state, input.sender);
  if (!is_sender_down) {
    const Number present = field_at(state, input.sender);
    const bool needs_room = overtakes && queue.size == messaging_.capacity;
    if (!needs_room) hear(Event::Kind::delivery, true, present, overtakes ? queue : Queue());
    for (unsigned lost = 0; needs_room && lost < queue.size; ++lost)
      hear(Event::Kind::delivery, true, present, queue.only(~(1U << lost)));
  }

  if (field_at(state, nodes_[id].self + 1 + input.port) == ViewTable::no_state) return;
  if (messaging_.timeouts == Timeouts::any) hear(Event::Kind::expiry, false, ViewTable::no_state, queue);
  if (messaging_.timeouts == Timeouts::accurate && is_sender_down)
    hear(Event::Kind::expiry, false, ViewTable::no_state, Queue());
}

void InternedModel::add_hearing(const PackedBits* state, Action action, const Input& input, Number heard,
                                const Queue& rest, bool with_move, Successors& found) {
  const Node& node = nodes_[action.node];
  const std::size_t cache = node.self + 1 + input.port;
  std::span<const Number> outcomes;
  if (!messaging_.with_hold) {
    ViewTable::Key view = cached_view(state, node);
    set_field(view.data(), 1U + input.port, heard);
    if (views_.ask(action.node, view).is_enabled != with_move) return;
    outcomes = views_.outcomes(action.node, view);
  }
  if (!with_move && heard == field_at(state, cache)) return;  // It is no more than a loss.

  PackedBits* next = found.add(action, state);
  set_field(next, cache, heard);
  write(next, input.link, rest);
  if (action.kind == Event::Kind::expiry) set_field(next, 0, field_at(next, 0) | fault_mark_);
  if (with_move) run_rule(action.node, outcomes, found);
}

/// The node moves in the last of the successors, which becomes one for each outcome and each way to fill its
/// links.
void InternedModel::run_rule(NodeId id, std::span<const Number> outcomes, Successors& found) const {
  const Node& node = nodes_[id];
  const std::size_t first = found.size() - 1;
  const Number left = field_at(found[first], node.self);
  set_field(found[first], node.self, outcomes.front());
  for (const Number outcome : outcomes.subspan(1)) set_field(found.add_copy(first), node.self, outcome);
  leave_copies(node, left, first, found);
}

/// The second reduction, for the successors from `first` on.
void InternedModel::leave_copies(const Node& node, Number left, std::size_t first, Successors& found) const {
  for (const LinkId link : node.outputs) {
    for (std::size_t place = first, end = found.size(); place < end; ++place) {
      const Queue old = read(found[place], link);
      for (unsigned kept = 1U << old.size; kept-- > 0;) {
        Queue queue = old.only(kept);
        while (queue.size < messaging_.capacity) queue.add(left);
        write(kept == 0 ? found[place] : found.add_copy(place), link, queue);
      }
    }
  }
}

void InternedModel::add_crash(const PackedBits* state, NodeId id, Successors& found) const {
  const std::size_t first = found.size();
  PackedBits* next = found.add({Event::Kind::crash, static_cast<std::uint8_t>(id)}, state);
  set_field(next, 0, (crashes_in(state) + 1) | fault_mark_);
  for (const NodeId stop : nodes_[id].stops) forget(next, nodes_[stop]);
  for (const NodeId stop : nodes_[id].stops)
    leave_copies(nodes_[stop], field_at(state, nodes_[stop].self), first, found);
}

/// Marks the node as down, with the third reduction.
void InternedModel::forget(PackedBits* state, const Node& node) const {
  const bool is_read_again = messaging_.restart == Comeback::kept || !has_absence_;
  set_field(state, node.self, (is_read_again ? field_at(state, node.self) : ViewTable::no_state) | mark);
  for (const Input& input : node.inputs) {
    if (!plain_.restart_keeps_caches()) set_field(state, node.self + 1 + input.port, ViewTable::no_state);
    write(state, input.link, read(state, input.link));
  }
}

void InternedModel::add_restart(const PackedBits* state, NodeId id, Successors& found) const {
  PackedBits* next = found.add({Event::Kind::restart, static_cast<std::uint8_t>(id)}, state);
  for (const NodeId stop : nodes_[id].stops) {
    const Node& node = nodes_[stop];
    const bool is_kept = messaging_.restart == Comeback::kept;
    set_field(next, node.self, is_kept ? field_at(next, node.self) & ~mark : node.restarted.front());
    for (const Input& input : node.inputs) {
      if (!plain_.restart_keeps_caches())
        set_field(next, node.self + 1 + input.port, node.restarted[1U + input.port]);
    }
    for (const LinkId link : node.outputs) write(next, link, read(next, link));
  }
}

}  // namespace gapsim
