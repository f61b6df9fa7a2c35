// Words in place of the names of keys and metrics.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "quantities/quantities.hpp"
#include "words/sweep/sheet.hpp"

namespace gapsim {
namespace {

/// Without the places in lists.
std::vector<std::string> steps_of(std::string_view key) {
  std::vector<std::string> steps = split(key, ".");
  std::erase_if(steps, starts_with_digit);
  return steps;
}

/// ` (entry 2)`, if the key is in a list and not its first item.
std::string entry_of(std::string_view key) {
  for (const std::string& step : split(key, ".")) {
    if (const auto place = exact_number<std::uint64_t>(step); place > 0)
      return fmt::format(" (entry {})", *place + 1);
  }
  return "";
}

/// A quantity has a blank before its unit.
std::string value_in_words(const Json& value, const std::string& label) {
  if (value.is_boolean()) return value == true ? "on" : "off";
  if (value.is_null()) return "none";
  if (value.is_number()) return fmt::format("{}", value.get<double>());
  std::string text = printable(label.empty() && value.is_string() ? value.get<std::string>() : label);
  const std::size_t unit = text.find_last_of("0123456789") + 1;
  const bool is_quantity = parse_duration(text) || parse_electrical(text);
  if (is_quantity && unit < text.size() && text[unit] != ' ') text.insert(unit, " ");
  return text;
}

}  // namespace

std::string key_in_words(std::string_view key) {
  static const std::map<std::string_view, std::string_view> nouns{
      {"timeout", "time-out"},
      {"backoff", "back-off"},
      {"duration", "simulated time"},
      {"nodes", "number of nodes"},
      {"topology", "network"},
      {"topology.range", "radio range"},
      {"parameters.watchers", "number of watchers"},
      {"links.loss", "message loss"},
      {"links.loss.mean", "message loss"},
      {"links.loss.burst_length", "burst length"},
      {"links.delay", "message delay"},
      {"links.delay.mean", "mean message delay"},
      {"links.trace", "link log"},
      {"links.trace.file", "link log"},
      {"device.wake_up", "wake-up time"},
      {"device.power_awake", "power while awake"},
      {"device.power_asleep", "power while asleep"},
      {"device.harvest.panel", "solar panel"},
      {"device.harvest.file", "record of sunshine"},
      {"faults.for", "length of failure"},
      {"faults.mean_interval", "mean time between failures"}};
  std::vector<std::string> steps = steps_of(key);
  if (const auto noun = nouns.find(joined(steps, ".")); noun != nouns.end()) return std::string(noun->second);
  if (steps.size() > 1 && is_one_of(steps.front(), {"device", "parameters", "sweep"}))
    steps.erase(steps.begin());
  return printable(replaced(joined(steps, " "), "_", " "));
}

std::string setting_in_words(std::string_view key, const Json& value, const std::string& label) {
  const bool is_count = value.is_number() && value >= 0;
  if (is_count && key == "parameters.watchers") return counted(value.get<std::uint64_t>(), "watcher");
  if (is_count && key == "nodes") return counted(value.get<std::uint64_t>(), "node");
  if (value == "mains") return "mains power" + entry_of(key);
  const std::string noun = key_in_words(key);
  const bool is_share = value.is_number() && (noun == "message loss" || noun.ends_with("share"));
  const std::string text = is_share ? percent(value.get<double>()) : value_in_words(value, label);
  if (!starts_with_digit(text)) return fmt::format("{} for the {}{}", text, noun, entry_of(key));
  const bool has_vowel = noun.find_first_of("aeiou") == 0;
  return fmt::format("{} {} of {}{}", has_vowel ? "an" : "a", noun, text, entry_of(key));
}

std::string metric_in_words(const Analysis& analysis, std::string_view name) {
  static const std::map<std::string_view, std::string_view> nouns{
      {"blind_fraction", "blind time"},
      {"blind_time_s", "blind time of a run"},
      {"worst_zone_blind_fraction", "blind time of the worst zone"},
      {"gap_fraction", "time without a holder"},
      {"gap_time_s", "time without a holder in a run"},
      {"gap_count", "number of gaps in a run"},
      {"battery_life_s", "battery life"},
      {"airtime_fraction", "busiest node's share of time on the air"}};
  const auto wakes = [](const Cell& cell) { return cell.risks.wakes; };
  // If no node has to wake, the gaps are all of the blind time.
  const bool is_blind_time = name == "gap_fraction" && std::ranges::none_of(analysis.plan().cells, wakes);
  const auto noun = nouns.find(is_blind_time ? "blind_fraction" : name);
  if (noun != nouns.end()) return fmt::format("the {}", noun->second);
  const std::string label(metric_named(name).label);
  return "the " + printable(replaced(label.substr(0, label.rfind(" (s)")), "_", " "));
}

}  // namespace gapsim
