// The parts of a line of ping's output that look the same in every language.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace gapsim {

/// `key=12.4 ms` or `key<1ms`.
struct PingField {
  std::string_view key;  ///< Its last ASCII word, which may be empty.
  std::optional<double> number;
  bool is_time = false;  ///< Milliseconds follow the number.
  bool below = false;
};

std::vector<PingField> fields_in(std::string_view line);

/// Takes a time off the front of the line, with the marks round it. Empty if there is none.
std::string_view take_stamp(std::string_view& line);

/// An IPv4 or IPv6 address: one in brackets, or else the first. Empty if there is none.
std::string_view address_in(std::string_view text);

/// The numbers that stand on their own, and so are no part of an address or a word.
std::vector<std::int64_t> whole_numbers_in(std::string_view text);

}  // namespace gapsim
