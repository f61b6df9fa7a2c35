#include <fmt/format.h>

#include "scenario/sections.hpp"

namespace gapsim {
namespace {

/// The defaults are those of IEEE 802.15.4, whose turnaround is about a tenth of a typical frame.
void read_carrier_sense(const Field& field, RadioLaw& radio) {
  constexpr Time least_usual_turnaround = std::chrono::microseconds{192};
  constexpr int usual_backoffs = 4;
  constexpr std::uint64_t usual_attempts = 5;
  constexpr std::uint64_t most_attempts = 1'000'000;
  radio.turnaround = field["turnaround"]
                         .duration(any_duration, std::max(radio.airtime / 10, least_usual_turnaround))
                         .value_or(Time{});

  const Field cap = field["max_backoff"];
  const Time most =
      cap.duration(any_duration, std::min(usual_backoffs * radio.backoff, longest_time)).value_or(Time{});
  if (most > Time{} && most < radio.backoff)
    cap.expect(fmt::format("at least the back-off of {}, or 0 for a wait that never doubles",
                           format_duration(radio.backoff)));
  radio.max_backoff = std::max(most, radio.backoff);
  cap.resolve_text(format_duration(radio.max_backoff));

  const Field attempts = field["attempts"];
  if (attempts.is("unlimited")) return;
  if (attempts.is_text()) {
    attempts.expect(R"(a number of attempts, or "unlimited")");
  } else {
    radio.attempts = attempts.whole({1, most_attempts}, usual_attempts);
  }
}

}  // namespace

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
  radio.max_backoff = radio.backoff;
  if (radio.access == Access::csma) read_carrier_sense(field, radio);
  // They do nothing under "aloha", but a sweep may vary the access.
  for (const char* key : {"turnaround", "max_backoff", "attempts"}) std::ignore = field[key];
  return radio;
}

double read_clock_drift(const Field& field) {
  const double drift = field.given() ? field.probability().value_or(Probability()).value() : 0;
  if (drift > 0.5) field.expect(R"(a fraction up to 50%, such as "40ppm")");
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

  if (const Time frame = radio.airtime + radio.backoff / 2 + radio.turnaround; scenario.timer.period < frame)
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
