#include "figures/figures.hpp"
#include "figures/palette.hpp"
#include "figures/thresholds.hpp"
#include "figures/timeline_excerpt.hpp"
#include "results/measured.hpp"
#include "text/wording.hpp"
#include "words/narrative.hpp"

namespace gapsim {
namespace {

using namespace std::chrono_literals;

constexpr int left_margin = 100;
constexpr int right_margin = 28;
constexpr int faults_height = 24;
constexpr int holders_height = 62;
constexpr int grouped_lane_height = 16;

/// Where a shade begins and ends: across a whole panel, or across the lanes of one zone.
constexpr std::string_view whole_panel = "(bottom):(top)";
constexpr std::string_view own_lanes = "($4 + 0.5):($5 + 0.5)";

std::string shading(const std::string& gaps, std::string_view reach,
                    std::string_view strength = "0.12 + 0.26 * $3", std::string_view place = "1") {
  return fmt::format(
      "{} using {}:(0):(gap_from($1, $2)):(gap_to($1, $2)):{}:(tint(gap_colour, {})) with "
      "boxxyerror linecolor rgb variable notitle",
      gaps, place, reach, strength);
}

/// Gaps too thin for a pale shade to show are drawn strongly, and over the lanes. A bin is just wider.
std::string hairlines(const std::string& gaps, std::string_view reach) {
  return shading(gaps, reach, "0.9", "($2 - $1 < 2.4 * hair && $3 == 1 ? $1 : NaN)");
}

/// A name is cut to fit the margin, where its end tells it from its like.
std::string lane_label(const Algorithm& algorithm, const Lanes& lanes, const Lane& lane) {
  if (!lanes.are_grouped() && lanes[0].nodes.size() > 1) return std::to_string(lane.nodes.front());
  const std::string others = lane.nodes.size() > 1 ? fmt::format(" +{}", lane.nodes.size() - 1) : "";
  const std::size_t room = others.empty() ? 11 : 8;
  const std::string name = algorithm.name_of(lane.nodes.front());
  if (name.size() <= room) return name + others;
  return name.substr(0, start_of_character(name, room / 2)) + "…" +
         name.substr(start_of_character(name, name.size() - room / 2 + 1)) + others;
}

/// Empty if every interval is drawn.
std::string describe_too_brief(const Excerpt& excerpt) {
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < interval_names.size(); ++kind) {
    if (const std::size_t count = excerpt.too_brief.at(kind); count > 0)
      parts.push_back(fmt::format("{} of \"{}\"", counted(count, "interval"), interval_names.at(kind)));
  }
  return parts.empty() ? "" : "too brief to draw: " + joined(parts, " and ");
}

/// Lays panels out from the top down, in pixels.
class TimelineWriter {
 public:
  /// A heading and a panel for each run, over one time axis.
  void add_section(std::span<const SavedRun> runs, Window window, const std::string& heading,
                   std::optional<Window> framed) {
    const auto [unit, name] = window.to <= 2s                                  ? std::pair(1e-3, "ms")
                              : window.to > 14 * 24h && window.length() >= 24h ? std::pair(86'400.0, "days")
                              : window.length() >= 2h                          ? std::pair(3600.0, "h")
                                                                               : std::pair(1.0, "s");
    figure_.add("\nunit = {}  # Seconds in one unit of the time axis.\nset xrange [{} / unit : {} / unit]",
                unit, format_seconds(window.from), format_seconds(window.to));
    figure_.add("hair = {:.9g}  # A gap is drawn at least this far to each side of its middle.",
                in_seconds(window.length()) / 1100);
    if (!heading.empty()) add_label(heading, 26, "font 'DejaVu Sans Bold'");
    const bool captioned = runs.size() > 1 || panels_ == 0;
    for (const SavedRun& run : runs) add_run(run, window, framed, captioned, &run == &runs.back() ? name : "");
    y_ += 52;
  }

  Figure finish() {
    figure_.height = y_;
    figure_.commands = fmt::format(
        "width = {}.0\nheight = {}.0\ndown(pixels) = 1 - pixels / height\n"
        "gap_from(from, to) = (to - from < 2 * hair ? (from + to) / 2 - hair : from) / unit\n"
        "gap_to(from, to) = (to - from < 2 * hair ? (from + to) / 2 + hair : to) / unit\n"
        "set lmargin at screen {} / width\nset rmargin at screen 1 - {} / width\nset multiplot\n{}unset "
        "multiplot\n",
        figure_.width, y_, left_margin, right_margin, figure_.commands);
    return std::move(figure_);
  }

 private:
  void add_label(const std::string& text, int height, std::string_view style) {
    y_ += height;
    figure_.add("set label {} at screen {} / width, screen down({}) {}", gnuplot_text(text), left_margin,
                y_ - 10, style);
  }

  void add_frame(int height) {
    figure_.add("set tmargin at screen down({})\nset bmargin at screen down({})", y_, y_ + height);
    y_ += height;
  }

  /// gnuplot skips a row of NaN, but stops at a block with no rows.
  template <class Rows, class Format>
  std::string add_block(std::string_view name, std::string_view columns, const Rows& rows,
                        const Format& format) {
    std::string block = fmt::format("${}{}", name, panels_);
    figure_.data += fmt::format("\n{} << END\n# from_s to_s {}\n", block, columns);
    for (const auto& row : rows) {
      figure_.data +=
          fmt::format("{} {} {}\n", format_seconds(row.when.from), format_seconds(row.when.to), format(row));
    }
    figure_.data += rows.empty() ? "NaN NaN 0 0 0\nEND\n" : "END\n";
    return block;
  }

  void add_run(const SavedRun& run, Window window, std::optional<Window> framed, bool captioned,
               std::string_view unit_name) {
    ++panels_;
    const TimedScenario& scenario = run.timed();
    const Excerpt excerpt(run, window);
    const std::string gaps =
        add_block("gaps", "blind_share", excerpt.gaps, [](const auto& gap) { return gap.share; });

    if (captioned && is_judged(run.summary())) {
      add_label(describe_instance(*scenario.algorithm) + ", as the devices logged it", 22, "textcolor rgb ink");
    } else if (captioned) {
      add_label(fmt::format("{}: {}, hold {}, seed {}{}", describe_instance(*scenario.algorithm),
                            run.has_whole_scenario() ? describe_links(run.checked()) : "a measured trace",
                            format_duration(scenario.hold), scenario.seed,
                            is_measured(run.summary()) ? ", over UDP" : ""),
                22, "textcolor rgb ink");
    }
    if (const std::string brief = describe_too_brief(excerpt); !brief.empty())
      add_label(brief, 18, "textcolor rgb 0x666666");
    y_ += captioned || excerpt.binned ? 18 : 2;
    if (framed) {
      figure_.add("set label {} at first {} / unit, screen down({}) textcolor rgb ink",
                  framed->from - window.from < window.length() / 2 ? "'▼ close-up' offset -0.5,0"
                                                                   : "'close-up ▼' right offset 0.5,0",
                  format_seconds(framed->from + framed->length() / 2),
                  y_ + (has_long_key(*scenario.algorithm, excerpt) ? 20 : 0) + lanes_height(excerpt) +
                      (excerpt.faults.empty() ? 0 : faults_height) + 9);
    }
    const bool says_blind = scenario.wake_up() > Time{} || excerpt.lanes.are_grouped();
    add_lanes(*scenario.algorithm, excerpt, excerpt.lanes.are_grouped() ? add_groups(excerpt) : gaps,
              says_blind ? "blind" : "gap");
    y_ += framed ? 20 : 8;
    add_holders(*scenario.algorithm, excerpt, gaps, unit_name);
  }

  static bool has_long_key(const Algorithm& algorithm, const Excerpt& excerpt) {
    return lane_marks(algorithm).size() > 2 ||
           !std::ranges::all_of(excerpt.intervals, &std::vector<Excerpt::Bar>::empty);
  }

  /// Part of a plot command. A missing neighbour is a line along the foot of the lane, and the others fill it.
  void add_intervals(const Excerpt& excerpt) {
    for (std::size_t kind = 0; kind < interval_names.size(); ++kind) {
      if (excerpt.intervals.at(kind).empty()) continue;
      const std::string block = add_block(fmt::format("intervals{}_", kind), "lane", excerpt.intervals.at(kind),
                                          [](const auto& bar) { return bar.lane; });
      const std::optional<std::size_t> place = palette::intervals.at(kind);
      const std::string colour = place ? fmt::format("colour({})", *place) : "0xAAAAAA";
      const bool is_line = static_cast<NodeInterval::Kind>(kind) == NodeInterval::Kind::misses_neighbour;
      figure_.add(
          "  {} using 1:3:(gap_from($1, $2)):(gap_to($1, $2)):($3 + {}):($3 + {}) with boxxyerror linecolor "
          "rgb {} title '{}', \\",
          block, is_line ? 0.3 : -0.42, is_line ? 0.5 : 0.42, colour, interval_names.at(kind));
    }
  }

  /// Writes the headings, and gives the block of the zones' blind intervals.
  std::string add_groups(const Excerpt& excerpt) {
    for (std::size_t lane = 0; lane < excerpt.lanes.size(); ++lane) {
      if (excerpt.lanes[lane].heading.empty()) continue;
      figure_.add("set label {} at graph 0, first {} - 0.1 offset 0.3,0 font small front",
                  gnuplot_text(excerpt.lanes[lane].heading), lane);
    }
    return add_block("blind", "blind_share heading last_lane", excerpt.blind_zones, [&](const auto& shade) {
      return fmt::format("{} {} {}", shade.share, shade.heading, excerpt.lanes.last_under(shade.heading));
    });
  }

  static int lanes_height(const Excerpt& excerpt) {
    if (excerpt.lanes.are_grouped())
      return std::max(84, static_cast<int>(excerpt.lanes.size()) * grouped_lane_height);
    return std::clamp(static_cast<int>(excerpt.lanes.size()) * 24, 84,
                      std::clamp(static_cast<int>(excerpt.lanes.size()) * 15, 240, 360));
  }

  /// A strip above the lanes: a mark where each fault begins, a line while it lasts, and names if they are few.
  void add_faults(const Excerpt& excerpt) {
    if (excerpt.faults.empty()) return;
    y_ += faults_height;
    figure_.add("set label 'faults' at screen {} / width, screen down({}) right", left_margin - 10, y_ - 6);
    for (const auto& [when, kind] : excerpt.faults) {
      const std::string from =
          fmt::format("first {} / unit, screen down({})", format_seconds(when.from), y_ - 5);
      if (excerpt.faults.size() > thresholds::most_faults_marked) {
        figure_.add("set arrow from {} rto screen 0, screen 6 / height nohead linewidth 0.5 linecolor rgb ink",
                    from);
      } else {
        figure_.add(
            "set label '{}' at {} point pointtype 13 pointsize 0.8 linecolor rgb ink offset 0.3,0.55 font "
            "small "
            "front",
            excerpt.faults.size() <= 12 ? kind : "", from);
      }
      figure_.add("set arrow from {} to first {} / unit, screen down({}) nohead linewidth 2 linecolor rgb ink",
                  from, format_seconds(when.to), y_ - 5);
    }
  }

  void add_lanes(const Algorithm& algorithm, const Excerpt& excerpt, const std::string& gaps,
                 const std::string& shade) {
    const std::vector<std::string> tokens = lane_marks(algorithm);
    const std::size_t lanes = excerpt.lanes.size();
    std::vector<std::string> tics;
    const bool is_grouped = excerpt.lanes.are_grouped();
    for (std::size_t lane = 0; lane < lanes; lane += is_grouped ? 1 : (lanes + 23) / 24) {
      if (excerpt.lanes[lane].nodes.empty()) continue;
      tics.push_back(
          fmt::format("{} {}", gnuplot_tic(lane_label(algorithm, excerpt.lanes, excerpt.lanes[lane])), lane));
    }
    const std::string bars = add_block("holdings", "lane token held_share", excerpt.bars, [](const auto& bar) {
      return fmt::format("{} {} {:.3f}", bar.lane, bar.token, bar.share);
    });

    if (excerpt.binned) {
      figure_.add("set label '{}' at screen {} / width, screen down({}) textcolor rgb 0x666666",
                  algorithm.has_tokens() ? "darker lanes held a token longer; holders show a mean and a range"
                                         : "darker states lasted longer",
                  left_margin, y_ - 10);
    }
    if (has_long_key(algorithm, excerpt)) y_ += 20;  // So long a key needs a line of its own.
    figure_.add(
        "set key at screen 1 - {} / width, screen down({}) right bottom horizontal maxrows 1 reverse Left "
        "samplen 1.5 width 1",
        right_margin, y_ - 1);
    add_faults(excerpt);
    add_frame(lanes_height(excerpt));
    figure_.add(
        "top = -0.5\nbottom = {} - 0.5\nset yrange [bottom:top]\nset ytics ({})\nset grid noxtics ytics "
        "linecolor rgb faint dashtype solid",
        lanes, fmt::join(tics, ", "));
    const std::size_t nodes_a_lane = is_grouped ? 1 : excerpt.lanes[0].nodes.size();
    figure_.add("set label '{}' at screen 16 / width, graph 0.5 center rotate by 90",
                nodes_a_lane == 1
                    ? (algorithm.site() != nullptr && !algorithm.site()->names.empty() ? "" : "node")
                    : fmt::format("nodes, {} a lane", grouped(nodes_a_lane)));
    figure_.add("set format x ''\nedge(lane, token) = lane - 0.42 + 0.84 * token / {}", tokens.size());
    const std::string_view reach = is_grouped ? own_lanes : whole_panel;
    figure_.add("plot {}, \\", shading(gaps, reach));
    // A solid strip under its heading marks each time that a zone was blind, however pale the shade.
    if (is_grouped) figure_.add("  {}, \\", shading(gaps, "($4 + 0.32):($4 + 0.56)", "1"));
    figure_.add(
        "  {} using 1:3:($1 / unit):($2 / unit):(edge($3, $4)):(edge($3, $4 + 1)):(tint(colour(int($4)), 0.15 "
        "+ 0.85 * $5)) with boxxyerror linecolor rgb variable notitle, \\",
        bars);
    add_intervals(excerpt);
    figure_.add("  {}, \\", hairlines(gaps, reach));
    for (std::size_t token = 0; token < tokens.size(); ++token) {
      figure_.add("  keyentry with boxes linecolor rgb colour({}) title {}, \\", token,
                  gnuplot_text(tokens[token]));
    }
    const bool has_safe = algorithm.declared().has_safe;
    figure_.add(
        "  keyentry with boxes linecolor rgb tint(gap_colour, 0.38) title '{}'\nunset key\nunset label\nunset "
        "arrow",
        algorithm.has_tokens() ? (has_safe ? shade + " or unsafe" : shade)
        : has_safe             ? "unsafe"
                               : "");
  }

  void add_holders(const Algorithm& algorithm, const Excerpt& excerpt, const std::string& gaps,
                   std::string_view unit_name) {
    std::uint32_t most = 2;
    for (const auto& level : excerpt.levels) most = std::max(most, level.holders.max);
    const std::string levels = add_block("holders", "min max mean", excerpt.levels, [](const auto& level) {
      return fmt::format("{} {} {:.4f}", level.holders.min, level.holders.max, level.holders.mean);
    });
    add_frame(holders_height);
    figure_.add("bottom = -0.15 * {0}\ntop = 1.15 * {0}\nset yrange [bottom:top]\nset ytics 0, {1}, {0}", most,
                most <= 3 ? 1 : most / 2);
    figure_.add("set label '{}' at screen 16 / width, graph 0.5 center rotate by 90",
                level_name(algorithm).substr(0, level_name(algorithm).find('_')));
    if (!unit_name.empty()) {
      figure_.add("set format x '%.12g'\nset label 'time ({})' at graph 0.5, screen down({}) center", unit_name,
                  y_ + 38);
    }
    figure_.add("plot {}, {}, \\", shading(gaps, whole_panel), hairlines(gaps, whole_panel));
    figure_.add(
        "  {} using 1:3:($1 / unit):($2 / unit):3:4 with boxxyerror fillstyle transparent solid 0.15 noborder "
        "linecolor rgb ink, \\",
        levels);
    // A solid foot marks each gap even in grey print.
    figure_.add(
        "  {} using 1:(0):(gap_from($1, $2)):(gap_to($1, $2)):(bottom):(0) with boxxyerror linecolor rgb "
        "gap_colour, \\",
        gaps);
    figure_.add("  {} using ($1 / unit):5 with steps linecolor rgb ink, \\", levels);
    figure_.add(
        "  {} using ($1 / unit):5:(($2 - $1) / unit):(0) with vectors nohead linecolor rgb ink\nunset label",
        levels);
  }

  Figure figure_;
  int y_ = 4;
  int panels_ = 0;
};

std::string heading_of(const CloseUp& close_up) {
  if (close_up.of_start) return "Close-up of the beginning";
  if (!close_up.gap) return close_up.whole_lap ? "Close-up of one lap" : "Close-up of part of a lap";
  if (!close_up.zone.empty())
    return fmt::format("Close-up of the longest time that a zone was blind: {} in {}",
                       describe_duration(close_up.gap->duration()), close_up.zone);
  if (close_up.gap->cause == Cause::waking)
    return fmt::format("Close-up of the longest blind interval: {}, while a holder woke up",
                       describe_duration(close_up.gap->duration()));
  return fmt::format("Close-up of the worst gap: {}, {}", describe_duration(close_up.gap->duration()),
                     name_of(close_up.gap->cause));
}

}  // namespace

Figure timeline_figure(std::span<const SavedRun> runs, Window window) {
  std::optional<CloseUp> chosen;
  const auto badness = [](const CloseUp& close_up) { return close_up.gap ? close_up.gap->duration() : Time{}; };
  for (const SavedRun& run : runs) {
    const std::optional<CloseUp> close_up = choose_close_up(run, window);
    if (close_up && (!chosen || badness(*close_up) > badness(*chosen))) chosen = close_up;
  }
  if (chosen && (chosen->window == window || chosen->window.empty())) chosen.reset();

  TimelineWriter writer;
  writer.add_section(runs, window, runs.size() == 1 ? runs.front().timed().name : "",
                     chosen ? std::optional(chosen->window) : std::nullopt);
  if (chosen) writer.add_section(runs, chosen->window, heading_of(*chosen), std::nullopt);
  return writer.finish();
}

}  // namespace gapsim
