#include <fmt/format.h>

#include "results/tables.hpp"
#include "text/wording.hpp"

namespace gapsim {

std::string describe_target(const Fault& fault, const Algorithm& algorithm, bool by_name) {
  if (fault.everywhere) return "all";
  if (fault.zone && by_name) return "zone " + (*algorithm.zones())[*fault.zone].name;
  const auto node = [&](NodeId id) { return by_name ? algorithm.name_of(id) : std::to_string(id); };
  std::vector<std::string> names;
  for (const std::uint32_t target : fault.targets) {
    const bool of_link = fault.kind == FaultKind::outage;
    std::string name = of_link ? fmt::format("{}>{}", node(algorithm.real_ends(target).first),
                                             node(algorithm.real_ends(target).second))
                               : node(target);
    if (!of_link || std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return joined(names, " ");
}

FaultTable::FaultTable(const Algorithm& algorithm, const Path& folder)
    : algorithm_(&algorithm), file_(folder / "faults.csv") {
  file_.write(fmt::format("at_s,kind,what,target,for_s,recovery_time_s,blind_time_s{}\n",
                          algorithm.zones() != nullptr ? ",zone" : ""));
}

void FaultTable::add(const FaultOutcome& outcome) {
  const auto& [fault, recovery, blind] = outcome;
  const Zones* zones = algorithm_->zones();
  const std::string zone = fault.zone ? csv_cell((*zones)[*fault.zone].name) : "";
  file_.write(fmt::format(
      "{},{},{},{},{},{},{}{}\n", format_seconds(fault.at), name_of(fault.kind),
      fault.kind == FaultKind::corrupt ? name_of(fault.what) : "",
      describe_target(fault, *algorithm_, /*by_name=*/false),
      fault.length == never ? "" : format_seconds(fault.length), recovery ? format_seconds(*recovery) : "",
      algorithm_->has_tokens() ? format_seconds(blind) : "", zones != nullptr ? "," + zone : ""));
}

void FaultTable::on_end(Time end) {
  FaultOutcomes::on_end(end);
  file_.close();
}

}  // namespace gapsim
