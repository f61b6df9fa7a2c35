#include "figures/timeline_excerpt.hpp"

#include <cmath>

#include "figures/thresholds.hpp"
#include "system/lists.hpp"

namespace gapsim {
namespace {

constexpr std::size_t readable_holdings = 240;
constexpr std::size_t most_drawn_singly = 600;
constexpr std::size_t column_count = 450;
constexpr std::size_t lane_column_count = 225;

/// Rounded up to a few steps, so that neighbouring columns merge and the least share still shows.
double in_steps(double share) { return std::min(1.0, std::ceil(share * 12) / 12); }

/// Calls `visit(when, share)` for each band of columns with one share above zero.
template <class Visit>
void for_each_band(const Columns& columns, std::span<const double> shares, const Visit& visit) {
  for (std::size_t first = 0, end = 0; first < shares.size(); first = end) {
    const double share = in_steps(shares[first]);
    while (end < shares.size() && in_steps(shares[end]) == share) ++end;
    if (share > 0) visit(Window{columns[first].from, columns[end - 1].to}, share);
  }
}

/// Close up, few nodes of a large network take part, and each of those can have its lane.
void choose_lanes_for_few(Excerpt& excerpt, NodeId nodes, std::span<const Holding> holdings) {
  std::set<NodeId> active;
  for (const Holding& holding : holdings) active.insert(holding.node);
  if (nodes > thresholds::most_lanes && !active.empty() && active.size() <= thresholds::most_lanes)
    excerpt.lanes = Lanes(std::vector(active.begin(), active.end()), thresholds::most_lanes);
}

void add_bars(Excerpt& excerpt, const SavedRun& run, Window window) {
  const std::size_t tokens = lane_marks(*run.timed().algorithm).size();
  const Columns columns(window, lane_column_count);
  std::vector<std::vector<double>> shares(excerpt.lanes.size() * tokens, std::vector<double>(columns.count()));
  std::vector<Holding> holdings;
  run.read_holdings([&](const Holding& holding) {
    if (window.clip({holding.from, holding.to}).empty()) return;
    if (holdings.size() <= most_drawn_singly) holdings.push_back(holding);
    excerpt.lanes.for_each_of(holding.node, [&](std::size_t lane) {
      std::vector<double>& row = shares[lane * tokens + holding.token];
      columns.spread({holding.from, holding.to},
                     [&](std::size_t column, double share) { row[column] += share; });
    });
  });
  excerpt.binned = holdings.size() > most_drawn_singly;

  if (excerpt.binned) {
    for (std::size_t row = 0; row < shares.size(); ++row) {
      for_each_band(columns, shares[row], [&](Window when, double share) {
        excerpt.bars.push_back({when, row / tokens, static_cast<unsigned>(row % tokens), share});
      });
    }
    return;
  }
  if (!excerpt.lanes.are_grouped())
    choose_lanes_for_few(excerpt, run.timed().algorithm->real_nodes(), holdings);
  for (const Holding& holding : holdings) {
    excerpt.lanes.for_each_of(holding.node, [&](std::size_t lane) {
      excerpt.bars.push_back({window.clip({holding.from, holding.to}), lane, holding.token});
    });
  }
}

/// Those of one lane and kind that are less than a column apart are joined. Those too brief to see are left out
/// if they are wakings or are many, since widened they would fill the lanes.
void add_intervals(Excerpt& excerpt, const SavedRun& run, Window window) {
  const Time column = window.length() / column_count;
  const auto is_brief = [&](const NodeInterval& interval) {
    return 2 * (interval.to - interval.from) < column;
  };
  run.read_intervals([&](const NodeInterval& interval) {
    if (is_brief(interval) && !window.clip({interval.from, interval.to}).empty())
      ++excerpt.too_brief.at(static_cast<std::size_t>(interval.kind));
  });
  excerpt.too_brief.at(static_cast<std::size_t>(NodeInterval::Kind::waking)) = 0;
  for (std::size_t& count : excerpt.too_brief) count = count > thresholds::most_brief_intervals ? count : 0;

  std::map<std::pair<std::size_t, NodeInterval::Kind>, std::size_t> latest;
  run.read_intervals([&](const NodeInterval& interval) {
    const Window when = window.clip({interval.from, interval.to});
    const auto kind = static_cast<std::size_t>(interval.kind);
    const bool may_widen = interval.kind != NodeInterval::Kind::waking && excerpt.too_brief.at(kind) == 0;
    if (when.empty() || (is_brief(interval) && !may_widen)) return;
    std::vector<Excerpt::Bar>& bars = excerpt.intervals.at(kind);
    excerpt.lanes.for_each_of(interval.node, [&](std::size_t lane) {
      const auto [place, is_first] = latest.try_emplace({lane, interval.kind}, bars.size());
      if (!is_first && when.from < bars[place->second].when.to + column) {
        Window& joined = bars[place->second].when;
        joined = {std::min(joined.from, when.from), std::max(joined.to, when.to)};
      } else {
        place->second = bars.size();
        bars.push_back({when, lane});
      }
    });
  });
}

/// Intervals one by one while they are few, and otherwise by the share of each column.
class Shades {
 public:
  explicit Shades(Window window) : columns_(window, column_count), shares_(columns_.count()) {}

