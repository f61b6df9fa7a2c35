#pragma once

#include <utility>

#include "environment/drawn_ahead.hpp"
#include "environment/environment.hpp"

namespace gapsim {

/// The air that radios share: when each real node transmits, and each frame's fate at each neighbour. It knows
/// nothing of what a frame says. A *path* is one direction between two neighbours, numbered as the real graph's
/// links are.
///
/// An instant has three parts: frames end, nodes act, and transmitters take their turns. What a transmitter
/// does in its turn shows at other nodes only in later instants, so their order does not matter.
class Channel {
 public:
  /// What came of a request to send, or of a turn.
  struct Progress {
    bool starts_frame = false;
    bool skips_frame = false;  ///< It found the transmitter busy, or never found the channel clear.
  };

  /// What a path takes from the links over it.
  struct PathLaw {
    const LinkLaw* law = nullptr;
    LinkId outages_of = Outages::off_tour;
  };

  Channel(Environment& environment, std::span<const PathLaw> paths);

  [[nodiscard]] Time airtime() const { return law_.airtime; }
  [[nodiscard]] std::uint64_t frames(NodeId node) const { return stations_[node].frames; }

  /// The first that leaves the node, and how many do.
  [[nodiscard]] std::pair<LinkId, LinkId> paths_of(NodeId node) const {
    return {stations_[node].first_path, stations_[node].end_path - stations_[node].first_path};
  }

  /// `never` unless the node is on the air.
  [[nodiscard]] Time frame_end(NodeId node) const {
    const Station& station = stations_[node];
    return station.is_on_air ? station.busy_until : never;
  }

  /// Calls `visit(path, receiver, fate)` for each neighbour, while the node is still on the air.
  void end_frame(NodeId node, const auto& visit) {
    Station& station = stations_[node];
    GAPSIM_EXPECTS(station.is_on_air);
    if (has_chance_of_loss_ && (station.frames - 1) % frames_a_batch == 0) draw_losses(station);
    for (LinkId path = station.first_path; path < station.end_path; ++path)
      visit(path, paths_[path].receiver, fate_on(path, station));
    station.is_on_air = false;
    ++totals_.crossed;
  }

  /// A frame has arrived, but counts only in the receiver's turn, since that may go down meanwhile.
  void note_arrival(NodeId node, Time now) { stations_[node].heard_at = now; }

  /// The first part of a turn. True if the node has received a frame.
  bool take_arrival(NodeId node, Time now, bool is_down) {
    if (std::exchange(stations_[node].heard_at, never) != now) return false;
    if (is_down) environment_->count(&Traffic::lost_to_crashes);
    count_receipt(!is_down);
    return !is_down;
  }
  void count_receipt(bool is_received) { totals_.received += is_received ? 1 : 0; }

  /// A send that a receipt or a rule asks for. They come before the turn, so a frame that ends now is still on.
  Progress send(NodeId node, Time now) { return ask(node, now, stations_[node].busy_until >= now); }

  /// A silent node starts no frame, and drops one that it has deferred.
  void set_silent(NodeId node, bool is_silent) {
    stations_[node].is_silent = is_silent;
    stations_[node].is_deferring &= !is_silent;
  }

  /// The node's ticks are turns too.
  [[nodiscard]] Time next_turn(NodeId node) const {
    const Station& station = stations_[node];
    const Time frees = station.is_deferring ? station.busy_until : never;
    return node::earlier(node::earlier(station.heard_at, frees), station.wait_end);
  }

  Progress take_turn(NodeId node, Time now, bool ticks) {
    Station& station = stations_[node];
    if (station.busy_until == now && std::exchange(station.is_deferring, false))
      ask(node, now, /*is_busy=*/false);
    Progress progress = ticks ? ask(node, now, station.busy_until > now) : Progress{};
    while (station.wait_end == now) progress = end_wait(node, now);
    if (progress.starts_frame) go_on_air(node, now);
    return progress;
  }

  /// These three only fetch memory that the node's next frame will need. Each reads what the one before has
  /// fetched.
  void prefetch_station(NodeId node) const;
  void prefetch_paths(NodeId node) const;
  void prefetch_receivers(NodeId node, const auto& prefetch_more) const {
    for (LinkId path = stations_[node].first_path; path < stations_[node].end_path; ++path) {
      prefetch(&air_[paths_[path].receiver]);
      prefetch_more(paths_[path].receiver);
      if (!conditions_.empty()) conditions_[path].prefetch_next();
    }
  }

  /// In place of the links' own. Call once, at the end.
  void set_totals(Traffic& traffic) const;

 private:
  static constexpr std::uint64_t frames_a_batch = 64;
  static constexpr LinkId no_path = std::numeric_limits<LinkId>::max();

