// Shortens a failing run by delta debugging: it leaves out ever smaller parts, for as long as it still fails.
#include <set>

#include "check/judged_run.hpp"
#include "states/states.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

namespace {

/// A message that never arrives might as well not be sent.
void drop_undelivered(std::vector<Event>& events) {
  std::vector<bool> arrives;
  for (const Event& event : events) {
    if (event.message >= arrives.size()) arrives.resize(2 * event.message + 1);
    if (event.kind == Event::Kind::delivery) arrives[event.message] = true;
  }
  std::erase_if(events,
                [&](const Event& event) { return event.kind == Event::Kind::send && !arrives[event.message]; });
}

class Shrinker {
 public:
  Shrinker(const UntimedModel& model, const Snapshot& start) : start_(model, start) {}

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }
  [[nodiscard]] std::string_view failure() const { return failure_; }

  /// If they fail, it keeps those that could happen, up to the failure.
  bool try_events(std::vector<Event> events) {
    throw_if_interrupted();
    drop_undelivered(events);
    JudgedRun run = start_;
    std::vector<Event> taken;
    for (auto event = events.begin(); event != events.end() && run.failure().empty(); ++event) {
      if (run.take(*event)) taken.push_back(*event);
    }
    if (run.failure().empty() || run.is_too_long()) return false;
    drop_undelivered(taken);
    events_ = std::move(taken);
    failure_ = run.failure();
    return true;
  }

  /// Most nodes of a large network have no part in a failure.
  void leave_out_nodes() {
    std::set<NodeId> nodes;
    for (const Event& event : events_) nodes.insert(event.node);
    for (const NodeId id : nodes) {
      std::vector<Event> rest = events_;
      std::erase_if(rest,
                    [&](const Event& event) { return event.node == id && event.kind != Event::Kind::send; });
      if (rest.size() < events_.size()) try_events(std::move(rest));
    }
  }

  /// Tries without each stretch of this length, the last first.
  void leave_out_stretches(std::ptrdiff_t length) {
    for (auto end = std::ssize(events_); end > 0; end = std::min(end - length, std::ssize(events_))) {
      std::vector<Event> rest = events_;
      // A send goes with its delivery.
      const auto is_no_send = [](const Event& event) { return event.kind != Event::Kind::send; };
      const auto first = rest.begin() + std::max<std::ptrdiff_t>(0, end - length);
      rest.erase(std::remove_if(first, rest.begin() + end, is_no_send), rest.begin() + end);
      if (rest.size() < events_.size()) try_events(std::move(rest));
    }
  }

 private:
  JudgedRun start_;
  std::vector<Event> events_;
  std::string_view failure_;
};

}  // namespace

Counterexample counterexample_of(const UntimedModel& model, const Snapshot& start, std::vector<Event> events,
                                 std::string_view failure) {
  drop_undelivered(events);
  const Topology& topology = model.algorithm->topology();
  std::vector<std::size_t> sent(topology.port_count());
  std::map<std::size_t, std::size_t> numbers;
  for (Event& event : events) {
    if (event.kind == Event::Kind::send)
      numbers[event.message] = sent[topology.link_from(event.node, event.port)]++;
    const bool has_message = event.kind == Event::Kind::send || event.kind == Event::Kind::delivery;
    event.message = has_message ? numbers.at(event.message) : 0;
  }
  const bool is_usual = start.states == legitimate_configuration(*model.algorithm);
  return {.failure = failure,
          .events = std::move(events),
          .start = is_usual ? std::nullopt : std::optional(start),
          .is_shortest = false};
}

Counterexample shrink(const UntimedModel& model, const Snapshot& start, std::vector<Event> events) {
  Shrinker shrinker(model, start);
  const bool fails = shrinker.try_events(std::move(events));
  GAPSIM_EXPECTS(fails);
  for (std::size_t before = 0; std::exchange(before, shrinker.events().size()) != shrinker.events().size();) {
    shrinker.leave_out_nodes();
    for (auto length = std::ssize(shrinker.events()); length > 1;) {
      length = (std::min(length, std::ssize(shrinker.events())) + 1) / 2;
      shrinker.leave_out_stretches(std::max<std::ptrdiff_t>(1, length));
    }
  }
  return counterexample_of(model, start, shrinker.events(), shrinker.failure());
}

}  // namespace gapsim
