#include "field/station/steps.hpp"

#include <fmt/chrono.h>

#include "quantities/quantities.hpp"
#include "states/states.hpp"
#include "tables/refusal.hpp"

namespace gapsim {
namespace {

/// Words such as `rule=2`, separated by blanks.
class Detail {
 public:
  explicit Detail(std::string_view text) : text_(fmt::format(" {} ", text)) {}

  [[nodiscard]] std::optional<std::string_view> find(std::string_view key) const {
    const std::size_t place = text_.find(fmt::format(" {}=", key));
    if (place == std::string::npos) return std::nullopt;
    const std::string_view rest = std::string_view(text_).substr(place + key.size() + 2);
    return rest.substr(0, rest.find(' '));
  }

  template <class Number>
  [[nodiscard]] Number number(std::string_view key, Number most = std::numeric_limits<Number>::max()) const {
    const std::optional<Number> number = exact_number<Number>(find(key).value_or(""));
    if (!number || *number > most) fail(key);
    return *number;
  }

  [[nodiscard]] State state(const Algorithm& algorithm, NodeId id, std::string_view key) const {
    const std::optional<State> state = parse_state(algorithm, id, find(key).value_or(""));
    if (!state) fail(key);
    return *state;
  }

  [[noreturn]] void fail(std::string_view key) const {
    refuse(fmt::format("it logged {} as {}, which this scenario's node cannot have", key,
                       quoted_cell(find(key).value_or(""))));
  }

 private:
  std::string text_;
};

std::string cache_key(Port port) { return fmt::format("cache{}", port); }

}  // namespace

std::string detail_of(const Algorithm& algorithm, const Boot& boot) {
  std::string text = fmt::format("boot={} seed={} charge={} state={}", boot.number, boot.seed, boot.charge,
                                 format_state(algorithm, boot.state));
  for (Port port = 0; port < boot.caches.size(); ++port)
    text += fmt::format(" {}={}", cache_key(port), format_state(algorithm, boot.caches[port]));
  return fmt::format("{}{}{} at=0s", text, boot.has_woken ? " woken=yes" : "",
                     boot.has_hook ? " hook=yes" : "");
}

std::string detail_of(const Algorithm& algorithm, NodeId id, const NodeStep& step) {
  std::string text;
  if (step.kind == NodeStep::Kind::hears)
    text = fmt::format("from={} boot={} frame={} heard={} ", algorithm.topology().neighbour(id, step.port),
                       step.frame.boot, step.frame.sequence, format_state(algorithm, step.heard));
  if (step.charge) text += fmt::format("charge={} ", *step.charge);
  if (step.rule != 0) text += fmt::format("rule={} ", step.rule);
  text += "state=" + format_state(algorithm, step.state);
  if (step.sent) text += fmt::format(" sent={}", *step.sent);
  if (step.withheld) text += " withheld=yes";
  return fmt::format("{} at={}s", text, format_seconds(step.at));
}

bool is_whole_detail(std::string_view detail) {
  return detail.substr(detail.rfind(' ') + 1).starts_with("at=") && detail.ends_with('s');
}

Boot read_boot(const Algorithm& algorithm, NodeId id, std::string_view text) {
  const Detail detail(text);
  Boot boot{.number = detail.number<std::uint32_t>("boot"),
            .seed = detail.number<Seed>("seed"),
            .has_woken = detail.find("woken").has_value(),
            .has_hook = detail.find("hook").has_value(),
            .charge = detail.number("charge", node::on_mains),
            .state = detail.state(algorithm, id, "state")};
  algorithm.topology().for_each_port(id, [&](Port port) {
    const NodeId neighbour = algorithm.topology().neighbour(id, port);
    const bool is_absent = detail.find(cache_key(port)) == "absent";
    boot.caches.push_back(is_absent ? absent : detail.state(algorithm, neighbour, cache_key(port)));
  });
  return boot;
}

NodeStep read_step(const Algorithm& algorithm, NodeId id, LogEvent event, std::string_view text) {
  GAPSIM_EXPECTS(is_step(event));
  const Detail detail(text);
  const std::optional<Time> at = parse_duration(detail.find("at").value_or(""));
  if (!at || *at >= longest_interval) detail.fail("at");
  NodeStep step{.kind = event == LogEvent::alarm ? NodeStep::Kind::alarm : NodeStep::Kind::sends,
                .at = *at,
                .state = detail.state(algorithm, id, "state"),
                .withheld = detail.find("withheld").has_value()};
  if (detail.find("charge")) step.charge = detail.number("charge", node::on_mains);
  if (detail.find("rule")) step.rule = detail.number<Rule>("rule");
  if (detail.find("sent")) step.sent = detail.number<std::uint32_t>("sent");
  if (event != LogEvent::hears) return step;

  const Topology& topology = algorithm.topology();
  const NodeId sender = detail.number("from", algorithm.n() - 1);
  const std::optional<LinkId> link = topology.link_between(sender, id);
  if (!link) detail.fail("from");
  step.kind = NodeStep::Kind::hears;
  step.port = topology.port_of(topology.reverse(*link));
  step.frame = {detail.number<std::uint32_t>("boot"), detail.number<std::uint32_t>("frame")};
  step.heard = detail.state(algorithm, sender, "heard");
  return step;
}

std::string format_utc(Time time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:09}Z", fmt::gmtime(std::time_t{seconds.count()}),
                     (time - seconds).count());
}

}  // namespace gapsim
