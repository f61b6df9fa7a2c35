#include "words/check_table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "words/check_coverage.hpp"
#include "words/check_words.hpp"

namespace gapsim {

namespace {

constexpr std::string_view unbounded = "no bound";

constexpr std::array<std::string_view, 3> omission_names{"too large", "out of time", "unsupported"};

std::string omission_words(CheckRow::Omission omission) {
  return fmt::format("not checked: {}", omission_names.at(static_cast<std::size_t>(omission)));
}

std::string question_words(const CheckRow& row) {
  const CheckSubject& subject = row.subject;
  if (const auto* question = std::get_if<StateReading>(&subject.question))
    return fmt::format("{}{} daemon{}", question->fair ? "fair " : "", name_of(question->daemon),
                       question->faults > 0 ? ", after " + counted(question->faults, "fault") : "");
  if (subject.asks<ReadWrite>()) return "read/write";
  const Messaging& messaging = subject.messaging();
  std::string words = "messages";
  if (messaging.with_hold) words += ", any hold";
  if (messaging.capacity > 1)
    words += fmt::format(", {}queues of {}", messaging.overtakes() ? "reordering " : "", messaging.capacity);
  if (subject.asks<FromEveryStart>()) words += ", any start";
  if (messaging.timeouts != Timeouts::none)
    words += messaging.timeouts == Timeouts::any ? ", time-outs" : ", accurate time-outs";
  if (messaging.crashes > 0) words += ", " + crashes_words(messaging.crashes);
  if (messaging.crashes > 0 && messaging.restart != Comeback::blank)
    words += messaging.restart == Comeback::kept ? ", state kept" : ", no restart";
  if (subject.random_walks() != nullptr) words += ", random walks";
  return words;
}

/// Of a search that found no failure.
std::string words_for_reach(const MessagePassingResult& found, bool holds) {
  if (found.search == Search::random) return fmt::format("undecided: {}", counted(found.walks, "walk"));
  const bool recurs_is_open = std::ranges::count(found.recurs, std::optional<bool>()) > 0;
  if (found.moves_covered)
    return fmt::format("{} {}{}", holds ? "holds for" : "undecided past", counted(*found.moves_covered, "move"),
                       recurs_is_open ? ", recurs undecided" : "");
  if (!holds) return "undecided";
  return found.has_every_start ? "holds" : "holds from one start";
}

std::string result_words(const CheckRow& row) {
  if (!row.check) return omission_words(row.omission);
  const auto* with_messages = std::get_if<MessagePassingResult>(&row.check->result);
  if (with_messages != nullptr && !row.check->fails())
    return words_for_reach(*with_messages, row.check->holds());
  if (!row.check->fails()) return row.check->holds() ? "holds" : "undecided";
  std::vector<std::string_view> failures;
  if (const auto* found = std::get_if<StateReadingResult>(&row.check->result)) {
    for (const auto& [claim, witness] : found->failures)
      failures.push_back(claim == "starvation_free" ? starvation : claim);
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

bool has_costs(std::span<const CheckRow> rows) { return rows.front().subject.asks<StateReading>(); }

std::vector<std::string> column_heads(std::span<const CheckRow> rows) {
  std::vector<std::string> heads{"check", "result", "nodes"};
  if (rows.front().subject.is_on_every_graph) heads.emplace_back("graphs");
  if (has_costs(rows)) heads.insert(heads.end(), cost_names.begin(), cost_names.end());
  return heads;
}

std::vector<std::string> cells_of(const CheckRow& row, bool with_costs) {
  std::vector<std::string> cells{question_words(row), result_words(row),
                                 std::to_string(row.subject.instance.algorithm().real_nodes())};
  if (row.subject.is_on_every_graph) cells.push_back(row.check ? grouped(row.check->graphs) : "");
  if (with_costs)
    cells.insert(cells.end(),
                 {cost_words(row, Cost::steps), cost_words(row, Cost::moves), cost_words(row, Cost::rounds)});
  return cells;
}

/// No command checks what is unsupported.
bool has_command(const CheckRow& row) { return row.check || row.omission != CheckRow::Omission::unsupported; }

/// What a row cannot say in its cells. Where there is a column of details, that says why a check is
/// unsupported.
std::vector<std::string> notes_on(const CheckRow& row, bool has_details) {
  if (!row.check) {
    if (!has_command(row) && has_details) return {};
    std::string lead(omission_names.at(static_cast<std::size_t>(row.omission)));
    lead.front() = static_cast<char>(std::toupper(lead.front()));
    return {fmt::format("{}: {}.", lead, row.reason)};
  }
  std::vector<std::string> notes;
  const bool has_caches = !row.subject.asks<StateReading>();
  if (row.check->is_undecided())
    notes.emplace_back(row.subject.random_walks() != nullptr
                           ? "Undecided: random walks that find nothing prove nothing."
                           : "Undecided: nothing failed within the row's limits. The row's command has higher "
                             "limits, and may find a failure.");
  if (shows_only_termination(*row.check))
    notes.emplace_back(
        "It has no specification, such as `safe` or `correct`, so `holds` says only that it ends.");
  if (!has_caches && row.subject.state_reading().faults > 0 && row.check->holds())
    notes.emplace_back(
        "After a fault, `holds` says that it converges, and not that it is safe while it recovers.");
  const Algorithm& algorithm = row.subject.instance.algorithm();
  if (has_caches && !algorithm.has_tokens() && !algorithm.declared().has_safe)
    notes.emplace_back(
        "It has no tokens and no `safe`, so no state that a legitimate start leads to counts as a violation.");
  if (has_caches && std::visit([](const auto& found) { return found.has_choice; }, row.check->result))
    notes.emplace_back(
        "Several rules of one node can be enabled at once. The checks with caches take only the first.");
  if (row.subject.asks<FromLegitimate>() && row.subject.messaging().has_faults() && !row.check->fails())
    notes.emplace_back(
        "With time-outs or crashes, only safety is checked. Freezing, starvation and `recurs` are checked only "
        "in runs without either.");
  if (has_caches)
    notes.emplace_back(
        "In the checks with caches no message is duplicated, and unless a row says so, no node crashes and no "
        "cache expires.");
  return notes;
}

/// What was covered comes first. Each sentence is there once.
std::vector<std::string> notes_on(std::span<const CheckRow> rows, bool has_details) {
  std::vector<std::string> notes;
  const auto add = [&](const std::string& note) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  };
  const bool has_sizes = rows.front().subject.instance.algorithm().real_nodes() !=
                         rows.back().subject.instance.algorithm().real_nodes();
  for (const CheckRow& row : rows) {
    if (!row.check) continue;
    add(network_coverage(row.subject));
    if (row.check->caps.empty()) continue;
    const NodeId nodes = row.subject.instance.algorithm().real_nodes();
    add(has_sizes ? fmt::format("On {} it covered only starts with {}.", counted(nodes, "node"),
                                caps_words(row.check->caps))
                  : counter_coverage(row.check->caps));
  }
  for (const CheckRow& row : rows) std::ranges::for_each(notes_on(row, has_details), add);
  return notes;
}

}  // namespace

CheckTableText::CheckTableText(std::span<const CheckRow> rows) : rows_(rows) {
  widths_.fit(column_heads(rows));
  const bool has_coins = rows.front().subject.instance.algorithm().declared().coins != 0;
  for (const CheckRow& row : rows) {
    // The answers are yet to come, so room is left for the usual ones.
    std::vector<std::string> cells = cells_of(row, has_costs(rows));
    if (has_costs(rows)) {
      std::fill(cells.end() - cost_names.size(), cells.end(), unbounded);
      if (has_coins) *(cells.end() - cost_names.size()) = "1.234 expected";
    }
    widths_.fit(cells);
  }
}

std::string CheckTableText::laid_out(std::vector<std::string> cells, std::string last) const {
  cells.push_back(std::move(last));
  ColumnWidths widths = widths_;
  widths.fit(cells);
  return widths.line(cells);
}

std::string CheckTableText::head() const {
  const CheckSubject& subject = rows_.front().subject;
  return fmt::format(
      "{}{}{}\n{}", printable(subject.instance.algorithm().declared().name),
      subject.is_on_every_graph ? " on every connected graph" : "",
      has_costs(rows_) ? ", with the most steps, moves and rounds that it takes to converge:" : ":",
      laid_out(column_heads(rows_), "details"));
}

std::string CheckTableText::line(const CheckRow& row) const {
  return laid_out(cells_of(row, has_costs(rows_)),
                  has_command(row) ? check_command_line(row.subject) : row.reason);
}

std::string CheckTableText::foot() const { return joined(notes_on(rows_, /*has_details=*/true), "\n") + "\n"; }

std::string check_table_latex(std::span<const CheckRow> rows) {
  constexpr std::size_t note_width = 80;
  TextTable table{column_heads(rows)};
  for (const CheckRow& row : rows) {
    table.push_back(cells_of(row, has_costs(rows)));
    for (std::string& cell : table.back()) cell = cell == unbounded ? "$\\infty$" : latex_text(cell);
  }
  // The notes are inside the table, so that it cannot be pasted without them.
  std::string_view rule = "\\hline ";
  for (const std::string& note : notes_on(rows, /*has_details=*/false)) {
    for (const std::string& line : wrapped(note, note_width))
      table.push_back({fmt::format("{}\\multicolumn{{{}}}{{l}}{{\\footnotesize {}}}", std::exchange(rule, ""),
                                   table.front().size(), latex_text(line))});
  }
  return latex_table(table, 2);
}

std::string check_table_csv(std::span<const CheckRow> rows) {
  constexpr std::array keys{"nodes",
                            "k",
                            "graphs",
                            "holds",
                            "worst_case_steps",
                            "worst_case_moves",
                            "worst_case_rounds",
                            "worst_expected_steps",
                            "configurations",
                            "states",
                            "moves_covered",
                            "walks"};
  std::string text = fmt::format("check,result,{},command\n", fmt::join(keys, ","));
  for (const CheckRow& row : rows) {
    const Json json = row.check ? check_json(*row.check) : subject_json(row.subject);
    const auto cell = [&](const char* key) {
      return json.value(key, Json()).is_null() ? "" : compact(json[key]);
    };
    text += fmt::format("{},{},{},{}\n", csv_cell(question_words(row)), csv_cell(result_words(row)),
                        joined(mapped(keys, cell), ","),
                        has_command(row) ? csv_cell(check_command_line(row.subject)) : "");
  }
  return text;
}

std::string check_table_json(std::span<const CheckRow> rows) {
  Json list = Json::array();
  for (const CheckRow& row : rows) {
    Json& json =
        list.emplace_back(row.check ? json_of(check_json_text(*row.check)) : subject_json(row.subject));
    if (!row.check) json.update({{"holds", nullptr}, {"not_checked", row.reason}});
    if (!row.check && has_command(row)) json["too_large"] = row.reason;
    json["command"] = has_command(row) ? Json(check_command_line(row.subject)) : Json();
  }
  return pretty(list);
}

}  // namespace gapsim
