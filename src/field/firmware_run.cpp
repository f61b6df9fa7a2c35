#include "field/firmware_run.hpp"

#include <numeric>

#include "environment/clock.hpp"
#include "gapsim/node/generator.hpp"
#include "states/states.hpp"
#include "system/interrupt.hpp"
#include "transform/nodes.hpp"

namespace gapsim {

namespace {

using node::Verdict;

/// The board that the firmware gives a stop.
struct FirmwareBoard {
  const node::Settings* timers;
  node::Generator generator;
  Charge reading;

  [[nodiscard]] const node::Settings& settings() const { return *timers; }
  [[nodiscard]] Time draw(node::Draw purpose, std::uint64_t number, Time min, Time max) const {
    return generator.draw(purpose, number, min, max);
  }
  [[nodiscard]] Charge charge(Time /*now*/) const { return reading; }
  static std::size_t toss(Time /*now*/, const Outcomes& /*outcomes*/) { return 0; }  // Its rules have no coins.
};

/// It shares no code with the firmware but the node and the writing of frames. States are packed, a restart is
/// the simulator's, and each verdict follows from what was done to the frame.
class VectorRun {
 public:
  VectorRun(const TimedScenario& scenario, std::vector<node::Settings> timers)
      : algorithm_(scenario.algorithm.get()),
        identity_(identity_of(*algorithm_)),
        period_(scenario.timer.period),
        timers_(std::move(timers)),
        nodes_(scenario, blank_start(*algorithm_)),
        devices_(algorithm_->real_nodes()),
        bits_({scenario.seed, 0, Purpose::message}, 0) {
    nodes_.boards().set_gauge(
        [this](NodeId stop, Time /*now*/) { return charge_of(algorithm_->real_node(stop)); });
    for (NodeId id = 0; id < devices_.size(); ++id) {
      devices_[id].stops = algorithm_->stops_of(id);
      events_.insert({between(Time{}, period_), {Event::Kind::boot, id}});
    }
    choose_recorded();
    for (int crash = 0; crash < crashes; ++crash) {
      const NodeId id = recorded_[static_cast<std::size_t>(crash) % recorded_.size()].node;
      const Time at = (crash + 1) * periods_between_crashes * period_;
      events_.insert({at, {Event::Kind::crash, id}});
      events_.insert({at + (crash % 2 == 0 ? 8 : 1) * period_, {Event::Kind::boot, id}});
    }
  }

  /// It ends once some node has so many steps. Gives the two that ran the most different rules.
  std::vector<TestVector> run(std::size_t most_steps) {
    const Time end = (crashes + 1) * periods_between_crashes * period_;
    while (longest_ < most_steps && events_.begin()->first < end) {
      throw_if_interrupted();
      const auto next = events_.extract(events_.begin());
      now_ = next.key();
      handle(next.mapped());
    }
    std::erase_if(recorded_, [](const TestVector& vector) { return vector.steps.empty(); });
    std::ranges::stable_sort(recorded_, std::greater{},
                             [](const TestVector& vector) { return std::popcount(vector.rules_run); });
    recorded_.resize(std::min<std::size_t>(recorded_.size(), 2));
    return std::move(recorded_);
  }

 private:
  static constexpr int crashes = 12;
  static constexpr int periods_between_crashes = 20;
  static constexpr std::size_t most_recorded = 32;

  struct Event {
    enum class Kind : std::uint8_t { boot, crash, alarm, arrival };

    Kind kind;
    NodeId node;
    node::FrameHeader header{};  ///< These two for an arrival.
    State state = 0;
  };

  struct RealNode {
    std::vector<NodeId> stops;
    bool is_up = false;
    Time origin{};  ///< Of its own time.
    Time alarm = never;
    node::FrameNumber next_frame;
    std::map<NodeId, std::pair<std::uint32_t, std::uint32_t>> newest;  ///< The numbers taken, by sender.
    TestVector* vector = nullptr;
  };

  static Start blank_start(const Algorithm& algorithm) {
    const State blank = blank_state(algorithm, 0);
    return {
        Configuration(algorithm.n(), blank), std::vector(algorithm.topology().port_count(), blank), {}, {{}}};
  }

