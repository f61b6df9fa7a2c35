#include "lua/loan.hpp"

#include <fmt/format.h>
#include <lua.hpp>

#include <cmath>

#include "states/states.hpp"

namespace gapsim {

namespace {

using Read = Loan::Read;

Loan*& loan_of(lua_State* lua) { return *static_cast<Loan**>(lua_getextraspace(lua)); }
std::uint32_t whole_at(lua_State* lua, int place) {
  return static_cast<std::uint32_t>(lua_tointeger(lua, place));
}

int give(lua_State* lua, auto... numbers) {
  (lua_pushinteger(lua, static_cast<lua_Integer>(numbers)), ...);
  return sizeof...(numbers);
}

int give_list(lua_State* lua, const auto& numbers) {
  lua_createtable(lua, static_cast<int>(numbers.size()), 0);
  lua_Integer place = 0;
  for (const auto number : numbers) {
    give(lua, number);
    lua_rawseti(lua, -2, ++place);
  }
  return 1;
}

NodeId node_in(Loan& loan, std::uint32_t slot) {
  if (loan.is_whole()) return slot - 1;
  const auto own = static_cast<NodeId>(loan.note({0, Read::own_id}));
  return slot == 0 ? own : loan.setting().topology.neighbour(own, slot - 1);
}

/// The __index of a node as a script sees it. Its upvalues are the slot, a table of the fields that are
/// answered here, and a function for all others.
int index_node(lua_State* lua) {
  Loan& loan = *loan_of(lua);
  const std::uint32_t slot = whole_at(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(2)) != LUA_TNIL) {
    const auto field = static_cast<std::uint8_t>(lua_tointeger(lua, -1));
    if (field == Read::own_id) return give(lua, node_in(loan, slot));
    const std::uint64_t value = loan.note({slot, field});
    if (field == Read::presence) {
      lua_pushboolean(lua, static_cast<int>(value));
      return 1;
    }
    if (value != absent) return give(lua, value);
  }
  lua_pushvalue(lua, lua_upvalueindex(3));
  give(lua, slot);
  lua_pushvalue(lua, 2);
  lua_call(lua, 2, 1);
  return 1;
}

// The rest are the functions of `loan` in host.lua. There, variables and ports count from 1.

int indexer(lua_State* lua) {
  lua_pushcclosure(lua, index_node, 3);
  return 1;
}

int id_at(lua_State* lua) { return give(lua, node_in(*loan_of(lua), whole_at(lua, 1))); }

int is_present(lua_State* lua) {
  lua_pushboolean(lua, static_cast<int>(loan_of(lua)->note({whole_at(lua, 1), Read::presence})));
  return 1;
}

/// A number, or a new list of them.
int value_at(lua_State* lua) {
  Loan& loan = *loan_of(lua);
  const std::uint32_t slot = whole_at(lua, 1);
  const auto variable = static_cast<std::uint8_t>(whole_at(lua, 2) - 1);
  const Algorithm& algorithm = loan.algorithm();
  if (!algorithm.declared().variables[variable].is_list()) return give(lua, loan.note({slot, variable}));
  // In a wide state a list's own value is only its length.
  loan.note({slot, algorithm.table() != nullptr ? std::uint8_t{Read::whole_state} : variable});
  const Values values = values_of(algorithm, loan.state_at(slot));
  return give_list(lua, items_of(algorithm.declared(), values, variable));
}

int describe_at(lua_State* lua) {
  const Algorithm& algorithm = loan_of(lua)->algorithm();
  const State state = loan_of(lua)->state_at(whole_at(lua, 1));
  std::vector<std::string> parts;
  for (const std::string& text : state == absent ? std::vector<std::string>() : format_values(algorithm, state))
    parts.push_back(fmt::format("{} = {}", algorithm.declared().variables[parts.size()].name, text));
  lua_pushstring(lua, state == absent ? "absent" : fmt::format("{{ {} }}", fmt::join(parts, ", ")).c_str());
  return 1;
}

int domain_of(lua_State* lua) {
  Loan& loan = *loan_of(lua);
  const std::size_t variable = whole_at(lua, 1) - 1;
  if (loan.algorithm().differs(variable)) loan.note({0, Read::own_id});
  const Domain domain = loan.algorithm().domain(loan.view().id, variable);
  return give(lua, loan.algorithm().declared().variables[variable].grows ? countless : domain.size,
              domain.shortest, domain.longest);
}

/// From a list of values that are within their domains.
int state_of(lua_State* lua) {
  Values values(lua_rawlen(lua, 1));
  for (std::size_t place = 0; place < values.size(); ++place) {
    lua_rawgeti(lua, 1, static_cast<lua_Integer>(place) + 1);
    values[place] = static_cast<std::uint64_t>(lua_tointeger(lua, -1));
    lua_pop(lua, 1);
  }
  return give(lua, state_with(loan_of(lua)->algorithm(), loan_of(lua)->view().id, values).value());
}

int degree_of(lua_State* lua) { return give(lua, loan_of(lua)->setting().topology.degree(whole_at(lua, 1))); }

/// The neighbour at a node's port, the port back, and the weight.
int edge_of(lua_State* lua) {
  const Setting& setting = loan_of(lua)->setting();
  const NodeId id = whole_at(lua, 1);
  const Port port = whole_at(lua, 2) - 1;
  give(lua, setting.topology.neighbour(id, port), setting.topology.back_port(id, port) + 1);
  push_number(lua, setting.weight(id, port));
  return 3;
}

int zones_of(lua_State* lua) {
  Loan& loan = *loan_of(lua);
  return give_list(lua, loan.zones().of(loan.setting().real_node(whole_at(lua, 1))));
}

int ids_in_zone(lua_State* lua) {
  Loan& loan = *loan_of(lua);
  return give_list(lua, loan.setting().stops_in(loan.zones()[whole_at(lua, 1)]));
}

int attributes_of(lua_State* lua) {
  const Attributes attributes = loan_of(lua)->setting().attributes(whole_at(lua, 1));
  lua_newtable(lua);
  for (const auto& [key, value] : attributes) {
    if (const auto* number = std::get_if<double>(&value)) push_number(lua, *number);
    if (const auto* text = std::get_if<std::string>(&value)) lua_pushlstring(lua, text->data(), text->size());
    lua_setfield(lua, -2, key.c_str());
  }
  return 1;
}

}  // namespace

