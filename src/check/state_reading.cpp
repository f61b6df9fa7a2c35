#include "check/state_reading.hpp"

#include "check/configuration_graph.hpp"
#include "model/property.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

void examine_legitimate(const Algorithm& algorithm, const ConfigurationGraph& graph,
                        ConfigurationGraph::Index index, StateReadingResult& result) {
  throw_if_interrupted();
  const Configuration states = graph.configuration(index);
  const NodeId holders = Execution(algorithm, states).holders();
  result.min_holders = std::min(result.min_holders, holders);
  result.max_holders = std::max(result.max_holders, holders);
  if (!Property(algorithm.declared()).allows(holders))
    result.failures.emplace("holders_in_bounds", Witness{states, {}});
  for (NodeId id = 0; algorithm.declared().has_safe && id < algorithm.n(); ++id) {
    if (!algorithm.is_safe(TrueView(algorithm.topology(), states, id)))
      result.failures.emplace("safe", Witness{states, {}});
  }

  const ConfigurationGraph::Part legitimate(graph, true);
  std::vector<ConfigurationGraph::Index> successors;
  legitimate.add_successors(index, successors);
  if (successors.empty() && !algorithm.declared().silent)
    result.failures.emplace("starvation_free", Witness{states, {}});
  for (const ConfigurationGraph::Index to : successors) {
    if (!graph.legitimate(to) && !result.failures.contains("closure"))
      result.failures["closure"] = legitimate.witness(std::array{index, to});
  }
}

/// Follows the daemon from the starts, breadth first, and keeps the space to what it reaches.
void follow_faults(const Algorithm& algorithm, ConfigurationGraph& graph, const std::vector<bool>& starts,
                   std::uint64_t memory_limit, StateReadingResult& result) {
  std::vector<bool> reached = starts;
  std::vector<std::pair<ConfigurationGraph::Index, std::size_t>> queue;  // With the place of its parent.
  for (ConfigurationGraph::Index index = 0; index < graph.size(); ++index) {
    if (starts[index]) queue.emplace_back(index, queue.size());
  }
  const ConfigurationGraph::Part part(graph);
  std::vector<ConfigurationGraph::Index> successors;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    throw_if_interrupted();
    if (32 * queue.size() + 5 * graph.size() > memory_limit)
      throw Inconclusive("inconclusive: the ways back need more than the limit of " +
                         describe_bytes(memory_limit));
    const NodeId holders = Execution(algorithm, graph.configuration(queue[head].first)).holders();
    result.min_holders = std::min(result.min_holders, holders);
    result.max_holders = std::max(result.max_holders, holders);
    if (!result.bounds_lost && !Property(algorithm.declared()).allows(holders)) {
      std::vector<ConfigurationGraph::Index> path{queue[head].first};
      for (std::size_t at = head; queue[at].second != at; at = queue[at].second)
        path.insert(path.begin(), queue[queue[at].second].first);
      result.bounds_lost = part.witness(path);
    }
    successors.clear();
    part.add_successors(queue[head].first, successors);
    for (const ConfigurationGraph::Index to : successors) {
      if (!reached[to]) reached[queue.emplace_back(to, head).first] = true;
    }
  }
  graph.keep_to(std::move(reached));
}

/// `starts` is empty for all.
ConfigurationGraph::Index worst_of(const ConfigurationGraph& graph, const ExpectedSteps& steps,
                                   const std::vector<bool>& starts) {
  std::optional<ConfigurationGraph::Index> worst;
  for (ConfigurationGraph::Index index = 0; index < graph.size(); ++index) {
    // Starts that are alike differ by rounding alone, and the first stands for them.
    if ((starts.empty() || starts[index]) && (!worst || steps.from(index) > steps.from(*worst) * (1 + 1e-8)))
      worst = index;
  }
  return worst.value_or(0);
}

void decide_convergence(const Algorithm& algorithm, const ConfigurationGraph& graph,
                        const std::vector<bool>& starts, std::uint64_t memory_limit, const OnProgress& progress,
                        StateReadingResult& result) {
  const ConfigurationGraph::Part illegitimate(graph);
  if (algorithm.declared().coins == 0) {
    const LongestPaths paths(illegitimate, progress);
    (paths.longest() == LongestPaths::endless ? result.failures["convergence"] : result.worst_case.emplace()) =
        illegitimate.witness(paths.path());
    return;
  }
  ExpectedSteps steps(illegitimate, memory_limit, progress);
  if (const std::vector<ConfigurationGraph::Index> loop = steps.trap(); !loop.empty()) {
    result.failures["convergence"] = illegitimate.witness(loop);
    return;
  }
  steps.solve(progress);
  const ConfigurationGraph::Index worst = worst_of(graph, steps, starts);
  result.worst_expected = {steps.from(worst), graph.configuration(worst)};
}

