#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace gapsim {

/// Asks for huge pages where whole ones fit. They are far quicker to come by and to find.
void advise_huge_pages(void* start, std::size_t bytes);

template <class Item>
struct HugePageAllocator : std::allocator<Item> {
  HugePageAllocator() = default;
  template <class Other>
  HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) {
    Item* items = std::allocator<Item>::allocate(count);
    advise_huge_pages(items, count * sizeof(Item));
    return items;
  }
};

/// For an entry a node or a link, in a network that may be large.
template <class Item>
using LargeArray = std::vector<Item, HugePageAllocator<Item>>;

/// Asks the processor to fetch these into its cache.
template <class Item>
void prefetch(std::span<const Item> items) {
  constexpr std::size_t cache_line = 64;
  const std::span bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < bytes.size(); at += cache_line) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

}  // namespace gapsim
