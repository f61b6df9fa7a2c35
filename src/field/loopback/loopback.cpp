#include "field/loopback/loopback.hpp"

#include <unistd.h>

#include "environment/draw_start.hpp"
#include "field/framing.hpp"
#include "field/live/live_node.hpp"
#include "field/live/log_writer.hpp"
#include "field/loopback/relay.hpp"
#include "states/states.hpp"
#include "system/process.hpp"

namespace gapsim {
namespace {

using namespace std::chrono_literals;

/// A node's log has no name, so that nothing is left even if this process is killed.
Path path_of(const File& file) { return fmt::format("/proc/self/fd/{}", fileno(file.get())); }

/// The processes of one run, and the network between them.
class Processes {
 public:
  Processes(const TimedScenario& scenario, const Start& start)
      : scenario_(&scenario),
        start_(&start),
        timetable_(scenario, start),
        relay_(scenario, start),
        nodes_(scenario.algorithm->n()),
        epoch_(monotonic_time() + 100ms + 5ms * scenario.algorithm->n()) {
    // The messages of the start are as from a boot before the first.
    node::FrameHeader header{identity_of(*scenario.algorithm)};
    for (const Start::InFlight& message : start.messages) {
      header.sender = scenario.topology().sender(message.link);
      ++header.number.sequence;
      relay_.inject(message, key_.seal(header, values_of(*scenario.algorithm, message.state)));
    }
  }

  void run(const OnProgress& progress) {
    const Time end = scenario_->duration;
    for (NodeId id = 0; id < nodes_.size(); ++id) launch(id);
    for (Time now; (now = monotonic_time() - epoch_) < end;) {
      throw_if_interrupted();
      progress(std::max(0.0, in_seconds(now) / in_seconds(end)));
      Time next = std::min(end, now + 100ms);
      for (NodeId id = 0; id < nodes_.size(); ++id) next = std::min(next, follow_timetable(id, now));
      if (now >= Time{}) relay_.carry(now);
      relay_.wait(epoch_ + std::min(next, relay_.next_due()) - monotonic_time());
    }
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      follow_timetable(id, end - Time{1});
      if (nodes_[id].process) check_exit(id, nodes_[id].process->wait());
    }
  }

  [[nodiscard]] Time wall_epoch() const { return epoch_ + wall_ahead_; }
  [[nodiscard]] Traffic traffic() const { return relay_.totals(); }

  /// Of the nodes that have lived.
  [[nodiscard]] std::vector<Path> log_paths() const {
    std::vector<Path> paths;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      if (!timetable_.lives[id].empty()) paths.push_back(path_of(nodes_[id].log));
    }
    return paths;
  }

 private:
  struct Host {
    File log = scratch_file();
    std::size_t life = 0;  ///< The present one, or the next.
    std::optional<Child> process;
  };

  void check_exit(NodeId id, const Exit& exit) const {
    if (exit.succeeded()) return;
    if (exit.status == Child::bad_input_status) throw BadInput(exit.cause());
    throw CouldNotFinish(
        fmt::format("the process of node {} ended: {}", scenario_->algorithm->name_of(id), exit.cause()));
  }

  /// Gives when the node next boots or crashes.
  Time follow_timetable(NodeId id, Time now) {
    Host& host = nodes_[id];
    const std::vector<Life>& lives = timetable_.lives[id];
    while (host.life < lives.size() && lives[host.life].when.to <= now) {
      crash(id);
      ++host.life;
      launch(id);
    }
    if (host.life == lives.size()) return never;
    if (now < lives[host.life].when.from) return lives[host.life].when.from;
    relay_.set_down(id, false);
    return lives[host.life].when.to;
  }

  void crash(NodeId id) {
    Child& process = nodes_[id].process.value();
    // On a busy machine it may not even have logged its boot. After that it writes nothing until it ends.
    pollfd ended{fileno(process.output()), POLLIN, 0};
    if (std::fgetc(process.output()) == EOF || poll(&ended, 1, 0) > 0) check_exit(id, process.wait());
    nodes_[id].process.reset();
    relay_.set_down(id, true);
  }

  /// The process is started ahead, and boots on the dot.
  void launch(NodeId id) {
    if (nodes_[id].life == timetable_.lives[id].size()) return;
    nodes_[id].process.emplace([&](std::FILE* output) {
      const Life& life = timetable_.lives[id][nodes_[id].life];
      const Boot boot = boot_for(id, life);
      const auto tell_ready = [&] {
        if (std::fputc('\n', output) == EOF || std::fflush(output) != 0) throw_system_error("write to a pipe");
      };
      run_node(*scenario_, relay_.socket_of(id), key_,
               {.id = id,
                .peers = relay_.peers(),
                .boot = boot,
                .gauge = [&] { return boot.charge; },
                .log = path_of(nodes_[id].log),
                .warn = [](const std::string& cause) { throw CouldNotFinish(cause); },
                .schedule = {{.boots_at = epoch_ + life.when.from,
                              .until = epoch_ + life.when.to,
                              .wall_ahead = wall_ahead_,
                              .ends_in_crash = life.when.to < scenario_->duration,
                              .on_ready = tell_ready}}});
    });
  }

