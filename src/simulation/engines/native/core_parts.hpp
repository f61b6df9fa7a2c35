// Most runs have no timer but the hold, and no battery, radio or wide state. For those the loops are compiled
// with these constants and with the rules as their own type, and the compiler leaves out all that cannot
// happen.
#pragma once

#include "engines/native/quiet_links.hpp"
#include "transform/parts.hpp"

namespace gapsim {

struct HoldOnlySettings : node::Settings {
  static constexpr Time timeout{};
  static constexpr Time back_off{};
  static constexpr Time wake_up{};
  static constexpr Time read_every{};
};

/// Has the functions of Parts.
template <class Rules, class Sink>
struct CoreParts {
  const Rules* rules;
  const HoldOnlySettings* common;
  Nodes* all_nodes;
  QuietLinks* all_links;
  Sink* own_sink;

  [[nodiscard]] node::Node<Rules, Board<HoldOnlySettings>> node(NodeId id) const {
    return {*rules, {all_nodes->boards(), id, *common}, all_nodes->memory(id)};
  }
  [[nodiscard]] const HoldOnlySettings& settings(NodeId /*id*/) const { return *common; }
  [[nodiscard]] const auto& topology() const { return rules->topology().template as<typename Rules::Shape>(); }
  [[nodiscard]] QuietLinks& links() const { return *all_links; }
  [[nodiscard]] Sink& sink() const { return *own_sink; }

  static Batteries* batteries() { return nullptr; }
  static Radio* radio() { return nullptr; }
  static StateTable* state_table() { return nullptr; }
};

}  // namespace gapsim
