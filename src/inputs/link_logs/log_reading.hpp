// What the readers of link logs share.
#pragma once

#include "link_logs/link_log.hpp"
#include "tables/refusal.hpp"
#include "tables/table.hpp"

namespace gapsim {

/// A log while it is being read.
struct LogReading {
  LogOptions options;
  LinkLog log;
  Time longest = longest_log;  ///< Times are read exactly up to twice this.

  void warn(std::size_t line, std::string_view doubt);

  /// `3 things`, then the rest of the sentence. Nothing is said of none.
  void assume(std::uint64_t count, std::string_view noun, std::string_view rest);

  /// Refuses to merge links. Each is its values in `columns`, with the number of its rows.
  [[noreturn]] void fail_with_links(std::string_view cause, std::span<const std::string> columns,
                                    const std::map<std::vector<std::string>, std::size_t>& links,
                                    std::string_view advice = "") const;
};

/// One cell from each of some rows.
struct Cells {
  std::size_t count = 0;
  std::function<std::string_view(std::size_t)> text;
  std::function<std::size_t(std::size_t)> line;
};

bool is_ping_output(std::string_view text, const LogOptions& options);
void read_ping_output(std::string_view text, LogReading& reading);

Table table_of_json_lines(std::string_view text);
Table table_of_k7(std::string_view text, LogReading& reading);
void read_log_table(Table table, LogReading& reading);

}  // namespace gapsim
