#include "words/trace_table.hpp"

#include <fmt/format.h>

#include "states/states.hpp"
#include "system/interrupt.hpp"
#include "text/wording.hpp"

namespace gapsim {

std::string name_variables(const Declaration& declared) {
  const bool is_plain =
      std::ranges::all_of(declared.variables, &Variable::is_number) && !declared.has_counters();
  return is_plain ? "" : fmt::format("Each state is written as the values of {}.\n", variable_names(declared));
}

TraceTable::TraceTable(Execution execution, const Picker& pick, std::uint64_t rows, bool stop_when_legitimate)
    : algorithm_(&execution.algorithm()) {
  const bool began_legitimate = execution.legitimate();
  for (add_row(execution);; add_row(execution)) {
    throw_if_interrupted();
    if (!began_legitimate && ending_.empty() && execution.legitimate()) {
      ending_ = fmt::format("Legitimate after {}, {} and {}.\n", counted(execution.steps(), "step"),
                            counted(execution.moves(), "move"), counted(execution.rounds(), "round"));
    }
    if (legitimate_.size() == rows || execution.enabled().empty() ||
        (stop_when_legitimate && execution.legitimate()))
      break;
    Step step = pick(execution);
    execution.take(step);
    std::ranges::sort(step, {}, &Activation::node);
    steps_.back() = format_step(step);
  }
  if (execution.enabled().empty()) ending_ += "No node can move.\n";
}

TraceTable::TraceTable(const Algorithm& algorithm, const Witness& witness)
    : TraceTable({algorithm, witness.start}, schedule_picker(Daemon::distributed, witness.schedule),
                 witness.schedule.size() + 1, false) {}

void TraceTable::add_row(const Execution& execution) {
  states_.insert(states_.end(), execution.states().begin(), execution.states().end());
  legitimate_.push_back(execution.legitimate());
  steps_.emplace_back();
}

/// In LaTeX an enabled node is underlined, as in the paper. Tokens are named by letters and digits.
std::vector<std::string> TraceTable::cells(std::size_t row, Format format) const {
  throw_if_interrupted();
  const NodeId nodes = algorithm_->n();
  const auto first = states_.begin() + static_cast<std::ptrdiff_t>(row * nodes);
  const Configuration states(first, first + nodes);
  std::vector<std::string> cells{std::to_string(row + 1)};
  int privileges = 0;
  for (NodeId id = 0; id < nodes; ++id) {
    const auto [enabled, tokens] = algorithm_->evaluate(TrueView(algorithm_->topology(), states, id));
    std::string& cell = cells.emplace_back(format_state(*algorithm_, states[id]));
    if (format == Format::latex) cell = latex_text(cell);
    if (format == Format::latex && enabled != 0) cell = fmt::format("\\underline{{{}}}", cell);
    cell += format_tokens(*algorithm_, tokens);
    for (const Rule rule : rules_in(enabled)) cell += fmt::format("/{}", rule);
    privileges += std::popcount(enabled);
  }
  if (format == Format::text)
    cells.insert(cells.end(), {std::to_string(privileges), legitimate_[row] ? "yes" : "no", steps_[row]});
  return cells;
}

void TraceTable::write_text(const Write& write) const {
  std::vector<std::string> heads{"step"};
  for (NodeId id = 0; id < algorithm_->n(); ++id) heads.push_back(fmt::format("P{}", id));
  heads.insert(heads.end(), {"privileges", "legitimate", "moves"});
  ColumnWidths widths;
  if (algorithm_->on_tour() || (algorithm_->site() != nullptr && !algorithm_->site()->names.empty())) {
    std::vector<std::string> nodes;
    for (NodeId id = 0; id < algorithm_->n(); ++id)
      nodes.push_back(fmt::format("P{} is {}", id, algorithm_->name_of(algorithm_->real_node(id))));
    write(fmt::format("{}: {}.\n", algorithm_->on_tour() ? "The stops of the tour" : "The nodes",
                      fmt::join(nodes, ", ")));
  }
  widths.fit(heads);
  for (std::size_t row = 0; row < rows(); ++row) widths.fit(cells(row, Format::text));
  write(widths.line(heads));
  for (std::size_t row = 0; row < rows(); ++row) write(widths.line(cells(row, Format::text)));
  write(ending_ + name_variables(algorithm_->declared()));
}

void TraceTable::write(Format format, const Write& write) const {
  if (format == Format::text) return write_text(write);
  const bool latex = format == Format::latex;
  const NodeId nodes = algorithm_->n();
  write(latex ? fmt::format("\\begin{{tabular}}{{r|{}}}\nStep", std::string(nodes, 'l')) : "step");
  for (NodeId id = 0; id < nodes; ++id)
    write(latex ? fmt::format(" & $P_{{{}}}$", id) : fmt::format(",P{}", id));
  write(latex ? " \\\\ \\hline\n" : "\n");
  for (std::size_t row = 0; row < rows(); ++row)
    write(fmt::format("{}{}\n", fmt::join(cells(row, format), latex ? " & " : ","), latex ? " \\\\" : ""));
  if (latex) write("\\end{tabular}\n");
}

std::string TraceTable::text() const {
  std::string text;
  write_text([&](std::string_view line) { text += line; });
  return text;
}

}  // namespace gapsim
