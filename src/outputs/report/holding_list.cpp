#include "report/holding_list.hpp"

#include <nlohmann/json.hpp>

namespace gapsim {
namespace {

constexpr std::size_t room_for_holdings = 300'000;
constexpr std::size_t room_for_stretches = 500;
constexpr std::size_t holdings_a_stretch = 200;

/// One flat list of short rows. A holding that reaches into several stretches is listed once.
std::vector<std::int64_t> cells_of(std::vector<Holding> holdings) {
  std::ranges::sort(holdings, {},
                    [](const Holding& each) { return std::tuple(each.from, each.node, each.token); });
  holdings.erase(std::unique(holdings.begin(), holdings.end()), holdings.end());
  std::vector<std::int64_t> cells;
  Time last{};
  for (const auto& [node, token, from, to] : holdings)
    cells.insert(cells.end(), {(from - std::exchange(last, from)).count(), node, token, (to - from).count()});
  return cells;
}

}  // namespace

HoldingList::HoldingList(Time duration, std::size_t runs)
    : most_(room_for_holdings / runs), columns_({Time{}, duration}, room_for_stretches / runs) {
  for (std::size_t column = 0; column < columns_.count(); ++column) stretches_.push_back({columns_[column]});
}

void HoldingList::add(const Holding& holding) {
  if (all_.size() <= most_) all_.push_back(holding);
  columns_.spread({holding.from, holding.to}, [&](std::size_t column, double /*share*/) {
    Stretch& stretch = stretches_[column];
    if (stretch.window.clip({holding.from, holding.to}).empty()) return;
    stretch.holdings.push_back(holding);
    if (stretch.holdings.size() > 2 * holdings_a_stretch) stretch.trim();
  });
}

void HoldingList::Stretch::trim() {
  if (holdings.size() <= holdings_a_stretch) return;
  std::ranges::sort(holdings, {}, &Holding::from);
  window.to = holdings[holdings_a_stretch].from;
  std::erase_if(holdings, [&](const Holding& holding) { return window.empty() || holding.from >= window.to; });
}

Json HoldingList::json() const {
  if (all_.size() <= most_) {
    const Json whole = Json::array({0, columns_.window().to.count()});
    return {{"holdings", cells_of(all_)}, {"heldStretches", Json::array({whole})}};
  }
  std::vector<Holding> kept;
  Json windows = Json::array();
  for (Stretch stretch : stretches_) {
    stretch.trim();
    if (stretch.window.empty()) continue;
    std::ranges::copy(stretch.holdings, std::back_inserter(kept));
    if (windows.empty() || windows.back()[1] != stretch.window.from.count())
      windows.push_back({stretch.window.from.count(), 0});
    windows.back()[1] = stretch.window.to.count();
  }
  return {{"holdings", cells_of(std::move(kept))}, {"heldStretches", windows}};
}

}  // namespace gapsim
