#include <nlohmann/json.hpp>

#include "scenario/sections.hpp"
#include "system/errors.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::array<std::string_view, 2> share_unit_names{"%", "share"};

void read_log_columns(const Field& field, LogOptions& options) {
  constexpr std::array<std::string_view, 7> roles{"time", "delay", "loss", "success", "seq", "src", "dst"};
  options.columns = read_columns(field, roles);
  if (options.columns.contains("loss") && options.columns.contains("success"))
    field.refuse("name the column of either loss or success, not both");
}

std::string as_cell(const Json& value) { return value.is_string() ? value.get<std::string>() : compact(value); }

void read_where(const Field& field, LogOptions& options) {
  if (!field.given()) return;
  const bool flat = field.is_object() && std::ranges::all_of(field.json(), &Json::is_primitive);
  if (!flat)
    return static_cast<void>(field.expect(R"(columns and their values, such as {"src": 0, "dst": 1})"));
  Json kept = Json::object();
  for (const auto& [name, value] : field.json().items()) {
    if (!value.is_null()) options.where[name] = as_cell(kept[name] = value);
  }
  field.resolve(kept);
}

void read_marks(const Field& field, LogOptions& options) {
  if (!field.given()) return;
  const Json marks = field.is_list() ? field.json() : Json::array({field.json()});
  if (!std::ranges::all_of(marks, &Json::is_primitive))
    return static_cast<void>(field.expect(R"(what marks a lost probe, such as [0, "down"])"));
  std::ranges::transform(marks, std::back_inserter(options.lost.emplace()), as_cell);
  field.resolve(marks);
}

std::string log_name(const Field& file) {
  return printable(original_name(Path(file.written()).filename().string())) + ": ";
}

/// Names may be numerals too, so a log goes by whichever fits more of its links.
bool goes_by_name(const Field& file, const TraceRows& rows, const Algorithm& algorithm) {
  const Site* site = algorithm.site();
  if (site == nullptr || site->names.empty() || !rows.is_per_link()) return false;
  if (site->numbers_are_ambiguous) return true;
  std::size_t by_name = 0;
  std::size_t by_number = 0;
  bool differ = false;
  site->graph.for_each_link([&](LinkId link) {
    const auto [from, to] = Edge(site->graph.sender(link), site->graph.receiver(link));
    by_name += rows.by_ends.count({{site->names[from], site->names[to]}});
    by_number += rows.by_ends.count({{std::to_string(from), std::to_string(to)}});
    differ |= site->names[from] != std::to_string(from);
  });
  if (differ && by_name == by_number && by_name > 0)
    file.warn(
        "its sources and destinations fit both the nodes' names and their numbers; they are taken for names");
  return by_name >= by_number;
}

}  // namespace

LogOptions read_log_options(const Field& field) {
  LogOptions options{.key_prefix = field.key().empty() ? "" : field.key() + "."};
  read_log_columns(field["columns"], options);
  read_unit(field["units"], "time", time_unit_names, options);
  read_unit(field["units"], "delay", time_unit_names, options);
  read_unit(field["units"], "loss", share_unit_names, options);
  read_where(field["where"], options);
  read_marks(field["lost"], options);
  if (field["time_format"].given()) options.time_format = field["time_format"].text();
  if (field["interval"].given()) options.interval = field["interval"].duration(positive_duration);
  if (field["round_trip"].given()) options.round_trip = field["round_trip"].boolean(false);
  if (field["pauses"].given()) options.skip_pauses = field["pauses"].choice<bool>({"hold", "skip"});
  if (field["per_link"].given()) options.per_link = field["per_link"].boolean(false) == true;
  return options;
}

Trace read_playback(const Field& field) {
  Trace trace{.loop = field["loop"].boolean(true) == true};
  const Field offset = field["offset"];
  if (!offset.given() || offset.is("random")) {
    offset.resolve_text("random");
  } else if (offset.is_text() && !starts_with_digit(offset.written())) {
    offset.expect(R"(a duration such as "30s", or "random")");
  } else {
    trace.offset = offset.duration(any_duration).value_or(Time{});
  }
  return trace;
}

std::shared_ptr<const Trace> read_trace(const Field& field, const Algorithm* algorithm) {
  const Field file = field.is_object() ? field["file"] : field;
  file.resolve_text("");  // It comes first, and its saved name follows.
  Trace trace = field.is_object() ? read_playback(field) : Trace{};
  const LogOptions options =
      field.is_object() ? read_log_options(field) : LogOptions{.key_prefix = field.key() + "."};
  if (!file.is_text()) {
    file.expect("the path of a file");
    return nullptr;
  }

  try {
    const ReadLog& log = file.read_log(options);
    const Replay& replay = log.replay;
    for (const std::string& warning : replay.log.warnings) file.warn(log_name(file) + warning);
    // A saved scenario spells its defaults out.
    if (!field.is_object())
      field.resolve({{"file", log.saved_name}, {"loop", trace.loop}, {"offset", "random"}});
    trace.rows = replay.rows;

    trace.by_name = algorithm != nullptr && goes_by_name(file, *trace.rows, *algorithm);
    trace.description = log_name(file) + describe_log(replay);
    return std::make_shared<Trace>(std::move(trace));
  } catch (const BadInput& error) {
    file.refuse_file(error.what());
    return nullptr;
  }
}

}  // namespace gapsim
