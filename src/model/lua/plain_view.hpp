#pragma once

#include "algorithms/recent_views.hpp"
#include "lua/loan.hpp"

namespace gapsim {

/// A copy of the lent view in Lua tables. A script reads those several times as fast as it reads the loan, but
/// what it reads there is not noted. A field that is not copied is still read from the loan.
class PlainView {
 public:
  /// The tables for more would take much of a script's memory.
  static constexpr std::size_t most_ports = 256;

  /// Gives host.lua the function that adds a field. It must outlive the Lua state.
  void open_to(lua_State* lua);

  /// Sets the fields that differ from the last copy.
  void copy(lua_State* lua, const Loan& loan);

 private:
  /// The first three are places in Lua's registry.
  struct Field {
    int table = 0;
    int key = 0;
    int words = 0;
    std::uint8_t kind = 0;         ///< As in a Read.
    std::uint64_t value = absent;  ///< That stands for nil.
  };

  static int add_field(lua_State* lua);

  std::vector<std::vector<Field>> slots_;
  KeptView copied_;
};

}  // namespace gapsim
