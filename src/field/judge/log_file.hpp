#pragma once

#include "field/judge/device_logs.hpp"

namespace gapsim {

/// One file of device logs.
struct LogFile {
  std::map<NodeId, std::vector<LogRow>> rows;  ///< In the file's order.
  std::vector<std::uint32_t> cut_lines;
  std::map<std::string, std::size_t> other_events;  ///< With the first line of each.
  LogTimes form;
  std::string unit;
};

/// Comes before a file is decoded: a power cut may leave zeros where its last rows were.
std::string with_lost_bytes_marked(std::string bytes);

/// For use within reading_file(). `number` goes into each row's place.
LogFile read_log_file(std::string_view text, std::uint32_t number, const NodeNames& names,
                      const LogOptions& options);

/// Nothing if the text is no time. `unit` is for a bare number.
std::optional<LogTimes> read_one_time(std::string_view text, const std::string& unit,
                                      const LogOptions& options);

}  // namespace gapsim
