#include "naive.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "environment/draw_start.hpp"
#include "support.hpp"
#include "transform/transform.hpp"

namespace gapsim::test {
namespace {

class Naive final : public DeafSink {
 public:
  explicit Naive(const TimedScenario& scenario)
      : algorithm_(scenario.algorithm.get()),
        topology_(algorithm_->topology()),
        end_(scenario.duration),
        scenario_(&scenario),
        start_(draw_start(scenario)),
        states_(start_.states),
        caches_(start_.caches),
        down_(topology_.size()),
        transform_(scenario, start_, *this, sound_shortcuts(scenario, Audience::changes)),
        delivered_(caches_.size()) {}

  NaiveResult run() {
    test_stabilization();
    for (Time next{}; now_ < end_; now_ = next) {
      arrived_now_.clear();
      for (NodeId id = 0; id < topology_.size(); ++id) step(id);
      for (NodeId id = 0; id < topology_.size(); ++id) transform_.free_links_and_tick(id, now_);
      if (std::exchange(faulted_now_, false)) test_stabilization();
      next = next_instant();
      sample(next);
    }
    result_.summary.ends_stabilized = stabilized_;
    result_.summary.traffic = transform_.totals().traffic;
    return result_;
  }

  using DeafSink::on;
  void on(const CacheFault& fault) override { cache(fault.node, fault.port) = fault.state; }
  void on(const Repeat& repeat) override {
    ++arrived_now_[topology_.link_into(repeat.node, repeat.port)];
    changed(repeat.garbled);
  }

  void on(const CacheUpdate& update) override {
    ++arrived_now_[topology_.link_into(update.node, update.port)];
    cache(update.node, update.port) = update.state;
    changed(update.garbled);
  }

  void on(const Move& move) override {
    states_[move.node] = move.state;
    ++result_.summary.moves;
    changed(false);
  }

  void on(const FaultEffect& effect) override {
    states_[effect.node] = effect.state;
    down_[effect.node] = effect.down;
    changed(start_.faults[effect.fault].fault.kind != FaultKind::outage);
  }

 private:
  State& cache(NodeId id, Port port) { return caches_[topology_.link_from(id, port)]; }

  void changed(bool is_fault) {
    stabilized_ &= !is_fault;
    faulted_now_ |= is_fault;
    ever_faulted_ |= is_fault;
    test_stabilization();
  }

  void step(NodeId id) {
    transform_.handle(transform_.parts(), id, now_, [&](Port side) -> const Message* {
      const LinkId from = topology_.link_into(id, side);
      const Message& message = transform_.link(from).message();
      if (message.due != now_ || message.is_lost()) return nullptr;
      delivered_[from] = transform_.link(from).sent();
      if (message.state == cache(id, side) && !message.is_garbled())
        test_stabilization();  // No change will tell of this update.
      return &message;
    });
  }

  Time next_instant() {
    Time next = end_;
    topology_.for_each_link([&](LinkId id) {
      const Link& link = transform_.link(id);
      next = std::min({next, transform_.nodes()[topology_.sender(id)].next_tick(),
                       link.busy_until() > now_ ? link.busy_until() : never,
                       transform_.alarm(transform_.parts(), topology_.sender(id))});
      if (link.is_queued()) next = std::min(next, link.queue().next_arrival(now_ + 1ns));
    });
    return next;
  }

  [[nodiscard]] Counts count(std::vector<NodeId>& holders) const {
    Counts counts;
    std::set<NodeId> true_holders;
    for (NodeId id = 0; id < topology_.size(); ++id) {
      const View view{id, states_[id], {&caches_[topology_.link_from(id, 0)], topology_.degree(id)}};
      const TokenSet tokens = down_[view.id] ? 0 : algorithm_->evaluate(view).tokens;
      if (tokens != 0) holders.push_back(algorithm_->real_node(id));
      counts.seem_unsafe +=
          !algorithm_->declared().has_safe || (!down_[id] && algorithm_->is_safe(view)) ? 0U : 1U;
      counts.unsafe += !algorithm_->declared().has_safe ||
                               (!down_[id] && algorithm_->is_safe(TrueView(topology_, states_, id)))
                           ? 0U
                           : 1U;
      counts.tokens += static_cast<std::uint32_t>(std::popcount(tokens));
      if (!down_[view.id] && algorithm_->evaluate(TrueView(topology_, states_, view.id)).tokens != 0)
        true_holders.insert(algorithm_->real_node(id));
      for (Port port = 0; port < topology_.degree(id); ++port) {
        if (topology_.hears_on(port) && view.neighbours[port] != states_[topology_.neighbour(id, port)])
          ++counts.stale_caches;
      }
    }
    counts.holders = static_cast<NodeId>(std::set(holders.begin(), holders.end()).size());
    counts.true_holders = static_cast<NodeId>(true_holders.size());
    return counts;
  }

