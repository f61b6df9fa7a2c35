#pragma once

#include "gapsim/node/rules/rota.hpp"
#include "states/algorithm.hpp"

namespace gapsim {

/// Every node's Surroundings. Copies share their tables.
class SitePlan {
 public:
  explicit SitePlan(const Setting& setting);

  [[nodiscard]] node::Surroundings operator()(NodeId id) const {
    const Tables& own = (*tables_)[id];
    return {own.neighbours, own.zones};
  }

 private:
  struct Tables {
    std::vector<NodeId> neighbours;
    std::vector<std::vector<Port>> ports;      ///< By zone.
    std::vector<std::span<const Port>> zones;  ///< The same again.
  };

  std::shared_ptr<const std::vector<Tables>> tables_;
};

}  // namespace gapsim
