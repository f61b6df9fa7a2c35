// Files that a scenario names. A copy of each is saved with a result, so that its folder replays on its own.
#pragma once

#include "link_logs/link_log.hpp"
#include "lua/lua_algorithm.hpp"
#include "system/file.hpp"
#include "weather/weather.hpp"

namespace gapsim {

struct Input {
  Path path;
  std::string text;
};

/// Throws BadInput.
Input read_file(const Path& path);

/// `input-HASH-NAME`. The hash makes the content part of the resolved scenario, and so of a result's identity.
std::string saved_name(const Input& input);

/// The name without what saved_name() adds.
std::string_view original_name(std::string_view name);

/// A file may be hundreds of megabytes, and each cell of a sweep refers to it.
using SharedText = std::shared_ptr<const std::string>;

inline SharedText shared(std::string text) { return std::make_shared<const std::string>(std::move(text)); }

/// A log, a network or weather as it was read, in the form that kept.hpp gives.
struct Kept {
  std::string name;
  SharedText text;
  std::string digest;
};

/// What a result saves of a file.
struct ReadFile {
  std::string saved_name;
  SharedText text;
  Kept kept;
};

struct ReadLog : ReadFile {
  Replay replay;
};

struct ReadWeather : ReadFile {
  Weather weather;
  std::shared_ptr<const Harvest::Cycle> cycle;
};

/// What has been read, so that the cells and runs of a sweep share it.
struct ReadFiles {
  std::map<std::pair<Path, LogOptions>, ReadLog> logs;
  std::map<std::pair<Path, LogOptions>, ReadWeather> weathers;
  std::optional<LoadedScripts> scripts;  ///< Only if one thread runs them all.
};

/// Texts by their saved names.
using Attachments = std::map<std::string, SharedText>;

void write_attachments(const Attachments& attachments, const Path& folder);

}  // namespace gapsim
