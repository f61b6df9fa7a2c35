#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace gapsim {

using PackedBits = std::uint64_t;

/// Packed states in the order in which they were added, with a hash index over them.
class StateSet {
 public:
  explicit StateSet(std::size_t words) : words_(words), slots_(1024) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const PackedBits* operator[](std::size_t i) const {
    return &blocks_[i / block_size][i % block_size * words_];
  }
  [[nodiscard]] bool contains(const PackedBits* state, std::uint64_t hash) const {
    return slots_[find(state, hash)] != 0;
  }

  /// The state must be there.
  [[nodiscard]] std::size_t place_of(const PackedBits* state, std::uint64_t hash) const {
    return slots_[find(state, hash)] - 1;
  }

  [[nodiscard]] std::optional<std::size_t> look_up(const PackedBits* state) const {
    const std::uint32_t slot = slots_[find(state, hash_of(state, words_))];
    return slot != 0 ? std::optional<std::size_t>(slot - 1) : std::nullopt;
  }

  /// A large set waits mostly for memory, so it pays to call these in turn for several states before they are
  /// looked for.
  void prefetch_slot(std::uint64_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }
  void prefetch_state(std::uint64_t hash) const {
    if (const std::uint32_t slot = slots_[hash & (slots_.size() - 1)]) __builtin_prefetch((*this)[slot - 1]);
  }

  /// The most memory that it could take on the way to holding this many more.
  [[nodiscard]] std::uint64_t bytes_with(std::size_t more) const {
    return (size_ + more) * words_ * sizeof(PackedBits) +
           std::max(slots_.size(), std::bit_ceil(2 * (size_ + more))) * sizeof(std::uint32_t);
  }

  /// False if it was there already.
  bool insert(const PackedBits* state) {
    std::uint32_t& slot = slots_[find(state, hash_of(state, words_))];
    if (slot != 0) return false;
    if (size_ % block_size == 0) blocks_.emplace_back().reserve(block_size * words_);
    blocks_.back().insert(blocks_.back().end(), state, state + words_);
    slot = static_cast<std::uint32_t>(++size_);
    if (2 * size_ > slots_.size()) grow();
    return true;
  }

  static std::uint64_t hash_of(const PackedBits* state, std::size_t words) {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < words; ++i) {
      hash = (hash ^ state[i]) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 29U;
    }
    return hash * 0xbf58476d1ce4e5b9 >> 16U;
  }

 private:
  static constexpr std::size_t block_size = 1U << 12U;

  [[nodiscard]] std::size_t find(const PackedBits* state, std::uint64_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    while (slots_[at] != 0 && !std::equal(state, state + words_, (*this)[slots_[at] - 1], std::equal_to()))
      at = (at + 1) & mask;
    return at;
  }

  void grow() {
    const std::size_t doubled = 2 * slots_.size();
    slots_ = std::vector<std::uint32_t>();  // Let the old one go first: the states themselves are all that is
                                            // needed.
    slots_.resize(doubled);
    for (std::size_t i = 0; i < size_; ++i)
      slots_[find((*this)[i], hash_of((*this)[i], words_))] = static_cast<std::uint32_t>(i + 1);
  }

  std::size_t words_;
  std::size_t size_ = 0;
  std::vector<std::vector<PackedBits>> blocks_;
  std::vector<std::uint32_t> slots_;  ///< A state's position plus one, or 0.
};

}  // namespace gapsim
