#include "check/configuration_graph.hpp"
#include "check/event_writer.hpp"
#include "check/symbolic_model.hpp"
#include "model/states.hpp"

namespace gapsim {
namespace {

using System = SymbolicModel::System;
using Kind = SymbolicModel::Meaning::Kind;

bool is_empty(const bdd& states) { return states.id() == bddfalse.id(); }

/// Three rounds, of which the first shows the loop and the last lets every message of the second arrive.
Counterexample loop_within(const Algorithm& algorithm, const Messaging& messaging, const SymbolicModel& model,
                           const System& system, const bdd& staying) {
  const Topology& topology = algorithm.topology();
  const std::vector<SymbolicSystem::Step> loop = system.fair_loop(staying);
  Snapshot before = model.decode(loop.back().state);
  if (system.meanings.back().kind == Kind::read) before.links.assign(before.links.size(), {});
  EventWriter writer(topology, before);
  for (std::size_t place = 0; place < 3 * loop.size(); ++place) {
    if (place == loop.size()) writer.close_loop();
    const auto [kind, link, slot] = system.meanings[loop[place % loop.size()].action];
    const Snapshot after = model.decode(loop[place % loop.size()].state);
    const NodeId id = kind == Kind::rule ? link : topology.receiver(link);
    const View view{id, before.states[id], after.view(topology, id).neighbours};
    const auto outcome = kind != Kind::rule && messaging.with_hold
                             ? std::nullopt
                             : outcome_leading_to(algorithm, view, after.states[id]);
    if (kind == Kind::rule) writer.run_rule(id, outcome);
    if (kind == Kind::swap) writer.swap(link, slot);
    if (kind == Kind::loss) writer.forget(link, slot);
    if (kind == Kind::read) writer.send(link, before.states[topology.sender(link)]);
    if (kind == Kind::read || kind == Kind::delivery) writer.deliver(link, 0, outcome);
    if (kind == Kind::loss || kind == Kind::delivery) writer.send(link, before.states[topology.sender(link)]);
    before = after;
  }
  return writer.finish(no_convergence);
}

/// Any message can first be lost, so if a good state can be reached without links, it can be with them.
void decide_probability_one(const SymbolicModel& model, EveryStartResult& result) {
  const auto settles = [](const System& system) {
    return system.can_all_reach(system.all, system.reachable_from(system.legitimate));
  };
  result.probability_one = settles(model.without_links()) || settles(model.with_links());
}

/// A loop without links is one with them too, and is far cheaper to find.
void decide_convergence(const Algorithm& algorithm, const Messaging& messaging, const SymbolicModel& model,
                        EveryStartResult& result) {
  const System system = model.with_links();
  bdd good = system.reachable_from(system.legitimate);
  // Then the loop shall be one from which there is no way out.
  if (result.probability_one == false) good = system.leading_to(good, system.all);
  const System direct = model.without_links();
  const bdd directly = direct.staying_fairly(direct.all - model.drop_links(good));
  const bdd staying = is_empty(directly) ? system.staying_fairly(system.all - good) : directly;
  result.convergence = is_empty(staying);
  if (!is_empty(staying))
    result.counterexample =
        loop_within(algorithm, messaging, model, is_empty(directly) ? system : direct, staying);
}

/// Any states, caches and messages.
double count_starts(const Algorithm& algorithm, const Messaging& messaging) {
  double starts = 1;
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    const auto states = static_cast<double>(state_count(algorithm, id));
    double contents = 1;
    double of_length = 1;
    for (unsigned length = 1; length <= messaging.capacity; ++length)
      contents += of_length *= messaging.overtakes() ? (states + length - 1) / length : states;
    starts *= states;
    algorithm.topology().for_each_output(id, [&](Port /*port*/) { starts *= states * contents; });
  }
  return starts;
}

/// Nothing if it is too large.
std::optional<MessagePassingResult> check_once_settled(const Algorithm& algorithm, const Messaging& messaging,
                                                       const SearchOptions& options) {
  try {
    return check_message_passing(
        algorithm, messaging,
        {options.memory_limit, options.threads,
         [&](std::uint64_t states, std::size_t /*events*/) { options.progress(states, 3); }});
  } catch (const Inconclusive&) {
    return std::nullopt;
  } catch (const BeyondAnySearch&) {
    return std::nullopt;
  }
}

}  // namespace

EveryStartResult check_every_start(const Algorithm& algorithm, const Messaging& messaging,
                                   const SearchOptions& options) {
  EveryStartResult result{count_starts(algorithm, messaging)};
  ConfigurationGraph::checked_size(algorithm, options.memory_limit);

  // Each question has a session of its own, so that one which is too large leaves room for the other.
  const BitLayout layout(algorithm, messaging.capacity);
  BddSession::require_room(layout.bits, options.memory_limit);
  std::exception_ptr limit;
  const auto ask = [&](std::size_t question, const auto& decide) {
    try {
      const BddSession session(layout.bits, options.memory_limit,
                               [&](std::uint64_t nodes) { options.progress(nodes, question); });
      const SymbolicModel model(algorithm, messaging, layout);
      result.has_choice = model.has_choice();
      decide(model);
    } catch (const Inconclusive&) {
      limit = std::current_exception();
    }
  };
  ask(1, [&](const SymbolicModel& model) { decide_probability_one(model, result); });
  ask(2, [&](const SymbolicModel& model) { decide_convergence(algorithm, messaging, model, result); });
  if (result.probability_one == false) result.convergence = false;
  if (result.convergence == true) result.probability_one = true;
  result.once_settled = check_once_settled(algorithm, messaging, options);
  if (!result.counterexample && result.once_settled)
    result.counterexample = result.once_settled->counterexample;
  if (!result.probability_one && !result.convergence && !result.once_settled) std::rethrow_exception(limit);
  return result;
}

ReadWriteResult check_read_write(const Algorithm& algorithm, const SearchOptions& options) {
  const Messaging messaging{.with_hold = true, .capacity = 0};
  ReadWriteResult result{count_starts(algorithm, messaging)};
  ConfigurationGraph::checked_size(algorithm, options.memory_limit);
  const BitLayout layout(algorithm, messaging.capacity);
  const BddSession session(layout.bits, options.memory_limit,
                           [&](std::uint64_t nodes) { options.progress(nodes, 1); });
  const SymbolicModel model(algorithm, messaging, layout);
  const System system = model.without_links();
  const bdd staying = system.staying_fairly(system.all - system.reachable_from(system.legitimate));
  if (!is_empty(staying)) result.counterexample = loop_within(algorithm, messaging, model, system, staying);
  result.has_choice = model.has_choice();
  return result;
}

}  // namespace gapsim
