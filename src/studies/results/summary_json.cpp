#include "results/summary_json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/battery_life.hpp"
#include "scenario/read_scenario.hpp"
#include "system/lists.hpp"
#include "text/strings.hpp"

namespace gapsim {

namespace {

using enum Method;
using enum Violation;

struct Run : Summary {
  const TimedScenario* scenario;
};

using Applies = bool (*)(const TimedScenario&);
bool always(const TimedScenario& /*scenario*/) { return true; }
bool faulty(const TimedScenario& scenario) { return scenario.is_faulty(); }
bool duplicating(const TimedScenario& scenario) {
  return std::ranges::any_of(scenario.laws(), [](const LinkLaw* law) { return law->duplication.possible(); });
}
bool discarding(const TimedScenario& scenario) {
  return std::ranges::any_of(scenario.laws(), [](const LinkLaw* law) { return law->order == Order::newest; });
}
bool with_device(const TimedScenario& scenario) { return scenario.device.has_value(); }
bool with_a_year_of_battery(const TimedScenario& scenario) {
  return scenario.device && scenario.duration >= all_seasons;
}
bool with_zones(const TimedScenario& scenario) {
  return scenario.algorithm->zones() != nullptr && scenario.algorithm->has_tokens();
}
bool with_device_or_zones(const TimedScenario& scenario) {
  return with_device(scenario) || with_zones(scenario);
}
bool with_radio(const TimedScenario& scenario) { return scenario.radio.has_value(); }
bool with_timeout(const TimedScenario& scenario) { return scenario.timeout.has_value(); }
bool with_several_holders(const TimedScenario& scenario) {
  return scenario.algorithm->declared().holders.min > 1;
}

bool with_recurs(const TimedScenario& scenario) { return !scenario.algorithm->declared().recurs.empty(); }
bool with_safe(const TimedScenario& scenario) { return scenario.algorithm->declared().has_safe; }

/// These keys are null for an algorithm without tokens, and the others without `safe` either.
const WordSet keys_of_tokens{"in_bounds_since_s",
                             "gap_count",
                             "gap_time_s",
                             "gap_fraction",
                             "longest_gap_s",
                             "gap_count_stabilized",
                             "gap_time_stabilized_s",
                             "worst_gap",
                             "gaps_by_cause",
                             "excess_time_s",
                             "excess_time_stabilized_s",
                             "min_holders",
                             "max_holders",
                             "holder_time_s",
                             "blind_time_s",
                             "blind_fraction"};
const WordSet keys_of_model_gaps{"model_gap_tolerant", "model_gap_time_s", "model_gap_time_stabilized_s"};

bool is_null(std::string_view key, const TimedScenario& scenario) {
  return !scenario.algorithm->has_tokens() &&
         (keys_of_tokens.contains(key) || (keys_of_model_gaps.contains(key) && !with_safe(scenario)));
}

/// One with no label is no metric.
struct Key {
  Metric metric;
  Json (*value)(const Run&);
  Applies applies = always;
};

Json to_value(Time time) { return in_seconds(time); }
Json to_value(const auto& value) { return value; }
template <class Value>
Json to_value(const std::optional<Value>& value) {
  return value ? to_value(*value) : Json();
}

Json mean_s(Wide total_ns, std::uint64_t count) {
  return count == 0 ? Json() : Json(static_cast<double>(total_ns) / static_cast<double>(count) / 1e9);
}

Json gap_json(const Gap& gap) {
  return {{"from_s", in_seconds(gap.from)},
          {"to_s", in_seconds(gap.to)},
          {"last_holder", to_value(gap.last_holder)},
          {"next_holder", to_value(gap.next_holder)},
          {"cause", name_of(gap.cause)}};
}

Json causes_json(const Run& run) {
  Json json = Json::object();
  for (std::size_t cause = 0; cause < cause_names.size(); ++cause) {
    if (const std::uint64_t count = run.gaps_by_cause.at(cause); count > 0)
      json[std::string(cause_names.at(cause))] = count;
  }
  return json;
}

double node_mean(const Run& run, const std::function<double(const Device&, const DeviceUse&)>& of) {
  double sum = 0;
  for (NodeId node = 0; node < run.devices.size(); ++node)
    sum += of(run.scenario->device->of(node), run.devices[node]);
  return sum / static_cast<double>(run.devices.size());
}

Json duty_cycle_json(const Run& run) {
  const auto awake_s = [](const Device& /*device*/, const DeviceUse& use) { return in_seconds(use.awake); };
  return node_mean(run, awake_s) / in_seconds(run.duration);
}

Json energy_json(const Run& run) {
  return node_mean(
      run, [&](const Device& device, const DeviceUse& use) { return device.joules(use, run.duration); });
}

Json battery_life_json(const Run& run) {
  const std::optional<FirstEmpty> first = first_empty(*run.scenario, run);
  return first ? Json(first->after_s) : Json();
}

Json first_empty_json(const Run& run) {
  const std::optional<FirstEmpty> first = first_empty(*run.scenario, run);
  return first ? Json(first->node) : Json();
}

Json worst_zone_json(const Run& run) {
  const std::optional<ZoneId> worst = run.worst_zone();
  return worst ? Json((*run.scenario->algorithm->zones())[*worst].name) : Json();
}

Json never_met_json(const Run& run) {
  Json json = Json::object();
  for (std::size_t condition = 0; condition < run.never_met.size(); ++condition)
    json[run.scenario->algorithm->declared().recurs[condition]] = run.never_met[condition];
  return json;
}

Json pieces_json(const Run& run) {
  const auto& [dead, down, pieces] = run.survival;
  return dead.empty() && down.empty() && pieces.empty() ? 1 : pieces.size();
}

LinkId edge_count(const Algorithm& algorithm) { return algorithm.real_graph().port_count() / 2; }

Json measures_json(const Algorithm& algorithm, const Ending& ending) {
  Json json = Json::object();
  for (std::size_t place = 0; place < ending.measures.size(); ++place)
    json[algorithm.declared().measures[place]] = to_value(ending.measures[place]);
  return json;
}

#define OF_RUN(value) [](const Run& run) { return to_value(value); }

constexpr std::array keys{
    Key{{"duration_s"}, OF_RUN(run.duration)},
    Key{{"verdict"}, OF_RUN(name_of(run.verdict()))},
    Key{{"model_gap_tolerant", proportion, "share of runs with no model gap", true},
        OF_RUN(run.stabilized_at ? Json(run.while_stabilized[model_gap] == Time{}) : Json())},
    Key{{"stabilized_at_s", student, "time to stabilize (s)"}, OF_RUN(run.stabilized_at)},
    Key{{"in_bounds_since_s", student, "holders within bounds since (s)"}, OF_RUN(run.in_bounds_since)},
    Key{{"stabilized_time_s", student, "time stabilized (s)", true, Limit::duration},
        OF_RUN(run.stabilized_time)},
    Key{{"gap_count", rare_count, "gaps in a run"}, OF_RUN(run.gap_count)},
    Key{{"gap_time_s", rare_time, "time blind (s)"}, OF_RUN(run.overall[gap])},
    Key{{"gap_fraction", rare_share, "share of time blind"}, OF_RUN(1.0 * run.overall[gap] / run.duration)},
    Key{{"longest_gap_s", rare_time, "longest gap (s)"}, OF_RUN(run.longest_gap.value_or(Gap()).duration())},
    Key{{"gap_count_stabilized", rare_count, "gaps while stabilized"}, OF_RUN(run.gap_count_stabilized)},
    Key{{"gap_time_stabilized_s", rare_time, "time blind while stabilized (s)"},
        OF_RUN(run.while_stabilized[gap])},
    Key{{"worst_gap"}, OF_RUN(run.longest_gap ? gap_json(*run.longest_gap) : Json())},
    Key{{"gaps_by_cause"}, causes_json},
    Key{{"model_gap_time_s", rare_time, "model gap (s)"}, OF_RUN(run.overall[model_gap])},
    Key{{"model_gap_time_stabilized_s", rare_time, "model gap while stabilized (s)"},
        OF_RUN(run.while_stabilized[model_gap])},
    Key{{"excess_time_s", rare_time, "time with too many holders (s)"}, OF_RUN(run.overall[excess])},
    Key{{"excess_time_stabilized_s", rare_time, "excess while stabilized (s)"},
        OF_RUN(run.while_stabilized[excess])},
    Key{{"min_holders", extreme, "fewest holders", true, Limit::nodes}, OF_RUN(run.fewest_holders())},
    Key{{"max_holders", extreme, "most holders", false, Limit::nodes}, OF_RUN(run.most_holders())},
    Key{{"holder_time_s"}, OF_RUN(mapped(run.holder_time, in_seconds))},
    Key{{"shortfall_time_stabilized_s"}, OF_RUN(run.while_stabilized[shortfall]), with_several_holders},
    Key{{"fewer_holders_time_s"}, OF_RUN(run.with_fewer_holders), with_several_holders},
    Key{{"unsafe_time_s", rare_time, "time unsafe (s)"}, OF_RUN(run.overall[unsafe]), with_safe},
    Key{{"unsafe_time_stabilized_s", rare_time, "time unsafe while stabilized (s)"},
        OF_RUN(run.while_stabilized[unsafe]),
        with_safe},
    Key{{"safe_since_s", student, "every node safe since (s)"}, OF_RUN(run.safe_since), with_safe},
    Key{{"never_met"}, never_met_json, with_recurs},
    Key{{"moves", student, "moves"}, OF_RUN(run.moves)},
    Key{{"longest_idle_s", longest, "longest time without a move (s)", false, Limit::duration},
        OF_RUN(run.longest_idle)},
    Key{{"stalled", proportion, "share of runs that stalled"}, OF_RUN(run.stalls.at_all)},
    Key{{"stalled_outside_faults"}, OF_RUN(run.stalls.outside_faults), faulty},
    Key{{"messages_sent", student, "messages sent"}, OF_RUN(run.traffic.sent)},
    Key{{"messages_lost", student, "messages lost"}, OF_RUN(run.traffic.lost)},
    Key{{"mean_delay_s", student, "measured delay (s)"},
        OF_RUN(mean_s(run.traffic.crossing_ns, run.traffic.crossed))},
    Key{{"messages_received", student, "frames received"}, OF_RUN(run.traffic.received), with_radio},
    Key{{"messages_collided", student, "frames lost to collisions"}, OF_RUN(run.traffic.collided), with_radio},
    Key{{"messages_dropped", student, "frames dropped on a busy channel"},
        OF_RUN(run.traffic.dropped),
        with_radio},
    Key{{"airtime_fraction", student, "share of time on the air, busiest node", false, Limit::one},
        OF_RUN(1.0 * run.traffic.most_airtime / run.duration),
        with_radio},
    Key{{"messages_duplicated", student, "messages duplicated"}, OF_RUN(run.traffic.duplicated), duplicating},
    Key{{"messages_discarded", student, "messages discarded as overtaken"},
        OF_RUN(run.traffic.discarded),
        discarding},
    Key{{"messages_corrupted", student, "messages corrupted"}, OF_RUN(run.traffic.corrupted), faulty},
    Key{{"messages_lost_to_outages", student, "messages lost to outages"},
        OF_RUN(run.traffic.lost_to_outages),
        faulty},
    Key{{"messages_lost_to_crashes", student, "messages lost to crashes"},
        OF_RUN(run.traffic.lost_to_crashes),
        faulty},
    Key{{"fault_count", student, "faults"}, OF_RUN(run.recoveries.faults), faulty},
    Key{{"faults_unrecovered", rare_count, "faults not recovered from"},
        OF_RUN(run.recoveries.faults - run.recoveries.recovered),
        faulty},
    Key{{"recovery_time_s", student, "recovery time (s)"},
        OF_RUN(mean_s(run.recoveries.total_ns, run.recoveries.recovered)),
        faulty},
    Key{{"longest_recovery_s", student, "longest recovery (s)"},
        OF_RUN(run.recoveries.recovered > 0 ? to_value(run.recoveries.longest) : Json()),
        faulty},
    Key{{"recovering_for_s"}, OF_RUN(run.recoveries.under_way), faulty},
    Key{{"dead_nodes"}, OF_RUN(run.survival.dead), faulty},
    Key{{"pieces"}, pieces_json, faulty},
    Key{{"false_timeouts", rare_count, "false time-outs"}, OF_RUN(run.false_timeouts), with_timeout},
    Key{{"handovers", student, "handovers"}, OF_RUN(run.handovers), with_timeout},
    Key{{"blind_time_s", rare_time, "time blind, with wake-up (s)"}, OF_RUN(run.blind), with_device_or_zones},
    Key{{"blind_fraction", rare_share, "share of time blind, with wake-up"},
        OF_RUN(in_seconds(run.blind) / in_seconds(run.duration)),
        with_device_or_zones},
    Key{{"worst_zone"}, worst_zone_json, with_zones},
    Key{{"worst_zone_blind_fraction", rare_share, "share of time blind, worst zone"},
        OF_RUN(in_seconds(run.zones[run.worst_zone().value_or(0)].blind) / in_seconds(run.duration)),
        with_zones},
    Key{{"duty_cycle", student, "share of time awake", false, Limit::one}, duty_cycle_json, with_device},
    Key{{"energy_j", student, "energy of a node (J)"}, energy_json, with_device},
    Key{{"battery_life_s", student, "time until the first battery is empty (s)", true},
        battery_life_json,
        with_device},
    Key{{"first_empty_node"}, first_empty_json, with_device},
    Key{{"lowest_charge", student, "lowest charge of any battery", true, Limit::one},
        OF_RUN(lowest_charge(*run.scenario, run)),
        with_device},
    Key{{"year_could_repeat"},
        OF_RUN(std::ranges::all_of(run.devices, &DeviceUse::could_repeat)),
        with_a_year_of_battery},
    Key{{"on_first_charge_s"},
        OF_RUN(std::ranges::max(run.devices, {}, &DeviceUse::on_first_charge).on_first_charge),
        with_a_year_of_battery},
    Key{{"nodes", student, "nodes"}, OF_RUN(run.scenario->algorithm->real_nodes())},
    Key{{"edges", student, "edges"}, OF_RUN(edge_count(*run.scenario->algorithm))},
    Key{{"correct", proportion, "share of stabilized runs with a correct result", true},
        OF_RUN(run.ending.correct)},
    Key{{"measures"}, OF_RUN(measures_json(*run.scenario->algorithm, run.ending))},
    Key{{"fingerprint"}, OF_RUN(format_fingerprint(run.fingerprint))}};

#undef OF_RUN

constexpr std::array stepped_metrics{Metric{"converged", proportion, "share of runs that converged", true},
                                     Metric{"steps", student, "steps to converge"},
                                     Metric{"rounds", student, "rounds to converge"}};

/// Scripts count on this order of columns. Metrics that it does not name follow.
constexpr std::string_view first_header =
    "gap_fraction, gap_count, gap_time_s, longest_gap_s, gap_count_stabilized, gap_time_stabilized_s, "
    "model_gap_time_s, model_gap_time_stabilized_s, excess_time_s, excess_time_stabilized_s, violated, "
    "model_gap_tolerant, stabilized_at_s, in_bounds_since_s, stabilized_time_s, min_holders, max_holders, "
    "converged, steps, rounds, moves, messages_sent, messages_lost, mean_delay_s, messages_duplicated, "
    "messages_corrupted, messages_lost_to_outages, messages_lost_to_crashes, fault_count, faults_unrecovered, "
    "recovery_time_s, longest_recovery_s, blind_time_s, blind_fraction, duty_cycle, energy_j, battery_life_s";

}  // namespace

std::span<const Metric> metrics() {
  static const std::vector<Metric> list = [] {
    std::vector<Metric> all(stepped_metrics.begin(), stepped_metrics.end());
    all.push_back({"violated", proportion, "share of runs violated"});
    for (const Key& key : keys) {
      if (!key.metric.label.empty()) all.push_back(key.metric);
    }
    const std::vector<std::string> first_columns = split(first_header, ", ");
    std::ranges::stable_sort(
        all, {}, [&](const Metric& metric) { return std::ranges::find(first_columns, metric.name); });
    return all;
  }();
  return list;
}

bool reports(const Scenario& scenario, std::string_view metric) {
  const Declaration& declared = instance_of(scenario).algorithm->declared();
  if (metric.starts_with(measure_prefix))
    return std::ranges::count(declared.measures, metric.substr(measure_prefix.size())) > 0;
  if (metric == "correct") return declared.has_correct;
  if (is_one_of(metric, {"violated", "moves", "nodes", "edges"})) return true;
  const auto* timed = std::get_if<TimedScenario>(&scenario);
  if (timed == nullptr) return std::ranges::count(stepped_metrics, metric, &Metric::name) > 0;
  return std::ranges::any_of(keys, [&](const Key& key) {
    return key.metric.name == metric && key.applies(*timed) && !is_null(metric, *timed);
  });
}

bool is_void(const Json& summary, std::string_view metric) {
  if (metric == "correct") return true;
  const auto found = summary.find("gap_count");
  return found != summary.end() && found->is_null() &&
         (keys_of_tokens.contains(metric) || keys_of_model_gaps.contains(metric));
}

std::string format_fingerprint(std::uint64_t fingerprint) { return fmt::format("{:016x}", fingerprint); }

Json summary_json(const TimedScenario& scenario, const Summary& summary, std::string_view engine) {
  Json json{
      {"format_version", format_version}, {"version", version()}, {"engine", engine}, {"seed", scenario.seed}};
  const Run run{summary, &scenario};
  for (const Key& key : keys) {
    if (key.applies(scenario))
      json[std::string(key.metric.name)] = is_null(key.metric.name, scenario) ? Json() : key.value(run);
  }
  return json;
}

Json summary_json(const SteppedScenario& scenario, const Convergence& convergence) {
  const Convergence::Sample& last = convergence.samples.back();
  const auto if_converged = [&](std::uint64_t count) { return convergence.converged ? Json(count) : Json(); };
  return {{"format_version", format_version},
          {"version", version()},
          {"model", "state-reading"},
          {"seed", scenario.seed},
          {"verdict", name_of(convergence.converged ? Verdict::held : Verdict::not_stabilized)},
          {"converged", convergence.converged},
          {"steps", if_converged(last.steps)},
          {"moves", if_converged(last.moves)},
          {"rounds", if_converged(last.rounds)},
          {"steps_taken", last.steps},
          {"nodes", scenario.algorithm->real_nodes()},
          {"edges", edge_count(*scenario.algorithm)},
          {"correct", to_value(convergence.ending.correct)},
          {"measures", measures_json(*scenario.algorithm, convergence.ending)},
          {"fingerprint", format_fingerprint(convergence.fingerprint)}};
}

std::vector<std::string_view> metric_names() {
  std::vector<std::string_view> names(metrics().size());
  std::ranges::transform(metrics(), names.begin(), &Metric::name);
  return names;
}

Metric metric_named(std::string_view name) {
  if (name.starts_with(measure_prefix)) return {name, student, name.substr(measure_prefix.size())};
  return *std::ranges::find(metrics(), name, &Metric::name);
}

}  // namespace gapsim
