// The C interface, over the node that gapsim simulates.
#include <new>

#include "gapsim/node/frame.hpp"
#include "gapsim/node/frame_values.hpp"
#include "gapsim/node/generator.hpp"
#include "gapsim/node/node.hpp"
#include "gapsim_settings.hpp"

#if defined(GAPSIM_ROTA)
#include "gapsim/node/rules/rota.hpp"
#elif defined(GAPSIM_BATON)
#include "gapsim/node/rules/baton.hpp"
#elif defined(GAPSIM_SSRMIN_FRESH)
#include "gapsim/node/rules/ssrmin_fresh.hpp"
#endif

namespace {

using namespace gapsim::node;

#if defined(GAPSIM_ROTA)
struct Plan {
  const gapsim_stop* stop;

  Surroundings operator()(NodeId /*id*/) const { return {stop->neighbours, stop->zones}; }
};
Rota<Plan> rules_at(const gapsim_stop& stop) { return {GAPSIM_STOPS, GAPSIM_WATCHERS, Plan{&stop}}; }
#elif defined(GAPSIM_BATON)
Baton rules_at(const gapsim_stop& /*stop*/) { return {GAPSIM_STOPS, GAPSIM_WATCHERS}; }
#elif defined(GAPSIM_SSRMIN_FRESH)
SsrminFresh rules_at(const gapsim_stop& /*stop*/) { return {{GAPSIM_K}, GAPSIM_STOPS}; }
#endif

using SimulatedRules = decltype(rules_at({}));
using State = SimulatedRules::State;

/// In place of node::View, to save RAM: it copies no state, and an absent cache takes no room of its own.
struct SmallView {
  using State = ::State;
  using Cache = State;
  static constexpr Cache absent{~std::uint64_t{0}};  ///< Its first variable is out of range.

  NodeId id;
  const State& self;
  std::span<const Cache> caches;

  [[nodiscard]] Port degree() const { return static_cast<Port>(caches.size()); }
  [[nodiscard]] const State* neighbour(Port port) const {
    return caches[port] == absent ? nullptr : &caches[port];
  }
  [[nodiscard]] const State& left() const { return caches[left_port]; }
  [[nodiscard]] const State& right() const { return caches[right_port]; }
};

struct Rules : SimulatedRules {
  using View = SmallView;

  // Not inlined, so that they never take room on the stack together.
  [[nodiscard, gnu::noinline]] Evaluation evaluate(const View& view) const {
    return SimulatedRules::evaluate(view);
  }
  [[nodiscard, gnu::noinline]] State apply(Rule rule, const View& view) const {
    return SimulatedRules::apply(rule, view);
  }
};

using Values = std::array<std::uint64_t, GAPSIM_VARIABLES>;

constexpr Identity identity{GAPSIM_SITE_ID, GAPSIM_ALGORITHM_ID};

/// A node's own time at its boot. At time 0 it would count as having woken already.
constexpr Time boot_time{1};

struct Stop {
  std::optional<Memory<SmallView>> memory;
  std::array<State, GAPSIM_MOST_NEIGHBOURS> caches;
  std::array<Time, GAPSIM_MOST_NEIGHBOURS> heard_at;
  std::array<FrameOrder, GAPSIM_MOST_NEIGHBOURS> orders;
};

struct Device {
  const gapsim_settings* settings;
  gapsim_board board;
  Time origin;  ///< The board's time at the node's time 0.
  FrameNumber next_frame;
  FrameCounts counts;
  std::array<Stop, GAPSIM_MOST_STOPS> stops;

  [[nodiscard]] std::span<const gapsim_stop> plans() const { return settings->stops; }
};
static_assert(sizeof(Device) <= sizeof(gapsim_node) && alignof(Device) <= alignof(gapsim_node));
static_assert(GAPSIM_STALE == static_cast<int>(Verdict::stale) && GAPSIM_STALE + 1 == verdict_count);
static_assert(GAPSIM_FULL_CHARGE == full_charge && GAPSIM_ON_MAINS == on_mains);
static_assert(GAPSIM_LONGEST_FRAME == longest_frame(GAPSIM_VARIABLES));

struct Board {
  const Device* device;
  NodeId id;

  [[nodiscard]] const Settings& settings() const { return device->settings->timers; }

  [[nodiscard]] Time draw(Draw purpose, std::uint64_t number, Time min, Time max) const {
    return Generator(identity, id, device->next_frame.boot).draw(purpose, number, min, max);
  }

  [[nodiscard]] Charge charge(Time /*now*/) const {
    const Charge read = device->board.charge(device->board.context);
    return read > on_mains ? full_charge : read;
  }
};

/// One stop, for the length of a call.
struct Running {
  Running(Device& device, std::size_t place)
      : rules{rules_at(device.plans()[place])},
        node(rules, {&device, device.plans()[place].id}, *device.stops[place].memory) {}

