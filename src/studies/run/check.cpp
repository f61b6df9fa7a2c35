#include "run/check.hpp"

#include <fmt/format.h>

#include "algorithms/user_algorithm.hpp"
#include "system/lists.hpp"
#include "system/time_limit.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

/// These come after the search, and what that found must not be lost if the time runs out meanwhile.
void add_side_questions(const Algorithm& algorithm, Check& check) try {
  if (algorithm.declared().has_correct && !check.subject.asks<StateReading>()) {
    check.correctness.emplace();
    check.correctness = check_correctness(algorithm);
  }
  // A rule that no configuration enables may be for an expired cache.
  const bool may_expire = check.subject.asks<FromLegitimate>() && check.subject.messaging().has_faults() &&
                          algorithm.declared().reads_present;
  if (check.subject.random_walks() == nullptr && !may_expire) check.dead_rules = dead_rules(algorithm);
} catch (const OutOfTime&) {
  if (check.holds_in_its_model()) throw;
}

void refuse_if_unsupported(const CheckSubject& subject) {
  if (subject.asks<StateReading>()) return;
  const Algorithm& algorithm = subject.instance.algorithm();
  const std::string name = printable(algorithm.declared().name);
  if (subject.messaging().timeouts != Timeouts::none && algorithm.declared().reads != Reads::neighbours)
    throw Unsupported(name + " is a ring algorithm, and cannot do without a neighbour, so it has no time-outs");
  if (subject.asks<FromLegitimate>() || algorithm.table() == nullptr) return;
  throw Unsupported(
      fmt::format("{} has {}, so its starts are too many for this check. Try --model message-passing", name,
                  algorithm.declared().has_counters() ? "a counter that grows" : "states wider than 62 bits"));
}

/// It goes by a rough cost of a step, and never by a clock, so that every machine gives the same answer.
std::uint64_t usual_walks(const Algorithm& algorithm) {
  constexpr double nanoseconds_in_all = 2e10;
  const bool is_users = dynamic_cast<const UserAlgorithm*>(&algorithm) != nullptr;
  const bool is_wide = algorithm.table() != nullptr;
  const double degree = static_cast<double>(algorithm.topology().link_count()) / algorithm.n();
  const double for_a_neighbour = is_users ? (is_wide ? 1000 : 20) : (is_wide ? 40 : 10);
  const double for_a_step = (is_users ? (is_wide ? 1000 : 400) : 100) + for_a_neighbour * degree;
  const double walks = nanoseconds_in_all / for_a_step / static_cast<double>(mean_walk_length(algorithm));
  return std::max<std::uint64_t>(1, static_cast<std::uint64_t>(walks));
}

}  // namespace

Timeouts usual_timeouts(const CheckedScenario& instance) {
  const Declaration& declared = instance.algorithm().declared();
  const bool has_timeout = declared.periods.timeout > 0 || (instance.is_timed() && instance.timed().timeout);
  return declared.reads == Reads::neighbours && (declared.reads_present || has_timeout) ? Timeouts::any
                                                                                        : Timeouts::none;
}

std::vector<CounterCap> counter_caps(const Algorithm& algorithm) {
  std::vector<CounterCap> caps;
  const std::vector<Variable>& variables = algorithm.declared().variables;
  for (std::size_t place = 0; place < variables.size(); ++place) {
    if (!variables[place].grows) continue;
    const auto size_at = [&](NodeId id) { return algorithm.domain(id, place).size; };
    const auto [least, most] = std::ranges::minmax(mapped(numbers_below(algorithm.n()), size_at));
    caps.push_back({variables[place].name, least, most});
  }
  return caps;
}

const Counterexample* Check::counterexample() const {
  if (const auto* found = std::get_if<MessagePassingResult>(&result); found != nullptr && found->counterexample)
    return &*found->counterexample;
  if (const auto* found = std::get_if<EveryStartResult>(&result); found != nullptr && found->counterexample)
    return &*found->counterexample;
  return nullptr;
}

Check run_check(const CheckSubject& subject, const SearchOptions& options, const OnProgress& progress) {
  const Algorithm& algorithm = subject.instance.algorithm();
  refuse_if_unsupported(subject);
  Check check{subject};
  if (const auto* question = std::get_if<StateReading>(&subject.question))
    check.result = check_state_reading(algorithm, *question, options.memory_limit, progress);
  if (const RandomWalks* random = subject.random_walks()) {
    check.result =
        walk_at_random(algorithm, subject.messaging(), random->walks.value_or(usual_walks(algorithm)),
                       random->seed, options.threads, progress);
  } else if (subject.asks<FromLegitimate>()) {
    check.result = check_message_passing(algorithm, subject.messaging(), options);
  }
  if (subject.asks<FromEveryStart>()) check.result = check_every_start(algorithm, subject.messaging(), options);
  if (subject.asks<ReadWrite>()) check.result = check_read_write(algorithm, options);
  const auto* from_legitimate = std::get_if<MessagePassingResult>(&check.result);
  if (from_legitimate == nullptr || from_legitimate->has_every_start) check.caps = counter_caps(algorithm);
  add_side_questions(algorithm, check);
  if (!subject.is_on_every_graph) refuse_if_all_dead(algorithm, check.dead_rules);
  return check;
}

}  // namespace gapsim
