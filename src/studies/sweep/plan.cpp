#include "sweep/plan.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "scenario/migration.hpp"
#include "system/errors.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_bad_lines = 20;
constexpr std::uint64_t first_look = 20;

std::vector<Axis> read_axes(const Field& vary) {
  std::vector<Axis> axes;
  if (vary.given() && !vary.is_object())
    vary.expect(R"(keys and their values, such as {"links.loss": [0, 0.1]})");
  if (!vary.is_object()) return axes;
  std::set<std::string> varied;
  for (const auto& [key, ignored] : vary.json().items()) {
    const std::vector<std::string> keys = split(key, ",");
    for (const std::string& each : keys) {
      if (trimmed(each) == "seed")
        vary[key].refuse("the seed cannot vary; replication r runs with seed + r, so use `replications`");
      if (trimmed(each) == "model" || trimmed(each).starts_with("sweep"))
        vary[key].refuse("this key cannot vary");
      if (!varied.emplace(trimmed(each)).second)
        vary[key].refuse(fmt::format("{} is varied twice", printable(trimmed(each))));
    }
    const auto has_one_each = [&](const Json& value) {
      return value.is_array() && value.size() == keys.size();
    };
    if (keys.size() > 1 && (!vary[key].is_list() || !std::ranges::all_of(vary[key].json(), has_one_each))) {
      vary[key].expect(fmt::format(
          R"(lists of {} values, one for each key, as in "nodes,duration": [[10, "1s"], [20, "2s"]])",
          keys.size()));
      continue;
    }
    axes.push_back({key, {}});
    for (const Json& value : read_values(vary[key], is_one_of(key, {"nodes", "k", "max_steps", "topology.rows",
                                                                    "topology.columns", "topology.seed"}))) {
      axes.back().values.push_back(compact(value));
    }
    axes.back().choose_labels(axes.back().values);
  }
  return axes;
}

/// A metric goes before a varied key of the same name, such as `nodes`.
std::string read_against(const Field& field, const Plan& plan) {
  if (!field.given()) return "";
  std::vector<std::string_view> names = metric_names();
  std::string name = field.written();
  if (name.starts_with(measure_prefix) || std::ranges::count(names, lower_case(trimmed(name))) > 0)
    return read_metric(field, "");
  for (const auto& [axis, place] : plan.settings(0)) names.push_back(axis->key);
  if (std::ranges::count(names, name) > 0) return name;
  field.expect("a metric such as battery_life_s, or a key that the sweep varies" + suggestion(name, names));
  return "";
}

void check_order_of_against(const Plan& plan, const Document& document) {
  const auto setting = plan.setting_against(0);
  for (std::size_t place = 0; setting && place < setting->first->values.size(); ++place) {
    if (setting->first->size(place)) continue;
    throw BadInput(fmt::format("{}: the least value of {} is best, but {} is not a number or a quantity",
                               document.locate("sweep.against"), printable(plan.against),
                               printable(setting->first->labels[place])));
  }
}

/// Reads the `sweep` key.
Plan read_grid(const Document& document) {
  Reading reading(document, Reading::Resolve::no);
  const Field sweep = reading.root()["sweep"];
  reading.root().skip_rest();
  if (!sweep.given())
    sweep.expect(R"(what to vary, such as {"replications": 10, "vary": {"links.loss": [0, 0.1]}})");
  Plan plan;
  plan.targets = read_targets(sweep["target"], {1, most_runs});
  const std::uint64_t most = plan.targets ? plan.targets->max_replications : most_runs;
  plan.replications =
      sweep["replications"].whole({1, most}, plan.targets ? std::min(most, first_look) : 1).value_or(1);
  plan.axes = read_axes(sweep["vary"]);
  const bool counts_steps = reading.root()["model"].is("state-reading");
  const std::string usual = counts_steps ? "steps" : "gap_fraction";
  plan.metric = read_metric(sweep["metric"], plan.targets ? plan.targets->list.front().metric : usual);
  const auto has_values = [](const Axis& axis) { return !axis.values.empty(); };
  const Field against = sweep["against"];
  if (std::ranges::all_of(plan.axes, has_values)) plan.against = read_against(against, plan);

  double cells = 1;
  for (const Axis& axis : plan.axes) cells *= static_cast<double>(axis.values.size());
  if (const double runs = cells * static_cast<double>(plan.most_replications());
      cells > most_cells || runs > most_runs) {
    sweep.refuse(fmt::format("this is {} cells and {} runs; the limits are {} and {}", rounded(cells),
                             rounded(runs), grouped(most_cells), grouped(most_runs)));
  }
  reading.finish();
  plan.cells.resize(static_cast<std::size_t>(cells));
  return plan;
}

