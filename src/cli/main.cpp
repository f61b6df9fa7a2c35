#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "scenario/read_scenario.hpp"
#include "system/errors.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const bool positional = !option.name.starts_with('-');
  std::visit(
      [&]<class Target>(Target* target) {
        if constexpr (std::is_same_v<Target, bool>) {
          app.add_flag(option.name, *target, option.help);
        } else if constexpr (std::is_same_v<Target, std::vector<std::string>>) {
          // One value at a time, or CLI11 would split `[1,2]` and swallow the words that follow a flag.
          CLI::Option* added =
              app.add_option(option.name, option.help)->each([target](const std::string& value) {
                target->push_back(value);
              });
          added->type_name(option.value_name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
          if (positional) added->expected(1, -1)->allow_extra_args()->required();
        } else {
          CLI::Option* added = app.add_option_function<std::string>(
              option.name, [target](const std::string& value) { *target = value; }, option.help);
          added->type_name(option.value_name)->required(std::is_same_v<Target, std::string>);
          if (option.has_optional_value()) added->type_size(0, 1)->option_text(option.value_name);
        }
      },
      option.target);
}

std::string examples(const std::vector<std::string>& lines) {
  return fmt::format("Examples:\n  {}", fmt::join(lines, "\n  "));
}

/// What may have gone wrong where the words of a command did not parse.
std::string advice(const Command& command, const CLI::App& parsed) {
  std::vector<std::string_view> flags;
  for (const Option& option : command.options) {
    if (option.name.starts_with("--")) flags.emplace_back(option.name);
  }
  for (const std::string& word : parsed.remaining()) {
    if (word.starts_with("--")) return suggestion(word.substr(0, word.find('=')), flags);
  }
  for (const Option& option : command.options) {
    const std::vector<std::string>& values = parsed.get_option(option.name)->results();
    if (option.has_optional_value() && !values.empty() && !values.front().empty())
      return fmt::format(" (\"{}\" was taken as the value of {})", values.front(), option.name);
  }
  return "";
}

Status dispatch(int argc, char** argv) {
  const std::vector<Command> commands{
      run_command(),     sweep_command(),    merge_command(),      plot_command(), report_command(),
      trace_command(),   check_command(),    firmware_command(),   node_command(), judge_command(),
      inspect_command(), validate_command(), algorithms_command(), init_command()};
  CLI::App app(
      "Simulates self-stabilizing algorithms on real message passing, and finds when they are unsafe or no "
      "node holds the token.",
      "gapsim");
  app.set_version_flag("--version", fmt::format("gapsim {}", version()));
  app.require_subcommand(0, 1);
  app.footer(examples({"gapsim init camera-ring > ring.json", "gapsim run ring.json --set links.loss=10%",
                       "gapsim run --help"}));
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    CLI::App* sub = app.add_subcommand(command.name, command.summary)->footer(examples(command.examples));
    for (const Option& option : command.options) add_option(*sub, option);
    names.push_back(command.name);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& asked) {
    std::ostringstream text;
    app.exit(asked, text);
    print(text.str());
    return Status::done;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    if (chosen.empty()) throw BadInput(fmt::format("{}; expected a command: {}", error.what(), one_of(names)));
    const Command& command = *std::ranges::find(commands, chosen.front()->get_name(), &Command::name);
    throw BadInput(fmt::format("{}{}; see `gapsim {} --help`", error.what(), advice(command, *chosen.front()),
                               command.name));
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run();
  }
  tell(app.help());
  return Status::bad_input;
}

Status fail(Status status, std::string_view message) {
  complain(message);
  return status;
}

Status run_to_status(int argc, char** argv) {
  try {
    const Heartbeat heartbeat;
    return dispatch(argc, argv);
  } catch (const BadInput& error) {
    return fail(Status::bad_input, error.what());
  } catch (const Interrupted& error) {
    return fail(Status::interrupted, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(Status::could_not_finish,
                fmt::format("{}: {}", error.path1().string(), error.code().message()));
  } catch (const std::bad_alloc&) {
    return fail(Status::could_not_finish, "out of memory");
  } catch (const std::exception& error) {
    return fail(Status::could_not_finish, error.what());
  }
}

}  // namespace
}  // namespace gapsim::cli

int main(int argc, char** argv) {
  gapsim::catch_interrupts();
  return static_cast<int>(gapsim::cli::run_to_status(argc, argv));
}
