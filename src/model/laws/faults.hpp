#pragma once

#include "laws/delay.hpp"
#include "topology/topology.hpp"
#include "topology/zones.hpp"

namespace gapsim {

/// A scenario lists all but the last, which is a battery that has run out.
enum class FaultKind : std::uint8_t { corrupt, crash, outage, empty };
enum class Corrupts : std::uint8_t { states, caches, messages, all };
enum class Restart : std::uint8_t { kept, initial, random, blank };

inline constexpr std::array<std::string_view, 4> fault_names{"corrupt", "crash", "outage", "empty"};
inline constexpr std::array<std::string_view, 4> corrupts_names{"states", "caches", "messages", "all"};

constexpr std::string_view name_of(FaultKind kind) { return fault_names.at(static_cast<std::size_t>(kind)); }
constexpr std::string_view name_of(Corrupts what) { return corrupts_names.at(static_cast<std::size_t>(what)); }

constexpr bool covers(Corrupts what, Corrupts part) { return what == part || what == Corrupts::all; }

/// One occurrence of a fault.
struct Fault {
  FaultKind kind = FaultKind::corrupt;
  Time at{};
  Time length = never;  ///< Of a crash or an outage.
  Corrupts what = Corrupts::states;
  Restart restart = Restart::kept;
  bool everywhere = false;
  /// Real nodes, or for an outage links. Only an outage lists them even if it is everywhere.
  std::vector<std::uint32_t> targets;
  std::optional<ZoneId> zone;  ///< If its nodes are those of a zone.

  [[nodiscard]] bool is_jam() const { return kind == FaultKind::outage && everywhere; }
};

/// A fault as a scenario gives it: once, or recurring at random.
struct FaultLaw {
  Fault fault;
  std::optional<Time> mean_interval;
  bool random_node = false;
  std::shared_ptr<const Zones> random_zones;  ///< If each occurrence affects one of these.

  /// A node or an edge that is added later is down or out from time 0 until then.
  [[nodiscard]] bool is_join() const {
    const bool starts_anew = fault.kind == FaultKind::outage || fault.restart == Restart::blank;
    return !mean_interval && fault.at == Time{} && fault.length != never && starts_anew;
  }

  [[nodiscard]] bool is_permanent() const {
    return (fault.kind == FaultKind::crash || fault.kind == FaultKind::outage) && fault.length == never;
  }

  /// Whether its nodes are not there while it lasts, as against being there and out of order.
  [[nodiscard]] bool removes_nodes() const {
    return fault.kind == FaultKind::crash && (is_join() || is_permanent());
  }

  /// An occurrence affects one of so many sets of nodes or links, which are equally likely.
  [[nodiscard]] std::uint32_t choices(NodeId nodes) const {
    if (random_zones) return random_zones->size();
    return random_node ? nodes : 1;
  }
  [[nodiscard]] std::vector<std::uint32_t> targets(std::uint32_t choice, NodeId nodes) const;

  /// How many nodes or links an occurrence affects, on average.
  [[nodiscard]] double breadth(NodeId nodes) const;
};

/// Faults times the nodes or links that they affect.
constexpr std::uint64_t most_fault_occurrences = 2'000'000;

/// Steps through the occurrences of a fault that begin before `end`.
class Occurrences {
 public:
  /// `number` is the law's place in the run's list.
  Occurrences(const FaultLaw& law, std::uint32_t number, Seed seed, Time end);

  [[nodiscard]] const FaultLaw& law() const { return *law_; }
  [[nodiscard]] std::uint32_t number() const { return stream_.subject; }

  /// `never` after the last.
  [[nodiscard]] Time at() const { return at_; }
  [[nodiscard]] Time ends() const {
    return at_ == never || law_->fault.length == never ? never : at_ + law_->fault.length;
  }

  /// Which of its law's choices this one takes, and the nodes or links that it then affects.
  [[nodiscard]] std::uint32_t choice(NodeId nodes) const;
  [[nodiscard]] std::vector<std::uint32_t> targets(NodeId nodes) const {
    return law_->targets(choice(nodes), nodes);
  }

  void advance();

 private:
  const FaultLaw* law_;
  Stream stream_;
  Delay wait_;
  Time end_;
  Time at_;
  std::uint64_t index_ = 0;
};

}  // namespace gapsim