std::string identity(Json resolved) {
  for (const char* no_effect : {"name", "description", "seed"}) resolved.erase(no_effect);
  resolved["format_version"] = 1;  // Stored runs are found by this hash, so a new format must not move it.
  return digest(compact(resolved));
}

std::string inputs_of(const CheckedScenario& checked) {
  const bool has_platform = checked.is_timed() && checked.timed().platform;
  return checked.kept_digests.empty() && !has_platform ? "" : "-" + digest(checked.kept_digests);
}

/// Checks cells one by one, and gathers what is wrong with them without repeating itself.
class CellReader {
 public:
  CellReader(const Document& document, Plan& plan)
      : base_(document.without("sweep")),
        plan_(&plan),
        given_(plan.axes),
        unreported_{{"metric", plan.metric}},
        sweep_(document.json().at("sweep")) {
    if (!plan.against.empty() && !plan.setting_against(0)) unreported_["against"] = plan.against;
    for (std::size_t place = 0; plan.targets && place < plan.targets->list.size(); ++place)
      unreported_[key_of_target(place) + ".metric"] = plan.targets->list[place].metric;
  }

  void read(std::size_t cell, const std::function<void(const Scenario&)>& check) {
    const std::vector<std::size_t> places = plan_->places(cell);
    Document document = base_;
    for (std::size_t axis = 0; axis < places.size(); ++axis) {
      for (const Axis& part : given_[axis].keys())
        document = document.with(part.key, json_of(part.values[places[axis]]), "sweep.vary");
    }
    try {
      const CheckedScenario checked = read_scenario(document);
      check(checked.scenario);
      accept(cell, places, checked, note_parameters(document, checked));
    } catch (const BadInput& error) {
      for (const std::string& line : split(error.what(), "\n")) note(line, cell);
    }
  }

  [[nodiscard]] const Axis& given(std::size_t axis) const { return given_[axis]; }
  [[nodiscard]] bool has_said_enough() const { return problems_.size() >= most_bad_lines; }

  /// With the files that it names replaced by their saved copies.
  [[nodiscard]] Json with_saved_names(Json json) const {
    if (json.is_structured()) {
      for (Json& part : json) part = with_saved_names(std::move(part));
    }
    if (!json.is_string()) return json;
    const auto saved = renamed_.find(compact(json));
    return saved == renamed_.end() ? json : Json(saved->second);
  }

  std::vector<std::string> finish() {
    if (!problems_.empty()) throw BadInput(joined(problems_, "\n"));
    if (!plan_->targets && !names_metric(sweep_) && unreported_.erase("metric") > 0)
      plan_->metric =
          is_restless_ && all_have_safe_ ? "safe_since_s" : "stabilized_at_s";  // No cell has tokens.
    for (const auto& [name, is_taken] : parameters_) {
      if (!is_taken)
        throw BadInput(fmt::format("{}: none of the algorithms has this parameter",
                                   base_.locate("parameters." + printable(name))));
    }
    if (!unreported_.empty()) {
      const auto& [key, metric] = *unreported_.begin();
      throw BadInput(
          fmt::format("{}: no cell reports {}; some metrics need tokens, `safe`, a device, faults, a script's "
                      "own measure or another model",
                      base_.locate("sweep." + key), metric));
    }
    if (std::ranges::any_of(plan_->cells, [](const Cell& cell) { return cell.risks.wakes; })) count_waking();
    return {warnings_.begin(), warnings_.end()};
  }

 private:
  static bool names_metric(const Json& keys) { return !keys.value("metric", Json()).is_null(); }

  [[nodiscard]] std::string key_of_target(std::size_t place) const {
    return sweep_.at("target").is_array() ? fmt::format("target.{}", place) : "target";
  }

