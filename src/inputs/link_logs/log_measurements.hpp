// The delay and the loss in one row of a log's table.
#pragma once

#include <span>

#include "link_logs/log_columns.hpp"
#include "tables/numerals.hpp"

namespace gapsim {

class Measurements {
 public:
  /// All four must outlive this.
  Measurements(const Table& table, const LogColumns& columns, Numerals& numerals, LogReading& reading);

  /// Without its time. With `before`, the counts of lost and sent probes are running totals since that row.
  Sample read(std::size_t row, std::optional<std::size_t> before);

  /// Says what was read, and refuses a delay that looks like a mark for loss.
  void finish();

 private:
  /// Nothing if the cell marks a lost probe.
  std::optional<Time> read_delay(std::size_t row, const Column& column);
  std::optional<bool> word_says_lost(std::string_view cell, Role role);
  double read_loss(std::size_t row, const Column& column, bool has_delay);
  double loss_since(std::size_t before, std::size_t row);
  [[nodiscard]] std::optional<bool> says_lost(std::string_view cell, Role role) const;
  [[nodiscard]] bool is_marked_lost(std::string_view cell) const;
  void refuse_marks_for_loss() const;
  void note_extremes(Time delay, std::size_t row);

  /// The rows that have one delay.
  struct Extreme {
    Time delay{};
    std::size_t first_row = 0;
    std::uint64_t rows = 0;
  };

  const Table* table_;
  const LogColumns* columns_;
  Numerals* numerals_;
  LogReading* reading_;
  std::optional<Time> delay_unit_;
  std::map<std::string, std::optional<bool>, std::less<>> words_;  ///< A few words fill a million rows.
  std::uint64_t marks_ = 0;
  std::uint64_t unmeasured_ = 0;
  std::map<Time, Extreme> slowest_;  ///< The two longest delays,
  std::map<Time, Extreme> fastest_;  ///< and the two shortest.
};

/// Whether the cell is a word for a probe's fate, or a yes or a no.
bool is_outcome_word(std::string_view cell);

struct LogTimes {
  std::vector<Time> times;  ///< Counted from the first cell's.
  std::string form;         ///< How they were read, for people.
  Time origin{};            ///< The first cell's, by its own clock: since 1970 if it has a date.
  bool has_date = false;
  Time instant{};  ///< The origin again, but not rounded, and in UTC if its zone is known.
};

/// Numbers of some unit, times since 1970, dates or clock times. `unit` is the header's, or none. `context`
/// ends a message.
LogTimes read_times(const Cells& cells, const std::string& unit, Numerals& numerals, LogReading& reading,
                    std::string_view context);

/// Whether both counts only rise, the second in every row.
bool are_running_counts(std::span<const double> counted, std::span<const double> sent);

/// Whether the shares are those of all probes so far, of which there have been so many by each row.
bool is_running_share(std::span<const double> shares, std::span<const double> probes);

}  // namespace gapsim
