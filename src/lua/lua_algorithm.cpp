#include "lua/lua_algorithm.hpp"

#include <fmt/format.h>
#include <lua.hpp>

#include "algorithms/user_algorithm.hpp"
#include "lua/legitimacy_memo.hpp"
#include "lua/reads_memo.hpp"
#include "lua/sandbox.hpp"
#include "model/states.hpp"
#include "system/embedded.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t largest_script = 500'000;
constexpr std::uint64_t instructions_a_question = 1'000'000;
constexpr std::uint64_t instructions_to_load = 5'000'000;
constexpr std::uint64_t instructions_a_node = 1'000;
constexpr std::size_t longest_message = 600;

/// A configuration lent to a script, and the nodes that it has looked at.
struct Lent {
  std::span<const State> states;
  std::vector<NodeId> reads;
};

/// state_at(lent, id), so that a whole ring need not be copied into Lua.
int state_at(lua_State* lua) {
  Lent& lent = *static_cast<Lent*>(lua_touserdata(lua, 1));
  lua_pushinteger(lua, static_cast<lua_Integer>(lent.states[lent.reads.emplace_back(lua_tointeger(lua, 2))]));
  return 1;
}

/// degree_of(topology, id).
int degree_of(lua_State* lua) {
  lua_pushinteger(
      lua, static_cast<Topology*>(lua_touserdata(lua, 1))->degree(static_cast<NodeId>(lua_tointeger(lua, 2))));
  return 1;
}

/// neighbour_of(topology, id, port) gives the neighbour and the port back. These ports count from 1.
int neighbour_of(lua_State* lua) {
  const Topology& topology = *static_cast<Topology*>(lua_touserdata(lua, 1));
  const auto id = static_cast<NodeId>(lua_tointeger(lua, 2));
  const auto port = static_cast<Port>(lua_tointeger(lua, 3) - 1);
  lua_pushinteger(lua, topology.neighbour(id, port));
  lua_pushinteger(lua, topology.back_port(id, port) + 1);
  return 2;
}

/// wide_values(table, state) gives each variable's value.
int wide_values(lua_State* lua) {
  const std::span values =
      static_cast<StateTable*>(lua_touserdata(lua, 1))->values(static_cast<State>(lua_tointeger(lua, 2)));
  luaL_checkstack(lua, static_cast<int>(values.size()), nullptr);
  for (const std::uint64_t value : values) lua_pushinteger(lua, static_cast<lua_Integer>(value));
  return static_cast<int>(values.size());
}

/// wide_state(table, values...) is the other way round.
int wide_state(lua_State* lua) {
  std::vector<std::uint64_t> values;
  for (int place = 2; place <= lua_gettop(lua); ++place)
    values.push_back(static_cast<std::uint64_t>(lua_tointeger(lua, place)));
  lua_pushinteger(lua, static_cast<lua_Integer>(static_cast<StateTable*>(lua_touserdata(lua, 1))->add(values)));
  return 1;
}

/// The functions of host.lua, with a script loaded behind them.
class Host {
 public:
  Host(std::string source, std::string file) : source_(std::move(source)), file_(std::move(file)) {
    if (source_.size() > largest_script)
      throw BadInput(fmt::format("{}: is larger than the limit of {} bytes", file_, grouped(largest_script)));
    lua_register(lua_, "state_at", state_at);
    lua_register(lua_, "degree_of", degree_of);
    lua_register(lua_, "neighbour_of", neighbour_of);
    lua_register(lua_, "wide_values", wide_values);
    lua_register(lua_, "wide_state", wide_state);
    lua_createtable(lua_, 0, 0);
    for (const auto& [name, text] : embedded_lua()) {
      luaL_loadbuffer(lua_, text.data(), text.size(), "=gapsim");
      lua_setfield(lua_, -2, std::string(name).c_str());
    }
    // host.lua gets the other modules, and its own table stays on the stack.
    lua_getfield(lua_, -1, "host.lua");
    lua_insert(lua_, -2);
    if (const auto failure = sandbox_.call(1, instructions_to_load)) throw CouldNotFinish(failure->message);
    call(instructions_to_load, "load", source_);
  }

