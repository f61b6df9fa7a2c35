// Files built into the program, so that it needs nothing beside it. The build generates their definitions.
#pragma once

#include <span>
#include <string_view>

namespace gapsim {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// Everything in scenarios/, and the JSON Schema.
std::span<const EmbeddedFile> embedded_examples();

/// The source of the report's page.
std::span<const EmbeddedFile> embedded_page();

/// The part of gapsim that is written in Lua.
std::span<const EmbeddedFile> embedded_lua();

/// The headers in include/gapsim/node/, and those in its rules/.
std::span<const EmbeddedFile> embedded_node();
std::span<const EmbeddedFile> embedded_rules();

/// Everything in firmware/, and the licence.
std::span<const EmbeddedFile> embedded_firmware();

}  // namespace gapsim
