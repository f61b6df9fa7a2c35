#include "scenario/document.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "scenario/kept.hpp"
#include "scenario/migration.hpp"
#include "scenario/read_scenario.hpp"
#include "system/errors.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t largest_scenario = std::size_t{64} << 20U;
constexpr std::size_t longest_key = 8;

/// The place for `step` inside `parent`, made if need be. Null if there can be none.
Json* child(Json& parent, const std::string& step) {
  if (!parent.is_array()) return parent.is_object() || parent.is_null() ? &parent[step] : nullptr;
  const std::size_t index = exact_number<std::size_t>(step).value_or(parent.size());
  return index < parent.size() ? &parent[index] : nullptr;
}

}  // namespace

void spell_out(const std::string& key, Json& value) {
  if (value.is_structured() || value.is_null()) return;
  if (key == "delay") value = {{"distribution", "constant"}, {"mean", value}};
  if (key == "loss") value = {{"mean", value}};
  if (key == "trace" || key == "platform") value = {{"file", value}};
  if (key == "topology" && value.is_string()) {
    // A bare word that is no kind is more likely a slip than a file.
    const std::string word = lower_case(trimmed(value.get<std::string>()));
    value = {{word.find_first_of("./") == std::string::npos && nearest(word, topology_kinds) ? "kind" : "file",
              value}};
  }
  if (key == "start" && value.is_string()) {
    const bool random = lower_case(value.get<std::string>()) == "random";
    value = {{"states", value}, {"caches", random ? "random" : "current"}};
  }
}

Document Document::open(const Path& path) {
  if (std::error_code unreadable; is_regular_file(path / "scenario.json", unreadable))
    throw BadInput(
        fmt::format("{}: is a folder; its scenario is {}", path.string(), (path / "scenario.json").string()));
  const std::string name = path == "-" ? "standard input" : path.string();
  const Document document(as_utf8(read_input(path, largest_scenario), name), name, path.parent_path());
  return path == "-" ? document : document.of_format(saved_format(path.parent_path()).value_or(format_version));
}

Document::Document(std::string_view text, std::string origin, Path folder, std::shared_ptr<ReadFiles> files)
    : origin_(std::move(origin)),
      folder_(std::move(folder)),
      json_(std::make_shared<Json>(parse_json(text, origin_, problems_))),
      read_(std::move(files)) {
  if (!json_->is_object()) {
    throw BadInput(fmt::format("{}: found {}; expected a scenario, which is an object in braces", origin_,
                               quoted(*json_)));
  }
  migrate(json_->value("format_version", Json()));
}

void Document::migrate(const Json& format) {
  if (!is_earlier_format(format)) return;
  auto json = std::make_shared<Json>(*json_);
  migrate_from_format(format.get<std::uint64_t>(), *json);
  json_ = std::move(json);
}

Document Document::with(const std::string& key, const Json& value, std::string_view source) const {
  Document copy = *this;
  copy.sources_.emplace_back(key, source);
  const auto refuse = [&](const std::string& why) {
    copy.problems_.push_back(fmt::format("{}: {}", copy.locate(key), why));
    return copy;
  };
  std::vector<std::string> steps = split(key, ".");
  // Under sweep.vary, the rest is itself one dotted key.
  if (const std::string vary = "sweep.vary."; key.starts_with(vary))
    steps = {"sweep", "vary", key.substr(vary.size())};
  // A column's name may have dots too.
  if (const auto where = std::ranges::find(steps, "where"); steps.end() - where > 2) {
    where[1] = fmt::format("{}", fmt::join(where + 1, steps.end(), "."));
    steps.erase(where + 2, steps.end());
  }
  if (steps.size() > longest_key) return refuse("no key lies this deep");

  auto json = std::make_shared<Json>(*json_);
  Json* place = json.get();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i > 0) spell_out(steps[i - 1], *place);
    Json* next = child(*place, steps[i]);
    if (next == nullptr)
      return refuse(fmt::format("there is no \"{}\" inside {}", printable(steps[i]), quoted(*place)));
    place = next;
  }
  if (steps.back() == "loss" && place->is_object() && place->contains("burst_length") && value.is_primitive() &&
      !value.is_null()) {
    return refuse(fmt::format("a number here would drop the bursts; set {}.mean instead", printable(key)));
  }
  *place = value;
  copy.json_ = std::move(json);
  if (key == "format_version") copy.migrate(value);
  return copy;
}

Document Document::with(std::string_view assignment) const {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    throw BadInput(fmt::format("--set {}: expected KEY=VALUE, such as links.loss=0.2", printable(assignment)));
  }
  return with(std::string(trimmed(assignment.substr(0, equals))), json_or_text(assignment.substr(equals + 1)),
              "--set");
}