  [[nodiscard]] std::unique_ptr<Host> copy() const { return std::make_unique<Host>(source_, file_); }

  double real(const char* function, std::uint64_t place) {
    call(instructions_a_question, function, place);
    return lua_tonumber(lua_, -1);
  }

  Parameters defaults() {
    Parameters parameters;
    for (std::uint64_t place = number("count", std::string_view("parameters")); place > 0; --place) {
      const std::string name = text("name", std::string_view("parameters"), place);
      parameters[name] = real("default", place);
    }
    return parameters;
  }

  void set_up(const Setting& setting) {
    topology_ = setting.topology;
    for (const auto& [name, value] : setting.parameters)
      call(instructions_a_question, "set_parameter", name, &value);
    call(instructions_a_question, "set_up", &topology_, topology_.size(), setting.k);
  }

  /// The function is called with the node, its state, its neighbours' and `rest`.
  template <class... Rest>
  std::uint64_t ask(const char* function, const View& view, const Rest&... rest) {
    Lent lent{view.neighbours, {}};
    return number(instructions_a_question * (1 + view.neighbours.size() / 100), function, view.id, view.self,
                  &lent, rest...);
  }

  template <class... Arguments>
  std::uint64_t number(std::uint64_t instructions, const char* function, const Arguments&... arguments) {
    call(instructions, function, arguments...);
    return static_cast<std::uint64_t>(lua_tointeger(lua_, -1));
  }

  template <class... Arguments>
  std::uint64_t number(const char* function, const Arguments&... arguments) {
    return number(instructions_a_question, function, arguments...);
  }

  template <class... Arguments>
  std::string text(const char* function, const Arguments&... arguments) {
    call(instructions_a_question, function, arguments...);
    return printable(luaL_tolstring(lua_, -1, nullptr));
  }

 private:
  static constexpr int host_place = 2;

  void push(std::uint64_t number) { lua_pushinteger(lua_, static_cast<lua_Integer>(number)); }
  void push(std::string_view text) { lua_pushlstring(lua_, text.data(), text.size()); }
  void push(Lent* lent) { lua_pushlightuserdata(lua_, lent); }
  void push(Topology* topology) { lua_pushlightuserdata(lua_, topology); }
  void push(StateTable* table) { lua_pushlightuserdata(lua_, table); }
  void push(const double* number) { lua_pushnumber(lua_, *number); }

  template <class... Arguments>
  std::optional<Sandbox::Failure> attempt(std::uint64_t instructions, const char* function,
                                          const Arguments&... arguments) {
    lua_settop(lua_, host_place);
    lua_getfield(lua_, host_place, function);
    (push(arguments), ...);
    return sandbox_.call(sizeof...(arguments), instructions);
  }

  template <class... Arguments>
  void call(std::uint64_t instructions, const char* function, const Arguments&... arguments) {
    throw_if_interrupted();
    const auto failure = attempt(instructions, function, arguments...);
    if (!failure) return;
    throw_if_interrupted();
    const std::string message = failure->message.substr(0, longest_message);
    const bool explained = !attempt(instructions_a_question, "explain", message,
                                    static_cast<std::uint64_t>(std::max(0, failure->line)));
    throw BadInput(printable(fmt::format("{}: {}", file_, explained ? lua_tostring(lua_, -1) : message)));
  }

  std::string source_;
  std::string file_;
  Topology topology_;
  Sandbox sandbox_;
  lua_State* lua_ = sandbox_.state();
};

Definition definition_of(Host& host, const Setting& setting) {
  host.set_up(setting);
  const NodeId nodes = setting.topology.size();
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
       .primer = host.text("field", std::string_view("description"))}};
  const bool is_local = field("has_legitimate_at") != 0;
  if (is_local || field("has_legitimate") != 0)
    definition.declared.own_legitimacy = {"the script's own definition", is_local};
  for (const std::string& name : names("variables")) {
    std::vector<std::uint64_t>& sizes = definition.sizes.emplace_back(nodes);
    for (NodeId id = 0; id < nodes; ++id) sizes[id] = host.number("size", definition.sizes.size(), id);
    if (std::ranges::count(sizes, sizes.front()) == nodes) sizes = std::vector{sizes.front()};
    definition.declared.variables.push_back({name});
  }
  return definition;
}

