#include "random/philox/lanes.hpp"
#include "random/random.hpp"

namespace gapsim::philox {
namespace {

template <class Output>
bool draw([[maybe_unused]] Vectors vectors, [[maybe_unused]] const Batch& batch,
          [[maybe_unused]] const Output& output) {
#ifdef __x86_64__
  if (vectors == Vectors::avx512 && batch.count % 8 == 0) {
    fill_with_avx512(batch, output);
    return true;
  }
  if (vectors != Vectors::none && batch.count % 4 == 0) {
    fill_with_avx2(batch, output);
    return true;
  }
#endif
  return false;
}

}  // namespace

Vectors widest_vectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return Vectors::avx512;
  if (__builtin_cpu_supports("avx2")) return Vectors::avx2;
#endif
  return Vectors::none;
}

void draw_words(Vectors vectors, const Stream& stream, std::uint64_t first, std::size_t count,
                const BlockHalves& words) {
  if (draw(vectors, {stream.seed, stream.subject, static_cast<std::uint32_t>(stream.purpose), first, count},
           words))
    return;
  for (std::size_t i = 0; i < count; ++i) {
    const Block block = stream.block(first + i);
    words.firsts[i] = block.first;
    words.seconds[i] = block.second;
  }
}

bool draw_messages(Vectors vectors, const Batch& batch, const Messages& messages) {
  return draw(vectors, batch, messages);
}

}  // namespace gapsim::philox
