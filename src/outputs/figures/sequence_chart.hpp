#pragma once

#include "figures/gnuplot.hpp"
#include "results/holdings.hpp"
#include "scenario/json.hpp"

namespace gapsim {

/// A line for each node with time going down: messages as arrows, lost ones crossed, tokens as bars, and gaps
/// shaded.
struct Sequence {
  std::string title;
  std::vector<std::string> nodes;
  std::vector<std::string> tokens;
  std::string gap_title = "unsafe";
  Time duration{};
  std::size_t events = 0;  ///< It is as tall as so many need.
  std::string bars, gaps, moves, delivered, lost, in_flight, faults,
      downtimes;  ///< Rows of data, which begin with a node.

  void add_holding(NodeId node, const Holding& holding);
  void add_gap(Time from, Time to, std::string_view cause);
  void add_move(NodeId node, Time time, std::string_view rule, std::string_view state);
  void add_fault(NodeId node, Time time, std::string_view words);
  void add_downtime(NodeId node, Time from, Time to);
  void add_message(Edge ends, Time sent, Time due, bool is_lost, std::string_view state);

  [[nodiscard]] Figure figure() const;
};

/// From the check.json and counterexample.json of a check, without its network. It has no bars for tokens.
Figure stored_sequence_chart(const Json& check, const Json& scenario);

/// Watches a run, and draws it as a Sequence.
class SequenceChart final : public Observer {
 public:
  /// Whether a scenario is a list of events short enough to draw message by message.
  static bool suits(const TimedScenario& scenario);

  explicit SequenceChart(const TimedScenario& scenario);

  [[nodiscard]] bool wants_messages() const override { return true; }
  void on_tokens(Time from, NodeId node, TokenSet tokens) override { holdings_.on_tokens(from, node, tokens); }
  void on_unsafe(const Gap& interval) override { on_gap(interval); }
  void on_end(Time end) override;
  void on_gap(const Gap& gap) override;
  void on_cache_update(const CacheUpdate& update, const View& view) override;
  void on_fault_effect(const FaultEffect& effect, const View& view) override;
  void on_move(const Move& move, const View& view) override;
  void on_message(LinkId link, const Message& message) override;

  [[nodiscard]] Figure figure() const { return sequence_.figure(); }

 private:
  void choose_columns();

  const TimedScenario* scenario_;
  std::map<NodeId, NodeId> columns_;  ///< Of the nodes that are drawn.
  std::map<NodeId, Time> down_since_;
  Sequence sequence_;
  Holdings holdings_;
};

}  // namespace gapsim
