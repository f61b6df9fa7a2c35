#include <nlohmann/json.hpp>

#include "api/inside.hpp"
#include "results/summary_json.hpp"
#include "results/warnings.hpp"
#include "system/lists.hpp"

namespace gapsim::api {
namespace {

class Relay final : public gapsim::Observer {
 public:
  Relay(const gapsim::Algorithm& algorithm, const api::Observer& observer)
      : algorithm_(&algorithm),
        observer_(&observer),
        network_(network_of(algorithm.setting(), algorithm.declared().variables)) {}

  void on_cache_update(const CacheUpdate& update, const gapsim::View& view) override {
    tell(update.time, view, update.tokens);
  }
  void on_move(const Move& move, const gapsim::View& view) override {
    tell(move.time, view, move.tokens, move.rule);
  }
  void on_new_charge(const NewCharge& change, const gapsim::View& view) override {
    tell(change.time, view, change.tokens);
  }
  void on_fault_effect(const FaultEffect& effect, const gapsim::View& view) override {
    tell(effect.time, view, effect.tokens);
  }

  void on_unsafe(const gapsim::Gap& interval) override { on_gap(interval); }

  void on_gap(const gapsim::Gap& gap) override { tell_of(gap, observer_->on_gap); }
  void on_waking(const gapsim::Gap& interval) override { tell_of(interval, observer_->on_waking); }

 private:
  void tell_of(const gapsim::Gap& gap, const std::function<void(const api::Gap&)>& listener) const {
    if (!listener) return;
    const auto name = [&](ZoneId zone) { return (*algorithm_->zones())[zone].name; };
    listener({gap.from, gap.to, gap.last_holder, gap.next_holder, std::string(name_of(gap.cause)),
              mapped(gap.zones, name)});
  }

  void tell(Time time, const gapsim::View& view, TokenSet held, std::optional<unsigned> rule = {}) {
    if (!observer_->on_change) return;
    Change told{time, view_of(*algorithm_, network_, view), {}, rule};
    const std::vector<std::string>& tokens = algorithm_->declared().tokens;
    for (unsigned token = 0; token < tokens.size(); ++token) {
      if ((held & token_if(true, token)) != 0) told.tokens.push_back(tokens[token]);
    }
    observer_->on_change(told);
  }

  const gapsim::Algorithm* algorithm_;
  const api::Observer* observer_;
  std::shared_ptr<const Network> network_;
};

Summary summary_of(const CheckedScenario& checked, const gapsim::Summary& summary) {
  Json json = summary_json(checked.timed(), summary, "native");
  json["warnings"] = warnings_of(checked, summary);
  std::map<std::string, double> measures;
  for (const auto& [name, value] : json["measures"].items()) {
    if (!value.is_null()) measures[name] = value;
  }
  std::vector<api::Zone> zones;
  for (const auto& [gap, blind, longest_blind] : summary.zones)
    zones.push_back(
        {(*checked.algorithm().zones())[static_cast<ZoneId>(zones.size())].name, gap, blind, longest_blind});
  return {.verdict = static_cast<Verdict>(summary.verdict()),
          .stabilized_at = summary.stabilized_at,
          .gap_count = summary.gap_count,
          .gap_time = summary.overall[Violation::gap],
          .longest_gap = summary.longest_gap.value_or(gapsim::Gap()).duration(),
          .holder_time = summary.holder_time,
          .moves = summary.moves,
          .messages_sent = summary.traffic.sent,
          .messages_lost = summary.traffic.lost,
          .fingerprint = format_fingerprint(summary.fingerprint),
          .json = pretty(json),
          .unsafe_time = summary.overall[Violation::unsafe],
          .blind_time = summary.blind,
          .correct = summary.ending.correct,
          .measures = measures,
          .zones = zones};
}

}  // namespace

Summary run(const Scenario& scenario, const Observer& observer) {
  return translated([&] {
    CheckedScenario checked = Inside::private_copy(scenario);
    if (!checked.is_timed())
      throw BadInput("model: the library runs timed scenarios; check() covers the state-reading model");
    const TimedScenario& own = checked.timed();
    if (own.platform)
      throw BadInput("platform: the library runs the native engine, and only SimGrid models a platform");

    checked.scenario = as_it_ends(own, {}, simulate_natively);
    Relay relay(*own.algorithm, observer);
    std::vector<gapsim::Observer*> observers;
    if (observer.on_change || observer.on_gap || observer.on_waking) observers.push_back(&relay);
    return summary_of(checked, simulate_natively(own, {.observers = observers}));
  });
}

}  // namespace gapsim::api
