#include "report/fault_list.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/saved_run.hpp"
#include "results/tables.hpp"
#include "system/lists.hpp"

namespace gapsim {

Json faults_json(const TimedScenario& scenario, std::vector<FaultRow> rows) {
  for (FaultRow& row : rows) {
    if (!is_join(scenario, row.kind, row.lasts)) continue;
    row.kind = "join";
    row.lasts.from = row.lasts.to;
    if (row.recovery) row.recovery = std::max(Time{}, *row.recovery - row.lasts.to);
  }
  std::ranges::stable_sort(rows, {}, [](const FaultRow& row) { return row.lasts.from; });
  const auto time_json = [](std::optional<Time> time) { return time ? Json(time->count()) : Json(); };
  Json json = Json::array();
  for (const auto& [lasts, kind, target, recovery, blind] : rows)
    json.push_back({lasts.from.count(), lasts.to.count(), kind, target, time_json(recovery), time_json(blind)});
  return json;
}

void FaultList::add(const FaultOutcome& outcome) {
  outcomes_.push_back(outcome);
  if (outcomes_.size() > 2 * most_) outcomes_ = worst();
}

std::vector<FaultOutcome> FaultList::worst() const {
  return greatest(outcomes_, most_, [](const FaultOutcome& each) { return each.recovery.value_or(never); });
}

Json FaultList::json() const {
  constexpr std::size_t longest_target = 40;
  const Algorithm& algorithm = *scenario_->algorithm;
  std::vector<FaultRow> rows;
  for (const auto& [fault, recovery, blind] : worst()) {
    const bool lasts = fault.kind != FaultKind::corrupt;
    const Time over = lasts ? fault.at + std::min(scenario_->duration - fault.at, fault.length) : fault.at;
    std::string target = describe_target(fault, algorithm, /*by_name=*/true);
    if (const std::size_t cut = target.find(' ', longest_target); cut != std::string::npos)
      target = target.substr(0, cut) + " …";
    const std::string kind =
        lasts ? std::string(name_of(fault.kind)) : fmt::format("corrupt {}", name_of(fault.what));
    rows.push_back({{fault.at, over},
                    kind,
                    target,
                    recovery,
                    algorithm.has_tokens() ? std::optional(blind) : std::nullopt});
  }
  return {{"faults", faults_json(*scenario_, std::move(rows))}};
}

}  // namespace gapsim
