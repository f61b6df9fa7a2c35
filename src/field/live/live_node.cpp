#include "field/live/live_node.hpp"

#include <fmt/format.h>

#include <utility>

#include "field/framing.hpp"
#include "field/live/log_writer.hpp"
#include "states/states.hpp"
#include "system/interrupt.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::array<std::string_view, node::verdict_count> frame_verdict_names{
    "taken",           "garbled",         "other_version", "other_site",
    "other_algorithm", "not_a_neighbour", "out_of_range",  "stale"};

/// In one turn, so that a flood cannot keep alarms waiting.
constexpr int most_datagrams_a_turn = 64;

constexpr Time least_time_for_a_hook = std::chrono::seconds{30};

/// A datagram holds no more.
constexpr std::size_t most_values = 65'536;

class LiveNode {
 public:
  LiveNode(const TimedScenario& scenario, const Socket& socket, const SiteKey& key, const NodeOptions& options)
      : algorithm_(scenario.algorithm.get()),
        socket_(&socket),
        key_(&key),
        options_(&options),
        id_(options.id),
        wakes_quietly_(scenario.device ? scenario.device->of(id_).quiet_waking
                                       : algorithm_->declared().wakes_quietly),
        between_signs_(grace_of(scenario) / 2),
        station_(scenario, id_, options.boot, options.gauge),
        roots_(algorithm_->table(), [this](const StateTable::Mark& mark) { station_.mark_states(mark); }),
        log_(options.log, algorithm_->name_of(id_)),
        hooks_(options.on_wake, options.on_sleep, std::max(least_time_for_a_hook, 2 * scenario.wake_up(id_)),
               [this](bool of_waking, const std::string& cause) { note_failed_hook(of_waking, cause); }),
        orders_(algorithm_->topology().degree(id_)),
        origin_(options.schedule ? options.schedule->boots_at : monotonic_time()),
        until_(options.schedule ? options.schedule->until - origin_ : never) {
    const Topology& topology = algorithm_->topology();
    topology.for_each_port(id_, [&](Port port) {
      neighbours_.push_back(topology.hears_on(port) ? topology.neighbour(id_, port) : topology.size());
    });
    inbox_ = {identity_of(*algorithm_), patience_of(scenario), neighbours_, orders_};
  }

  std::string run() {
    const auto& schedule = options_->schedule;
    write(LogEvent::boot, detail_of(*algorithm_, options_->boot));
    follow_camera();
    if (schedule) schedule->on_ready();
    while (!is_interrupted() && monotonic_time() < origin_) wait_for({}, origin_ - monotonic_time());
    while (advance()) {
      take_turn();
      const Time wakes_at = station_.awake_from() > now_ ? station_.awake_from() : never;
      const Time next = std::min({station_.next_alarm(), hooks_.next_look(), wakes_at, next_sign_, until_});
      pollfd readable = socket_->readable();
      wait_for({&readable, 1}, origin_ + next - monotonic_time());
    }
    while (schedule && schedule->ends_in_crash && !is_interrupted()) wait_for({}, never);
    write(LogEvent::stops, counts());
    return counts();
  }

 private:
  /// Reads the clock, so that each step has an instant of its own. False once it must stop.
  bool advance() {
    now_ = std::min(std::max(now_ + Time{1}, monotonic_time() - origin_), until_);
    return now_ < until_ && !is_interrupted();
  }

  void take_turn() {
    follow_camera();
    if (next_sign_ <= now_) {
      write(LogEvent::alive, counts());
      next_sign_ = now_ + between_signs_;
    }
    if (owes_frame_ && !is_withholding()) take({.kind = NodeStep::Kind::sends});
    for (int count = 0; count < most_datagrams_a_turn; ++count) {
      const auto received = socket_->receive();
      if (!received || !advance()) break;
      hear(received->first);
    }
    // Only those that are due by now, so that the socket has its turn too.
    for (const Time due = now_; station_.next_alarm() <= due && advance();)
      take({.kind = NodeStep::Kind::alarm});
    if (algorithm_->table() != nullptr) algorithm_->table()->collect_if_crowded();
  }

  void hear(const Datagram& datagram) {
    const auto frame = key_->open(datagram);
    if (!frame) {
      if (++wrong_tags_ == 1)
        options_->warn("a datagram failed authentication; does every node have the same key?");
      return;
    }
    const auto receipt = inbox_.receive<State>(now_, *frame, values_, [&](NodeId sender, auto values) {
      return state_with(*algorithm_, sender, values);
    });
    const auto verdict = static_cast<std::size_t>(receipt.verdict);
    if (receipt.verdict == node::Verdict::taken) {
      take({.kind = NodeStep::Kind::hears,
            .port = receipt.port,
            .frame = orders_[receipt.port].newest,
            .heard = receipt.state});
    } else if (receipt.verdict != node::Verdict::stale && inbox_.counts.at(verdict) == 1) {
      options_->warn(fmt::format("a frame was refused as {}; does every node have the same scenario?",
                                 frame_verdict_names.at(verdict)));
    }
  }

