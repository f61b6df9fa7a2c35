#include "field/judge/device_logs.hpp"

#include <utility>

#include "field/judge/log_file.hpp"
#include "quantities/quantities.hpp"
#include "text/encoding.hpp"

namespace gapsim {
namespace {

bool is_clock_time(const LogTimes& form) { return !form.has_date && form.form.starts_with("as "); }

/// The whole days that bring a time of day nearest to another time.
Time days_towards(Time time, Time other) { return std::chrono::round<std::chrono::days>(other - time); }

/// Ignoring it could count a camera that is off as seeing.
void refuse_lookalike(const std::string& event, std::size_t line) {
  const auto has = [&](std::string_view part) { return event.find(part) != std::string::npos; };
  if (has("sleep") || has("boot") || has("reset") || has("_off") ||
      nearest(event, std::span(event_names).first(3)) ||
      is_one_of(event, {"off", "down", "start", "starts", "restart", "crash", "panic", "watchdog", "standby",
                        "shutdown", "blind"}))
    refuse(line,
           fmt::format("found the event {}, which may say whether the node sees; write boot, sees or sleeps",
                       quoted_cell(event)));
}

void align_with_first(LogFile& file, const DeviceLogs& logs) {
  const auto may_swap = [](const LogTimes& form) {
    return form.form.find("%Y") != 3 && form.form.starts_with("as ");
  };
  const bool differ =
      file.form.has_date != logs.form.has_date || is_clock_time(file.form) != is_clock_time(logs.form);
  const bool is_doubtful = file.form.has_date && may_swap(file.form) && may_swap(logs.form) &&
                           file.form.form.substr(0, 8) != logs.form.form.substr(0, 8);
  if (differ || is_doubtful)
    refuse(fmt::format("its times read {}, and those of {} {}, so they cannot be lined up. Write them alike{}",
                       file.form.form, logs.files.front(), logs.form.form,
                       differ ? "" : ", or give the form with --set logs.time_format=FORM"));
  const Time shift = is_clock_time(file.form) ? days_towards(file.form.instant, logs.form.instant) : Time{};
  for (auto& [node, rows] : file.rows) {
    for (LogRow& row : rows) row.time += shift;
  }
}

void put_in_order(std::vector<LogRow>& rows, Time clock_error, DeviceLogs& logs) {
  if (rows.front().time > rows.back().time && std::ranges::is_sorted(rows, std::greater{}, &LogRow::time) &&
      rows.front().event != LogEvent::boot)
    std::ranges::reverse(rows);
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    LogRow& before = *std::prev(row);
    if (before.time - row->time <= clock_error) {
      row->time = std::max(row->time, before.time);
    } else if (before.event == LogEvent::boot && row - rows.begin() > 1 &&
               std::prev(row, 2)->time <= row->time) {
      // The digits of a row that was cut off have run into its time.
      logs.cut_lines.push_back(before.place);
      before.time = row->time;
    } else {
      refuse(row->place.line,
             fmt::format("this node's time runs backwards by {} since line {}. All rows need one clock, which "
                         "a reboot does not reset. "
                         "Sort the rows, or if its clock was set, remove those from before that",
                         describe_duration(before.time - row->time), before.place.line));
    }
  }
}

/// A node's log may be in several files, and one between them may be missing.
std::vector<LogRow> joined_rows(std::vector<std::vector<LogRow>> parts, Time grace, const DeviceLogs& logs) {
  std::ranges::stable_sort(parts, {}, [](const std::vector<LogRow>& part) { return part.front().time; });
  std::vector<LogRow> rows;
  for (std::vector<LogRow>& part : parts) {
    if (!rows.empty() && part.front().time < rows.back().time)
      throw BadInput(fmt::format("{}: this node's rows overlap in time with those in {}; give each row once",
                                 logs.describe(part.front().place), logs.files[rows.back().place.file]));
    if (!rows.empty() && part.front().time - rows.back().time > grace) rows.back().is_before_break = true;
    std::ranges::move(part, std::back_inserter(rows));
  }
  return rows;
}

/// In the log of one of our own nodes, a line may be cut off within its detail.
void find_cut_details(std::vector<LogRow>& rows, DeviceLogs& logs) {
  const auto is_ours = [](const LogRow& row) { return row.event == LogEvent::boot || is_step(row.event); };
  const auto is_whole = [&](const LogRow& row) { return is_ours(row) && is_whole_detail(row.detail); };
  if (std::ranges::none_of(rows, is_whole)) return;
  for (LogRow& row : rows) {
    if (!is_ours(row) || is_whole(row)) continue;
    logs.cut_lines.push_back(row.place);
    row.is_before_break = true;
    if (is_step(row.event)) row.event = LogEvent::alive;
  }
}

}  // namespace

