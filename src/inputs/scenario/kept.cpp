#include "scenario/kept.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <charconv>

#include "scenario/inputs.hpp"
#include "scenario/json.hpp"
#include "system/errors.hpp"
#include "system/interrupt.hpp"
#include "text/strings.hpp"

namespace gapsim {

namespace {

constexpr std::string_view kept_prefix = "read-";
constexpr std::string_view kept_ending = ".txt";
constexpr std::size_t kept_digits = 12;

std::string name_for(std::string_view saved_name, const Json& keys) {
  const std::string hash = digest(fmt::format("{}{}", saved_name, compact(keys)));
  return fmt::format("{}{}-{}{}", kept_prefix, hash.substr(0, kept_digits), original_name(saved_name),
                     kept_ending);
}

Json columns_json(const std::map<std::string, ColumnChoice>& columns) {
  Json json;
  for (const auto& [role, choice] : columns)
    json[role] = std::visit([](const auto& any) { return Json(any); }, choice);
  return json;
}

/// Takes a kept text apart from its start.
class KeptLines {
 public:
  KeptLines(std::string_view text, std::string name) : rest_(text), name_(std::move(name)) {}

  Json json() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    require(line.size() < rest_.size());
    rest_.remove_prefix(line.size() + 1);
    return json_of(line);
  }

