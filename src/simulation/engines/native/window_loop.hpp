#pragma once

#include "engines/native/native_run.hpp"
#include "engines/native/still_nodes.hpp"
#include "monitor/change_log.hpp"
#include "system/parallel.hpp"

namespace gapsim {

/// For a network in which most links are busy. Time goes in windows, each of which ends before any message that
/// is yet to be sent can arrive. Within one the nodes are independent, so they run one after another with no
/// queue, or on several threads. The monitor takes the window's changes afterwards.
template <class Rules>
class WindowLoop {
 public:
  WindowLoop(NativeRun& run, const Rules& rules, unsigned jobs)
      : run_(&run),
        sink_{&rules, run.monitor},
        links_(run.links),
        transform_(&run.transform),
        topology_(run.scenario->topology().template as<typename Rules::Shape>()),
        echoes_(run.scenario->send == SendPolicy::on_receipt),
        shortcuts_(run.shortcuts),
        logs_(jobs),
        parts_(jobs),
        blocks_(jobs) {}

  /// Runs to the end, to a listed event or fault, or until windows have fewer steps that matter than this.
  /// Gives the time reached.
  Time run(Time from, double least_steps) {
    if (arrivals_.empty()) set_up();
    for (NodeId id = 0; id < topology_.size(); ++id) note_readiness(run_->core_parts(*sink_.rules, sink_), id);

    ShortcutsTaken& taken = run_->taken;
    Time to = run_nodes(from, from).horizon;
    const double most_credit = 4 * least_steps + 16;
    for (double credit = most_credit; from < to && credit > 0; ++taken.windows) {
      const Part found = run_nodes(from, to);
      tell_monitor({from, to, logs_});
      credit = std::min(credit + static_cast<double>(found.steps) - least_steps, most_credit);
      from = std::exchange(to, found.horizon);
      if (taken.windows % 4096 == 0 || topology_.size() > 256) run_->report(from);
    }
    if (from < run_->scenario->duration) resume_order(next_arrivals_);
    return from;
  }

 private:
  /// What a link will deliver next, by the port that it leads to.
  struct Arrival {
    State state = 0;
    Time::rep due_and_flag = never.count();  ///< Twice the time, plus one for after_loss.

    [[nodiscard]] Time due() const { return Time{due_and_flag >> 1}; }
  };
  struct alignas(64) Part {
    Time horizon = never;  ///< Where the next window must end.
    std::uint64_t steps = 0;
  };

  void set_up() {
    const Topology& topology = run_->scenario->topology();
    acts_on_repeats_.resize(topology.size());
    arrivals_.resize(topology.port_count());
    next_arrivals_.resize(topology.port_count());
    for (Block& lists : blocks_)
      lists.entering.resize(
          std::min<std::size_t>(topology.port_count(), std::size_t{block} * topology.max_degree()) + 1);
    if constexpr (std::is_same_v<Rules, Algorithm>) {
      while (sink_.rules->remembers() && copies_.size() + 1 < parts_.size())
        copies_.push_back(sink_.rules->copy());
    }
    for (ChangeLog& log : logs_) log.reserve(2 * std::size_t{topology.port_count()} / logs_.size());
  }

  void note_readiness(const auto& parts, NodeId id) {
    acts_on_repeats_[id] = parts.node(id).ignores_repeats() ? 0 : 1;
  }

  /// So many nodes are taken together, which stay in the processor's cache meanwhile.
  static constexpr NodeId block = 64;
  struct alignas(64) Block {
    std::array<std::pair<NodeId, SendMoments>, block> still{};
    std::array<NodeId, block> moving{};
    std::size_t still_count = 0;
    std::size_t moving_count = 0;
    std::vector<std::pair<QuietLink*, SendMoments>> entering;
  };

  Part run_nodes(Time from, Time to) {
    arrivals_.swap(next_arrivals_);
    Part all{std::min(to + ChangeLog::longest_window, run_->scenario->duration)};
    if (parts_.size() == 1) return run_part(0, from, to, all);
    ++run_->taken.threaded_windows;
    in_parallel(parts_.size(), [&](std::size_t part) { parts_[part] = run_part(part, from, to, all); });
    for (const Part& part : parts_) all = {std::min(all.horizon, part.horizon), all.steps + part.steps};
    return all;
  }

