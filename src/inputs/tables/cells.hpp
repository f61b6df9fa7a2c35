#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gapsim {

/// One line as a table's reader parts it. Empty if a quote is not closed.
std::vector<std::string> cells_of(std::string_view text, char separator);

}  // namespace gapsim