  /// Where nodes have to wake, the gaps are only a part of the blind time.
  void count_waking() {
    std::optional<Targets>& targets = plan_->targets;
    for (std::size_t place = 0; targets && place < targets->list.size(); ++place) {
      std::string& metric = targets->list[place].metric;
      if (!names_metric(sweep_.at(Json::json_pointer(pointer_to(key_of_target(place))))))
        metric = "blind_fraction";
      warn_of_waking(key_of_target(place) + ".metric", metric);
    }
    if (!names_metric(sweep_)) plan_->metric = targets ? targets->list.front().metric : "blind_fraction";
    if (!targets) warn_of_waking("metric", plan_->metric);
  }

  void warn_of_waking(std::string_view key, std::string_view metric) {
    if (!is_one_of(metric, {"gap_fraction", "gap_time_s"})) return;
    warnings_.insert(fmt::format(
        "sweep.{}: {} leaves out the time that holders take to wake; {} counts all of the blind time", key,
        metric, metric == "gap_fraction" ? "blind_fraction" : "blind_time_s"));
  }

  void note(const std::string& problem, std::size_t cell) {
    if (!said_.insert(problem).second) return;
    const bool speaks_for_itself =
        given_.empty() || problem.find("(from sweep.vary): found") != std::string::npos;
    problems_.push_back(
        speaks_for_itself ? problem : fmt::format("{} (first in the cell {})", problem, plan_->describe(cell)));
  }

  /// Gives what tells this cell from those that differ only in varied parameters that its algorithm lacks.
  std::string note_parameters(const Document& document, const CheckedScenario& checked) {
    std::string unused;
    const Json given = document.json().value("parameters", Json::object());
    for (const auto& [name, value] : given.items()) {
      const bool is_taken = value.is_null() || checked.algorithm().setting().parameters.contains(name);
      parameters_[name] |= is_taken;
      if (!is_taken && document.was_set("parameters")) unused += name + compact(value);
    }
    return unused.empty() ? "" : "-" + digest(unused);
  }

  void note_algorithm(const Declaration& declared) {
    is_restless_ |= declared.is_legitimate_if_safe();
    all_have_safe_ &= declared.has_safe;
    for (const std::string& name : declared.measures) {
      const std::string metric = std::string(measure_prefix) + name;
      if (std::ranges::count(plan_->measures, metric) == 0) plan_->measures.push_back(metric);
    }
  }

  void accept(std::size_t cell, const std::vector<std::size_t>& places, const CheckedScenario& checked,
              const std::string& unused) {
    note_algorithm(checked.algorithm().declared());
    plan_->stops_early |= checked.is_timed() && checked.timed().limit;
    Json fixed = *checked.resolved;
    drop_radio_defaults_of_format_2(fixed);  // Stored runs are found by a hash from before it had them.
    const std::string id = identity(fixed) + inputs_of(checked) + unused;
    for (std::size_t axis = 0; axis < places.size(); ++axis) {
      for (const Axis& part : given_[axis].keys()) {
        const Json::json_pointer pointer(pointer_to(part.key));
        if (!checked.resolved->contains(pointer)) continue;
        if (const Json& value = checked.resolved->at(pointer);
            value.is_primitive() && given_[axis].parts.empty())
          plan_->axes[axis].values[places[axis]] = compact(value);
        fixed[pointer] = "varied";
      }
    }
    plan_->cells[cell] = {id, compact(*checked.resolved),
                          checked.is_timed() ? checked.timed().duration : Time{},
                          checked.is_timed() ? risks_of(checked.timed()) : Risks{}, inputs_of(checked)};
    if (const auto [twin, first] = cells_.emplace(plan_->cells[cell].id, cell); !first) {
      note(fmt::format("{}: two cells have the same settings as {}", base_.locate("sweep.vary"),
                       plan_->describe(twin->second)),
           cell);
    }
    std::erase_if(unreported_, [&](const auto& entry) { return reports(checked.scenario, entry.second); });
    plan_->attachments.insert(checked.attachments.begin(), checked.attachments.end());
    for (const auto& [path, saved] : checked.renamed) renamed_.emplace(compact(path), saved);

    if (warnings_.size() < most_bad_lines) warnings_.insert(checked.warnings.begin(), checked.warnings.end());
    if (plan_->cells[cell].risks.one_stretch && plan_->most_replications() > 1) {
      warnings_.insert(
          R"(sweep: all replications would see the same stretch of the log; give the trace "offset": "random")");
    }
    if (cell > 0) return;
    plan_->name = checked.instance().name;
    plan_->seed = checked.instance().seed;
    plan_->base = identity(fixed);
    if (plan_->seed + plan_->most_replications() - 1 > largest_seed)
      note(base_.locate("seed") + ": leaves no room for the replications", cell);
  }

