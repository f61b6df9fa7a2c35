#pragma once

#include <span>

namespace gapsim {

/// Asks the processor to fetch these into its cache.
template <class Item>
void prefetch(const Item* first, std::size_t count = 1) {
  constexpr std::size_t cache_line = 64;
  const std::span bytes = std::as_bytes(std::span(first, count));
  for (std::size_t at = 0; at < bytes.size(); at += cache_line) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
  asm volatile("");  // Or g++ takes this for a function with no effect, and drops every call of it.
}

}  // namespace gapsim
