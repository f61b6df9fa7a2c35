#pragma once

#include <algorithm>

#include "algorithms/memo.hpp"

namespace gapsim {

/// The answers of a ring script, by those of its neighbours' variables that it read. A pure function gives the
/// same answer for every view that agrees on them.
class ReadsMemo {
 public:
  /// Bit v stands for the predecessor's variable v, and bit 32 + v for the successor's.
  using Reads = std::uint64_t;

  explicit ReadsMemo(const Declaration& declared)
      : variables_(declared.variables), seen_(declared.rules.size() + 1) {}

  /// `topic` is a rule for its action, or 0 for the guards and tokens.
  [[nodiscard]] std::optional<std::uint64_t> recall(Rule topic, const View& view) {
    for (std::size_t place = 0; place < seen_[topic].size(); ++place) {
      if (const auto answer = memo_.find(question(topic, view, place))) return answer;
    }
    return std::nullopt;
  }

  void remember(Rule topic, const View& view, Reads reads, std::uint64_t answer) {
    std::vector<Reads>& seen = seen_[topic];
    const auto place = static_cast<std::size_t>(std::ranges::find(seen, reads) - seen.begin());
    if (place == most_kinds) return;
    if (place == seen.size()) seen.push_back(reads);
    memo_.recall(question(topic, view, place), [&] { return answer; });
  }

 private:
  static constexpr std::size_t most_kinds = 12;

  [[nodiscard]] State part_of(State state, Reads reads) const {
    State part = 0;
    for (std::size_t place = variables_.size(); place-- > 0 && reads != 0; state /= variables_[place].size) {
      if ((reads >> place & 1U) != 0) part = part * variables_[place].size + state % variables_[place].size;
    }
    return part;
  }

  [[nodiscard]] MemoKey question(Rule topic, const View& view, std::size_t place) const {
    const Reads reads = seen_[topic][place];
    return {part_of(view.left(), reads & 0xffffffff), view.self, part_of(view.right(), reads >> 32U),
            std::uint64_t{view.id} << 16U | place << 8U | topic};
  }

  std::span<const Variable> variables_;
  std::vector<std::vector<Reads>> seen_;  ///< By topic.
  Memo memo_;
};

}  // namespace gapsim
