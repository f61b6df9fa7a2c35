// What devices have logged of themselves.
#pragma once

#include "field/station/station.hpp"
#include "link_logs/log_measurements.hpp"
#include "system/file.hpp"

namespace gapsim {

struct LogPlace {
  std::uint32_t file = 0;
  std::uint32_t line = 0;

  auto operator<=>(const LogPlace&) const = default;
};

struct LogRow {
  Time time{};  ///< Since 1970, if the logs have dates.
  LogEvent event = LogEvent::other;
  bool is_before_break = false;  ///< What came next is not in the log.
  LogPlace place;
  std::string detail;
};

struct DeviceLogs {
  std::vector<std::string> files;
  std::vector<std::vector<LogRow>> rows;  ///< By node, and then in the order of time.
  std::vector<LogPlace> cut_lines;
  std::vector<std::string> warnings;
  Time first = never;  ///< Of all rows.
  Time last = -never;

  LogTimes form;  ///< Of the first file's times, without the times.
  std::string unit;

  /// `gate.csv: line 7`.
  [[nodiscard]] std::string describe(LogPlace place) const;
  [[nodiscard]] std::string describe(Time time) const;

  /// A time as the logs write theirs. If they have dates, a duration counts from the first row.
  [[nodiscard]] Time read_time(std::string_view flag, const std::string& text) const;
};

struct DeviceLogOptions {
  LogOptions times;
  Time clock_error{};  ///< A node's clock may step back by so much.
};

/// Throws BadInput with the file, the line and the cause.
DeviceLogs read_device_logs(std::span<const Path> files, const TimedScenario& scenario,
                            const DeviceLogOptions& options = {});

/// A node's rows from a boot or a break to the next.
std::vector<std::span<const LogRow>> stretches_of(std::span<const LogRow> rows);

}  // namespace gapsim
