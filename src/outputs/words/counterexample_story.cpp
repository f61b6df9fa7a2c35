#include <fmt/format.h>

#include "states/states.hpp"
#include "text/wording.hpp"
#include "words/check_words.hpp"
#include "words/trace_table.hpp"

namespace gapsim {

namespace {

/// Puts each scene into words, and keeps the last.
class Narrator {
 public:
  Narrator(const UntimedModel& model, Snapshot start)
      : model_(model), algorithm_(model.algorithm), topology_(algorithm_->topology()), now_(std::move(start)) {}

  /// For a start that is not the usual one.
  [[nodiscard]] std::string describe_start() const {
    std::string lines = fmt::format("At the start the states are {}.{}",
                                    format_configuration(*algorithm_, now_.states), holders());
    topology_.for_each_link([&](LinkId link) {
      const NodeId from = topology_.sender(link);
      std::vector<std::string> parts;
      if (const State cached = now_.caches[topology_.reverse(link)]; cached != now_.states[from])
        parts.push_back("the cache shows " + text(cached));
      for (const State state : now_.links[link]) parts.push_back(text(state) + " is in transit");
      if (!parts.empty())
        lines += fmt::format("\n    From {} to {}, {}.", name(from), name(topology_.receiver(link)),
                             fmt::join(parts, ", and "));
    });
    return lines;
  }

  std::string tell(const Scene& scene, std::size_t number) {
    const auto& [event, message, overtaken, rule, after] = scene;
    now_ = after;
    last_ = event.node;
    if (event.kind == Event::Kind::crash || event.kind == Event::Kind::restart)
      return tell_fault(event, number);
    const bool has_port = event.kind != Event::Kind::rule;
    const std::string other = has_port ? name(topology_.neighbour(event.node, event.port)) : "";
    if (event.kind == Event::Kind::send)
      return fmt::format("{} sends {} to {}.", subject(last_), text(message), other);

    std::vector<std::string> deeds;
    if (event.kind == Event::Kind::delivery) {
      heard_at_[topology_.link_into(last_, event.port)] = number;
      deeds.push_back(
          fmt::format("receives {}{} from {}", overtaken ? "the overtaken " : "", text(message), other));
    }
    if (event.kind == Event::Kind::expiry) {
      heard_at_[topology_.link_into(last_, event.port)] = number;
      deeds.push_back("times out on " + other);
    }
    if (rule != 0)
      deeds.push_back(fmt::format("runs rule {} ({}), to {}", rule, algorithm_->declared().rules[rule - 1],
                                  text(now_.states[last_])));
    if (deeds.empty()) deeds.emplace_back("has no rule to run");
    return fmt::format("{} {}.{}", subject(last_), fmt::join(deeds, " and "), holders());
  }

  /// With a space in front, unless it is empty.
  [[nodiscard]] std::string holders() const {
    std::vector<std::string> names;
    for (NodeId id = 0; id < topology_.size(); ++id) {
      const TokenSet tokens = algorithm_->evaluate(now_.view(topology_, id)).tokens;
      if (tokens != 0 && !now_.is_down(id))
        names.push_back(fmt::format("{} ({})", algorithm_->name_of(algorithm_->real_node(id)),
                                    format_tokens(*algorithm_, tokens)));
    }
    std::string safe = algorithm_->declared().has_safe ? " " + safety() : "";
    if (!algorithm_->has_tokens()) return safe;
    if (names.empty()) return " No node holds a token." + safe;
    constexpr std::size_t most_named = 8;
    return fmt::format(" Holding: {}.{}{}",
                       names.size() > most_named ? counted(names.size(), "node") : joined(names, ", "),
                       unheld_zones(), safe);
  }

  [[nodiscard]] std::string safety() const {
    std::vector<State> neighbours;
    for (NodeId id = 0; id < topology_.size(); ++id) {
      if (!now_.is_down(id) && !algorithm_->is_safe(model_.live_view(now_, id, neighbours)))
        return subject(id) + " is not safe.";
    }
    for (NodeId id = 0; id < topology_.size() && !now_.has_had_fault; ++id) {
      if (!algorithm_->is_safe(now_.view(topology_, id)))
        return fmt::format("All are safe, but by its caches {} is not.", name(id));
    }
    return "All are safe.";
  }

  /// Those of the last node to act, which misled it, and those that have yet to hear of its move.
  [[nodiscard]] std::vector<std::string> stale_caches() const {
    std::vector<std::string> own;
    std::vector<std::string> others;
    topology_.for_each_link([&](LinkId link) {
      const NodeId reader = topology_.receiver(link);
      const NodeId sender = topology_.sender(link);
      const State cached = now_.caches[topology_.reverse(link)];
      const State truth = now_.is_down(sender) ? absent : now_.states[sender];
      if (cached == truth || now_.is_down(reader) || (reader != last_ && sender != last_)) return;
      const auto heard = heard_at_.find(link);
      (reader == last_ ? own : others)
          .push_back(
              fmt::format("{0}'s cache of {1} is stale: it has shown {2} since {3}, but {1} is {4}.",
                          subject(reader), name(sender), text(cached),
                          heard == heard_at_.end() ? "the start" : fmt::format("event {}", heard->second),
                          truth == absent ? "down" : "at " + text(truth)));
    });
    return own.empty() ? others : own;
  }

