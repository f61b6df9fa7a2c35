// What links carry.
#pragma once

#include "quantities/time.hpp"
#include "states/algorithm.hpp"

namespace gapsim {

struct Message {
  /// One is discarded by a receiver that has taken a newer one.
  enum class Fate : std::uint8_t { arrives, discarded, lost, collided };
  /// A link garbles it as it enters. A fault affects it on the way, and only a watcher may rely on that.
  enum class Content : std::uint8_t { as_sent, garbled, corrupted };
  enum class Copy : std::uint8_t { none, follows, is_this };

  State state = 0;
  Time entered{-1};
  Time due{-1};  ///< When it arrives or is lost.
  Fate fate = Fate::arrives;
  bool after_loss = false;  ///< An earlier attempt to send this state was lost or skipped.
  Content content = Content::as_sent;
  Copy copy = Copy::none;

  static constexpr Fate lost_if(bool is_lost) { return is_lost ? Fate::lost : Fate::arrives; }

  [[nodiscard]] bool is_lost() const { return fate >= Fate::lost; }
  [[nodiscard]] bool is_garbled() const { return content == Content::garbled; }
  [[nodiscard]] bool is_copy() const { return copy == Copy::is_this; }
  [[nodiscard]] bool copy_follows() const { return copy == Copy::follows; }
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

  /// It has no use for messages that lie wholly between this time and the one that it gives.
  [[nodiscard]] virtual Time wants_messages_from(Time now) const { return wants_messages() ? now : never; }

  virtual void on_message(LinkId /*link*/, const Message& /*message*/) {}
  [[nodiscard]] MessageSink* watcher() { return wants_messages() ? this : nullptr; }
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
  std::uint64_t received = 0;  ///< These five for a radio.
  std::uint64_t collided = 0;
  std::uint64_t dropped = 0;           ///< Frames that never found the channel clear,
  std::uint64_t dropped_receipts = 0;  ///< and the neighbours that they were for.
  Time most_airtime{};
  std::uint64_t crossed = 0;  ///< Messages whose delay ended within the run, lost or not.
  Wide crossing_ns = 0;       ///< The sum of their delays.
  bool update_lost = false;   ///< Some cache is still waiting for a state whose message was lost.
};

}  // namespace gapsim
