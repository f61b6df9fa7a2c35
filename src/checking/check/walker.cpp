#include "check/walker.hpp"

#include "system/interrupt.hpp"
#include "system/lists.hpp"

namespace gapsim {

namespace {

/// Some flaws need many tries, and others a long run. So every second walk is twice as long, every fourth four
/// times, and so on up to this many doublings. Each length then gets about the same effort.
constexpr unsigned most_doublings = 7;

std::uint64_t shortest_walk(const Topology& topology) {
  return std::max<std::uint64_t>(256, std::uint64_t{8} * (topology.size() + topology.link_count()));
}

}  // namespace

std::uint64_t Walker::mean_length(const Topology& topology) {
  return shortest_walk(topology) * (most_doublings + 2) / 2;
}

Walker::Walker(const UntimedModel& model, const JudgedRun& start, Seed seed, std::uint64_t number,
               std::vector<Event>* record)
    : model_(model),
      topology_(&model.algorithm->topology()),
      run_(start),
      random_(Stream{seed, 0, Purpose::daemon}.block(number).first),
      record_(record),
      length_(shortest_walk(*topology_) << std::countr_zero((number + 1) | 1U << most_doublings)),
      stalled_until_(topology_->port_count()),
      is_listed_(topology_->size()),
      holders_seen_{start.holders(), start.holders()},
      is_over_(!start.failure().empty()) {
  // The crashes are spread over the walk, or over an early part of it.
  odds_ = {.crash = 1 + length_ / std::max(1U, model.messaging.crashes) / power_of_two(0, one_in(4) ? 10 : 3),
           .restart = power_of_two(1, 9),
           .expiry = one_in(4) ? power_of_two(7, 10) : power_of_two(2, 6),
           .old_message = one_in(4) ? power_of_two(2, 5) : power_of_two(0, 2),
           .replacement = power_of_two(0, 3),
           .slow_step = power_of_two(2, 5),
           .release = one_in(3) ? power_of_two(1, 4) : 1};
  choose_nodes();
  longest_stall_ = nodes_.size() * power_of_two(0, 5);
  is_slow_node_ = choose_slow(topology_->size());
  is_slow_link_ = choose_slow(topology_->port_count());
  for (const NodeId id : nodes_) rouse(id);
}

/// All of them, or a few that are connected. A flaw seldom needs more, and they then meet far more often.
void Walker::choose_nodes() {
  nodes_ = numbers_below(topology_->size());
  last_mover_ = last_holder_ = any_of(nodes_);
  const bool takes_all = one_in(2);
  takes_part_.assign(nodes_.size(), takes_all);
  if (takes_all) return;

  // A node with few neighbours has the least to fall back on.
  const auto has_fewer = [&](NodeId one, NodeId other) {
    return topology_->degree(one) < topology_->degree(other);
  };
  const NodeId first = std::min({aim(), aim(), aim()}, has_fewer);
  const std::uint64_t wanted = std::min<std::uint64_t>(2 + below(2) + below(3), nodes_.size());
  nodes_ = {first};
  takes_part_[first] = true;
  for (unsigned tries = 0; tries < 64 && nodes_.size() < wanted; ++tries) {
    const NodeId known = any_of(nodes_);
    const NodeId other = topology_->neighbour(known, static_cast<Port>(below(topology_->degree(known))));
    if (!takes_part_[other]) takes_part_[nodes_.emplace_back(other)] = true;
  }
  last_mover_ = last_holder_ = first;
}

std::vector<bool> Walker::choose_slow(std::size_t count) {
  std::vector<bool> slow(count);
  if (!one_in(4)) return slow;
  const std::uint64_t odds = power_of_two(1, 3);
  for (std::size_t place = 0; place < count; ++place) slow[place] = one_in(odds);
  return slow;
}

bool Walker::walk() {
  for (; steps_ < length_ && !is_over_ && step(); ++steps_) {
    if (steps_ % 256 == 0) throw_if_interrupted();
  }
  return !run_.failure().empty() && !run_.is_too_long();
}

bool Walker::step() {
  const Messaging& messaging = model_.messaging;
  const bool may_crash = run_.now().crashes < messaging.crashes;
  const bool may_restart = !run_.now().down.empty() && messaging.restart != Comeback::none;
  const bool may_expire = messaging.timeouts == Timeouts::any;
  // A network at rest does not wait for its next fault.
  const auto is_due = [&](std::uint64_t odds) {
    return one_in(busy_.empty() ? std::min<std::uint64_t>(odds, 4) : odds);
  };
  if (may_crash && is_due(odds_.crash)) {
    crash();
  } else if (may_restart && is_due(odds_.restart)) {
    act({Event::Kind::restart, any_of(run_.now().down)});
  } else if (may_expire && is_due(odds_.expiry)) {
    expire();
  } else if (!busy_.empty()) {
    advance(below(busy_.size()));
  }
  return !busy_.empty() || may_crash || may_restart || may_expire;
}

/// Whether a message, or an expiry that is accurate, could change that cache.
bool Walker::has_news(NodeId id, Port port) const {
  const Snapshot& now = run_.now();
  const NodeId other = topology_->neighbour(id, port);
  const State cached = now.caches[topology_->link_from(id, port)];
  if (!run_.messages(topology_->link_into(id, port)).empty()) return true;
  if (now.is_down(other)) return cached != absent && model_.messaging.timeouts != Timeouts::none;
  // Without a hold, a rule waits for a message, even one that only repeats the cache.
  return cached != now.states[other] || (!model_.messaging.with_hold && run_.is_enabled(id));
}

/// Lets the busy node at that place run a rule or hear of a neighbour.
void Walker::advance(std::size_t place) {
  const NodeId id = busy_[place];
  ports_.clear();
  topology_->for_each_port(id, [&](Port port) {
    if (topology_->hears_on(port) && has_news(id, port)) ports_.push_back(port);
  });
  const bool can_move = model_.messaging.with_hold && run_.is_enabled(id);
  if (run_.now().is_down(id) || (ports_.empty() && !can_move)) {
    is_listed_[id] = false;
    busy_[place] = busy_.back();
    busy_.pop_back();
  } else if (can_move && (ports_.empty() || one_in(2))) {
    const bool waits = contains(model_.algorithm->declared().releases, run_.next_rule(id)) &&
                       busy_.size() > 1 && !one_in(odds_.release);
    if (!waits && (!is_slow_node_[id] || one_in(odds_.slow_step))) act({Event::Kind::rule, id});
  } else {
    const Port port = any_of(ports_);
    const LinkId link = topology_->link_into(id, port);
    if (stalled_until_[link] <= steps_ && (!is_slow_link_[link] || one_in(odds_.slow_step))) hear(id, port);
  }
}

/// An old message, or else the neighbour's present state, or else that it is down.
void Walker::hear(NodeId id, Port port) {
  const LinkId link = topology_->link_into(id, port);
  const std::span<const std::size_t> old = run_.messages(link);
  if (!old.empty() && !one_in(4)) {
    act({Event::Kind::delivery, id, port, old[below(old.size())]});
  } else if (!run_.now().is_down(topology_->sender(link))) {
    act({Event::Kind::delivery, id, port, send(link)});
  } else if (!old.empty()) {
    run_.lose(link, below(old.size()));
  } else {
    act({Event::Kind::expiry, id, port});
  }
}

/// Gives the number of the message. If the link is full, one is lost first.
std::size_t Walker::send(LinkId link) {
  const std::size_t count = run_.messages(link).size();
  if (count == model_.messaging.capacity) run_.lose(link, below(count));
  take({Event::Kind::send, topology_->sender(link), topology_->port_of(link), messages_});
  return messages_++;
}

void Walker::leave_messages(NodeId id) {
  topology_->for_each_output(id, [&](Port port) {
    const LinkId link = topology_->link_from(id, port);
    const bool is_full = run_.messages(link).size() == model_.messaging.capacity;
    if (!takes_part_[topology_->receiver(link)] || !one_in(odds_.old_message)) return;
    if (is_full && !one_in(odds_.replacement)) return;
    send(link);
    if (one_in(4)) stall(link);
  });
}

/// It delivers nothing for a while, or else an old message or an expiry would seldom last long enough to
/// matter.
void Walker::stall(LinkId link) { stalled_until_[link] = steps_ + below(longest_stall_); }

/// Where a fault does most harm: at a holder, or at a node that has just moved. But any node may be hit.
NodeId Walker::aim() {
  if (one_in(4)) return last_mover_;
  if (one_in(3)) return last_holder_;
  NodeId id = any_of(nodes_);
  for (std::uint64_t tries = one_in(2) ? 32 : 0; tries > 0 && !run_.holds(id); --tries) id = any_of(nodes_);
  return id;
}

/// A node loses a neighbour or is lost by one, and now and then the same goes for all of its neighbours.
void Walker::expire() {
  const NodeId id = aim();
  const bool is_lost = one_in(2);
  const bool takes_all = one_in(8);
  const std::uint64_t chosen = below(topology_->degree(id));
  topology_->for_each_port(id, [&](Port port) {
    if (port != chosen && !takes_all) return;
    const NodeId other = topology_->neighbour(id, port);
    const Event expiry{Event::Kind::expiry, is_lost ? other : id,
                       is_lost ? topology_->back_port(id, port) : port};
    if (!takes_part_[expiry.node] || !model_.allows(run_.now(), expiry)) return;
    stall(topology_->link_into(expiry.node, expiry.port));
    act(expiry);
  });
}

/// Watchers stand in for each other, so as often as not a holder nearby goes down too.
void Walker::crash() {
  const NodeId id = aim();
  act({Event::Kind::crash, id});
  for (unsigned tries = one_in(2) ? 8 : 0; tries > 0; --tries) {
    const NodeId other = topology_->neighbour(id, static_cast<Port>(below(topology_->degree(id))));
    if (!takes_part_[other] || !run_.holds(other)) continue;
    act({Event::Kind::crash, other});
    if (one_in(2)) return;
  }
}

/// Takes an event that may change a node, which may first put its state on its links.
void Walker::act(Event event) {
  if (!model_.allows(run_.now(), event)) return;
  const Algorithm& algorithm = *model_.algorithm;
  const NodeId id = event.node;
  const bool only_hears = event.kind == Event::Kind::delivery || event.kind == Event::Kind::expiry;
  const State before = run_.now().states[id];
  if (event.kind != Event::Kind::restart && !(only_hears && model_.messaging.with_hold)) leave_messages(id);
  if (algorithm.coins() != 0) event.outcome = below(std::numeric_limits<std::uint32_t>::max());
  take(event);

  if (run_.holds(id)) last_holder_ = id;
  rouse(id);
  if (only_hears && model_.messaging.with_hold) return;
  if (run_.now().states[id] != before) last_mover_ = id;
  const auto rouse_around = [&](NodeId stop) {
    rouse(stop);
    topology_->for_each_output(stop, [&](Port port) { rouse(topology_->neighbour(stop, port)); });
  };
  if (only_hears || event.kind == Event::Kind::rule) return rouse_around(id);
  std::ranges::for_each(algorithm.stops_of(algorithm.real_node(id)), rouse_around);
}

void Walker::take(Event event) {
  if (is_over_ || !run_.take(event)) return;
  ++events_;
  if (record_ != nullptr) record_->push_back(event);
  if (event.kind == Event::Kind::send) return;
  is_over_ = run_.is_too_long() || !run_.failure().empty();
  if (run_.is_too_long()) return;
  holders_seen_ = {std::min(holders_seen_.min, run_.holders()), std::max(holders_seen_.max, run_.holders())};
}

void Walker::rouse(NodeId id) {
  if (takes_part_[id] && !is_listed_[id]) is_listed_[busy_.emplace_back(id)] = true;
}

}  // namespace gapsim
