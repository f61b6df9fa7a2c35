#include "cli/engine_advice.hpp"

#include <fmt/format.h>

#include "run/simulate.hpp"
#include "system/process.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

constexpr std::chrono::milliseconds long_enough_to_time{300};
constexpr std::chrono::seconds long_enough_to_advise{10};

/// From the first part of such a run. That is made in a child, since the run at hand is using the algorithm.
std::optional<double> seconds_natively(const TimedScenario& scenario) {
  Child child([&](std::FILE* pipe) {
    const auto started = std::chrono::steady_clock::now();
    const auto report = [&](double done) {
      const Time taken = std::chrono::steady_clock::now() - started;
      if (done <= 0 || (done < 1 && taken < long_enough_to_time)) return;
      const double seconds = in_seconds(taken) / done;
      std::_Exit(std::fwrite(&seconds, sizeof seconds, 1, pipe) == 1 ? std::fflush(pipe) : 1);
    };
    simulate_natively(scenario, {.progress = report});
    report(1);
  });
  double seconds = 0;
  return std::fread(&seconds, sizeof seconds, 1, child.output()) == 1 ? std::optional(seconds) : std::nullopt;
}

}  // namespace

std::optional<std::string> EngineAdvice::update(double done) {
  if (!first_report_) {
    first_report_ = Clock::now();
    first_done_ = done;
  }
  const Time taken = Clock::now() - *first_report_;
  if (has_spoken_ || taken < long_enough_to_time || done <= first_done_) return std::nullopt;
  const double on_simgrid = in_seconds(taken) / (done - first_done_);
  if (on_simgrid < in_seconds(long_enough_to_advise)) return std::nullopt;
  has_spoken_ = true;
  const std::optional<double> natively = seconds_natively(*scenario_);
  if (!natively) return std::nullopt;
  const auto words = [](double seconds) { return describe_duration(std::chrono::duration<double>(seconds)); };
  return fmt::format(
      "This run will take about {} on SimGrid. With --engine native it is simulated in about {}, "
      "which is {} times sooner, and has the same result.",
      words(on_simgrid), words(*natively), short_number(on_simgrid / *natively, 2));
}

}  // namespace gapsim::cli
