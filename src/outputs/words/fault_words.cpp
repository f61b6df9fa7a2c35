#include "words/fault_words.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "quantities/quantities.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

std::string name_in_fault(const Json& name) {
  return printable(name.is_string() ? name.get<std::string>() : compact(name));
}

std::string time_in_fault(const Json& time) {
  return describe_duration(parse_duration(time.get<std::string>()).value());
}

std::string affected_nodes(const Json& nodes) {
  constexpr std::size_t most_named = 6;
  if (nodes.is_string()) return nodes == "all" ? "all nodes" : "a random node";
  if (nodes.is_object())
    return "all nodes of " +
           (nodes["zone"] == "random" ? "a random zone" : "the zone " + name_in_fault(nodes["zone"]));
  return (nodes.size() > 1 ? "nodes " : "node ") + listed(mapped(nodes, name_in_fault), most_named);
}

std::string affected_by(const Json& fault) {
  if (fault.contains("nodes")) return affected_nodes(fault["nodes"]);
  if (!fault.contains("between"))
    return fmt::format("the link from {} to {}", name_in_fault(fault["from"]), name_in_fault(fault["to"]));
  if (fault["between"] == "all") return "every link";
  return "the link between " + listed(mapped(fault["between"], name_in_fault));
}

std::string describe_failure(const Json& fault) {
  static const std::map<std::string, std::string_view> nouns{
      {"corrupt", "a corruption"}, {"crash", "a crash"}, {"outage", "an outage"}, {"join", "the arrival"}};
  const std::string when = fault.contains("at") ? "at " + time_in_fault(fault["at"])
                                                : "about every " + time_in_fault(fault["mean_interval"]);
  std::string text = fmt::format("{} of {} {}", nouns.at(fault["kind"]), affected_by(fault), when);
  if (fault["kind"] != "crash" && fault["kind"] != "outage") return text;
  return text + ", for " + (fault.contains("for") ? time_in_fault(fault["for"]) : "good");
}

}  // namespace

std::string describe_failures(const Json& scenario) {
  constexpr std::size_t most_told = 12;
  std::vector<std::string> told = mapped(scenario.value("faults", Json::array()), describe_failure);
  if (const std::size_t count = told.size(); count > most_told) {
    told.resize(most_told);
    told.push_back(fmt::format("and {} more", grouped(count - most_told)));
  }
  return joined(told, "; ");
}

}  // namespace gapsim
