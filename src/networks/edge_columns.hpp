// Which columns of a table are an edge's ends, and whether its first row is a header.
#pragma once

#include "inputs/table.hpp"

namespace gapsim {

struct EdgeColumns {
  std::size_t from = 0;
  std::size_t to = 1;
  std::optional<std::size_t> weight;
  bool weight_is_chance = false;  ///< Such as a delivery rate, where 0 is never an edge.
  bool is_headed = false;         ///< Otherwise the table's header, if it has one, is an edge.
  std::size_t first_row = 0;
};

/// Throws BadInput where the table could mean two things. `is_konect` says that it has that collection's
/// columns.
EdgeColumns edge_columns(const Table& table, bool is_konect);

}  // namespace gapsim
