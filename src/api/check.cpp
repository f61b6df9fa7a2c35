#include <nlohmann/json.hpp>

#include "api/inside.hpp"
#include "words/check_words.hpp"

namespace gapsim::api {

namespace {

Question message_passing(const CheckOptions& options, const CheckedScenario& instance) {
  if (options.crashes > most_checked_crashes)
    throw BadInput("crashes: expected 0 to " + std::to_string(most_checked_crashes));
  if (options.any_start && (options.moves || options.random))
    throw BadInput("moves and random are not for any_start");
  if (options.walks && (!options.random || *options.walks == 0 || *options.walks > most_walks))
    throw BadInput("walks: expected 1 to " + std::to_string(most_walks) + ", and only with random");
  const Messaging messaging{
      options.with_hold,
      options.capacity,
      static_cast<gapsim::Order>(options.order),
      options.timeouts ? static_cast<gapsim::Timeouts>(*options.timeouts) : usual_timeouts(instance),
      options.crashes,
      static_cast<Comeback>(options.restart),
      options.moves};
  if (options.any_start) return FromEveryStart{messaging};
  return options.random ? FromLegitimate{messaging, RandomWalks{options.walks, options.seed}}
                        : FromLegitimate{messaging};
}

Question question_of(const CheckOptions& options, const CheckedScenario& instance) {
  if (options.model != Model::message_passing &&
      (options.timeouts || options.crashes > 0 || options.moves || options.random))
    throw BadInput("timeouts, crashes, moves and random are for the message-passing model");
  const bool state_reading = options.model == Model::state_reading;
  const bool has_links = options.with_hold || options.any_start || options.capacity != 1;
  if (options.model == Model::read_write && has_links)
    throw BadInput("with_hold, any_start and capacity are for the message-passing model");
  if (options.fair && !state_reading) throw BadInput("fair is for the state-reading model");
  if (state_reading && options.with_hold) throw BadInput("with_hold is for the message-passing model");
  if (state_reading ? options.any_start || options.capacity != 1 : options.faults > 0)
    throw BadInput("any_start and capacity are for the message-passing model, and faults for state reading");
  if (options.capacity < 1 || options.capacity > most_checked_capacity)
    throw BadInput("capacity: expected 1 to " + std::to_string(most_checked_capacity));
  if (state_reading)
    return StateReading{static_cast<gapsim::Daemon>(options.daemon), options.faults, options.fair};
  return options.model == Model::read_write ? ReadWrite{} : message_passing(options, instance);
}

CheckResult answers_of(const StateReadingResult& found) {
  CheckResult result{.states = found.configurations};
  const auto count = [&](Cost cost) {
    return found.worst.contains(cost) ? std::optional(found.worst.at(cost).count) : std::nullopt;
  };
  result.worst_case_steps = count(Cost::steps);
  result.worst_case_moves = count(Cost::moves);
  result.worst_case_rounds = count(Cost::rounds);
  if (found.worst_expected) result.worst_expected_steps = found.worst_expected->steps;
  return result;
}

CheckResult answers_of(const MessagePassingResult& found) {
  return {.states = found.states,
          .progress = found.progress,
          .starvation_free = found.starvation_free,
          .moves_covered = found.moves_covered,
          .walks = found.walks,
          .events = found.events};
}

CheckResult answers_of(const EveryStartResult& found) {
  return {.probability_one = found.probability_one,
          .convergence = found.convergence,
          .starvation_free = found.once_settled ? found.once_settled->starvation_free : std::nullopt,
          .holds_once_settled = found.once_settled ? std::optional(found.once_settled->holds()) : std::nullopt};
}

}  // namespace

CheckResult check(const Scenario& scenario, const CheckOptions& options) {
  return translated([&] {
    const CheckedScenario instance = Inside::private_copy(scenario);
    const CheckSubject subject{instance, Inside::paths_for_commands(scenario), question_of(options, instance),
                               !Inside::has_own_algorithm(scenario)};
    const Check check =
        run_check(subject, {options.max_memory.value_or(default_memory_limit())}, [](double /*done*/) {});
    CheckResult result = std::visit([](const auto& found) { return answers_of(found); }, check.result);
    result.holds = check.holds();
    result.undecided = check.is_undecided();
    result.network = network_checked(subject);
    for (const CounterCap& cap : check.caps) result.starts_below[cap.variable] = cap.least;
    const Json conditions = check_json(check).value("recurs", Json::object());
    for (const auto& [name, recurs] : conditions.items()) {
      if (!recurs.is_null()) result.recurs[name] = recurs;
    }
    result.text = check_text(check);
    result.json = check_json_text(check);
    if (const Counterexample* found = check.counterexample())
      result.counterexample = Inside::transplant(scenario, compact(replay_scenario(check.subject, *found)));
    return result;
  });
}

}  // namespace gapsim::api