  /// What a node keeps through a crash is what its log ends with.
  [[nodiscard]] Boot boot_for(NodeId id, const Life& life) const {
    Boot first = boot_at_start(*scenario_, *start_, id);
    if (!life.restart) return first;
    if (nodes_[id].life == 0)
      return Station(*scenario_, id, first, {}).restarted(*life.restart, life.when.from);
    const DeviceLogs logs = read_device_logs(std::vector{path_of(nodes_[id].log)}, *scenario_);
    const std::span<const LogRow> rows = stretches_of(logs.rows[id]).back();
    LogReplay replay(*scenario_, id, rows.front());
    for (const LogRow& row : rows.subspan(1)) replay.take(row);
    return replay.station().restarted(*life.restart, life.when.from);
  }

  const TimedScenario* scenario_;
  const Start* start_;
  Timetable timetable_;
  Relay relay_;
  SiteKey key_ = SiteKey::fresh();
  std::vector<Host> nodes_;
  Time epoch_;  ///< Time 0, by the monotonic clock.
  Time wall_ahead_ = wall_time() - monotonic_time();
};

[[noreturn]] void refuse_on_loopback(std::string_view key, std::string_view cause) {
  refuse(fmt::format("{}: --engine udp {}; leave that out, or use another engine", key, cause));
}

void check_batteries(const TimedScenario& scenario, double ticks) {
  for (NodeId id = 0; scenario.device && id < scenario.algorithm->n(); ++id) {
    const Device& device = scenario.device->of(id);
    if (device.on_mains) continue;
    if (device.harvest.cycle) refuse_on_loopback("device.harvest", "does not charge batteries");
    const auto messages = static_cast<std::uint64_t>(ticks * scenario.topology().degree(id));
    const DeviceUse awake{.awake = scenario.duration, .sent = messages, .received = messages};
    if (device.joules(awake, scenario.duration) * node::full_charge >= device.battery_joules)
      refuse(
          "device.battery: with --engine udp a node reads its battery as it was at the start, and this one "
          "could "
          "lose a twentieth in the run; shorten the run, or use --set device.battery=mains");
  }
}

}  // namespace

Timetable::Timetable(const TimedScenario& scenario, const Start& start)
    : lives(scenario.algorithm->n(), {Life{{Time{}, scenario.duration}}}) {
  Agenda agenda(scenario, start.faults);
  for (auto batch = agenda.next_batch(); !batch.empty(); batch = agenda.next_batch()) {
    std::ranges::copy_if(batch, std::back_inserter(events), [&](const TimedEvent& event) {
      return event.kind != TimedEvent::Kind::next_batch && event.at < scenario.duration;
    });
    if (std::ranges::max(batch, {}, &TimedEvent::at).at >= scenario.duration) break;
  }
  std::ranges::stable_sort(events, {}, &TimedEvent::at);
  std::vector<int> crashes(lives.size());
  for (const TimedEvent& event : events) {
    const Fault& fault = start.faults[event.fault].fault;
    if (fault.kind != FaultKind::crash) continue;
    if (event.kind == TimedEvent::Kind::fault_begins) {
      if (++crashes[event.node] == 1) lives[event.node].back().when.to = event.at;
    } else if (--crashes[event.node] == 0) {
      lives[event.node].push_back({{event.at, scenario.duration}, fault.restart});
    }
  }
  for (std::vector<Life>& own : lives) std::erase_if(own, [](const Life& life) { return life.when.empty(); });
}

void check_loopback(const Scenario& any) {
  constexpr NodeId most_processes = 100;
  constexpr double most_rows = 5e6;
  check_real_nodes(any);
  const auto& scenario = std::get<TimedScenario>(any);
  if (scenario.radio) refuse_on_loopback("radio", "has no shared channel");
  if (scenario.platform) refuse_on_loopback("platform", "has no routes or bandwidth");
  if (scenario.limit) refuse_on_loopback("stop", "cannot tell as it goes whether the network has stabilized");
  if (scenario.clock_drift > 0) refuse_on_loopback("clock_drift", "has one clock for all nodes");
  if (std::ranges::any_of(scenario.faults,
                          [](const FaultLaw& law) { return law.fault.kind == FaultKind::corrupt; }))
    refuse_on_loopback("faults", "cannot corrupt the memory of a process");
  for (const LinkLaw* law : scenario.laws()) {
    if (law->corruption.possible())
      refuse_on_loopback("links.corruption", "has nodes that refuse garbled frames");
    if (law->duplication.possible()) refuse_on_loopback("links.duplication", "has nodes that refuse copies");
    if (law->queues() && law->order == Order::any)
      refuse_on_loopback("links.order", "has nodes that refuse overtaken frames, as with \"newest\"");
  }
  if (scenario.algorithm->n() > most_processes)
    refuse(fmt::format("nodes: --engine udp starts a process for each, and {} at most", most_processes));
  const double ticks = in_seconds(scenario.duration) / in_seconds(scenario.timer.period);
  if (scenario.duration > 24h ||
      ticks * (scenario.topology().link_count() + scenario.algorithm->n()) > most_rows)
    refuse(
        "duration: --engine udp runs in real time and logs every message, so it takes a day and 5 million rows "
        "at "
        "most; shorten the run");
  check_batteries(scenario, ticks);
}

LoopbackRun run_on_loopback(const TimedScenario& scenario, const RunOptions& options) {
  const Start start = draw_start(scenario);
  Processes processes(scenario, start);
  processes.run(options.progress);
  const DeviceLogs logs = read_device_logs(processes.log_paths(), scenario);
  LoopbackRun run{follow_logs(scenario, start, logs, processes.wall_epoch(), processes.traffic(), options),
                  std::string(device_log_header)};
  for (const Path& path : processes.log_paths())
    run.logs += read_input(path, std::size_t{1} << 30U).substr(device_log_header.size());
  return run;
}

}  // namespace gapsim
