#include "link_logs/log_measurements.hpp"

#include "quantities/quantities.hpp"

namespace gapsim {
namespace {

using namespace std::chrono_literals;

const WordSet yes_words{"true", "yes", "y", "t"};
const WordSet no_words{"false", "no", "n", "f"};
const WordSet arrived_words{"ok",        "up",    "success",   "successful", "succeeded", "reachable",
                            "online",    "alive", "connected", "received",   "delivered", "reply",
                            "echoreply", "pass",  "passed",    "good",       "ack"};
const WordSet lost_words{"fail",        "failed",  "failure", "error",   "err",          "down",
                         "lost",        "loss",    "drop",    "dropped", "timeout",      "timedout",
                         "unreachable", "offline", "dead",    "nack",    "unsuccessful", "disconnected"};
const WordSet lost_phrases{
    "requesttimedout", "requesttimeout", "notreachable", "hostunreachable", "destinationhostunreachable",
    "noreply",         "noresponse"};
const WordSet no_value_words{"nan", "na", "null", "none", "nil", "inf", "infinity", "x"};

bool is_word_for_loss(std::string_view word) {
  return lost_words.contains(word) || lost_phrases.contains(word);
}

/// In lower case, without blanks and punctuation.
std::string letters_of(std::string_view cell) {
  std::string letters;
  for (const char c : cell.substr(0, 40)) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || byte > 127) letters += static_cast<char>(std::tolower(byte));
  }
  return letters;
}

}  // namespace

bool is_outcome_word(std::string_view cell) {
  const std::string word = letters_of(cell);
  return yes_words.contains(word) || no_words.contains(word) || arrived_words.contains(word) ||
         is_word_for_loss(word);
}

Measurements::Measurements(const Table& table, const LogColumns& columns, Numerals& numerals,
                           LogReading& reading)
    : table_(&table),
      columns_(&columns),
      numerals_(&numerals),
      reading_(&reading),
      delay_unit_(columns.delay ? time_unit(columns.delay->unit) : std::nullopt) {}

bool Measurements::is_marked_lost(std::string_view cell) const {
  const auto& marks = reading_->options.lost;
  return marks && std::ranges::any_of(*marks, [&](const std::string& mark) {
           return cell == mark || (parse_share(mark) && parse_share(mark) == parse_share(cell));
         });
}

std::optional<Time> Measurements::read_delay(std::size_t row, const Column& column) {
  std::string_view cell = table_->cell(row, column.index);
  if (is_marked_lost(cell)) return std::nullopt;
  const bool below = cell.starts_with('<');
  const auto quantity = numerals_->quantity(trimmed(cell.substr(below ? 1 : 0)), table_->line(row));
  if (quantity && quantity->number < 0) return std::nullopt;
  if (const std::optional<double> delay = quantity ? nanoseconds_of(*quantity, delay_unit_) : std::nullopt)
    return round_to_time(below ? *delay / 2 : *delay);
  const std::string word = letters_of(cell);
  if (!quantity && (word.empty() || no_value_words.contains(word) || is_word_for_loss(word)))
    return std::nullopt;
  const LogOptions& options = reading_->options;
  refuse(table_->line(row),
         fmt::format("found the delay {}; expected a number with its unit there or in the header, as in "
                     "delay_ms; {}. {}",
                     quoted_cell(cell), columns_seen(*table_),
                     quantity ? "Give the unit with " + options.flag("units.delay", "ms")
                              : "If it marks a lost probe, " + options.flag("lost", cell)));
}

std::optional<bool> Measurements::says_lost(std::string_view cell, Role role) const {
  if (is_marked_lost(cell)) return true;
  if (starts_with_digit(cell) && role != Role::status) return std::nullopt;
  const std::string word = letters_of(cell);
  if (arrived_words.contains(word) || is_word_for_loss(word)) return is_word_for_loss(word);
  if (yes_words.contains(word) || no_words.contains(word))
    return yes_words.contains(word) == (role == Role::loss);
  // Once the user has listed the marks of loss, any other status is an arrival.
  if (reading_->options.lost && (role == Role::status || (!word.empty() && !starts_with_digit(word))))
    return false;
  return std::nullopt;
}

std::optional<bool> Measurements::word_says_lost(std::string_view cell, Role role) {
  const auto known = words_.find(cell);
  return known != words_.end() ? known->second : words_[std::string(cell)] = says_lost(cell, role);
}

double Measurements::read_loss(std::size_t row, const Column& column, bool has_delay) {
  const std::string_view cell = table_->cell(row, column.index);
  const std::size_t line = table_->line(row);
  if (const std::optional<bool> lost =
          starts_with_digit(cell) ? says_lost(cell, column.role) : word_says_lost(cell, column.role))
    return *lost ? 1 : 0;
  if (columns_->delay && !has_delay &&
      (cell.empty() || cell == "-1" || no_value_words.contains(letters_of(cell))))
    return 1;

  std::optional<double> share = numerals_->share(cell, column.unit == "%", line);
  if (share && columns_->sent)
    *share /= numerals_->share(table_->cell(row, columns_->sent->index), false, line).value_or(0);
  if (share >= 0 && share <= 1 && column.role != Role::status)
    return column.role == Role::loss ? *share : 1 - *share;

  const LogOptions& options = reading_->options;
  const std::string remedy = column.role == Role::status ? "List what marks a lost probe, as in " +
                                                               options.flag("lost", R"([0, "down"])")
                             : columns_->sent ? "It is counted out of " + columns_->sent->name
                             : share > 1      ? "If it is in percent, " + options.flag("units.loss", "%")
                                              : "If it marks a lost probe, " + options.flag("lost", cell);
  refuse(line, fmt::format("found the {} {}; expected {}; {}. {}",
                           column.role == Role::loss ? "loss" : column.name, quoted_cell(cell),
                           column.role == Role::status ? "a word such as ok or timeout"
                                                       : "a fraction such as 0.1 or 10%, or true or false",
                           columns_seen(*table_), remedy));
}