class LuaAlgorithm final : public UserAlgorithm {
 public:
  LuaAlgorithm(std::unique_ptr<Host> host, const Setting& setting)
      : UserAlgorithm(setting, definition_of(*host, setting)),
        host_(std::move(host)),
        has_legitimate_(host_->number("field", std::string_view("has_legitimate")) != 0),
        has_start_(host_->number("field", std::string_view("has_start")) != 0) {
    if (table() != nullptr) host_->number("set_table", table());
  }

  [[nodiscard]] std::shared_ptr<const Algorithm> copy() const override {
    return std::make_shared<LuaAlgorithm>(host_->copy(), setting());
  }

  [[nodiscard]] State legitimate_start(NodeId id) const override {
    return has_start_ ? host_->number(instructions_a_question + instructions_a_node * topology().port_count(),
                                      "start", id)
                      : UserAlgorithm::legitimate_start(id);
  }

  [[nodiscard]] bool is_legitimate_at(const View& view) const override {
    return host_->ask("legitimate_at", view) != 0;
  }

  [[nodiscard]] LegitimacyTerms legitimacy_terms(const View& view) const override {
    return has_legitimate_ ? LegitimacyTerms{} : UserAlgorithm::legitimacy_terms(view);
  }

  [[nodiscard]] bool legitimate(LegitimacyTerms total, std::span<const State> states) const override {
    if (!has_legitimate_) return UserAlgorithm::legitimate(total, states);
    if (const std::optional<bool> known = legitimacy_.recall(states)) return *known;
    Lent lent{states, {}};
    const bool answer =
        host_->number(instructions_a_question + instructions_a_node * states.size(), "legitimate", &lent) != 0;
    legitimacy_.remember(states, lent.reads, answer);
    return answer;
  }

 private:
  [[nodiscard]] Evaluation ask_evaluation(const View& view) const override {
    const std::uint64_t answer = ask(0, view, [&] { return host_->ask("evaluation", view); });
    return {static_cast<RuleSet>(answer), static_cast<TokenSet>(answer >> 32U)};
  }

  [[nodiscard]] State ask_action(Rule rule, const View& view) const override {
    return ask(rule, view, [&] { return host_->ask("action", view, rule); });
  }

  [[nodiscard]] Outcomes ask_outcomes(Rule rule, const View& view) const override {
    Outcomes outcomes(host_->ask("outcomes", view, rule));
    for (std::size_t i = 0; i < outcomes.size(); ++i)
      outcomes[i] = {host_->real("chance", i + 1), host_->number("outcome", i + 1)};
    return outcomes;
  }

  [[nodiscard]] bool ask_safety(const View& view) const override { return host_->ask("safe", view) != 0; }

  template <class Call>
  std::uint64_t ask(Rule topic, const View& view, const Call& call) const {
    if (declared().reads == Reads::neighbours || table() != nullptr) return call();
    if (const std::optional<std::uint64_t> known = by_reads_.recall(topic, view)) return *known;
    const std::uint64_t answer = call();
    by_reads_.remember(topic, view, host_->number("reads"), answer);
    return answer;
  }

  mutable ReadsMemo by_reads_{declared()};
  std::unique_ptr<Host> host_;
  bool has_legitimate_;
  bool has_start_;
  mutable LegitimacyMemo legitimacy_;
};

bool is_same(const Setting& one, const Setting& other) {
  const auto network = [](const Setting& setting) {
    const Site site = setting.site ? *setting.site : Site{};
    return std::tuple(setting.topology.size(), site.graph.edges(), site.description, site.names, site.numbers,
                      site.tour);
  };
  return one.k == other.k && one.parameters == other.parameters && network(one) == network(other);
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
      if (algorithm.table() != nullptr) return blank_state(algorithm, node);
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
