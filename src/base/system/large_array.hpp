#pragma once

#include <cstddef>
#include <memory>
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

}  // namespace gapsim
