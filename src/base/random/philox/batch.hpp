// Philox4x32-10 on many counters at once, with the vector instructions that the processor turns out to have.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gapsim {
struct Stream;
}

namespace gapsim::philox {

enum class Vectors : std::uint8_t { none, avx2, avx512 };

Vectors widest_vectors();

/// Blocks first to first + count - 1 of one stream.
struct Batch {
  std::uint64_t seed;
  std::uint32_t subject;
  std::uint32_t purpose;
  std::uint64_t first;
  std::size_t count;
};

/// Where each block's two words go.
struct BlockHalves {
  std::uint64_t* firsts;
  std::uint64_t* seconds;
};

/// Or the blocks go straight on to be Draws, under a uniform delay and independent loss.
struct Messages {
  std::uint64_t min_delay;
  std::uint64_t choices;
  std::uint64_t loss_threshold;
  void* draws;
};

constexpr std::uint64_t most_choices = 0xffffffff;

/// Blocks `first` and on. Without vectors, or with a count that does not fill them, it draws one at a time.
void draw_words(Vectors vectors, const Stream& stream, std::uint64_t first, std::size_t count,
                const BlockHalves& words);

/// False, with nothing done, in those two cases.
bool draw_messages(Vectors vectors, const Batch& batch, const Messages& messages);

}  // namespace gapsim::philox
