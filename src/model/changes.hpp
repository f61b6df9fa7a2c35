// What engines report.
#pragma once

#include "model/algorithm.hpp"
#include "model/device.hpp"
#include "model/time.hpp"
#include "random/random.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

/// What a message's arrival does to the backlog of its link.
enum class Arrival : std::uint8_t { ends_backlog, leaves_backlog, is_one_of_several };

struct Message {
  State state = 0;
  Time entered{-1};
  Time due{-1};  ///< When it arrives or is lost, and the link frees.
  bool lost = false;
  bool after_loss = false;  ///< An earlier attempt to send this state was lost or skipped.
  bool garbled = false;     ///< Its state is not the one that was sent.
  bool struck = false;      ///< A fault changed its state on the way. Only a watcher may rely on this.
  bool copy_follows = false;
  bool is_copy = false;
  bool queued = false;     ///< Its link holds several.
  bool discarded = false;  ///< A newer one was taken first.

  [[nodiscard]] Arrival arrival() const {
    if (queued) return garbled ? Arrival::leaves_backlog : Arrival::is_one_of_several;
    return copy_follows ? Arrival::leaves_backlog : Arrival::ends_backlog;
  }
};

/// A message has changed a cache.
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
/// and only for outdated or garbled messages is it sure to be: it is no part of the result.
struct Repeat {
  Time time{};
  NodeId node = 0;
  Port port = 0;
  State state = 0;
  bool garbled = false;
  Arrival arrival = Arrival::ends_backlog;
};

struct Move {
  Time time{};
  NodeId node = 0;
  State state = 0;
  Rule rule = 0;
  TokenSet tokens = 0;
  bool had_choice = false;  ///< Several of its rules were enabled.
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
/// sender's Move or FaultEffect.
struct Backlog {
  Time time{};
  NodeId node = 0;
  Port port = 0;
  std::uint16_t outdated = 0;
};

/// Single messages are told only to a sink that wants them, since no link can then be taken in bulk.
/// Each link's come in order, but at any time after they were sent.
class MessageSink {
 public:
  MessageSink() = default;
  MessageSink(const MessageSink&) = delete;
  MessageSink& operator=(const MessageSink&) = delete;
  virtual ~MessageSink() = default;

  [[nodiscard]] virtual bool wants_messages() const { return false; }
  virtual void on_message(LinkId /*link*/, const Message& /*message*/) {}
  [[nodiscard]] MessageSink* watcher() { return wants_messages() ? this : nullptr; }
};

/// Receives changes in the order of time, and within an instant in the order of nodes.
class ChangeSink : public MessageSink {
 public:
  virtual void on(const CacheUpdate& /*change*/) = 0;
  virtual void on(const Repeat& /*change*/) = 0;
  virtual void on(const Move& /*change*/) = 0;
  virtual void on(const FaultEffect& /*change*/) = 0;
  virtual void on(const CacheFault& /*change*/) = 0;
  virtual void on(const Backlog& /*change*/) = 0;
  [[nodiscard]] virtual bool wants_backlogs() const { return true; }
};

/// The links' totals at the end of a run.
struct Traffic {
  std::uint64_t sent = 0;
  std::uint64_t lost = 0;  ///< By chance.
  std::uint64_t lost_to_outages = 0;
  std::uint64_t lost_to_crashes = 0;
  std::uint64_t duplicated = 0;
  std::uint64_t corrupted = 0;
  std::uint64_t discarded = 0;
  std::uint64_t crossed = 0;  ///< Messages whose delay ended within the run, lost or not.
  Wide crossing_ns = 0;       ///< The sum of their delays.
  bool update_lost = false;   ///< Some cache is still waiting for a state whose message was lost.
};

/// What an engine has added up by the end of a run.
struct RunTotals {
  Traffic traffic;
  std::vector<DeviceUse> devices;  ///< By real node, if the scenario has a device.
};

}  // namespace gapsim