  /// Those with the most neighbours.
  void choose_recorded() {
    std::vector<NodeId> ids(devices_.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::ranges::stable_sort(ids, std::greater{},
                             [&](NodeId id) { return algorithm_->real_graph().degree(id); });
    recorded_.resize(std::min(ids.size(), most_recorded));
    for (std::size_t place = 0; place < recorded_.size(); ++place) {
      recorded_[place].node = ids[place];
      devices_[ids[place]].vector = &recorded_[place];
    }
  }

  Time between(Time min, Time max) { return Clock::draw_between(min, max, bits_()); }
  bool one_in(std::uint64_t choices) { return uniform_below(choices, bits_()) == 0; }

  /// It falls from mains to empty repeatedly, and two nodes at a time agree.
  [[nodiscard]] Charge charge_of(NodeId id) const {
    const auto fall = static_cast<std::uint64_t>(now_ / period_) / 10 + id / 2;
    return static_cast<Charge>(node::on_mains - fall % (node::on_mains + 1));
  }

  node::Node<Algorithm, FirmwareBoard> node_at(NodeId stop) {
    const NodeId id = algorithm_->real_node(stop);
    const node::Generator generator(identity_, stop, devices_[id].next_frame.boot);
    return {*algorithm_, {&timers_[id], generator, charge_of(id)}, nodes_.memory(stop)};
  }

  void handle(const Event& event) {
    RealNode& device = devices_[event.node];
    if (event.kind == Event::Kind::boot) boot(event.node);
    if (event.kind == Event::Kind::crash) device.is_up = false;
    if (event.kind == Event::Kind::alarm && device.is_up && device.alarm == now_) wake(event.node);
    if (event.kind == Event::Kind::arrival && device.is_up) {
      if (one_in(10)) receive_damaged(event);
      receive(event);
      if (one_in(30)) receive(event);
    }
  }

  /// On its own clock, a node with no timer running joins in its first nanosecond.
  void boot(NodeId id) {
    RealNode& device = devices_[id];
    device.is_up = true;
    device.origin = now_ - Time{1};
    device.alarm = never;
    device.next_frame = {device.next_frame.boot + 1, 0};
    device.newest.clear();
    const Fault join{.kind = FaultKind::crash, .restart = Restart::blank};
    for (const NodeId stop : device.stops) {
      Nodes::Memory& memory = nodes_.memory(stop);
      memory = {.process = memory.process, .heard_at = memory.heard_at};
      node_at(stop).start();
      nodes_.apply_fault(stop, join, /*begins=*/true, Time{});
      nodes_.apply_fault(stop, join, /*begins=*/false, Time{1});
    }
    conclude(id, {.call = VectorStep::Call::boot});
  }

  void wake(NodeId id) {
    const Time now = now_ - devices_[id].origin;
    VectorStep step{.call = VectorStep::Call::wake};
    for (const NodeId stop : devices_[id].stops) {
      auto own = node_at(stop);
      bool sends = false;
      while (own.next_alarm() <= now) sends |= note(id, own.wake(now)).sends;
      if (sends && !own.is_waking()) send(stop, step);
    }
    conclude(id, std::move(step));
  }

  void receive(const Event& arrival) {
    RealNode& device = devices_[arrival.node];
    const Topology& topology = algorithm_->topology();
    const NodeId sender = arrival.header.sender;
    const std::pair number(arrival.header.number.boot, arrival.header.number.sequence);
    const bool is_new = number > device.newest[sender];
    if (is_new) device.newest[sender] = number;
    VectorStep step{.call = VectorStep::Call::receive, .verdict = Verdict::not_a_neighbour};
    if (device.vector != nullptr)
      step.received = frame_of(arrival.header, values_of(*algorithm_, arrival.state));
    for (const NodeId stop : device.stops) {
      const std::optional<LinkId> back = topology.link_between(stop, sender);
      if (!back) continue;
      step.verdict = is_new ? Verdict::taken : Verdict::stale;
      if (!is_new) continue;
      const auto effects = node_at(stop).receive(now_ - device.origin, topology.port_of(*back), arrival.state);
      if (note(arrival.node, effects).sends) send(stop, step);
    }
    conclude(arrival.node, std::move(step));
  }

  /// A copy with a high number, which would shut its sender out if it were taken.
  void receive_damaged(const Event& arrival) {
    const auto verdict = static_cast<Verdict>(1 + damaged_++ % static_cast<unsigned>(Verdict::out_of_range));
    const NodeId stop = devices_[arrival.node].stops.front();
    node::FrameHeader header = arrival.header;
    Values values = values_of(*algorithm_, arrival.state);
    ++header.number.boot;
    header.sender =
        verdict == Verdict::not_a_neighbour ? algorithm_->n() : algorithm_->topology().neighbour(stop, 0);
    if (verdict == Verdict::other_site) ++header.identity.site;
    if (verdict == Verdict::other_algorithm) ++header.identity.algorithm;
    if (verdict == Verdict::out_of_range) {
      const std::size_t variable = uniform_below(values.size(), bits_());
      values[variable] = algorithm_->declared().variables[variable].size;
    }
    FrameBytes frame = frame_of(header, values);
    if (verdict == Verdict::garbled) frame[uniform_below(frame.size(), bits_())] ^= 0x10U;
    if (verdict == Verdict::other_version) raise_version(frame);
    conclude(arrival.node, {.call = VectorStep::Call::receive, .received = frame, .verdict = verdict});
  }

  static void raise_version(FrameBytes& frame) {
    ++frame.front();
    frame.resize(frame.size() - node::frame_checksum_size);
    const std::uint32_t checksum = node::frame_checksum(frame);
    for (unsigned shift = 0; shift < 32; shift += 8)
      frame.push_back(static_cast<std::uint8_t>(checksum >> shift));
  }

  static FrameBytes frame_of(const node::FrameHeader& header, std::span<const std::uint64_t> values) {
    FrameBytes frame(node::longest_frame(values.size()));
    frame.resize(node::write_frame(header, values, frame).size());
    return frame;
  }

  void send(NodeId stop, VectorStep& step) {
    const NodeId id = algorithm_->real_node(stop);
    const node::FrameHeader header{identity_, stop, devices_[id].next_frame};
    const State state = nodes_.memory(stop).process.self;
    ++devices_[id].next_frame.sequence;
    step.sent.push_back(frame_of(header, values_of(*algorithm_, state)));
    const Topology& graph = algorithm_->real_graph();
    graph.for_each_port(id, [&](Port port) {
      if (one_in(5)) return;
      const Time due = now_ + between(Time{1}, Time{1} + period_ / 4);
      events_.insert({due, {Event::Kind::arrival, graph.neighbour(id, port), header, state}});
    });
  }

  node::Effects note(NodeId id, const node::Effects& effects) {
    TestVector* vector = devices_[id].vector;
    if (vector != nullptr && effects.rule != 0) vector->rules_run |= rule_if(true, effects.rule);
    return effects;
  }

  /// Sets the node's alarm, and records the step.
  void conclude(NodeId id, VectorStep step) {
    RealNode& device = devices_[id];
    step.now = now_;
    step.boot = device.next_frame.boot;
    step.charge = charge_of(id);
    step.next_alarm = never;
    for (const NodeId stop : device.stops) {
      nodes_.memory(stop).lost_token_at = never;  // Each call is an instant of its own.
      step.holds_token |= node_at(stop).holds_token();
      step.next_alarm = std::min(step.next_alarm, node_at(stop).next_alarm() + device.origin);
    }
    if (step.next_alarm != device.alarm) events_.insert({step.next_alarm, {Event::Kind::alarm, id}});
    device.alarm = step.next_alarm;
    if (device.vector == nullptr) return;
    device.vector->steps.push_back(std::move(step));
    longest_ = std::max(longest_, device.vector->steps.size());
  }

  const Algorithm* algorithm_;
  node::Identity identity_;
  Time period_;
  std::vector<node::Settings> timers_;
  Nodes nodes_;
  std::vector<RealNode> devices_;
  RandomBits bits_;
  std::multimap<Time, Event> events_;
  Time now_{};
  std::vector<TestVector> recorded_;
  std::size_t longest_ = 0;
  unsigned damaged_ = 0;
};

/// Without what only the simulator does to the nodes.
TimedScenario undisturbed(TimedScenario scenario) {
  scenario.clock_drift = 0;
  scenario.listed = {};
  scenario.faults.clear();
  return scenario;
}

TimedScenario hurried(TimedScenario scenario) {
  const Time period = scenario.timer.period;
  scenario.hold = std::min(scenario.hold, 3 * period);
  scenario.backoff = std::min(scenario.backoff, period);
  if (scenario.timeout) scenario.timeout = std::min(*scenario.timeout, 5 * period);
  Device device;
  device.wake_up = period;
  device.quiet_waking = true;
  device.on_mains = true;
  device.read_every = 4 * period;
  scenario.device = Devices({device});
  return scenario;
}

}  // namespace

std::vector<node::Settings> firmware_timers(TimedScenario scenario) {
  scenario.clock_drift = 0;
  const Boards boards(scenario);
  std::vector<node::Settings> timers;
  for (NodeId id = 0; id < scenario.algorithm->real_nodes(); ++id)
    timers.push_back(boards.settings(scenario.algorithm->stops_of(id).front()));
  return timers;
}

std::vector<TestVector> test_vectors(const TimedScenario& scenario) {
  const TimedScenario usual = undisturbed(scenario);
  std::vector<TestVector> vectors = VectorRun(usual, firmware_timers(usual)).run(300);
  const TimedScenario quick = hurried(usual);
  const std::vector<node::Settings> quick_timers = firmware_timers(quick);
  const Port enough_for_crashes = 60 * scenario.algorithm->real_graph().max_degree();
  for (TestVector& vector : VectorRun(quick, quick_timers).run(std::max(1200U, enough_for_crashes))) {
    vector.other_timers = quick_timers[vector.node];
    vectors.push_back(std::move(vector));
  }
  return vectors;
}

}  // namespace gapsim