Document Document::without(const std::string& top_key) const {
  auto json = std::make_shared<Json>(*json_);
  json->erase(top_key);
  Document copy = *this;
  copy.shared_parameters_ = shares_parameters();
  copy.json_ = std::move(json);
  return copy;
}

bool Document::shares_parameters() const {
  const Json::json_pointer vary("/sweep/vary");
  if (!json_->contains(vary) || !json_->at(vary).is_object()) return shared_parameters_;
  for (const auto& [keys, values] : json_->at(vary).items()) {
    if (std::ranges::any_of(split(keys, ","),
                            [](const std::string& key) { return trimmed(key) == "algorithm"; }))
      return true;
  }
  return false;
}

Document Document::with_files(Attachments texts) const {
  Document copy = *this;
  copy.files_ = std::move(texts);
  return copy;
}

Input Document::read(const std::string& path) const {
  const auto kept = files_.find(path);
  return kept == files_.end() ? read_file(folder_ / path) : Input{folder_ / path, *kept->second};
}

Document Document::of_format(std::uint64_t format) const {
  Document copy = *this;
  if (!json_->contains("format_version")) copy.migrate(format);
  return copy;
}

std::optional<std::string> Document::kept_beside(const Path& path, const std::string& name) const {
  const std::string file = path.filename().string();
  if (original_name(file) == file) return std::nullopt;
  const Path kept = path.parent_path() / name;
  if (files_.contains(kept.string())) return *files_.at(kept.string());
  if (!exists(folder_ / kept)) return std::nullopt;
  return read_input(folder_ / kept, std::numeric_limits<std::size_t>::max());
}

template <class File, class Name, class Take>
const File& Document::read_once(std::map<std::pair<Path, LogOptions>, File>& known, const std::string& path,
                                const LogOptions& options, const Name& name, const Take& take) const {
  std::pair key{folder_ / path, options};
  key.second.key_prefix.clear();
  if (const auto found = known.find(key); found != known.end()) return found->second;
  Input input = read(path);
  File file;
  file.saved_name = saved_name(input);
  file.kept.name = name(file.saved_name);
  file.kept.text = shared(take(file, input, kept_beside(path, file.kept.name)));
  file.kept.digest = kept_digest(*file.kept.text);
  file.text = shared(std::move(input.text));
  return known[key] = std::move(file);
}

const ReadLog& Document::read_log(const std::string& path, const LogOptions& options) const {
  const auto name = [&](std::string_view saved) { return kept_name(saved, options); };
  const auto take = [&](ReadLog& log, const Input& input, std::optional<std::string> kept) {
    log.replay = kept ? kept_log(*kept, log.kept.name) : read_replay(input.text, input.path.string(), options);
    return kept ? *std::move(kept) : kept_text(log.replay);
  };
  return read_once(read_->logs, path, options, name, take);
}

const ReadWeather& Document::read_weather(const std::string& path, const LogOptions& options) const {
  const auto name = [&](std::string_view saved) { return kept_weather_name(saved, options); };
  const auto take = [&](ReadWeather& file, const Input& input, std::optional<std::string> kept) {
    file.weather = kept ? kept_weather(*kept, file.kept.name)
                        : gapsim::read_weather(input.text, input.path.string(), options);
    const std::string shown = printable(original_name(input.path.filename().string()));
    file.cycle = std::make_shared<Harvest::Cycle>(file.weather.cycle(shown));
    return kept ? *std::move(kept) : kept_text(file.weather);
  };
  return read_once(read_->weathers, path, options, name, take);
}

std::pair<ReadNetwork, Kept> Document::read_network(const std::string& path, const Input& input,
                                                    const NetworkOptions& options) const {
  const std::string name = kept_name(saved_name(input), options);
  std::optional<std::string> kept = kept_beside(path, name);
  ReadNetwork network = kept ? kept_network(*kept, name)
                             : gapsim::read_network(input.text, input.path.string(), options, "topology.");
  if (!kept) kept = kept_text(network);
  return {std::move(network), Kept{name, shared(*kept), kept_digest(*kept)}};
}

bool Document::was_set(const std::string& key) const {
  return std::ranges::any_of(sources_,
                             [&](const auto& source) { return (source.first + ".").starts_with(key + "."); });
}

std::string Document::locate(const std::string& key) const {
  std::string source;
  for (const auto& [set, by] : sources_) {
    if ((key + ".").starts_with(set + ".")) source = fmt::format(" (from {})", by);
  }
  if (origin_.empty() && key.starts_with("parameters."))
    return "--parameter " + printable(key.substr(key.find('.') + 1));
  if (origin_.empty()) return key == "algorithm" ? key : "--" + key;
  return fmt::format("{}: {}{}", origin_, printable(key), source);
}

}  // namespace gapsim
