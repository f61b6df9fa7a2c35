// From the path that a search by moves took to a run of the plain model.
#include "check/event_writer.hpp"
#include "check/judged_run.hpp"
#include "check/move_search.hpp"

namespace gapsim {

namespace {

/// Follows the links of the interned model with messages that were really sent.
class PathWriter {
 public:
  explicit PathWriter(const UntimedModel& model)
      : model_(&model), topology_(&model.algorithm->topology()), links_(topology_->port_count()) {}

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }

  void add(InternedModel::Action action, const Snapshot& before, const Snapshot& after) {
    Event event{action.kind, action.node, action.port};
    if (action.kind == Event::Kind::delivery) {
      const LinkId link = topology_->link_into(action.node, action.port);
      const State heard = after.caches[topology_->reverse(link)];
      event.message = action.is_fresh ? send(link) : take_out(link, heard);
    }
    topology_->for_each_link([&](LinkId link) { match(link, after.links[link]); });
    if (action.kind == Event::Kind::send) return;  // It only loses messages.

    const bool hears = action.kind == Event::Kind::delivery || action.kind == Event::Kind::expiry;
    if (action.kind == Event::Kind::rule || (hears && !model_->messaging.with_hold)) {
      const View view{action.node, before.states[action.node], after.view(*topology_, action.node).neighbours};
      event.outcome = outcome_leading_to(*model_->algorithm, view, after.states[action.node]);
    }
    events_.push_back(event);
  }

 private:
  struct Sent {
    State state = 0;
    std::size_t number = 0;
  };

  std::size_t send(LinkId link) {
    events_.push_back({Event::Kind::send, topology_->sender(link), topology_->port_of(link), events_.size()});
    return events_.back().message;
  }

  /// The oldest message with that state. Unless it can overtake them, those before it are lost.
  std::size_t take_out(LinkId link, State state) {
    std::vector<Sent>& messages = links_[link];
    const auto found = std::ranges::find(messages, state, &Sent::state);
    GAPSIM_EXPECTS(found != messages.end());
    const std::size_t number = found->number;
    messages.erase(model_->messaging.overtakes() ? found : messages.begin(), found + 1);
    return number;
  }

  /// What the link does not have yet is the state that its sender is about to leave, and what is over is lost.
  void match(LinkId link, std::span<const State> wanted) {
    std::vector<Sent> kept;
    for (const State state : wanted) {
      const bool has_it = std::ranges::count(links_[link], state, &Sent::state) > 0;
      kept.push_back({state, has_it ? take_out(link, state) : send(link)});
      if (!has_it && !model_->messaging.overtakes()) links_[link].clear();
    }
    links_[link] = kept;
  }

  const UntimedModel* model_;
  const Topology* topology_;
  std::vector<std::vector<Sent>> links_;
  std::vector<Event> events_;
};

}  // namespace

InternedModel::Action MoveSearch::action_between(std::size_t from, std::size_t to) {
  for (const bool with_move : {false, true}) {
    model_.list_successors(states_[from], with_move, successors_);
    for (std::size_t next = 0; next < successors_.size(); ++next) {
      if (states_.look_up(successors_[next]) == to) return successors_.action(next);
    }
  }
  GAPSIM_EXPECTS(from == to);
  return {};
}

std::pair<Snapshot, std::vector<Event>> MoveSearch::run_to(std::size_t place) {
  std::vector<std::size_t> path{place};
  while (parents_[path.back()] != path.back()) path.push_back(parents_[path.back()]);
  std::ranges::reverse(path);
  PathWriter writer(model_.plain());
  for (std::size_t step = 1; step < path.size(); ++step)
    writer.add(action_between(path[step - 1], path[step]), snapshot(path[step - 1]), snapshot(path[step]));
  return {snapshot(path.front()), writer.events()};
}

Counterexample MoveSearch::counterexample() {
  const auto [start, events] = run_to(failed_.value());
  return shrink(model_.plain(), start, events);
}

}  // namespace gapsim