 private:
  std::string tell_fault(const Event& event, std::size_t number) {
    const NodeId node = algorithm_->real_node(event.node);
    if (event.kind == Event::Kind::crash)
      return fmt::format("Node {} crashes.{}", algorithm_->name_of(node), holders());
    std::string_view caches;
    if (!model_.restart_keeps_caches()) {
      caches = model_.has_absence() ? ", and knows of no neighbour" : ", and takes its neighbours to be blank";
      for (const NodeId stop : algorithm_->stops_of(node))
        topology_.for_each_port(stop, [&](Port port) { heard_at_[topology_.link_into(stop, port)] = number; });
    }
    return fmt::format("Node {} restarts {} {}{}.{}", algorithm_->name_of(node),
                       model_.messaging.restart == Comeback::blank ? "blank, at" : "with its state",
                       text(now_.states[event.node]), caches, holders());
  }

  /// With a space in front, unless it is empty.
  [[nodiscard]] std::string unheld_zones() const {
    if (algorithm_->zones() == nullptr) return "";
    const auto holds = [&](NodeId stop) {
      return !now_.is_down(stop) && algorithm_->tokens(now_.view(topology_, stop)) != 0;
    };
    std::vector<std::string> names;
    for (const Zone& zone : *algorithm_->zones()) {
      if (std::ranges::none_of(algorithm_->setting().stops_in(zone), holds))
        names.push_back(fmt::format("\"{}\"", printable(zone.name)));
    }
    return names.empty() ? ""
                         : fmt::format(" No node holds one in the zone{} {}.", names.size() > 1 ? "s" : "",
                                       listed(names));
  }

  [[nodiscard]] std::string name(NodeId id) const { return describe_node(*algorithm_, id); }
  [[nodiscard]] std::string subject(NodeId id) const { return "N" + name(id).substr(1); }
  [[nodiscard]] std::string text(State state) const { return format_state(*algorithm_, state); }

  UntimedModel model_;
  const Algorithm* algorithm_;
  Topology topology_;
  Snapshot now_;
  std::map<LinkId, std::size_t> heard_at_;
  NodeId last_ = 0;
};

bool has_lingering_message(const Topology& topology, const Counterexample& run) {
  std::size_t left = 0;
  for (const std::vector<State>& link : run.start->links) left += link.size();
  for (const Event& event : run.events) {
    if (event.kind == Event::Kind::delivery &&
        event.message < run.start->links[topology.link_into(event.node, event.port)].size())
      --left;
  }
  return left > 0;
}

}  // namespace

std::string starving_words(const Algorithm& algorithm, const Starving& starving) {
  if (starving.condition)
    return fmt::format("node {} never meets `{}`", algorithm.name_of(starving.node),
                       algorithm.declared().recurs[*starving.condition]);
  return starving.of_token ? fmt::format("node {} never holds a token", algorithm.name_of(starving.node))
                           : describe_node(algorithm, starving.node) + " never moves";
}

Story tell_story(const Algorithm& algorithm, const Counterexample& counterexample, const Messaging& messaging) {
  const Snapshot usual = calm_snapshot(algorithm.topology(), legitimate_configuration(algorithm));
  Narrator narrator({&algorithm, messaging}, counterexample.start.value_or(usual));
  const bool legitimate = is_legitimate(algorithm, usual.states);
  Story story{
      {fmt::format("The {} starts {}, with every cache current.{}", ring_or_network(algorithm),
                   legitimate ? "legitimate" : "outside its legitimate configurations", narrator.holders())}};
  if (counterexample.start) story.events[0] = narrator.describe_start();
  if (const std::string names = name_variables(algorithm.declared()); !names.empty())
    story.events[0] += fmt::format("\n    {}", trimmed(names));
  for (const Scene& scene : replay({&algorithm, messaging}, counterexample))
    story.events.push_back(narrator.tell(scene, story.events.size()));
  story.explanation = narrator.stale_caches();
  const bool has_links = messaging.capacity > 0;
  if (counterexample.loop > 0)
    story.explanation = {
        fmt::format("All is now as it was at the start, and every {}. So this can go on for ever.",
                    has_links ? "link has delivered" : "node has had its turn")};
  if (counterexample.start && has_lingering_message(algorithm.topology(), counterexample))
    story.explanation.emplace_back(
        "An old message is overtaken infinitely often. As long as it may yet arrive, nothing has settled.");
  if (counterexample.failure == no_progress)
    story.explanation = {"Every cache is now current and no rule is enabled, so no node will ever move again."};
  if (counterexample.starving)
    story.explanation = {
        fmt::format("From here {}, whatever is {}{}.", starving_words(algorithm, *counterexample.starving),
                    has_links ? "sent, lost or delivered" : "read",
                    messaging.has_faults() ? ", unless a cache expires or a node crashes" : "")};
  if (has_links)
    story.explanation.emplace_back(
        "Any other message that the nodes would have sent meanwhile was lost, or is still in transit.");
  return story;
}

std::vector<std::string> Story::numbered_lines() const {
  std::vector<std::string> lines;
  for (const std::string& line : events)
    lines.push_back(lines.empty() ? "    " + line : fmt::format("{:2}. {}", lines.size(), line));
  lines.emplace_back();
  lines.insert(lines.end(), explanation.begin(), explanation.end());
  return lines;
}

}  // namespace gapsim
