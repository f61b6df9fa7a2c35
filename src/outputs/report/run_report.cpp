#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "figures/charge_chart.hpp"
#include "report/fault_list.hpp"
#include "report/interval_list.hpp"
#include "report/recorder.hpp"
#include "report/report.hpp"
#include "report/stored_run_report.hpp"
#include "report/zone_list.hpp"
#include "results/measured.hpp"
#include "results/summary_json.hpp"
#include "results/warnings.hpp"
#include "text/wording.hpp"
#include "words/fault_words.hpp"
#include "words/kept_narrative.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_runs_shown = 12;
constexpr std::size_t room_for_gaps = 40'000;
constexpr std::size_t room_for_faults = 4'000;
constexpr std::size_t room_for_intervals = 20'000;
constexpr std::size_t most_zones_of_a_gap = 4;

/// A move changes a state and two caches, and with them a holding and a count.
Outline outline_of(const TimedScenario& scenario, double messages, double moves) {
  const NodeId nodes = std::max(scenario.algorithm->n(), scenario.topology().port_count() / 2);
  const double width = 1.0 * nodes / scenario.algorithm->n();
  // A frame takes a row for each neighbour.
  const double receivers =
      scenario.radio ? 1.0 * scenario.topology().port_count() / scenario.algorithm->real_nodes() : 1;
  return {scenario.duration, nodes, messages * receivers + 5 * moves * width + nodes};
}

Outline outline_of_run(const SavedRun& run) {
  for (const char* table : {"timeline.csv", "holdings.csv", "gaps.csv"}) {
    if (!exists(run.folder() / table))
      throw BadInput(fmt::format("{}: is incomplete: {} is missing", run.folder().string(), table));
  }
  GapList gaps(most_incidents_kept);
  std::uint64_t count = 0;
  run.read_gaps([&](const Gap& gap) {
    gaps.on_gap(gap);
    count += gap.has_no_holder() ? 1 : 0;
  });
  if (run.timed().algorithm->has_tokens() && run.summary().value("gap_count", Json()) != count)
    throw BadInput(fmt::format("{}: is incomplete: gaps.csv does not have the gaps that summary.json counts",
                               run.folder().string()));
  Outline outline = outline_of(run.timed(), value_of(run.summary(), "messages_sent").value_or(0),
                               value_of(run.summary(), "moves").value_or(0));
  for (const Gap& gap : gaps.longest()) outline.gaps.push_back({gap.from, gap.to});
  GapList blind(most_incidents_kept);
  run.read_blind_intervals([&](const BlindInterval& interval) { blind.on_gap({interval.from, interval.to}); });
  for (const Gap& interval : blind.longest()) outline.blind_zones.push_back({interval.from, interval.to});
  GapList recoveries(most_incidents_kept);
  run.read_recoveries([&](Time from, std::optional<Time> recovery) {
    recoveries.on_gap({from, recovery ? from + *recovery : outline.duration});
  });
  // A join begins at time 0 in the table, which is not when anything happens.
  run.read_faults([&](Time from, Time to, std::string_view kind) {
    if (kind == "join") outline.faults.push_back({from, to});
  });
  for (const Gap& fault : recoveries.longest()) outline.faults.push_back({fault.from, fault.to});
  return outline;
}

/// The folder's name, with as many of those above it as tell it from the other runs'.
std::string distinct_name(const SavedRun& run, std::span<const SavedRun> runs) {
  const Path own = canonical(run.folder());
  Path above = own.parent_path();
  const auto is_alike = [&](const SavedRun& other) {
    const Path path = canonical(other.folder());
    return path != own && path.string().ends_with("/" + own.lexically_relative(above).string());
  };
  while (above.has_relative_path() && std::ranges::any_of(runs, is_alike)) above = above.parent_path();
  return own.lexically_relative(above).string();
}

std::vector<std::string> simgrid_options(const SavedRun& run) {
  return run.summary().value("cfg", std::vector<std::string>());
}

