#include "field/live/site_key.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include "system/errors.hpp"

namespace gapsim {

SiteKey::SiteKey(std::vector<std::uint8_t> bytes) : bytes_(std::move(bytes)) {
  if (sodium_init() < 0) throw CouldNotFinish("libsodium could not start");
}

SiteKey SiteKey::read(const Path& file) {
  constexpr std::size_t fewest_bytes = 16;
  std::string text = read_input(file, 4096);
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (text.size() < fewest_bytes)
    throw BadInput(fmt::format(
        "{}: a key needs {} bytes at least, and this has {}. Make one with `head -c 32 /dev/urandom | base64`",
        file.string(), fewest_bytes, text.size()));
  return SiteKey({text.begin(), text.end()});
}

SiteKey SiteKey::fresh() {
  SiteKey key(std::vector<std::uint8_t>(crypto_auth_hmacsha256_KEYBYTES, 0));
  crypto_auth_hmacsha256_keygen(key.bytes_.data());
  return key;
}

Datagram SiteKey::seal(const node::FrameHeader& header, const Values& values) const {
  Datagram room(node::longest_frame(values.size()));
  return tagged(node::write_frame(header, values, room));
}

Datagram SiteKey::tagged(std::span<const std::uint8_t> frame) const {
  Datagram datagram(frame.begin(), frame.end());
  datagram.resize(frame.size() + crypto_auth_hmacsha256_BYTES);
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, bytes_.data(), bytes_.size());
  crypto_auth_hmacsha256_update(&state, frame.data(), frame.size());
  crypto_auth_hmacsha256_final(&state, &datagram[frame.size()]);
  return datagram;
}

std::optional<std::span<const std::uint8_t>> SiteKey::open(const Datagram& datagram) const {
  if (datagram.size() < crypto_auth_hmacsha256_BYTES) return std::nullopt;
  const auto frame = std::span(datagram).first(datagram.size() - crypto_auth_hmacsha256_BYTES);
  const bool is_right = sodium_memcmp(tagged(frame).data(), datagram.data(), datagram.size()) == 0;
  return is_right ? std::optional(frame) : std::nullopt;
}

}  // namespace gapsim
