#include "link_logs/log_columns.hpp"

namespace gapsim {
namespace {

/// A column's whole name is one of `names`, with nothing around it but a unit and this role's qualifiers.
struct Names {
  Role role;
  int rank;
  const WordSet* qualifiers;
  WordSet names;
};

const WordSet of_times{"utc", "local", "iso", "unix"};
const WordSet of_delays{"avg",   "average", "mean",    "median", "ping", "icmp",  "packet",
                        "probe", "link",    "network", "one",    "way",  "oneway"};
const WordSet of_outcomes{"avg",      "average", "mean",   "ping",  "icmp",   "packet", "packets", "pkt",
                          "pkts",     "probe",   "probes", "frame", "frames", "link",   "rate",    "ratio",
                          "fraction", "share",   "count",  "num",   "number", "of",     "is"};
const WordSet of_sequences{"ping", "icmp", "packet", "pkt",    "probe", "frame",
                           "no",   "nr",   "num",    "number", "id"};
const WordSet link_words{"host",    "hostname", "target", "ip",      "address",  "addr",
                         "server",  "node",     "device", "dev",     "eui",      "deveui",
                         "link",    "peer",     "mac",    "url",     "domain",   "site",
                         "gateway", "sensor",   "camera", "station", "endpoint", "interface"};
const WordSet of_links = [] {
  WordSet words{"id", "name", "no", "nr", "num", "number", "local", "network", "ping", "probe"};
  words.insert(link_words.begin(), link_words.end());
  return words;
}();
const WordSet delay_names{"delay", "latency", "rtt", "rtttime", "roundtrip", "roundtriptime", "owd", "lag"};

const std::array known_names{
    Names{Role::time, 0, &of_times, {"timestamp", "datetime", "ts", "epoch", "unixtime", "stamp"}},
    Names{Role::time,
          1,
          &of_times,
          {"time", "timesent", "senttime", "sendtime", "sentat", "txtime", "createdat", "reportedat",
           "recordedat", "loggedat"}},
    Names{Role::time, 2, &of_times, {"t", "when", "elapsed", "elapsedtime"}},
    Names{Role::time, 3, &of_times, {"timereceived", "receivedat", "rxtime", "recvtime", "starttime"}},
    Names{Role::date, 0, &of_times, {"date", "day"}},
    Names{Role::delay, 0, &of_delays, delay_names},
    Names{Role::delay, 1, &of_delays, {"ping", "pingtime", "responsetime", "replytime", "response"}},
    Names{Role::loss, 0, &of_outcomes, {"loss", "lost", "drop", "dropped", "drops", "per", "plr"}},
    Names{Role::loss, 1, &of_outcomes, {"fail", "failed", "failure", "timedout"}},
    Names{Role::success, 0, &of_outcomes, {"pdr", "prr", "delivery"}},
    Names{Role::success,
          1,
          &of_outcomes,
          {"success", "successful", "delivered", "received", "recv", "ok", "ack", "acked", "reachable", "alive",
           "up", "online"}},
    Names{Role::status, 2, &of_outcomes, {"status", "result", "outcome", "state", "responsetype"}},
    Names{Role::sent, 0, &of_outcomes, {"sent", "transmitted"}},
    Names{Role::sequence, 0, &of_sequences, {"seq", "sequence", "seqno", "seqnum", "seqnr", "fcnt"}},
    Names{Role::source, 0, &of_links, {"src", "source", "from", "sender", "tx", "transmitter"}},
    Names{Role::destination, 0, &of_links, {"dst", "dest", "destination", "to", "receiver", "rx"}},
    Names{Role::link, 0, &of_links, link_words},
};

const std::array<std::pair<std::string_view, WordSet>, 7> unit_words{
    {{"s", {"s", "sec", "secs", "second", "seconds"}},
     {"ms", {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
     {"us", {"us", "\u00b5s", "\u03bcs", "usec", "micros", "microsecond", "microseconds"}},
     {"ns", {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}},
     {"min", {"min", "minute", "minutes"}},
     {"h", {"h", "hour", "hours"}},
     {"%", {"%", "pct", "perc", "percent", "percentage"}}}};

std::string_view unit_named(std::string_view word) {
  const auto* unit =
      std::ranges::find_if(unit_words, [&](const auto& each) { return each.second.contains(word); });
  return unit == unit_words.end() ? "" : unit->first;
}

/// So `up_hours` is no share, and `rtt_min` is a minimum.
bool takes_unit(Role role, std::string_view unit) {
  if (unit.empty()) return true;
  if (unit == "%") return role == Role::loss || role == Role::success;
  return role == Role::time || (role == Role::delay && unit != "min");
}

/// The name is time, delay or loss, and at most a unit. These three together overrule every other name.
std::optional<Column> as_plain(std::string_view name) {
  std::string joined;
  const std::vector<std::string> words = words_of(name);
  for (const std::string& word : words) joined += word;
  if (words.size() == 1 && joined == "delays") return std::nullopt;  // A plural, and not in seconds.
  for (const auto& [plain, role] :
       {std::pair<std::string_view, Role>{"time", Role::time}, {"delay", Role::delay}, {"loss", Role::loss}}) {
    if (!joined.starts_with(plain)) continue;
    const std::string rest = joined.substr(plain.size());
    if (is_one_of(rest, {"", "s", "ms", "us", "\u00b5s", "\u03bcs", "ns", "min", "h", "%"}) &&
        takes_unit(role, unit_named(rest)))
      return Column{.role = role, .rank = -1, .unit = std::string(unit_named(rest))};
  }
  return std::nullopt;
}

bool is_whole_name(std::span<const std::string> words, const Names& known) {
  const auto qualifies = [&](const std::string& word) { return known.qualifiers->contains(word); };
  for (auto first = words.begin(); first != words.end(); ++first) {
    std::string name;
    for (auto last = first; last != words.end(); ++last) {
      name += *last;
      if (known.names.contains(name) && std::all_of(last + 1, words.end(), qualifies)) return true;
    }
    if (!qualifies(*first)) break;
  }
  return false;
}

/// Takes the unit out of the words, with the `in` before it. `min` is one only at the end.
std::string_view take_unit(std::vector<std::string>& words) {
  for (auto word = words.end(); words.size() > 1 && word != words.begin();) {
    const std::string_view unit = unit_named(*--word);
    if (unit.empty() || (*word == "min" && word + 1 != words.end())) continue;
    words.erase(word != words.begin() && *(word - 1) == "in" ? word - 1 : word, word + 1);
    return unit;
  }
  return "";
}

Column as_named(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  if (words.size() > 2 && words[words.size() - 2] == "or" && is_one_of(words.back(), {"error", "info"}))
    words.resize(words.size() - 2);  // Such a column holds the error in place of a lost probe's delay.
  Column column{.unit = std::string(take_unit(words))};
  for (const std::string& word : words) {
    column.round_trip |= word.find("rtt") != std::string::npos || word.starts_with("ping") ||
                         is_one_of(word, {"roundtrip", "trip"});
    column.counts |= is_one_of(
        word, {"lost", "dropped", "drops", "failed", "received", "recv", "delivered", "acked", "count"});
    column.hints_at_delay |= delay_names.contains(word) ||
                             (words.size() == 1 && is_one_of(word, {"avg", "average", "mean", "delays"}));
  }
  const auto* known = std::ranges::find_if(known_names, [&](const Names& names) {
    return takes_unit(names.role, column.unit) && is_whole_name(words, names);
  });
  if (known == known_names.end()) return column;
  column.role = known->role;
  column.rank = known->rank;
  return column;
}

bool is_outcome(Role role) { return role == Role::loss || role == Role::success || role == Role::status; }

void choose(Column& column, Role role) {
  // Whoever names `pdr` as the loss does not mean that 1 is lost.
  if (role != Role::loss || column.role != Role::success) column.role = role;
  column.chosen = true;
  if (!takes_unit(column.role, column.unit)) column.unit.clear();
}

/// Gives each column that the user named its role, which no other then has.
void apply_choices(std::vector<Column>& columns, const Table& table, const LogReading& reading) {
  const std::map<std::string, Role> roles{
      {"time", Role::time},    {"delay", Role::delay}, {"loss", Role::loss},      {"success", Role::success},
      {"seq", Role::sequence}, {"src", Role::source},  {"dst", Role::destination}};
  for (const auto& [key, choice] : reading.options.columns) {
    const Role role = roles.at(key);
    const std::size_t index =
        std::holds_alternative<bool>(choice) ? columns.size() : find_column(table, choice, "columns." + key);
    for (Column& column : columns) {
      if (column.index == index) {
        if (column.chosen) refuse(fmt::format("columns: {} is named twice", column.name));
        choose(column, role);
      } else if (!column.chosen &&
                 (column.role == role || (is_outcome(role) && is_outcome(column.role)) ||
                  (role == Role::time && column.role == Role::date && index == columns.size()))) {
        column.role = Role::none;
      }
    }
  }
}

/// Takes the surest column of a kind out of the list. Two that are equally sure are an error if `key` is given.
template <class Fits>
std::optional<Column> take(std::vector<Column>& columns, const Fits& fits, std::string_view key,
                           const Table& table, const LogReading& reading) {
  std::optional<Column> best;
  std::optional<Column> rival;
  for (const Column& column : columns) {
    if (!fits(column.role) || (best && best->rank < column.rank)) continue;
    rival = best && best->rank == column.rank ? std::optional(column) : std::nullopt;
    if (!rival) best = column;
  }
  if (best && rival && !key.empty()) {
    refuse(table.first_line(),
           fmt::format("{} and {} could both be the {}; {}. Choose with {}", best->name, rival->name, key,
                       columns_seen(table), reading.options.flag(fmt::format("columns.{}", key), best->name)));
  }
  if (best) std::erase_if(columns, [&](const Column& column) { return column.index == best->index; });
  return best;
}

void check_enough(const LogColumns& columns, const Table& table, const LogReading& reading) {
  const LogOptions& options = reading.options;
  const bool timed = columns.time || options.interval;
  const auto hint = std::ranges::find_if(columns.unused, &Column::hints_at_delay);
  if (timed && !columns.delay && !options.columns.contains("delay") && hint != columns.unused.end()) {
    refuse(table.first_line(),
           fmt::format("no column is known to be the delay; {}. If it is {}, {}; if there is none, {}",
                       columns_seen(table), hint->name, options.flag("columns.delay", hint->name),
                       options.flag("columns.delay", "false")));
  }
  const bool measured = columns.delay || columns.outcome || columns.sequence;
  if (timed && measured) return;
  if (!table.has_header() && options.columns.empty()) {
    refuse(
        fmt::format("has no header, and is not the output of ping; in line {}, {}. Give their numbers, as "
                    "in {} {}",
                    table.first_line(), columns_seen(table), options.flag("columns.time", "1"),
                    options.flag("columns.delay", "2")));
  }
  const std::string_view how = table.has_header() ? "NAME" : "NUMBER";
  refuse(table.first_line(),
         timed ? fmt::format("no column is known to be the delay or the loss; {}. Name one with {} or {}, or "
                             "the probes' sequence numbers with {}",
                             columns_seen(table), options.flag("columns.delay", how),
                             options.flag("columns.loss", how), options.flag("columns.seq", how))
               : fmt::format("no column is known to be the time; {}. Name it with {}, or give the time "
                             "between rows with {}",
                             columns_seen(table), options.flag("columns.time", how),
                             options.flag("interval", "1s")));
}

int score_as_header(const LogOptions& options, std::span<const std::string> names) {
  std::set<Role> roles;
  int score = 0;
  for (const Column& column : classify(names)) {
    const auto is_named = [&](const auto& entry) { return entry.second == ColumnChoice(names[column.index]); };
    const bool is_new = column.role != Role::none && roles.insert(column.role).second;
    score += column.rank < 0 ? 10 : is_new || std::ranges::any_of(options.columns, is_named) ? 1 : 0;
  }
  // A row may have words such as "up" and "lost" too, but it has numbers beside them.
  const bool has_numbers =
      std::ranges::any_of(names, [](const std::string& name) { return starts_with_digit(name); });
  return score >= (has_numbers ? 4 : 2) ? score : 0;
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char before = ' ';
  std::string plain(name.substr(0, 100));
  for (const char* wide_bracket : {"\uff08", "\uff09"}) plain = replaced(plain, wide_bracket, " ");
  for (const char letter : plain) {
    const auto c = static_cast<unsigned char>(letter);
    const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte > 127; };
    if (c == '%' ||
        (is_letter(c) && (!is_letter(before) || (std::islower(before) != 0 && std::isupper(c) != 0))))
      words.emplace_back();
    if (c == '%' || is_letter(c)) words.back() += static_cast<char>(std::tolower(c));
    before = c;
  }
  return words;
}

std::vector<Column> classify(std::span<const std::string> names) {
  std::vector<std::optional<Column>> plain;
  std::multiset<Role> roles;
  for (const std::string& name : names) {
    if (plain.emplace_back(as_plain(name))) roles.insert(plain.back()->role);
  }
  const bool all_three = roles == std::multiset{Role::time, Role::delay, Role::loss};
  std::vector<Column> columns;
  for (std::size_t index = 0; index < names.size(); ++index) {
    Column column = as_named(names[index]);
    if (plain[index] && (all_three || column.role == Role::none)) column = plain[index].value();
    column.index = index;
    column.name = printable(names[index]);
    columns.push_back(std::move(column));
  }
  return columns;
}

HeaderScore header_score(const LogOptions& options) { return std::bind_front(score_as_header, options); }

bool names_a_log(std::span<const std::string> names) {
  std::set<Role> roles;
  for (const Column& column : classify(names)) roles.insert(column.role);
  const bool is_timed = roles.contains(Role::time) || roles.contains(Role::date);
  const bool is_measured =
      roles.contains(Role::delay) || roles.contains(Role::loss) || roles.contains(Role::success);
  return roles.contains(Role::sequence) ? is_timed || is_measured : is_timed && is_measured;
}

LogColumns choose_columns(const Table& table, const LogReading& reading) {
  std::vector<Column> rest = classify(table.names());

  apply_choices(rest, table, reading);
  const auto one = [&](Role role, std::string_view key) {
    return take(
        rest, [&](Role other) { return other == role; }, key, table, reading);
  };
  LogColumns columns;
  if (!reading.options.interval) columns.time = one(Role::time, "");
  // A date stands beside a time that has none.
  const auto is_clock = [](std::string_view cell) {
    return cell.substr(0, 3).find(':') != std::string_view::npos;
  };
  if (!reading.options.interval && (!columns.time || is_clock(table.cell(0, columns.time->index))))
    (columns.time ? columns.date : columns.time) = one(Role::date, "");
  columns.delay = one(Role::delay, "delay");
  columns.outcome = take(rest, is_outcome, "loss", table, reading);
  if (columns.outcome && columns.outcome->counts && columns.outcome->unit.empty())
    columns.sent = one(Role::sent, "");
  columns.sequence = one(Role::sequence, "seq");
  for (const Column& column : rest) {
    const bool is_link =
        column.role == Role::source || column.role == Role::destination || column.role == Role::link;
    (is_link ? columns.links : columns.unused).push_back(column);
  }
  for (auto [key, column] :
       {std::pair{"time", &columns.time}, {"delay", &columns.delay}, {"loss", &columns.outcome}}) {
    if (*column && reading.options.units.contains(key)) (*column)->unit = reading.options.units.at(key);
  }
  check_enough(columns, table, reading);
  return columns;
}

}  // namespace gapsim
