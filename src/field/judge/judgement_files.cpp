#include <nlohmann/json.hpp>

#include "field/judge/judgement.hpp"
#include "results/measured.hpp"
#include "results/tables.hpp"

namespace gapsim {
namespace {

Json zones_as_json(const LogJudgement& judgement) {
  Json json = Json::array();
  for (ZoneId zone = 0; zone < judgement.blindness.zones.size(); ++zone) {
    const ZoneTimes& times = judgement.blindness.zones[zone];
    json.push_back({{"zone", (*judgement.judged.algorithm->zones())[zone].name},
                    {"blind_time_s", in_seconds(times.blind)},
                    {"blind_time_at_most_s", in_seconds(judgement.at_most.zones[zone].blind)},
                    {"longest_blind_s", in_seconds(times.longest_blind)}});
  }
  return json;
}

Json blindness_as_json(const LogJudgement& judgement) {
  const Blindness& found = judgement.blindness;
  const auto share = [&](Time time) { return in_seconds(time) / in_seconds(judgement.window.length()); };
  const std::optional<ZoneId> worst = Summary{.zones = found.zones}.worst_zone();
  Json json{{"blind_time_s", in_seconds(found.blind)},
            {"blind_time_at_most_s", in_seconds(judgement.at_most.blind)},
            {"blind_time_if_silent_s", in_seconds(judgement.blind_if_silent)},
            {"blind_fraction", share(found.blind)},
            {"gap_count", found.gaps.size()},
            {"worst_zone", worst ? Json((*judgement.judged.algorithm->zones())[*worst].name) : Json()},
            {"worst_zone_blind_fraction", worst ? share(found.zones[*worst].blind) : 0},
            {"zones", zones_as_json(judgement)}};
  for (Json& value : json) value = judgement.has_blindness ? value : Json();
  return json;
}

/// Null unless every step was replayed.
Json traffic_as_json(const TimedScenario& scenario, const LogJudgement& judgement) {
  const Conformance& found = judgement.conformance;
  if (found.conforms() != true) return {{"moves", nullptr}, {"handovers", nullptr}, {"messages_sent", nullptr}};
  const auto is_judged = [&](Time time) { return judgement.window.from <= time && time < judgement.window.to; };
  std::ptrdiff_t messages = 0;
  scenario.topology().for_each_link([&](LinkId link) {
    messages +=
        std::ranges::count_if(found.sent[scenario.topology().sender(link)], is_judged, &LoggedFrame::time);
  });
  return {{"moves", std::ranges::count_if(found.moves, is_judged)},
          {"handovers", std::ranges::count_if(found.handovers, is_judged)},
          {"messages_sent", messages}};
}

void write_measured_links(const LogJudgement& judgement, const Path& folder) {
  if (judgement.links.empty()) return;
  const Algorithm& algorithm = *judgement.judged.algorithm;
  OutputFile file(folder / "measured-links.csv");
  file.write("time_s,src,dst,loss\n");
  for (const auto& [ends, losses] : judgement.links) {
    const std::string names =
        csv_cell(algorithm.name_of(ends.first)) + ',' + csv_cell(algorithm.name_of(ends.second));
    for (const auto& [time, is_lost] : losses)
      file.write(fmt::format("{},{},{}\n", format_seconds(time), names, is_lost ? 1 : 0));
  }
  file.close();
}

}  // namespace

Json judgement_json(const TimedScenario& scenario, const DeviceLogs& logs, const LogJudgement& judgement) {
  const Algorithm& algorithm = *scenario.algorithm;
  Json json{{"format_version", format_version},
            {"version", version()},
            {"engine", judged_engine},
            {"repeatable", false},
            {"from", logs.describe(judgement.window.from)},
            {"to", logs.describe(judgement.window.to)},
            {"from_s", in_seconds(judgement.window.from)},
            {"to_s", in_seconds(judgement.window.to)},
            {"duration_s", in_seconds(judgement.window.length())},
            {"grace_s", in_seconds(grace_of(scenario))},
            {"clock_error_s", in_seconds(judgement.clock_error)},
            {"verdict", name_of(judgement.passes() ? Verdict::held : Verdict::violated)}};
  json.update(blindness_as_json(judgement));
  json["conforms"] = or_null(judgement.conformance.conforms());
  for (const char* list : {"departures", "cut_lines", "nodes_without_log", "links"}) json[list] = Json::array();
  for (const auto& [node, time, place, how] : judgement.conformance.departures) {
    json["departures"].push_back({{"node", algorithm.name_of(node)},
                                  {"time", logs.describe(time)},
                                  {"file", logs.files[place.file]},
                                  {"line", place.line},
                                  {"how", how}});
  }
  for (const auto [file, line] : logs.cut_lines)
    json["cut_lines"].push_back({{"file", logs.files[file]}, {"line", line}});
  for (NodeId node = 0; node < logs.rows.size(); ++node) {
    if (logs.rows[node].empty()) json["nodes_without_log"].push_back(algorithm.name_of(node));
  }
  for (const MeasuredLink& link : judgement.links) {
    json["links"].push_back({{"src", algorithm.name_of(link.ends.first)},
                             {"dst", algorithm.name_of(link.ends.second)},
                             {"sent", link.losses.size()},
                             {"lost", link.lost()}});
  }
  json.update(traffic_as_json(scenario, judgement));
  json["fingerprint"] = digest(compact(json));
  return json;
}

void write_tables(const LogJudgement& judgement, const Path& folder) {
  write_measured_links(judgement, folder);
  if (!judgement.has_blindness) return;
  const Zones& zones = *judgement.judged.algorithm->zones();
  const Blindness& found = judgement.blindness;
  write_file(folder / "zones.csv", zone_table(zones, found.zones));

  RowWriter timeline(folder / "timeline.csv", "time_s,holders\n");
  for (const auto& [time, count] : found.seeing_nodes) timeline.row(time, count);
  RowWriter holdings(folder / "holdings.csv", "node,token,from_s,to_s\n");
  for (const NodeSpan& span : judgement.seeing)
    holdings.row(span.node, judged_token, span.when.from, span.when.to);
  RowWriter intervals(folder / "spells.csv", "node,kind,from_s,to_s\n");
  for (const NodeSpan& span : judgement.unlogged)
    intervals.row(span.node, interval_names[0], span.when.from, span.when.to);
  RowWriter blind(folder / "blind.csv", "from_s,to_s,duration_s,zone\n");
  for (const auto& [zone, from, to] : found.intervals)
    blind.row_ending_in(csv_cell(zones[zone].name), from, to, to - from);
  RowWriter gaps(folder / "gaps.csv", "from_s,to_s,duration_s,last_holder,next_holder,cause,zones\n");
  for (const Gap& gap : found.gaps) {
    const std::string names = joined(mapped(gap.zones, [&](ZoneId zone) { return zones[zone].name; }), ";");
    gaps.row_ending_in(csv_cell(names), gap.from, gap.to, gap.duration(), gap.last_holder, gap.next_holder,
                       judged_cause_names.at(static_cast<std::size_t>(gap.cause)));
  }
  for (RowWriter* file : {&timeline, &holdings, &intervals, &blind, &gaps}) file->close();
}

}  // namespace gapsim
