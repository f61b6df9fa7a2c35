#pragma once

#include "links/link.hpp"

namespace gapsim {

/// Carries each send as one frame, which all neighbours can hear. It times and draws for the links, which then
/// only hold what is on the air. All nodes here are real ones: a frame carries every stop of its node.
///
/// An instant has three parts: frames end, nodes act, and transmitters take their turns. What a transmitter
/// does in its turn shows at other nodes only in later instants, so their order does not matter.
class Radio {
 public:
  /// What a turn has cost a battery.
  struct Use {
    bool sent = false;
    bool received = false;
  };

  Radio(Environment& environment, std::span<Link> links);

  /// `never` unless the node is on the air.
  [[nodiscard]] Time frame_end(NodeId node) const {
    const Station& station = stations_[node];
    return station.is_on_air ? station.busy_until : never;
  }

  /// Decides the frame's fate at each neighbour, and gives the links that carried it.
  std::span<const LinkId> end_frame(NodeId node);

  [[nodiscard]] const Link& link(LinkId id) const { return links_[id]; }

  /// When the stop must take the frames that have ended, lost ones too.
  [[nodiscard]] Time frames_due(NodeId stop) const { return frames_due_[stop]; }
  [[nodiscard]] const Message* ended_frame(LinkId link, Time now) const {
    return ended_frames_[link].due == now ? &ended_frames_[link] : nullptr;
  }
  void set_frames_due(NodeId stop, Time time) { frames_due_[stop] = time; }

  /// A send that a receipt or a rule asks for. They come before the turn, so a frame that ends now is still on.
  void send(NodeId node, Time now) { ask(node, now, stations_[node].busy_until >= now); }
  void drop_deferred(NodeId node) { stations_[node].is_deferring = false; }

  /// The node's ticks are turns too.
  [[nodiscard]] Time next_turn(NodeId node) const {
    const Station& station = stations_[node];
    return std::min({station.heard_at, station.is_deferring ? station.busy_until : never, station.wait_end});
  }
  Use take_turn(NodeId node, Time now, bool is_down, bool ticks);

  /// The first part of a turn, which may come early. True if the node has received a frame.
  bool count_receipt(NodeId node, Time now, bool is_down);

  void mark_states(const StateTable::Mark& mark) const;

  /// In place of the links' own. Call once, at the end.
  void set_totals(Traffic& traffic) const;

 private:
  struct Station {
    Clock clock;
    std::vector<LinkId> hops;  ///< The links that leave its stops.
    Time wait_end = never;
    std::uint64_t waits = 0;
    std::uint64_t busy_channels = 0;  ///< That the waiting frame has met.
    bool is_turning_around = false;   ///< It has found the channel clear.
    Time busy_until{-1};
    std::uint64_t frames = 0;
    bool is_on_air = false;
    bool is_deferring = false;

    Time noisy_until{};                ///< It or a neighbour is on the air.
    std::optional<LinkId> clear_path;  ///< That of the one frame that has had the air here to itself.
    Time heard_at = never;             ///< A receipt that its turn has yet to count.
  };

  /// One direction between two neighbours of the real graph.
  struct Path {
    const LinkLaw* law = nullptr;
    Probability loss;
    std::unique_ptr<Conditions> conditions;
    std::vector<LinkId> hops;  ///< The algorithm's links along it, of which a tour may have any number.
    LinkId outages_of = Outages::off_tour;  ///< A link over the same edge.
    bool lost_last = false;
  };

  [[nodiscard]] bool is_silent(NodeId node) const;
  [[nodiscard]] bool senses_carrier(NodeId node, Time now) const;
  void ask(NodeId node, Time now, bool is_busy);
  void start_wait(NodeId node, Time now);
  bool end_wait(NodeId node, Time now);
  void drop_frame(NodeId node);
  void go_on_air(NodeId node, Time now);
  bool draw_loss(LinkId number, const Message& frame, std::uint64_t frames_before);
  Message::Fate fate_on(LinkId number, const Station& sender);

  Environment* environment_;
  const TimedScenario* scenario_;
  RadioLaw law_;
  Topology graph_;
  std::span<Link> links_;
  std::vector<Station> stations_;
  std::vector<Path> paths_;
  std::vector<Message> ended_frames_;  ///< By link. A copy, since its sender may be on the air again by then.
  std::vector<Time> frames_due_;
  Traffic totals_;
};

}  // namespace gapsim
