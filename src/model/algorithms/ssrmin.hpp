#pragma once

#include "algorithms/adapter.hpp"
#include "gapsim/node/rules/ssrmin.hpp"

namespace gapsim {

/// SSRmin and its repair differ only in their guards.
template <class Rules>
struct SsrminFamily : Rules {
  using State = typename Rules::State;
  using Rules::acknowledged;
  using Rules::idle;
  using Rules::ready;
  static constexpr Reads reads = Reads::both;

  [[nodiscard]] Declaration declare_as(std::string_view name, std::string_view amendment) const {
    return {.name = std::string(name),
            .variables = {{"x", this->k}, {"rts", 2}, {"tra", 2}},
            .rules = {"offer the secondary token", "send the primary token", "receive the secondary token",
                      "reset and send the primary token", "reset"},
            .tokens = {"P", "S"},
            .holders = {1, 2},
            .handover = Handover::on_acknowledgement,
            .own_legitimacy = OwnLegitimacy{"the paper's Definition 1"},
            .primer = std::string(primer).append(amendment)};
  }

  static State legitimate_start(NodeId id) { return {0, id == 0 ? acknowledged : idle}; }

  /// Definition 1, node by node: one primary token, and no node that departs from the listed forms.
  [[nodiscard]] LegitimacyTerms legitimacy_terms(const auto& view) const {
    const State left = view.left();
    const State self = view.self;
    if (node::k_state::guard(view.id, left.x, self.x)) {
      const bool in_step = view.id == 0 || left.x == node::k_state::next(self.x, this->k);
      return {1, in_step && (self.handshake == acknowledged || self.handshake == ready) ? 0 : 1};
    }
    return {0, self.handshake == idle || (self.handshake == acknowledged && left.handshake == ready) ? 0 : 1};
  }

  static constexpr std::string_view primer =
      "x counts the laps of the primary token P, and the secondary token S covers each handover. The holder "
      "offers S by ending its state in 1.0 (rule 1). Its successor takes S and acknowledges with 0.1 (rule 3). "
      "On seeing 0.1 in its cache of the successor, the holder releases both tokens, and P follows (rule 2). "
      "Anything else "
      "but 0.0 there counts as disorder, and also makes it release them (rule 4).";
};

struct SsrminDefinition : SsrminFamily<node::Ssrmin> {
  explicit SsrminDefinition(const Setting& setting) : SsrminFamily{{setting.k}} {}

  [[nodiscard]] Declaration declare() const { return declare_as("ssrmin", ""); }
};

using Ssrmin = Adapter<SsrminDefinition>;

}  // namespace gapsim
