#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

#include "scenario/sections.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

/// The kinds of fault that a scenario may list, and then a shorthand.
constexpr std::array<std::string_view, 4> listed_kinds{"corrupt", "crash", "outage", "join"};

void refuse_zone(const Field& field, const Zones& zones) {
  const auto names = mapped(zones, [](const Zone& zone) { return std::string_view(zone.name); });
  const std::string_view example = nearest(field.written(), names).value_or(names.front());
  field.expect(fmt::format(R"("random", or the name of a zone, such as "{}")", printable(example)));
}

void read_affected_zone(const Field& field, const Algorithm* algorithm, FaultLaw& law) {
  if (!field.given()) return void(field.expect(R"(the name of a zone, or "random")"));
  const Zones* zones = algorithm != nullptr ? algorithm->zones() : nullptr;
  if (zones == nullptr) {
    // If they were given, what is wrong with them has been said.
    if (field.document().json().value("zones", Json()).is_null())
      field.refuse(fmt::format("found {}, but the scenario has no `zones`", quoted(field.json())));
    return;
  }
  const std::string name(trimmed(field.written()));
  law.fault.zone = zones->named(name);
  if (law.fault.zone && name == "random") {
    field.refuse(R"("random" means any zone, so give the zone of that name another)");
  } else if (law.fault.zone) {
    law.fault.targets = (*zones)[*law.fault.zone].nodes;
    field.resolve_text(name);
  } else if (field.is("random")) {
    law.random_zones = algorithm->setting().zones;
  } else {
    refuse_zone(field, *zones);
  }
}

void read_cut_links(const Field& field, const Algorithm* algorithm, Fault& fault) {
  fault.everywhere = field["between"].is("all");
  if (!fault.everywhere) {
    fault.targets = read_link_or_pair(field, algorithm);
  } else if (algorithm != nullptr) {
    algorithm->topology().for_each_link([&](LinkId link) { fault.targets.push_back(link); });
  }
}

void read_nodes(const Field& field, const Algorithm* algorithm, FaultLaw& law) {
  constexpr std::string_view allowed = R"("all", "random", {"zone": NAME} or a list of nodes such as [2])";
  if (field.is_object()) return read_affected_zone(field["zone"], algorithm, law);
  law.fault.everywhere = field.is("all");
  law.random_node = field.is("random");
  if (law.fault.everywhere || law.random_node) return;
  const std::vector<Field> items = field.is_list() ? field.items(allowed) : std::vector<Field>();
  if (items.empty()) field.expect(allowed);
  std::vector<NodeId>& nodes = law.fault.targets;
  for (const Field& item : items) {
    if (const std::optional<NodeId> node = read_node(item, algorithm)) nodes.push_back(*node);
  }
  std::ranges::sort(nodes);
  if (const auto twice = std::ranges::adjacent_find(nodes); twice != nodes.end())
    field.refuse(fmt::format("node {} is listed twice", *twice));
}

void read_time(const Field& field, Time end, FaultLaw& law) {
  const Field at = field["at"];
  const Field interval = field["mean_interval"];
  if (interval.given() == at.given()) {
    field.refuse(
        R"(a fault takes either a time, as in "at": "10s", or a Poisson rate, as in "mean_interval": "5min")");
  } else if (interval.given()) {
    law.mean_interval = interval.duration({Time{1}, longest_interval}).value_or(longest_time);
  } else {
    law.fault.at = at.duration(any_duration).value_or(Time{});
    if (law.fault.at >= end) at.warn("the run is over by then, so this fault never happens");
  }
}

/// A node or an edge that is added later is down or out until then.
FaultLaw read_join(const Field& field, const Algorithm* algorithm, FaultLaw law) {
  if (law.mean_interval || law.fault.at == Time{})
    field.refuse(R"(a node or an edge joins once, after the start, as in "at": "2d")");
  Fault& fault = law.fault;
  fault.length = std::exchange(fault.at, Time{});
  fault.restart = Restart::blank;
  fault.kind = field["nodes"].given() ? FaultKind::crash : FaultKind::outage;
  if (fault.kind == FaultKind::crash) read_nodes(field["nodes"], algorithm, law);
  if (fault.kind == FaultKind::outage) read_cut_links(field, algorithm, fault);
  return law;
}

FaultLaw read_fault(const Field& field, const Algorithm* algorithm, Time end) {
  FaultLaw law;
  Fault& fault = law.fault;
  read_time(field, end, law);
  const std::optional<std::size_t> kind = field["kind"].choice(listed_kinds, std::nullopt);
  if (!kind) {
    field.skip_rest();
    return law;
  }
  if (listed_kinds.at(*kind) == "join") return read_join(field, algorithm, law);
  fault.kind = static_cast<FaultKind>(*kind);
  if (fault.kind == FaultKind::outage && field["nodes"].given()) {
    field["nodes"].refuse(
        R"(an outage cuts the link "between" two nodes. For a power cut, use "kind": "crash")");
    field.skip_rest();
    return law;
  }
  if (fault.kind == FaultKind::outage) {
    read_cut_links(field, algorithm, fault);
  } else {
    read_nodes(field["nodes"], algorithm, law);
  }
  if (fault.kind == FaultKind::corrupt) {
    fault.what = static_cast<Corrupts>(field["what"].choice(corrupts_names, 0).value_or(0));
  } else if (field["for"].given()) {
    fault.length = field["for"].duration(positive_duration).value_or(never);
  }
  if (fault.kind == FaultKind::crash)
    fault.restart = field["restart"].choice<Restart>({"kept", "initial", "random", "blank"});
  return law;
}

}  // namespace

std::vector<FaultLaw> read_faults(const Field& field, const Algorithm* algorithm, Time end) {
  std::vector<FaultLaw> laws;
  double occurrences = 0;
  for (const Field& item :
       field.items(R"(a list such as [{"at": "10s", "kind": "corrupt", "nodes": "all"}])")) {
    const FaultLaw& law = laws.emplace_back(read_fault(item, algorithm, end));
    const NodeId nodes = algorithm != nullptr ? algorithm->n() : 1;
    // A jam costs no more than a crash of all nodes, which also touches every link.
    const double targets = law.fault.is_jam() ? nodes : law.breadth(nodes);
    occurrences += targets * (law.mean_interval ? in_seconds(end) / in_seconds(*law.mean_interval) : 1);
  }
  if (occurrences > most_fault_occurrences) {
    field.refuse(fmt::format("these would affect a node or link about {} times; the limit is {}",
                             rounded(occurrences), grouped(most_fault_occurrences)));
  }
  return laws;
}

}  // namespace gapsim
