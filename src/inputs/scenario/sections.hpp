// The readers of a scenario's larger keys. `algorithm` is null when it or the network could not be read;
// they then check what they can without it.
#pragma once

#include "quantities/quantities.hpp"
#include "scenario/field.hpp"
#include "scenario/read_scenario.hpp"

namespace gapsim {

/// The network that `topology` and `nodes` describe. `nodes` is nothing if they are bad.
struct GivenNetwork {
  std::optional<NodeId> nodes;
  std::shared_ptr<Site> site;  ///< Null for a plain ring.
};
GivenNetwork read_topology(const Field& root);

/// The keys of a `topology` object that say how to read its file.
NetworkOptions read_network_options(const Field& field);

/// The `columns` of a table, for these roles.
std::map<std::string, ColumnChoice> read_columns(const Field& field, std::span<const std::string_view> roles);

inline constexpr std::array<std::string_view, 7> time_unit_names{"s", "ms", "us", "ns", "min", "h", "d"};

/// One key of a table's `units`.
void read_unit(const Field& units, const std::string& role, std::span<const std::string_view> names,
               LogOptions& options);

/// A cell of the network's file. One that is all digits was read as a number.
std::string as_text(const Attributes::mapped_type& value);

/// The field names a column in which no node has a value.
void refuse_attribute(const Field& field, const Site* site);

/// Whether the value is `{"attribute": COLUMN}`, which may have a `unit` for its bare numbers.
bool names_attribute(const Field& field);

/// Tells of each value that these nodes have in that column, and of who has it. Gives those with an empty cell.
using OnCell = std::function<void(const Field& cell, std::span<const NodeId> nodes)>;
std::vector<NodeId> read_cells(const Field& field, const Algorithm* algorithm, std::span<const NodeId> nodes,
                               const OnCell& on_cell);

/// Gives a file's nodes the numbers that the `numbering` key asks for.
void number_nodes(const Field& field, ReadNetwork& network);

/// The given tour, or else the default one.
std::vector<NodeId> read_tour(const Field& field, const Site& site);

/// Null if they are bad.
std::shared_ptr<const Zones> read_zones(const Field& field, const Site& site);

/// Warns of zones that the algorithm cannot serve well.
void check_zones(const Field& field, const Algorithm& algorithm);

/// Reads `algorithm`, `k`, `parameters` and `zones` too.
std::shared_ptr<const Algorithm> read_algorithm(const Field& root, const AlgorithmMaker& own);

Delay read_delay(const Field& field);

/// Null if it cannot be read.
std::shared_ptr<const Trace> read_trace(const Field& field, const Algorithm* algorithm);

/// The keys of a `trace` object that say how to read its log, and those that say how to play it.
LogOptions read_log_options(const Field& field);
Trace read_playback(const Field& field);

std::vector<LinkId> links_without_rows(const Trace& trace, const Algorithm& algorithm);
void check_traces(const Field& links, const TimedScenario& scenario);

void read_links(const Field& field, TimedScenario& scenario);

std::optional<RadioLaw> read_radio(const Field& field);
double read_clock_drift(const Field& field);

/// What can be judged of a radio only once the rest is known.
void check_radio(const Field& root, const TimedScenario& scenario);

/// The `by_distance` of a loss. Null if it is bad.
std::shared_ptr<const LossCurve> read_loss_curve(const Field& field, const Algorithm* algorithm);
void check_link_lengths(const Field& links, const TimedScenario& scenario);

/// Warns of a timer that asks for more messages than a link can carry.
void check_timer(const Field& period, const TimedScenario& scenario);

std::vector<FaultLaw> read_faults(const Field& field, const Algorithm* algorithm, Time end);
std::optional<Platform> read_platform(const Field& field, const Algorithm* algorithm, Time duration);
std::optional<Devices> read_device(const Field& field, const TimedScenario& scenario);

/// `other_forms` ends the message for a bad value.
std::optional<double> read_electrical(const Field& field, Electrical::Kind kind,
                                      std::string_view other_forms = "");

/// A constant power, or the steps of a day.
std::optional<Harvest> read_listed_harvest(const Field& field);

/// All but the panel's figures. `usual_day` stands in for a missing `from`, and is set if it is empty.
std::optional<Harvest> read_harvest_file(const Field& field, Time duration, std::string& usual_day);

/// The keys of a `harvest` object that say how to read its file.
LogOptions read_weather_options(const Field& field);

StartLaw read_start(const Field& field, const Algorithm* algorithm);

EventList read_event_list(const Field& field, const TimedScenario& scenario);

/// What can be judged of `start` and `k` only once the links are known.
void check_start(const Field& root, const TimedScenario& scenario);

/// A real node, by its number or its name.
std::optional<NodeId> read_node(const Field& field, const Site* site, NodeId nodes);
std::optional<NodeId> read_node(const Field& field, const Algorithm* algorithm);

/// The same, but on a tour the number of a stop.
std::optional<NodeId> read_stop(const Field& field, const Algorithm* algorithm);

/// The link between the stops named by an object's `from` and `to`.
std::optional<LinkId> read_link(const Field& field, const Algorithm* algorithm);

/// Every link from one real node to another, or both ways `between` them.
std::vector<LinkId> read_link_or_pair(const Field& field, const Algorithm* algorithm);

/// Also warns of a hold that is too short for an algorithm that rests on time-outs.
std::optional<Time> read_timeout(const Field& root, const TimedScenario& scenario);

}  // namespace gapsim
