// Graphviz's DOT. Its own parser is not used, since that can be neither stopped nor bounded.
#include <fmt/format.h>

#include "networks/readers.hpp"
#include "networks/scanner.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

class DotReader {
 public:
  DotReader(std::string_view text, NetworkBuilder& builder) : in_(text, "DOT"), builder_(&builder) {}

  void read() {
    takes_keyword("strict");
    directed_ = takes_keyword("digraph");
    if (!directed_ && !takes_keyword("graph")) in_.fail_expecting("graph or digraph");
    if (!in_.sees("{")) identifier();
    block(0);
    in_.takes(";");
    if (takes_keyword("strict") || takes_keyword("graph") || takes_keyword("digraph"))
      in_.fail("a second graph begins; keep one graph in a file");
    if (!in_.at_end()) in_.fail_expecting("nothing after the graph");
  }

 private:
  using Nodes = std::vector<NodeId>;
  using Pairs = std::map<std::string, std::string>;

  /// What `node` and `edge` statements have set, until the end of their block.
  struct Defaults {
    Pairs of_nodes;
    Pairs of_edges;
  };

  bool takes_keyword(std::string_view keyword) {
    return lower_case(in_.next_word()) == keyword && !in_.take(keyword.size()).empty();
  }

  std::string quoted_text() {
    in_.expect("\"");
    std::string text;
    while (true) {
      text += in_.take(in_.rest().find_first_of("\"\\"));
      if (in_.rest().empty()) in_.fail_expecting("a closing quote");
      if (in_.take(1) == "\"") return text;
      const std::string_view escaped = in_.take(in_.rest().starts_with("\r\n") ? 2 : 1);
      if (escaped.ends_with('\n')) continue;
      if (escaped != "\"") text += '\\';
      text += escaped;
    }
  }

  std::string html_text() {
    in_.expect("<");
    const std::string_view rest = in_.rest();
    for (std::size_t open = 1, end = 0; end < rest.size(); ++end) {
      if (rest[end] == '<') ++open;
      if (rest[end] == '>' && --open == 0) return std::string(in_.take(end + 1).substr(0, end));
    }
    in_.fail_expecting("a closing >");
  }

  std::string identifier() {
    if (in_.sees("<")) return html_text();
    if (in_.sees("\"")) {
      std::string text = quoted_text();
      while (in_.takes("+")) text += quoted_text();
      return text;
    }
    std::string word = in_.takes("-") ? "-" : "";
    word += in_.take(in_.next_word().size());
    if (word.empty() || word == "-") in_.fail_expecting("a name");
    // Graphviz would make two nodes of cam-1.
    const std::string_view rest = in_.rest();
    if (rest.starts_with('-') && !rest.starts_with("--") && !rest.starts_with("->"))
      in_.fail(
          fmt::format(R"(syntax error: a name with a hyphen, as after "{}", needs quotes)", printable(word)));
    return word;
  }

  /// Adds those in brackets to these.
  Pairs attributes(Pairs pairs = {}) {
    while (in_.takes("[")) {
      while (!in_.takes("]")) {
        const std::string key = identifier();
        in_.expect("=");
        pairs[key] = identifier();
        if (!in_.takes(",")) in_.takes(";");
      }
    }
    return pairs;
  }

  void set_attributes(NodeId id, const Pairs& pairs) {
    for (const auto& [key, value] : pairs) {
      if (key != "pos") builder_->set_attribute(id, key, value);
    }
  }

  void place(NodeId id, std::string_view position) {
    for (const std::string_view axis : {"x", "y", "z"}) {
      const std::size_t end = std::min(position.find_first_of(",!"), position.size());
      builder_->describe(id, axis, position.substr(0, end));
      position.remove_prefix(std::min(end + 1, position.size()));
    }
  }

  Nodes block(int depth) {
    constexpr int deepest = 100;
    if (depth > deepest)
      in_.fail(fmt::format("subgraphs are nested over {} deep, which is the limit", deepest));
    in_.expect("{");
    const Defaults outer = defaults_;
    Nodes inside;
    while (!in_.takes("}")) {
      statement(inside, depth);
      in_.takes(";");
    }
    defaults_ = outer;
    drop_repeats(inside);
    return inside;
  }

  /// A name stands for all that has been put in a subgraph of that name so far.
  Nodes subgraph(int depth) {
    if (in_.sees("{")) return block(depth + 1);
    Nodes& members = subgraphs_[identifier()];
    const Nodes added = block(depth + 1);
    members.insert(members.end(), added.begin(), added.end());
    drop_repeats(members);
    return members;
  }

  /// A subgraph or a list of nodes. Nothing if it turns out to be an attribute of the graph.
  Nodes end_of_edge(int depth) {
    if (takes_keyword("subgraph") || in_.sees("{")) return subgraph(depth);
    Nodes nodes;
    do {
      const std::string name = identifier();
      if (in_.takes("=")) {
        identifier();
        return nodes;
      }
      const bool is_new = !builder_->find(name);
      nodes.push_back(builder_->node(name));
      if (is_new) set_attributes(nodes.back(), defaults_.of_nodes);
      while (in_.takes(":")) identifier();  // A port.
    } while (in_.takes(","));
    return nodes;
  }

  void statement(Nodes& inside, int depth) {
    Pairs of_graph;
    for (const auto& [keyword, pairs] :
         {std::pair{"graph", &of_graph}, {"node", &defaults_.of_nodes}, {"edge", &defaults_.of_edges}}) {
      if (!takes_keyword(keyword)) continue;
      if (!in_.sees("[")) in_.fail_expecting("[");
      *pairs = attributes(*pairs);
      return;
    }
    std::vector<Edge> joined;
    Nodes last = end_of_edge(depth);
    inside.insert(inside.end(), last.begin(), last.end());
    const bool is_edge = in_.sees("--") || in_.sees("->");
    while (in_.sees("--") || in_.sees("->")) {
      in_.expect(directed_ ? "->" : "--");
      Nodes next = end_of_edge(depth);
      join(last, next, joined);
      inside.insert(inside.end(), next.begin(), next.end());
      last = std::move(next);
    }
    Pairs pairs = attributes(is_edge ? defaults_.of_edges : Pairs());
    for (const auto& [tail, head] : joined) builder_->weigh(tail, head, parse_number(pairs["weight"]));
    if (is_edge) return;
    for (const NodeId id : last) {
      set_attributes(id, pairs);
      if (pairs.contains("pos")) place(id, pairs["pos"]);
    }
  }

  void join(const Nodes& tails, const Nodes& heads, std::vector<Edge>& joined) {
    builder_->expect_edges(static_cast<double>(tails.size()) * static_cast<double>(heads.size()));
    for (const NodeId tail : tails) {
      for (const NodeId head : heads) {
        builder_->add_edge(tail, head, directed_);
        joined.emplace_back(tail, head);
      }
    }
  }

  static void drop_repeats(Nodes& nodes) {
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  }

  Scanner in_;
  NetworkBuilder* builder_;
  Defaults defaults_;
  bool directed_ = false;
  std::map<std::string, Nodes> subgraphs_;
};

}  // namespace

void read_dot(std::string_view text, NetworkBuilder& builder) {
  builder.say("DOT");
  DotReader(text, builder).read();
}

}  // namespace gapsim
