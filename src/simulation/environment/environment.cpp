#include "environment/environment.hpp"

namespace gapsim {
namespace {

constexpr std::size_t smallest_batch = 4;
constexpr std::size_t largest_batch = 128;

/// Long batches are faster, but a large ring cannot afford one for each link.
std::size_t batch_for(std::size_t links) {
  constexpr std::size_t draws_in_all = std::size_t{1} << 22U;
  return std::clamp(std::bit_floor(draws_in_all / links), smallest_batch, largest_batch);
}

}  // namespace

Environment::Environment(const TimedScenario& scenario, std::span<const FaultLaw> faults, MessageSink* watcher,
                         philox::Vectors vectors)
    : scenario_(&scenario),
      watcher_(watcher),
      vectors_(vectors),
      batch_(scenario.radio ? 0 : batch_for(scenario.topology().port_count())),
      draws_(batch_ * scenario.topology().port_count()),
      outages_(faults, scenario.seed, scenario.duration),
      mishaps_(scenario.device ? scenario.topology().port_count() : 0) {
  for (LinkId link = 0, links = scenario.queues() ? scenario.topology().port_count() : 0; link < links; ++link)
    queues_.emplace_back(scenario.law_of(link));
  if (!scenario.radio && std::ranges::any_of(scenario.laws(), &LinkLaw::depends_on_time)) {
    for (LinkId link = 0; link < scenario.topology().port_count(); ++link)
      conditions_.emplace_back(scenario, link);
  }
}

void Environment::apply_outages(LinkId link, Message& message) {
  if (message.is_lost() || !outages_.meet(link, message.entered, message.due)) return;
  message.fate = Message::Fate::lost;
  count(&Traffic::lost_to_outages);
  if (link < mishaps_.size()) ++mishaps_[link].cut_off;
}

void Environment::count_copy(LinkId link) {
  count(&Traffic::duplicated);
  if (!mishaps_.empty()) ++mishaps_[link].copies;
}

std::span<const Draw> Environment::draw_batch(LinkId link, std::uint64_t first) {
  const std::span<Draw> draws = std::span(draws_).subspan(link * batch_, batch_);
  const Stream stream{scenario_->seed, link, Purpose::message};
  const LinkLaw& law = scenario_->law_of(link);
  const std::optional<UniformDelay> uniform = law.delay->as_uniform();
  const Probability loss = law.loss_between(*scenario_->algorithm, scenario_->algorithm->real_ends(link));
  const philox::Batch batch{scenario_->seed, link, static_cast<std::uint32_t>(stream.purpose), first, batch_};
  if (uniform && !law.bursts && uniform->choices <= philox::most_choices) {
    const philox::Messages messages{static_cast<std::uint64_t>(uniform->min.count()), uniform->choices,
                                    loss.threshold(), draws.data()};
    if (philox::draw_messages(vectors_, batch, messages)) return draws;
  }

  std::array<std::uint64_t, largest_batch> for_delay;
  std::array<std::uint64_t, largest_batch> for_fate;
  std::array<Time, largest_batch> delays;
  philox::draw_words(vectors_, stream, first, batch_, {for_delay.data(), for_fate.data()});
  law.delay->draw(stream, first, {for_delay.data(), batch_}, {delays.data(), batch_});
  bool lost = draws.back().lost();
  for (std::size_t i = 0; i < draws.size(); ++i) {
    lost = law.loss_of(first + i, loss, lost).happens(for_fate[i]);
    draws[i] = Draw::of(delays[i], lost);
  }
  return draws;
}

}  // namespace gapsim
