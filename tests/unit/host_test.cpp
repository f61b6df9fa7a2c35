// A program that links gapsim may use the same libraries, whose settings are global.

#include <igraph.h>

#include "catch.hpp"
#include "networks/networks.hpp"
#include "system/errors.hpp"

namespace gapsim::test {

namespace {

TEST_CASE("reading a network leaves a host's handlers as they were") {
  igraph_error_handler_t* const errors = igraph_set_error_handler(igraph_error_handler_printignore);
  igraph_warning_handler_t* const warnings = igraph_set_warning_handler(igraph_warning_handler_print);
  igraph_attribute_table_t* const attributes = igraph_set_attribute_table(nullptr);

  CHECK(read_network("*Vertices 2\n*Edges\n1 2\n", "a.net", {}, "").site.graph.size() == 2);
  CHECK_THROWS_AS(read_network("*Vertices 2\n*Edges\n1 x\n", "a.net", {}, ""), BadInput);

  CHECK(igraph_set_attribute_table(attributes) == nullptr);
  CHECK(igraph_set_warning_handler(warnings) == igraph_warning_handler_print);
  CHECK(igraph_set_error_handler(errors) == igraph_error_handler_printignore);
}

}  // namespace

}  // namespace gapsim::test