  void add(Window when) {
    when = columns_.window().clip(when);
    if (!when.empty() && single_.size() <= readable_holdings) single_.push_back(when);
    columns_.spread(when, [&](std::size_t column, double share) { shares_[column] += share; });
  }

  void append_to(std::vector<Excerpt::Shade>& shades, std::size_t heading) const {
    const auto append = [&](Window when, double share) { shades.push_back({when, share, heading}); };
    if (single_.size() > readable_holdings) return for_each_band(columns_, shares_, append);
    for (const Window when : single_) append(when, 1);
  }

 private:
  Columns columns_;
  std::vector<double> shares_;
  std::vector<Window> single_;
};

void add_gaps(Excerpt& excerpt, const SavedRun& run, Window window) {
  Shades gaps(window);
  run.read_gaps([&](const Gap& gap) { gaps.add({gap.from, gap.to}); });
  gaps.append_to(excerpt.gaps, 0);

  std::vector<Shades> zones(excerpt.lanes.size(), Shades(window));
  run.read_blind_intervals([&](const BlindInterval& interval) {
    zones[excerpt.lanes.heading_of(interval.zone)].add({interval.from, interval.to});
  });
  for (std::size_t lane = 0; lane < zones.size(); ++lane) zones[lane].append_to(excerpt.blind_zones, lane);
}

void add_levels(Excerpt& excerpt, const SavedRun& run, Window window) {
  const Columns columns(window.clip({Time{}, run.timed().duration}), column_count);
  std::vector<HolderSpread> spreads(columns.count());
  run.read_holders([&](Time from, Time to, NodeId holders) {
    const Window when = window.clip({from, to});
    if (!when.empty() && excerpt.levels.size() <= most_drawn_singly) {
      excerpt.levels.push_back({when, {holders, holders, static_cast<double>(holders)}});
    }
    columns.spread(when, [&](std::size_t column, double share) { spreads[column].add(holders, share); });
  });
  if (excerpt.levels.size() <= most_drawn_singly) return;
  excerpt.levels.clear();
  for (std::size_t column = 0; column < columns.count(); ++column) {
    if (spreads[column].min <= spreads[column].max)
      excerpt.levels.push_back({columns[column], spreads[column]});
  }
}

/// Of the faults of one kind that begin in one column, the longest stands for all.
void add_faults(Excerpt& excerpt, const SavedRun& run, Window window) {
  const Columns columns(window, column_count);
  std::map<std::pair<std::size_t, std::string_view>, Window> marks;
  run.read_faults([&](Time from, Time to, std::string_view kind) {
    const Window when = window.clip({from, std::max(to, from + Time{1})});
    if (when.empty()) return;
    columns.spread({when.from, when.from + Time{1}}, [&](std::size_t column, double /*share*/) {
      if (Window& mark = marks[{column, kind}]; when.length() > mark.length()) mark = when;
    });
  });
  for (const auto& [place, when] : marks) excerpt.faults.push_back({when, place.second});
}

/// With zones, the longest time that one of them was blind. A gap may then pass from zone to zone.
CloseUp find_worst(const SavedRun& run, Window window) {
  CloseUp worst;
  const auto is_worse = [&](const Gap& gap) {
    return !window.clip({gap.from, gap.to}).empty() && (!worst.gap || gap.duration() > worst.gap->duration());
  };
  run.read_blind_intervals([&](const BlindInterval& interval) {
    const Gap gap{.from = interval.from, .to = interval.to};
    if (is_worse(gap)) worst = {.gap = gap, .zone = (*run.timed().algorithm->zones())[interval.zone].name};
  });
  if (worst.gap) return worst;
  run.read_gaps([&](const Gap& gap) {
    if (is_worse(gap)) worst.gap = gap;
  });
  return worst;
}

}  // namespace

Excerpt::Excerpt(const SavedRun& run, Window window)
    : lanes(watches_zones(*run.timed().algorithm)
                ? Lanes(run.timed(), run.zone_times())
                : Lanes(numbers_below(run.timed().algorithm->real_nodes()), thresholds::most_lanes)) {
  add_bars(*this, run, window);
  add_intervals(*this, run, window);
  add_gaps(*this, run, window);
  add_faults(*this, run, window);
  if (window.from < run.timed().duration) add_levels(*this, run, window);
}

std::optional<CloseUp> choose_close_up(const SavedRun& run, Window window) {
  const Algorithm& algorithm = *run.timed().algorithm;
  window = window.clip({Time{}, run.timed().duration});
  const Time settled = std::max(window.from, run.stabilized_at().value_or(Time{}));
  std::size_t holdings = 0;
  std::vector<Holding> turns;  // The first token's, once the ring has settled.
  run.read_holdings([&](const Holding& holding) {
    if (window.clip({holding.from, holding.to}).empty()) return;
    ++holdings;
    if (holding.token == 0 && holding.from >= settled && turns.size() < readable_holdings / 2)
      turns.push_back(holding);
  });
  if (holdings <= readable_holdings) return std::nullopt;

  CloseUp close_up = algorithm.has_tokens() ? find_worst(run, window) : CloseUp();
  if (!algorithm.has_tokens() || (watches_zones(algorithm) && !close_up.gap)) {
    const auto part = static_cast<Time::rep>(
        2 + holdings / std::max<std::size_t>(readable_holdings, 8 * std::size_t{algorithm.n()}));
    return CloseUp{.window = {window.from, window.from + window.length() / part}, .of_start = true};
  }
  const Time turn = std::max(
      Time{1}, window.length() / static_cast<Time::rep>(holdings / algorithm.declared().tokens.size()));
  if (const std::optional<Gap>& gap = close_up.gap) {
    const Time margin = std::max(gap->duration() / 2, 5 * turn);
    close_up.window = window.clip({gap->from - margin, gap->to + margin});
    return close_up;
  }

  // A lap ends when the token is back at the node where it began, having been to all the others.
  const Time begin = turns.empty() ? window.from : turns.front().from;
  const auto lap = std::span(turns).subspan(std::min<std::size_t>(turns.size(), algorithm.n()));
  const auto back =
      std::ranges::find_if(lap, [&](const Holding& holding) { return holding.node == turns.front().node; });
  close_up.whole_lap = back != lap.end();
  const Time part_end = turns.size() > 12 ? turns[12].from : begin + 12 * turn;
  close_up.window = window.clip({begin, close_up.whole_lap ? back->to : part_end});
  return close_up;
}

}  // namespace gapsim
