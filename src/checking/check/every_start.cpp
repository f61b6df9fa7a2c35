#include "check/configuration_graph.hpp"
#include "check/event_writer.hpp"
#include "check/symbolic_model.hpp"
#include "states/states.hpp"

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

/// With no links, there is only the one question.
void decide_read_write(const Algorithm& algorithm, const Messaging& messaging, const SymbolicModel& model,
                       EveryStartResult& result) {
  const System system = model.without_links();
  const bdd staying = system.staying_fairly(system.all - system.reachable_from(system.legitimate));
  result.convergence = is_empty(staying);
  if (!is_empty(staying)) result.counterexample = loop_within(algorithm, messaging, model, system, staying);
}

/// Asks the questions of one check, so that one which is too large leaves the others their answers.
class Questioning {
 public:
  Questioning(const Algorithm& algorithm, const Messaging& messaging, const SearchOptions& options)
      : algorithm_(&algorithm),
        messaging_(messaging),
        options_(&options),
        layout_(algorithm, messaging.capacity) {
    BddSession::require_room(layout_.bits, options.memory_limit);
    result_.states = count_starts(algorithm, messaging);
  }

  /// Each question has a session of its own, and so all of the room.
  void ask(std::size_t question, const auto& decide) try {
    const BddSession session(layout_.bits, options_->memory_limit,
                             [&](std::uint64_t nodes) { options_->progress(nodes, question); });
    const SymbolicModel model(*algorithm_, messaging_, layout_);
    result_.has_choice = model.has_choice();
    decide(model, result_);
  } catch (const Inconclusive&) {
    limit_ = std::current_exception();
  }

  /// Ends with what holds once it has settled. Throws Inconclusive if no question was answered.
  EveryStartResult finish() {
    if (result_.probability_one == false) result_.convergence = false;
    if (result_.convergence == true && messaging_.capacity > 0) result_.probability_one = true;
    result_.once_settled = check_once_settled();
    if (!result_.counterexample && result_.once_settled)
      result_.counterexample = result_.once_settled->counterexample;
    if (!result_.probability_one && !result_.convergence && !result_.once_settled)
      std::rethrow_exception(limit_);
    return result_;
  }

 private:
  /// Nothing if it is too large. It may settle near any legitimate configuration, so one start is not enough.
  [[nodiscard]] std::optional<MessagePassingResult> check_once_settled() const {
    const auto progress = [&](std::uint64_t states, std::size_t /*events*/) { options_->progress(states, 3); };
    const std::optional<MessagePassingResult> found =
        check_if_possible(*algorithm_, messaging_, {options_->memory_limit, options_->threads, progress});
    return found && (found->fails() || (found->holds() && found->has_every_start)) ? found : std::nullopt;
  }

  const Algorithm* algorithm_;
  Messaging messaging_;
  const SearchOptions* options_;
  BitLayout layout_;
  EveryStartResult result_;
  std::exception_ptr limit_;
};

}  // namespace

EveryStartResult check_every_start(const Algorithm& algorithm, const Messaging& messaging,
                                   const SearchOptions& options) {
  ConfigurationGraph::checked_size(algorithm, options.memory_limit);
  Questioning questioning(algorithm, messaging, options);
  questioning.ask(1, decide_probability_one);
  questioning.ask(2, [&](const SymbolicModel& model, EveryStartResult& result) {
    decide_convergence(algorithm, messaging, model, result);
  });
  return questioning.finish();
}

EveryStartResult check_read_write(const Algorithm& algorithm, const SearchOptions& options) {
  const Messaging messaging{.with_hold = true, .capacity = 0};
  ConfigurationGraph::checked_size(algorithm, options.memory_limit);
  Questioning questioning(algorithm, messaging, options);
  questioning.ask(2, [&](const SymbolicModel& model, EveryStartResult& result) {
    decide_read_write(algorithm, messaging, model, result);
  });
  return questioning.finish();
}

}  // namespace gapsim
