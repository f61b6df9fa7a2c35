// Sockets that never block, and the table that says where each node listens.
#pragma once

#include <poll.h>
#include <sys/socket.h>

#include "quantities/time.hpp"
#include "states/algorithm.hpp"
#include "system/file.hpp"

namespace gapsim {

using Datagram = std::vector<std::uint8_t>;

struct Endpoint {
  /// Nothing unless the address is an IPv4 or IPv6 address, or `localhost`.
  static std::optional<Endpoint> of(const std::string& address, std::uint16_t port);

  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  [[nodiscard]] sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::string text() const;
  bool operator==(const Endpoint& other) const;

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

class Socket {
 public:
  /// With port 0 the system picks one. Throws CouldNotFinish.
  explicit Socket(const Endpoint& own);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
  [[nodiscard]] pollfd readable() const { return {descriptor_, POLLIN, 0}; }

  /// A datagram that cannot be sent is lost, as any may be.
  void send(const Datagram& datagram, const Endpoint& to) const;

  /// Nothing if none is waiting.
  [[nodiscard]] std::optional<std::pair<Datagram, Endpoint>> receive() const;

 private:
  int descriptor_;
  Endpoint endpoint_;
};

/// Sleeps until a socket has a datagram, the time has passed, or the user asks to stop.
void wait_for(std::span<pollfd> sockets, Time most);

/// By node. Throws BadInput unless it has this node and its neighbours.
std::map<NodeId, Endpoint> read_peers(const Path& file, const Algorithm& algorithm, NodeId own);

}  // namespace gapsim
