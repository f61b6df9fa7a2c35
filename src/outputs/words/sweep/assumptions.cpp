// What a decision rests on.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "quantities/quantities.hpp"
#include "words/fault_words.hpp"
#include "words/sweep/sheet.hpp"

namespace gapsim {
namespace {

/// The texts under one label of the scenario's setting. A further line has no label of its own.
std::string text_under(std::span<const Fact> facts, std::string_view label) {
  std::vector<std::string> lines;
  for (auto fact = std::ranges::find(facts, label, &Fact::label);
       fact != facts.end() && (lines.empty() || fact->label.empty()); ++fact)
    lines.push_back(fact->text);
  if (lines.empty() || !lines.front().ends_with(", except:")) return joined(lines, "; ");
  const auto in_brackets = [](std::string line) {
    const std::size_t colon = line.rfind(": ");
    return colon == std::string::npos ? line.substr(line.find(' ') + 1) : line.replace(colon, 2, " (") + ")";
  };
  lines.front().back() = ' ';
  return lines.front() + "for " + listed(mapped(std::span(lines).subspan(1), in_brackets));
}

std::string assumed_site(const Algorithm& algorithm) {
  const std::string nodes = counted(algorithm.real_nodes(), "node");
  if (algorithm.site() == nullptr) return fmt::format("the site is a ring of {}", nodes);
  return fmt::format("the site is {}. It has {}, with {} of neighbours", algorithm.site()->description, nodes,
                     counted(algorithm.real_graph().port_count() / 2, "pair"));
}

std::string assumed_zones(const Algorithm& algorithm) {
  constexpr std::size_t most_named = 12;
  const Zones* zones = algorithm.zones();
  if (zones == nullptr) return "no zones are given, so any one camera counts as watching the whole site";
  const std::vector<std::size_t> sizes = mapped(*zones, [](const Zone& zone) { return zone.nodes.size(); });
  const std::vector<std::string> names = mapped(*zones, [](const Zone& zone) { return printable(zone.name); });
  const auto [fewest, most] = std::ranges::minmax(sizes);
  return fmt::format(
      "the site has {}: {}. {} is seen by {}. The site counts as blind while any zone has no camera watching "
      "it",
      counted(zones->size(), "zone"), listed(names, most_named), zones->size() > 1 ? "Each" : "It",
      counted(fewest, most, "camera"));
}

std::string assumed_algorithm(const CheckedScenario& checked) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : checked.algorithm().setting().parameters)
    settings.push_back(setting_in_words("parameters." + name, value));
  for (const char* key : {"hold", "timer.period", "timer.jitter", "timeout", "backoff"}) {
    const Json value = checked.resolved->value(Json::json_pointer(pointer_to(key)), Json());
    if (value.is_string() && parse_duration(value.get<std::string>()) > Time{})
      settings.push_back(setting_in_words(key, value));
  }
  std::string text = "the nodes run " + printable(checked.algorithm().declared().name);
  if (!settings.empty()) text += ", with " + listed(settings);
  if (checked.is_timed() && checked.timed().clock_drift > 0)
    text += fmt::format(". Their clocks are off by up to {:g} ppm", checked.timed().clock_drift * 1e6);
  return text;
}

/// The camera, and the weather that charges it.
std::vector<Fact> assumed_device(const CheckedScenario& checked, std::span<const Fact> setting) {
  if (!checked.timed().device)
    return {{"Camera",
             "no device is given, so a node sees as soon as it holds the token, and no battery runs out"}};
  const std::string camera = fmt::format("a node draws {}. It runs on {}",
                                         replaced(text_under(setting, "power"), ", wakes", ", and wakes"),
                                         text_under(setting, "supply"));
  if (!checked.timed().device->any_has_battery()) return {{"Camera", camera}};
  const std::string harvest = text_under(setting, "harvest");
  std::string weather =
      harvest.empty() ? "nothing charges the batteries" : "a battery is charged by " + harvest;
  if (const std::string file = text_under(setting, "weather"); !file.empty())
    weather += ". The weather is that of " + file;
  return {{"Camera", camera + ". Batteries start full"}, {"Weather", weather}};
}

