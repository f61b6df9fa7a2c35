#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "text/wording.hpp"
#include "topology/distances.hpp"
#include "words/input_words.hpp"

namespace gapsim {

Json network_json(const ReadNetwork& network) {
  const Site& site = network.site;
  const auto [at_least, at_most] = diameter_of(site.graph);
  return {{"nodes", site.graph.size()},
          {"edges", site.graph.port_count() / 2},
          {"diameter", at_least == at_most ? Json(at_least) : Json()},
          {"max_degree", site.graph.max_degree()},
          {"has_positions", !site.positions.empty()},
          {"names", site.names},
          {"tour", site.tour},
          {"read", network.read},
          {"assumed", network.notes}};
}

std::string network_text(const ReadNetwork& network, const std::string& name) {
  constexpr std::size_t most_listed = 16;
  const Site& site = network.site;
  const Topology& graph = site.graph;
  std::string text = fmt::format("{}: a network\n", printable(name));
  std::vector<std::string> read = network.read;
  if (const std::vector<std::string> names = site.attribute_names(); !names.empty())
    read.push_back("attributes of the nodes, for zones, devices and scripts: " +
                   printable(listed(names, most_listed)));
  text += labelled("read", read) + labelled("assumed", network.notes);
  const std::span stops = std::span(site.tour).first(std::min(most_listed, site.tour.size()));
  const std::vector<std::string> names = mapped(stops, [&](NodeId id) { return site.name_of(id); });
  Port fewest = graph.degree(0);
  for (NodeId id = 0; id < graph.size(); ++id) fewest = std::min(fewest, graph.degree(id));
  const auto [at_least, at_most] = diameter_of(graph);
  return text + fmt::format(
                    "\n{} and {}. Each node has {}.\nThe diameter, the most hops between two nodes, is {}.\nA "
                    "ring algorithm takes a tour of {}: {}{}.\n",
                    counted(graph.size(), "node"), counted(graph.port_count() / 2, "edge"),
                    counted(fewest, graph.max_degree(), "neighbour"),
                    at_least == at_most ? grouped(at_least)
                                        : fmt::format("between {} and {}", grouped(at_least), grouped(at_most)),
                    counted(site.tour.size(), "stop"), fmt::join(names, ", "),
                    site.tour.size() > most_listed ? " and so on" : "");
}

}  // namespace gapsim
