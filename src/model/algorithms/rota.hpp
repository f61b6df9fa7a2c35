#pragma once

#include <cmath>

#include "algorithms/adapter.hpp"
#include "algorithms/site_plan.hpp"
#include "system/errors.hpp"

namespace gapsim {

class RotaDefinition : public node::Rota<SitePlan> {
 public:
  static constexpr Reads reads = Reads::neighbours;
  static constexpr bool is_wide = true;
  static Parameters defaults() { return {{"watchers", 2}}; }

  explicit RotaDefinition(const Setting& setting)
      : Rota(setting.topology.size(), watchers_in(setting), SitePlan(setting)) {}

  [[nodiscard]] Declaration declare() const {
    return {.name = "rota",
            .rules = {"claim", "call again", "call"},
            .tokens = {"T"},
            .holders = {watchers(), std::numeric_limits<NodeId>::max()},
            .k = UseOfK::none,
            .periods = {.timeout = 10, .hold = 20},
            .own_legitimacy = OwnLegitimacy{"any configuration"},
            .primer =
                "In each zone, the nodes of the highest ranks are on duty and hold the token. After its hold, "
                "such a node calls the sleeping neighbour with the fullest battery, which claims a rank "
                "above all that it knows.",
            .reads_zones = true,
            .battery_variable = 2,
            .may_rest = true,
            .wakes_quietly = true,
            .restart_clears_caches = true};
  }

  static LegitimacyTerms legitimacy_terms(const auto& /*view*/) { return {}; }
  static constexpr LegitimacyTerms legitimate_total{};

 private:
  static NodeId watchers_in(const Setting& setting) {
    constexpr double most_watchers = 10'000;
    const double watchers = setting.parameters.at("watchers");
    if (watchers < 1 || watchers > most_watchers || watchers != std::floor(watchers))
      throw BadInput("rota takes parameters.watchers as a whole number from 1 to 10,000");
    return static_cast<NodeId>(watchers);
  }
};

using Rota = Adapter<RotaDefinition>;

}  // namespace gapsim
