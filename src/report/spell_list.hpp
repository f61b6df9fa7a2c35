#pragma once

#include <nlohmann/json.hpp>

#include "report/recorder.hpp"
#include "results/spells.hpp"

namespace gapsim {

/// The longest spells of a run. Wakings are many and short, so only those in the kept parts are among them.
class SpellList final : public Spells {
 public:
  SpellList(const TimedScenario& scenario, std::span<const KeptPart> parts, std::size_t most)
      : Spells(scenario), parts_(parts), most_(most) {}

  Json json() {
    trim();
    Json rows = Json::array();
    for (const Spell& spell : spells_)
      rows.push_back({spell.node, spell.kind, spell.from.count(), spell.to.count()});
    return rows;
  }

 private:
  void add(const Spell& spell) override {
    const auto part =
        std::ranges::upper_bound(parts_, spell.from, {}, [](const KeptPart& each) { return each.window.to; });
    if (spell.kind == Spell::Kind::waking && (part == parts_.end() || part->window.from >= spell.to)) return;
    spells_.push_back(spell);
    if (spells_.size() > 2 * most_) trim();
  }

  void trim() {
    std::ranges::stable_sort(spells_, std::greater{}, [](const Spell& spell) { return spell.to - spell.from; });
    spells_.resize(std::min(spells_.size(), most_));
  }

  std::span<const KeptPart> parts_;
  std::size_t most_;
  std::vector<Spell> spells_;
};

}  // namespace gapsim
