#pragma once

#include <optional>
#include <string_view>

namespace gapsim {

/// The value of arithmetic in n, such as `2n-1` or `(n+1)//2`. Nothing if the text is no such thing, or has no
/// n.
std::optional<double> value_in_n(std::string_view text, double n);

}  // namespace gapsim
