#include "words/check_coverage.hpp"

#include <fmt/format.h>

#include "results/check_files.hpp"
#include "text/wording.hpp"

namespace gapsim {

namespace {

std::vector<std::string> unasked_questions(const Check& check) {
  const CheckSubject& subject = check.subject;
  const Algorithm& algorithm = subject.instance.algorithm();
  if (subject.asks<ReadWrite>()) return {"what holds once it has settled"};
  std::vector<std::string> questions;
  if (!subject.asks<StateReading>() && algorithm.declared().reads_present) questions.emplace_back("time-outs");
  if (check.earlier_release == 1 && !subject.asks<StateReading>()) {
    questions.insert(questions.end(), {"other legitimate starts", "starvation"});
    return questions;
  }
  if (algorithm.has_tokens() && algorithm.declared().must_move())
    questions.emplace_back("nodes that stop getting a token");
  const bool may_share_stops =
      algorithm.n() > algorithm.real_nodes() || (algorithm.on_tour() && subject.is_on_every_graph);
  if (subject.asks<StateReading>() && subject.state_reading().faults > 0 && may_share_stops)
    questions.emplace_back("faults that corrupt all the stops of a node");
  const auto* found = std::get_if<EveryStartResult>(&check.result);
  if (found != nullptr && found->once_settled && found->once_settled->holds() &&
      !found->once_settled->has_every_start)
    questions.emplace_back("other legitimate starts");
  return questions;
}

}  // namespace

std::string network_coverage(const CheckSubject& subject) {
  const Algorithm& algorithm = subject.instance.algorithm();
  std::vector<std::string> values;
  if (has_one_k(subject)) values.push_back(fmt::format("k = {}", algorithm.k()));
  for (const auto& [name, value] : algorithm.setting().parameters)
    values.push_back(fmt::format("{} = {}", printable(name), value));
  if (algorithm.zones() != nullptr)
    values.push_back(subject.is_on_every_graph ? "the given zones"
                                               : counted(algorithm.zones()->size(), "zone"));
  return fmt::format("This covers {}{}{}, and no other network.", network_checked(subject),
                     values.empty() ? "" : ", with ", fmt::join(values, ", "));
}

std::string caps_words(std::span<const CounterCap> caps) {
  const auto words = [](const CounterCap& cap) {
    const std::string up_to = cap.least == cap.most ? "" : fmt::format(" to {}, by node", grouped(cap.most));
    return fmt::format("{} below {}{}", printable(cap.variable), grouped(cap.least), up_to);
  };
  return joined(mapped(caps, words), " and ");
}

std::string counter_coverage(std::span<const CounterCap> caps) {
  if (caps.empty()) return "";
  return fmt::format(
      "It covered only starts with {}. From a higher start, or after a fault that sets a higher value, it may "
      "fail or take longer.",
      caps_words(caps));
}

std::string crashes_words(unsigned crashes) {
  return fmt::format("{} crash{}", grouped(crashes), crashes == 1 ? "" : "es");
}

std::string link_coverage(const CheckSubject& subject) {
  constexpr std::array<std::string_view, 3> expiries{
      "no cache expires", "a cache expires only if that neighbour is down and its link is empty",
      "any cache may expire at any moment"};
  constexpr std::array<std::string_view, 3> restarts{"never comes back", "may come back with its state",
                                                     "may come back blank"};
  const UntimedModel model{&subject.instance.algorithm(), subject.messaging()};
  const auto& [with_hold, capacity, order, timeouts, crashes, restart, moves] = model.messaging;
  std::string text =
      fmt::format("A link holds {} and never duplicates one. {}, and {}.", counted(capacity, "message"),
                  crashes == 0 ? "No node crashes" : fmt::format("A run has up to {}", crashes_words(crashes)),
                  expiries.at(static_cast<std::size_t>(timeouts)));
  if (crashes > 0)
    text += fmt::format("\nA node that is down {}{}.", restarts.at(static_cast<std::size_t>(restart)),
                        model.has_absence() || !model.algorithm->declared().has_safe
                            ? ""
                            : ", and `safe` still sees its last state");
  if (subject.asks<FromEveryStart>() && model.messaging.has_faults())
    text += "\nWhether it settles is checked only for runs with no crash and no expiry.";
  if (subject.asks<FromLegitimate>() && model.algorithm->declared().battery_variable)
    text += "\nEvery node reads its battery as on mains.";
  return text;
}

std::string unasked_words(const Check& check) {
  if (!check.earlier_release) return "";
  const std::vector<std::string> questions = unasked_questions(check);
  if (questions.empty()) return "";
  return fmt::format("gapsim {}.0 saved this check. That release did not check {}, so check again.",
                     *check.earlier_release, fmt::join(questions, " or of "));
}

}  // namespace gapsim
