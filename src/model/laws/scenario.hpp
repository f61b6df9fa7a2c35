#pragma once

#include <variant>

#include "laws/device.hpp"
#include "laws/faults.hpp"
#include "laws/link_law.hpp"
#include "laws/platform.hpp"

namespace gapsim {

enum class SendPolicy : std::uint8_t { on_update, on_receipt, scripted };
enum class Phase : std::uint8_t { random, aligned };

struct TimerLaw {
  Time period{};
  Time jitter{};
  Phase phase = Phase::random;
};

enum class Access : std::uint8_t { csma, aloha };

struct RadioLaw {
  Time airtime{};
  Access access = Access::csma;
  Time backoff{};  ///< The longest first wait before a frame.

  // The rest is for `csma`.
  Time turnaround{};                      ///< From finding the channel clear until the frame starts.
  Time max_backoff{};                     ///< The longest wait doubles up to this.
  std::optional<std::uint64_t> attempts;  ///< A frame is dropped after so many busy channels.

  /// The longest wait after the channel has been busy so many times.
  [[nodiscard]] Time backoff_after(std::uint64_t busy) const {
    Time longest = backoff;
    for (; busy > 0 && longest < max_backoff; --busy) longest = std::min(2 * longest, max_backoff);
    return longest;
  }
};

/// A state, or nothing for one drawn at random.
using StateOrRandom = std::optional<State>;

struct StartLaw {
  /// Something said of one link: the cache that it feeds, or a message on it.
  struct OnLink {
    LinkId link = 0;
    StateOrRandom state;
    std::optional<Time> delay;  ///< Of a message. Otherwise it is drawn.
  };

  bool random_states = false;
  std::vector<StateOrRandom> states;  ///< Empty unless given one by one.
  bool random_caches = false;
  std::vector<OnLink> caches;  ///< The exceptions; other caches are current.
  bool random_messages = false;
  std::vector<OnLink> messages;
};

/// Something that happens to one node at a set time, before anything else in that instant.
struct TimedEvent {
  enum class Kind : std::uint8_t { send, move, expiry, fault_begins, fault_ends, next_batch };

  Time at{};
  NodeId node = 0;
  Kind kind = Kind::send;

  /// For a send, of which what is not given is drawn. An expiry has only the port.
  Port port = right_port;
  std::optional<Time> delay;
  std::optional<bool> lost;

  std::uint32_t fault = 0;  ///< Its place among the run's faults. An outage also uses `port`.

  [[nodiscard]] bool is_listed() const {
    return kind == Kind::send || kind == Kind::move || kind == Kind::expiry;
  }
};

/// What the `script` key lists.
struct EventList {
  std::vector<TimedEvent> events;
  bool lists_moves = false;                              ///< Rules then run at no other time.
  std::map<std::pair<NodeId, Time>, std::size_t> coins;  ///< The place of the outcome that each gives.
};

enum class Daemon : std::uint8_t { central, distributed, synchronous, locally_central };
enum class Pick : std::uint8_t { random, round_robin, worst };

inline constexpr std::array<std::string_view, 4> daemon_names{"central", "distributed", "synchronous",
                                                              "locally-central"};
inline constexpr std::array<std::string_view, 3> pick_names{"random", "round-robin", "worst"};

constexpr std::string_view name_of(Daemon daemon) { return daemon_names.at(static_cast<std::size_t>(daemon)); }

/// Who decides which nodes move in the state-reading model.
struct Adversary {
  Daemon daemon = Daemon::central;
  Pick pick = Pick::random;
  std::uint64_t max_steps = 0;
};

/// What every run starts from.
struct Instance {
  std::string name;
  std::shared_ptr<const Algorithm> algorithm;
  Seed seed = 1;
  StartLaw start;

  [[nodiscard]] const Topology& topology() const { return algorithm->topology(); }
};

/// A run in the state-reading model.
struct SteppedScenario : Instance {
  Adversary adversary;
};

/// What a run under the transform adds to an instance.
struct Deployment {
  Time duration{};
  Time hold{};
  SendPolicy send = SendPolicy::on_update;
  TimerLaw timer;
  LinkLaw links;
  std::map<LinkId, LinkLaw> overrides;
  EventList listed;
  std::vector<FaultLaw> faults;
  std::optional<Platform> platform;
  std::optional<Devices> device;
  std::optional<Time> timeout;  ///< With one, neighbours may be absent, and the live network is judged.
  std::optional<RadioLaw> radio;
  double clock_drift = 0;     ///< How far a node's rate may be from 1.
  Time backoff{};             ///< The longest wait before a rule that a receipt enables.
  std::optional<Time> limit;  ///< With one, the run ends once it has stabilized, and `duration` is cut to that.
};

struct TimedScenario : Instance, Deployment {
  [[nodiscard]] const LinkLaw& law_of(LinkId link) const {
    const auto own = overrides.find(link);
    return own == overrides.end() ? links : own->second;
  }

  /// That of most links, and then the overrides.
  [[nodiscard]] std::vector<const LinkLaw*> laws() const {
    std::vector<const LinkLaw*> all{&links};
    for (const auto& [link, law] : overrides) all.push_back(&law);
    return all;
  }

  [[nodiscard]] bool queues() const { return std::ranges::any_of(laws(), &LinkLaw::queues); }

  /// How long a real node takes to see.
  [[nodiscard]] Time wake_up(NodeId node) const {
    return device && algorithm->must_watch() ? device->of(node).wake_up : Time{};
  }
  [[nodiscard]] bool wakes_quietly(NodeId node) const {
    return wake_up(node) > Time{} && device->of(node).quiet_waking;
  }

  /// The longest of any node. Where that is 0, the blind time is the time in gaps.
  [[nodiscard]] Time wake_up() const {
    return device && algorithm->must_watch() ? device->longest_wake_up() : Time{};
  }

  /// Whether some node does.
  [[nodiscard]] bool wakes_quietly() const { return wake_up() > Time{} && device->any_wakes_quietly(); }

  /// Whether anything could end stabilization or cut a link. A battery could, by running out.
  [[nodiscard]] bool is_faulty() const {
    const auto garbles = [](const LinkLaw* law) { return law->corruption.possible(); };
    return !faults.empty() || platform || device || std::ranges::any_of(laws(), garbles);
  }
};

using Scenario = std::variant<TimedScenario, SteppedScenario>;

inline const Instance& instance_of(const Scenario& scenario) {
  return std::visit([](const Instance& instance) -> const Instance& { return instance; }, scenario);
}

/// The network at time 0, with everything random drawn, and the faults to come.
struct Start {
  /// It enters its link at time 0, and only an outage can lose it.
  struct InFlight {
    LinkId link = 0;
    State state = 0;
    Time delay{};
    bool cut_off = false;  ///< Never on a platform, where that shows only when it lands.
  };

  Configuration states;
  std::vector<State> caches;  ///< By the number of the link that leaves the same port.
  std::vector<InFlight> messages;
  std::vector<FaultLaw> faults;  ///< The scenario's, one for empty batteries, and any that its platform adds.
};

}  // namespace gapsim
