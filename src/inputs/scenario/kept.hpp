// Logs, networks and weather as they were read. A result keeps them beside the copies of their files, and reads
// them in place of those, so that repairing a reader never changes a saved run.
//
// The first line is JSON with what people are told. All that bears on a result follows it: a line of JSON, and
// then a line of numbers for each row or edge.
#pragma once

#include "link_logs/link_log.hpp"
#include "networks/networks.hpp"
#include "weather/weather.hpp"

namespace gapsim {

/// `read-HASH-NAME.txt`, for the file with this saved name when it is read in this way.
std::string kept_name(std::string_view saved_name, const LogOptions& options);
std::string kept_name(std::string_view saved_name, const NetworkOptions& options);
std::string kept_weather_name(std::string_view saved_name, const LogOptions& options);
bool is_kept_name(std::string_view name);

std::string kept_text(const Replay& replay);
std::string kept_text(const ReadNetwork& network);
std::string kept_text(const Weather& weather);

/// A hash of the part that bears on a result.
std::string kept_digest(std::string_view text);

/// These throw BadInput, with `name`, if the text is damaged.
Replay kept_log(std::string_view text, const std::string& name);
ReadNetwork kept_network(std::string_view text, const std::string& name);
Weather kept_weather(std::string_view text, const std::string& name);

}  // namespace gapsim
