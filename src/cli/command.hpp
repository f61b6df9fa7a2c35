// A subcommand as data. Only main.cpp hands these to CLI11, whose header is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gapsim::cli {

enum class Status : int {
  done = 0,
  property_failed = 1,
  bad_input = 2,
  could_not_finish = 3,
  interrupted = 130
};

struct Option {
  std::string name;        ///< `--flag`, or `WORD` for a positional.
  std::string value_name;  ///< In brackets if it may be left out. The value is then empty.
  /// A plain string is required. A list repeats: as a positional it needs one value at least.
  std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*> target;
  std::string help;

  [[nodiscard]] bool has_optional_value() const { return value_name.starts_with('['); }
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::function<Status()> run;  ///< It keeps the options' targets alive.
};

Command run_command();
Command sweep_command();
Command merge_command();
Command plot_command();
Command report_command();
Command trace_command();
Command check_command();
Command firmware_command();
Command node_command();
Command judge_command();
Command inspect_command();
Command validate_command();
Command algorithms_command();
Command init_command();

}  // namespace gapsim::cli
