// A reader for each format of network file. Each throws BadInput, with the line where it knows it.
#pragma once

#include <pugixml.hpp>

#include "networks/network_builder.hpp"
#include "system/errors.hpp"
#include "tables/table.hpp"

namespace gapsim {

void read_graphml(pugi::xml_node root, NetworkBuilder& builder);
void read_kml(pugi::xml_node root, NetworkBuilder& builder);
void read_gpx(pugi::xml_node root, NetworkBuilder& builder);

/// GeoJSON, or the node-link form of NetworkX and D3.
void read_json_network(std::string_view text, NetworkBuilder& builder);

void read_dot(std::string_view text, NetworkBuilder& builder);
void read_gml(std::string_view text, NetworkBuilder& builder);
void read_pajek(std::string_view text, NetworkBuilder& builder);

void read_matrix_market(std::string_view text, NetworkBuilder& builder);
void read_dimacs(std::string_view text, NetworkBuilder& builder);

/// An edge list whose nodes are tuples, or whose edges have attributes in braces.
bool is_networkx_row(std::string_view line);
void read_networkx_edges(std::string_view text, NetworkBuilder& builder);

/// False, with nothing read, if the table is no adjacency matrix.
bool read_matrix(const Table& table, NetworkBuilder& builder);
/// A table with an edge in each row, or else a matrix.
void read_edge_table(std::string_view text, NetworkBuilder& builder);
/// Whether the header gave the unit of x and y.
bool read_position_table(std::string_view text, NetworkBuilder& builder);

int edge_score(std::span<const std::string> names);
int position_score(std::span<const std::string> names);
/// The first of these words that heads a column.
std::optional<std::size_t> column_named(std::span<const std::string> names,
                                        std::initializer_list<std::string_view> words);

/// What a file says of its own size.
struct DeclaredSize {
  std::optional<double> nodes;
  std::optional<double> edges;
};

/// Refuses a file that does not have what it declares. Edges may be counted one way and listed both ways.
void check_size(const DeclaredSize& declared, NodeId nodes, std::size_t listed_edges);

/// Gives what `read` gives, and a refusal the line.
template <class Read>
auto at_line(std::size_t line, const Read& read) try {
  return read();
} catch (const BadInput& error) {
  throw BadInput("line " + std::to_string(line) + ": " + error.what());
}

struct EdgeColumns {
  std::size_t from = 0;
  std::size_t to = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> cost;  ///< A weight under another heading, where 0 is an edge like any other.
  bool weight_is_chance = false;    ///< Such as a delivery rate, where 0 is never an edge.
  bool is_headed = false;           ///< Otherwise the table's header, if it has one, is an edge.
  std::size_t first_row = 0;
};

/// Throws BadInput where the table could mean two things. `is_konect` says that it has that collection's
/// columns.
EdgeColumns edge_columns(const Table& table, bool is_konect);

}  // namespace gapsim