double Measurements::loss_since(std::size_t before, std::size_t row) {
  const auto rise = [&](const Column& column) {
    const auto count = [&](std::size_t at) {
      return numerals_->share(table_->cell(at, column.index), false, table_->line(at)).value_or(0);
    };
    return count(row) - count(before);
  };
  const Column& outcome = columns_->outcome.value();
  const double share = std::min(1.0, rise(outcome) / rise(columns_->sent.value()));
  return outcome.role == Role::loss ? share : 1 - share;
}

Sample Measurements::read(std::size_t row, std::optional<std::size_t> before) {
  Sample sample;
  // Beside a word for a loss, some probers write the error in place of the delay.
  const std::optional<Column>& outcome = columns_->outcome;
  const std::string_view word = outcome && outcome->rank >= 0 ? table_->cell(row, outcome->index) : "";
  if (!word.empty() && !starts_with_digit(word) && word_says_lost(word, outcome->role) == true)
    return {.loss = 1};
  if (columns_->delay) sample.delay = read_delay(row, *columns_->delay);
  const bool marked = columns_->delay && !sample.delay;
  if (columns_->outcome) {
    sample.loss =
        before ? loss_since(*before, row) : read_loss(row, *columns_->outcome, sample.delay.has_value());
    if (sample.loss == 1 && columns_->outcome->rank >= 0) sample.delay.reset();
    if (marked && is_marked_lost(table_->cell(row, columns_->delay->index))) sample.loss = 1;
    unmeasured_ += marked && sample.loss < 1 ? 1 : 0;
    return sample;
  }
  sample.loss = marked ? 1 : 0;
  marks_ += marked ? 1 : 0;
  if (sample.delay) note_extremes(*sample.delay, row);
  return sample;
}

void Measurements::note_extremes(Time delay, std::size_t row) {
  for (auto* extremes : {&slowest_, &fastest_}) {
    const Time key = extremes == &slowest_ ? -delay : delay;
    if (extremes->size() == 2 && key > extremes->rbegin()->first) continue;
    ++extremes->try_emplace(key, Extreme{delay, row}).first->second.rows;
    if (extremes->size() > 2) extremes->erase(std::prev(extremes->end()));
  }
}

/// With no column for it, some probers write their time-out or a 0 for a lost probe.
void Measurements::refuse_marks_for_loss() const {
  if (slowest_.size() < 2 || reading_->options.lost || !columns_->delay) return;
  const auto doubt = [&](const Extreme& extreme, std::string_view why) {
    const std::string_view cell = table_->cell(extreme.first_row, columns_->delay->index);
    refuse(table_->line(extreme.first_row),
           fmt::format("{} the delay {}, which {}. If it marks a lost probe, {}; if "
                       "not, {}",
                       extreme.rows == 1 ? "has" : counted(extreme.rows, "row") + " have", quoted_cell(cell),
                       why, reading_->options.flag("lost", cell), reading_->options.flag("lost", "[]")));
  };
  const Extreme& slowest = slowest_.begin()->second;
  const bool is_round = slowest.delay % 100ms == 0ms || (slowest.delay + 1ms) % 1s == 0ms;
  if (is_round && slowest.delay >= 500ms &&
      (slowest.rows > 2 || slowest.delay > 5 * slowest_.rbegin()->second.delay))
    doubt(slowest, "looks like a time-out");
  if (fastest_.begin()->first == 0ms && fastest_.rbegin()->first > 1ms)
    doubt(fastest_.begin()->second, "no link has");
}

void Measurements::finish() {
  LinkLog& log = reading_->log;
  if (const std::optional<Column>& delay = columns_->delay) {
    log.round_trip = delay->round_trip;
    log.read.push_back(
        fmt::format("delay from column {}{}", delay->name, delay_unit_ ? ", in " + delay->unit : ""));
  }
  if (const std::optional<Column>& outcome = columns_->outcome) {
    const std::string all = columns_->sent         ? "all of " + columns_->sent->name
                            : outcome->unit == "%" ? "100"
                                                   : "1 or true";
    log.read.push_back(fmt::format(
        "loss from column {}{}", outcome->name,
        outcome->role == Role::status
            ? ""
            : fmt::format(", where {} means {}", all, outcome->role == Role::loss ? "lost" : "arrived")));
  }
  log.has_loss = columns_->outcome || marks_ > 0;
  reading_->assume(marks_, "row", "with no delay, or a mark such as -1, taken as lost");
  reading_->assume(unmeasured_, "row", "with no delay, but not lost, given the delay before");
  refuse_marks_for_loss();
}

}  // namespace gapsim
