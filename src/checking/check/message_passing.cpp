#include "check/message_passing.hpp"

#include "check/event_writer.hpp"
#include "check/odometer.hpp"
#include "check/packed_model.hpp"

namespace gapsim {
namespace {

/// A message that is left on a link is sent just before its sender moves, and one that is current just before
/// it is delivered.
Counterexample run_along(const Algorithm& algorithm, const PackedModel& model, const Messaging& messaging,
                         const PackedSearch::Path& path, std::string_view failure) {
  const Topology& topology = algorithm.topology();
  Snapshot before = model.unpack(path.start.data());
  EventWriter writer(topology, before);
  for (const auto& [action, words] : path.steps) {
    const Snapshot after = model.unpack(words.data());
    const NodeId id = action.node;
    const LinkId into = topology.link_into(id, action.from.value_or(0));
    if (action.from && action.slot == before.links[into].size())
      writer.send(into, before.states[topology.sender(into)]);
    topology.for_each_output(id, [&](Port port) {
      const LinkId link = topology.link_from(id, port);
      const auto copies = [&](const Snapshot& snapshot) {
        return std::ranges::count(snapshot.links[link], before.states[id]);
      };
      for (auto left = copies(after) - copies(before); left > 0; --left) writer.send(link, before.states[id]);
      // What now repeats the sender's state is no longer kept apart.
      while (writer.count_on(link) > after.links[link].size())
        writer.forget(link, writer.last_slot_with(link, after.states[id]));
    });
    const View view{id, before.states[id], {&after.caches[topology.link_from(id, 0)], topology.degree(id)}};
    const auto outcome = action.from && messaging.with_hold
                             ? std::nullopt
                             : outcome_leading_to(algorithm, view, after.states[id]);
    action.from
        ? writer.deliver(
              into,
              messaging.overtakes() ? writer.last_slot_with(into, after.caches[topology.reverse(into)]) : 0,
              outcome)
        : writer.run_rule(id, outcome);
    before = after;
  }
  Counterexample run = writer.finish(failure);
  if (run.start->states == legitimate_configuration(algorithm)) run.start.reset();
  return run;
}

std::string_view failure_name(PackedModel::Failure failure) {
  return failure < violations.size() ? violations.at(failure).name : no_progress;
}

PackedSearch::Result from_usual_start(const Algorithm& algorithm, const PackedModel& model,
                                      PackedSearch& search) {
  search.add_start(model.pack(legitimate_configuration(algorithm)).data());
  return search.run();
}

}  // namespace

bool goes_by_moves(const Algorithm& algorithm, const Messaging& messaging) {
  return messaging.has_faults() || messaging.moves || !algorithm.declared().recurs.empty() ||
         !PackedModel::can_tabulate(algorithm);
}

MessagePassingResult check_message_passing(const Algorithm& algorithm, const Messaging& messaging,
                                           const SearchOptions& options) {
  if (goes_by_moves(algorithm, messaging)) return check_by_moves(algorithm, messaging, options);
  const bool must_move = algorithm.declared().must_move();
  PackedModel model(algorithm, messaging);
  std::optional<PackedSearch> search(std::in_place, model, options);
  PackedSearch::Result found = from_usual_start(algorithm, model, *search);
  MessagePassingResult result{found.totals.states, found.stored};

  // From the usual start any other failure is told first, however much longer its run is.
  if (must_move) model.fail_when_frozen();
  PackedModel::Totals totals = found.totals;
  if (!found.failure && must_move && totals.frozen) {
    found = from_usual_start(algorithm, model, search.emplace(model, options));
  } else if (!found.failure) {
    result.has_every_start = can_list_configurations(algorithm);
    const auto add_start = [&](const Configuration& states) { search->add_start(model.pack(states).data()); };
    if (result.has_every_start) result.starts += for_each_other_start(algorithm, add_start);
    found = search->run();
    totals = found.totals;
  }
  result.states_from_all = totals.states;
  result.min_holders = totals.min_holders;
  result.max_holders = totals.max_holders;
  result.has_choice = model.has_choice();
  if (must_move && (totals.frozen || !found.failure)) {
    result.progress = !totals.frozen;
    result.starvation_free = !totals.frozen;
  }

  if (found.failure) {
    result.counterexample = run_along(algorithm, model, messaging, found.path, failure_name(*found.failure));
  } else if (const auto starved = must_move ? find_starvation(model, *search, algorithm) : std::nullopt) {
    result.starvation_free = false;
    result.counterexample = run_along(algorithm, model, messaging, starved->path, starvation);
    result.counterexample->starving = starved->starving;
  }
  return result;
}

std::optional<MessagePassingResult> check_if_possible(const Algorithm& algorithm, const Messaging& messaging,
                                                      const SearchOptions& options) try {
  return check_message_passing(algorithm, messaging, options);
} catch (const Inconclusive&) {
  return std::nullopt;
} catch (const BeyondAnySearch&) {
  return std::nullopt;
}

std::vector<Scene> replay(const UntimedModel& model, const Counterexample& run) {
  const Topology& topology = model.algorithm->topology();
  Snapshot now = run.start.value_or(calm_snapshot(topology, legitimate_configuration(*model.algorithm)));
  std::vector<std::vector<std::size_t>> delivered(topology.port_count());
  std::vector<Scene> scenes;
  for (const Event& event : std::span(run.events).first(run.loop > 0 ? run.loop : run.events.size())) {
    Scene& scene = scenes.emplace_back(Scene{event, now.states[event.node]});
    std::size_t slot = 0;
    if (event.kind == Event::Kind::delivery) {
      const LinkId link = topology.link_into(event.node, event.port);
      const auto earlier = static_cast<std::size_t>(
          std::ranges::count_if(delivered[link], [&](std::size_t other) { return other < event.message; }));
      slot = event.message - earlier;
      scene.message = now.links[link].at(slot);
      scene.overtaken = earlier < delivered[link].size();
      delivered[link].push_back(event.message);
    }
    scene.rule = model.take(now, event, slot, [&](const Outcomes& outcomes) {
      GAPSIM_EXPECTS(event.outcome.value_or(0) < outcomes.size());
      return event.outcome.value_or(0);
    });
    scene.after = now;
  }
  return scenes;
}

}  // namespace gapsim
