#include "links/channel.hpp"

#include "environment/prefetch.hpp"

namespace gapsim {

Channel::Channel(Environment& environment, std::span<const PathLaw> paths)
    : environment_(&environment),
      scenario_(&environment.scenario()),
      law_(scenario_->radio.value()),
      defers_(scenario_->links.when_busy == WhenBusy::defer),
      air_(scenario_->algorithm->real_nodes()),
      waits_(air_.size()),
      laws_(paths.begin(), paths.end()),
      next_outages_(paths.size()) {
  const Topology& graph = scenario_->algorithm->real_graph();
  for (NodeId node = 0; node < graph.size(); ++node) {
    const Clock clock(*scenario_, node);
    stations_.push_back({.first_path = graph.link_from(node, 0),
                         .end_path = graph.link_from(node, 0) + graph.degree(node),
                         .first_backoff = clock.takes(law_.backoff),
                         .turnaround = clock.takes(law_.turnaround)});
  }
  if (std::ranges::any_of(scenario_->laws(), &LinkLaw::depends_on_time)) conditions_.reserve(paths.size());
  for (LinkId path = 0; path < paths.size(); ++path) {
    const auto [law, outages_of] = paths[path];
    const Edge ends{graph.sender(path), graph.receiver(path)};
    paths_.push_back({.receiver = ends.second,
                      .depends_on_time = law->depends_on_time(),
                      .has_outages = environment.has_outages(outages_of)});
    chances_.push_back(law->loss_between(*scenario_->algorithm, ends));
    has_chance_of_loss_ |= chances_.back().possible();
    if (conditions_.capacity() > 0) conditions_.emplace_back(*scenario_, *law, path, ends);
  }
}

/// A frame that begins in this very instant cannot be sensed yet.
bool Channel::senses_carrier(const Station& station, Time now) const {
  for (LinkId path = station.first_path; path < station.end_path; ++path) {
    const Time ends = stations_[paths_[path].receiver].busy_until;
    if (ends - law_.airtime < now && now < ends) return true;
  }
  return false;
}

Channel::Progress Channel::meet_busy_channel(NodeId node, Time now) {
  Station& station = stations_[node];
  if (++station.busy_channels != law_.attempts) {
    start_wait(node, now, Clock(*scenario_, node).takes(law_.backoff_after(station.busy_channels)));
    return {};
  }
  ++totals_.dropped;
  totals_.dropped_receipts += station.end_path - station.first_path;
  return {.skips_frame = true};
}

void Channel::draw_losses(const Station& station) {
  const std::uint64_t first = station.frames - 1;
  for (LinkId path = station.first_path; path < station.end_path; ++path) {
    if (!chances_[path].possible()) continue;
    std::array<std::uint64_t, frames_a_batch> unused;
    std::array<std::uint64_t, frames_a_batch> words;
    philox::draw_words(philox::widest_vectors(), {scenario_->seed, path, Purpose::message}, first,
                       frames_a_batch, {unused.data(), words.data()});
    bool lost = paths_[path].losses >> (frames_a_batch - 1) != 0;
    std::uint64_t losses = 0;
    for (std::uint64_t frame = 0; frame < frames_a_batch; ++frame) {
      lost = laws_[path].law->loss_of(first + frame, chances_[path], lost).happens(words[frame]);
      losses |= std::uint64_t{lost} << frame;
    }
    paths_[path].losses = losses;
  }
}

Message::Fate Channel::fate_in_outages(LinkId path, Message frame) {
  environment_->apply_outages(laws_[path].outages_of, frame);
  next_outages_[path] = environment_->next_outage(laws_[path].outages_of);
  return frame.fate;
}

void Channel::prefetch_station(NodeId node) const {
  prefetch(&stations_[node]);
  prefetch(&waits_[node]);
}

void Channel::prefetch_paths(NodeId node) const {
  const auto [first, count] = paths_of(node);
  prefetch(&paths_[first], count);
  if (!conditions_.empty()) prefetch(&conditions_[first], count);
  prefetch(&air_[node]);
}

void Channel::set_totals(Traffic& traffic) const {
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