/// Only a run that another release saved may give another result today.
bool replays_alike(const SavedRun& run, const Json& replayed) {
  if (replayed.at("fingerprint") == run.summary().value("fingerprint", Json())) return true;
  if (run.checked().is_timed() && run.summary().at("version") != version()) return false;
  throw BadInput(
      fmt::format("{}: scenario.json no longer replays to the fingerprint in summary.json, so one of them was "
                  "edited. Run it again with --force",
                  run.folder().string()));
}

Json summary_of(const SavedRun& run, std::span<const SavedRun> runs, std::string_view verdict,
                const Narrative& narrative) {
  std::string command = "gapsim run " + shell_path(run.folder() / "scenario.json");
  for (const std::string& option : simgrid_options(run)) command += " --cfg " + shell_word(option);
  const auto as_pair = [](const Fact& fact) { return std::array{fact.label, fact.text}; };
  return {
      {"title", narrative.title},
      {"label", fmt::format("{}: {}", distinct_name(run, runs), describe_instance(run.checked().algorithm()))},
      {"outcome", run.summary().value("correct", Json()) == false ? "not correct" : verdict},
      {"warnings", run.checked().warnings},
      {"headline", narrative.headline},
      {"verdict", narrative.verdict},
      {"notes", narrative.notes},
      {"findings", mapped(narrative.findings, as_pair)},
      {"setting", mapped(narrative.setting, as_pair)},
      {"failures", describe_failures(*run.checked().resolved)},
      {"scenario", pretty(Document::open(run.folder() / "scenario.json").json())},
      {"command", command}};
}

Json summary_of_measured(const SavedRun& run, std::span<const SavedRun> runs) {
  const auto [narrative, command] = read_narrative(run.folder());
  Json json = summary_of(run, runs, run.summary().value("verdict", ""), narrative);
  json["warnings"] = run.summary().value("warnings", Json::array());
  json["isJudged"] = is_judged(run.summary());
  json["command"] = command.empty() ? json["command"].get<std::string>() + " --engine udp" : command;
  return json;
}

Json gaps_json(const GapList& list, std::span<const std::string_view> causes = cause_names) {
  std::vector<Gap> gaps = list.longest();
  std::ranges::sort(gaps, {}, &Gap::from);
  Json rows = Json::array();
  for (Gap& gap : gaps) {
    rows.push_back({gap.from.count(), gap.duration().count(), or_null(gap.last_holder),
                    or_null(gap.next_holder), gap.cause});
    if (gap.zones.empty()) continue;
    rows.back().push_back(gap.zones.size());
    gap.zones.resize(std::min(gap.zones.size(), most_zones_of_a_gap));
    rows.back().push_back(gap.zones);
  }
  Json totals = Json::array();
  for (const auto& [cause, total] : list.by_cause())
    totals.push_back({causes[static_cast<std::size_t>(cause)], total.first, total.second.count()});
  return {{"gaps", rows},
          {"causeTotals", totals},
          {"gapCount", list.count()},
          {"gapLengths", list.histogram()},
          {"causes", std::vector(causes.begin(), causes.end())}};
}

Json site_json(const Algorithm& algorithm) {
  const Site* site = algorithm.site();
  if (site == nullptr) return {};
  Json json{{"names", Json::array()},
            {"neighbours", Json::array()},
            {"positions", Json::array()},
            {"tour", Json::array()}};
  if (std::max(algorithm.n(), algorithm.topology().port_count() / 2) > most_nodes_kept) return json;
  json["names"] = site->names;
  json["tour"] = site->tour;
  for (NodeId id = 0; id < site->graph.size(); ++id)
    site->graph.for_each_port(
        id, [&](Port port) { json["neighbours"][id].push_back(site->graph.neighbour(id, port)); });
  for (const auto [x, y] :
       site->graph.size() <= most_nodes_drawn ? positions_to_draw(*site) : std::vector<Point>())
    json["positions"].push_back({x, y});
  return json;
}

Json zones_json(const Algorithm& algorithm) {
  Json json = Json::array();
  if (!watches_zones(algorithm)) return json;
  for (const Zone& zone : *algorithm.zones()) json.push_back({{"name", zone.name}, {"nodes", zone.nodes}});
  return json;
}

