// What engines report.
#pragma once

#include "environment/message.hpp"
#include "laws/device.hpp"
#include "shortcuts/shortcuts.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

/// What a message's arrival does to the backlog of its link.
enum class Arrival : std::uint8_t { ends_backlog, leaves_backlog, is_one_of_several };

/// A message has changed a cache, or it has expired and is `absent`.
struct CacheUpdate {
  Time time{};
  NodeId node = 0;
  Port port = 0;
  State state = 0;
  TokenSet tokens = 0;  ///< After it, here and below.
  bool after_loss = false;
  bool garbled = false;
  Arrival arrival = Arrival::ends_backlog;
};

/// A message has left its link without changing a cache. This is told only with faults, duplication or queues,
/// and only for outdated or garbled messages is it sure to be. A radio tells of every frame.
struct Repeat {
  Time time{};
  NodeId node = 0;
  Port port = 0;
  State state = 0;
  bool garbled = false;
  Arrival arrival = Arrival::ends_backlog;
  bool collided = false;
};

struct Move {
  Time time{};
  NodeId node = 0;
  State state = 0;
  Rule rule = 0;
  TokenSet tokens = 0;
  bool had_choice = false;  ///< Several of its rules were enabled.
  bool misled = false;      ///< On the real states it would not have run. Set only if messages are watched.
};

/// A reading of the battery has changed a node's state. That is no move.
struct NewCharge {
  Time time{};
  NodeId node = 0;
  State state = 0;
  TokenSet tokens = 0;
};

/// A fault has begun or ended at a node, or at a link that leaves it.
struct FaultEffect {
  Time time{};
  NodeId node = 0;
  Port port = 0;            ///< Of that link.
  std::uint32_t fault = 0;  ///< Its place among the run's faults.
  bool begins = false;
  State state = 0;
  TokenSet tokens = 0;
  bool down = false;
};

/// What a fault has left in a cache. It comes just before the FaultEffect.
struct CacheFault {
  Time time{};
  NodeId node = 0;
  Port port = 0;
  State state = 0;
};

/// How many messages a link is still to deliver with a state that its sender has left. It comes just before the
/// sender's Move, NewCharge or FaultEffect.
struct Backlog {
  Time time{};
  NodeId node = 0;
  Port port = 0;
  std::uint16_t outdated = 0;
};

/// Receives changes in the order of time, and within an instant in the order of nodes.
class ChangeSink : public MessageSink {
 public:
  virtual void on(const CacheUpdate& /*change*/) = 0;
  virtual void on(const Repeat& /*change*/) = 0;
  virtual void on(const Move& /*change*/) = 0;
  virtual void on(const NewCharge& /*change*/) = 0;
  virtual void on(const FaultEffect& /*change*/) = 0;
  virtual void on(const CacheFault& /*change*/) = 0;
  virtual void on(const Backlog& /*change*/) = 0;
  [[nodiscard]] virtual bool wants_backlogs() const { return true; }
  [[nodiscard]] virtual bool wants_charges() const { return false; }
};

/// What an engine has added up by the end of a run.
struct RunTotals {
  Traffic traffic;
  std::vector<DeviceUse> devices;  ///< By real node, if the scenario has a device.
  ShortcutsTaken shortcuts;
  std::vector<ChargeSample> charges;  ///< By node and then by time, if the sink wants them.
};

}  // namespace gapsim
