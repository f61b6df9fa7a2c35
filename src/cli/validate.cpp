#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "text/wording.hpp"
#include "words/narrative.hpp"

namespace gapsim::cli {
namespace {

struct ValidateArguments {
  ScenarioArguments scenario;
  bool json = false;
};

void check_some_engine(const Scenario& scenario) {
  check_engine(scenario, {.engine = fastest_engine(scenario)});
}

Status validate_sweep(const Document& document, bool json) {
  const Plan plan = load_plan(document, check_some_engine);
  refuse_unanswerable(plan, document, document.folder());
  print(json ? plan.document
             : fmt::format("valid: a sweep of {} and {}{}\n", counted(plan.cells.size(), "cell"),
                           plan.targets ? "at most " : "", counted(plan.runs(), "run")));
  return Status::done;
}

Status validate(const ValidateArguments& arguments) {
  const Document document = arguments.scenario.open();
  if (has_sweep(document)) return validate_sweep(document, arguments.json);
  const CheckedScenario checked = read_scenario(document);
  check_some_engine(checked.scenario);
  warn_all(checked.warnings);
  const std::string setting =
      !checked.is_timed()
          ? "in the state-reading model"
          : fmt::format("for {}, {}", format_duration(checked.timed().duration), describe_links(checked));
  print(arguments.json ? pretty(*checked.resolved)
                       : fmt::format("valid: {} {}\n", describe_instance(checked.algorithm()), setting));
  return Status::done;
}

}  // namespace

Command validate_command() {
  const auto a = std::make_shared<ValidateArguments>();
  return {"validate",
          "Check a scenario without running it",
          {"gapsim validate ring.json", "gapsim validate ring.json --set nodes=50 --json"},
          {a->scenario.scenario_option(),
           a->scenario.set_option(),
           {"--json", "", &a->json, "Print the scenario with its defaults filled in"}},
          [a] { return validate(*a); }};
}

}  // namespace gapsim::cli
