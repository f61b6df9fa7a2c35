#pragma once

#include <charconv>
#include <concepts>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "quantities/time.hpp"
#include "system/file.hpp"
#include "topology/ring.hpp"

namespace gapsim {

/// A CSV file of many short rows, put together in a buffer with no format string to read.
class RowWriter {
 public:
  RowWriter(const Path& path, std::string_view header) : file_(path) { file_.write(header); }

  /// A cell is a time, a whole number, or text of up to 1,000 bytes that needs no quotes. It may be optional.
  template <class... Cells>
  [[gnu::flatten]] void row(const Cells&... cells) {
    char* end = buffer_.data() + used_;
    ((end = put(end, cells), *end++ = ','), ...);
    end[-1] = '\n';
    used_ = static_cast<std::size_t>(end - buffer_.data());
    if (used_ > buffer_.size() - longest_row) flush();
  }

  /// The same with a last cell of any length, which is quoted already if it needs that.
  template <class... Cells>
  void row_ending_in(std::string_view last, const Cells&... cells) {
    flush();
    row(cells...);
    buffer_[used_ - 1] = ',';
    flush();
    file_.write(last);
    file_.write("\n");
  }

  void close() {
    flush();
    file_.close();
  }

 private:
  static constexpr std::size_t longest_row = 4096;
  /// With a fourth byte, to be copied as one word.
  static constexpr auto three_digits = [] {
    std::array<std::array<char, 4>, 1000> all{};
    for (std::size_t number = 0; number < all.size(); ++number)
      all[number] = {static_cast<char>('0' + number / 100), static_cast<char>('0' + number / 10 % 10),
                     static_cast<char>('0' + number % 10)};
    return all;
  }();

  static char* put(char* at, std::unsigned_integral auto number) {
    *at = static_cast<char>('0' + number);  // Most are counts of one digit.
    return number < 10 ? at + 1 : std::to_chars(at, at + 20, number).ptr;
  }
  static char* put(char* at, std::string_view text) { return at + text.copy(at, 1000); }
  static char* put(char* at, const std::optional<NodeId>& number) { return number ? put(at, *number) : at; }
  /// As format_seconds().
  static char* put(char* at, Time time) {
    constexpr std::uint32_t second = 1'000'000'000;
    const auto nanoseconds = static_cast<std::uint64_t>(time.count());
    const auto fraction = static_cast<std::uint32_t>(nanoseconds % second);
    at = put(at, static_cast<std::uint32_t>(nanoseconds / second));
    *at = '.';
    std::memcpy(at + 1, three_digits[fraction / 1'000'000].data(), 4);
    std::memcpy(at + 4, three_digits[fraction / 1000 % 1000].data(), 4);
    std::memcpy(at + 7, three_digits[fraction % 1000].data(), 4);
    return at + 10;
  }

  void flush() { file_.write({buffer_.data(), std::exchange(used_, 0)}); }

  OutputFile file_;
  std::vector<char> buffer_ = std::vector<char>(1U << 17U);
  std::size_t used_ = 0;
};

}  // namespace gapsim
