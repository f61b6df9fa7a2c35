// Calls into a script, through the functions of host.lua.
#pragma once

#include <fmt/format.h>
#include <lua.hpp>

#include "lua/bytecode.hpp"
#include "lua/plain_view.hpp"
#include "lua/read_tree.hpp"
#include "lua/sandbox.hpp"
#include "system/embedded.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"
#include "text/wording.hpp"

namespace gapsim {

inline constexpr std::uint64_t instructions_a_question = 1'000'000;

/// A function of a script that says yes or no to a view.
struct Predicate {
  std::string_view kind;  ///< As host.lua calls it.
  std::uint64_t place = 0;
  ReadTree tree;
  int function = LUA_NOREF;  ///< Its place in Lua's registry, once that is needed.
};

/// The functions of host.lua, with a script loaded behind them.
class Host {
 public:
  Host(std::string source, std::string file) : source_(std::move(source)), file_(std::move(file)) {
    if (source_.size() > largest_script)
      throw BadInput(fmt::format("{}: is larger than the limit of {} bytes", file_, grouped(largest_script)));
    loan_.open_to(lua_);
    plain_.open_to(lua_);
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
    call(instructions_a_question, "bytecode");
    may_assign_ = may_assign_outer_local({lua_tostring(lua_, -1), lua_rawlen(lua_, -1)});
    if (!may_assign_) call(instructions_a_question, "trust_outer_locals");
  }

  [[nodiscard]] std::unique_ptr<Host> copy() const { return std::make_unique<Host>(source_, file_); }

  [[nodiscard]] Loan& loan() { return loan_; }

  double real(const char* function, std::uint64_t place, std::uint64_t instructions = instructions_a_question) {
    call(instructions, function, place);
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
    loan_.set_setting(setting);
    for (const auto& [name, value] : setting.parameters)
      call(instructions_a_question, "set_parameter", name, &value);
    call(instructions_a_question, "set_up", setting.topology.size(), setting.k);
  }

  /// About the view that has been lent. It is quicker if what the script reads need not be noted.
  std::uint64_t ask(bool notes_reads, const char* function, const auto&... which) {
    const View& view = loan_.view();
    const bool is_plain = !notes_reads && copy_view();
    return number(instructions_for_view(), function, view.id, view.neighbours.size(), is_plain ? 1U : 0U,
                  which...);
  }

  bool holds(Predicate& predicate) {
    const bool notes_reads = !predicate.tree.is_in_vain();
    if (const auto answer = notes_reads || may_assign_ ? std::nullopt : call_directly(predicate))
      return *answer;
    return ask(notes_reads, "holds", predicate.kind, predicate.place) != 0;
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
  static constexpr std::size_t largest_script = 500'000;
  static constexpr std::uint64_t instructions_to_load = 5'000'000;
  static constexpr std::size_t longest_message = 600;

  [[nodiscard]] std::uint64_t instructions_for_view() const {
    return instructions_a_question * (1 + loan_.view().neighbours.size() / 100);
  }

  /// Keeps what a function of host.lua returns in Lua's registry, and gives its place there.
  int kept(const char* function, const auto&... arguments) {
    call(instructions_to_load, function, arguments...);
    return luaL_ref(lua_, LUA_REGISTRYINDEX);
  }

  /// False if it has too many neighbours for that.
  bool copy_view() {
    const std::size_t degree = loan_.view().neighbours.size();
    if (degree > PlainView::most_ports) return false;
    if (!plain_arguments_[degree]) plain_arguments_[degree] = kept("plain_arguments", degree);
    plain_.copy(lua_, loan_);
    return true;
  }

  /// Nothing unless all goes well. Asking again through host.lua then explains the mistake.
  std::optional<bool> call_directly(Predicate& predicate) {
    throw_if_interrupted();
    if (predicate.function == LUA_NOREF)
      predicate.function = kept("condition", predicate.kind, predicate.place);
    if (!copy_view()) return std::nullopt;
    lua_settop(lua_, host_place);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, *plain_arguments_[loan_.view().neighbours.size()]);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, predicate.function);
    const int count = loan_.algorithm().declared().reads == Reads::neighbours ? 3 : 4;
    for (int place = 1; place <= count; ++place) lua_rawgeti(lua_, host_place + 1, place);
    if (sandbox_.call(count, instructions_for_view())) return std::nullopt;
    const int type = lua_type(lua_, -1);
    return type == LUA_TBOOLEAN || type == LUA_TNIL ? std::optional(lua_toboolean(lua_, -1) != 0)
                                                    : std::nullopt;
  }

  void push(std::uint64_t number) { lua_pushinteger(lua_, static_cast<lua_Integer>(number)); }
  void push(std::string_view text) { lua_pushlstring(lua_, text.data(), text.size()); }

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
  Loan loan_;
  PlainView plain_;
  std::array<std::optional<int>, PlainView::most_ports + 1> plain_arguments_;  ///< By degree, in the registry.
  bool may_assign_ = true;                                                     ///< To an outer local.
  Sandbox sandbox_;
  lua_State* lua_ = sandbox_.state();
};

}  // namespace gapsim
