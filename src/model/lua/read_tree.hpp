#pragma once

#include "algorithms/memo.hpp"
#include "lua/loan.hpp"

namespace gapsim {

/// The answers of one pure function, as a tree of what it read. It gives the same answer wherever those values
/// are the same, so one call answers for every view that differs only in what the function did not look at.
class ReadTree {
 public:
  /// All trees of a script keep their branches in one Memo, and number their forks together.
  struct Forest {
    Memo branches;
    std::uint32_t forks = 0;
  };

  explicit ReadTree(Forest& forest) : root_(++forest.forks) {}

  [[nodiscard]] std::optional<std::uint64_t> recall(Forest& forest, const Loan& loan) {
    if (is_in_vain()) {
      ++passed_over_;
      return std::nullopt;
    }
    std::optional<std::uint64_t> found = forest.branches.find(first_branch(loan));
    while (found && *found >= is_fork) {
      const Fork fork = unpack(*found);
      found = forest.branches.find({.self = loan.value(fork.read), .subject = fork.number});
    }
    hits_ += found ? 1 : 0;
    return found;
  }

  /// After a call, which has noted its reads in the loan.
  void remember(Forest& forest, const Loan& loan, std::uint64_t answer) {
    if (is_in_vain()) return;
    steps_ += loan.reads().size();
    if (loan.reads().size() == Loan::most_reads || forest.forks > most_forks) return;
    MemoKey branch = first_branch(loan);
    for (const Loan::Read read : loan.reads()) {
      const Fork fork = unpack(forest.branches.recall(branch, [&] { return pack({++forest.forks, read}); }));
      branch = {.self = loan.value(read), .subject = fork.number};
    }
    forest.branches.recall(branch, [&] { return answer; });
  }

  /// To note a read and add its step costs about as much as half a hit saves. A tree may run up a debt of some
  /// ms. Past that it is tried only now and then, in case views have begun to come again.
  [[nodiscard]] bool is_in_vain() const { return steps_ > 100'000 + 2 * hits_ + passed_over_ / 16; }

 private:
  struct Fork {
    std::uint32_t number = 0;
    Loan::Read read;
  };

  /// No answer has this bit. A fork has its number, a slot of 24 bits and a field of 6 beside it.
  static constexpr std::uint64_t is_fork = std::uint64_t{1} << 63U;
  static constexpr std::uint32_t most_forks = 0xffff0000;
  static std::uint64_t pack(Fork fork) {
    return is_fork | std::uint64_t{fork.number} << 30U | fork.read.slot << 6U | fork.read.field;
  }
  static Fork unpack(std::uint64_t word) {
    return {static_cast<std::uint32_t>(word >> 30U),
            {static_cast<std::uint32_t>(word >> 6U & 0xffffffU), static_cast<std::uint8_t>(word & 63U)}};
  }

  /// A function learns the number of neighbours without a read.
  [[nodiscard]] MemoKey first_branch(const Loan& loan) const {
    return {.self = loan.view().neighbours.size(), .subject = root_};
  }

  std::uint32_t root_;
  std::uint64_t hits_ = 0;
  std::uint64_t passed_over_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace gapsim
