#pragma once

#include <string_view>

#include "states/algorithm.hpp"

namespace gapsim {

/// The nodes of one zone at one moment.
struct ZoneCensus {
  NodeId size = 0;
  NodeId live = 0;  ///< Without a time-out, all count as that.
  NodeId holders = 0;
};

/// How many zones lack holders.
struct ZoneCounts {
  ZoneId unheld = 0;
  ZoneId short_of_live = 0;  ///< It has some, but too few, although more of its nodes are up.
  ZoneId short_of_all = 0;   ///< It has too few or none, although it has more nodes.

  bool operator==(const ZoneCounts&) const = default;
  void operator+=(ZoneCounts more) {
    *this = {unheld + more.unheld, short_of_live + more.short_of_live, short_of_all + more.short_of_all};
  }
  void operator-=(ZoneCounts less) {
    *this = {unheld - less.unheld, short_of_live - less.short_of_live, short_of_all - less.short_of_all};
  }
};

/// Sums over the nodes at one moment.
struct Counts {
  NodeId holders = 0;  ///< Nodes that hold a token, judged on their caches.
  std::uint32_t tokens = 0;
  NodeId true_holders = 0;  ///< The same, judged on their neighbours' real states.
  std::uint32_t stale_caches = 0;
  NodeId unsafe = 0;         ///< Nodes that are not safe on the real states,
  NodeId seem_unsafe = 0;    ///< and on their caches.
  NodeId live = ~NodeId{0};  ///< Nodes that are up, if there is a time-out. No more can be asked to hold.
  ZoneCounts zones{};        ///< These two stay 0 unless zones are given.
  ZoneId truly_unheld_zones = 0;

  [[nodiscard]] bool lacks_holder() const { return holders == 0 || zones.unheld > 0; }
  [[nodiscard]] bool truly_lacks_holder() const { return true_holders == 0 || truly_unheld_zones > 0; }

  bool operator==(const Counts&) const = default;
};

enum class Violation : std::uint8_t { gap, model_gap, excess, shortfall, unsafe };

struct ViolationWords {
  Violation violation;
  std::string_view name;
  std::string_view after_a_time;  ///< As in `3 ms of model gap`.
};

/// A check names the first that applies.
inline constexpr std::array violations{
    ViolationWords{Violation::gap, "gap", "of gap"},
    ViolationWords{Violation::unsafe, "unsafe", "of unsafe time"},
    ViolationWords{Violation::model_gap, "model gap", "of model gap"},
    ViolationWords{Violation::excess, "excess", "with too many holders"},
    ViolationWords{Violation::shortfall, "too few holders", "with too few holders"}};

/// What an algorithm promises once it has stabilized. The monitor and the checker both ask this.
class Property {
 public:
  explicit Property(const Algorithm& algorithm)
      : zones_(algorithm.zones()), bounds_(algorithm.declared().holders), has_tokens_(algorithm.has_tokens()) {}

  [[nodiscard]] ZoneCounts of_zone(ZoneCensus zone) const {
    return {.unheld = zone.holders == 0 ? 1U : 0U,
            .short_of_live = zone.holders > 0 && zone.holders < std::min(bounds_.min, zone.live) ? 1U : 0U,
            .short_of_all = zone.holders < std::min(bounds_.min, zone.size) ? 1U : 0U};
  }

  /// Of all the zones that are given. Both functions take a real node.
  [[nodiscard]] ZoneCounts of_zones(const auto& holds, const auto& is_live) const {
    ZoneCounts counts;
    if (zones_ == nullptr) return counts;
    for (const auto& [name, nodes] : *zones_) {
      counts += of_zone({.size = static_cast<NodeId>(nodes.size()),
                         .live = static_cast<NodeId>(std::ranges::count_if(nodes, is_live)),
                         .holders = static_cast<NodeId>(std::ranges::count_if(nodes, holds))});
    }
    return counts;
  }

  /// Whether the holders are within bounds.
  [[nodiscard]] bool allows(const Counts& counts) const {
    return !breaks(Violation::gap, counts) && !shows(Violation::excess, counts) &&
           !shows(Violation::shortfall, counts);
  }

  /// Even if that is because nodes are down.
  [[nodiscard]] bool has_fewer_than_asked(const Counts& counts) const {
    return zones_ != nullptr ? counts.zones.short_of_all > 0 : counts.holders < bounds_.min;
  }

  /// Whether the time counts as this. It may be no violation: see breaks().
  [[nodiscard]] bool shows(Violation violation, const Counts& counts) const {
    switch (violation) {
      case Violation::gap:
        return counts.lacks_holder() && has_tokens_;
      case Violation::model_gap:
        return counts.lacks_holder() != counts.truly_lacks_holder() || misjudges_safety(counts);
      case Violation::excess:
        return counts.holders > bounds_.max;
      case Violation::shortfall:
        if (zones_ != nullptr) return counts.zones.short_of_live > 0;
        return counts.holders > 0 && counts.holders < std::min(bounds_.min, counts.live);
      case Violation::unsafe:
        return counts.unsafe > 0;
    }
    return false;
  }

  /// An algorithm may promise that zero holders are fine, and then whether there is one does not matter.
  [[nodiscard]] bool breaks(Violation violation, const Counts& counts) const {
    if (bounds_.min == 0 && violation == Violation::gap) return false;
    return bounds_.min == 0 && violation == Violation::model_gap ? misjudges_safety(counts)
                                                                 : shows(violation, counts);
  }

  /// Each kind is a constant in these two, so that the switch above costs a run nothing.
  template <std::size_t index = 0, class Visit>
  void for_each_shown(const Counts& counts, const Visit& visit) const {
    constexpr Violation violation = violations[index].violation;
    if (shows(violation, counts)) visit(violation);
    if constexpr (index + 1 < violations.size()) for_each_shown<index + 1>(counts, visit);
  }

  template <std::size_t index = 0>
  [[nodiscard]] bool shows_nothing(const Counts& counts) const {
    if constexpr (index == violations.size()) {
      return true;
    } else {
      constexpr Violation violation = violations[index].violation;
      return !shows(violation, counts) && shows_nothing<index + 1>(counts);
    }
  }

  /// Null if there is none.
  [[nodiscard]] const ViolationWords* first_violation(const Counts& counts) const {
    for (const ViolationWords& each : violations) {
      if (breaks(each.violation, counts)) return &each;
    }
    return nullptr;
  }

 private:
  static bool misjudges_safety(const Counts& counts) {
    return (counts.unsafe == 0) != (counts.seem_unsafe == 0);
  }

  const Zones* zones_;
  HolderBounds bounds_;
  bool has_tokens_;
};

}  // namespace gapsim
