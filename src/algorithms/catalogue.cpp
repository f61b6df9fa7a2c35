#include "algorithms/catalogue.hpp"

#include "algorithms/concrete.hpp"

namespace gapsim {
namespace {

constexpr auto table = std::apply([](const auto&... entry) { return std::array{entry.built_in...}; }, entries);

}  // namespace

std::span<const BuiltIn> built_ins() { return table; }

std::vector<std::string_view> built_in_names() {
  std::vector<std::string_view> names(table.size());
  std::ranges::transform(table, names.begin(), &BuiltIn::name);
  return names;
}

}  // namespace gapsim
