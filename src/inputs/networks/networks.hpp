// Networks from files and from generators.
#pragma once

#include <string_view>

#include "random/random.hpp"
#include "tables/columns.hpp"
#include "topology/site.hpp"

namespace gapsim {

constexpr NodeId most_nodes = 10'000'000;
constexpr std::uint64_t most_edges = 10'000'000;
constexpr Port most_neighbours = 10'000;

struct ReadNetwork {
  Site site;
  std::vector<std::string> read;   ///< What gave what.
  std::vector<std::string> notes;  ///< What was dropped or assumed.
};

inline constexpr std::array<std::string_view, 11> network_roles{
    "name", "x", "y", "z", "lon", "lat", "source", "target", "weight", "loss", "delivery"};

/// What the user says of a file.
struct NetworkOptions {
  std::optional<double> range;
  std::map<std::string, ColumnChoice> columns;  ///< By role.
  bool is_of_places =
      false;  ///< It lists places to be watched, so its site has names and positions, and no graph.
};

// All of these throw BadInput for a network that is not connected, or is past a limit.

/// Edges in any format; with a range, positions. Advice puts `key_prefix` before the keys that it would set.
ReadNetwork read_network(std::string text, const std::string& file, const NetworkOptions& options,
                         std::string_view key_prefix);

ReadNetwork network_of_edges(NodeId nodes, std::span<const Edge> edges);

/// Weights or losses, each from one node to another. Each way along an edge takes the first value that is
/// listed for it, or else that of the other way. A weight is otherwise 1.
using ListedValues = std::vector<std::pair<Edge, double>>;
void set_weights(Site& site, const ListedValues& listed);
void set_losses(Site& site, const ListedValues& listed);

/// The first node whose name is a number, but not its own.
std::optional<NodeId> node_named_by_another_number(const Site& site);

/// If the names are exactly 0 to n - 1, makes them the nodes' numbers.
void number_by_names(Site& site);

/// Numbers the nodes at random. All else stays with its node.
void shuffle_numbers(Site& site, Seed seed);

Site ring_site(NodeId nodes);
Site line_site(NodeId nodes);
Site star_site(NodeId nodes);
Site complete_site(NodeId nodes);
Site tree_site(NodeId nodes);
Site grid_site(NodeId rows, NodeId columns);
Site random_site(NodeId nodes, double mean_degree, Seed seed);

/// Nodes at random in a square, with those joined that are at most 1 apart.
Site geometric_site(NodeId nodes, double mean_degree, Seed seed);

/// Whether the text shows itself to be a network, which may still be one that is refused.
bool is_network(std::string_view text);
/// Whether a table that does not show what it is might be one.
bool could_be_network(std::string_view text);

/// Larger networks are not drawn.
constexpr NodeId most_nodes_drawn = 5'000;

/// The site's own positions, or else a layout.
std::vector<Point> positions_to_draw(const Site& site);

}  // namespace gapsim
