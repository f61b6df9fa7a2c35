// Shortens a failing run by delta debugging: it leaves out ever smaller parts, for as long as it still fails.
#include <set>

#include "check/judged_run.hpp"
#include "check/remembering.hpp"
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
  /// The events must fail.
  Shrinker(const UntimedModel& model, const Snapshot& start, std::vector<Event> events)
      : model_(model), start_(model, start) {
    const bool fails = try_events(std::move(events));
    GAPSIM_EXPECTS(fails);
  }

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }
  [[nodiscard]] std::string_view failure() const { return failure_; }

  /// A pass costs the square of the length, so the cheap ones come first, and are repeated while that pays.
  void shrink() {
    for (std::size_t before = 2 * size(); 10 * size() < 9 * before;) {
      before = size();
      leave_out_nodes();
      for (std::size_t length = size() / 2; length > 0 && 2 * size() > before;
           length = std::min(length, size()) / 2) {
        try_events(slice(model_, start_, events_));
        leave_out_stretches(length, /*looks_at_end=*/size() > long_run);
      }
    }
    while (leave_out_stretches(1, /*looks_at_end=*/false)) {
    }
  }

 private:
  /// To judge every event of a longer one takes most of the time.
  static constexpr std::size_t long_run = 200;

  [[nodiscard]] std::size_t size() const { return events_.size(); }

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

  [[nodiscard]] bool ends_in_failure(std::vector<Event> events) const {
    throw_if_interrupted();
    drop_undelivered(events);
    JudgedRun run = start_;
    for (Event& event : events) run.take_unjudged(event);
    return !JudgedRun(model_, run.now()).failure().empty();
  }

  /// Most nodes of a large network have no part in a failure.
  void leave_out_nodes() {
    std::set<NodeId> nodes;
    for (const Event& event : events_) nodes.insert(event.node);
    for (const NodeId id : nodes) {
      std::vector<Event> rest = events_;
      std::erase_if(rest,
                    [&](const Event& event) { return event.node == id && event.kind != Event::Kind::send; });
      if (rest.size() < size()) try_events(std::move(rest));
    }
  }

  /// Tries without each stretch of this length, the last first. False if all are needed.
  bool leave_out_stretches(std::size_t length, bool looks_at_end) {
    const std::size_t before = size();
    for (std::size_t end = size(); end > 0; end = std::min(end - std::min(end, length), size())) {
      std::vector<Event> rest = events_;
      const auto last = rest.begin() + static_cast<std::ptrdiff_t>(end);
      const auto first = last - static_cast<std::ptrdiff_t>(std::min(end, length));
      // A send goes with its delivery.
      rest.erase(
          std::remove_if(first, last, [](const Event& event) { return event.kind != Event::Kind::send; }),
          last);
      if (rest.size() < size() && (!looks_at_end || ends_in_failure(rest))) try_events(std::move(rest));
    }
    return size() < before;
  }

  UntimedModel model_;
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
  const Remembering rules(*model.algorithm);
  Shrinker shrinker({&rules, model.messaging}, start, std::move(events));
  shrinker.shrink();
  return counterexample_of(model, start, shrinker.events(), shrinker.failure());
}

}  // namespace gapsim
