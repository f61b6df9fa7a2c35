#pragma once

#include <fmt/format.h>

#include <string>

#include "system/errors.hpp"
#include "system/lines.hpp"
#include "system/text.hpp"

namespace gapsim {

/// Gives what `read` gives. A refusal gets the file's name, and stays short however long the file's lines are.
template <class Read>
auto reading_file(const std::string& name, const Read& read) try {
  return read();
} catch (const BadInput& error) {
  constexpr std::size_t longest_line = 700;
  std::string cause;
  for (Lines lines(error.what()); lines.next();)
    cause += (cause.empty() ? "" : "\n") + cut_short(lines.line(), longest_line);
  throw BadInput(fmt::format("{}: {}{}", name, cause, encoding_advice(cause)));
}

}  // namespace gapsim