  Document base_;
  Plan* plan_;
  std::vector<Axis> given_;
  std::map<std::string, std::string> unreported_;  ///< Metrics that are asked for, and no cell has yet.
  Json sweep_;
  std::map<std::string, std::size_t> cells_;
  /// Saved names, by their paths as JSON writes them. An axis has lost any byte that is not UTF-8.
  std::map<std::string, std::string> renamed_;
  std::map<std::string, bool> parameters_;  ///< Whether some cell's algorithm has each.
  bool is_restless_ = false;  ///< Some algorithm may be permanently safe and yet never count as stabilized.
  bool all_have_safe_ = true;
  std::set<std::string> said_;
  std::vector<std::string> problems_;
  std::set<std::string> warnings_;
};

}  // namespace

std::vector<std::size_t> Plan::places(std::size_t cell) const {
  std::vector<std::size_t> places(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0; cell /= axes[axis].values.size())
    places[axis] = cell % axes[axis].values.size();
  return places;
}

std::vector<std::pair<const Axis*, std::size_t>> Plan::settings(std::size_t cell) const {
  std::vector<std::pair<const Axis*, std::size_t>> settings;
  const std::vector<std::size_t> own = places(cell);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    for (const Axis& part : axes[axis].keys()) settings.emplace_back(&part, own[axis]);
  }
  return settings;
}

std::string Plan::describe(std::size_t cell) const {
  std::vector<std::string> settings;
  for (const auto& [axis, place] : this->settings(cell))
    settings.push_back(fmt::format("{}={}", printable(axis->key), printable(axis->labels[place])));
  return settings.empty() ? "the scenario" : joined(settings, ", ");
}

std::optional<std::pair<const Axis*, std::size_t>> Plan::setting_against(std::size_t cell) const {
  if (std::ranges::count(metric_names(), against) > 0) return std::nullopt;
  for (const auto& setting : settings(cell)) {
    if (setting.first->key == against) return setting;
  }
  return std::nullopt;
}

bool Plan::is_consistent() const {
  std::size_t count = 1;
  for (const Axis& axis : axes) count *= axis.values.size();
  const auto is_known = [](const Target& target) {
    return target.metric.starts_with(measure_prefix) || std::ranges::count(metric_names(), target.metric) > 0;
  };
  const bool known = !targets || (!targets->list.empty() && std::ranges::all_of(targets->list, is_known));
  return known && replications > 0 && runs() > 0 && cells.size() == count;
}

Scenario Plan::scenario_of(std::uint64_t run, const Path& folder) const {
  // A random network follows the run's seed.
  return read_resolved(Document(cells[cell_of(run)].scenario, "a cell of the sweep", folder, files)
                           .with("seed", seed_of(run), "the sweep"));
}

bool Plan::has_cells_of(const Plan& other) const {
  std::set<std::string_view> ids;
  for (const Cell& cell : cells) ids.insert(cell.id);
  return std::ranges::all_of(other.cells, [&](const Cell& cell) { return ids.contains(cell.id); });
}

bool Plan::continues(const Plan& other) const {
  return seed == other.seed && (base == other.base || has_cells_of(other));
}

Plan read_plan(const Document& document, const std::function<void(const Scenario&)>& check) {
  Plan plan = read_grid(document);
  CellReader reader(document, plan);
  for (std::size_t cell = 0; cell < plan.cells.size() && !reader.has_said_enough(); ++cell) {
    throw_if_interrupted();
    reader.read(cell, check);
  }
  plan.warnings = reader.finish();
  Json saved{{"format_version", format_version}};
  saved.update(document.without("format_version").json());
  plan.document = pretty(reader.with_saved_names(saved));
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    Axis& axis = plan.axes[i];

    for (std::string& value : axis.values) value = compact(reader.with_saved_names(json_of(value)));
    axis.choose_labels(reader.given(i).values);
  }
  check_order_of_against(plan, document);
  return plan;
}

}  // namespace gapsim
