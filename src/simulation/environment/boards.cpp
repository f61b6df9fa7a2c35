#include "environment/boards.hpp"

#include "environment/clock.hpp"
#include "environment/draw_start.hpp"
#include "system/errors.hpp"

namespace gapsim {

static node::Settings settings_of(NodeId real_node, const TimedScenario& scenario) {
  const Clock clock(scenario, real_node);
  const bool is_scripted = scenario.send == SendPolicy::scripted;
  const Time period = clock.takes(scenario.timer.period);
  const Time read_every = scenario.device ? scenario.device->of(real_node).read_every : Device().read_every;
  return {.period = is_scripted ? Time{} : period,
          .jitter = std::min(clock.takes(scenario.timer.jitter), period - Time{1}),
          .random_phase = scenario.timer.phase == Phase::random,
          .hold = clock.takes(scenario.hold),
          .held_rules = scenario.hold > Time{} ? scenario.algorithm->declared().releases : 0,
          .timeout = clock.takes(scenario.timeout.value_or(Time{})),
          .back_off = clock.takes(scenario.backoff),
          .wake_up = scenario.wakes_quietly(real_node) ? scenario.wake_up(real_node) : Time{},
          .read_every = scenario.algorithm->declared().battery_variable ? clock.takes(read_every) : Time{},
          .free_rules = scenario.listed.lists_moves ? 0 : ~RuleSet{0},
          .sends_on_move = !is_scripted,
          .sends_on_receipt = scenario.send == SendPolicy::on_receipt};
}

Boards::Boards(const TimedScenario& scenario)
    : scenario_(&scenario),
      differ_(scenario.clock_drift > 0 || (scenario.device && scenario.device->may_differ())),
      tosses_(scenario.algorithm->coins() != 0 ? scenario.algorithm->n() : 0),
      radio_ticks_(scenario.radio ? scenario.algorithm->real_nodes() : 0) {
  for (NodeId stop = 0; stop < (differ_ ? scenario.algorithm->n() : 1); ++stop)
    settings_.push_back(settings_of(scenario.algorithm->real_node(stop), scenario));
}

Time Boards::draw(NodeId stop, node::Draw purpose, std::uint64_t number, Time min, Time max) {
  const auto word_of = [&](Purpose its_purpose) {
    return Stream{scenario_->seed, stop, its_purpose}.block(number).first;
  };
  if (purpose == node::Draw::back_off) return Clock::draw_between(min, max, word_of(Purpose::back_off));
  if (!scenario_->radio) return Clock::draw_between(min, max, word_of(Purpose::tick));
  // One frame carries all the stops of a real node, so they tick together.
  const NodeId node = scenario_->algorithm->real_node(stop);
  return Clock::draw_between(min, max, radio_ticks_[node].word({scenario_->seed, node, Purpose::tick}, number));
}

Charge Boards::charge(NodeId stop, Time now) const {
  return gauge_ ? gauge_(stop, now) : first_charge(*scenario_, stop);
}

std::size_t Boards::toss(NodeId stop, Time now, const Outcomes& outcomes) {
  const auto listed = scenario_->listed.coins.find({stop, now});
  if (listed == scenario_->listed.coins.end())
    return gapsim::toss(outcomes, scenario_->seed, stop, tosses_[stop]++);
  if (listed->second < outcomes.size()) return listed->second;
  throw BadInput("script.coins: at " + format_duration(now) + " the rule has only " +
                 std::to_string(outcomes.size()) + " outcomes");
}

}  // namespace gapsim
