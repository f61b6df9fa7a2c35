// A log with a JSON object in each line, as a table.
#include <nlohmann/json.hpp>

#include "link_logs/log_reading.hpp"

namespace gapsim {

namespace {

using Record = nlohmann::ordered_json;

/// Calls `visit(key, text)` for each plain value, with dots in the key of one that is nested. Lists are left
/// out.
template <class Visit>
void for_each_value(const Record& object, const std::string& prefix, const Visit& visit) {
  for (const auto& [name, value] : object.items()) {
    if (value.is_object()) for_each_value(value, prefix + name + ".", visit);
    if (value.is_string()) visit(prefix + name, value.template get<std::string>());
    if (value.is_number() || value.is_boolean()) visit(prefix + name, value.dump());
    if (value.is_null()) visit(prefix + name, "");
  }
}

Record record_in(const Lines& lines) {
  constexpr int deepest = 32;
  constexpr std::size_t longest_record = std::size_t{1} << 20U;
  if (lines.line().size() > longest_record)
    throw BadInput(fmt::format("line {}: is over 1 MiB, which is the limit for JSON Lines", lines.number()));
  const auto is_shallow = [](int depth, Record::parse_event_t /*event*/, Record& /*parsed*/) {
    return depth < deepest;
  };
  Record record = Record::parse(lines.line(), is_shallow, /*allow_exceptions=*/false);
  if (!record.is_object())
    throw BadInput(fmt::format("line {}: is not a JSON object, as the lines before it are", lines.number()));
  return record;
}

/// A nested key goes by its last part, unless another has that too.
std::vector<std::string> short_names(const std::vector<std::string>& keys) {
  const auto last_part = [](const std::string& key) { return key.substr(key.rfind('.') + 1); };
  std::vector<std::string> names;
  for (const std::string& key : keys)
    names.push_back(std::ranges::count(keys, last_part(key), last_part) == 1 ? last_part(key) : key);
  return names;
}

}  // namespace

Table table_of_json_lines(std::string_view text) {
  constexpr std::size_t most_keys = 1000;
  std::vector<std::string> keys;
  std::map<std::string, std::size_t> columns;
  for (Lines lines(text); lines.next_filled();) {
    for_each_value(record_in(lines), "", [&](const std::string& key, const std::string& /*cell*/) {
      if (columns.try_emplace(key, keys.size()).second) keys.push_back(key);
      if (keys.size() > most_keys)
        throw BadInput(fmt::format("its JSON Lines have over {} keys, which is the limit", grouped(most_keys)));
    });
  }
  if (keys.empty()) throw BadInput("its JSON Lines have no plain values");
  Table table({short_names(keys)});
  for (Lines lines(text); lines.next_filled();) {
    std::vector<std::string> cells(keys.size());
    for_each_value(record_in(lines), "",
                   [&](const std::string& key, const std::string& cell) { cells[columns.at(key)] = cell; });
    table.add_row(std::vector<std::string_view>(cells.begin(), cells.end()), lines.number());
  }
  return table;
}

}  // namespace gapsim
