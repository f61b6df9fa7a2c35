#include <cgraph.h>

#include <mutex>

#include "networks/network_builder.hpp"
#include "system/errors.hpp"
#include "system/text.hpp"

namespace gapsim {
namespace {

/// Graphviz tells of errors through a function that has no context.
std::string& graphviz_complaints() {
  static std::string text;
  return text;
}

std::string_view attribute_of(Agnode_t* node, std::string name) {
  const char* value = agget(node, name.data());
  return value != nullptr ? value : "";
}

}  // namespace

void read_dot(const std::string& text, NetworkBuilder& builder) {
  static std::mutex parser;
  const std::scoped_lock lock(parser);
  graphviz_complaints().clear();
  const agusererrf hosts =
      agseterrf([](char* part) { return (graphviz_complaints() += part).empty() ? 1 : 0; });
  agreadline(1);
  const std::unique_ptr<Agraph_t, decltype(&agclose)> graph(agmemread(text.c_str()), agclose);
  agseterrf(hosts);
  if (!graph)
    throw BadInput(graphviz_complaints().empty() ? "it has no graph"
                                                 : printable(trimmed(graphviz_complaints())));
  if (!graphviz_complaints().empty()) builder.note(printable(trimmed(graphviz_complaints())));

  for (Agnode_t* node = agfstnode(graph.get()); node != nullptr; node = agnxtnode(graph.get(), node)) {
    const NodeId id = builder.node(agnameof(node));
    const std::string_view position = attribute_of(node, "pos");
    const std::string_view rest = position.substr(position.find(',') + 1);
    builder.describe(id, "x", position.substr(0, position.find(',')));
    builder.describe(id, "y", rest.substr(0, rest.find_first_of(",!")));
  }
  for (Agnode_t* node = agfstnode(graph.get()); node != nullptr; node = agnxtnode(graph.get(), node)) {
    for (Agedge_t* edge = agfstout(graph.get(), node); edge != nullptr; edge = agnxtout(graph.get(), edge))
      builder.add_edge(builder.node(agnameof(node)), builder.node(agnameof(aghead(edge))),
                       agisdirected(graph.get()) != 0);
  }
}

}  // namespace gapsim
