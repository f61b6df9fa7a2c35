// Holds a node's log to its rules.
#pragma once

#include "field/judge/device_logs.hpp"
#include "results/time_windows.hpp"

namespace gapsim {

/// Takes the rows of one life through the node.
class LogReplay {
 public:
  /// Both throw BadInput with how the row departs from the rules.
  LogReplay(const TimedScenario& scenario, NodeId id, const LogRow& boot);
  void take(const LogRow& row);

  [[nodiscard]] const Boot& boot() const { return boot_; }
  [[nodiscard]] Station& station() { return station_; }

  /// Of the last row that was a step.
  [[nodiscard]] const NodeStep& step() const { return step_; }
  [[nodiscard]] const node::Effects& effects() const { return effects_; }

 private:
  void take_step(const NodeStep& logged);
  void check_sight() const;

  const Algorithm* algorithm_;
  NodeId id_;
  Boot boot_;
  Charge charge_;
  Station station_;
  NodeStep step_;
  node::Effects effects_;
  bool sees_ = false;
};

struct Departure {
  NodeId node = 0;
  Time time{};
  LogPlace place;
  std::string how;
};

struct LoggedFrame {
  Time time{};
  node::FrameNumber number;
};

struct Conformance {
  std::vector<Departure> departures;  ///< Each node's first, the earliest first.
  std::vector<NodeId> unshown;        ///< Those with rows that cannot be replayed.
  std::uint64_t steps = 0;

  /// These are of the steps that were replayed.
  std::vector<Time> moves;
  std::vector<Time> handovers;
  std::vector<std::vector<LoggedFrame>> sent;   ///< By node.
  std::vector<std::vector<LoggedFrame>> heard;  ///< By link.
  std::vector<std::vector<Window>> replayed;    ///< By node.

  [[nodiscard]] std::optional<bool> conforms() const {
    if (!departures.empty()) return false;
    return unshown.empty() ? std::optional(true) : std::nullopt;
  }
};

Conformance replay_logs(const TimedScenario& scenario, const DeviceLogs& logs);

/// Whether each frame that was sent while its receiver's log ran is in that log.
struct MeasuredLink {
  Edge ends;
  std::vector<std::pair<Time, bool>> losses;

  [[nodiscard]] std::uint64_t lost() const {
    return static_cast<std::uint64_t>(std::ranges::count(losses, true, &std::pair<Time, bool>::second));
  }
};

/// Those with any such frame in the window.
std::vector<MeasuredLink> measure_links(const TimedScenario& scenario, const Conformance& conformance,
                                        Window window, Time clock_error);

}  // namespace gapsim
