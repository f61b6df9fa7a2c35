#pragma once

#include <array>

#include "random/philox/batch.hpp"
#include "random/random.hpp"

namespace gapsim {

/// The first words of one stream's blocks, for a reader who takes them in order. A batch costs little more than
/// a single block does.
class DrawnAhead {
 public:
  /// The stream must be the same at every call.
  std::uint64_t word(const Stream& stream, std::uint64_t number) {
    if (number - first_ >= batch) [[unlikely]] {
      std::array<std::uint64_t, batch> unused;
      first_ = number;
      philox::draw_words(philox::widest_vectors(), stream, first_, batch, {words_.data(), unused.data()});
    }
    return words_[number - first_];
  }

 private:
  static constexpr std::uint64_t batch = 16;

  std::uint64_t first_ = -batch;
  std::array<std::uint64_t, batch> words_;
};

}  // namespace gapsim
