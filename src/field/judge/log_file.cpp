#include "field/judge/log_file.hpp"

#include <utility>

#include "tables/cells.hpp"

namespace gapsim {
namespace {

/// Stands for what is left where power failed: zeros in a file, or the ones of erased flash.
constexpr char lost_bytes = '\x1a';

struct DeviceColumns {
  std::optional<Column> time;
  std::optional<std::size_t> date;
  std::optional<std::size_t> node;
  std::optional<std::size_t> event;
  std::optional<std::size_t> detail;

  explicit DeviceColumns(std::span<const std::string> names) {
    for (const Column& column : classify(names)) {
      const std::string name = joined(words_of(column.name), "");
      if (column.role == Role::time && (!time || column.rank < time->rank)) time = column;
      if (column.role == Role::date) date = column.index;
      if (name == "node" || (!node && is_one_of(name, {"nodeid", "nodename", "device", "camera"})))
        node = column.index;
      if (name == "event") event = column.index;
      if (is_one_of(name, {"detail", "details"})) detail = column.index;
    }
  }

  [[nodiscard]] int found() const { return (time ? 1 : 0) + (node ? 1 : 0) + (event ? 1 : 0); }
};

int score_device_header(std::span<const std::string> cells) {
  const int found = DeviceColumns(cells).found();
  return found > 1 ? found : 0;
}

LogEvent event_named(std::string_view name) {
  return static_cast<LogEvent>(std::ranges::find(event_names, lower_case(name)) - event_names.begin());
}

/// Takes the lines that a reboot cut off out of a log, so that the rest is a table.
class CutLines {
 public:
  CutLines(const Table::Head& head, const DeviceColumns& columns, const NodeNames& names,
           const LogOptions& options)
      : head_(&head), columns_(&columns), names_(&names), options_(&options) {}

  /// Each keeps its number. A row may lack the cells after its event.
  std::string repaired(std::string_view text) {
    std::string whole;
    for (Lines lines(text); lines.next(); whole += '\n') {
      std::vector<std::string> cells = cells_of(lines.line(), head_->separator);
      if (lines.number() > head_->line && is_cut(lines, cells)) {
        nodes[static_cast<std::uint32_t>(lines.number())] = {node_at(cells, *columns_->node),
                                                             glued_boot(cells)};
        whole += '#';
        continue;
      }
      whole += lines.line();
      if (lines.number() <= head_->line || cells.size() < fewest_cells() || !node_at(cells, *columns_->node))
        continue;
      for (std::size_t count = cells.size(); count < head_->names.size(); ++count)
        whole += {head_->separator, '"', '"'};
      time_before_ = cells[columns_->time->index];
      opening_before_ = lines.line().front();
    }
    return whole;
  }

  /// By line: whose row it began as, and whose boot it runs into.
  std::map<std::uint32_t, std::array<std::optional<NodeId>, 2>> nodes;

 private:
  [[nodiscard]] std::size_t fewest_cells() const {
    return std::max({columns_->time->index, *columns_->node, *columns_->event}) + 1;
  }

  [[nodiscard]] std::optional<NodeId> node_at(std::span<const std::string> cells, std::size_t place) const {
    return place < cells.size() ? names_->find(cells[place]) : std::nullopt;
  }

