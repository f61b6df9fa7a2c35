#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>

#include "gapsim/node/process.hpp"
#include "random/random.hpp"
#include "states/state_table.hpp"
#include "topology/site.hpp"
#include "topology/zones.hpp"

namespace gapsim {

/// One state for each node, by number.
using Configuration = std::vector<State>;

using node::Charge;
using node::contains;
using node::Evaluation;
using node::lowest;
using node::Rule;
using node::rule_if;
using node::RuleSet;
using node::token_if;
using node::TokenSet;

/// All that a node can see. Under the transform, `neighbours` are its caches, and with a time-out some may be
/// `absent`.
struct View {
  using State = gapsim::State;
  using Cache = State;
  static constexpr Cache absent = gapsim::absent;

  NodeId id = 0;
  State self = 0;
  std::span<const State> neighbours;  ///< By port.

  [[nodiscard]] State left() const { return neighbours[left_port]; }
  [[nodiscard]] State right() const { return neighbours[right_port]; }
};

using Process = node::Process<View>;
using RuleOutcome = node::Outcome<State>;
using Outcomes = std::vector<RuleOutcome>;

/// The place of the outcome that a node's coin of this number gives.
std::size_t toss(const Outcomes& outcomes, Seed seed, NodeId node, std::uint64_t number);

/// Two counts whose sums over the nodes decide legitimacy, so that it can be followed one change at a time.
struct LegitimacyTerms {
  std::int32_t privileges = 0;
  std::int32_t other = 0;  ///< The algorithm's own second count.

  bool operator==(const LegitimacyTerms&) const = default;
  LegitimacyTerms operator+(LegitimacyTerms term) const {
    return {privileges + term.privileges, other + term.other};
  }
  LegitimacyTerms operator-(LegitimacyTerms term) const {
    return {privileges - term.privileges, other - term.other};
  }
};

struct Variable {
  enum class Kind : std::uint8_t { single, list, per_port };

  std::string name;
  /// As a digit of a state it is below this. A list's digit numbers it among all lists.
  std::uint64_t size = 2;
  Kind kind = Kind::single;
  bool grows = false;              ///< It is a counter with no upper bound, or a list of those.
  std::uint64_t item_size = 0;     ///< A list's items are below this.
  std::vector<std::string> words;  ///< What its values are called, if they have names.

  [[nodiscard]] bool is_list() const { return kind != Kind::single; }
  [[nodiscard]] bool is_number() const { return !is_list() && words.empty(); }
};

/// The values that a variable takes on one node: of a counter those that it may start with, and of a list those
/// of each item.
struct Domain {
  std::uint64_t first = 0;
  std::uint64_t size = 0;
  std::uint64_t shortest = 0;  ///< These two for a list.
  std::uint64_t longest = 0;

  bool operator==(const Domain&) const = default;
};

struct HolderBounds {
  NodeId min = 1;
  NodeId max = 1;

  [[nodiscard]] constexpr bool allow(NodeId holders) const { return min <= holders && holders <= max; }
};

/// One that reads `left` or `both` sides is for rings, and runs along a tour of any other network.
enum class Reads : std::uint8_t { left, both, neighbours };

/// With `counts_laps` it is the K-state ring, whose k must outnumber the values in nodes and on links.
enum class UseOfK : std::uint8_t { none, bounds_states, counts_laps };

/// When a holder releases the token.
enum class Handover : std::uint8_t { unasked, on_acknowledgement };

/// A scenario's default time-out and hold, in periods of its timer. 0 is none.
struct DefaultPeriods {
  unsigned timeout = 0;
  unsigned hold = 0;
};

/// What decides whether a configuration is legitimate, if an algorithm has its own say.
struct OwnLegitimacy {
  std::string words;
  bool is_local = false;  ///< Each node must meet is_legitimate_at(), and enough must hold a token.
};

/// What an algorithm declares about itself. Drawing, enumerating and printing states all follow from it.
struct Declaration {
  std::string name;
  std::vector<Variable> variables;
  std::vector<std::string> rules;  ///< What rule 1, 2, ... does, in a few words.
  RuleSet releases = 0;            ///< The rules that wait for the hold time.
  RuleSet coins = 0;               ///< Those that have several outcomes.
  std::vector<std::string> tokens;
  HolderBounds holders;
  UseOfK k = UseOfK::bounds_states;
  Reads reads = Reads::both;
  bool silent = false;  ///< Once it is legitimate no node moves.
  bool has_safe = false;
  Handover handover = Handover::unasked;
  DefaultPeriods periods;
  std::optional<OwnLegitimacy> own_legitimacy;
  std::string primer;  ///< A few sentences for a reader who is new to it.
  bool has_correct = false;
  std::vector<std::string> measures;
  bool reads_present = false;  ///< It asks whether a cache has expired, so it is meant to run with time-outs.
  bool reads_zones = false;
  std::optional<std::size_t> battery_variable;  ///< The place of the one that reads the battery.
  bool has_priority = false;                    ///< A rule is enabled only if no earlier one is.
  bool may_rest = false;                        ///< To stand still for ever is no failure.
  bool wakes_quietly = false;                   ///< Unless the scenario says otherwise.
  bool restart_clears_caches = false;           ///< Even a restart that keeps the state.
  std::vector<std::string> recurs;  ///< Conditions that every node must meet infinitely often, once legitimate.

