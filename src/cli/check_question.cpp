#include "cli/check_question.hpp"

#include <fmt/format.h>

#include "cli/terminal.hpp"

namespace gapsim::cli {
namespace {

std::string_view model_of(const CheckArguments& arguments) {
  return arguments.model ? model_names.at(choice_argument("--model", *arguments.model, model_names)) : "";
}

Messaging messaging_of(const CheckArguments& arguments, Timeouts usual) {
  Messaging messaging{
      .with_hold = arguments.with_hold || arguments.instance.delays_rules,
      .capacity = static_cast<unsigned>(
          whole_argument("--capacity", arguments.capacity.value_or("1"), 1, most_checked_capacity)),
      .order = static_cast<Order>(choice_argument("--order", arguments.order.value_or("fifo"), order_names)),
      .timeouts = usual,
      .crashes = static_cast<unsigned>(
          whole_argument("--crashes", arguments.crashes.value_or("0"), 0, most_checked_crashes)),
      .restart = static_cast<Comeback>(
          choice_argument("--restart", arguments.restart.value_or("blank"), comeback_names))};
  if (arguments.timeouts)
    messaging.timeouts =
        static_cast<Timeouts>(choice_argument("--timeouts", *arguments.timeouts, timeouts_names));
  if (arguments.moves) messaging.moves = whole_argument("--moves", *arguments.moves, 0, 1'000'000'000);
  return messaging;
}

void warn_of_idle_flags(const CheckArguments& arguments) {
  const Messaging messaging = messaging_of(arguments, Timeouts::none);
  if (arguments.order && messaging.capacity == 1)
    warn("--order has no effect on a link that holds one message; give --capacity 2 or more");
  if (messaging.timeouts == Timeouts::accurate && messaging.crashes == 0)
    warn("with --timeouts accurate no cache expires unless a node crashes; give --crashes 1 or more");
  if (arguments.restart && !arguments.crashes) warn("--restart has no effect without --crashes");
}

Question question_of(const CheckArguments& arguments, Timeouts usual) {
  if (model_of(arguments) == "read-write") return ReadWrite();
  if (model_of(arguments) == "state-reading") {
    const std::uint64_t faults = arguments.faults ? whole_argument("--faults", *arguments.faults, 1, 1000) : 0;
    return StateReading{daemon_argument(arguments.daemon, Daemon::distributed), static_cast<unsigned>(faults),
                        arguments.fair};
  }
  FromLegitimate question{messaging_of(arguments, usual)};
  constexpr std::array<std::string_view, 2> starts{"legitimate", "any"};
  if (choice_argument("--start", arguments.start.value_or("legitimate"), starts) == 1) {
    if (arguments.moves || arguments.random)
      throw BadInput("--moves and --random are for runs from the usual start, and not for --start any");
    return FromEveryStart{question};
  }
  if (!arguments.random) return question;
  question.random = {.seed = whole_argument("--seed", arguments.seed.value_or("1"), 0, largest_seed)};
  if (!arguments.random->empty())
    question.random->walks = whole_argument("--random", *arguments.random, 1, most_walks);
  return question;
}

std::vector<Question> every_question(Timeouts usual) {
  std::vector<Question> questions{StateReading{.daemon = Daemon::central},
                                  StateReading{.daemon = Daemon::locally_central},
                                  StateReading{.daemon = Daemon::distributed},
                                  StateReading{.daemon = Daemon::synchronous},
                                  StateReading{.fair = true},
                                  StateReading{.faults = 1},
                                  ReadWrite(),
                                  FromLegitimate(),
                                  FromLegitimate{{.with_hold = true}},
                                  FromLegitimate{{.capacity = 2}},
                                  FromLegitimate{{.capacity = 2, .order = Order::any}},
                                  FromLegitimate{{.with_hold = true, .capacity = 2, .order = Order::any}},
                                  FromEveryStart()};
  // Without a time-out no node can notice a crash, so such an algorithm makes no promise about one.
  if (usual == Timeouts::none) return questions;
  questions.emplace_back(FromLegitimate{{.with_hold = true, .timeouts = usual}});
  questions.emplace_back(FromLegitimate{{.with_hold = true, .timeouts = usual, .crashes = 1}});
  return questions;
}

}  // namespace

void refuse_flags_of_other_models(const CheckArguments& arguments) {
  const std::initializer_list<std::tuple<std::string_view, bool, std::string_view>> flags{
      {"--with-hold", arguments.with_hold, "message-passing"},
      {"--start", arguments.start.has_value(), "message-passing"},
      {"--capacity", arguments.capacity.has_value(), "message-passing"},
      {"--order", arguments.order.has_value(), "message-passing"},
      {"--timeouts", arguments.timeouts.has_value(), "message-passing"},
      {"--crashes", arguments.crashes.has_value(), "message-passing"},
      {"--restart", arguments.restart.has_value(), "message-passing"},
      {"--moves", arguments.moves.has_value(), "message-passing"},
      {"--random", arguments.random.has_value(), "message-passing"},
      {"--daemon", arguments.daemon.has_value(), "state-reading"},
      {"--faults", arguments.faults.has_value(), "state-reading"},
      {"--fair", arguments.fair, "state-reading"}};
  const std::string_view model = model_of(arguments);
  for (const auto& [flag, given, own_model] : flags) {
    if (given && model != own_model) throw BadInput(fmt::format("{} is for --model {}", flag, own_model));
  }
  if (arguments.max_time && arguments.model) throw BadInput("--max-time is for the table without --model");
  if (arguments.seed && !arguments.random) throw BadInput("--seed is for --random");
  warn_of_idle_flags(arguments);
}

std::vector<Question> questions_of(const CheckArguments& arguments, const CheckedScenario& instance) {
  const Timeouts usual = arguments.instance.has_timeout ? Timeouts::any : usual_timeouts(instance);
  return arguments.model ? std::vector{question_of(arguments, usual)} : every_question(usual);
}

}  // namespace gapsim::cli
