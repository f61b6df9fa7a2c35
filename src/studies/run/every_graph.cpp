#include <atomic>

#include "run/check.hpp"
#include "system/parallel.hpp"
#include "system/time_limit.hpp"
#include "topology/distances.hpp"

namespace gapsim {

namespace {

/// In the state-reading model, the worst over the graphs so far. Of equals it keeps the earliest graph, so the
/// order of adding does not show.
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
    unmet_.insert(found.unmet.begin(), found.unmet.end());
    undecided_.insert(found.undecided.begin(), found.undecided.end());
    if (found.legitimate > 0) min_holders_ = std::min(min_holders_, found.min_holders);
    max_holders_ = std::max(max_holders_, found.max_holders);
    has_choice_ |= found.has_choice;
    lacked_memory_ |= found.lacked_memory;
    caps_.resize(check.caps.size(), {.least = std::numeric_limits<std::uint64_t>::max()});
    for (std::size_t place = 0; place < caps_.size(); ++place) {
      const auto& [variable, least, most] = check.caps[place];
      caps_[place] = {variable, std::min(caps_[place].least, least), std::max(caps_[place].most, most)};
    }
  }

  /// A later graph may have a worse case, or fail another claim.
  [[nodiscard]] static bool is_final() { return false; }

  [[nodiscard]] Check check() const {
    Check all = leaders_.at(main_name()).check;
    auto& result = std::get<StateReadingResult>(all.result);
    result.worst.clear();
    result.undecided = undecided_;
    result.unmet = unmet_;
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
    all.caps = caps_;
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
  std::set<std::size_t> unmet_;
  NodeId min_holders_ = std::numeric_limits<NodeId>::max();
  NodeId max_holders_ = 0;
  bool has_choice_ = false;
  bool lacked_memory_ = false;
  std::vector<CounterCap> caps_;
};

/// In a model with caches: the earliest graph that fails, or else the one of which least is known.
class WorstWithCaches {
 public:
  void add(std::size_t graph, const Check& check) {
    if (!worst_ || std::pair(rank_of(check), graph_) > std::pair(rank_of(*worst_), graph)) {
      worst_ = check;
      graph_ = graph;
    }
    if (const auto* found = std::get_if<EveryStartResult>(&check.result)) {
      all_probability_one_ &= found->probability_one == true;
      all_converge_ &= found->convergence == true;
      all_hold_once_settled_ &= found->once_settled && found->once_settled->holds();
    }
    if (const auto* found = std::get_if<MessagePassingResult>(&check.result)) {
      if (found->moves_covered)
        moves_covered_ = std::min(*found->moves_covered, moves_covered_.value_or(*found->moves_covered));
      const bool has_no_answer = !found->starvation_free && std::ranges::count(found->recurs, true) == 0;
      all_decide_liveness_ &= !has_no_answer;
    }
    has_choice_ |= std::visit([](const auto& found) { return found.has_choice; }, check.result);
  }

  [[nodiscard]] bool is_final() const { return worst_ && worst_->fails(); }

  /// What holds of that graph is kept only if it is known of all.
  [[nodiscard]] Check check() const {
    Check all = worst_.value();
    const auto keep_if = [&](bool holds_on_all, std::optional<bool>& answer) {
      if (answer == true && (is_final() || !holds_on_all)) answer.reset();
    };
    const auto limit_claims = [&](MessagePassingResult& found) {
      keep_if(all_decide_liveness_, found.progress);
      keep_if(all_decide_liveness_, found.starvation_free);
      for (std::optional<bool>& answer : found.recurs) keep_if(all_decide_liveness_, answer);
      if (!is_final()) found.moves_covered = moves_covered_;
    };
    if (auto* found = std::get_if<EveryStartResult>(&all.result)) {
      keep_if(all_probability_one_, found->probability_one);
      keep_if(all_converge_, found->convergence);
      const bool holds_here = found->once_settled && found->once_settled->holds();
      if (holds_here && (is_final() || !all_hold_once_settled_)) found->once_settled.reset();
      if (found->once_settled) limit_claims(*found->once_settled);
    } else {
      limit_claims(std::get<MessagePassingResult>(all.result));
    }
    if (is_final() && !all.is_incorrect()) all.correctness.reset();
    if (!is_final()) std::visit([&](auto& found) { found.has_choice = has_choice_; }, all.result);
    return all;
  }

 private:
  using Rank = std::tuple<bool, bool, bool, bool, double>;

  static Rank rank_of(const Check& check) {
    if (check.fails()) return {true, false, false, false, 0};
    const auto* found = std::get_if<MessagePassingResult>(&check.result);
    return {false, !check.holds_in_its_model(), check.correctness && !check.correctness->holds,
            found != nullptr && !found->has_every_start,
            found != nullptr ? static_cast<double>(found->states_from_all)
                             : std::get<EveryStartResult>(check.result).states};
  }

  std::optional<Check> worst_;
  std::size_t graph_ = 0;
  bool all_probability_one_ = true;
  bool all_converge_ = true;
  bool all_hold_once_settled_ = true;
  bool all_decide_liveness_ = true;
  std::optional<std::uint64_t> moves_covered_;
  bool has_choice_ = false;
};

template <class Summary>
Check over_every_graph(const CheckSubject& subject,
                       const std::function<CheckedScenario(std::span<const Edge>)>& load,
                       const SearchOptions& options, const OnProgress& progress) {
  const std::vector<std::vector<Edge>> graphs = every_graph(subject.instance.algorithm().real_nodes());
  Summary summary;
  RuleSet dead_rules = ~RuleSet{0};
  std::exception_ptr limit;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;

  // With caches, a graph that is too large must not hide a later one that fails.
  const auto note_limit = [&] {
    const std::scoped_lock lock(mutex);
    limit = std::current_exception();
    if (subject.asks<StateReading>()) next = graphs.size();
  };
  const auto check_graph = [&](std::size_t graph, const OnProgress& report) {
    CheckSubject own = subject;
    own.instance = load(graphs[graph]);
    report(0);
    const Check check = run_check(own, {options.memory_limit / options.threads}, report);
    const std::scoped_lock lock(mutex);
    summary.add(graph, check);
    dead_rules &= check.dead_rules;
    if (summary.is_final()) next = graphs.size();
  };
  in_parallel(options.threads, [&](std::size_t thread) {
    const OnProgress report = [&](double /*of_one_graph*/) {
      thread == 0 ? progress(std::min(1.0, static_cast<double>(next) / static_cast<double>(graphs.size())))
                  : throw_if_interrupted();
    };
    for (std::size_t graph = next++; graph < graphs.size(); graph = next++) {
      try {
        check_graph(graph, report);
      } catch (const OutOfTime&) {
        note_limit();
        break;
      } catch (const Inconclusive&) {
        note_limit();
      } catch (const BeyondAnySearch&) {
        note_limit();
      } catch (...) {
        next = graphs.size();
        throw;
      }
    }
  });
  if (limit && !summary.is_final()) std::rethrow_exception(limit);
  Check check = summary.check();
  check.graphs = graphs.size();
  check.dead_rules = summary.is_final() ? 0 : dead_rules;
  refuse_if_all_dead(check.subject.instance.algorithm(), check.dead_rules);
  return check;
}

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
  if (subject.random_walks() != nullptr) throw BadInput("--random walks one network, and not --topology all");
  return subject.asks<StateReading>() ? over_every_graph<Worst>(subject, load, options, progress)
                                      : over_every_graph<WorstWithCaches>(subject, load, options, progress);
}

}  // namespace gapsim
