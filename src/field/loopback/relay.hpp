#pragma once

#include <deque>

#include "field/live/udp.hpp"
#include "links/link.hpp"

namespace gapsim {

/// The network between the processes. Each datagram crosses one of the simulator's links, which says when it
/// arrives, if at all.
class Relay {
 public:
  /// Both must outlive this.
  Relay(const TimedScenario& scenario, const Start& start);

  /// The one that the node's process listens on.
  [[nodiscard]] const Socket& socket_of(NodeId id) const { return own_[id]; }

  /// Where to send for each node.
  [[nodiscard]] std::map<NodeId, Endpoint> peers() const;

  /// Puts a message of the start on its link.
  void inject(const Start::InFlight& message, Datagram datagram);

  void set_down(NodeId id, bool is_down);

  /// Takes what the nodes have sent, and passes on what is due.
  void carry(Time now);

  /// When there is something to do, unless a datagram comes first.
  [[nodiscard]] Time next_due() const;
  void wait(Time most);

  [[nodiscard]] Traffic totals() const;

 private:
  struct Carrier {
    Link link;
    Datagram newest;  ///< It is what enters, if several have waited for the link.
    std::uint64_t newest_passed = 0;
  };
  struct UnderWay {
    LinkId link = 0;
    std::uint64_t number = 0;
    Datagram datagram;
  };

  /// After a call that may have made a message enter.
  void follow(LinkId id, std::uint64_t sent_before);
  void pass_on(const UnderWay& message);

  const TimedScenario* scenario_;
  Environment environment_;
  std::deque<Socket> own_;
  std::deque<Socket> fronts_;  ///< By the node that a datagram is for.
  std::vector<Carrier> carriers_;
  std::vector<bool> is_down_;
  std::multimap<Time, UnderWay> under_way_;
};

}  // namespace gapsim