  /// Then a false time-out, or a hold that is shorter than a round trip, upsets the whole network.
  [[nodiscard]] bool has_network_wide_turns() const { return periods.timeout > 0 && !reads_zones; }
  [[nodiscard]] bool must_move() const { return !silent && !may_rest; }
  [[nodiscard]] bool has_lists() const { return std::ranges::any_of(variables, &Variable::is_list); }
  [[nodiscard]] bool has_counters() const { return std::ranges::any_of(variables, &Variable::grows); }

  [[nodiscard]] bool has_local_legitimacy() const { return own_legitimacy && own_legitimacy->is_local; }
  [[nodiscard]] bool is_legitimate_if_safe() const { return has_safe && !silent && tokens.empty(); }

  /// The definition, to be quoted beside results.
  [[nodiscard]] std::string legitimacy() const {
    if (own_legitimacy) return own_legitimacy->words;
    if (silent) return "no rule is enabled";
    return is_legitimate_if_safe() ? "every node is safe" : "exactly one privilege";
  }
};

/// Numbers that an algorithm reads, by name.
using Parameters = std::map<std::string, double>;

/// What an algorithm is set up for.
struct Setting {
  Topology topology;  ///< On a tour, the ring of its stops.
  std::uint64_t k = 4;
  std::shared_ptr<const Site> site;  ///< Null for a ring algorithm on a plain ring.
  Parameters parameters;
  std::shared_ptr<const Zones> zones;  ///< Null if none are given. All nodes then see one zone.

  [[nodiscard]] NodeId real_node(NodeId id) const { return site && !site->tour.empty() ? site->tour[id] : id; }
  [[nodiscard]] NodeId real_nodes() const {
    return site && !site->tour.empty() ? site->graph.size() : topology.size();
  }
  [[nodiscard]] std::vector<NodeId> stops_of(NodeId node) const {
    return site && !site->tour.empty() ? site->stops[node] : std::vector{node};
  }

  /// The given zones, or else a new one of all nodes.
  [[nodiscard]] std::shared_ptr<const Zones> zones_or_whole() const;

  /// The stops of a zone's nodes, in rising order.
  [[nodiscard]] std::vector<NodeId> stops_in(const Zone& zone) const;

  [[nodiscard]] double weight(NodeId id, Port port) const {
    return site ? site->weight(real_node(id), real_node(topology.neighbour(id, port))) : 1;
  }
  [[nodiscard]] Attributes attributes(NodeId id) const {
    return site && !site->attributes.empty() ? site->attributes[real_node(id)] : Attributes();
  }
};

/// Gives the Setting for an algorithm that runs on graphs or on rings, and has these parameters by default.
using SettingFor = std::function<Setting(bool reads_neighbours, const Parameters& defaults)>;

/// Guarded commands in one setting. Every function is pure.
class Algorithm {
 public:
  using Shape = Topology;
  using View = gapsim::View;

  Algorithm(Setting setting, Declaration declaration);
  Algorithm(const Algorithm&) = delete;
  Algorithm& operator=(const Algorithm&) = delete;
  virtual ~Algorithm() = default;

  [[nodiscard]] const Setting& setting() const { return setting_; }
  [[nodiscard]] const Topology& topology() const { return setting_.topology; }
  [[nodiscard]] NodeId n() const { return topology().size(); }
  [[nodiscard]] std::uint64_t k() const { return setting_.k; }
  [[nodiscard]] const Declaration& declared() const { return declaration_; }
  [[nodiscard]] RuleSet coins() const { return declaration_.coins; }
  [[nodiscard]] bool has_tokens() const { return !declaration_.tokens.empty(); }

  /// Whether it promises a holder. Any other algorithm is never blind.
  [[nodiscard]] bool must_watch() const { return has_tokens() && declaration_.holders.min > 0; }

  /// On a tour the algorithm's nodes are stops, and a real node may stand at several.
  [[nodiscard]] const Site* site() const { return setting_.site.get(); }
  [[nodiscard]] bool on_tour() const { return site() != nullptr && !site()->tour.empty(); }
  [[nodiscard]] const Topology& real_graph() const { return on_tour() ? site()->graph : topology(); }
  [[nodiscard]] NodeId real_nodes() const { return setting_.real_nodes(); }
  [[nodiscard]] NodeId real_node(NodeId stop) const { return setting_.real_node(stop); }
  [[nodiscard]] Edge real_ends(LinkId link) const {
    return {real_node(topology().sender(link)), real_node(topology().receiver(link))};
  }
  [[nodiscard]] std::vector<NodeId> stops_of(NodeId node) const { return setting_.stops_of(node); }
  [[nodiscard]] std::string name_of(NodeId node) const {
    return site() != nullptr ? site()->name_of(node) : std::to_string(node);
  }

