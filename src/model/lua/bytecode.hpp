#pragma once

#include <string_view>

namespace gapsim {

/// Whether any function of a chunk has an instruction that assigns to an outer local. The chunk has been dumped
/// without its debug information.
bool may_assign_outer_local(std::string_view bytecode);

}  // namespace gapsim