DeviceLogs read_device_logs(std::span<const Path> files, const TimedScenario& scenario,
                            const DeviceLogOptions& options) {
  constexpr std::size_t largest = std::size_t{1} << 30U;
  const NodeNames names(*scenario.algorithm);
  DeviceLogs logs;
  std::vector<std::vector<std::vector<LogRow>>> parts(scenario.algorithm->real_nodes());
  std::set<std::string> other_events;
  for (const Path& path : files) {
    const auto number = static_cast<std::uint32_t>(logs.files.size());
    const std::string name = logs.files.emplace_back(path.string());
    const std::string bytes = path == "-" ? read_input(path, largest) : read_unzipped(path, largest);
    const std::string text = as_utf8(with_lost_bytes_marked(bytes), name);
    reading_file(name, [&] {
      LogFile file = read_log_file(text, number, names, options.times);
      for (const std::uint32_t line : file.cut_lines) logs.cut_lines.push_back({number, line});
      for (const auto& [event, line] : file.other_events)
        refuse_lookalike(*other_events.insert(event).first, line);
      if (file.rows.empty()) return logs.warnings.push_back(name + ": has no rows");
      if (logs.form.form.empty()) std::tie(logs.form, logs.unit) = std::tie(file.form, file.unit);
      align_with_first(file, logs);
      for (auto& [node, rows] : file.rows) {
        put_in_order(rows, options.clock_error, logs);
        parts[node].push_back(std::move(rows));
      }
    });
  }
  for (auto& own : parts) {
    std::vector<LogRow>& rows = logs.rows.emplace_back(joined_rows(std::move(own), grace_of(scenario), logs));
    if (rows.empty()) continue;
    find_cut_details(rows, logs);
    logs.first = std::min(logs.first, rows.front().time);
    logs.last = std::max(logs.last, rows.back().time);
  }
  std::ranges::sort(logs.cut_lines);
  if (!other_events.empty())
    logs.warnings.push_back("these events only show that the node was alive: " +
                            printable(cut_short(fmt::to_string(fmt::join(other_events, ", ")), 200)));
  return logs;
}

std::vector<std::span<const LogRow>> stretches_of(std::span<const LogRow> rows) {
  std::vector<std::span<const LogRow>> stretches;
  for (auto first = rows.begin(), row = first; row != rows.end();) {
    const bool breaks = row->is_before_break || row->event == LogEvent::stops;
    const bool ends = ++row == rows.end() || breaks;
    if (ends || row->event == LogEvent::boot || row->event == LogEvent::resumes)
      stretches.emplace_back(std::exchange(first, row), row);
  }
  return stretches;
}

std::string DeviceLogs::describe(LogPlace place) const {
  return fmt::format("{}: line {}", printable(files[place.file]), place.line);
}

std::string DeviceLogs::describe(Time time) const {
  if (!form.has_date && !is_clock_time(form)) return fmt::format("{} s", in_seconds(time));
  // By the first log's own clock, to the millisecond.
  const Time offset = std::chrono::round<std::chrono::minutes>(form.origin - form.instant);
  const std::string text = replaced(format_utc(time + offset).substr(0, 23), "T", " ");
  return form.has_date ? text : text.substr(text.find(' ') + 1);
}

Time DeviceLogs::read_time(std::string_view flag, const std::string& text) const {
  const bool has_clock = form.has_date || is_clock_time(form);
  if (const std::optional<Time> length = parse_duration(text); has_clock && length && *length <= longest_time)
    return first + *length;
  std::optional<LogTimes> read;
  if (form.form.starts_with("as ")) read = read_one_time(text, "", {.time_format = form.form.substr(3)});
  if (!read) read = read_one_time(text, has_clock ? "" : unit.empty() ? "s" : unit, {});
  const bool fits = read && (is_clock_time(*read) ? has_clock : read->has_date == form.has_date) &&
                    (!is_clock_time(form) || is_clock_time(*read));
  if (!fits)
    throw BadInput(fmt::format("{} {}: expected a time as the logs have them, such as \"{}\"{}", flag, text,
                               describe(first), has_clock ? ", or a duration since their first row" : ""));
  if (!read->form.starts_with("as "))
    return read->has_date ? std::chrono::round<std::chrono::microseconds>(read->instant) : read->instant;
  // Without a zone of its own, it is by the first log's clock.
  const bool has_zone = read->form.find_first_of("zZ") != std::string::npos;
  const Time time = read->instant -
                    (has_zone ? Time{} : std::chrono::round<std::chrono::minutes>(form.origin - form.instant));
  return read->has_date ? time : time + days_towards(time, first + (last - first) / 2);
}

}  // namespace gapsim