  struct Station {
    Time wait_end = never;
    Time busy_until{-1};
    Time heard_at = never;  ///< An arrival that its turn has yet to count.
    std::uint64_t frames = 0;
    std::uint64_t waits = 0;
    std::uint64_t busy_channels = 0;  ///< That the waiting frame has met.
    LinkId first_path = 0;
    LinkId end_path = 0;
    bool is_turning_around = false;  ///< It has found the channel clear.
    bool is_on_air = false;
    bool is_deferring = false;
    bool is_silent = false;
    Time first_backoff{};  ///< These two by its own clock.
    Time turnaround{};
  };

  /// What it is like at one node's antenna.
  struct Air {
    Time noisy_until{};           ///< It or a neighbour is on the air.
    LinkId clear_path = no_path;  ///< That of the one frame that has had the air here to itself.
  };

  struct Path {
    std::uint64_t losses = 0;  ///< A bit for each frame of the present batch.
    NodeId receiver = 0;
    bool depends_on_time = false;
    bool has_outages = false;
  };

  Progress ask(NodeId node, Time now, bool is_busy) {
    Station& station = stations_[node];
    if (station.wait_end != never || station.is_silent) return {};
    if (is_busy) {
      station.is_deferring |= defers_;
      return {.skips_frame = !defers_};
    }
    station.busy_channels = 0;
    start_wait(node, now, station.first_backoff);
    return {};
  }

  void start_wait(NodeId node, Time now, Time longest) {
    Station& station = stations_[node];
    const Stream draws{scenario_->seed, node, Purpose::radio_wait};
    station.wait_end = now + Clock::draw_between(Time{}, longest, waits_[node].word(draws, station.waits++));
  }

  /// The frame starts, waits on, or is gone.
  Progress end_wait(NodeId node, Time now) {
    Station& station = stations_[node];
    station.wait_end = never;
    const bool has_sensed = std::exchange(station.is_turning_around, false);
    if (station.is_silent) return {};
    if (has_sensed || law_.access == Access::aloha) return {.starts_frame = true};
    if (air_[node].noisy_until > now && senses_carrier(station, now)) return meet_busy_channel(node, now);
    station.is_turning_around = true;
    station.wait_end = now + station.turnaround;
    return {};
  }

  void go_on_air(NodeId node, Time now) {
    Station& station = stations_[node];
    const Time end = now + law_.airtime;
    station.busy_until = end;
    station.is_on_air = true;
    ++station.frames;
    air_[node] = {end, no_path};
    for (LinkId path = station.first_path; path < station.end_path; ++path) {
      Air& air = air_[paths_[path].receiver];
      air = {end, air.noisy_until <= now ? path : no_path};
    }
  }

  Message::Fate fate_on(LinkId number, const Station& sender) {
    const Path& path = paths_[number];
    const std::uint64_t frames_before = sender.frames - 1;
    const Time entered = sender.busy_until - law_.airtime;
    // It is drawn even for a frame that collides, so that bursts run their course.
    bool is_lost = (path.losses >> frames_before % frames_a_batch & 1U) != 0;
    if (path.depends_on_time)
      is_lost = conditions_[number].apply(Draw::of(law_.airtime, is_lost), entered, frames_before).lost();
    if (air_[path.receiver].clear_path != number) {
      ++totals_.collided;
      return Message::Fate::collided;
    }
    // A loss is as good as random, so no branch depends on it.
    const auto fate =
        static_cast<Message::Fate>(static_cast<int>(is_lost) * static_cast<int>(Message::Fate::lost));
    totals_.lost += static_cast<std::uint64_t>(is_lost);
    if (path.has_outages && sender.busy_until > next_outages_[number]) [[unlikely]]
      return fate_in_outages(number, {.entered = entered, .due = sender.busy_until, .fate = fate});
    return fate;
  }

  [[nodiscard]] bool senses_carrier(const Station& station, Time now) const;
  Progress meet_busy_channel(NodeId node, Time now);
  void draw_losses(const Station& station);
  Message::Fate fate_in_outages(LinkId path, Message frame);

  Environment* environment_;
  const TimedScenario* scenario_;
  RadioLaw law_;
  bool defers_;
  bool has_chance_of_loss_ = false;  ///< On some path, apart from what depends on time.
  LargeArray<Station> stations_;
  LargeArray<Air> air_;
  LargeArray<DrawnAhead> waits_;
  LargeArray<Path> paths_;
  std::vector<PathLaw> laws_;          ///< These four by path.
  std::vector<Probability> chances_;   ///< Of a loss.
  LargeArray<Conditions> conditions_;  ///< Empty unless some path depends on time.
  std::vector<Time> next_outages_;     ///< None begins sooner, or is under way.
  Traffic totals_;
};

}  // namespace gapsim
