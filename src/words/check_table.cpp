#include "words/check_table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "text/wording.hpp"
#include "words/check_words.hpp"

namespace gapsim {

namespace {

constexpr std::string_view unbounded = "no bound";

std::string question_words(const CheckSubject& subject) {
  if (const auto* question = std::get_if<StateReading>(&subject.question))
    return fmt::format("{}{} daemon{}", question->fair ? "fair " : "", name_of(question->daemon),
                       question->faults > 0 ? ", after " + counted(question->faults, "fault") : "");
  if (subject.asks<ReadWrite>()) return "read/write";
  return fmt::format("messages{}{}", subject.messaging().with_hold ? ", any hold" : "",
                     subject.asks<FromEveryStart>() ? ", any start" : "");
}

std::string result_words(const CheckRow& row) {
  if (!row.check) return "too large";
  if (row.check->holds()) return "holds";
  if (row.check->is_undecided()) return "undecided";
  std::vector<std::string_view> failures;
  if (const auto* found = std::get_if<StateReadingResult>(&row.check->result)) {
    for (const auto& [claim, witness] : found->failures) failures.push_back(claim);
  }
  if (const Counterexample* found = row.check->counterexample()) failures.push_back(found->failure);
  if (row.check->is_incorrect()) failures.emplace_back("correct");
  return failures.empty() ? "FAILS" : fmt::format("FAILS: {}", fmt::join(failures, ", "));
}

std::string cost_words(const CheckRow& row, Cost cost) {
  const auto* found = row.check ? std::get_if<StateReadingResult>(&row.check->result) : nullptr;
  if (found == nullptr) return "";
  if (found->worst.contains(cost)) return grouped(found->worst.at(cost).count);
  if (found->worst_expected)
    return cost == Cost::steps ? fmt::format("{:.4g} expected", found->worst_expected->steps) : "";
  const bool is_unknown =
      found->undecided.contains("convergence") || (found->lacked_memory && cost != Cost::steps);
  return std::string(is_unknown ? "?" : unbounded);
}

TextTable table_of(std::span<const CheckRow> rows) {
  const bool has_graphs = rows.front().subject.is_on_every_graph();
  const bool has_costs = rows.front().subject.asks<StateReading>();
  TextTable table{{"check", "result", "nodes"}};
  if (has_graphs) table[0].emplace_back("graphs");
  if (has_costs) table[0].insert(table[0].end(), cost_names.begin(), cost_names.end());
  for (const CheckRow& row : rows) {
    table.push_back({question_words(row.subject), result_words(row),
                     std::to_string(row.subject.instance.algorithm().real_nodes())});
    if (has_graphs) table.back().push_back(row.check ? grouped(row.check->graphs) : "");
    if (has_costs)
      table.back().insert(table.back().end(), {cost_words(row, Cost::steps), cost_words(row, Cost::moves),
                                               cost_words(row, Cost::rounds)});
  }
  return table;
}

}  // namespace

std::string check_table_text(std::span<const CheckRow> rows) {
  TextTable table = table_of(rows);
  table[0].emplace_back("details");
  std::set<std::string> notes;
  for (std::size_t place = 0; place < rows.size(); ++place) {
    table[place + 1].push_back(check_command_line(rows[place].subject));
    if (!rows[place].check) notes.insert(fmt::format("Too large: {}.\n", rows[place].too_large));
    if (rows[place].check && rows[place].subject.asks<StateReading>() &&
        shows_only_termination(*rows[place].check))
      notes.emplace(
          "It has no specification, such as `safe` or `correct`, so `holds` says only that it ends.\n");
  }
  const bool has_costs = rows.front().subject.asks<StateReading>();
  return fmt::format("{}{}{}\n{}{}", printable(rows.front().subject.instance.algorithm().declared().name),
                     rows.front().subject.is_on_every_graph() ? " on every connected graph" : "",
                     has_costs ? ", with the most steps, moves and rounds that it takes to converge:" : ":",
                     aligned(table), fmt::join(notes, ""));
}

std::string check_table_latex(std::span<const CheckRow> rows) {
  TextTable table = table_of(rows);
  for (std::vector<std::string>& row : table) {
    for (std::string& cell : row) cell = cell == unbounded ? "$\\infty$" : latex_text(cell);
  }
  return latex_table(table, 2);
}

std::string check_table_json(std::span<const CheckRow> rows) {
  Json list = Json::array();
  for (const CheckRow& row : rows) {
    Json& json =
        list.emplace_back(row.check ? json_of(check_json_text(*row.check)) : subject_json(row.subject));
    if (!row.check) json.update({{"holds", nullptr}, {"too_large", row.too_large}});
    json["command"] = check_command_line(row.subject);
  }
  return pretty(list);
}

}  // namespace gapsim