  void take(NodeStep step) {
    step.at = now_;
    const bool sends = station_.take(step).sends;
    hooks_.follow(now_, station_.holds_token());
    // After a pause, the ticks that were missed would all send at once.
    const bool is_behind = step.kind == NodeStep::Kind::alarm && station_.next_tick() <= now_;
    step.withheld = sends && (is_withholding() || is_behind);
    if (sends && !step.withheld) step.sent = ++sequence_;
    if (sends) owes_frame_ = step.withheld && !is_behind;
    // The rows come first, so that no neighbour can log a frame, or sleep for it, before this log has its
    // cause.
    write(step.event(), detail_of(*algorithm_, id_, step));
    follow_camera();
    if (step.sent) send_state();
  }

  /// Its neighbours would release their tokens on hearing it.
  [[nodiscard]] bool is_withholding() const {
    if (!wakes_quietly_ || !station_.holds_token()) return false;
    return !hooks_.has_woken() || station_.awake_from() > now_;
  }

  void send_state() {
    const node::FrameHeader header{inbox_.identity, id_, {options_->boot.number, sequence_}};
    const Datagram datagram = key_->seal(header, values_of(*algorithm_, station_.process().self));
    algorithm_->topology().for_each_output(id_, [&](Port port) {
      socket_->send(datagram, options_->peers.at(algorithm_->topology().neighbour(id_, port)));
    });
  }

  void follow_camera() {
    hooks_.follow(now_, station_.holds_token());
    const bool is_on = wakes_quietly_ ? hooks_.has_woken() : !hooks_.failed_to_wake();
    const bool sees = is_on && station_.awake_from() <= now_;
    if (std::exchange(sees_, sees) != sees) write(sees ? LogEvent::sees : LogEvent::sleeps);
  }

  void note_failed_hook(bool of_waking, const std::string& cause) {
    const std::string text = fmt::format("{} failed: {}", of_waking ? "--on-wake" : "--on-sleep", cause);
    write(LogEvent::hook, text.substr(2));
    if (!std::exchange(has_warned_of_hook_.at(of_waking ? 1 : 0), true))
      options_->warn(text + "; it is tried again for as long as it is needed");
  }

  void write(LogEvent event, std::string_view detail = {}) {
    const Time time = options_->schedule ? options_->schedule->wall_ahead + origin_ + now_ : wall_time();
    if (!log_.write(time, event, detail) && !std::exchange(has_warned_of_log_, true))
      options_->warn("the log cannot be written, so the node goes on without it until it can");
  }

  [[nodiscard]] std::string counts() const {
    std::vector<std::string> words;
    for (std::size_t verdict = 0; verdict < node::verdict_count; ++verdict) {
      if (const std::uint32_t count = inbox_.counts.at(verdict); count > 0 || verdict == 0)
        words.push_back(fmt::format("{}={}", frame_verdict_names.at(verdict), count));
    }
    if (wrong_tags_ > 0) words.push_back(fmt::format("wrong_tag={}", wrong_tags_));
    return joined(words, " ");
  }

  const Algorithm* algorithm_;
  const Socket* socket_;
  const SiteKey* key_;
  const NodeOptions* options_;
  NodeId id_;
  bool wakes_quietly_;
  Time between_signs_;  ///< Of life.
  Station station_;
  StateTable::Roots roots_;
  LogWriter log_;
  Hooks hooks_;

  std::vector<NodeId> neighbours_;
  std::vector<node::FrameOrder> orders_;
  node::Inbox inbox_;
  Values values_ = Values(most_values);
  std::uint64_t wrong_tags_ = 0;
  std::uint32_t sequence_ = 0;
  bool owes_frame_ = false;

  Time origin_;
  Time until_;  ///< These three count from the origin.
  Time now_{};
  Time next_sign_{};
  bool sees_ = false;
  bool has_warned_of_log_ = false;
  std::array<bool, 2> has_warned_of_hook_{};
};

}  // namespace

std::string run_node(const TimedScenario& scenario, const Socket& socket, const SiteKey& key,
                     const NodeOptions& options) {
  return LiveNode(scenario, socket, key, options).run();
}

}  // namespace gapsim
