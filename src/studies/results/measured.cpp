#include "results/measured.hpp"

#include <nlohmann/json.hpp>

namespace gapsim {
namespace {

/// It has no rules, and nothing runs it.
class LoggedSight final : public Algorithm {
 public:
  using Algorithm::Algorithm;

  [[nodiscard]] Evaluation evaluate(const View& view) const override {
    return {0, token_if(view.self != 0, 0)};
  }
  [[nodiscard]] State apply(Rule /*rule*/, const View& view) const override { return view.self; }
};

}  // namespace

bool is_measured(const Json& summary) { return summary.value("repeatable", Json()) == false; }

bool is_judged(const Json& summary) { return summary.value("engine", Json()) == judged_engine; }

TimedScenario as_judged(TimedScenario scenario, Time duration) {
  Setting setting = scenario.algorithm->setting();
  setting.zones = setting.zones_or_whole();
  const Declaration declaration{.name = scenario.algorithm->declared().name,
                                .variables = {{std::string(judged_token)}},
                                .tokens = {std::string(judged_token)},
                                .holders = {1, setting.real_nodes()},
                                .reads = scenario.algorithm->declared().reads,
                                .primer = "A node is drawn as a holder while its log says that it sees."};
  scenario.algorithm = std::make_shared<LoggedSight>(std::move(setting), declaration);
  scenario.duration = duration;
  scenario.limit.reset();
  scenario.device.reset();
  scenario.faults.clear();
  return scenario;
}

}  // namespace gapsim
