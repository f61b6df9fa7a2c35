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
  if (share)
    form = of_time ? R"(a fraction up to 1, or a rate such as "1min/year")"
                   : R"(a fraction up to 1, such as "20%")";
  field.expect(value == 0 ? "a value above 0, since runs can bound a metric but never show it to be 0"
                          : fmt::format("a value of {}: {}", metric.name, form));
  return 1;
}

Target read_target(const Field& field) {
  const std::string name = read_metric(field["metric"], metric_names().front());
  Target target{.metric = name, .above = field["above"].given()};
  if (field["below"].given() == target.above) {
    field.refuse(R"(give either "below" or "above", such as "below": "1min/year")");
    return target;
  }
  const Field threshold = field[target.above ? "above" : "below"];
  target.value = read_threshold(threshold, metric_named(name));
  target.is_rate = parse_time_per_time(threshold.written()).has_value();
  return target;
}

/// A cell has one set of runs, so what any target says of them holds for all.
template <class Value>
void share_among_targets(const Field& field, const std::optional<Value>& own, std::optional<Value>& shared) {
  if (own && shared && own != shared)
    field.refuse("an earlier target gives another, and it holds for all of them");
  if (own) shared = own;
}

}  // namespace

void Targets::add_values(const Json& summary, std::span<std::vector<double>> values) const {
  for (std::size_t place = 0; place < list.size(); ++place) {
    const std::string& metric = list[place].metric;
    const std::optional<double> value = value_of(summary, metric);
    if (value || (metric == "lowest_charge" && summary.contains(metric)))
      values[place].push_back(value.value_or(1));
  }
}

std::vector<std::uint64_t> Targets::looks(std::uint64_t first) const {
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
  if (risks.is_on_mains && metric == "battery_life_s")
    return fmt::format("every node is on mains, so there is no {}. Leave out that target, or that setting",
                       metric);
  if (metric == "battery_life_s" && !risks.no_projection.empty()) {
    return fmt::format(
        R"(battery life is not projected beyond a run, since {}. Simulate the time that the batteries must last{}, )"
        R"(with a target such as {{"metric": "lowest_charge", "above": "20%"}})",
        risks.no_projection, risks.misses_seasons ? ", and at least a year" : "");
  }
  if (risks.misses_seasons && reaches_beyond_runs()) {
    return fmt::format(R"(with a harvest, only a run of a whole year shows {}. Set "duration": "1 year")",
                       is_rate ? "a time per day or per year" : "the lowest charge");
  }
  if (risks.has_fault_after_winter && reaches_beyond_runs()) {
    return "a permanent fault comes after the darkest month has begun, so this year could not repeat. Let it "
           "occur at 0, give it an end, or simulate one more year";
  }
  return "";
}

std::string Target::describe(bool as_rate) const {
  return fmt::format("{} {} {}", metric, above ? "above" : "below",
                     describe_value(metric_named(metric), value, as_rate));
}

std::optional<std::size_t> Targets::on(std::string_view metric) const {
  const auto found = std::ranges::find(list, metric, &Target::metric);
  return found == list.end() ? std::nullopt : std::optional<std::size_t>(found - list.begin());
}

std::string Targets::objection_to(const Risks& risks) const {
  for (const Target& target : list) {
    if (std::string objection = target.objection_to(risks); !objection.empty()) return objection;
  }
  return "";
}

std::string Targets::describe(bool as_rate) const {
  return listed(mapped(list, [&](const Target& target) { return target.describe(as_rate); }));
}

Outcome outcome_of_all(std::span<const Outcome> outcomes) {
  if (std::ranges::count(outcomes, Outcome::missed) > 0) return Outcome::missed;
  return std::ranges::count(outcomes, Outcome::undecided) > 0 ? Outcome::undecided : Outcome::met;
}

std::string read_metric(const Field& field, std::string_view usual) {
  if (field.is_text() && field.written().starts_with(measure_prefix)) return field.written();
  if (!field.given()) return std::string(usual);
  const std::vector<std::string_view> names = metric_names();
  return std::string(names[field.choice(names, 0).value_or(0)]);
}

std::optional<Targets> read_targets(const Field& field, Range<std::uint64_t> replications) {
  if (!field.given()) return std::nullopt;
  constexpr std::string_view form = R"(an object such as {"below": "1min/year"})";
  const std::vector<Field> items = field.is_list() ? field.items(form) : std::vector{field};
  if (items.empty() || items.size() > most_targets)
    return field.expect(fmt::format("{}, or a list of 1 to {} of them", form, most_targets));
  Targets targets;
  std::optional<std::uint64_t> most;
  for (const Field& item : items) {
    if (!item.is_object()) return item.expect(form);
    targets.list.push_back(read_target(item));
    if (const Field own = item["max_replications"]; own.given())
      share_among_targets(own, std::optional(own.whole(replications).value_or(replications.max)), most);
    if (const Field own = item["longest_gap"]; own.given())
      share_among_targets(own, own.duration(positive_duration), targets.longest_gap);
  }
  targets.max_replications = most.value_or(usual_max_replications);
  return targets;
}

}  // namespace gapsim
