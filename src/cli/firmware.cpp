#include "field/firmware.hpp"

#include <fmt/format.h>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "states/states.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

struct FirmwareArguments {
  ScenarioArguments scenario;
  std::string out;
  bool force = false;
};

Status export_firmware(const FirmwareArguments& arguments) {
  if (arguments.out.empty()) throw BadInput("--out: expected the name of a folder");
  const Document document = arguments.scenario.open();
  const CheckedScenario checked = read_scenario(document);
  const Firmware firmware = make_firmware(checked.scenario);
  write_firmware(firmware, arguments.out, arguments.force);
  warn_all(checked.warnings);
  warn_all(firmware.warnings);
  if (has_sweep(document))
    tell("`firmware` ignores the scenario's sweep. Give the setting that it chose with --set.");
  print(fmt::format("Wrote the firmware of {}, and test vectors of {}.\n",
                    describe_instance(checked.algorithm()), counted(firmware.vector_steps, "step")));
  print(fmt::format("To build and test it: make -C {} check\n", printable(shell_path(arguments.out))));
  return Status::done;
}

}  // namespace

Command firmware_command() {
  const auto a = std::make_shared<FirmwareArguments>();
  return {"firmware",
          "Write a scenario's nodes as sources for a microcontroller",
          {"gapsim firmware site.json --out firmware",
           "gapsim firmware site.json --set hold=1h --out firmware --force"},
          {a->scenario.scenario_option(),
           a->scenario.set_option(),
           {"--out", "DIR", &a->out, "The folder to write"},
           {"--force", "", &a->force, "Replace files there that differ"}},
          [a] { return export_firmware(*a); }};
}

}  // namespace gapsim::cli