void push_number(lua_State* lua, double number) {
  lua_Integer whole = 0;
  number == std::floor(number) && lua_numbertointeger(number, &whole) ? lua_pushinteger(lua, whole)
                                                                      : lua_pushnumber(lua, number);
}

void Loan::open_to(lua_State* lua) {
  loan_of(lua) = this;
  lua_newtable(lua);
  for (const auto& [name, function] : {luaL_Reg{"indexer", indexer},
                                       {"id_at", id_at},
                                       {"is_present", is_present},
                                       {"value_at", value_at},
                                       {"describe_at", describe_at},
                                       {"domain_of", domain_of},
                                       {"state_of", state_of},
                                       {"degree_of", degree_of},
                                       {"edge_of", edge_of},
                                       {"zones_of", zones_of},
                                       {"ids_in_zone", ids_in_zone},
                                       {"attributes_of", attributes_of}}) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
  }
  for (const auto& [name, field] : {std::pair{"presence", Read::presence},
                                    {"own_id", Read::own_id},
                                    {"back", Read::back},
                                    {"weight", Read::weight}}) {
    give(lua, field);
    lua_setfield(lua, -2, name);
  }
  lua_setglobal(lua, "loan");
}

void Loan::set_algorithm(const UserAlgorithm& algorithm) {
  algorithm_ = &algorithm;
  const std::vector<Variable>& variables = algorithm.declared().variables;
  digits_.resize(variables.size());
  for (std::uint64_t weight = 1, place = variables.size(); place-- > 0; weight *= variables[place].size)
    digits_[place] = {weight, variables[place].size};
}

}  // namespace gapsim
