#include <atomic>

#include "run/check.hpp"
#include "system/parallel.hpp"
#include "topology/distances.hpp"

namespace gapsim {

namespace {

/// The worst over the graphs so far. Of equals it keeps the earliest graph, so the order of adding does not
/// show.
class Worst {
 public:
  void add(std::size_t graph, const Check& check) {
    const auto& found = std::get<StateReadingResult>(check.result);
    for (const auto& [claim, witness] : found.failures) offer(claim, 1, graph, check);
    for (const Cost cost : {Cost::steps, Cost::moves, Cost::rounds})
      offer(name_of(cost),
            found.worst.contains(cost) ? static_cast<double>(found.worst.at(cost).count) : no_bound, graph,
            check);
    offer(expected_steps_name, found.worst_expected ? found.worst_expected->steps : no_bound, graph, check);
    if (found.bounds_lost) offer(bounds_lost_name, 1, graph, check);
    undecided_.insert(found.undecided.begin(), found.undecided.end());
    if (found.legitimate > 0) min_holders_ = std::min(min_holders_, found.min_holders);
    max_holders_ = std::max(max_holders_, found.max_holders);
    has_choice_ |= found.has_choice;
    lacked_memory_ |= found.lacked_memory;
    dead_rules_ &= check.dead_rules;
    ++graphs_;
  }

  [[nodiscard]] Check check() const {
    Check all = leaders_.at(main_name()).check;
    auto& result = std::get<StateReadingResult>(all.result);
    result.worst.clear();
    result.undecided = undecided_;
    for (const Claim& claim : claims) {
      if (!leaders_.contains(claim.key)) continue;
      result.failures[claim.key] = result_for(claim.key).failures.at(claim.key);
      result.undecided.erase(claim.key);
    }
    for (const Cost cost : {Cost::steps, Cost::moves, Cost::rounds}) {
      if (const auto& worst = result_for(name_of(cost)).worst; worst.contains(cost))
        result.worst[cost] = worst.at(cost);
    }
    result.worst_expected = result_for(expected_steps_name).worst_expected;
    if (leaders_.contains(bounds_lost_name)) result.bounds_lost = result_for(bounds_lost_name).bounds_lost;
    result.min_holders = std::min(min_holders_, max_holders_);
    result.max_holders = max_holders_;
    result.has_choice = has_choice_;
    result.lacked_memory = lacked_memory_;
    all.dead_rules = dead_rules_;
    all.graphs = graphs_;
    for (const auto& [name, leader] : leaders_) all.graph_of[name] = leader.check.subject.instance;
    return all;
  }

 private:
  struct Leader {
    double value = 0;
    std::size_t graph = 0;
    Check check;
  };

  static constexpr double no_bound = std::numeric_limits<double>::infinity();

  void offer(std::string_view name, double value, std::size_t graph, const Check& check) {
    const auto leader = leaders_.find(name);
    if (leader == leaders_.end() ||
        std::pair(value, leader->second.graph) > std::pair(leader->second.value, graph))
      leaders_[name] = {value, graph, check};
  }

  [[nodiscard]] const StateReadingResult& result_for(std::string_view name) const {
    return std::get<StateReadingResult>(leaders_.at(name).check.result);
  }

  [[nodiscard]] std::string_view main_name() const {
    for (auto claim = claims.rbegin(); claim != claims.rend(); ++claim) {
      if (leaders_.contains(claim->key)) return claim->key;
    }
    return result_for(expected_steps_name).worst_expected ? expected_steps_name : name_of(Cost::steps);
  }

  std::map<std::string_view, Leader> leaders_;
  std::set<std::string_view> undecided_;
  NodeId min_holders_ = std::numeric_limits<NodeId>::max();
  NodeId max_holders_ = 0;
  bool has_choice_ = false;
  bool lacked_memory_ = false;
  RuleSet dead_rules_ = ~RuleSet{0};
  std::uint64_t graphs_ = 0;
};

}  // namespace

std::vector<std::vector<Edge>> every_graph(NodeId nodes) {
  const std::vector<Edge> pairs = complete_site(nodes).graph.edges();
  std::vector<std::vector<Edge>> graphs;
  for (std::uint32_t chosen = 1; chosen < 1U << pairs.size(); ++chosen) {
    std::vector<Edge> edges;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      if ((chosen >> pair & 1U) != 0) edges.push_back(pairs[pair]);
    }
    if (cut_off_nodes(Topology(nodes, edges)).empty()) graphs.push_back(std::move(edges));
  }
  return graphs;
}

Check check_every_graph(const CheckSubject& subject,
                        const std::function<CheckedScenario(std::span<const Edge>)>& load,
                        const SearchOptions& options, const OnProgress& progress) {
  const std::vector<std::vector<Edge>> graphs = every_graph(subject.instance.algorithm().real_nodes());
  Worst worst;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  in_parallel(options.threads, [&](std::size_t thread) {
    const OnProgress report = [&](double /*of_one_graph*/) {
      thread == 0 ? progress(std::min(1.0, static_cast<double>(next) / static_cast<double>(graphs.size())))
                  : throw_if_interrupted();
    };
    try {
      for (std::size_t graph = next++; graph < graphs.size(); graph = next++) {
        CheckSubject own = subject;
        own.instance = load(graphs[graph]);
        const Check check = run_check(own, {options.memory_limit / options.threads}, report);
        const std::scoped_lock lock(mutex);
        worst.add(graph, check);
      }
    } catch (...) {
      next = graphs.size();
      throw;
    }
  });
  Check check = worst.check();
  refuse_if_all_dead(check.subject.instance.algorithm(), check.dead_rules);
  return check;
}

}  // namespace gapsim
