#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sweep/analysis.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

std::string number_cell(std::optional<double> number) { return number ? fmt::format("{}", *number) : ""; }

std::string json_cell(const Json& value) {
  if (value.is_string()) return csv_cell(value.get<std::string>());
  if (value.is_number_float()) return number_cell(value.get<double>());
  return value.is_null() ? "" : compact(value);
}

std::string key_cells(const Plan& plan) {
  std::string text;
  for (const auto& [axis, place] : plan.settings(0)) text += csv_cell(axis->key) + ",";
  return text;
}

std::string value_cells(const Plan& plan, std::size_t cell) {
  std::string text;
  for (const auto& [axis, place] : plan.settings(cell)) {
    const std::optional<double> number = axis->number(place);
    text += (number ? number_cell(number) : csv_cell(axis->labels[place])) + ",";
  }
  return text;
}

/// The summary's scalars. Cells may differ in which they have, so each is asked.
std::vector<std::string> scalar_keys(const Store& store) {
  std::vector<std::string> keys;
  std::set<std::string> left_out{"seed", "worst_gap"};
  for (const auto& [axis, place] : store.plan().settings(0)) left_out.insert(axis->key);
  for (std::size_t cell = 0; cell < store.plan().cells.size(); ++cell) {
    const std::vector<Row> rows = store.rows(cell).rows;
    const auto row = std::ranges::find_if(rows, &Row::ok);
    if (row == rows.end()) continue;
    const Json summary = parse_summary(row->text);
    for (const auto& [key, value] : summary.items()) {
      // A list is null where there are no tokens, and must not pass for a scalar there.
      if (value.is_structured()) left_out.insert(key);
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  std::erase_if(keys, [&](const std::string& key) { return left_out.contains(key); });
  return keys;
}

/// The status, the scalars and the reason.
std::string result_cells(const Row* row, const std::vector<std::string>& keys) {
  const std::string blanks(keys.size() + 1, ',');
  if (row == nullptr) return "missing" + blanks;
  if (!row->ok) return "failed" + blanks + csv_cell(row->text);
  Json summary = parse_summary(row->text);
  std::string text = "ok,";
  for (const std::string& key : keys) text += json_cell(summary[key]) + ",";
  return text;
}

void write_runs(const Store& store, OutputFile& file) {
  const Plan& plan = store.plan();
  const std::vector<std::string> keys = scalar_keys(store);
  std::string header = key_cells(plan) + "replication,seed,status,";
  for (const std::string& key : keys) header += key + ",";
  file.write(header + "reason\n");
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    throw_if_interrupted();
    const std::string values = value_cells(plan, cell);
    const auto [replications, rows] = store.rows(cell);
    auto row = rows.begin();
    for (std::uint64_t replication = 0; replication < replications; ++replication) {
      const bool there = row != rows.end() && plan.replication_of(row->run) == replication;
      file.write(fmt::format("{}{},{},{}\n", values, replication, plan.seed + replication,
                             result_cells(there ? &*row++ : nullptr, keys)));
    }
  }
}

std::string target_heads(const Plan& plan) {
  if (!plan.targets) return "";
  std::string text = ",target_metric,target";
  for (std::size_t place = 0; plan.targets->are_several() && place < plan.targets->list.size(); ++place)
    text += fmt::format(",target_{}", place + 1);
  return text;
}

std::string target_cells(const Plan& plan, const Analysis::CellResult& result) {
  if (!plan.targets) return "";
  std::string text = fmt::format(",{},{}", joined(mapped(plan.targets->list, &Target::metric), " "),
                                 name_of(result.outcome.value()));
  if (!plan.targets->are_several()) return text;
  for (const Analysis::Standing& standing : result.standings)
    text += fmt::format(",{}", name_of(standing.outcome));
  return text;
}

std::string cells_table(const Analysis& analysis) {
  std::string header = key_cells(analysis.plan()) + "runs,failed,never_stabilized";
  for (const std::size_t metric : analysis.reported())
    header += fmt::format(",{0}_mean,{0}_low,{0}_high", analysis.metrics()[metric].name);
  std::string table = header + target_heads(analysis.plan()) + ",caution\n";
  const auto ten_digits = [](std::optional<double> number) {
    return number ? fmt::format("{:.10g}", *number) : "";
  };
  for (std::size_t cell = 0; cell < analysis.cells().size(); ++cell) {
    const Analysis::CellResult& result = analysis.cells()[cell];
    std::string line = fmt::format("{}{},{},{}", value_cells(analysis.plan(), cell), result.runs, result.failed,
                                   result.never_stabilized);
    for (const std::size_t metric : analysis.reported()) {
      const Estimate& estimate = result.estimates[metric];
      line += fmt::format(",{},{},{}", ten_digits(estimate.mean), ten_digits(estimate.low),
                          ten_digits(estimate.high));
    }
    line += target_cells(analysis.plan(), result);
    table += fmt::format("{},{}\n", line, csv_cell(joined(result.cautions, "; ")));
  }
  return table;
}

std::string latex_number(std::optional<double> number) {
  const std::string text = number ? short_number(*number) : "?";
  const std::size_t exponent = text.find('e');
  return exponent == std::string::npos
             ? text
             : fmt::format("{} \\cdot 10^{{{}}}", text.substr(0, exponent), text.substr(exponent + 1));
}

/// The main metrics, each as a mean and its interval.
std::string latex_cells(const Analysis& analysis) {
  const Plan& plan = analysis.plan();
  TextTable table(1);
  for (const auto& [axis, place] : plan.settings(0)) table[0].push_back(latex_text(axis->key));
  table[0].emplace_back("runs");
  for (const std::size_t metric : analysis.main_metrics())
    table[0].push_back(latex_text(analysis.label(analysis.metrics()[metric])));
  std::string notes;
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    const Analysis::CellResult& result = analysis.cells()[cell];
    std::vector<std::string>& row = table.emplace_back();
    for (const auto& [axis, place] : plan.settings(cell)) row.push_back(latex_text(axis->labels[place]));
    row.push_back(std::to_string(result.runs) +
                  (result.never_stabilized > 0 ? fmt::format(" ({} unsettled)", result.never_stabilized) : ""));
    for (const std::size_t metric : analysis.main_metrics()) {
      const Estimate& estimate = result.estimates[metric];
      row.push_back(fmt::format("${}\\ [{}, {}]$", latex_number(estimate.mean), latex_number(estimate.low),
                                latex_number(estimate.high)));
    }
    for (const std::string& caution : result.cautions)
      notes += fmt::format("\\par ! Row {}: {}.\n", cell + 1, latex_text(caution));
    if (!result.cautions.empty()) row[plan.settings(cell).size()] += " !";
  }
  return "% Each figure is a mean, with its 95% interval.\n" + latex_table(table, plan.settings(0).size()) +
         notes;
}

}  // namespace

void write_tables(const Analysis& analysis) {
  const Path& folder = analysis.store().folder();
  replace_file(folder / "runs.csv", [&](OutputFile& file) { write_runs(analysis.store(), file); });
  replace_file(folder / "cells.tex", latex_cells(analysis));
  const std::string cells = cells_table(analysis);
  if (exists(folder / "cells.csv") &&
      read_input(folder / "cells.csv", std::numeric_limits<std::size_t>::max()) == cells)
    return;
  replace_file(folder / "cells.csv", cells);
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (sweep_folder.has_picture(entry.path().filename().string())) remove(entry.path());
  }
}

}  // namespace gapsim
