// The chart of a counterexample that can no longer be replayed, from its scenario and its story.
#include <nlohmann/json.hpp>

#include <regex>

#include "figures/sequence_chart.hpp"
#include "quantities/quantities.hpp"
#include "system/errors.hpp"

namespace gapsim {
namespace {

using std::chrono::milliseconds;

Time time_in(const Json& entry, const char* key) {
  const std::optional<Time> time = parse_duration(entry.at(key).get<std::string>());
  if (!time) throw BadInput(fmt::format("counterexample.json: {} is not a duration", key));
  return *time;
}

/// Event i happens at i ms, and line i of the story tells it.
class StoredRun {
 public:
  StoredRun(const Json& check, const Json& scenario) {
    for (const Json& line : check.at("story")) {
      if (line.get_ref<const std::string&>().empty()) break;  // The explanation follows.
      lines_.push_back(line);
    }
    const std::size_t nodes =
        check.contains("tour") ? check["tour"].size() : check.at("nodes").get<std::size_t>();
    sequence_.title = scenario.at("name");
    sequence_.duration = milliseconds(lines_.size() + 1);
    sequence_.events = lines_.size();
    for (std::size_t id = 0; id < nodes; ++id) sequence_.nodes.push_back(fmt::format("node number {}", id));

    for (const Json& message : scenario.value("start", Json::object()).value("messages", Json::array()))
      add_message(message, Time{}, message.at("state"));
    for (const Json& send : scenario.at("script").at("sends")) {
      const Time at = time_in(send, "at");
      if (is_told(at)) add_message(send, at, note_event(at, send.at("from")));
    }
    for (const Json& move : scenario["script"].value("moves", Json::array())) {
      if (const Time at = time_in(move, "at"); is_told(at)) note_event(at, move.at("node"));
    }
    add_gaps();
  }

  [[nodiscard]] Figure figure() const { return sequence_.figure(); }

 private:
  static std::size_t number_at(Time time) { return static_cast<std::size_t>(time / milliseconds(1)); }
  [[nodiscard]] bool is_told(Time time) const { return number_at(time) < lines_.size(); }

  void add_message(const Json& message, Time sent, const std::string& state) {
    const Time due = sent + time_in(message, "delay");
    if (is_told(due)) note_event(due, message.at("to"));
    sequence_.add_message({message.at("from"), message.at("to")}, sent,
                          is_told(due) ? due : std::max(due, sequence_.duration), /*is_lost=*/false, state);
  }

  /// Takes the node's name and any move from the story. Gives the state that it sends, if it does.
  std::string note_event(Time time, NodeId node) {
    static const std::regex actor(R"(\d+\. Node (.+?) (?:sends (\S+) to|receives|runs rule|has no rule))");
    static const std::regex move(R"(runs rule (\d+) \(.*\), to (\S+)\.(?: |$))");
    constexpr std::size_t longest_read = 2000;  // The matcher's stack grows with the line.
    const std::string line = lines_.at(number_at(time)).substr(0, longest_read);
    std::smatch found;
    if (std::regex_search(line, found, move)) sequence_.add_move(node, time, found.str(1), found.str(2));
    if (node >= sequence_.nodes.size() || !std::regex_search(line, found, actor))
      throw BadInput("check.json: its story is not that of counterexample.json");
    sequence_.nodes[node] = "node " + found.str(1);
    return found.str(2);
  }

  /// The story says who holds, and who is safe, after each event but a send.
  void add_gaps() {
    std::optional<Time> since;
    for (std::size_t number = 0; number < lines_.size(); ++number) {
      const auto says = [&](std::string_view words) { return lines_[number].find(words) != std::string::npos; };
      if (number > 0 && says(" sends ")) continue;
      if (says("No node holds a token.")) sequence_.gap_title = "gap";
      const bool is_bad = says("No node holds a token.") || (says(" is not safe.") && !says("All are safe"));
      if (is_bad && !since) since = milliseconds(number);
      if (is_bad || !since) continue;
      sequence_.add_gap(*since, milliseconds(number), "");
      since.reset();
    }
    if (since) sequence_.add_gap(*since, sequence_.duration, "");
  }

  std::vector<std::string> lines_;
  Sequence sequence_;
};

}  // namespace

Figure stored_sequence_chart(const Json& check, const Json& scenario) try {
  return StoredRun(check, scenario).figure();
} catch (const Json::exception& error) {
  throw BadInput(fmt::format("check.json or counterexample.json was edited: {}", error.what()));
}

}  // namespace gapsim
