#pragma once

#include <array>
#include <unordered_map>

#include "search/state_set.hpp"
#include "states/algorithm.hpp"

namespace gapsim {

/// Numbers the states of each node as they come up, however wide they are, and asks the algorithm about each
/// view only once.
class ViewTable {
 public:
  using Number = std::uint16_t;
  static constexpr Number no_state = 0;  ///< Stands for `absent`.
  static constexpr Number most_states = (1U << 15U) - 1;
  static constexpr NodeId most_nodes = 16;

  /// A node's own number and then those of its neighbours by port, four to a word, and zeros after them.
  using Key = std::array<PackedBits, most_nodes / 4>;

  struct Answer {
    bool holds = false;
    bool is_unsafe = false;
    bool is_enabled = false;
    std::uint8_t meets = 0;  ///< A bit for each condition that should recur.
  };

  explicit ViewTable(const Algorithm& algorithm);

  /// Throws Inconclusive once a node has had too many.
  Number number_of(NodeId id, State state);
  [[nodiscard]] State state_of(NodeId id, Number number) const { return nodes_[id].states[number]; }

  Answer ask(NodeId id, const Key& view) { return entry_of(id, view).answer; }

  /// The states that the node's next rule can give it, and none if it has no rule. They stay where they are
  /// until the next call.
  std::span<const Number> outcomes(NodeId id, const Key& view);

  /// Whether several rules of one node were enabled at once in any view so far.
  [[nodiscard]] bool has_choice() const { return has_choice_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  struct Entry {
    Answer answer;
    std::uint32_t first_outcome = 0;
    std::uint32_t outcomes = 0;  ///< 0 until they are asked for.
  };

  struct Node {
    StateSet views;
    std::vector<Entry> entries{};
    std::vector<State> states{absent};
    std::unordered_map<State, Number> numbers{{absent, no_state}};
  };

  Entry& entry_of(NodeId id, const Key& view) {
    Node& node = nodes_[id];
    const std::optional<std::size_t> place = node.views.look_up(view.data());
    return place ? node.entries[*place] : add_entry(id, view);
  }
  Entry& add_entry(NodeId id, const Key& view);
  Process process_of(NodeId id, const Key& view);

  const Algorithm* algorithm_;
  std::vector<Node> nodes_;
  std::vector<Number> outcomes_;
  std::vector<State> caches_;  ///< Of the last process.
  bool has_choice_ = false;
  std::uint64_t bytes_ = 0;
};

/// A field of 16 bits, among words that have four each.
inline ViewTable::Number field_at(const PackedBits* words, std::size_t field) {
  return static_cast<ViewTable::Number>(words[field / 4] >> (field % 4 * 16));
}

inline void set_field(PackedBits* words, std::size_t field, unsigned value) {
  words[field / 4] ^= PackedBits{field_at(words, field) ^ value} << (field % 4 * 16);
}

}  // namespace gapsim
