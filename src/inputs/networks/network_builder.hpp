// What the readers of network files share.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "networks/coordinates.hpp"
#include "networks/networks.hpp"

namespace gapsim {

/// Gathers what a file says of nodes and edges, and makes a Site of it.
class NetworkBuilder {
 public:
  /// The node with this identifier, which is the next in number if it is new.
  NodeId node(std::string_view identifier);
  /// The same for a file that declares each node once.
  NodeId new_node(std::string_view identifier);
  [[nodiscard]] std::optional<NodeId> find(std::string_view identifier) const;
  [[nodiscard]] const std::string& identifier(NodeId id) const { return identifiers_[id]; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(identifiers_.size()); }

  /// Takes a label or a coordinate under any of its usual keys, and the rest as attributes.
  void describe(NodeId id, std::string_view key, std::string_view value);
  void set_attribute(NodeId id, std::string_view key, std::string_view value);
  /// In metres, or in degrees.
  void place(NodeId id, Axis axis, double value);

  void add_edge(NodeId from, NodeId to, bool directed = false);
  void weigh(NodeId from, NodeId to, double weight) { weights_.push_back({{from, to}, weight}); }
  /// As a file writes it. Empty text is no weight, and any other must be a number.
  std::optional<double> weigh(NodeId from, NodeId to, std::string_view weight);
  void set_loss(NodeId from, NodeId to, double loss) { losses_.push_back({{from, to}, loss}); }
  /// Of an edge's attribute. Only a table gives losses, so this warns of one that looks like a loss.
  void see_edge_key(std::string_view key);
  /// Refuses now what that many more edges would be refused for.
  void expect_edges(double more) const;
  /// An edge of weight 0. It is none if the file lists every pair of nodes.
  void add_weightless_pair(NodeId from, NodeId to);
  [[nodiscard]] bool has_edges() const { return !edges_.empty() || !weightless_.empty(); }

  void say(std::string read) { result_.read.push_back(std::move(read)); }
  void note(std::string note) { result_.notes.push_back(std::move(note)); }

  /// With a range, the edges come from the positions. `advice` follows a complaint that nodes are cut off.
  ReadNetwork finish(std::optional<double> range, std::string_view advice = "");
  ReadNetwork finish_without_edges();

  /// Empty unless every node has a position.
  [[nodiscard]] std::vector<Place> places() const;
  [[nodiscard]] bool has_degrees() const { return all_have(longitude) && all_have(latitude); }
  /// Whether x and y lie as close together, and as far from 0, as a site's longitudes and latitudes would.
  [[nodiscard]] bool plan_looks_like_degrees() const;

 private:
  struct Description {
    std::string label;
    std::array<std::optional<double>, axis_count> coordinates;
  };

  Description& description(NodeId id);
  [[nodiscard]] bool all_have(Axis axis) const;
  [[nodiscard]] bool is_on_plan() const;
  void refuse_twin_identifiers() const;
  void finish_nodes();
  void name_nodes();
  void place_nodes();
  void settle_weightless_pairs();
  void note_own_ranges();

  std::vector<std::string> identifiers_;
  std::vector<Description> descriptions_;  ///< Up to the last node that has one.
  std::unordered_map<std::string, NodeId> numbers_;
  std::vector<Edge> edges_;
  std::vector<Edge> weightless_;
  ListedValues weights_;
  ListedValues losses_;
  std::unordered_set<std::string> edge_keys_;
  bool directed_ = false;
  ReadNetwork result_;
};

/// Gives the site these edges, without loops and repeats.
void connect(ReadNetwork& network, NodeId nodes, std::vector<Edge> edges, bool directed = false);
void check_node_count(double nodes);
void check_edge_count(double edges);

std::vector<Edge> edges_within(std::span<const Place> places, double range);

/// The search for that range takes time with the square of the nodes.
constexpr NodeId most_nodes_to_find_range = 10'000;
/// The least that joins all places, rounded up.
double joining_range(std::span<const Place> places);

}  // namespace gapsim