Json batteries_json(const ChargeChart& chart) {
  const auto in_percent = [](double share) { return std::round(1e4 * share) / 100; };
  Json json{{"curves", Json::array()}, {"axisTitle", chart.axis_title}, {"notes", chart.notes}};
  for (const ChargeChart::Curve& curve : chart.curves) {
    Json& own = json["curves"].emplace_back(Json{{"node", curve.node}, {"lowest", percent(curve.lowest)}});
    for (const ChargeSample& sample : curve.samples)
      own["samples"].push_back({sample.time.count(), in_percent(sample.lowest)});
  }
  return json;
}

/// What the scenario alone says.
Json run_json(const TimedScenario& scenario) {
  Json json{{"algorithm", declaration_json(*scenario.algorithm)},
            {"nodes", scenario.algorithm->real_nodes()},
            {"duration", scenario.duration.count()},
            {"meanDelay", scenario.duration.count()},
            {"scripted", scenario.send == SendPolicy::scripted},
            {"queues", scenario.queues()},
            {"hasRadio", scenario.radio.has_value()},
            {"replayed", true},
            {"hasTimeout", scenario.timeout.has_value()},
            {"intervals", Json::array()},
            {"intervalNames", interval_names},
            {"batteries", batteries_json(ChargeChart(scenario, {}))}};
  json["algorithm"]["wakes"] = scenario.wake_up() > Time{};
  return json;
}

struct Replay {
  Summary summary;
  Json json;
};

Replay replay(const TimedScenario& scenario, RunOptions options, std::span<const KeptPart> parts,
              std::span<const ZoneTimes> zone_times, std::size_t runs) {
  Recorder recorder(scenario, parts);
  Overview overview(scenario, zone_times, runs);
  ZoneList zones(overview.lanes(), zone_times, runs);
  GapList gaps(room_for_gaps / runs);
  FaultList faults(scenario, room_for_faults / runs);
  options.engine = options.simgrid_options.empty() ? fastest_engine(scenario) : Engine::simgrid;
  IntervalList intervals(scenario, parts, room_for_intervals / runs);
  options.observers = {&recorder, &overview, &gaps, &faults, &intervals, &zones};
  Summary summary = simulate(scenario, options);
  const Traffic& traffic = summary.traffic;
  Json json = run_json(scenario);
  if (traffic.crossed > 0) json["meanDelay"] = static_cast<Time::rep>(traffic.crossing_ns / traffic.crossed);
  json["faultCount"] = summary.recoveries.faults;
  json["intervals"] = intervals.json();
  json["batteries"] = batteries_json(ChargeChart(scenario, summary.charges));
  for (const Json& part : {gaps_json(gaps), faults.json(), overview.json(), recorder.json(), zones.json()})
    json.update(part);
  json.update(recorder.has_whole_run() ? Json{{"holdings", Json::array()}, {"heldStretches", Json::array()}}
                                       : overview.holdings().json());
  return {std::move(summary), std::move(json)};
}

/// With no replay there are no messages or states, but the tables have the rest.
Json from_tables(const SavedRun& run, std::span<const SavedRun> runs) {
  const std::vector<ZoneTimes> zone_times = run.zone_times();
  Overview overview(run.timed(), zone_times, runs.size());
  ZoneList zones(overview.lanes(), zone_times, runs.size());
  run.read_blind_intervals([&](const BlindInterval& interval) {
    overview.on_blind_zone(interval);
    zones.on_blind_zone(interval);
  });
  GapList gaps(room_for_gaps / runs.size());
  follow_tables(run, overview, gaps);
  Json json = run_json(run.timed());
  json.update(gaps_json(gaps, cause_names_of(run)));
  json.update(overview.json());
  json.update(faults_in_table(run, room_for_faults / runs.size()));
  json.update(overview.holdings().json());
  json.update(zones.json());
  json.update({{"details", Json::array()},
               {"cuts", Json::array()},
               {"states", Json::array()},
               {"stateMarks", Json::array()},
               {"replayed", false}});
  json["intervals"] = intervals_in_table(run, room_for_intervals / runs.size());
  if (is_measured(run.summary())) json["meanDelay"] = run.timed().timer.period.count();  // It paces the player.
  json["summary"] = is_measured(run.summary()) ? summary_of_measured(run, runs)
                                               : summary_of(run, runs, "outdated", narrate_tables(run));
  return json;
}