  void test_stabilization() {
    if (stabilized_) return;
    std::vector<NodeId> holders;
    bool settled = !faulted_now_ && std::ranges::count(down_, true) == 0 && count(holders).stale_caches == 0 &&
                   is_legitimate(*algorithm_, states_);
    topology_.for_each_link([&](LinkId id) {
      const Link& link = transform_.link(id);
      const bool to_come = !link.is_queued() &&
                           (link.sent() > delivered_[id] || link.message().copy_follows()) &&
                           !link.message().is_lost() && !link.message().is_garbled();
      settled = settled && !(to_come && link.message().state != states_[topology_.sender(id)]);
      int arrived = arrived_now_[id];
      for (const Message& message : link.is_queued() ? link.queue().entries() : std::span<Queue::Entry>()) {
        if (message.is_lost() || message.due < now_ || (message.due == now_ && arrived-- > 0)) continue;
        settled = settled && (message.is_garbled() || message.state == states_[topology_.sender(id)]);
      }
    });
    if (!settled) return;
    stabilized_ = true;
    if (!result_.summary.stabilized_at) result_.summary.stabilized_at = now_;
  }

  void sample(Time until) {
    std::vector<NodeId> holders;
    const Counts counts = count(holders);
    if (counts != last_) result_.counts_text += row_of(now_, counts);
    const bool was_blind = last_ && last_->holders == 0;
    const bool blind = holders.empty() && algorithm_->has_tokens();
    if (blind && !was_blind) {
      result_.gaps.push_back(
          {.from = now_,
           .last_holder = last_holders_.empty() ? std::nullopt : std::optional(last_holders_.back())});
    }
    if (blind) result_.gaps.back().to = until;
    if (!holders.empty() && was_blind) result_.gaps.back().next_holder = holders.front();
    last_ = counts;
    last_holders_ = holders;
    account(counts, until - now_);
    account_blindness(holders, counts, until);
  }

  void account_blindness(const std::vector<NodeId>& holders, const Counts& counts, Time until) {
    std::erase_if(holding_since_,
                  [&](const auto& entry) { return std::ranges::count(holders, entry.first) == 0; });
    for (const NodeId id : holders) holding_since_.emplace(id, now_ == Time{} ? -scenario_->wake_up(id) : now_);
    Time seen_from = algorithm_->must_watch() ? until : now_;
    for (const auto& [id, since] : holding_since_)
      seen_from = std::min(seen_from, std::max(now_, since + scenario_->wake_up(id)));
    Summary& summary = result_.summary;
    summary.blind += seen_from - now_;
    if (stabilized_ && !holders.empty()) summary.waking_stabilized += seen_from - now_;
    summary.failed_while_recovering |= ever_faulted_ && !stabilized_ && (seen_from > now_ || counts.unsafe > 0);
  }

  void account(const Counts& counts, Time length) {
    Summary& summary = result_.summary;
    const HolderBounds bounds = algorithm_->declared().holders;
    summary.holder_time.resize(
        std::max({summary.holder_time.size(), std::size_t{3}, std::size_t{counts.holders} + 1}));
    summary.holder_time[counts.holders] += length;
    summary.in_bounds_since =
        bounds.allow(counts.holders) ? std::optional(summary.in_bounds_since.value_or(now_)) : std::nullopt;
    const auto add = [&](ViolationTimes& troubles) {
      if (counts.holders == 0 && algorithm_->has_tokens()) troubles[Violation::gap] += length;
      if ((counts.holders > 0) != (counts.true_holders > 0) || (counts.unsafe > 0) != (counts.seem_unsafe > 0))
        troubles[Violation::model_gap] += length;
      if (counts.unsafe > 0) troubles[Violation::unsafe] += length;
      if (counts.holders > bounds.max) troubles[Violation::excess] += length;
    };
    add(summary.overall);
    if (!stabilized_) return;
    add(summary.while_stabilized);
    add(summary.broken);
    summary.stabilized_time += length;
    if (counts.holders == 0 && algorithm_->has_tokens() &&
        std::exchange(gaps_counted_, result_.gaps.size()) != result_.gaps.size())
      ++summary.gap_count_stabilized;
  }

  const Algorithm* algorithm_;
  Topology topology_;
  Time end_;
  const TimedScenario* scenario_;
  Start start_;
  Configuration states_;
  std::vector<State> caches_;
  std::vector<bool> down_;
  Transform transform_;
  std::vector<std::uint64_t> delivered_;
  std::map<LinkId, int> arrived_now_;
  Time now_{};
  bool stabilized_ = false;
  bool faulted_now_ = false;
  bool ever_faulted_ = false;
  std::map<NodeId, Time> holding_since_;
  std::optional<Counts> last_;
  std::vector<NodeId> last_holders_;
  std::size_t gaps_counted_ = 0;
  NaiveResult result_;
};

}  // namespace

NaiveResult run_naively(const TimedScenario& scenario) { return Naive(scenario).run(); }

}  // namespace gapsim::test