/// Empty if the daemon cannot stay in the part for ever.
std::vector<ConfigurationGraph::Index> loop_in(const Algorithm& algorithm, const ConfigurationGraph::Part& part,
                                               std::uint64_t memory_limit, const OnProgress& progress) {
  const OnProgress at_end = [&](double /*done*/) { progress(1); };
  if (algorithm.declared().coins != 0) return ExpectedSteps(part, memory_limit, at_end).trap();
  const LongestPaths paths(part, at_end);
  return paths.longest() == LongestPaths::endless ? paths.path() : std::vector<ConfigurationGraph::Index>();
}

}  // namespace

StateReadingResult check_state_reading(const Algorithm& algorithm, Daemon daemon, std::uint64_t memory_limit,
                                       const OnProgress& progress, unsigned faults) {
  ConfigurationGraph graph(algorithm, daemon, memory_limit, progress);
  StateReadingResult result{.configurations = graph.size(), .legitimate = graph.legitimate_count()};
  if (result.legitimate > 0) result.min_holders = algorithm.n();
  for (ConfigurationGraph::Index index = 0; index < graph.size(); ++index) {
    if (graph.legitimate(index)) examine_legitimate(algorithm, graph, index, result);
  }

  std::vector<bool> starts;
  if (faults > 0 && result.legitimate == 0)
    throw BadInput("--faults: no configuration is legitimate, so there is none for a fault to strike");
  for (unsigned fault = 0; fault < std::min(faults, algorithm.n()); ++fault)
    starts = graph.widened(fault == 0 ? graph.legitimate_ones() : starts);
  if (faults > 0) follow_faults(algorithm, graph, starts, memory_limit, result);

  const std::optional<ConfigurationGraph::Index> stuck = graph.a_deadlock();
  const bool silent = algorithm.declared().silent;
  if (stuck && !(silent && graph.legitimate(*stuck)))
    result.failures["deadlock_free"] = {graph.configuration(*stuck), {}};
  if (stuck && !graph.legitimate(*stuck)) {
    result.failures["convergence"] = result.failures["deadlock_free"];
  } else {
    decide_convergence(algorithm, graph, starts, memory_limit, progress, result);
  }

  const auto look_for_loop = [&](std::string_view claim, std::optional<NodeId> idle) {
    const ConfigurationGraph::Part part(graph, true, idle);
    if (const auto loop = loop_in(algorithm, part, memory_limit, progress); !loop.empty())
      result.failures[claim] = part.witness(loop);
  };
  if (silent) look_for_loop("silent", std::nullopt);
  for (NodeId id = 0; !silent && id < algorithm.n() && !result.failures.contains("starvation_free"); ++id)
    look_for_loop("starvation_free", id);
  result.has_choice = graph.has_choice();
  return result;
}

Picker make_picker(const Algorithm& algorithm, const Adversary& adversary, Seed seed,
                   const OnProgress& progress) {
  if (adversary.pick == Pick::random) return random_picker(adversary.daemon, seed);
  if (adversary.pick == Pick::round_robin) return round_robin_picker(adversary.daemon);
  const auto graph =
      std::make_shared<ConfigurationGraph>(algorithm, adversary.daemon, default_memory_limit(), progress);
  const auto part = std::make_shared<ConfigurationGraph::Part>(*graph);
  if (algorithm.declared().coins != 0) {
    const auto steps = std::make_shared<ExpectedSteps>(*part, default_memory_limit(), progress);
    if (steps->trap().empty()) steps->solve(progress);
    return [graph, part, steps](const Execution& execution) {
      const ConfigurationGraph::Index from = graph->index_of(execution.states());
      return part->choice(from, steps->worst_choice(from));
    };
  }
  return [graph, part, paths = std::make_shared<LongestPaths>(*part, progress)](const Execution& execution) {
    const ConfigurationGraph::Index from = graph->index_of(execution.states());
    return part->witness(std::array{from, paths->worst_successor(from)}).schedule.front();
  };
}

Configuration worst_start(const Algorithm& algorithm, Daemon daemon, const OnProgress& progress) {
  const ConfigurationGraph graph(algorithm, daemon, default_memory_limit(), progress);
  StateReadingResult result;
  decide_convergence(algorithm, graph, {}, default_memory_limit(), progress, result);
  return result.worst_expected ? result.worst_expected->start
         : result.worst_case   ? result.worst_case->start
                               : result.failures.at("convergence").start;
}

void refuse_beyond_checks(const Algorithm& algorithm) {
  const std::string name = printable(algorithm.declared().name);
  if (algorithm.declared().periods.timeout > 0)
    throw BadInput(name + " rests on time-outs, which no check covers. Run it, or sweep it with a target");
  if (algorithm.table() != nullptr)
    throw BadInput(name + " has states wider than 62 bits, which no check covers. Run it, or sweep it");
}

}  // namespace gapsim
