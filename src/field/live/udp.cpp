#include "field/live/udp.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "system/interrupt.hpp"

namespace gapsim {

std::optional<Endpoint> Endpoint::of(const std::string& address, std::uint16_t port) {
  // No name is looked up: a node must come up while the name server is down.
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  const char* host = address == "localhost" ? "127.0.0.1" : address.c_str();
  if (getaddrinfo(host, std::to_string(port).c_str(), &hints, &found) != 0) return std::nullopt;
  Endpoint endpoint{.size = found->ai_addrlen};
  std::memcpy(&endpoint.storage, found->ai_addr, found->ai_addrlen);
  freeaddrinfo(found);
  return endpoint;
}

std::string Endpoint::address() const {
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(get(), size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return host.data();
}

std::string Endpoint::text() const {
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(get(), size, nullptr, 0, port.data(), port.size(), NI_NUMERICSERV);
  return fmt::format("{} port {}", address(), port.data());
}

bool Endpoint::operator==(const Endpoint& other) const {
  return size == other.size && std::memcmp(&storage, &other.storage, size) == 0;
}

Socket::Socket(const Endpoint& own)
    : descriptor_(socket(own.storage.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  const std::string action = "listen on " + own.text();
  if (descriptor_ < 0) throw_system_error(action);
  if (bind(descriptor_, own.get(), own.size) == 0 &&
      getsockname(descriptor_, endpoint_.get(), &endpoint_.size) == 0)
    return;
  const int cause = errno;
  close(descriptor_);
  errno = cause;
  throw_system_error(action);
}

Socket::~Socket() { close(descriptor_); }

void Socket::send(const Datagram& datagram, const Endpoint& to) const {
  sendto(descriptor_, datagram.data(), datagram.size(), 0, to.get(), to.size);
}

std::optional<std::pair<Datagram, Endpoint>> Socket::receive() const {
  std::array<std::uint8_t, 65'536> room;
  Endpoint from;
  const ssize_t size = recvfrom(descriptor_, room.data(), room.size(), 0, from.get(), &from.size);
  if (size < 0) return std::nullopt;
  return std::pair(Datagram(room.begin(), room.begin() + size), from);
}

void wait_for(std::span<pollfd> sockets, Time most) {
  const std::int64_t nanoseconds = std::clamp<Time>(most, Time{}, std::chrono::hours{1}).count();
  const timespec timeout{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  // Signals are held back, or one that came between the test and the sleep would not end it.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  if (!is_interrupted()) ppoll(sockets.data(), sockets.size(), &timeout, &before);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace gapsim
