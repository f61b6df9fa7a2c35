// What a real node reads from its machine.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "field/live/live_node.hpp"
#include "system/errors.hpp"
#include "text/strings.hpp"

namespace gapsim {

Time monotonic_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

Time wall_time() { return std::chrono::system_clock::now().time_since_epoch(); }

static std::string first_line_of(std::string_view text) {
  return std::string(trimmed(text.substr(0, text.find_first_of("\r\n"))));
}

std::uint32_t next_boot_number(const std::optional<Path>& file,
                               const std::function<void(const std::string&)>& warn) {
  if (file) {
    const auto last = exact_number<std::uint32_t>(exists(*file) ? first_line_of(read_input(*file, 4096)) : "0");
    if (!last)
      throw BadInput(file->string() + ": holds something other than a boot number, which would be lost");
    try {
      replace_file(*file, fmt::format("{}\n", *last + 1));
    } catch (const std::runtime_error& error) {
      warn(fmt::format("{}; after the next boot, neighbours may take a while to hear this node", error.what()));
    }
    return *last + 1;
  }
  // It waits for the next tenth, so that no later boot can have the same.
  constexpr Time tenth = std::chrono::milliseconds{100};
  const Time now = wall_time();
  std::this_thread::sleep_for(tenth - now % tenth);
  return static_cast<std::uint32_t>(now / tenth);
}

std::optional<Charge> read_charge_file(const Path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::array<char, 64> text{};
  const ssize_t size = read(descriptor, text.data(), text.size() - 1);
  close(descriptor);
  std::string word = first_line_of(size > 0 ? text.data() : "");
  if (word == "mains") return node::on_mains;
  if (word.ends_with('%')) word.pop_back();
  const std::optional<double> percentage = exact_number<double>(trimmed(word));
  const bool is_share = percentage && *percentage >= 0 && *percentage <= 100;
  return is_share ? std::optional(static_cast<Charge>(*percentage * node::full_charge / 100)) : std::nullopt;
}

}  // namespace gapsim