  /// Firmware that does not end the line before it logs its boot leaves two rows in one.
  [[nodiscard]] std::optional<NodeId> glued_boot(std::span<const std::string> cells) const {
    for (std::size_t shift = 1; *columns_->event + shift < cells.size(); ++shift) {
      const bool follows_event = shift == 1 && event_named(cells[*columns_->event]) != LogEvent::other;
      if (follows_event || event_named(cells[*columns_->event + shift]) != LogEvent::boot) continue;
      if (const std::optional<NodeId> node = node_at(cells, *columns_->node + shift)) return node;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_cut(Lines lines, std::span<const std::string> cells) const {
    const std::string_view line = lines.line();
    if (line.find(lost_bytes) != std::string_view::npos) return true;
    if (line.empty() || !(starts_with_digit(line) || line.front() == opening_before_)) return false;
    // A quote that is not closed may as well begin a note of several lines.
    if (cells.empty()) return !lines.next() || lines.line().find(line.front()) == 0;
    if (cells.size() < fewest_cells() || glued_boot(cells)) return true;
    const std::string event = lower_case(cells[*columns_->event]);
    const auto goes_on = [&](std::string_view name) { return name.starts_with(event) && name != event; };
    if (std::ranges::any_of(event_names, goes_on)) return starts_with_digit(line) || !event.empty();
    const std::string& time = cells[columns_->time->index];
    return event_named(event) == LogEvent::boot && !time_before_.empty() && time.size() > time_before_.size() &&
           !read_one_time(time, "s", *options_) && read_one_time(time_before_, "s", *options_);
  }

  const Table::Head* head_;
  const DeviceColumns* columns_;
  const NodeNames* names_;
  const LogOptions* options_;
  std::string time_before_;
  char opening_before_ = '\0';
};

LogTimes times_in(const Table& table, const DeviceColumns& columns, const std::string& unit,
                  const LogOptions& options) {
  std::string with_date;
  const auto text = [&](std::size_t row) -> std::string_view {
    const std::string_view cell = table.cell(row, columns.time->index);
    return columns.date ? with_date = fmt::format("{} {}", table.cell(row, *columns.date), cell) : cell;
  };
  Numerals numerals(table.separator());
  LogReading reading{.options = options, .longest = longest_time};
  LogTimes read = read_times({table.rows(), text, [&](std::size_t row) { return table.line(row); }}, unit,
                             numerals, reading, "; " + columns_seen(table));
  numerals.finish();
  for (Time& time : read.times) {
    time += read.instant;
    // As a double, a count since 1970 is not exact to the nanosecond.
    if (read.has_date && !read.form.starts_with("as "))
      time = std::chrono::round<std::chrono::microseconds>(time);
  }
  return read;
}

void mark_breaks(LogFile& file, const CutLines& cuts) {
  for (auto [line, nodes] : cuts.nodes) {
    file.cut_lines.push_back(line);
    if (file.rows.size() == 1) nodes[0] = file.rows.begin()->first;
    for (const std::optional<NodeId> node : nodes) {
      if (!node || !file.rows.contains(*node)) continue;
      std::vector<LogRow>& rows = file.rows[*node];
      const auto next =
          std::ranges::lower_bound(rows, line, {}, [](const LogRow& row) { return row.place.line; });
      if (next != rows.begin()) std::prev(next)->is_before_break = true;
    }
  }
}

}  // namespace

std::optional<LogTimes> read_one_time(std::string_view text, const std::string& unit,
                                      const LogOptions& options) try {
  Numerals numerals(';');
  LogReading reading{options};
  return read_times({1, [&](std::size_t) { return text; }, [](std::size_t) { return 1; }}, unit, numerals,
                    reading, "");
} catch (const BadInput&) {
  return std::nullopt;
}

LogFile read_log_file(std::string_view text, std::uint32_t number, const NodeNames& names,
                      const LogOptions& options) {
  if (text.empty()) return {};
  const Table::Head head = find_header(text, score_device_header);
  const DeviceColumns columns(head.names);
  if (columns.found() < 3)
    refuse(fmt::format("expected a table with the columns time, node and event{}",
                       head.names.empty() ? "" : "; it has " + printable(joined(head.names, ", "))));
  CutLines cuts(head, columns, names, options);
  const std::string repaired = cuts.repaired(text);
  const auto is_empty = [](std::string_view line) { return line.empty() || line == "#"; };
  if (std::ranges::all_of(std::span<const std::string_view>(lines_of(repaired)).subspan(head.line), is_empty))
    return {};
  const Table table = read_table_text(repaired, score_device_header);

  LogFile file{.unit = options.units.contains("time") ? options.units.at("time") : columns.time->unit};
  file.form = times_in(table, columns, file.unit, options);
  const std::vector<Time> times = std::exchange(file.form.times, {});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::size_t line = table.line(row);
    const std::optional<NodeId> node = names.find(table.cell(row, *columns.node));
    if (!node) refuse(line, names.refusal(table.cell(row, *columns.node)));
    const LogEvent event = event_named(table.cell(row, *columns.event));
    if (event == LogEvent::other) file.other_events.emplace(lower_case(table.cell(row, *columns.event)), line);
    file.rows[*node].push_back({.time = times[row],
                                .event = event,
                                .place = {number, static_cast<std::uint32_t>(line)},
                                .detail = std::string(columns.detail ? table.cell(row, *columns.detail) : "")});
  }
  mark_breaks(file, cuts);
  return file;
}

std::string with_lost_bytes_marked(std::string bytes) {
  // UTF-16 has three equal bytes in a row at most.
  for (const char blank : {'\0', '\xff'}) {
    const std::string run(4, blank);
    for (std::size_t from = 0; (from = bytes.find(run, from)) != std::string::npos;)
      bytes.replace(from, bytes.find_first_not_of(blank, from) - from, 1, lost_bytes);
  }
  return bytes;
}

}  // namespace gapsim