  [[gnu::flatten, gnu::noinline]] Part run_part(std::size_t part, Time from, Time to, Part found) {
    const Rules& rules = part == 0 || copies_.empty() ? *sink_.rules : *copies_[part - 1];
    ChangeLog& log = logs_[part];
    const auto parts = run_->core_parts(rules, log);
    log.begin(from, sink_.wants_backlogs());
    const bool may_pass = shortcuts_.still_nodes && from < to &&
                          to - from <= run_->scenario->timer.period - run_->scenario->timer.jitter;
    const auto first = [&](std::size_t place) {
      return static_cast<NodeId>(parts_.size() == 1 ? topology_.size() * place
                                                    : topology_.size() * place / parts_.size());
    };
    for (NodeId id = first(part), end = first(part + 1); id < end; id += block) {
      const NodeId last = std::min(id + block, end);
      Block& lists = blocks_[part];
      sort_out(parts, id, last, to, may_pass, lists);
      found.steps += pass_still_nodes(lists, to);
      if (part == 0) run_->taken.still_nodes += lists.still_count;
      for (const NodeId moving : std::span(lists.moving).first(lists.moving_count)) {
        found.steps += take_instants(parts, moving, from, to);
        note_readiness(parts, moving);
        topology_.for_each_output(moving,
                                  [&](Port port) { links_->at(topology_.link_from(moving, port), to); });
      }
      found.horizon = std::min(found.horizon, publish(id, last, to));
    }
    found.steps += log.entries().size() / 4;
    return found;
  }

  /// A node is still if it hears only what it knows already. To sort nodes into lists, and take each list in a
  /// loop of its own, saves the branches that the processor cannot foresee.
  void sort_out(const auto& parts, NodeId first, NodeId last, Time to, bool may_pass, Block& lists) {
    const std::span<const QuietLink> links = links_->all();
    const std::span<const State> caches = transform_->nodes().caches();
    std::size_t still = 0;
    std::size_t moving = 0;
    for (NodeId id = first; id < last; ++id) {
      const Arrival* arrivals = &arrivals_[topology_.link_from(id, 0)];
      const State acts_on_any = acts_on_repeats_[id];
      State news = static_cast<State>(transform_->alarm(parts, id) < to) | static_cast<State>(!may_pass);
      SendMoments receipts;
      topology_.for_each_port(id, [&](Port port) {
        const std::int64_t when = moment::of(std::min(arrivals[port].due(), to), to, port);
        const State difference = arrivals[port].state ^ caches[topology_.link_from(id, port)];
        const auto in_window = static_cast<State>(mask_if_negative(when));
        news |= (difference | acts_on_any) & in_window;
        receipts.add(when);
      });
      // In a lambda this would be dropped, as g++ drops any call that only prefetches.
      for (Port port = topology_.sends_on(left_port) ? 0 : 1; port < topology_.degree(id); ++port) {
        const LinkId out = topology_.link_from(id, port);
        __builtin_prefetch(&links[out].next_draw() + 1);
        const auto soon = std::as_bytes(links.subspan(std::min<std::size_t>(out + block, links.size() - 1), 1));
        __builtin_prefetch(soon.data());
        __builtin_prefetch(&soon[soon.size() / 2]);
      }
      lists.still[still] = {id, echoes_ ? receipts : SendMoments{}};
      lists.moving[moving] = id;
      still += news == 0 ? 1 : 0;
      moving += news == 0 ? 0 : 1;
    }
    lists.still_count = still;
    lists.moving_count = moving;
  }

  /// Gives the number of messages that answer a receipt.
  std::size_t pass_still_nodes(Block& lists, Time to) {
    const std::span<QuietLink> links = links_->all();
    const auto entering = lists.entering.begin();
    std::ptrdiff_t count = 0;
    for (const auto& [id, receipts] : std::span(lists.still).first(lists.still_count)) {
      topology_.for_each_output(id, [&, id = id, receipts = receipts](Port port) {
        QuietLink& out = links[topology_.link_from(id, port)];
        const SendMoments plan = plan_sends(out, links_->tick_times(), receipts, to);
        entering[count] = {&out, plan};
        count += plan.any() ? 1 : 0;
      });
    }
    for (const auto& [out, plan] : std::span(entering, entering + count)) send_as_planned(*out, plan, to);
    return echoes_ ? static_cast<std::size_t>(count) : 0;
  }