Json from_replay(const SavedRun& run, std::span<const SavedRun> runs, std::span<const KeptPart> parts,
                 const OnProgress& progress) {
  if (!run.has_whole_scenario() || is_measured(run.summary())) return from_tables(run, runs);
  auto [summary, json] = replay(run.timed(), {.simgrid_options = simgrid_options(run), .progress = progress},
                                parts, run.zone_times(), runs.size());
  const std::string engine = run.summary().value("engine", "");
  if (!replays_alike(run, summary_json(run.timed(), summary, engine))) return from_tables(run, runs);
  json["summary"] = summary_of(run, runs, name_of(summary.verdict()), narrate(run.checked(), summary, engine));
  json["summary"]["warnings"] = warnings_of(run.checked(), summary);
  return std::move(json);
}

Json report_of_convergences(std::span<const SavedRun> runs, const OnProgress& progress) {
  Json list = Json::array();
  for (const SavedRun& run : runs) {
    const SteppedScenario& scenario = run.checked().stepped();
    const Convergence convergence = converge(scenario, progress);
    Json enabled = Json::array();
    run.read_enabled([&](std::uint64_t steps, NodeId nodes) { enabled.push_back({steps, nodes}); });
    if (enabled.size() != convergence.samples.size())
      throw BadInput(fmt::format("{}: is incomplete: convergence.csv does not have the run's rows",
                                 run.folder().string()));
    const Json replayed = summary_json(scenario, convergence);
    replays_alike(run, replayed);
    list.push_back({{"summary", summary_of(run, runs, replayed.at("verdict").get<std::string>(),
                                           narrate(run.checked(), convergence))},
                    {"enabled", enabled}});
  }
  return {{"convergences", list}};
}

}  // namespace

Json declaration_json(const Algorithm& algorithm) {
  const Declaration& declared = algorithm.declared();
  return {{"name", declared.name},
          {"primer", declared.primer},
          {"variables", mapped(declared.variables, &Variable::name)},
          {"rules", declared.rules},
          {"tokens", declared.tokens},
          {"marks", lane_marks(algorithm)},
          {"level", level_name(algorithm)},
          {"hasSafe", declared.has_safe},
          {"bothWays", declared.reads != Reads::left},
          {"zones", zones_json(algorithm)},
          {"site", site_json(algorithm)}};
}

Json report_of_runs(std::span<const SavedRun> runs, std::optional<Window> asked, const OnProgress& progress) {
  if (runs.size() > most_runs_shown)
    throw BadInput(fmt::format("these are {} runs, and a report holds {} at most; a sweep compares more",
                               runs.size(), most_runs_shown));
  if (count_steps(runs)) return report_of_convergences(runs, progress);
  const std::vector<Outline> outlines = mapped(runs, outline_of_run);
  const auto parts = choose_kept_parts(outlines, asked);
  Json report{{"runs", Json::array()}};
  if (asked) report["asked"] = {asked->from.count(), asked->to.count()};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const OnProgress share = [&](double done) {
      progress((static_cast<double>(i) + done) / static_cast<double>(runs.size()));
    };
    report["runs"].push_back(from_replay(runs[i], runs, parts[i], share));
  }
  return report;
}

Json report_of_scenario(const CheckedScenario& checked, const OnProgress& progress) {
  const TimedScenario& scenario = checked.timed();
  const Summary summary = simulate(scenario, {.engine = Engine::native, .progress = progress});
  const Outline outline =
      outline_of(scenario, static_cast<double>(summary.traffic.sent), static_cast<double>(summary.moves));
  return {{"runs", Json::array({replay(scenario, {.progress = progress},
                                       choose_kept_parts({&outline, 1}).front(), summary.zones, 1)
                                    .json})}};
}

}  // namespace gapsim
