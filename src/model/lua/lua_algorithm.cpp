#include "lua/lua_algorithm.hpp"

#include <fmt/format.h>

#include <cmath>

#include "algorithms/user_algorithm.hpp"
#include "lua/host.hpp"
#include "states/states.hpp"
#include "system/errors.hpp"

namespace gapsim {
namespace {

constexpr std::uint64_t instructions_a_node = 1'000;

Definition definition_of(Host& host, const Setting& setting) {
  host.set_up(setting);

  const auto names = [&](std::string_view list) {
    std::vector<std::string> found(host.number("count", list));
    for (std::size_t i = 0; i < found.size(); ++i) found[i] = host.text("name", list, i + 1);
    return found;
  };
  const auto field = [&](std::string_view key) { return host.number("field", key); };
  const auto bound = [&](std::string_view key) {
    return static_cast<NodeId>(std::min<std::uint64_t>(field(key), std::numeric_limits<NodeId>::max()));
  };
  Definition definition{
      {.name = host.text("field", std::string_view("name")),
       .rules = names("rules"),
       .releases = static_cast<RuleSet>(field("releases")),
       .coins = static_cast<RuleSet>(field("coins")),
       .tokens = names("tokens"),
       .holders = {bound("min"), bound("max")},
       .reads = static_cast<Reads>(field("reach")),
       .silent = field("silent") != 0,
       .has_safe = field("has_safe") != 0,
       .handover = field("acknowledges") != 0 ? Handover::on_acknowledgement : Handover::unasked,
       .periods = {bound("timeout_periods"), bound("hold_periods")},
       .primer = host.text("field", std::string_view("description")),
       .has_correct = field("has_correct") != 0,
       .measures = names("measures"),
       .reads_present = field("reads_present") != 0,
       .reads_zones = field("reads_zones") != 0,
       .has_priority = field("priority") != 0,
       .may_rest = field("may_rest") != 0,
       .wakes_quietly = field("quiet_waking") != 0,
       .restart_clears_caches = field("restart_clears_caches") != 0,
       .recurs = names("recurs")}};
  definition.has_default_token =
      !definition.declared.tokens.empty() &&
      host.number("has", std::string_view("tokens"), 1U, std::string_view("held")) == 0;
  const bool is_local = field("has_legitimate_at") != 0;
  if (is_local || field("has_legitimate") != 0)
    definition.declared.own_legitimacy = {"the script's own definition", is_local};
  for (const std::string& name : names("variables")) {
    const std::size_t place = definition.declared.variables.size() + 1;
    const auto has = [&](std::string_view key) {
      return host.number("has", std::string_view("variables"), place, key) != 0;
    };
    if (has("reads")) {
      definition.add_charge(name);
      continue;
    }
    using enum Variable::Kind;
    Variable variable{.name = name,
                      .kind = has("per_port")  ? per_port
                              : has("longest") ? list
                                               : single,
                      .grows = has("grows")};
    variable.words.resize(host.number("word_count", place));
    for (std::size_t word = 0; word < variable.words.size(); ++word)
      variable.words[word] = host.text("word", place, word + 1);
    const auto of_node = [&](std::string_view key) {
      return [&, key](NodeId id) { return host.number("bound", key, place, id); };
    };
    definition.add(setting.topology, variable, of_node("size"), of_node("longest"));
  }
  return definition;
}

class LuaAlgorithm final : public UserAlgorithm {
 public:
  LuaAlgorithm(std::unique_ptr<Host> host, const Setting& setting)
      : UserAlgorithm(setting, definition_of(*host, setting)),
        host_(std::move(host)),
        has_legitimate_(host_->number("field", std::string_view("has_legitimate")) != 0),
        has_start_(host_->number("field", std::string_view("has_start")) != 0),
        instructions_for_all_(instructions_a_question + instructions_a_node * topology().port_count()) {
    host_->loan().set_algorithm(*this);
  }

  [[nodiscard]] std::shared_ptr<const Algorithm> copy() const override {
    return std::make_shared<LuaAlgorithm>(host_->copy(), setting());
  }

