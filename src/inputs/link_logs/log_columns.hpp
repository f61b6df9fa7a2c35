// Which column of a log's table holds what.
#pragma once

#include "link_logs/log_reading.hpp"

namespace gapsim {

/// What a column's name says that it holds.
enum class Role : std::uint8_t {
  none,
  time,
  date,
  delay,
  loss,     ///< 1 or true if the probe was lost,
  success,  ///< or if it arrived;
  status,   ///< or a word for either.
  sent,     ///< How many probes the row counts.
  sequence,
  source,
  destination,
  link  ///< Anything else that tells links apart.
};

struct Column {
  std::size_t index = 0;
  std::string name;
  Role role = Role::none;
  int rank = 0;                 ///< Of two with one role, the lower is the surer.
  std::string unit;             ///< `ms`, `%`, or none.
  bool counts = false;          ///< It may be a number of probes, such as `received`.
  bool round_trip = false;      ///< For a delay.
  bool hints_at_delay = false;  ///< A part of its name does, which is only a reason to ask.
  bool chosen = false;          ///< The user named it.
};

struct LogColumns {
  std::optional<Column> time;
  std::optional<Column> date;
  std::optional<Column> delay;
  std::optional<Column> outcome;  ///< Loss, success or status.
  std::optional<Column> sent;
  std::optional<Column> sequence;
  std::vector<Column> links;
  std::vector<Column> unused;
};

/// `Avg RTT (ms)`, `avgRttMs` and `avg_rtt_ms` have the same words.
std::vector<std::string> words_of(std::string_view name);

/// What each name says of its column.
std::vector<Column> classify(std::span<const std::string> names);

HeaderScore header_score(const LogOptions& options);

/// Whether the header has a time or a sequence number, and something that is measured beside it.
bool names_a_log(std::span<const std::string> names);

/// Fails if a column that is needed is missing, or if two would do.
LogColumns choose_columns(const Table& table, const LogReading& reading);

}  // namespace gapsim
