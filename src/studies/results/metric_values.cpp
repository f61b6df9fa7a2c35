// Reads a metric's value from a summary, and puts it in words.

#include <nlohmann/json.hpp>

#include "results/summary_json.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {

Json parse_summary(std::string_view text) {
  Json summary = json_of(text);
  const Json measures = summary.value("measures", Json::object());
  for (const auto& [name, value] : measures.items()) summary[std::string(measure_prefix) + name] = value;
  return summary;
}

std::optional<double> value_of(const Json& summary, std::string_view metric) {
  if (metric == "violated") {
    const Json verdict = summary.value("verdict", Json());
    return verdict.is_null() ? std::nullopt : std::optional<double>(verdict == "violated" ? 1 : 0);
  }
  // Without a device no node has to wake, so a sweep that varies the device still has these two in every cell.
  if (metric == "blind_fraction" && !summary.contains(metric)) return value_of(summary, "gap_fraction");
  if (metric == "blind_time_s" && !summary.contains(metric)) return value_of(summary, "gap_time_s");
  const auto found = summary.find(metric);
  if (found == summary.end() || found->is_null()) return std::nullopt;
  return found->is_boolean() ? static_cast<double>(found->get<bool>()) : found->get<double>();
}

std::string label_of(const Metric& metric, bool with_waking) {
  std::string label(metric.label);
  if (with_waking && metric.name.starts_with("gap_")) label = replaced(label, "blind", "with no holder");
  return label;
}

std::string describe_value(const Metric& metric, double value, bool as_rate) {
  if (metric.method == Method::rare_share)
    return as_rate ? describe_share_of_time(value) : percent(value) + " of a run";
  if (metric.limit == Limit::one) return percent(value);
  return metric.is_time() ? describe_duration(std::chrono::duration<double>(value)) : short_number(value);
}

}  // namespace gapsim
