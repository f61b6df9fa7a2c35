#include "run/check.hpp"

namespace gapsim {

const Counterexample* Check::counterexample() const {
  if (const auto* found = std::get_if<MessagePassingResult>(&result); found != nullptr && found->counterexample)
    return &*found->counterexample;
  if (const auto* found = std::get_if<EveryStartResult>(&result); found != nullptr && found->counterexample)
    return &*found->counterexample;
  if (const auto* found = std::get_if<ReadWriteResult>(&result); found != nullptr && found->counterexample)
    return &*found->counterexample;
  return nullptr;
}

Check run_check(const CheckSubject& subject, const SearchOptions& options, const OnProgress& progress) {
  const Algorithm& algorithm = subject.instance.algorithm();
  refuse_time_outs(algorithm);
  if (!subject.asks<StateReading>()) refuse_wide_states(algorithm);
  if (subject.instance.is_timed() && subject.instance.timed().timeout)
    throw BadInput(
        "timeout: no check covers time-outs. Leave it out to check the algorithm on a network that never "
        "changes");
  Check check{subject};
  if (const auto* question = std::get_if<StateReading>(&subject.question))
    check.result = check_state_reading(algorithm, *question, options.memory_limit, progress);
  if (subject.asks<FromLegitimate>())
    check.result = check_message_passing(algorithm, subject.messaging(), options);
  if (subject.asks<FromEveryStart>()) check.result = check_every_start(algorithm, subject.messaging(), options);
  if (subject.asks<ReadWrite>()) check.result = check_read_write(algorithm, options);
  if (algorithm.declared().has_correct && !subject.asks<StateReading>())
    check.correctness = check_correctness(algorithm);
  check.dead_rules = dead_rules(algorithm);
  if (!subject.is_on_every_graph()) refuse_if_all_dead(algorithm, check.dead_rules);
  return check;
}

}  // namespace gapsim
