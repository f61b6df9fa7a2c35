#pragma once

#include "run/check.hpp"

namespace gapsim {

/// One of several checks.
struct CheckRow {
  CheckSubject subject;
  std::optional<Check> check;
  std::string too_large;  ///< Why there is none.
};

/// Each has a row for each check. The text also has the command that gives its details.
std::string check_table_text(std::span<const CheckRow> rows);
std::string check_table_latex(std::span<const CheckRow> rows);
std::string check_table_json(std::span<const CheckRow> rows);

}  // namespace gapsim
