#pragma once

#include "field/station/steps.hpp"
#include "system/file.hpp"

namespace gapsim {

inline constexpr std::string_view device_log_header = "time,node,event,detail\n";

/// Appends to a device log. It never waits and never throws: rows that cannot be written are left out.
class LogWriter {
 public:
  /// Without a file it writes to standard output. Throws CouldNotFinish if the path itself is wrong.
  LogWriter(std::optional<Path> file, std::string_view node);
  LogWriter(const LogWriter&) = delete;
  LogWriter& operator=(const LogWriter&) = delete;
  ~LogWriter();

  /// After rows were left out, it first says so, and again what it last said of seeing. False if it failed.
  bool write(Time since_1970, LogEvent event, std::string_view detail = {});

 private:
  bool open_file();
  bool put(std::string_view text);

  std::optional<Path> file_;
  std::string node_;
  int descriptor_ = -1;
  bool has_header_ = false;
  bool is_in_line_ = false;
  bool has_lost_rows_ = false;
  bool sees_ = false;
};

}  // namespace gapsim
