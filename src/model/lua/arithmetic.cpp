#include "lua/arithmetic.hpp"

#include <lua.hpp>

#include <cctype>
#include <memory>
#include <string>

namespace gapsim {

/// Lua works it out. With these characters it can name nothing but n, and cannot loop.
std::optional<double> value_in_n(std::string_view text, double n) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (!has("n") || has("--") || text.find_first_not_of("n0123456789.+-*/%^() ") != std::string_view::npos)
    return std::nullopt;
  std::string code = "local n = ... return ";
  for (const char letter : text) {
    const bool follows_factor = std::isdigit(code.back()) != 0 || code.back() == ')' || code.back() == 'n';
    if (follows_factor && (letter == 'n' || letter == '(')) code += '*';
    code += letter;
  }
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  if (luaL_loadstring(lua.get(), code.c_str()) != LUA_OK) return std::nullopt;
  lua_pushnumber(lua.get(), n);
  if (lua_pcall(lua.get(), 1, 1, 0) != LUA_OK || lua_type(lua.get(), -1) != LUA_TNUMBER) return std::nullopt;
  return lua_tonumber(lua.get(), -1);
}

}  // namespace gapsim
