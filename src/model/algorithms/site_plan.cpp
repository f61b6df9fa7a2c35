#include "algorithms/site_plan.hpp"

namespace gapsim {

SitePlan::SitePlan(const Setting& setting) {
  const Topology& topology = setting.topology;
  const std::shared_ptr<const Zones> zones = setting.zones_or_whole();
  std::vector<Tables> tables(topology.size());
  for (NodeId id = 0; id < topology.size(); ++id) {
    Tables& own = tables[id];
    topology.for_each_port(id, [&](Port port) { own.neighbours.push_back(topology.neighbour(id, port)); });
    for (const ZoneId zone : zones->of(id)) {
      std::vector<Port>& ports = own.ports.emplace_back();
      topology.for_each_port(id, [&](Port port) {
        if (zones->sees(own.neighbours[port], zone)) ports.push_back(port);
      });
    }
    own.zones.assign(own.ports.begin(), own.ports.end());
  }
  tables_ = std::make_shared<const std::vector<Tables>>(std::move(tables));
}

}  // namespace gapsim
