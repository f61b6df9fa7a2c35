#include <fmt/format.h>

#include <set>

#include "networks/readers.hpp"
#include "system/interrupt.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

class GraphmlReader {
 public:
  GraphmlReader(pugi::xml_node root, NetworkBuilder& builder) : builder_(&builder) {
    for (const pugi::xml_node key : root.children("key")) {
      const char* id = key.attribute("id").value();
      const std::string name = key.attribute("attr.name").as_string(id);
      const std::string_view scope = key.attribute("for").as_string("all");
      if (is_one_of(scope, {"node", "all"})) keys_[id] = name;
      if (lower_case(name) == "weight" && is_one_of(scope, {"edge", "all"})) weight_keys_.emplace_back(id);
      if (is_one_of(scope, {"edge", "all"})) builder.see_edge_key(name);
      if (key.child("default").empty()) continue;
      if (scope != "node") defaults_of_edges_[id] = key.child_value("default");
      if (is_one_of(scope, {"node", "all"})) defaults_[id] = key.child_value("default");
    }
    for (const pugi::xpath_node& end : root.select_nodes(".//edge/@source | .//edge/@target"))
      ends_.insert(end.attribute().value());
  }

  void read(pugi::xml_node root) {
    for (const pugi::xpath_node& found : root.select_nodes(".//graph/*")) {
      throw_if_interrupted();
      const std::string_view kind = found.node().name();
      if (kind == "node") read_node(found.node());
      if (kind == "edge") read_edge(found.node());
      if (kind == "hyperedge") throw BadInput("it has a hyperedge, and an edge here joins two nodes");
    }
    if (!ends_.empty())
      throw BadInput(fmt::format(R"(an edge ends at "{}", which is not a node)", printable(*ends_.begin())));
  }

 private:
  void read_node(pugi::xml_node node) {
    // An editor's group is a box round other nodes.
    if (ends_.erase(node.attribute("id").value()) == 0 && !node.child("graph").empty()) return;
    const std::string_view identifier = node.attribute("id").value();
    if (!declared_.insert(identifier).second)
      throw BadInput(fmt::format(R"(there is a node "{}" already)", printable(identifier)));
    const NodeId id = builder_->node(identifier);
    for (const auto& [key, value] : defaults_) {
      if (node.find_child_by_attribute("data", "key", key.c_str()).empty())
        builder_->describe(id, keys_[key], value);
    }
    for (const pugi::xml_node data : node.children("data")) {
      builder_->describe(id, keys_[data.attribute("key").value()], data.text().get());
      // yEd keeps a node's label and its box in elements of its own, with y going down.
      const pugi::xml_node box = data.first_child().child("y:Geometry");
      if (box.empty()) continue;
      const auto middle = [&](const char* corner, const char* size) {
        return parse_number(box.attribute(corner).value()).value_or(0) +
               parse_number(box.attribute(size).value()).value_or(0) / 2;
      };
      builder_->describe(id, "x", fmt::to_string(middle("x", "width")));
      builder_->describe(id, "y", fmt::to_string(-middle("y", "height")));
      builder_->describe(id, "label", data.first_child().child("y:NodeLabel").text().get());
    }
  }

  void read_edge(pugi::xml_node edge) {
    const NodeId from = builder_->node(edge.attribute("source").value());
    const NodeId to = builder_->node(edge.attribute("target").value());
    for (const std::string& key : weight_keys_) {
      const pugi::xml_node data = edge.find_child_by_attribute("data", "key", key.c_str());
      builder_->weigh(from, to, std::string(data.empty() ? defaults_of_edges_[key] : data.text().get()));
    }
    builder_->add_edge(
        from, to,
        edge.attribute("directed")
            .as_bool(edge.parent().attribute("edgedefault").value() == std::string_view("directed")));
  }

  NetworkBuilder* builder_;
  std::map<std::string, std::string> keys_;
  std::map<std::string, std::string> defaults_;
  std::map<std::string, std::string> defaults_of_edges_;
  std::vector<std::string> weight_keys_;
  std::set<std::string_view> declared_;
  std::set<std::string_view> ends_;  ///< Those that no node has yet been seen for.
};

}  // namespace

void read_graphml(pugi::xml_node root, NetworkBuilder& builder) {
  builder.say("GraphML");
  if (const std::size_t colon = std::string_view(root.name()).find(':'); colon != std::string_view::npos) {
    const std::string prefix(root.name(), colon + 1);
    for (const pugi::xpath_node& found : root.select_nodes(".//*")) {
      const std::string name = found.node().name();
      if (name.starts_with(prefix)) found.node().set_name(name.substr(prefix.size()).c_str());
    }
  }
  if (const std::size_t graphs = root.select_nodes("graph").size(); graphs != 1)
    throw BadInput(fmt::format("it has {}; expected one", counted(graphs, "graph")));
  GraphmlReader(root, builder).read(root);
}

}  // namespace gapsim
