// Searches over sets of states that are too large to list, as binary decision diagrams.
#pragma once

#include <bdd.h>

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "system/limits.hpp"
#include "text/wording.hpp"

namespace gapsim {

/// Holds BuDDy, whose state is global, for one thread. Every `bdd` must be gone before this is.
/// Any operation may throw Interrupted, or Inconclusive when the memory or the work allowed is used up.
class BddSession {
 public:
  /// Bit b is BuDDy's variable 2b, and its value after a step is 2b + 1.
  BddSession(int bits, std::uint64_t memory_limit, std::function<void(std::uint64_t nodes)> progress);
  BddSession(const BddSession&) = delete;
  BddSession& operator=(const BddSession&) = delete;
  ~BddSession();

  /// Throws Inconclusive unless the limit has room for the variables of so many bits.
  static void require_room(int bits, std::uint64_t memory_limit);

 private:
  static std::mutex& mutex();

  std::scoped_lock<std::mutex> lock_{mutex()};
};

/// A relation that changes some bits, and leaves the rest alone.
class Update {
 public:
  Update(const bdd& relation, std::span<const int> changed_bits);

  [[nodiscard]] bdd after(const bdd& states) const {
    return bdd_replace(bdd_appex(states, relation_, bddop_and, now_), to_now_.get());
  }
  [[nodiscard]] bdd before(const bdd& states) const {
    return bdd_appex(bdd_replace(states, to_next_.get()), relation_, bddop_and, next_);
  }

 private:
  bdd relation_;
  bdd now_ = bddtrue;
  bdd next_ = bddtrue;
  std::shared_ptr<bddPair> to_now_{bdd_newpair(), bdd_freepair};
  std::shared_ptr<bddPair> to_next_{bdd_newpair(), bdd_freepair};
};

/// Sets of states, and the actions that lead from one to another.
struct SymbolicSystem {
  struct Action {
    std::vector<Update> updates;  ///< One after another.

    /// A fair run takes some action of each class infinitely often.
    std::optional<std::size_t> fairness;

    [[nodiscard]] bdd after(bdd states) const;
    [[nodiscard]] bdd before(bdd states) const;
  };

  struct Step {
    std::size_t action = 0;
    bdd state;  ///< After it.
  };

  std::vector<Action> actions;
  std::size_t fairness_classes = 0;
  bdd bits;  ///< The set of variables that make up a state.

  [[nodiscard]] bdd reachable_from(bdd states) const;

  /// Those of `within` from which a path inside it leads to the target.
  [[nodiscard]] bdd leading_to(bdd target, const bdd& within) const;

  /// Whether the target can be reached from each of these states. Every action must be possible in every state.
  [[nodiscard]] bool can_all_reach(bdd states, const bdd& target) const;
  /// Those from which a fair run stays within the set for ever (Emerson and Lei, 1986).
  [[nodiscard]] bdd staying_fairly(bdd within) const;

  /// A fair loop within what staying_fairly() gave. It starts where its last step ends.
  [[nodiscard]] std::vector<Step> fair_loop(const bdd& within) const;

 private:
  [[nodiscard]] bdd one_of(const bdd& states) const { return bdd_satoneset(states, bits, bddfalse); }
  [[nodiscard]] bdd before_class(std::size_t fairness, const bdd& states) const;
  bool extend(std::vector<Step>& path, const bdd& target, const bdd& within) const;
};

}  // namespace gapsim
