#pragma once

#include "run/check.hpp"
#include "text/wording.hpp"

namespace gapsim {

/// One of several checks.
struct CheckRow {
  enum class Omission : std::uint8_t { too_large, out_of_time, unsupported };

  CheckSubject subject;
  std::optional<Check> check{};
  Omission omission = Omission::unsupported;  ///< These two say why there is none.
  std::string reason{};
};

/// The table as text, in parts that can be printed as the checks finish.
class CheckTableText {
 public:
  /// The rows need only their subjects, which settle the columns. They must outlive this.
  explicit CheckTableText(std::span<const CheckRow> rows);

  [[nodiscard]] std::string head() const;

  /// It ends with the command that gives its details, or with the reason why there is none.
  [[nodiscard]] std::string line(const CheckRow& row) const;

  /// What the rows covered, and why some are missing.
  [[nodiscard]] std::string foot() const;

 private:
  [[nodiscard]] std::string laid_out(std::vector<std::string> cells, std::string last) const;

  std::span<const CheckRow> rows_;
  ColumnWidths widths_;
};

std::string check_table_latex(std::span<const CheckRow> rows);
std::string check_table_csv(std::span<const CheckRow> rows);
std::string check_table_json(std::span<const CheckRow> rows);

}  // namespace gapsim
