#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "quantities/quantities.hpp"
#include "sweep/plan.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

std::string plain(const Json& value) {
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : compact(value);
}

/// Without its folder, or the hash of a saved copy.
std::string file_name(const Json& path) {
  return std::string(original_name(Path(plain(path)).filename().string()));
}

/// What sets an object or a list apart from the axis's other values: `grid, rows 3`. `all` are their leaves.
std::string distinctive(const Json& leaves, std::span<const Json> all) {
  std::vector<std::string> parts;
  for (const auto& [pointer, leaf] : leaves.items()) {
    const std::string key = pointer.substr(pointer.rfind('/') + 1);
    const bool speaks_for_itself =
        is_one_of(key, {"kind", "distribution", "model", "file"}) || starts_with_digit(key);
    const auto has_it = [&, &pointer = pointer, &leaf = leaf](const Json& other) {
      return other.contains(pointer) && other[pointer] == leaf;
    };
    if (all.size() > 1 && std::ranges::all_of(all, has_it) && key != "file") continue;
    parts.push_back(key == "file"       ? file_name(leaf)
                    : speaks_for_itself ? plain(leaf)
                                        : key + " " + plain(leaf));
  }
  return parts.empty() ? "as it is" : joined(parts, ", ");
}

/// A bare path, as the migration from format 1 spells it out.
bool names_only_a_file(const Json& value) {
  if (!value.is_object() || !value.value("file", Json()).is_string()) return false;
  return value == Json{{"file", value["file"]}, {"loop", false}, {"offset", 0}} ||
         value == Json{{"file", value["file"]}, {"numbering", "as-listed"}};
}

/// A saved copy's name has lost any letter beyond ASCII, so files go by the names that were written.
std::vector<std::string> short_labels(std::span<const std::string> values,
                                      std::span<const std::string> written) {
  constexpr std::size_t most_compared = 200;
  const auto leaves = mapped(written.first(std::min(written.size(), most_compared)),
                             [](const std::string& text) { return json_of(text).flatten(); });
  std::vector<std::string> labels;
  for (const std::string& text : values) {
    const Json value = json_of(text);
    const Json given = json_of(written[labels.size()]);
    if (names_only_a_file(given)) {
      labels.push_back(file_name(given["file"]));
    } else if (given.is_structured()) {
      labels.push_back(given.empty() ? "none" : distinctive(given.flatten(), leaves));
    } else {
      labels.push_back(original_name(plain(value)) != plain(value) ? file_name(given) : plain(value));
    }
  }
  return labels;
}

}  // namespace

void Axis::choose_labels(std::span<const std::string> written) {
  parts.clear();
  const std::vector<std::string> names = split(key, ",");
  for (std::size_t place = 0; names.size() > 1 && place < names.size(); ++place) {
    Axis& part = parts.emplace_back(Axis{std::string(trimmed(names[place]))});
    std::vector<std::string> own;
    for (const std::string& text : values) part.values.push_back(compact(json_of(text).at(place)));
    for (const std::string& text : written) own.push_back(compact(json_of(text).at(place)));
    part.labels = short_labels(part.values, own);
  }
  const std::vector<std::string> shortest = short_labels(values, written);
  const auto short_form = [&](std::size_t i) {
    const auto each = mapped(parts, [&](const Axis& part) { return part.labels[i]; });
    return parts.empty() ? shortest[i] : joined(each, ", ");
  };
  const std::array<std::function<std::string(std::size_t)>, 4> forms{
      short_form, [&](std::size_t i) { return plain(json_of(written[i])); },
      [&](std::size_t i) { return values[i]; },
      [&](std::size_t i) { return fmt::format("{} #{}", values[i], i + 1); }};
  for (const auto& form : forms) {
    labels.clear();
    while (labels.size() < values.size()) labels.push_back(printable(form(labels.size())));
    if (std::set(labels.begin(), labels.end()).size() == labels.size()) return;
  }
}

std::optional<double> Axis::number(std::size_t index) const {
  const Json value = json_of(keys().front().values[index]);
  if (value.is_number()) return value.get<double>();
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  if (const std::optional<Electrical> quantity = parse_electrical(text)) return quantity->value;
  const std::optional<Time> time = parse_duration(text);
  return time ? std::optional(in_seconds(*time)) : std::nullopt;
}

std::optional<double> Axis::size(std::size_t index) const {
  if (const std::optional<double> quantity = number(index)) return quantity;
  const std::string text = lower_case(trimmed(plain(json_of(keys().front().values[index]))));
  return text == "mains" ? std::numeric_limits<double>::infinity() : parse_share(text);
}

}  // namespace gapsim
