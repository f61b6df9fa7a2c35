#include "results/saved_run.hpp"

#include <nlohmann/json.hpp>

#include "monitor/sight.hpp"
#include "quantities/quantities.hpp"
#include "results/format_1.hpp"
#include "results/measured.hpp"
#include "results/read_table.hpp"
#include "text/strings.hpp"

namespace gapsim {
namespace {

Time time_cell(std::string_view cell) {
  const std::optional<Time> time = parse_in_units(cell, std::chrono::seconds{1});
  if (!time || *time > longest_time)
    throw BadInput(fmt::format("found \"{}\"; expected a time in seconds", printable(cell)));
  return *time;
}

template <class Count>
Count count_cell(std::string_view cell, Count max) {
  const std::optional<Time> count = parse_in_units(cell, Time{1});
  if (!count || std::cmp_greater(count->count(), max)) {
    throw BadInput(fmt::format("found \"{}\"; expected a whole number up to {}", printable(cell), max));
  }
  return static_cast<Count>(count->count());
}

double share_cell(std::string_view cell) {
  const std::optional<double> share = exact_number<double>(cell);
  if (!share) throw BadInput(fmt::format("found \"{}\"; expected a share", printable(cell)));
  return *share;
}

template <class Names>
std::size_t name_cell(std::string_view cell, const Names& names) {
  const auto found = std::ranges::find(names, cell);
  if (found == names.end()) {
    throw BadInput(fmt::format("found \"{}\"; expected one of {}", printable(cell), fmt::join(names, ", ")));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace

NewerFormat::NewerFormat(const std::string& file, std::uint64_t format)
    : BadInput(fmt::format("{}: format {} is from a newer gapsim; this one reads up to format {}", file, format,
                           format_version)) {}

Json read_saved_json(const Path& path) {
  std::vector<std::string> repeated;
  Json json = parse_json(read_input(path, std::size_t{1} << 30U), path.string(), repeated);
  if (!json.contains("version") || !json.contains("format_version") ||
      !json["format_version"].is_number_unsigned()) {
    throw BadInput(fmt::format("{}: was not written by gapsim", path.string()));
  }
  if (json["format_version"] > format_version) throw NewerFormat(path.string(), json["format_version"]);
  return json;
}

std::optional<Json> read_if_ours(const Path& path) {
  try {
    return std::optional<Json>(std::in_place, read_saved_json(path));
  } catch (const NewerFormat&) {
    throw;
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

SavedRun::SavedRun(Path folder) : folder_(std::move(folder)) {
  if (!is_directory(folder_))
    throw BadInput(fmt::format("{}: is not a folder; expected one that `gapsim run` wrote", folder_.string()));
  if (!holds_result(folder_, run_folder)) {
    throw BadInput(
        fmt::format("{}: has no summary.json, so it is not a finished gapsim run", folder_.string()));
  }
  summary_ = std::make_shared<Json>(read_saved_json(folder_ / "summary.json"));
  if (is_format_1(*summary_)) {
    EarlierScenario earlier = read_earlier_scenario(folder_);
    checked_ = std::move(earlier.checked);
    has_whole_scenario_ = earlier.is_whole;
  } else {
    checked_ = read_scenario(Document::open(folder_ / "scenario.json"));
  }
  if (is_judged(*summary_) && checked_.is_timed())
    checked_.scenario = as_judged(timed(), round_to_time(summary_->value("duration_s", 0.0) * 1e9));
  if (auto* timed = std::get_if<TimedScenario>(&checked_.scenario); timed != nullptr && timed->limit)
    timed->duration = std::min(timed->duration, stabilized_at().value_or(timed->duration) + Time{1});
}

std::optional<Time> SavedRun::stabilized_at() const {
  const Json seconds = summary_->value("stabilized_at_s", Json());
  return seconds.is_number() ? std::optional(round_to_time(seconds.get<double>() * 1e9)) : std::nullopt;
}

void SavedRun::read_holders(const std::function<void(Time, Time, NodeId)>& visit) const {
  std::optional<NodeId> holders;
  Time from{};
  read_table(folder_ / "timeline.csv", std::array{"time_s", level_name(checked_.algorithm()).data()},
             [&](auto time_s, auto count) {
               const NodeId next =
                   count_cell(count, checked_.algorithm().has_tokens() ? checked_.algorithm().real_nodes()
                                                                       : timed().topology().port_count());
               if (next == holders) return;
               const Time now = time_cell(time_s);
               if (now < from) throw BadInput("time runs backwards");
               if (holders) visit(from, now, *holders);
               from = now;
               holders = next;
             });
  if (!holders) throw BadInput(fmt::format("{}: has no rows", (folder_ / "timeline.csv").string()));
  visit(from, timed().duration, *holders);
}

void SavedRun::read_states(const std::function<void(Time, NodeId, State)>& visit) const {
  const Algorithm& algorithm = checked_.algorithm();
  read_table(folder_ / "states.csv", std::array{"time_s", "node", "state"},
             [&](auto from, auto node, auto text) {
               const NodeId id = count_cell(node, algorithm.real_nodes() - 1);
               for (const NodeId stop : algorithm.stops_of(id)) {
                 if (const std::optional<State> state = parse_state(algorithm, stop, text))
                   return visit(time_cell(from), id, *state);
               }
               throw BadInput(fmt::format("found \"{}\"; expected a state", printable(text)));
             });
}

void SavedRun::read_holdings(const std::function<void(const Holding&)>& visit) const {
  const Algorithm& algorithm = checked_.algorithm();
  if (!algorithm.has_tokens()) {
    Holdings holdings(algorithm, visit);
    read_states([&](Time from, NodeId node, State state) { holdings.on_state(from, node, state); });
    return holdings.on_end(timed().duration);
  }
  read_table(folder_ / "holdings.csv", std::array{"node", "token", "from_s", "to_s"},
             [&](auto node, auto token, auto from, auto to) {
               visit({count_cell(node, algorithm.real_nodes() - 1),
                      static_cast<unsigned>(name_cell(token, algorithm.declared().tokens)), time_cell(from),
                      time_cell(to)});
             });
}

std::vector<ZoneTimes> SavedRun::zone_times() const {
  std::vector<ZoneTimes> times;
  if (!watches_zones(checked_.algorithm())) return times;
  read_table(folder_ / "zones.csv", std::array{"gap_time_s", "blind_time_s", "longest_blind_s"},
             [&](auto gap, auto blind, auto longest) {
               times.push_back({time_cell(gap), time_cell(blind), time_cell(longest)});
             });
  if (times.size() != checked_.algorithm().zones()->size())
    throw BadInput(
        fmt::format("{}: is incomplete: zones.csv does not have a row for each zone", folder_.string()));
  return times;
}

void SavedRun::read_blind_intervals(const std::function<void(const BlindInterval&)>& visit) const {
  if (zone_times().empty()) return;
  // The tables make a name safe for spreadsheets, so it is looked up as zones.csv spells it.
  std::map<std::string, ZoneId, std::less<>> zones;
  ZoneId row = 0;
  read_table(folder_ / "zones.csv", std::array{"zone"}, [&](auto name) { zones.emplace(name, row++); });
  read_table(folder_ / "blind.csv", std::array{"zone", "from_s", "to_s"},
             [&](std::string_view name, auto from, auto to) {
               const auto zone = zones.find(name);
               if (zone == zones.end())
                 throw BadInput(fmt::format("found \"{}\"; expected a zone of zones.csv", printable(name)));
               visit({zone->second, time_cell(from), time_cell(to)});
             });
}

bool is_join(const TimedScenario& scenario, std::string_view kind, Window lasts) {
  if (lasts.from != Time{} || lasts.to >= scenario.duration) return false;
  return std::ranges::any_of(scenario.faults, [&](const FaultLaw& law) {
    return law.is_join() && name_of(law.fault.kind) == kind && law.fault.length == lasts.to;
  });
}

void SavedRun::read_faults(const std::function<void(Time, Time, std::string_view)>& visit) const {
  if (!summary_->contains("fault_count")) return;
  read_table(
      folder_ / "faults.csv", std::array{"at_s", "for_s", "kind"},
      [&](auto at, std::string_view length, auto kind_cell) {
        const auto kind = static_cast<FaultKind>(name_cell(kind_cell, fault_names));
        const Time from = time_cell(at);
        const Time to = kind == FaultKind::corrupt ? from : length.empty() ? never : from + time_cell(length);
        if (is_join(timed(), name_of(kind), {from, to})) return visit(to, to, "join");
        visit(from, to, name_of(kind));
      });
}

void SavedRun::read_intervals(const std::function<void(const NodeInterval&)>& visit) const {
  if (!exists(folder_ / "spells.csv")) return;
  read_table(folder_ / "spells.csv", std::array{"node", "kind", "from_s", "to_s"},
             [&](auto node, auto kind, auto from, auto to) {
               visit({count_cell(node, timed().algorithm->real_nodes() - 1),
                      static_cast<NodeInterval::Kind>(name_cell(kind, interval_names)), time_cell(from),
                      time_cell(to)});
             });
}

std::vector<ChargeSample> SavedRun::charges() const {
  std::vector<ChargeSample> samples;
  if (!exists(folder_ / "charge.csv")) return samples;
  const auto add = [&](auto time, auto node, auto charge, auto lowest) {
    samples.push_back({time_cell(time), count_cell(node, timed().algorithm->real_nodes() - 1),
                       share_cell(charge), share_cell(lowest)});
  };
  if (summary_->at("format_version") == 2) {
    read_table(folder_ / "charge.csv", std::array{"time_s", "node", "charge"},
               [&](auto time, auto node, auto charge) { add(time, node, charge, charge); });
  } else {
    read_table(folder_ / "charge.csv", std::array{"time_s", "node", "charge", "lowest"}, add);
  }
  return samples;
}

void SavedRun::read_recoveries(const std::function<void(Time, std::optional<Time>)>& visit) const {
  if (!summary_->contains("fault_count")) return;
  read_table(folder_ / "faults.csv", std::array{"at_s", "recovery_time_s"},
             [&](auto at, std::string_view recovery) {
               visit(time_cell(at), recovery.empty() ? std::nullopt : std::optional(time_cell(recovery)));
             });
}

void SavedRun::read_enabled(const std::function<void(std::uint64_t, NodeId)>& visit) const {
  read_table(folder_ / "convergence.csv", std::array{"steps", "enabled"}, [&](auto steps, auto enabled) {
    visit(count_cell(steps, largest_seed), count_cell(enabled, checked_.algorithm().n()));
  });
}

void SavedRun::read_gaps(const std::function<void(const Gap&)>& visit) const {
  const auto node_cell = [&](std::string_view cell) {
    return cell.empty() ? std::nullopt : std::optional(count_cell(cell, checked_.algorithm().real_nodes() - 1));
  };
  const std::span<const std::string_view> causes = cause_names_of(*this);
  read_table(folder_ / "gaps.csv", std::array{"from_s", "to_s", "last_holder", "next_holder", "cause"},
             [&](auto from, auto to, auto last, auto next, auto cause) {
               visit({time_cell(from), time_cell(to), node_cell(last), node_cell(next),
                      static_cast<Cause>(name_cell(cause, causes))});
             });
  if (timed().wake_up() > Time{} && is_format_1(*summary_)) {
    find_waking(visit);
  } else if (timed().wake_up() > Time{}) {
    read_table(folder_ / "waking.csv", std::array{"from_s", "to_s", "last_holder", "next_holder"},
               [&](auto from, auto to, auto last, auto next) {
                 visit({time_cell(from), time_cell(to), node_cell(last), node_cell(next), Cause::waking});
               });
  }
  if (!checked_.algorithm().declared().has_safe) return;
  read_table(folder_ / "unsafe.csv", std::array{"from_s", "to_s"}, [&](auto from, auto to) {
    visit({.from = time_cell(from), .to = time_cell(to), .cause = Cause::unsafe});
  });
}

/// Format 1 had no waking.csv, but its holdings tell the same.
void SavedRun::find_waking(const std::function<void(const Gap&)>& visit) const {
  std::map<Time, std::map<NodeId, int>> changes;
  read_holdings([&](const Holding& holding) {
    ++changes[holding.from][holding.node];
    --changes[holding.to][holding.node];
  });
  std::vector<int> tokens(checked_.algorithm().real_nodes());
  Sight sight(timed(), visit);
  Time last{};
  for (const auto& [now, by_node] : changes) {
    sight.pass(std::exchange(last, now), now);
    for (const auto& [node, change] : by_node) {
      tokens[node] += change;
      sight.set(now, node, tokens[node] > 0);
    }
  }
  sight.finish(last);
}

bool count_steps(std::span<const SavedRun> runs) {
  const auto untimed = [](const SavedRun& run) { return !run.checked().is_timed(); };
  if (std::ranges::all_of(runs, untimed)) return true;
  if (std::ranges::none_of(runs, untimed)) return false;
  throw BadInput("state-reading runs count steps, so they cannot share an axis with timed runs");
}

}  // namespace gapsim
