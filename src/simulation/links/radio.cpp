#include "links/radio.hpp"

namespace gapsim {
namespace {

/// The algorithm's links in so many groups.
std::vector<std::vector<LinkId>> grouped_hops(const Algorithm& algorithm, std::size_t groups,
                                              const auto& group_of) {
  std::vector<std::vector<LinkId>> hops(groups);
  algorithm.topology().for_each_link([&](LinkId hop) { hops[group_of(hop)].push_back(hop); });
  return hops;
}

std::vector<std::vector<LinkId>> hops_by_sender(const Algorithm& algorithm) {
  return grouped_hops(algorithm, algorithm.real_nodes(),
                      [&](LinkId hop) { return algorithm.real_ends(hop).first; });
}

std::vector<std::vector<LinkId>> hops_by_path(const Algorithm& algorithm) {
  const Topology& graph = algorithm.real_graph();
  return grouped_hops(algorithm, graph.port_count(), [&](LinkId hop) {
    const auto [from, to] = algorithm.real_ends(hop);
    return algorithm.on_tour() ? graph.link_between(from, to).value() : hop;
  });
}

}  // namespace

Radio::Radio(Environment& environment, Links& links)
    : topology_(environment.scenario().topology()),
      links_(&links),
      hops_from_(hops_by_sender(*environment.scenario().algorithm)),
      hops_along_(hops_by_path(*environment.scenario().algorithm)),
      channel_(environment, path_laws(environment.scenario())),
      ended_frames_(topology_.port_count()),
      frames_due_(topology_.size(), never) {}

std::vector<Channel::PathLaw> Radio::path_laws(const TimedScenario& scenario) const {
  std::vector<Channel::PathLaw> laws;
  for (LinkId path = 0; path < hops_along_.size(); ++path) {
    const std::span<const LinkId> hops = hops_along(path);
    // On a ring whose links go one way, the way back is out when the way there is.
    const std::span over_edge =
        hops.empty() ? hops_along(scenario.algorithm->real_graph().reverse(path)) : hops;
    laws.push_back({.law = hops.empty() ? &scenario.links : &scenario.law_of(hops.front()),
                    .outages_of = over_edge.empty() ? Outages::off_tour : over_edge.front()});
  }
  return laws;
}

void Radio::follow_silence(NodeId node) {
  const auto is_silenced = [&](LinkId hop) { return (*links_)[hop].is_silenced(); };
  channel_.set_silent(node, std::ranges::any_of(hops_from(node), is_silenced));
}

void Radio::skip_frame(NodeId node, Time now) {
  for (const LinkId hop : hops_from(node)) links_->at(hop, now).skip_frame();
}

const Link& Radio::end_frame(LinkId hop, Message::Fate fate, Time now) {
  Link& link = links_->at(hop, now);
  link.end_frame(fate);
  ended_frames_[topology_.reverse(hop)] = link.message();
  return link;
}

void Radio::mark_states(const StateTable::Mark& mark) const {
  for (const Message& message : ended_frames_) mark(message.state);
}

}  // namespace gapsim