  template <class Number>
  Number number() {
    Number value{};
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    const auto length = static_cast<std::size_t>(end - rest_.data());
    require(error == std::errc{} && length < rest_.size());
    rest_.remove_prefix(length + 1);
    return value;
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  void require(bool sound) const {
    if (!sound) fail();
  }

  [[noreturn]] void fail() const {
    throw BadInput(name_ + ": is not as gapsim wrote it; remove it to have the copy of the file read anew");
  }

 private:
  std::string_view rest_;
  std::string name_;
};

std::vector<TraceRow> kept_rows(KeptLines& lines, std::size_t count, Time length) {
  std::vector<TraceRow> rows;
  while (rows.size() < count) {
    throw_if_interrupted();
    const Time from{lines.number<Time::rep>()};
    const Time delay{lines.number<Time::rep>()};
    const auto loss = lines.number<double>();
    lines.require((rows.empty() ? from == Time{} : from >= rows.back().from) && from <= length);
    lines.require(delay > Time{} && delay <= longest_time && loss >= 0 && loss <= 1);
    rows.push_back({from, delay, Probability(loss)});
  }
  lines.require(count > 0);
  return rows;
}

Attributes kept_attributes(const Json& object) {
  Attributes attributes;
  for (const auto& [key, value] : object.items()) {
    if (value.is_number()) attributes[key] = value.get<double>();
    if (!value.is_number()) attributes[key] = value.get<std::string>();
  }
  return attributes;
}

/// Only the keys that are given take part, so that a later release with more keys finds the same name.
Json keys_json(const LogOptions& options) {
  Json keys = Json::object();
  if (!options.columns.empty()) keys["columns"] = columns_json(options.columns);
  if (!options.units.empty()) keys["units"] = options.units;
  if (!options.where.empty()) keys["where"] = options.where;
  if (options.lost) keys["lost"] = *options.lost;
  if (options.time_format) keys["time_format"] = *options.time_format;
  if (options.interval) keys["interval"] = options.interval->count();
  if (options.round_trip) keys["round_trip"] = *options.round_trip;
  if (options.skip_pauses) keys["pauses"] = *options.skip_pauses;
  if (options.per_link) keys["per_link"] = true;
  return keys;
}

}  // namespace

std::string kept_name(std::string_view saved_name, const LogOptions& options) {
  return name_for(saved_name, keys_json(options));
}

/// One file may be both a link log and weather.
std::string kept_weather_name(std::string_view saved_name, const LogOptions& options) {
  return name_for(saved_name, {{"weather", keys_json(options)}});
}

std::string kept_name(std::string_view saved_name, const NetworkOptions& options) {
  const Json range = or_null(options.range);
  return name_for(saved_name,
                  options.columns.empty() ? range : Json::array({range, columns_json(options.columns)}));
}

bool is_kept_name(std::string_view name) {
  return name.starts_with(kept_prefix) && name.ends_with(kept_ending) &&
         name.find_first_not_of("0123456789abcdef", kept_prefix.size()) == kept_prefix.size() + kept_digits;
}

std::string kept_digest(std::string_view text) { return digest(text.substr(text.find('\n'))); }

std::string kept_text(const Replay& replay) {
  const auto& [samples, loss, delay_s, span] = replay.totals;
  const Json words{{"samples", samples},
                   {"loss", loss},
                   {"mean_delay_s", or_null(delay_s)},
                   {"span_ns", span.count()},
                   {"round_trip", replay.log.round_trip},
                   {"warnings", replay.log.warnings}};
  const TraceRows& trace = *replay.rows;
  Json shape{{"length_ns", trace.length.count()}, {"has_delay", trace.has_delay}, {"has_loss", trace.has_loss}};
  for (const auto& [ends, rows] : trace.by_ends)
    shape["links"].push_back(
        {{"ends", ends ? Json::array({ends->first, ends->second}) : Json()}, {"rows", rows.size()}});
  std::string text = fmt::format("{}\n{}\n", compact(words), compact(shape));
  for (const auto& [ends, rows] : trace.by_ends) {
    for (const TraceRow& row : rows) {
      throw_if_interrupted();
      text += fmt::format(FMT_COMPILE("{} {} {}\n"), row.from.count(), row.delay.count(), row.loss.value());
    }
  }
  return text;
}

Replay kept_log(std::string_view text, const std::string& name) {
  KeptLines lines(text, name);
  try {
    const Json words = lines.json();
    const Json shape = lines.json();
    auto trace = std::make_shared<TraceRows>();
    trace->length = Time{shape.at("length_ns").get<Time::rep>()};
    trace->has_delay = shape.at("has_delay");
    trace->has_loss = shape.at("has_loss");
    for (const Json& link : shape.at("links")) {
      TraceRows::Ends ends;
      if (!link.at("ends").is_null()) ends.emplace(link["ends"].at(0), link["ends"].at(1));
      trace->by_ends[ends] = kept_rows(lines, link.at("rows"), trace->length);
    }
    lines.require(lines.at_end() && !trace->by_ends.empty());
    Replay replay{.log = {.has_loss = trace->has_loss,
                          .round_trip = words.at("round_trip"),
                          .warnings = words.at("warnings")},
                  .totals = {words.at("samples"), words.at("loss"), std::nullopt,
                             Time{words.at("span_ns").get<Time::rep>()}},
                  .rows = trace};
    if (!words.at("mean_delay_s").is_null()) replay.totals.mean_delay_s = words["mean_delay_s"].get<double>();
    return replay;
  } catch (const Json::exception&) {
    lines.fail();
  }
}

std::string kept_text(const ReadNetwork& network) {
  const Site& site = network.site;
  Json words{{"notes", network.notes}, {"positions", Json::array()}};
  for (const auto& [x, y] : site.positions) words["positions"].push_back({x, y});
  if (!site.places.empty()) words["places"] = site.places;
  if (!site.weights.empty()) words["weights"] = site.weights;
  for (const Attributes& attributes : site.attributes) {
    Json& own = words["attributes"].emplace_back(Json::object());
    for (const auto& [key, value] : attributes)
      own[key] = std::visit([](const auto& any) { return Json(any); }, value);
  }
  Json nodes{{"names", site.names}, {"other_names", Json::array()}};
  for (const auto& [name, id] : site.numbers) {
    if (name != site.names[id]) nodes["other_names"].push_back(Json::array({name, id}));
  }
  const std::vector<Edge> edges = site.graph.edges();
  nodes["edges"] = edges.size();
  if (!site.losses.empty()) nodes["losses"] = site.losses;
  std::string text = fmt::format("{}\n{}\n", compact(words), compact(nodes));
  for (const auto& [one, other] : edges) text += fmt::format(FMT_COMPILE("{} {}\n"), one, other);
  return text;
}

ReadNetwork kept_network(std::string_view text, const std::string& name) {
  KeptLines lines(text, name);
  try {
    const Json words = lines.json();
    const Json nodes = lines.json();
    const auto count = static_cast<NodeId>(nodes.at("names").size());
    std::vector<Edge> edges;
    while (!lines.at_end()) {
      const auto one = lines.number<NodeId>();
      const auto other = lines.number<NodeId>();
      lines.require(one < other && other < count);
      edges.emplace_back(one, other);
    }
    lines.require(nodes.at("edges") == edges.size());
    ReadNetwork network = network_of_edges(count, edges);
    words.at("notes").get_to(network.notes);
    Site& site = network.site;
    nodes["names"].get_to(site.names);
    for (NodeId id = 0; id < count; ++id) site.numbers.emplace(site.names[id], id);
    for (const Json& other : nodes.at("other_names")) {
      lines.require(other.at(1).get<NodeId>() < count);
      site.numbers.emplace(other.at(0), other[1]);
    }
    for (const Json& point : words.at("positions")) site.positions.push_back({point.at(0), point.at(1)});
    lines.require(site.positions.empty() || site.positions.size() == count);
    site.is_to_scale = !site.positions.empty();
    site.places = words.value("places", std::vector<Place>());
    lines.require(site.places.empty() || site.places.size() == count);
    site.weights = words.value("weights", std::vector<double>());
    lines.require(site.weights.empty() || site.weights.size() == site.graph.port_count());
    site.losses = nodes.value("losses", std::vector<double>());
    lines.require(site.losses.empty() || site.losses.size() == site.graph.port_count());
    lines.require(std::ranges::all_of(site.losses, [](double loss) { return loss >= 0 && loss <= 1; }));
    for (const Json& own : words.value("attributes", Json::array()))
      site.attributes.push_back(kept_attributes(own));
    lines.require(site.attributes.empty() || site.attributes.size() == count);
    return network;
  } catch (const Json::exception&) {
    lines.fail();
  }
}

std::string kept_text(const Weather& weather) {
  const Json words{{"warnings", weather.warnings}, {"is_horizontal", weather.is_horizontal}};
  const Json shape{{"rows", weather.rows.size()},
                   {"length_ns", weather.length.count()},
                   {"first_ns", weather.first.count()},
                   {"is_irradiance", weather.is_irradiance},
                   {"has_years", weather.has_years}};
  std::string text = fmt::format("{}\n{}\n", compact(words), compact(shape));
  for (const auto& [from, level] : weather.rows)
    text += fmt::format(FMT_COMPILE("{} {}\n"), from.count(), level);
  return text;
}

Weather kept_weather(std::string_view text, const std::string& name) {
  KeptLines lines(text, name);
  try {
    const Json words = lines.json();
    const Json shape = lines.json();
    Weather weather{.length = Time{shape.at("length_ns").get<Time::rep>()},
                    .first = Time{shape.at("first_ns").get<Time::rep>()},
                    .is_irradiance = shape.at("is_irradiance"),
                    .has_years = shape.at("has_years"),
                    .is_horizontal = words.value("is_horizontal", false),
                    .warnings = words.at("warnings")};
    while (!lines.at_end()) {
      throw_if_interrupted();
      const Time from{lines.number<Time::rep>()};
      const auto level = lines.number<double>();
      lines.require(weather.rows.empty() ? from == Time{} : from > weather.rows.back().from);
      lines.require(from < weather.length && level >= 0);
      weather.rows.push_back({from, level});
    }
    lines.require(!weather.rows.empty() && shape.at("rows") == weather.rows.size());
    return weather;
  } catch (const Json::exception&) {
    lines.fail();
  }
}

}  // namespace gapsim
