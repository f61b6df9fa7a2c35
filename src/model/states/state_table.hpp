#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <vector>

#include "gapsim/node/expects.hpp"

namespace gapsim {

/// A local state. If the declared variables fit, they are its digits, the first the most significant. Otherwise
/// it is a hash of their values, which are in a StateTable. Either way, all zeros are 0.
using State = std::uint64_t;

/// A value for each variable. That of a list is its length, and the items of all lists follow in order.
using Values = std::vector<std::uint64_t>;

/// In place of the state of a neighbour whose cache has expired, or of a node that is down.
constexpr State absent = ~State{0};

/// The values of states that are too wide for one word. It forgets those that a run no longer holds, so it does
/// not grow with the duration.
class StateTable {
 public:
  using Mark = std::function<void(State)>;

  /// While one of these lives, its function must mark all the states that its owner has.
  class Roots {
   public:
    /// The table may be null.
    Roots(StateTable* table, std::function<void(const Mark&)> mark_all);
    Roots(const Roots&) = delete;
    Roots& operator=(const Roots&) = delete;
    ~Roots();

   private:
    StateTable* table_;
    std::list<std::function<void(const Mark&)>>::iterator place_;
  };

  explicit StateTable(std::size_t variables) : variables_(variables) {
    add(std::vector<std::uint64_t>(variables));
  }

  /// One that is added while there are no Roots, such as a scenario's start, is never dropped.
  State add(std::span<const std::uint64_t> values);
  void keep(State state);

  /// They stay where they are until the next is added.
  [[nodiscard]] std::span<const std::uint64_t> values(State state) const {
    const Entry& entry = entries_[place_of(state)];
    GAPSIM_EXPECTS(entry.state == state);
    return {&values_[entry.first], entry.count};
  }
  [[nodiscard]] bool has(State state) const { return entries_[place_of(state)].state != absent; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Call where every state in use is among some Roots.
  void collect_if_crowded() {
    if (size_ >= crowded_at_) collect();
  }

 private:
  struct Entry {
    State state = absent;
    std::size_t first = 0;  ///< The place of its values.
    std::uint32_t count = 0;
    bool is_kept = false;
    bool is_marked = false;
  };

  /// By open addressing: where it is, or else where it would go.
  [[nodiscard]] std::size_t place_of(State state) const {
    std::size_t place = state & mask_;
    while (entries_[place].state != state && entries_[place].state != absent) place = (place + 1) & mask_;
    return place;
  }

  void collect();

  /// With only those that are wanted, and room for so many in all.
  void rebuild(std::size_t room, bool (*is_wanted)(const Entry&));

  std::size_t variables_;
  std::vector<Entry> entries_ = std::vector<Entry>(1);
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
  Values values_;
  std::list<std::function<void(const Mark&)>> roots_;
  std::size_t crowded_at_ = 0;
};

}  // namespace gapsim
