#include <fmt/format.h>

#include "scenario/sections.hpp"

namespace gapsim {

std::optional<RadioLaw> read_radio(const Field& field) {
  constexpr int usual_airtimes_of_backoff = 10;
  if (!field.given()) return std::nullopt;
  RadioLaw radio{.airtime = field["airtime"].duration(positive_duration).value_or(Time{1}),
                 .access = field["access"].choice<Access>({"csma", "aloha"})};
  const Time usual = std::min(usual_airtimes_of_backoff * radio.airtime, longest_time);
  radio.backoff = field["backoff"].duration(any_duration, usual).value_or(usual);
  if (radio.backoff == Time{} && radio.access == Access::csma)
    field["backoff"].refuse(
        R"(under "csma" a node that finds the air busy must wait; give a time above 0, or "access": "aloha")");
  return radio;
}

double read_clock_drift(const Field& field) {
  const double drift = field.given() ? field.probability().value_or(Probability()).value() : 0;
  if (drift > 0.5) field.expect(R"(a share up to 50%, such as "40ppm")");
  return drift;
}

void check_radio(const Field& root, const TimedScenario& scenario) {
  if (!scenario.radio || !scenario.algorithm) return;
  const RadioLaw& radio = *scenario.radio;
  if (scenario.platform) root["radio"].refuse("a platform has links of its own; leave out one of the two");
  if (scenario.start.random_messages || !scenario.start.messages.empty())
    root["start"].refuse("with a radio nothing is on the air at the start; leave out its messages");
  if (std::ranges::any_of(scenario.listed.events,
                          [](const TimedEvent& event) { return event.delay || event.lost; }))
    root["script"].refuse(
        "with a radio a send is a frame for all neighbours, so it takes no delay and no lost");
  if (scenario.send == SendPolicy::scripted) return;

  if (const Time frame = radio.airtime + radio.backoff / 2; scenario.timer.period < frame)
    root["timer"]["period"].warn(fmt::format(
        "a frame and its wait take {} on average, so a timer of {} is faster than the radio can send",
        describe_duration(frame), format_duration(scenario.timer.period)));
  const Topology& graph = scenario.algorithm->real_graph();
  const bool all_hear_all = graph.port_count() == std::uint64_t{graph.size()} * (graph.size() - 1);
  if (scenario.timer.jitter == Time{} && scenario.clock_drift == 0 &&
      (radio.access == Access::aloha || !all_hear_all))
    root["radio"].warn(fmt::format(
        "with no timer.jitter and no clock_drift, two nodes {} can collide in every period, and which do "
        "depends on the seed. Give the timer some jitter",
        radio.access == Access::aloha ? "whose ticks lie close" : "that are hidden from each other"));
}

}  // namespace gapsim
