#include <fmt/format.h>

#include "model/process.hpp"
#include "model/states.hpp"
#include "words/check_words.hpp"

namespace gapsim {

namespace {

/// Follows the events and puts each into words.
class Narrator {
 public:
  Narrator(const Algorithm& algorithm, bool with_hold, const Snapshot& start)
      : algorithm_(&algorithm),
        topology_(algorithm.topology()),
        with_hold_(with_hold),
        caches_(start.caches),
        sent_(start.links) {
    for (NodeId id = 0; id < algorithm.n(); ++id)
      nodes_.emplace_back(algorithm, id, start.states[id],
                          std::span(&caches_[topology_.link_from(id, 0)], topology_.degree(id)));
  }

  /// For a start that is not the usual one.
  [[nodiscard]] std::string describe_start() const {
    std::vector<std::string> states;
    for (const Process& node : nodes_) states.push_back(text(node.self));
    std::string lines = fmt::format("At the start the states are {}.{}", fmt::join(states, " "), holders());
    topology_.for_each_link([&](LinkId link) {
      const NodeId from = topology_.sender(link);
      std::vector<std::string> parts;
      if (const State cached = caches_[topology_.reverse(link)]; cached != nodes_[from].self)
        parts.push_back("the cache shows " + text(cached));
      for (const State state : sent_[link]) parts.push_back(text(state) + " is on its way");
      if (!parts.empty())
        lines += fmt::format("\n    From {} to {}, {}.", name(from), name(topology_.receiver(link)),
                             fmt::join(parts, ", and "));
    });
    return lines;
  }

  std::string tell(const Event& event, std::size_t number) {
    Process& node = nodes_[last_ = event.node];
    if (event.kind == Event::Kind::send) {
      const LinkId link = topology_.link_from(node.id, event.port);
      sent_[link].push_back(node.self);
      return fmt::format("{} sends {} to {}.", subject(node.id), text(node.self),
                         name(topology_.receiver(link)));
    }
    std::vector<std::string> deeds;
    if (event.kind == Event::Kind::delivery) {
      const LinkId link = topology_.link_into(node.id, event.port);
      const State state = sent_[link].at(event.message);
      const bool overtaken = event.message < newest_[link];
      newest_[link] = std::max(newest_[link], event.message);
      node.receive(*algorithm_, event.port, state);
      heard_at_[link] = number;
      deeds.push_back(fmt::format("receives {}{} from {}", overtaken ? "the overtaken " : "", text(state),
                                  name(topology_.sender(link))));
    }
    if (node.is_enabled() && (event.kind == Event::Kind::rule || !with_hold_)) {
      const Rule rule = node.move(*algorithm_, [&](const Outcomes& outcomes) {
        return std::min(event.outcome.value_or(0), outcomes.size() - 1);
      });
      deeds.push_back(fmt::format("runs rule {} ({}), to {}", rule, algorithm_->declared().rules[rule - 1],
                                  text(node.self)));
    }
    if (deeds.empty()) deeds.emplace_back("has no rule to run");
    return fmt::format("{} {}.{}", subject(node.id), fmt::join(deeds, " and "), holders());
  }

  /// With a space in front, unless it is empty.
  [[nodiscard]] std::string holders() const {
    std::vector<std::string> names;
    for (const Process& node : nodes_) {
      if (node.evaluation.tokens != 0)
        names.push_back(fmt::format("{} ({})", algorithm_->name_of(algorithm_->real_node(node.id)),
                                    format_tokens(*algorithm_, node.evaluation.tokens)));
    }
    std::string safe = algorithm_->declared().has_safe ? " " + safety() : "";
    if (!algorithm_->has_tokens()) return safe;
    return (names.empty() ? " No node holds a token." : fmt::format(" Holding: {}.", fmt::join(names, ", "))) +
           safe;
  }

  [[nodiscard]] std::string safety() const {
    Configuration states;
    for (const Process& node : nodes_) states.push_back(node.self);
    for (const Process& node : nodes_) {
      if (!algorithm_->is_safe(TrueView(topology_, states, node.id))) return subject(node.id) + " is not safe.";
    }
    for (const Process& node : nodes_) {
      if (!algorithm_->is_safe(node.view()))
        return fmt::format("All are safe, but by its caches {} is not.", name(node.id));
    }
    return "All are safe.";
  }

  /// Those of the last node to act, which misled it, and those that have yet to hear of its move.
  [[nodiscard]] std::vector<std::string> stale_caches() const {
    std::vector<std::string> own;
    std::vector<std::string> others;
    topology_.for_each_link([&](LinkId link) {
      const NodeId reader = topology_.receiver(link);
      const Process& sender = nodes_[topology_.sender(link)];
      const State cached = caches_[topology_.reverse(link)];
      if (cached == sender.self || (reader != last_ && sender.id != last_)) return;
      const auto heard = heard_at_.find(link);
      (reader == last_ ? own : others)
          .push_back(
              fmt::format("{0}'s cache of {1} is stale: it has shown {2} since {3}, but {1} is at {4}.",
                          subject(reader), name(sender.id), text(cached),
                          heard == heard_at_.end() ? "the start" : fmt::format("event {}", heard->second),
                          text(sender.self)));
    });
    return own.empty() ? others : own;
  }

 private:
  [[nodiscard]] std::string name(NodeId id) const { return describe_node(*algorithm_, id); }
  [[nodiscard]] std::string subject(NodeId id) const { return "N" + name(id).substr(1); }
  [[nodiscard]] std::string text(State state) const { return format_state(*algorithm_, state); }

  const Algorithm* algorithm_;
  Topology topology_;
  bool with_hold_;
  std::vector<State> caches_;
  std::vector<std::vector<State>> sent_;
  std::vector<Process> nodes_;
  std::map<LinkId, std::size_t> newest_;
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

Story tell_story(const Algorithm& algorithm, const Counterexample& counterexample, bool with_hold) {
  Narrator narrator(algorithm, with_hold,
                    counterexample.start ? *counterexample.start : legitimate_snapshot(algorithm));
  const bool legitimate = is_legitimate(algorithm, legitimate_configuration(algorithm));
  Story story{
      {fmt::format("The {} starts {}, with every cache current.{}", ring_or_network(algorithm),
                   legitimate ? "legitimate" : "outside its legitimate configurations", narrator.holders())}};
  if (counterexample.start) story.events[0] = narrator.describe_start();
  for (const Event& event :
       std::span(counterexample.events)
           .first(counterexample.loop > 0 ? counterexample.loop : counterexample.events.size()))
    story.events.push_back(narrator.tell(event, story.events.size()));
  story.explanation = narrator.stale_caches();
  if (counterexample.loop > 0)
    story.explanation = {
        "All is now as it was at the start, and every link has delivered. So this can go on for ever."};
  if (counterexample.start && has_lingering_message(algorithm.topology(), counterexample))
    story.explanation.emplace_back(
        "An old message is overtaken again and again. As long as it may yet arrive, nothing has settled.");
  if (counterexample.failure == no_progress)
    story.explanation = {"Every cache is now current and no rule is enabled, so no node will ever move again."};
  if (counterexample.starving)
    story.explanation = {fmt::format("From here {} never moves, whatever is sent, lost or delivered.",
                                     describe_node(algorithm, *counterexample.starving))};
  story.explanation.emplace_back(
      "Any other message that the nodes would have sent meanwhile was lost, or is still on its way.");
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
