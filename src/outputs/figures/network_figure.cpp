#include "figures/figures.hpp"
#include "figures/palette.hpp"
#include "system/lists.hpp"
#include "text/wording.hpp"
#include "words/run_facts.hpp"

namespace gapsim {
namespace {

constexpr NodeId most_labelled = 150;

struct Paint {
  std::string colour = "colour(0)";
  std::string note;
};

/// A zone as a ring around each of its nodes, and its line in the key.
struct ZoneMark {
  std::span<const NodeId> nodes;  ///< None for a line that stands for the zones that are left out.
  std::string words;
};

/// Colours and dashes tell only so many apart, so the blindest come first.
std::vector<ZoneMark> zone_marks(const SavedRun& run) {
  constexpr std::size_t most_marked = 2 * palette::series.size();
  const std::vector<ZoneTimes> times = run.zone_times();
  std::vector<ZoneMark> marks;
  for (const ZoneId id : blindest_first(times)) {
    if (marks.size() == most_marked) {
      marks.push_back(
          {{},
           fmt::format("and {}, none blind for longer", counted(times.size() - most_marked, "other zone"))});
      break;
    }
    const Zone& zone = (*run.checked().algorithm().zones())[id];
    marks.push_back({zone.nodes, describe_zone(zone, times[id], run.timed().duration)});
  }
  return marks;
}

std::string zone_style(std::size_t mark) {
  return fmt::format("linewidth 2 dashtype {}", mark < palette::series.size() ? "solid" : "(3,3)");
}

/// Gives how far the rings reach from each node's centre.
std::vector<double> add_zone_rings(Figure& figure, std::span<const ZoneMark> zones,
                                   std::span<const Point> positions, double radius) {
  std::vector<double> reaches(positions.size(), radius);
  for (std::size_t mark = 0; mark < zones.size(); ++mark) {
    for (const NodeId id : zones[mark].nodes) {
      reaches[id] += 0.25 * radius;
      figure.add(
          "set object circle at {:.12g},{:.12g} size {:.6g} front fillstyle empty border linecolor rgb "
          "colour({}) {}",
          positions[id].x, positions[id].y, reaches[id], mark, zone_style(mark));
    }
  }
  return reaches;
}

/// The end of a plot command.
void add_zone_key(Figure& figure, std::span<const ZoneMark> zones) {
  for (std::size_t mark = 0; mark < zones.size(); ++mark) {
    const std::string colour = zones[mark].nodes.empty() ? "'white'" : fmt::format("colour({})", mark);
    figure.add("  keyentry with lines linecolor rgb {} {} title {}, \\", colour, zone_style(mark),
               gnuplot_text((zones[mark].nodes.empty() ? "" : "zone ") + zones[mark].words));
  }
  figure.add("  NaN notitle");
}

/// Gives the frame its shape, and returns the radius of a node.
double add_frame(Figure& figure, std::span<const Point> positions) {
  const auto [left, right] = std::ranges::minmax(positions, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(positions, {}, &Point::y);
  const double side = std::max(right.x - left.x, top.y - bottom.y);
  const double radius = side * std::min(0.022, 0.16 / std::sqrt(static_cast<double>(positions.size())));
  const double margin = 0.09 * side;
  figure.height = 110 + static_cast<int>(std::min(
                            760.0, 860 * (top.y - bottom.y + 2 * margin) / (right.x - left.x + 2 * margin)));
  figure.add(
      "set xrange [{:.12g}:{:.12g}]\nset yrange [{:.12g}:{:.12g}]\nset size ratio -1\nunset border\nunset tics",
      left.x - margin, right.x + margin, bottom.y - margin, top.y + margin);
  return radius;
}

/// -1 if a node's label goes below it and 1 if above: on the side where its edges leave less steeply.
int label_side(const Topology& graph, std::span<const Point> positions, NodeId node) {
  double up = 0;
  double down = 0;
  for (Port port = 0; port < graph.degree(node); ++port) {
    const NodeId neighbour = graph.neighbour(node, port);
    const Point way{positions[neighbour].x - positions[node].x, positions[neighbour].y - positions[node].y};
    const double rise = std::sin(std::atan2(way.y, way.x));
    up = std::max(up, rise);
    down = std::max(down, -rise);
  }
  return down > up + 0.01 ? 1 : -1;
}

Figure draw_site(const Site& site, const std::string& title, std::span<const Paint> paints,
                 std::span<const std::string> key, std::span<const ZoneMark> zones = {}) {
  const Topology& graph = site.graph;
  if (graph.size() > most_nodes_drawn)
    throw BadInput(fmt::format("a network of over {} nodes is not drawn", grouped(most_nodes_drawn)));
  const std::vector<Point> positions = positions_to_draw(site);
  Figure figure{.width = 900};
  const double radius = add_frame(figure, positions);
  const std::vector<double> reaches = add_zone_rings(figure, zones, positions, radius);
  constexpr int key_line_height = 18;
  figure.height += key_line_height * static_cast<int>(zones.size());

  // A hop of the tour stops short of both nodes, and keeps to its right so that the way back shows too.
  const auto line = [&](NodeId from, NodeId to, double short_by, double aside) {
    const Point start = positions[from];
    const Point way{positions[to].x - start.x, positions[to].y - start.y};
    const double unit = radius / std::max(std::hypot(way.x, way.y), 3 * radius);
    return fmt::format("{:.12g} {:.12g} {:.9g} {:.9g}\n", start.x + unit * (short_by * way.x + aside * way.y),
                       start.y + unit * (short_by * way.y - aside * way.x), way.x * (1 - 2 * unit * short_by),
                       way.y * (1 - 2 * unit * short_by));
  };
  constexpr std::size_t most_edges_drawn = 50'000;
  const std::vector<Edge> edges = graph.edges();
  figure.data = "\n$edges << END\n# x y dx dy\n";
  for (const auto& [one, other] : std::span(edges).first(std::min(edges.size(), most_edges_drawn)))
    figure.data += line(one, other, 0, 0);
  figure.data += "END\n\n$tour << END\n# x y dx dy\n";
  for (std::size_t stop = 0; stop < site.tour.size(); ++stop)
    figure.data += line(site.tour[stop], site.tour[(stop + 1) % site.tour.size()], 1.25, 0.3);
  figure.data += "END\n";

  for (NodeId id = 0; id < graph.size(); ++id) {
    const auto [x, y] = positions[id];
    figure.add(
        "set object circle at {:.12g},{:.12g} size {:.6g} front fillcolor rgb {} fillstyle solid border "
        "linecolor rgb ink linewidth 0.5",
        x, y, radius, paints[id].colour);
    if (graph.size() > most_labelled) continue;
    const int side = label_side(graph, positions, id);
    figure.add("set label {} at {:.12g},{:.12g} center offset 0,{:.1f} front font small",
               gnuplot_text(site.name_of(id) + paints[id].note), x, y + side * reaches[id], 0.6 * side);
  }
  figure.add("set title {} font 'DejaVu Sans Bold'\nset key below {} reverse Left samplen 2",
             gnuplot_text(title), zones.empty() ? "horizontal" : "horizontal maxcols 1");
  figure.add("plot $edges with vectors nohead linecolor rgb 0xBBBBBB title '{}', \\",
             edges.size() > most_edges_drawn ? "edge (not all are drawn)" : "edge");
  if (!site.tour.empty())
    figure.add(
        "  $tour with vectors head filled size {:.6g},18 fixed linewidth 1.5 linecolor rgb colour(2) title "
        "'tour of {}', \\",
        0.9 * radius, counted(site.tour.size(), "stop"));
  for (std::size_t mark = 0; mark < key.size(); ++mark)
    figure.add("  keyentry with points pointtype 7 linecolor rgb colour({}) title {}, \\", mark,
               gnuplot_text(key[mark]));
  add_zone_key(figure, zones);
  return figure;
}

/// A node may hold several tokens at once. Holdings come as they end, so each can only overlap the latest.
std::vector<double> shares_with_a_token(const SavedRun& run) {
  const Algorithm& algorithm = run.checked().algorithm();
  std::vector<std::vector<Window>> held(algorithm.real_nodes());
  std::vector<std::vector<Time>> last_ends(held.size(), std::vector<Time>(algorithm.declared().tokens.size()));
  std::vector<Time> totals(held.size());
  run.read_holdings([&](const Holding& holding) {
    std::vector<Window>& earlier = held[holding.node];
    Window joined{holding.from, holding.to};
    for (; !earlier.empty() && earlier.back().to >= joined.from; earlier.pop_back()) {
      joined.from = std::min(joined.from, earlier.back().from);
      totals[holding.node] -= earlier.back().length();
    }
    totals[holding.node] += earlier.emplace_back(joined).length();

    // No holding that is still to come can begin before the last one of its token ended.
    last_ends[holding.node][holding.token] = holding.to;
    const Time settled = std::ranges::min(last_ends[holding.node]);
    earlier.erase(earlier.begin(), std::ranges::lower_bound(earlier, settled, {}, &Window::to));
  });
  return mapped(totals, [&](Time total) { return 1.0 * total / run.timed().duration; });
}

}  // namespace

Figure network_figure(const Site& site) {
  return draw_site(site,
                   fmt::format("{}: {} and {}", site.description, counted(site.graph.size(), "node"),
                               counted(site.graph.port_count() / 2, "edge")),
                   std::vector<Paint>(site.graph.size()), {});
}

Figure network_figure(const SavedRun& run) {
  const Algorithm& algorithm = run.checked().algorithm();
  const Site site = algorithm.site() != nullptr ? *algorithm.site() : ring_site(algorithm.n());
  std::vector<Paint> paints(site.graph.size());
  if (!run.checked().is_timed()) return draw_site(site, describe_instance(algorithm), paints, {});

  if (!algorithm.has_tokens()) {
    run.read_states([&](Time /*from*/, NodeId node, State state) {
      paints[node] = {fmt::format("colour({})", state % palette::series.size()),
                      ": " + format_state(algorithm, state)};
    });
    return draw_site(site, describe_instance(algorithm) + ", at the end", paints, lane_marks(algorithm));
  }
  const std::vector<double> shares = shares_with_a_token(run);
  const double most = std::max(1e-12, std::ranges::max(shares));
  for (NodeId id = 0; id < paints.size(); ++id)
    paints[id] = {fmt::format("tint(colour(0), {:.3f})", shares[id] / most), ": " + percent(shares[id])};
  return draw_site(site, describe_instance(algorithm), paints,
                   std::array{std::string("share of the time with a token")}, zone_marks(run));
}

}  // namespace gapsim
