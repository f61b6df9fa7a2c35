#include "sweep/target.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "quantities/quantities.hpp"

namespace gapsim {
namespace {

constexpr std::uint64_t usual_max_replications = 5000;

double read_threshold(const Field& field, const Metric& metric) {
  const bool of_time =
      metric.method == Method::rare_share || is_one_of(metric.name, {"duty_cycle", "airtime_fraction"});
  const bool share = of_time || metric.limit == Limit::one || metric.method == Method::proportion;
  const std::string text = field.written();
  std::optional<double> value;
  if (field.json().is_number()) {
    value = field.json().get<double>();
  } else if (metric.is_time()) {
    value = parse_seconds(text);
  } else if (share) {
    value = of_time && parse_time_per_time(text) ? parse_time_per_time(text) : parse_share(text);
  } else if (const auto energy = parse_electrical(text); energy && metric.name == "energy_j") {
    if (energy->kind == Electrical::Kind::energy) value = energy->value;
  }
  if (value > 0 && (!share || value <= 1)) return *value;
  std::string_view form = metric.is_time() ? R"(seconds, or a duration such as "2s")" : "a number";
  if (share) form = of_time ? R"(a share up to 1, or a time per time such as "1min/year")" : "a share up to 1";
  field.expect(fmt::format("a value of {} above 0, since runs can bound it but never show it to be 0: {}",
                           metric.name, form));
  return 1;
}

}  // namespace

std::vector<std::uint64_t> Target::looks(std::uint64_t first) const {
  std::vector<std::uint64_t> looks{first};
  while (looks.back() < max_replications) looks.push_back(std::min(max_replications, 2 * looks.back()));
  return looks;
}

Outcome Target::judge(const Estimate& estimate) const {
  if (estimate.high && *estimate.high < value) return above ? Outcome::missed : Outcome::met;
  if (estimate.low && *estimate.low > value) return above ? Outcome::met : Outcome::missed;
  return Outcome::undecided;
}

std::string Target::objection_to(const Risks& risks) const {
  if (risks.is_on_mains && is_one_of(metric, {"lowest_charge", "battery_life_s"}))
    return fmt::format("every node is on mains, so there is no {}. Leave out that target, or that setting", metric);
  if (metric == "battery_life_s" && !risks.no_projection.empty()) {
    return fmt::format(
        R"(battery life is not projected beyond a run, since {}. Simulate the time that the batteries must last{}, )"
        R"(with a target such as {{"metric": "lowest_charge", "above": "20%"}})",
        risks.no_projection, risks.misses_seasons ? ", and at least a year" : "");
  }
  if (risks.misses_seasons && (is_rate || metric == "lowest_charge")) {
    return fmt::format(R"(with a harvest, only a run of a whole year shows {}. Set "duration": "1 year")",
                       is_rate ? "a time per day or per year" : "the lowest charge");
  }
  return "";
}

std::string Target::describe(bool as_rate) const {
  return fmt::format("{} {} {}", metric, above ? "above" : "below",
                     describe_value(metric_named(metric), value, as_rate));
}

std::string read_metric(const Field& field, std::string_view usual) {
  if (field.is_text() && field.written().starts_with(measure_prefix)) return field.written();
  if (!field.given()) return std::string(usual);
  const std::vector<std::string_view> names = metric_names();
  return std::string(names[field.choice(names, 0).value_or(0)]);
}

std::optional<Target> read_target(const Field& field, Range<std::uint64_t> replications) {
  if (!field.given()) return std::nullopt;
  if (!field.is_object()) return field.expect(R"(an object such as {"below": "1min/year"})");
  const std::string name = read_metric(field["metric"], metric_names().front());
  const Metric metric = metric_named(name);
  Target target{.metric = name, .above = field["above"].given()};
  if (field["below"].given() == target.above) {
    field.refuse(R"(give either "below" or "above", such as "below": "1min/year")");
  } else {
    target.value = read_threshold(field[target.above ? "above" : "below"], metric);
    target.is_rate = parse_time_per_time(field[target.above ? "above" : "below"].written()).has_value();
  }
  target.max_replications =
      field["max_replications"].whole(replications, usual_max_replications).value_or(replications.max);
  if (field["longest_gap"].given()) target.longest_gap = field["longest_gap"].duration(positive_duration);
  return target;
}

}  // namespace gapsim
