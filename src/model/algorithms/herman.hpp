#pragma once

#include "algorithms/adapter.hpp"
#include "gapsim/node/rules/herman.hpp"
#include "system/errors.hpp"

namespace gapsim {

struct HermanDefinition : node::Herman {
  static constexpr Reads reads = Reads::left;
  static Parameters defaults() { return {{"bias", 0.5}}; }

  explicit HermanDefinition(const Setting& setting)
      : Herman{(setting.parameters.empty() ? defaults() : setting.parameters).at("bias")} {
    if (setting.topology.size() % 2 == 0)
      throw BadInput(
          "herman needs an odd number of nodes, or of stops on a tour, since its tokens vanish in pairs");
    if (bias < 0 || bias > 1) throw BadInput("herman's bias is a probability, from 0 to 1");
  }

  static Declaration declare() {
    return {.name = "herman",
            .rules = {"toss a coin", "copy"},
            .tokens = {"T"},
            .holders = {1, 1},
            .k = UseOfK::none,
            .own_legitimacy = OwnLegitimacy{"exactly one token"},
            .primer =
                "All nodes are meant to move at once. One that equals its predecessor has a token "
                "and tosses a coin, and any other copies. Tokens that meet vanish in pairs."};
  }

  static State legitimate_start(NodeId id) { return {id % 2 == 1}; }
  static LegitimacyTerms legitimacy_terms(const auto& view) { return {evaluate(view).tokens, 0}; }
};

using Herman = Adapter<HermanDefinition>;

}  // namespace gapsim
