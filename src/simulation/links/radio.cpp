#include "links/radio.hpp"

namespace gapsim {

Radio::Radio(Environment& environment, std::span<Link> links)
    : environment_(&environment),
      scenario_(&environment.scenario()),
      law_(scenario_->radio.value()),
      graph_(scenario_->algorithm->real_graph()),
      links_(links),
      stations_(graph_.size()),
      paths_(graph_.port_count()),
      ended_frames_(links.size()),
      frames_due_(scenario_->topology().size(), never) {
  const Algorithm& algorithm = *scenario_->algorithm;
  algorithm.topology().for_each_link([&](LinkId hop) {
    const auto [from, to] = algorithm.real_ends(hop);
    stations_[from].hops.push_back(hop);
    paths_[algorithm.on_tour() ? graph_.link_between(from, to).value() : hop].hops.push_back(hop);
  });
  for (LinkId number = 0; number < paths_.size(); ++number) {
    Path& path = paths_[number];
    const Edge ends{graph_.sender(number), graph_.receiver(number)};
    path.law = path.hops.empty() ? &scenario_->links : &scenario_->law_of(path.hops.front());
    path.loss = path.law->loss_between(algorithm, ends);
    if (path.law->depends_on_time())
      path.conditions = std::make_unique<Conditions>(*scenario_, *path.law, number, ends);
    // On a ring whose links go one way, the way back is out when the way there is.
    const std::vector<LinkId>& over_edge = path.hops.empty() ? paths_[graph_.reverse(number)].hops : path.hops;
    if (!over_edge.empty()) path.outages_of = over_edge.front();
  }
  for (NodeId node = 0; node < stations_.size(); ++node) stations_[node].clock = Clock(*scenario_, node);
}

/// It is if any of its stops is, since a frame would carry the news of all.
bool Radio::is_silent(NodeId node) const {
  return std::ranges::any_of(stations_[node].hops, [&](LinkId hop) { return links_[hop].is_silenced(); });
}

/// A frame that begins in this very instant cannot be sensed yet.
bool Radio::senses_carrier(NodeId node, Time now) const {
  for (Port port = 0; port < graph_.degree(node); ++port) {
    const Time ends = stations_[graph_.neighbour(node, port)].busy_until;
    if (ends - law_.airtime < now && now < ends) return true;
  }
  return false;
}

void Radio::ask(NodeId node, Time now, bool is_busy) {
  Station& station = stations_[node];
  if (station.wait_end != never || is_silent(node)) return;
  if (!is_busy) {
    station.busy_channels = 0;
    start_wait(node, now);
  } else if (scenario_->links.when_busy == WhenBusy::defer) {
    station.is_deferring = true;
  } else {
    for (const LinkId hop : station.hops) links_[hop].skip_frame();
  }
}

void Radio::start_wait(NodeId node, Time now) {
  Station& station = stations_[node];
  const Stream draws{scenario_->seed, node, Purpose::radio_wait};
  const Time longest = station.clock.takes(law_.backoff_after(station.busy_channels));
  station.wait_end = now + Clock::draw_between(Time{}, longest, draws, station.waits++);
}

/// True if the frame starts now. Otherwise it waits on, or is gone.
bool Radio::end_wait(NodeId node, Time now) {
  Station& station = stations_[node];
  station.wait_end = never;
  const bool has_sensed = std::exchange(station.is_turning_around, false);
  if (is_silent(node)) return false;
  if (has_sensed || law_.access == Access::aloha) return true;
  if (senses_carrier(node, now)) {
    ++station.busy_channels == law_.attempts ? drop_frame(node) : start_wait(node, now);
  } else {
    station.is_turning_around = true;
    station.wait_end = now + station.clock.takes(law_.turnaround);
  }
  return false;
}

void Radio::drop_frame(NodeId node) {
  ++totals_.dropped;
  totals_.dropped_receipts += graph_.degree(node);
  for (const LinkId hop : stations_[node].hops) links_[hop].skip_frame();
}

bool Radio::count_receipt(NodeId node, Time now, bool is_down) {
  if (std::exchange(stations_[node].heard_at, never) != now) return false;
  if (is_down) environment_->count(&Traffic::lost_to_crashes);
  if (!is_down) ++totals_.received;
  return !is_down;
}

Radio::Use Radio::take_turn(NodeId node, Time now, bool is_down, bool ticks) {
  Station& station = stations_[node];
  Use use{.received = count_receipt(node, now, is_down)};
  if (station.busy_until == now && std::exchange(station.is_deferring, false))
    ask(node, now, /*is_busy=*/false);
  if (ticks) ask(node, now, station.busy_until > now);
  while (station.wait_end == now) use.sent = end_wait(node, now);
  if (use.sent) go_on_air(node, now);
  return use;
}

void Radio::go_on_air(NodeId node, Time now) {
  Station& station = stations_[node];
  const Time end = now + law_.airtime;
  station.busy_until = end;
  station.is_on_air = true;
  ++station.frames;
  for (const LinkId hop : station.hops) links_[hop].carry_frame(now, end);

  station.clear_path.reset();
  station.noisy_until = end;
  graph_.for_each_port(node, [&](Port port) {
    Station& receiver = stations_[graph_.neighbour(node, port)];
    const bool was_quiet = std::exchange(receiver.noisy_until, end) <= now;
    receiver.clear_path = was_quiet ? std::optional(graph_.link_from(node, port)) : std::nullopt;
  });
}

bool Radio::draw_loss(LinkId number, const Message& frame, std::uint64_t frames_before) {
  Path& path = paths_[number];
  const std::optional<Bursts>& bursts = path.law->bursts;
  const Probability loss = bursts && frames_before > 0 ? bursts->after(path.lost_last) : path.loss;
  path.lost_last = loss.possible() &&
                   loss.happens(Stream{scenario_->seed, number, Purpose::message}.block(frames_before).second);
  if (!path.conditions) return path.lost_last;
  return path.conditions->apply(Draw::of(law_.airtime, path.lost_last), frame.entered, frames_before).lost();
}

Message::Fate Radio::fate_on(LinkId number, const Station& sender) {
  Message frame{.entered = sender.busy_until - law_.airtime, .due = sender.busy_until};
  // It is drawn even for a frame that collides, so that bursts run their course.
  const bool is_lost = draw_loss(number, frame, sender.frames - 1);
  if (stations_[graph_.receiver(number)].clear_path != number) {
    ++totals_.collided;
    return Message::Fate::collided;
  }
  totals_.lost += is_lost ? 1 : 0;
  frame.fate = Message::lost_if(is_lost);
  environment_->apply_outages(paths_[number].outages_of, frame);
  return frame.fate;
}

std::span<const LinkId> Radio::end_frame(NodeId node) {
  Station& station = stations_[node];
  GAPSIM_EXPECTS(station.is_on_air);
  const Time now = station.busy_until;
  station.is_on_air = false;
  ++totals_.crossed;
  graph_.for_each_port(node, [&](Port port) {
    const LinkId number = graph_.link_from(node, port);
    const Message::Fate fate = fate_on(number, station);
    if (fate == Message::Fate::arrives) stations_[graph_.receiver(number)].heard_at = now;
    for (const LinkId hop : paths_[number].hops) {
      links_[hop].end_frame(fate);
      ended_frames_[hop] = links_[hop].message();
    }
  });
  return station.hops;
}

void Radio::mark_states(const StateTable::Mark& mark) const {
  for (const Message& message : ended_frames_) mark(message.state);
}

void Radio::set_totals(Traffic& traffic) const {
  traffic.sent = 0;
  for (const Station& station : stations_) {
    traffic.sent += station.frames;
    const Time past_the_end = std::max(Time{}, station.busy_until - scenario_->duration);
    traffic.most_airtime =
        std::max(traffic.most_airtime, law_.airtime * static_cast<Time::rep>(station.frames) - past_the_end);
  }
  traffic.lost = totals_.lost;
  traffic.received = totals_.received;
  traffic.collided = totals_.collided;
  traffic.dropped = totals_.dropped;
  traffic.dropped_receipts = totals_.dropped_receipts;
  traffic.crossed = totals_.crossed;
  traffic.crossing_ns = Wide{totals_.crossed} * static_cast<std::uint64_t>(law_.airtime.count());
}

}  // namespace gapsim
