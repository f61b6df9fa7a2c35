#include "engines/simgrid/network.hpp"

#include "engines/simgrid/versions.hpp"
#include "system/errors.hpp"
#include "system/process.hpp"

namespace gapsim {

/// A link carries one message at a time, so one Comm serves it for the whole run.
struct Network::Wire {
  s4u::Link* link = nullptr;  ///< Null on a platform.
  s4u::CommPtr comm;
};

Network::Network(const TimedScenario& scenario, std::span<const std::string> options)
    : clock_unit_(scenario.platform ? 1e9 : 1),
      engine_(make_engine(scenario, options)),
      wires_(scenario.topology().port_count()) {
  const Topology& topology = scenario.topology();
  const std::optional<Platform>& platform = scenario.platform;
  layout_ = platform ? load_platform(*scenario.algorithm, *platform) : build_network(topology);
  if (platform && platform->links_change()) changing_.emplace(scenario);
  topology.for_each_link([&](LinkId id) {
    Wire& wire = wires_[id];
    wire.comm = s4u::Comm::sendto_init(host(topology.sender(id)), host(topology.receiver(id)));
    wire.comm->set_payload_size(platform ? platform->message_bytes : 0)->set_data(&wire);
    if (platform) return;
    wire.link = layout_.routes[id].front();
    // SimGrid 3.32 lists each new Comm until it first completes, and searches that list at every completion.
    // One empty transfer at time 0 takes each off the list before the next comes on.
    wire.comm->start();
    engine_->run_until(0);
  });
}

Network::~Network() = default;

Time Network::now() const { return Time{std::llrint(s4u::Engine::get_clock() * clock_unit_)}; }

void Network::transmit(LinkId link, Time delay) {
  const Wire& wire = wires_[link];
  if (wire.link != nullptr) wire.link->set_latency(static_cast<double>(delay.count()));
  const double wait_s = changing_ ? changing_->wait_s(layout_.routes[link], now()) : 0;
  if (wait_s == 0) return start(link);
  simgrid::kernel::timer::Timer::set(s4u::Engine::get_clock() + wait_s, [this, link] { start(link); });
}

void Network::start(LinkId link) {
  wires_[link].comm->set_state(s4u::Activity::State::STARTING);
  wires_[link].comm->start();
}

void Network::set_timer(Time at, std::function<void()> ring) const {
  simgrid::kernel::timer::Timer::set(
      std::max(s4u::Engine::get_clock(), static_cast<double>(at.count()) / clock_unit_), std::move(ring));
}

s4u::ActorPtr Network::add_node(NodeId id, const std::function<void()>& live) const {
  return add_actor(host(id), [live] {
    try {
      live();
    } catch (const std::exception& error) {
      Child::exit_with(error);  // Leaving the actor, it would abort.
    }
  });
}

void Network::run(const std::function<void(LinkId)>& landed) {
  s4u::Comm::on_completion_cb([&](const s4u::Activity& activity) {
    // NOLINTNEXTLINE(*-static-cast-downcast): transmissions are the only activities
    const Wire* wire = static_cast<const s4u::Comm&>(activity).get_data<Wire>();
    landed(static_cast<LinkId>(wire - wires_.data()));
  });
  engine_->run();
  throw CouldNotFinish("it ran out of events before the end of the run");
}

}  // namespace gapsim
