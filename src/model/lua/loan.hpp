#pragma once

#include "algorithms/user_algorithm.hpp"

struct lua_State;

namespace gapsim {

/// A whole number stays one, so that a script can count with it.
void push_number(lua_State* lua, double number);

/// The states that a script is being asked about. It reads them where they are, through tables that it keeps,
/// so a question builds nothing. What it reads is noted.
class Loan {
 public:
  /// Slot 0 is the node that is asked, and the next are its ports. In a whole configuration, slot s is node s
  /// - 1.
  struct Read {
    /// A variable's place, or one of these. The last two follow from the id, and are noted as that.
    enum Field : std::uint8_t { whole_state = 32, presence, own_id, back, weight };

    std::uint32_t slot = 0;
    std::uint8_t field = 0;

    bool operator==(const Read&) const = default;
  };

  /// So many are noted at most.
  static constexpr std::size_t most_reads = 256;

  /// Gives host.lua the functions that read it. It must outlive the Lua state.
  void open_to(lua_State* lua);

  void set_setting(const Setting& setting) { setting_ = setting; }
  void set_algorithm(const UserAlgorithm& algorithm);
  [[nodiscard]] const Setting& setting() const { return setting_; }
  [[nodiscard]] const Zones& zones() {
    if (!setting_.zones) setting_.zones = setting_.zones_or_whole();
    return *setting_.zones;
  }
  [[nodiscard]] const UserAlgorithm& algorithm() const { return *algorithm_; }

  void lend(const View& view) {
    view_ = view;
    is_whole_ = false;
    reads_.clear();
  }
  void lend(std::span<const State> states) {
    lend(View{0, 0, states});
    is_whole_ = true;
  }

  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] State state_at(std::uint32_t slot) const {
    return slot == 0 ? view_.self : view_.neighbours[slot - 1];
  }
  [[nodiscard]] std::span<const Read> reads() const { return reads_; }

  /// A variable of an absent node is `absent`.
  [[nodiscard]] std::uint64_t value(Read read) const {
    if (read.field == Read::own_id) return view_.id;
    const State state = state_at(read.slot);
    if (read.field == Read::presence) return state != absent ? 1 : 0;
    if (read.field == Read::whole_state || state == absent) return state;
    if (algorithm_->table() != nullptr) return algorithm_->table()->values(state)[read.field];
    return digits_.size() == 1 ? state : state / digits_[read.field].weight % digits_[read.field].size;
  }

  std::uint64_t note(Read read) {
    if (reads_.size() < most_reads && (reads_.empty() || reads_.back() != read)) reads_.push_back(read);
    return value(read);
  }

 private:
  struct Digit {
    std::uint64_t weight = 1;
    std::uint64_t size = 1;
  };

  Setting setting_;
  const UserAlgorithm* algorithm_ = nullptr;
  std::vector<Digit> digits_;
  View view_;
  bool is_whole_ = false;
  std::vector<Read> reads_;
};

}  // namespace gapsim
