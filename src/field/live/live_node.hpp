// A node in real time, on a real socket.
#pragma once

#include "field/live/hooks.hpp"
#include "field/live/site_key.hpp"
#include "field/station/station.hpp"

namespace gapsim {

/// Of the monotonic clock, and since 1970.
Time monotonic_time();
Time wall_time();

struct NodeOptions {
  NodeId id = 0;
  std::map<NodeId, Endpoint> peers;
  Boot boot;
  std::function<Charge()> gauge;
  std::optional<Path> log;
  Hook on_wake;
  Hook on_sleep;
  std::function<void(const std::string&)> warn;

  /// For a run on one machine, whose nodes share a clock. Both times are of the monotonic clock.
  struct Schedule {
    Time boots_at{};
    Time until{};
    Time wall_ahead{};  ///< Of the monotonic clock.
    bool ends_in_crash = false;
    std::function<void()> on_ready;
  };
  std::optional<Schedule> schedule;
};

/// Until a signal, or the end of its schedule. Gives what became of the datagrams that reached it, in words.
std::string run_node(const TimedScenario& scenario, const Socket& socket, const SiteKey& key,
                     const NodeOptions& options);

/// Counts up in the file. Without one, or if that fails, it is the time of day in tenths of a second.
std::uint32_t next_boot_number(const std::optional<Path>& file,
                               const std::function<void(const std::string&)>& warn);

/// Of a file with a percentage, as Linux has for each battery. Nothing if it cannot be read as one.
std::optional<Charge> read_charge_file(const Path& file);

}  // namespace gapsim
