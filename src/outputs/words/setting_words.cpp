// What a scenario asks for, in plain words.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "text/wording.hpp"
#include "words/narrative.hpp"

namespace gapsim {
namespace {

std::string describe_delay(const Json& delay) {
  if (delay["distribution"] == "constant") return "delay " + delay["mean"].get<std::string>();
  std::vector<std::string> parameters;
  for (const auto& [key, value] : delay.items()) {
    if (key != "distribution")
      parameters.push_back(key + " " + (value.is_string() ? value.get<std::string>() : compact(value)));
  }
  return fmt::format("{} delay ({})", delay["distribution"].get<std::string>(), fmt::join(parameters, ", "));
}

std::string describe_nodes(const CheckedScenario& checked) {
  const TimedScenario& scenario = checked.timed();
  const Json& start = (*checked.resolved)["start"];
  if (scenario.send == SendPolicy::scripted)
    return describe_instance(*scenario.algorithm) + ", following a script";
  return fmt::format("{}, {} start, hold {}, timer {}{}{}{}{}", describe_instance(*scenario.algorithm),
                     start.is_string() ? start.get<std::string>() : "given", format_duration(scenario.hold),
                     format_duration(scenario.timer.period),
                     scenario.timeout ? ", time-out " + format_duration(*scenario.timeout) : "",
                     scenario.backoff > Time{} ? ", back-off " + format_duration(scenario.backoff) : "",
                     scenario.clock_drift > 0 ? fmt::format(", drift {:g}ppm", scenario.clock_drift * 1e6) : "",
                     scenario.send == SendPolicy::on_receipt ? ", send on receipt" : "");
}

std::string describe_loss(const LinkLaw& links, const Json& json) {
  if (links.has_loss_of_site)
    return fmt::format("{}each link's loss from the network's file, up to {}",
                       links.trace ? "a measured trace, and " : "", percent(links.loss.value()));
  if (!json.contains("loss")) return "a measured trace";
  if (links.by_distance) return "loss by distance";
  const Probability loss = links.timed_bursts ? links.timed_bursts->mean : links.loss;
  std::string text = loss.possible() ? percent(loss.value()) + " loss" : "no loss";
  if (links.bursts) text += fmt::format(" in bursts of {}", json["loss"]["burst_length"].get<double>());
  if (links.timed_bursts) text += " in bursts of " + format_duration(links.timed_bursts->length);
  return links.trace ? "a measured trace, and for what it lacks " + text : text;
}

std::string describe_radio(const RadioLaw& radio) {
  const std::string times =
      fmt::format("airtime {}, back-off {}", format_duration(radio.airtime), format_duration(radio.backoff));
  if (radio.access == Access::aloha) return "aloha, " + times;
  return fmt::format("csma, {}{}, turnaround {}, {}", times,
                     radio.max_backoff > radio.backoff ? " up to " + format_duration(radio.max_backoff) : "",
                     format_duration(radio.turnaround),
                     radio.attempts ? counted(*radio.attempts, "attempt") : "unlimited attempts");
}

/// A line for each log.
std::vector<Fact> log_facts(const TimedScenario& scenario) {
  constexpr std::size_t most_listed = 8;
  std::vector<Fact> facts;
  for (const LinkLaw* law : scenario.laws()) {
    if (!law->trace || facts.size() == most_listed) continue;
    const Trace& trace = *law->trace;
    const std::string text = fmt::format("{}{}{}", trace.description, trace.loop ? "; looped" : "",
                                         !trace.offset            ? "; random offsets"
                                         : *trace.offset > Time{} ? "; from " + format_duration(*trace.offset)
                                                                  : "");
    if (std::ranges::count(facts, text, &Fact::text) == 0) facts.push_back({facts.empty() ? "log" : "", text});
  }
  return facts;
}

}  // namespace

std::string describe_links(const CheckedScenario& checked) {
  const TimedScenario& scenario = checked.timed();
  const LinkLaw& links = scenario.links;
  const auto fixed = [](const TimedEvent& event) {
    return event.kind != TimedEvent::Kind::send || (event.delay && event.lost);
  };
  if (scenario.send == SendPolicy::scripted && std::ranges::all_of(scenario.listed.events, fixed))
    return "scripted delays and losses";
  const Json& json = (*checked.resolved)["links"];
  std::string text = describe_loss(links, json);
  if (scenario.platform)
    text += ", on " + printable(original_name(Path(scenario.platform->name).filename().string()));
  if (json.contains("delay")) text += ", " + describe_delay(json["delay"]);
  if (links.duplication.possible()) text += ", " + percent(links.duplication.value()) + " duplicated";
  if (links.corruption.possible()) text += ", " + percent(links.corruption.value()) + " corrupted";
  if (links.queues())
    text +=
        fmt::format(", {} at once in {} order", links.capacity, links.order == Order::fifo ? "their" : "any");
  if (links.queues() && links.order == Order::newest) text += " with sequence numbers";
  if (links.when_busy == WhenBusy::drop) text += ", skipping a busy link";
  if (std::ranges::any_of(scenario.listed.events,
                          [](const TimedEvent& event) { return event.delay || event.lost; }))
    text += ", unless scripted";
  if (!scenario.overrides.empty()) text += ", " + counted(scenario.overrides.size(), "link") + " overridden";
  return text;
}

std::string describe_daemon(const SteppedScenario& scenario) {
  const Adversary& adversary = scenario.adversary;
  return fmt::format("{} daemon, {} pick, seed {}", name_of(adversary.daemon),
                     pick_names.at(static_cast<std::size_t>(adversary.pick)), scenario.seed);
}

std::vector<Fact> setting_facts(const CheckedScenario& checked) {
  const Algorithm& algorithm = checked.algorithm();
  std::vector<Fact> facts{
      {std::string(ring_or_network(algorithm)),
       checked.is_timed() ? describe_nodes(checked) : describe_instance(algorithm) + ", state-reading"}};
  if (algorithm.on_tour())
    facts.push_back({"tour", fmt::format("{}; it is fixed, and is not repaired if a node or link fails",
                                         counted(algorithm.n(), "stop"))});
  std::vector<std::string> parameters;
  for (const auto& [name, value] : algorithm.setting().parameters)
    parameters.push_back(fmt::format("{} = {}", printable(name), value));
  if (!parameters.empty()) facts.push_back({"parameters", joined(parameters, ", ")});
  if (!checked.is_timed()) return facts;
  facts.push_back({"links", describe_links(checked)});
  if (const std::optional<RadioLaw>& radio = checked.timed().radio)
    facts.push_back({"radio", describe_radio(*radio)});
  std::ranges::move(device_facts(checked.timed()), std::back_inserter(facts));
  std::ranges::move(log_facts(checked.timed()), std::back_inserter(facts));
  return facts;
}

}  // namespace gapsim