  /// Tells these nodes' neighbours what is in transit, and gives the time before which nothing else can be.
  Time publish(NodeId first, NodeId last, Time to) {
    Time horizon = never;
    Arrival* arrivals = next_arrivals_.data();
    const typename Rules::Shape& topology = topology_;
    const std::span<const QuietLink> links = links_->all();
    const bool known_delays = shortcuts_.known_delays;
    for (NodeId id = first; id < last; ++id) {
      topology.for_each_output(id, [&](Port port) {
        const QuietLink& out = links[topology.link_from(id, port)];
        const Message& message = out.message();
        const Time::rep is_gone = mask_if(message.is_lost()) | mask_if_negative((message.due - to).count());
        const Time::rep due_and_flag = message.due.count() * 2 + (message.after_loss ? 1 : 0);
        arrivals[topology.link_into(id, port)] = {message.state, choose(is_gone, never.count(), due_and_flag)};
        const Time next_delay = known_delays ? out.next_draw().delay() : Time{1};
        horizon = std::min(horizon, std::max(message.due, to) + next_delay);
      });
      horizon = std::min(horizon, transform_->nodes().next_event(id));
    }
    return horizon;
  }

  /// Gives the number at which the node sent.
  unsigned take_instants(const auto& parts, NodeId id, Time from, Time to) {
    const Arrival* arrivals = &arrivals_[topology_.link_from(id, 0)];
    for (unsigned sends = 0;;) {
      Time now = transform_->alarm(parts, id);
      topology_.for_each_port(id, [&](Port port) {
        now = std::min(now, arrivals[port].due() >= from ? arrivals[port].due() : never);
      });
      if (now >= to || from == to) return sends;
      Message message;
      const auto arrival = [&](Port port) {
        message.state = arrivals[port].state;
        message.after_loss = (arrivals[port].due_and_flag & 1) != 0;
        return arrivals[port].due() == now ? &message : nullptr;
      };
      sends += transform_->handle(parts, id, now, arrival).touched_links ? 1U : 0U;
      from = now + Time{1};
    }
  }

  void resume_order(const LargeArray<Arrival>& arrivals) {
    if (!sink_.monitor->is_unordered()) return;
    sink_.monitor->resume_order([&](LinkId link) {
      const Arrival& arrival = arrivals[run_->scenario->topology().reverse(link)];
      return arrival.due_and_flag == never.count() ? std::nullopt : std::optional(arrival.state);
    });
  }

  void tell_monitor(const ChangeWindow& window) {
    if (sink_.monitor->take_unordered(window)) return;
    resume_order(arrivals_);
    ChangeLog& log = logs_.front();
    for (const ChangeLog& later : window.logs.subspan(1)) log.append(later);
    order_.clear();
    for (const ChangeLog::Entry& entry : log.entries())
      order_.push_back(std::uint64_t{entry.offset} << 32U | order_.size());
    if (order_.size() > 1) sort_by_offset(order_, spare_);
    replay_in_order(log);
  }

  [[gnu::flatten]] void replay_in_order(const ChangeLog& log) {
    for (const std::uint64_t key : order_) log.replay(log.entries()[static_cast<std::uint32_t>(key)], sink_);
  }

  NativeRun* run_;
  MonitorSink<Rules> sink_;
  QuietLinks* links_;
  Transform* transform_;
  typename Rules::Shape topology_;
  std::vector<std::shared_ptr<const Rules>> copies_;  ///< For the other threads, if the rules remember.
  bool echoes_;
  Shortcuts shortcuts_;
  std::vector<std::uint32_t> acts_on_repeats_;  ///< By node, so that sort_out() needs no branch.
  LargeArray<Arrival> arrivals_;
  LargeArray<Arrival> next_arrivals_;
  std::vector<ChangeLog> logs_;
  std::vector<Part> parts_;
  std::vector<Block> blocks_;
  std::vector<std::uint64_t> order_;
  std::vector<std::uint64_t> spare_;
};

}  // namespace gapsim
