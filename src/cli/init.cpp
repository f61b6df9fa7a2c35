#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "scenario/document.hpp"
#include "system/embedded.hpp"
#include "system/errors.hpp"
#include "text/strings.hpp"

namespace gapsim::cli {
namespace {

struct InitArguments {
  std::optional<std::string> example;
  bool list = false;
};

/// Scenarios go by their stem, other files by their whole name.
std::string_view name_of(const EmbeddedFile& file) {
  return file.name.ends_with(".json") ? file.name.substr(0, file.name.size() - 5) : file.name;
}

std::string listing() {
  std::string text;
  for (const EmbeddedFile& file : embedded_examples()) {
    if (file.name.ends_with(".lua"))
      text += fmt::format("{:<26}{}\n", file.name, file.text.substr(3, file.text.find('\n') - 4));
    if (!file.name.ends_with(".json")) continue;
    const Document document(file.text, std::string(file.name), {});
    text += fmt::format("{:<26}{}\n", name_of(file),
                        document.json().value("name", document.json().value("title", "")));
  }
  return text;
}

EmbeddedFile find_example(const std::string& wanted) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& file : embedded_examples()) {
    if (lower_case(wanted) == name_of(file) || wanted == file.name) return file;
    names.push_back(name_of(file));
  }
  throw BadInput(fmt::format("there is no example \"{}\"{}; `gapsim init --list` names them", wanted,
                             suggestion(wanted, names)));
}

/// A scenario names a file by a whole value, and a platform by an attribute.
bool needs(const EmbeddedFile& example, const EmbeddedFile& file) {
  if (!example.name.ends_with(".json"))
    return example.text.find(fmt::format("\"{}\"", file.name)) != std::string_view::npos;
  const Json values = Document(example.text, std::string(example.name), {}).json().flatten();
  return std::find(values.begin(), values.end(), Json(file.name)) != values.end();
}

Status init(const InitArguments& arguments) {
  if (arguments.list) {
    print(listing());
    return Status::done;
  }
  const EmbeddedFile example = find_example(arguments.example.value_or("camera-ring"));
  print(example.text);
  for (const EmbeddedFile& file : embedded_examples()) {
    if (needs(example, file)) tell(fmt::format("It needs a file beside it: gapsim init {0} > {0}", file.name));
  }
  if (!arguments.example)
    tell("That was camera-ring. `gapsim init EXAMPLE > FILE` saves any of these:\n" + listing());
  return Status::done;
}

}  // namespace

Command init_command() {
  const auto a = std::make_shared<InitArguments>();
  return {"init",
          "Print an example to start from",
          {"gapsim init > ring.json", "gapsim init --list", "gapsim init stale-acknowledgement > stale.json",
           "gapsim init algorithm.lua > mine.lua"},
          {{"EXAMPLE", "", &a->example, "Which one (default: camera-ring)"},
           {"--list", "", &a->list, "Name the examples"}},
          [a] { return init(*a); }};
}

}  // namespace gapsim::cli
