#include "field/live/udp.hpp"
#include "field/station/station.hpp"
#include "link_logs/log_columns.hpp"
#include "tables/columns.hpp"
#include "text/encoding.hpp"

namespace gapsim {
namespace {

constexpr std::array<std::string_view, 3> peer_columns{"name", "address", "port"};

int score_peers_header(std::span<const std::string> cells) {
  const auto is_known = [](const std::string& cell) {
    return std::ranges::count(peer_columns, joined(words_of(cell), "")) > 0;
  };
  const auto known = static_cast<int>(std::ranges::count_if(cells, is_known));
  return known > 1 ? known : 0;
}

Endpoint endpoint_in(std::string_view address, std::string_view port_cell, std::size_t line) {
  const std::optional<std::uint16_t> port = exact_number<std::uint16_t>(port_cell);
  if (port.value_or(0) == 0)
    refuse(line,
           fmt::format("found the port {}; expected a whole number from 1 to 65535", quoted_cell(port_cell)));
  const std::optional<Endpoint> endpoint = Endpoint::of(std::string(address), *port);
  // The C library would read 010.0.0.1 as octal, and 10.1 as 10.0.0.1.
  const bool is_plain = endpoint && (endpoint->storage.ss_family != AF_INET || address == "localhost" ||
                                     endpoint->address() == address);
  if (!is_plain)
    refuse(line,
           fmt::format("found the address {}; expected one such as 192.0.2.7 or 2001:db8::7, and no host name",
                       quoted_cell(address)));
  if (is_one_of(endpoint->address(), {"0.0.0.0", "::", "::ffff:0.0.0.0"}))
    refuse(line,
           fmt::format("{} stands for every address; give the one that this node has", quoted_cell(address)));
  return *endpoint;
}

std::map<NodeId, Endpoint> peers_in(const Table& table, const NodeNames& names) {
  const auto columns = mapped(peer_columns, [&](std::string_view name) {
    return find_column(table, std::string(name), "the format of a table of peers");
  });
  std::map<NodeId, Endpoint> peers;
  std::set<std::string> taken;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::size_t line = table.line(row);
    const std::string_view name = table.cell(row, columns[0]);
    const std::optional<NodeId> id = names.find(name);
    if (!id) refuse(line, names.refusal(name));
    const Endpoint endpoint = endpoint_in(table.cell(row, columns[1]), table.cell(row, columns[2]), line);
    if (!peers.emplace(*id, endpoint).second)
      refuse(line, fmt::format("{} has a row already", quoted_cell(name)));
    if (!taken.insert(endpoint.text()).second) refuse(line, "another node has " + endpoint.text());
  }
  return peers;
}

}  // namespace

std::map<NodeId, Endpoint> read_peers(const Path& file, const Algorithm& algorithm, NodeId own) {
  constexpr std::size_t largest = std::size_t{64} << 20U;
  const std::string text = as_utf8(read_input(file, largest), file.string());
  return reading_file(file.string(), [&] {
    std::map<NodeId, Endpoint> peers =
        peers_in(read_table_text(text, score_peers_header), NodeNames(algorithm));
    if (!peers.contains(own))
      refuse(fmt::format("has no row for {} itself", quoted_cell(algorithm.name_of(own))));
    algorithm.topology().for_each_port(own, [&](Port port) {
      const NodeId neighbour = algorithm.topology().neighbour(own, port);
      const std::string name = quoted_cell(algorithm.name_of(neighbour));
      if (!peers.contains(neighbour)) refuse(fmt::format("has no row for the neighbour {}", name));
      if (peers[neighbour].storage.ss_family != peers[own].storage.ss_family)
        refuse(fmt::format("this node and its neighbour {} must both have IPv4 or both have IPv6", name));
    });
    return peers;
  });
}

}  // namespace gapsim
