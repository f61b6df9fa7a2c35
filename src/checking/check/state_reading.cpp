#include "check/state_reading.hpp"

#include <fmt/format.h>

#include "check/configuration_graph.hpp"
#include "check/odometer.hpp"
#include "states/property.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

/// Takes the configuration's holders into the result's range. False if they are not within bounds.
bool count_holders(const Algorithm& algorithm, const Configuration& states, StateReadingResult& result) {
  std::vector<bool> holds(algorithm.real_nodes());
  for (NodeId id = 0; id < algorithm.n(); ++id) {
    if (algorithm.evaluate(TrueView(algorithm.topology(), states, id)).tokens != 0)
      holds[algorithm.real_node(id)] = true;
  }
  const Property property(algorithm);
  const Counts counts{.holders = static_cast<NodeId>(std::count(holds.begin(), holds.end(), true)),
                      .zones = property.of_zones([&](NodeId node) -> bool { return holds[node]; },
                                                 [](NodeId /*node*/) { return true; })};
  result.min_holders = std::min(result.min_holders, counts.holders);
  result.max_holders = std::max(result.max_holders, counts.holders);
  return property.allows(counts);
}

void examine_legitimate(const Algorithm& algorithm, const ConfigurationGraph& graph,
                        ConfigurationGraph::Index index, StateReadingResult& result) {
  throw_if_interrupted();
  const Configuration states = graph.configuration(index);
  if (!count_holders(algorithm, states, result))
    result.failures.emplace("holders_in_bounds", Witness{states, {}});
  for (NodeId id = 0; algorithm.declared().has_safe && id < algorithm.n(); ++id) {
    if (!algorithm.is_safe(TrueView(algorithm.topology(), states, id)))
      result.failures.emplace("safe", Witness{states, {}});
  }
  if (algorithm.declared().has_correct && !algorithm.is_correct(states))
    result.failures.emplace("correct", Witness{states, {}});
  if (graph.is_frontier(index)) return;

  const ConfigurationGraph::Part legitimate(graph, {.legitimate = true});
  std::vector<ConfigurationGraph::Index> successors;
  legitimate.add_successors(index, successors);
  if (successors.empty() && algorithm.declared().must_move())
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
      throw Inconclusive("inconclusive: the search of the recovery needs more than the limit of " +
                         describe_bytes(memory_limit));
    const bool is_in_bounds = count_holders(algorithm, graph.configuration(queue[head].first), result);
    if (!result.bounds_lost && !is_in_bounds) {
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

/// A search of the whole graph for one question.
class Examination {
 public:
  using Index = ConfigurationGraph::Index;

  Examination(const Algorithm& algorithm, const ConfigurationGraph& graph, std::vector<bool> starts, bool fair,
              std::uint64_t memory_limit, const OnProgress& progress)
      : has_coins_(algorithm.declared().coins != 0),
        graph_(&graph),
        starts_(std::move(starts)),
        fair_(fair),
        memory_limit_(memory_limit),
        progress_(&progress) {}

  void decide_convergence(StateReadingResult& result) const {
    const ConfigurationGraph::Part illegitimate(*graph_);
    if (has_coins_) return decide_with_coins(illegitimate, result);
    result.lacked_memory = !fair_ && !has_room();
    if (!result.lacked_memory) find_worst_runs(illegitimate, result);
    if (fair_ || result.worst.contains(Cost::steps)) return;
    const LongestPaths paths(illegitimate, *progress_);
    const Witness witness = illegitimate.witness(paths.path());
    if (paths.longest() == LongestPaths::endless) result.failures["convergence"] = witness;
    if (paths.longest() != LongestPaths::endless) result.worst[Cost::steps] = {paths.longest(), witness};
  }

  /// If the daemon can stay in the part for ever.
  [[nodiscard]] std::optional<Witness> loop_in(const ConfigurationGraph::Part& part) const {
    const OnProgress at_end = [&](double /*done*/) { (*progress_)(1); };
    if (has_coins_) return trap_of(part, ExpectedSteps(part, memory_limit_, at_end));
    if (fair_) {
      const std::optional<WorstCases::Path> loop = solve(part, at_end).fair_loop();
      return loop ? std::optional(part.witness(*loop)) : std::nullopt;
    }
    const LongestPaths paths(part, at_end);
    return paths.longest() == LongestPaths::endless ? std::optional(part.witness(paths.path())) : std::nullopt;
  }

  [[nodiscard]] WorstCases solve(const ConfigurationGraph::Part& part, const OnProgress& progress) const {
    if (has_room()) return {part, progress};
    throw Inconclusive(fmt::format("inconclusive: moves, rounds and fairness need {} here, and the limit is {}",
                                   describe_bytes(bytes_needed()), describe_bytes(memory_limit_)));
  }

  /// The first start from which `value` is greatest, by more than a share of `slack`.
  template <class Value>
  [[nodiscard]] Index worst_start(const Value& value, double slack = 0) const {
    std::optional<Index> worst;
    double most = 0;
    for (Index index = 0; index < starts_.size(); ++index) {
      if (!starts_[index]) continue;
      if (const double own = value(index); !worst || own > most * (1 + slack))
        std::tie(worst, most) = std::pair(index, own);
    }
    return worst.value_or(0);
  }

 private:
  [[nodiscard]] std::uint64_t bytes_needed() const { return graph_->size() * (WorstCases::bytes_a_state + 1); }
  [[nodiscard]] bool has_room() const { return bytes_needed() <= memory_limit_; }

  void find_worst_runs(const ConfigurationGraph::Part& part, StateReadingResult& result) const {
    const WorstCases cases = solve(part, *progress_);
    if (const std::optional<WorstCases::Path>& loop = cases.fair_loop()) {
      result.failures["convergence"] = part.witness(*loop);
      return;
    }
    for (const Cost cost : {Cost::steps, Cost::moves, Cost::rounds}) {
      const Index start = worst_start([&](Index index) { return cases.most(cost, index); });
      if (cases.most(cost, start) != WorstCases::endless)
        result.worst[cost] = {cases.most(cost, start), part.witness(cases.worst_path(cost, start))};
    }
  }

  [[nodiscard]] std::optional<Witness> trap_of(const ConfigurationGraph::Part& part,
                                               const ExpectedSteps& steps) const {
    const std::vector<Index> loop = steps.trap();
    if (loop.empty()) return std::nullopt;
    if (fair_)
      throw Unsupported(
          "--fair: an unfair daemon can make it loop, and no check says whether a fair one can when rules are "
          "randomized");
    return part.witness(loop);
  }

  void decide_with_coins(const ConfigurationGraph::Part& part, StateReadingResult& result) const {
    ExpectedSteps steps(part, memory_limit_, *progress_);
    if (const std::optional<Witness> loop = trap_of(part, steps)) {
      result.failures["convergence"] = *loop;
      return;
    }
    steps.solve(*progress_);
    // Starts that are alike differ by rounding alone, and the first stands for them.
    const Index worst = worst_start([&](Index index) { return steps.from(index); }, 1e-8);
    result.worst_expected = {steps.from(worst), graph_->configuration(worst)};
  }

  bool has_coins_;
  const ConfigurationGraph* graph_;
  std::vector<bool> starts_;
  bool fair_;
  std::uint64_t memory_limit_;
  const OnProgress* progress_;
};

/// A run that is stuck never converges, so the worst daemon must value it as it does a loop.
class DeadlocksAsLoops final : public Region {
 public:
  explicit DeadlocksAsLoops(const Region& region) : region_(&region) {}

  [[nodiscard]] Index size() const override { return region_->size(); }
  [[nodiscard]] bool contains(Index state) const override { return region_->contains(state); }
  void add_successors(Index state, std::vector<Index>& successors) const override {
    const std::size_t before = successors.size();
    region_->add_successors(state, successors);
    if (successors.size() == before) successors.push_back(state);
  }

 private:
  const Region* region_;
};

/// A silent algorithm may have no legitimate loop at all. Any other may have none in which a node starves.
std::vector<ConfigurationGraph::Selection> where_no_loop_may_be(const Algorithm& algorithm) {
  if (algorithm.declared().silent) return {{.legitimate = true}};
  if (algorithm.declared().may_rest) return {};
  std::vector<ConfigurationGraph::Selection> selections;
  for (NodeId id = 0; id < algorithm.n(); ++id) selections.push_back({.legitimate = true, .idle = id});
  for (NodeId node = 0; algorithm.has_tokens() && node < algorithm.real_nodes(); ++node)
    selections.push_back({.legitimate = true, .tokenless = node});
  return selections;
}

/// A run that stays legitimate and keeps the node from the condition for ever, by a loop or by a stop.
std::optional<Witness> run_without(const ConfigurationGraph& graph, const Examination& examination, NodeId node,
                                   std::size_t condition) {
  const ConfigurationGraph::Part part(graph, {.legitimate = true, .unmet = std::pair(node, condition)});
  std::vector<ConfigurationGraph::Index> successors;
  for (ConfigurationGraph::Index index = 0; index < graph.size(); ++index) {
    if (!part.contains(index)) continue;
    successors.clear();
    part.add_successors(index, successors);
    if (successors.empty()) return Witness{graph.configuration(index), {}};
  }
  return examination.loop_in(part);
}

void decide_recurrence(const Algorithm& algorithm, const ConfigurationGraph& graph,
                       const Examination& examination, StateReadingResult& result) {
  for (std::size_t condition = 0; condition < algorithm.declared().recurs.size(); ++condition) {
    for (NodeId node = 0; node < algorithm.real_nodes() && !result.unmet.contains(condition); ++node) {
      const std::optional<Witness> run = run_without(graph, examination, node, condition);
      if (!run) continue;
      result.unmet.insert(condition);
      result.failures.emplace("recurs", *run);
    }
  }
}

/// What held only as far as counters were followed is not known to hold, and no worst case is.
void note_frontier(const Declaration& declared, const ConfigurationGraph& graph, StateReadingResult& result) {
  const bool while_illegitimate = graph.has_frontier(false) || graph.has_missed_faults();
  if (!while_illegitimate && !graph.has_frontier(true)) return;
  for (const Claim& claim : claims) {
    const bool is_open = claim.key != "convergence" || while_illegitimate;
    if (is_open && claim.applies(declared) && !result.failures.contains(claim.key))
      result.undecided.insert(claim.key);
  }
  if (!while_illegitimate) return;
  result.worst.clear();
  result.worst_expected.reset();
}

}  // namespace

StateReadingResult check_state_reading(const Algorithm& algorithm, const StateReading& question,
                                       std::uint64_t memory_limit, const OnProgress& progress) {
  ConfigurationGraph graph(algorithm, question.daemon, memory_limit, progress);
  if (question.faults > 0 && graph.legitimate_count() == 0)
    throw Unsupported("--faults: no configuration is legitimate, so there is none for a fault to affect");
  std::vector<bool> starts = question.faults > 0 ? graph.legitimate_ones() : graph.bounded_ones();
  for (unsigned fault = 0; fault < std::min(question.faults, algorithm.real_nodes()); ++fault)
    starts = graph.widened(starts, progress);

  StateReadingResult result{.configurations = graph.reached_count(),
                            .legitimate = graph.legitimate_count(),
                            .beyond_bounds = graph.reached_count() - graph.bounded_count()};
  if (result.legitimate > 0) result.min_holders = algorithm.n();
  for (ConfigurationGraph::Index index = 0; index < graph.size(); ++index) {
    if (graph.legitimate(index)) examine_legitimate(algorithm, graph, index, result);
  }
  if (question.faults > 0) follow_faults(algorithm, graph, starts, memory_limit, result);

  const Examination examination(algorithm, graph, std::move(starts), question.fair, memory_limit, progress);
  const std::optional<ConfigurationGraph::Index> stuck = graph.a_deadlock();
  const bool silent = algorithm.declared().silent;
  if (stuck && (algorithm.declared().must_move() || !graph.legitimate(*stuck)))
    result.failures["deadlock_free"] = {graph.configuration(*stuck), {}};
  if (graph.can_get_stuck()) {
    result.failures["convergence"] = result.failures["deadlock_free"];
  } else {
    examination.decide_convergence(result);
  }

  const std::string_view claim = silent ? "silent" : "starvation_free";
  for (const ConfigurationGraph::Selection& selection : where_no_loop_may_be(algorithm)) {
    if (result.failures.contains(claim)) break;
    if (const auto loop = examination.loop_in(ConfigurationGraph::Part(graph, selection)))
      result.failures[claim] = *loop;
  }
  decide_recurrence(algorithm, graph, examination, result);
  note_frontier(algorithm.declared(), graph, result);
  result.has_choice = graph.has_choice();
  return result;
}

Correctness check_correctness(const Algorithm& algorithm) {
  if (!can_list_configurations(algorithm)) return {};
  Correctness found{true};
  for_each_legitimate(algorithm, [&](const Configuration& states) {
    if (found.holds == true && !algorithm.is_correct(states)) found = {false, states};
  });
  return found;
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
  const auto region = std::make_shared<DeadlocksAsLoops>(*part);
  return [graph, part, region,
          paths = std::make_shared<LongestPaths>(*region, progress)](const Execution& execution) {
    const ConfigurationGraph::Index from = graph->index_of(execution.states());
    return part->witness(std::array{from, paths->worst_successor(from)}).schedule.front();
  };
}

WorstStart worst_start(const Algorithm& algorithm, Daemon daemon, const OnProgress& progress) {
  const ConfigurationGraph graph(algorithm, daemon, default_memory_limit(), progress);
  if (graph.can_get_stuck()) return {graph.configuration(graph.a_deadlock().value())};
  StateReadingResult result;
  Examination(algorithm, graph, graph.bounded_ones(), /*fair=*/false, default_memory_limit(), progress)
      .decide_convergence(result);
  if (result.fails()) return {result.failures.at("convergence").start};
  return {result.worst_expected ? result.worst_expected->start : result.worst.at(Cost::steps).witness.start,
          !graph.has_frontier(false)};
}

Witness worst_run(const Algorithm& algorithm, Daemon daemon, Cost cost,
                  const std::optional<Configuration>& start, const OnProgress& progress) {
  if (algorithm.declared().coins != 0)
    throw BadInput("with randomized rules, only the expected number of steps has a worst case");
  const ConfigurationGraph graph(algorithm, daemon, default_memory_limit(), progress);
  const ConfigurationGraph::Part illegitimate(graph);
  const Examination examination(algorithm, graph, graph.bounded_ones(), /*fair=*/false, default_memory_limit(),
                                progress);
  const WorstCases cases = examination.solve(illegitimate, progress);
  const bool is_unbounded = cases.fair_loop() || graph.has_frontier(false) || graph.can_get_stuck();
  const auto most = [&](ConfigurationGraph::Index index) {
    return is_unbounded ? WorstCases::endless : cases.most(cost, index);
  };
  const ConfigurationGraph::Index from = start ? graph.index_of(*start) : examination.worst_start(most);
  if (most(from) == WorstCases::endless)
    throw BadInput("under this daemon no bound on those is known; `gapsim check` shows why");
  return illegitimate.witness(cases.worst_path(cost, from));
}

}  // namespace gapsim
