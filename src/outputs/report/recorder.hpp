#pragma once

#include "report/unsafe_count.hpp"
#include "results/holdings.hpp"
#include "results/time_windows.hpp"
#include "scenario/json.hpp"

namespace gapsim {

/// A part of a run to keep whole. It is cut short if it has more changes and messages than `most_rows`.
struct KeptPart {
  Window window;
  std::size_t most_rows = 0;
};

/// Keeps every change and message of some parts of a run, in the form that page/embedded.d.ts declares.
class Recorder final : public Observer {
 public:
  /// The parts are in order, and do not overlap.
  Recorder(const TimedScenario& scenario, std::span<const KeptPart> parts);

  [[nodiscard]] bool wants_messages() const override { return !details_.empty(); }
  [[nodiscard]] Time wants_messages_from(Time now) const override;
  void on_cache_update(const CacheUpdate& update, const View& view) override;
  void on_move(const Move& move, const View& view) override;
  void on_new_charge(const NewCharge& change, const View& view) override;
  void on_fault_effect(const FaultEffect& effect, const View& view) override;
  void on_message(LinkId link, const Message& message) override;
  void on_counts(Time from, const Counts& counts) override;
  void on_tokens(Time from, NodeId node, TokenSet tokens) override { holdings_.on_tokens(from, node, tokens); }
  void on_state(Time from, NodeId node, State state) override { holdings_.on_state(from, node, state); }
  void on_fault(const Fault& fault) override { latest_fault_ = fault.kind; }
  void on_end(Time end) override;

  [[nodiscard]] bool has_whole_run() const {
    return !details_.empty() && details_.front().window.length() == scenario_->duration;
  }

  /// The keys `details`, `cuts`, `states` and `stateMarks`.
  [[nodiscard]] Json json() const;

 private:
  enum class Kind : std::uint8_t {
    cache,
    move,
    misled_move,
    fault_begins,
    fault_ends,
    link_cut,
    link_back,
    reading
  };

  struct Node {
    NodeId id = 0;
    State self = 0;
    std::vector<State> caches;
    TokenSet tokens = 0;
    bool down = false;
  };

  /// It has only the caches that changed, so that a hub's events are no larger than others.
  struct Event {
    Time time{};
    Kind kind = Kind::cache;
    unsigned note = 0;
    NodeId unsafe = 0;
    NodeId node = 0;
    State self = 0;
    TokenSet tokens = 0;
    bool down = false;
    std::vector<std::pair<Port, State>> written{};
  };

  struct Cut {
    LinkId link = 0;
    Window window;
  };

  struct Detail : KeptPart {
    std::vector<Node> start;
    std::vector<Event> events;
    std::vector<std::pair<LinkId, Message>> messages;
    std::map<Time, Counts> counts;
    std::vector<Holding> holdings;
    NodeId unsafe = 0;  ///< At the start.

    void trim();
  };

  Recorder(const TimedScenario& scenario, std::span<const KeptPart> parts, const Start& start);

  class Packer;

  /// Null if the time is in none.
  Detail* reach(Time now);
  std::span<Detail> overlapping(Window window);
  void keep(State state) const;
  void add(const Cut& cut);
  void add(Time time, Kind kind, unsigned note, const View& view, TokenSet tokens, bool down = false);

  const TimedScenario* scenario_;
  std::vector<Detail> details_;
  std::size_t begun_ = 0;
  std::vector<Node> nodes_;
  UnsafeCount unsafe_;
  std::vector<Cut> cuts_;
  Counts counts_;
  Holdings holdings_;
  FaultKind latest_fault_ = FaultKind::corrupt;
  std::map<std::uint32_t, FaultKind> fault_kinds_;
  std::multimap<LinkId, Time> cut_since_;  ///< Outages of one link may overlap.
};

/// Of a larger network, no part is kept whole.
constexpr NodeId most_nodes_kept = 20'000;

/// The most gaps and faults that a page keeps every message around.
constexpr std::size_t most_incidents_kept = 400;

/// What is known of a run before it is replayed.
struct Outline {
  Time duration{};
  NodeId nodes = 0;
  double rows = 0;                  ///< About how many it would take to keep it whole.
  std::vector<Window> gaps;         ///< The longest first.
  std::vector<Window> blind_zones;  ///< Likewise. One gap may pass through many.
  std::vector<Window> faults;       ///< Each until its recovery, the longest first.
};

/// For each run, what a page has room to keep whole: the time that is `asked` for, or else everything, or else
/// the start and the time around the worst gaps and faults. All runs keep the same times, so that they can be
/// compared.
std::vector<std::vector<KeptPart>> choose_kept_parts(std::span<const Outline> runs,
                                                     std::optional<Window> asked = {});

}  // namespace gapsim
