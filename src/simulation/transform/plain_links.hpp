#pragma once

#include "links/links.hpp"
#include "transform/nodes.hpp"

namespace gapsim {

/// Links that are always up to date, since the engine takes each of their events.
class PlainLinks : public Links {
 public:
  PlainLinks(Environment& environment, Nodes& nodes)
      : topology_(&environment.scenario().topology()), nodes_(&nodes), links_(topology_->port_count()) {
    topology_->for_each_link(
        [&](LinkId id) { links_[id] = Link(environment, id, nodes[topology_->sender(id)].state()); });
  }

  Link& operator[](LinkId id) final { return links_[id]; }
  Time next_tick(LinkId id) override { return (*nodes_)[topology_->sender(id)].next_tick(); }

 private:
  const Topology* topology_;
  Nodes* nodes_;
  LargeArray<Link> links_;
};

}  // namespace gapsim