  [[nodiscard]] State legitimate_start(NodeId id) const override {
    if (!has_start_) return UserAlgorithm::legitimate_start(id);
    host_->loan().lend(View{id, blank_state(*this, id)});
    return on_mains(host_->number(instructions_for_all_, "start", id));
  }

  [[nodiscard]] bool meets(std::size_t condition, const View& view) const override {
    return holds(recurs_[condition], view);
  }

  [[nodiscard]] LegitimacyTerms legitimacy_terms(const View& view) const override {
    return has_legitimate_ ? LegitimacyTerms{} : UserAlgorithm::legitimacy_terms(view);
  }

  [[nodiscard]] bool legitimate(LegitimacyTerms total, std::span<const State> states) const override {
    return has_legitimate_ ? ask_of_all(legitimate_, states, "legitimate")
                           : UserAlgorithm::legitimate(total, states);
  }

  [[nodiscard]] bool is_correct(std::span<const State> states) const override {
    return ask_of_all(correct_, states, "correct");
  }

  [[nodiscard]] std::optional<double> measure(std::size_t place, std::span<const State> states) const override {
    host_->loan().lend(states);
    const double value = host_->real("measure", place + 1, once_a_run * instructions_for_all_);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  }

 private:
  /// A specification or a measure may solve the problem anew, in time that grows faster than the network.
  static constexpr std::uint64_t once_a_run = 20;

  [[nodiscard]] bool ask_guard(Rule rule, const View& view) const override {
    return holds(guards_[rule - 1], view);
  }
  [[nodiscard]] bool ask_token(unsigned token, const View& view) const override {
    return holds(tokens_[token], view);
  }
  [[nodiscard]] bool ask_safety(const View& view) const override { return holds(safe_, view); }
  [[nodiscard]] bool ask_legitimacy(const View& view) const override { return holds(legitimate_at_, view); }

  [[nodiscard]] State ask_action(Rule rule, const View& view) const override {
    host_->loan().lend(view);
    ReadTree& tree = actions_[rule - 1];
    const auto act = [&] { return host_->ask(!tree.is_in_vain(), "action", rule); };
    const State state = recall_or(tree, act);
    // The table may have forgotten a wide state since that answer was given.
    return table() == nullptr || table()->has(state) ? state : act();
  }

  [[nodiscard]] Outcomes ask_outcomes(Rule rule, const View& view) const override {
    host_->loan().lend(view);
    Outcomes outcomes(host_->ask(false, "outcomes", rule));
    for (std::size_t i = 0; i < outcomes.size(); ++i)
      outcomes[i] = {host_->real("chance", i + 1), host_->number("outcome", i + 1)};
    return outcomes;
  }

  bool holds(Predicate& predicate, const View& view) const {
    host_->loan().lend(view);
    return recall_or(predicate.tree, [&] { return std::uint64_t{host_->holds(predicate)}; }) != 0;
  }

  bool ask_of_all(ReadTree& tree, std::span<const State> states, std::string_view name) const {
    host_->loan().lend(states);
    const std::uint64_t instructions = (&tree == &correct_ ? once_a_run : 1) * instructions_for_all_;
    return recall_or(tree, [&] { return host_->number(instructions, "of_states", name); }) != 0;
  }

  std::uint64_t recall_or(ReadTree& tree, const auto& call) const {
    if (const std::optional<std::uint64_t> known = tree.recall(forest_, host_->loan())) return *known;
    const std::uint64_t answer = call();
    tree.remember(forest_, host_->loan(), answer);
    return answer;
  }

  [[nodiscard]] std::vector<ReadTree> plant(std::size_t count) const {
    std::vector<ReadTree> trees;
    while (trees.size() < count) trees.emplace_back(forest_);
    return trees;
  }

  [[nodiscard]] std::vector<Predicate> predicates(std::string_view kind, std::size_t count) const {
    std::vector<Predicate> all;
    while (all.size() < count) all.push_back({kind, all.size() + 1, ReadTree(forest_)});
    return all;
  }

