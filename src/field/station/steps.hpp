// The rows of a device log that let a node's rules be replayed, and how their details are spelt.
#pragma once

#include "gapsim/node/frame_format.hpp"
#include "quantities/time.hpp"
#include "states/algorithm.hpp"

namespace gapsim {

/// The events of a device log. Any firmware writes the first four.
enum class LogEvent : std::uint8_t {
  boot,
  sees,
  sleeps,
  alive,
  hears,
  alarm,
  sends,
  hook,
  resumes,
  stops,
  other
};

inline constexpr std::array<std::string_view, 10> event_names{"boot",  "sees",  "sleeps", "alive",   "hears",
                                                              "alarm", "sends", "hook",   "resumes", "stops"};

constexpr std::string_view name_of(LogEvent event) { return event_names.at(static_cast<std::size_t>(event)); }

/// All that a node begins a life with.
struct Boot {
  std::uint32_t number = 0;
  Seed seed = 1;
  bool has_woken = false;  ///< As at time 0 of a simulation.
  bool has_hook = false;   ///< Whether it sees then depends on more than its rules.
  Charge charge = node::on_mains;
  State state = 0;
  std::vector<State> caches;
};

/// One call of the node.
struct NodeStep {
  /// With `sends` it repeats a frame that it withheld.
  enum class Kind : std::uint8_t { hears, alarm, sends };

  Kind kind = Kind::alarm;
  Time at{};  ///< Since the boot, by the monotonic clock.

  Port port = 0;  ///< These three for `hears`.
  node::FrameNumber frame;
  State heard = 0;
  std::optional<Charge> charge;  ///< If it read the battery.

  Rule rule = 0;
  State state = 0;
  std::optional<std::uint32_t> sent;  ///< The sequence number of its frame.
  bool withheld = false;  ///< A frame was due, but its camera was not ready or its timer was behind.

  [[nodiscard]] LogEvent event() const {
    return kind == Kind::hears ? LogEvent::hears : kind == Kind::alarm ? LogEvent::alarm : LogEvent::sends;
  }
};

constexpr bool is_step(LogEvent event) {
  return event == LogEvent::hears || event == LogEvent::alarm || event == LogEvent::sends;
}

std::string detail_of(const Algorithm& algorithm, const Boot& boot);
std::string detail_of(const Algorithm& algorithm, NodeId id, const NodeStep& step);

/// Whether it ends as those two do, and so is theirs and was not cut off.
bool is_whole_detail(std::string_view detail);

/// Both throw BadInput with what is amiss.
Boot read_boot(const Algorithm& algorithm, NodeId id, std::string_view text);
NodeStep read_step(const Algorithm& algorithm, NodeId id, LogEvent event, std::string_view text);

/// From a time since 1970: `2027-01-02T12:00:00.000000000Z`.
std::string format_utc(Time time);

}  // namespace gapsim
