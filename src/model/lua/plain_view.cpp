#include "lua/plain_view.hpp"

#include <lua.hpp>

namespace gapsim {
namespace {

/// A weight is given by its bits.
std::uint64_t field_value(const Loan& loan, Loan::Read read) {
  const NodeId id = loan.view().id;
  const Setting& setting = loan.setting();
  switch (read.field) {
    case Loan::Read::own_id:
      return read.slot == 0 ? id : setting.topology.neighbour(id, read.slot - 1);
    case Loan::Read::back:
      return setting.topology.back_port(id, read.slot - 1) + 1;
    case Loan::Read::weight:
      return std::bit_cast<std::uint64_t>(setting.weight(id, read.slot - 1));
    default:
      return loan.value(read);
  }
}

void push_field(lua_State* lua, std::uint8_t kind, int words, std::uint64_t value) {
  if (value == absent) {
    lua_pushnil(lua);
  } else if (kind == Loan::Read::presence) {
    lua_pushboolean(lua, static_cast<int>(value));
  } else if (kind == Loan::Read::weight) {
    push_number(lua, std::bit_cast<double>(value));
  } else if (words == LUA_REFNIL) {
    lua_pushinteger(lua, static_cast<lua_Integer>(value));
  } else {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, words);
    lua_rawgeti(lua, -1, static_cast<lua_Integer>(value) + 1);
    lua_replace(lua, -2);
  }
}

}  // namespace

void PlainView::open_to(lua_State* lua) {
  lua_getglobal(lua, "loan");
  lua_pushlightuserdata(lua, this);
  lua_pushcclosure(lua, add_field, 1);
  lua_setfield(lua, -2, "copy_field");
  lua_pop(lua, 1);
}

/// Takes the slot, the kind, the table, the key, and the words or nil.
int PlainView::add_field(lua_State* lua) {
  PlainView& self = *static_cast<PlainView*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const auto slot = static_cast<std::size_t>(lua_tointeger(lua, 1));
  const auto kind = static_cast<std::uint8_t>(lua_tointeger(lua, 2));
  const int words = luaL_ref(lua, LUA_REGISTRYINDEX);
  const int key = luaL_ref(lua, LUA_REGISTRYINDEX);
  const int table = luaL_ref(lua, LUA_REGISTRYINDEX);
  if (slot >= self.slots_.size()) self.slots_.resize(slot + 1);
  self.slots_[slot].push_back({table, key, words, kind});
  self.copied_ = {};
  return 0;
}

void PlainView::copy(lua_State* lua, const Loan& loan) {
  if (copied_.is(loan.view())) return;
  copied_.keep(loan.view());
  const int top = lua_gettop(lua);
  for (std::uint32_t slot = 0; slot < std::min(slots_.size(), loan.view().neighbours.size() + 1); ++slot) {
    bool has_table = false;
    for (Field& field : slots_[slot]) {
      const std::uint64_t value = field_value(loan, {slot, field.kind});
      if (std::exchange(field.value, value) == value) continue;
      if (!std::exchange(has_table, true)) lua_rawgeti(lua, LUA_REGISTRYINDEX, field.table);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, field.key);
      push_field(lua, field.kind, field.words, value);
      lua_rawset(lua, -3);
    }
    if (has_table) lua_settop(lua, top);
  }
}

}  // namespace gapsim
