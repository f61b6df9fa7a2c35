// The keys of a summary.
#pragma once

#include "run/simulate.hpp"
#include "scenario/json.hpp"
#include "statistics/intervals.hpp"

namespace gapsim {

/// What a metric cannot exceed.
enum class Limit : std::uint8_t { unknown, one, duration, nodes };

/// A figure of a summary that a sweep averages.
struct Metric {
  std::string_view name;
  Method method = Method::student;
  std::string_view label;
  bool more_is_better = false;
  Limit limit = Limit::unknown;

  [[nodiscard]] bool is_rare_time() const {
    return method == Method::rare_time || method == Method::rare_share;
  }
  [[nodiscard]] bool is_rare() const { return method == Method::rare_count || is_rare_time(); }
  [[nodiscard]] bool is_time() const { return name.ends_with("_s"); }
};

/// In the order of the columns of cells.csv.
std::span<const Metric> metrics();

/// Whether the runs of a scenario have this metric.
bool reports(const Scenario& scenario, std::string_view metric);

/// Whether a metric may be null in this summary because it does not apply, as gaps do not without tokens.
bool is_void(const Json& summary, std::string_view metric);

std::string format_fingerprint(std::uint64_t fingerprint);

/// The contents of summary.json. It holds nothing that depends on the machine or the clock on the wall.
Json summary_json(const TimedScenario& scenario, const Summary& summary, std::string_view engine);
Json summary_json(const SteppedScenario& scenario, const Convergence& convergence);

std::vector<std::string_view> metric_names();

/// The metric of an algorithm's own measure is its name after this.
inline constexpr std::string_view measure_prefix = "measures.";

/// That of a measure refers to `name`.
Metric metric_named(std::string_view name);

/// With a key for each measure's metric too.
Json parse_summary(std::string_view text);

/// The summary's figure, with a yes as 1. Nothing if it has none.
std::optional<double> value_of(const Json& summary, std::string_view metric);

/// Where nodes have to wake, the gaps are only a part of the blind time, and are not called that.
std::string label_of(const Metric& metric, bool with_waking);

/// For people: a time with its unit, and a share of time `as_rate` per day or year.
std::string describe_value(const Metric& metric, double value, bool as_rate);

}  // namespace gapsim
