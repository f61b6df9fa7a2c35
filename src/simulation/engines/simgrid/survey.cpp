#include "engines/simgrid/child.hpp"
#include "engines/simgrid/network.hpp"
#include "engines/simgrid/versions.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

/// The nodes on a host, or the links that go through a link.
std::vector<std::uint32_t> users_of(const ProfileUse& use, const Layout& layout, const Algorithm& algorithm) {
  std::vector<std::uint32_t> users;
  if (use.of == ProfileUse::Of::host_state) {
    const s4u::Host* host = s4u::Host::by_name_or_null(use.element);
    if (host == nullptr)
      throw BadInput(
          fmt::format("a profile is for the host {}, which it does not have", printable(use.element)));
    for (NodeId id = 0; id < algorithm.real_nodes(); ++id) {
      if (layout.hosts[algorithm.stops_of(id).front()] == host) users.push_back(id);
    }
    return users;
  }
  const std::vector<s4u::Link*> links = links_named(use.element);
  for (LinkId id = 0; id < layout.routes.size(); ++id) {
    if (std::ranges::find_first_of(layout.routes[id], links) != layout.routes[id].end()) users.push_back(id);
  }
  return users;
}

void add_downtimes(const ProfileUse& use, std::span<const std::uint32_t> users, const TimedScenario& scenario,
                   std::vector<Downtime>& downtimes) {
  const FaultKind kind = use.of == ProfileUse::Of::host_state ? FaultKind::crash : FaultKind::outage;
  Time off_since = never;
  const auto end_downtime = [&](Time at) {
    for (const std::uint32_t user : users) {
      if (off_since < std::min(at, scenario.duration)) downtimes.push_back({kind, user, off_since, at});
    }
    if (downtimes.size() > most_fault_occurrences)
      throw BadInput(use.profile->name + " turns hosts or links off too often for one run");
    off_since = never;
  };
  for (ProfilePlayer player(*use.profile, scenario.seed); player.next_time() <= scenario.duration;) {
    const Time at = player.next_time();
    if (player.take() > 0) {
      end_downtime(at);
    } else {
      off_since = std::min(off_since, at);
    }
    if (at == longest_time) break;
  }
  end_downtime(never);
}

}  // namespace

Network& start_every_link(const TimedScenario& scenario, std::span<const std::string> options) {
  // Never destroyed: SimGrid would complain of every message under way.
  Network& network = *std::make_unique<Network>(scenario, options).release();
  scenario.topology().for_each_link([&](LinkId link) { network.start(link); });
  return network;
}

void survey_here(const TimedScenario& scenario, std::span<const std::string> options, std::FILE* out) {
  const Network& network = start_every_link(scenario, options);
  std::vector<Downtime> downtimes;
  for (const ProfileUse& use : scenario.platform.value().profiles) {
    if (use.turns_off())
      add_downtimes(use, users_of(use, network.layout(), *scenario.algorithm), scenario, downtimes);
  }
  std::ranges::stable_sort(downtimes, {},
                           [](const Downtime& downtime) { return std::tuple(downtime.from, downtime.kind); });
  static_cast<void>(std::fwrite(downtimes.data(), sizeof(Downtime), downtimes.size(), out));
}

}  // namespace gapsim