std::string assumed_links(std::span<const Fact> setting) {
  std::string text = "the links have " + text_under(setting, "links");
  if (const std::string log = text_under(setting, "log"); !log.empty()) text += ". They replay " + log;
  if (const std::string radio = text_under(setting, "radio"); !radio.empty())
    text += fmt::format(". The nodes share one radio channel ({})", radio);
  return text;
}

std::string assumed_failures(const CheckedScenario& checked) {
  const std::string failures = describe_failures(*checked.resolved);
  const std::string_view but = checked.timed().platform ? ", except as the platform says" : "";
  if (failures.empty()) return fmt::format("no node or link ever fails{}", but);
  return fmt::format("there is {}. These are independent of each other, and nothing else fails{}", failures,
                     but);
}

std::string assumed_of_unseen_gaps(const Analysis& analysis, std::size_t cell) {
  const Targets& targets = analysis.plan().targets.value();
  const auto bounds_a_time = [](const Target& target) {
    return metric_named(target.metric).is_rare_time() && !target.above;
  };
  if (std::ranges::none_of(targets.list, bounds_a_time)) return "";
  const Cell& planned = analysis.plan().cells[cell];
  const std::optional<Time> silence = planned.risks.longest_gap;
  const bool is_silence = !targets.longest_gap && silence && silence < planned.duration;
  return fmt::format("a gap that did not occur in the runs lasts at most {}{}",
                     analysis.longest_gaps({&cell, 1}),
                     is_silence ? ", the longest silence to expect on a link" : "");
}

/// The runs stand for a day or a year only if somebody keeps the nodes charged.
std::string assumed_of_batteries(const Analysis& analysis, std::size_t cell, const TimedScenario& scenario) {
  if (!scenario.device || !scenario.device->any_has_battery()) return "";
  const Metric& life = *std::ranges::find(metrics(), "battery_life_s", &Metric::name);
  const auto& shortest = analysis.cells()[cell].worst[static_cast<std::size_t>(&life - metrics().data())];
  const Cell& planned = analysis.plan().cells[cell];
  const bool is_simulated = analysis.cells()[cell].ran_out > 0;
  if (is_simulated || std::ranges::none_of(analysis.plan().targets.value().list, &Target::reaches_beyond_runs))
    return "";
  if (shortest)
    return "batteries are charged or changed before they are empty, which takes as little as " +
           analysis.describe(life, shortest->value);
  if (planned.risks.no_projection.empty()) return "";
  return "batteries keep their capacity. They outlasted every run, and nothing is known of them beyond " +
         describe_duration(planned.duration);
}

}  // namespace

std::vector<Fact> assumptions_of(const Analysis& analysis, std::size_t cell, const CheckedScenario& checked) {
  const Algorithm& algorithm = checked.algorithm();
  std::vector<Fact> facts{{"Site", assumed_site(algorithm)}};
  if (checked.is_timed() && algorithm.must_watch()) facts.push_back({"Zones", assumed_zones(algorithm)});
  facts.push_back({"Algorithm", assumed_algorithm(checked)});
  if (!checked.is_timed()) return facts;
  const std::vector<Fact> setting = setting_facts(checked);
  std::ranges::move(assumed_device(checked, setting), std::back_inserter(facts));
  facts.insert(facts.end(), {{"Links", assumed_links(setting)},
                             {"Failures", assumed_failures(checked)},
                             {"Rare gaps", assumed_of_unseen_gaps(analysis, cell)},
                             {"Batteries", assumed_of_batteries(analysis, cell, checked.timed())}});
  std::erase_if(facts, [](const Fact& fact) { return fact.text.empty(); });
  return facts;
}

}  // namespace gapsim