  std::unique_ptr<Host> host_;
  bool has_legitimate_;
  bool has_start_;
  std::uint64_t instructions_for_all_;
  mutable ReadTree::Forest forest_;
  mutable std::vector<Predicate> guards_ = predicates("guard", declared().rules.size());
  mutable std::vector<ReadTree> actions_ = plant(declared().rules.size());
  mutable std::vector<Predicate> tokens_ = predicates("held", declared().tokens.size());
  mutable std::vector<Predicate> recurs_ = predicates("recurring", declared().recurs.size());
  mutable Predicate safe_{"safe", 0, ReadTree(forest_)};
  mutable Predicate legitimate_at_{"legitimate_at", 0, ReadTree(forest_)};
  mutable ReadTree legitimate_{forest_};
  mutable ReadTree correct_{forest_};
};

bool is_same(const Setting& one, const Setting& other) {
  const auto network = [](const Setting& setting) {
    const Site site = setting.site ? *setting.site : Site{};
    return std::tuple(setting.topology.size(), site.graph.edges(), site.description, site.names, site.numbers,
                      site.tour, site.weights, site.attributes);
  };
  const bool has_same_zones = one.zones && other.zones ? *one.zones == *other.zones : one.zones == other.zones;
  return has_same_zones && one.k == other.k && one.parameters == other.parameters &&
         network(one) == network(other);
}

/// Most mistakes show on a few views, and so before any work is done.
void try_out(const Algorithm& algorithm) {
  constexpr std::uint64_t tries = 48;
  const Topology& topology = algorithm.topology();
  for (std::uint64_t i = 0; i < tries; ++i) {
    const NodeId id = std::array<NodeId, 3>{0, 1, algorithm.n() - 1}.at(i % 3);
    const auto state = [&](NodeId node, unsigned digit) {
      if (i < 3 && !algorithm.declared().silent) return algorithm.legitimate_start(node);
      const std::size_t pick = i * 7 / 3 / digit % 3;
      if (state_count(algorithm, node) == countless) return blank_state(algorithm, node);
      const std::uint64_t last = state_count(algorithm, node) - 1;
      return nth_state(algorithm, node, std::array{std::uint64_t{0}, last, last / 2}.at(pick));
    };
    std::vector<State> neighbours;
    topology.for_each_port(id, [&](Port port) {
      neighbours.push_back(state(topology.neighbour(id, port), port % 2 == 0 ? 1 : 9));
    });
    const View view{id, state(id, 3), neighbours};
    for (const Rule rule : rules_in(algorithm.evaluate(view).enabled))
      std::ignore = algorithm.outcomes(rule, view);
    if (algorithm.declared().has_safe) std::ignore = algorithm.is_safe(view);
  }
}

}  // namespace

std::shared_ptr<const Algorithm> load_lua_algorithm(const std::string& source, const std::string& file,
                                                    const SettingFor& setting_for, LoadedScripts* loaded) {
  constexpr std::size_t most_kept = 8;
  try {
    LoadedScripts none;
    LoadedScripts& known = loaded != nullptr ? *loaded : none;
    const auto alike = std::ranges::find(known, source, &LoadedScript::source);
    auto host = alike == known.end() ? std::make_unique<Host>(source, file) : nullptr;
    const Parameters defaults = host ? host->defaults() : alike->defaults;
    const Setting setting = setting_for(
        host ? static_cast<Reads>(host->number("field", std::string_view("reach"))) == Reads::neighbours
             : alike->algorithm->declared().reads == Reads::neighbours,
        defaults);
    for (const LoadedScript& script : known) {
      if (script.source == source && is_same(script.algorithm->setting(), setting)) return script.algorithm;
    }
    auto script =
        std::make_shared<LuaAlgorithm>(host ? std::move(host) : std::make_unique<Host>(source, file), setting);
    try_out(*script);
    if (known.size() == most_kept) known.pop_back();
    known.push_front({source, defaults, script});
    return script;
  } catch (const std::invalid_argument& error) {
    throw BadInput(fmt::format("{}: {}", file, error.what()));
  }
}

}  // namespace gapsim
