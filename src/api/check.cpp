#include <nlohmann/json.hpp>

#include "api/inside.hpp"
#include "words/check_words.hpp"

namespace gapsim::api {

CheckResult check(const Scenario& scenario, const CheckOptions& options) {
  const bool state_reading = options.model == Model::state_reading;
  if (state_reading && options.with_hold) throw BadInput("with_hold is for the message-passing model");
  if (state_reading ? options.any_start || options.capacity != 1 : options.faults > 0)
    throw BadInput("any_start and capacity are for the message-passing model, and faults for state reading");
  if (options.capacity < 1 || options.capacity > most_checked_capacity)
    throw BadInput("capacity: expected 1 to " + std::to_string(most_checked_capacity));
  return translated([&] {
    const CheckSubject subject{
        Inside::private_copy(scenario),
        Inside::paths_for_commands(scenario),
        state_reading ? std::optional(static_cast<gapsim::Daemon>(options.daemon)) : std::nullopt,
        {options.with_hold, options.capacity, static_cast<gapsim::Order>(options.order)},
        !Inside::has_own_algorithm(scenario),
        options.any_start,
        options.faults};
    const Check check =
        run_check(subject, {options.max_memory.value_or(default_memory_limit())}, [](double /*done*/) {});
    CheckResult result{check.holds()};
    if (const auto* found = std::get_if<StateReadingResult>(&check.result)) {
      result.states = found->configurations;
      if (found->worst_case) result.worst_case_steps = found->worst_case->schedule.size();
      if (found->worst_expected) result.worst_expected_steps = found->worst_expected->steps;
    }
    if (const auto* found = std::get_if<MessagePassingResult>(&check.result))
      std::tie(result.states, result.progress) = std::pair(found->states, found->progress);
    if (const auto* found = std::get_if<EveryStartResult>(&check.result))
      std::tie(result.probability_one, result.convergence) =
          std::pair(found->probability_one, found->convergence);
    const auto* every_start = std::get_if<EveryStartResult>(&check.result);
    const auto* settled = every_start != nullptr && every_start->once_settled
                              ? &*every_start->once_settled
                              : std::get_if<MessagePassingResult>(&check.result);
    if (settled != nullptr) result.starvation_free = settled->starvation_free;
    result.undecided = check.is_undecided();
    result.text = check_text(check);
    result.json = check_json_text(check);
    if (const Counterexample* found = check.counterexample())
      result.counterexample = Inside::transplant(scenario, compact(replay_scenario(check.subject, *found)));
    return result;
  });
}

}  // namespace gapsim::api