  /// Null if none are given.
  [[nodiscard]] const Zones* zones() const { return setting_.zones.get(); }

  /// Null if its states fit one word.
  [[nodiscard]] StateTable* table() const { return table_.get(); }

  /// If so it serves one thread at a time, and copy() gives the same again for another.
  [[nodiscard]] virtual bool remembers() const { return table_ != nullptr; }
  [[nodiscard]] virtual std::shared_ptr<const Algorithm> copy() const { return nullptr; }

  [[nodiscard]] virtual Evaluation evaluate(const View& view) const = 0;

  /// The tokens of evaluate() alone, which may take less work.
  [[nodiscard]] virtual TokenSet tokens(const View& view) const { return evaluate(view).tokens; }

  /// The node's state after an enabled rule.
  [[nodiscard]] virtual State apply(Rule rule, const View& view) const = 0;

  /// What takes the place of apply() for a rule with a coin. The chances add up to 1.
  [[nodiscard]] virtual Outcomes outcomes(Rule rule, const View& view) const {
    return {{1, apply(rule, view)}};
  }

  /// The state after a reading of the battery. It must have a variable for that.
  [[nodiscard]] State with_charge(State state, Charge charge) const;

  /// These two are asked only if the algorithm declares that it has them.
  [[nodiscard]] virtual bool is_safe(const View& /*view*/) const { return true; }
  [[nodiscard]] virtual bool is_legitimate_at(const View& /*view*/) const { return true; }

  /// Whether the node meets the condition at that place in `recurs`.
  [[nodiscard]] virtual bool meets(std::size_t /*condition*/, const View& /*view*/) const { return true; }

  /// These two too are asked only if it declares them, of a whole configuration.
  [[nodiscard]] virtual bool is_correct(std::span<const State> /*states*/) const { return true; }
  [[nodiscard]] virtual std::optional<double> measure(std::size_t /*place*/,
                                                      std::span<const State> /*states*/) const {
    return std::nullopt;
  }

  /// By default blank, or for a silent algorithm where that leads if the lowest enabled node always moves.
  [[nodiscard]] virtual State legitimate_start(NodeId id) const;

  [[nodiscard]] virtual Domain domain(NodeId /*id*/, std::size_t variable) const {
    return {0, declaration_.variables[variable].size};
  }

  /// By default every true guard is a privilege. With neither tokens nor silence, unsafe nodes are counted.
  [[nodiscard]] virtual LegitimacyTerms legitimacy_terms(const View& view) const {
    if (declaration_.has_local_legitimacy())
      return {evaluate(view).tokens != 0 ? 1 : 0, is_legitimate_at(view) ? 0 : 1};
    if (declaration_.is_legitimate_if_safe()) return {0, is_safe(view) ? 0 : 1};
    std::int32_t privileges = 0;
    for (RuleSet rest = evaluate(view).enabled; rest != 0; rest &= rest - 1) ++privileges;
    return {privileges, 0};
  }

  /// Whether a configuration with these sums is legitimate. Only an algorithm whose definition cannot be
  /// counted node by node needs the states.
  [[nodiscard]] virtual bool legitimate(LegitimacyTerms total, std::span<const State> states) const {
    if (declaration_.has_local_legitimacy())
      return total.other == 0 && are_enough_holders(static_cast<NodeId>(total.privileges), states);
    return total == LegitimacyTerms{declaration_.silent || declaration_.is_legitimate_if_safe() ? 0 : 1, 0};
  }

 private:
  [[nodiscard]] bool are_enough_holders(NodeId holders, std::span<const State> states) const;

  Setting setting_;
  Declaration declaration_;
  std::unique_ptr<StateTable> table_;
  mutable std::mutex finding_start_;
  mutable Configuration start_;
};

/// A node's view in the state-reading model: its neighbours' real states.
template <class Shape>
class TrueView {
 public:
  TrueView(const Shape& topology, std::span<const State> states, NodeId id)
      : id_(id), degree_(topology.degree(id)), self_(states[id]) {
    if (degree_ > few_.size()) [[unlikely]]
      many_.resize(degree_);
    State* neighbours = degree_ > few_.size() ? many_.data() : few_.data();
    topology.for_each_port(id, [&](Port port) { neighbours[port] = states[topology.neighbour(id, port)]; });
  }

  operator View() const { return {id_, self_, {degree_ > few_.size() ? many_.data() : few_.data(), degree_}}; }

 private:
  NodeId id_;
  Port degree_;
  State self_;
  std::array<State, 16> few_;
  std::vector<State> many_;
};

template <>
class TrueView<Ring> {
 public:
  TrueView(const Ring& ring, std::span<const State> states, NodeId id)
      : id_(id),
        self_(states[id]),
        neighbours_{states[ring.neighbour(id, left_port)], states[ring.neighbour(id, right_port)]} {}

  operator View() const { return {id_, self_, neighbours_}; }

 private:
  NodeId id_;
  State self_;
  std::array<State, 2> neighbours_;
};

}  // namespace gapsim
