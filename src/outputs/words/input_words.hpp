// What was read in a link log, a network or weather, as data and words.
#pragma once

#include "link_logs/link_log.hpp"
#include "networks/networks.hpp"
#include "scenario/json.hpp"
#include "weather/weather.hpp"

namespace gapsim {

/// What a link meets in one stretch of the replay.
struct Slice {
  double weight = 0;
  double lost = 0;
  double arrived = 0;
  double delay_sum = 0;
  double slowest_s = 0;

  [[nodiscard]] double loss() const { return weight > 0 ? lost / weight : 0; }
  [[nodiscard]] std::optional<double> delay_s() const {
    return arrived > 0 ? std::optional(delay_sum / arrived) : std::nullopt;
  }
};

Time length_of(const TraceRows& trace);
std::vector<Slice> slices_of(const TraceRows& trace, std::size_t count);

Json log_json(const Replay& replay);
std::string log_text(const Replay& replay, const std::string& name);

Json network_json(const ReadNetwork& network);
std::string network_text(const ReadNetwork& network, const std::string& name);

Json weather_json(const Weather& weather);
std::string weather_text(const Weather& weather, const std::string& name);

}  // namespace gapsim
