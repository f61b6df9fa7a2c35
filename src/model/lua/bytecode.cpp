#include "lua/bytecode.hpp"

#include <lua.hpp>

#include <cstdint>
#include <cstring>

#include "gapsim/node/expects.hpp"

namespace gapsim {
namespace {

/// Reads the format of Lua 5.4, as in its ldump.c.
class Dump {
 public:
  explicit Dump(std::string_view bytes) : rest_(bytes) {
    constexpr std::size_t header = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
    take(header);
  }

  /// Of the next function and those inside it. Lua limits how deep they go.
  bool assigns() {  // NOLINT(misc-no-recursion)
    constexpr std::uint32_t opcode_bits = 0x7f;
    constexpr std::uint32_t set_upvalue = 10;
    skip_string();  // Its source.
    count();        // Its first line.
    count();        // Its last line.
    take(3);        // Its parameters and the size of its stack.
    for (std::size_t left = count(); left > 0; --left) {
      std::uint32_t instruction = 0;
      std::memcpy(&instruction, take(sizeof instruction), sizeof instruction);
      if ((instruction & opcode_bits) == set_upvalue) return true;
    }
    for (std::size_t left = count(); left > 0; --left) skip_constant();
    take(3 * count());  // Its upvalues.
    for (std::size_t left = count(); left > 0; --left) {
      if (assigns()) return true;
    }
    take(4);  // The empty lists of debug information.
    return false;
  }

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

 private:
  const char* take(std::size_t size) {
    GAPSIM_EXPECTS(size <= rest_.size());
    const char* first = rest_.data();
    rest_.remove_prefix(size);
    return first;
  }

  std::uint8_t byte() { return static_cast<std::uint8_t>(*take(1)); }

  /// Seven bits to a byte, and the last byte has the eighth.
  std::size_t count() {
    for (std::size_t number = 0;;) {
      const std::uint8_t digit = byte();
      number = number << 7U | (digit & 0x7fU);
      if (digit >= 0x80) return number;
    }
  }

  void skip_string() {
    if (const std::size_t size = count(); size > 0) take(size - 1);
  }

  void skip_constant() {
    const std::uint8_t tag = byte();
    if ((tag & 0xfU) == LUA_TSTRING) skip_string();
    if ((tag & 0xfU) == LUA_TNUMBER) take(tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
  }

  std::string_view rest_;
};

}  // namespace

bool may_assign_outer_local(std::string_view bytecode) {
  if (!bytecode.starts_with(LUA_SIGNATURE "\x54")) return true;
  Dump dump(bytecode);
  return dump.assigns() || !dump.is_at_end();
}

}  // namespace gapsim