  Rules rules;
  Node<Rules, Board> node;
};

Device& device_of(const gapsim_node* node) {
  return *std::launder(reinterpret_cast<Device*>(const_cast<gapsim_node*>(node)));
}

/// Not inlined, so that its buffers and the rules' work never share the stack.
[[gnu::noinline]] void send(Device& device, std::size_t place) {
  const Running stop(device, place);
  Values values;
  std::array<std::uint8_t, GAPSIM_LONGEST_FRAME> room;
  const FrameHeader header{identity, device.plans()[place].id, device.next_frame};
  const auto frame = write_frame(header, to_values(stop.rules, stop.node.state(), values), room);
  ++device.next_frame.sequence;
  device.board.send(device.board.context, frame.data(), frame.size());
}

/// Not inlined, for the same reason.
[[gnu::noinline]] Receipt<State> examine(Device& device, std::size_t place, Time now,
                                         std::span<const std::uint8_t> frame) {
  const gapsim_stop& plan = device.plans()[place];
  Inbox inbox{identity, Time{GAPSIM_PATIENCE_NS}, plan.neighbours, device.stops[place].orders};
  Values room;
  const auto state_with = [&](NodeId /*sender*/, auto values) { return from_values(rules_at(plan), values); };
  return inbox.receive<State>(now, frame, room, state_with);
}

/// Gives the node's own time. The board may have turned the camera off since the last call, so a token that
/// comes back needs a new wake-up, even if a coarse clock shows the same time.
Time begin_call(Device& device, std::int64_t now_ns) {
  for (Stop& stop : device.stops) {
    if (stop.memory) stop.memory->lost_token_at = never;
  }
  return Time{now_ns} - device.origin;
}

/// A blank restart.
void boot_stop(Device& device, std::size_t place) {
  const gapsim_stop& plan = device.plans()[place];
  Stop& stop = device.stops[place];
  GAPSIM_EXPECTS(plan.neighbours.size() <= stop.caches.size());
  const bool caches_expire = device.settings->timers.timeout > Time{};
  stop.caches.fill(caches_expire ? SmallView::absent : State{});
  const std::span caches(stop.caches.data(), plan.neighbours.size());
  stop.memory = {.process = {rules_at(plan), plan.id, State{}, caches}, .heard_at = stop.heard_at.data()};
  Running running(device, place);
  running.node.start();
  running.node.go_down(Time{});
  running.node.come_up(boot_time);
}

}  // namespace

void gapsim_boot(gapsim_node* node, const gapsim_settings* settings, const gapsim_board* board, uint32_t boot,
                 int64_t now_ns) {
  Device& device = *new (node) Device{settings, *board, Time{now_ns} - boot_time, {boot, 0}, {}, {}};
  GAPSIM_EXPECTS(device.plans().size() <= device.stops.size());
  for (std::size_t place = 0; place < device.plans().size(); ++place) boot_stop(device, place);
}

gapsim_verdict gapsim_receive(gapsim_node* node, int64_t now_ns, const uint8_t* frame, size_t size) {
  Device& device = device_of(node);
  const Time now = begin_call(device, now_ns);
  Verdict verdict = Verdict::not_a_neighbour;  // Unless some stop knows better.
  for (std::size_t place = 0; place < device.plans().size(); ++place) {
    const Receipt<State> receipt = examine(device, place, now, {frame, size});
    if (verdict == Verdict::not_a_neighbour) verdict = receipt.verdict;
    if (receipt.verdict != Verdict::taken) continue;
    const Effects effects = Running(device, place).node.receive(now, receipt.port, receipt.state);
    if (effects.sends) send(device, place);
  }
  ++device.counts[static_cast<std::size_t>(verdict)];
  return static_cast<gapsim_verdict>(verdict);
}

/// However late this comes, each stop sends at most one frame.
void gapsim_wake(gapsim_node* node, int64_t now_ns) {
  Device& device = device_of(node);
  const Time now = begin_call(device, now_ns);
  for (std::size_t place = 0; place < device.plans().size(); ++place) {
    Running stop(device, place);
    bool sends = false;
    while (stop.node.next_alarm() <= now) sends |= stop.node.wake(now).sends;
    if (sends && !stop.node.is_waking()) send(device, place);
  }
}

int64_t gapsim_next_alarm(const gapsim_node* node) {
  Device& device = device_of(node);
  Time next = never;
  for (std::size_t place = 0; place < device.plans().size(); ++place)
    next = earlier(next, Running(device, place).node.next_alarm());
  return (next + device.origin).count();
}

bool gapsim_holds_token(const gapsim_node* node) {
  Device& device = device_of(node);
  for (std::size_t place = 0; place < device.plans().size(); ++place) {
    if (Running(device, place).node.holds_token()) return true;
  }
  return false;
}

uint32_t gapsim_count(const gapsim_node* node, gapsim_verdict verdict) {
  return device_of(node).counts[verdict];
}

const char* gapsim_name(const gapsim_settings* settings) { return settings->name; }
