#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "figures/figures.hpp"
#include "tables/formats.hpp"
#include "text/encoding.hpp"
#include "words/input_words.hpp"

namespace gapsim::cli {
namespace {

struct InspectArguments {
  std::string file;
  std::vector<std::string> sets;
  std::optional<std::string> out;
  std::optional<std::string> kind;
  bool json = false;
};

/// A refusal also says what else the file could be.
Replay read_as_log(const Document& keys, const Input& input, std::string_view text) try {
  return read_log(keys, input);
} catch (const BadInput& error) {
  if (syntax_of(text) == Syntax::json && other_tool_of(text).empty())
    throw BadInput(fmt::format("{}\nIf it is a scenario, use `gapsim validate`.", error.what()));
  if (!could_be_network(text)) throw;
  throw BadInput(
      fmt::format("{}\nIt was read as a link log. If it is a network, add --as network.", error.what()));
}

/// The keys that are set tell it, but for `columns.loss`, which both kinds have.
std::string kind_of(const Document& keys, std::string_view text) {
  const auto is_set = [&](std::string_view role) {
    return role != "loss" && keys.was_set(fmt::format("columns.{}", role));
  };
  if (keys.was_set("range") || keys.was_set("tour") || std::ranges::any_of(network_roles, is_set))
    return "network";
  const auto is_of_weather = [&](std::string_view role) {
    return role != "time" && (is_set(role) || keys.was_set(fmt::format("units.{}", role)));
  };
  if (std::ranges::any_of(weather_roles, is_of_weather) || is_weather(text)) return "weather";
  const Json others = keys.json().flatten();
  const bool has_key_of_log = !keys.json().empty() && others.size() > others.count("/columns/loss");
  return !has_key_of_log && is_network(text) ? "network" : "log";
}

Status inspect_weather(const InspectArguments& arguments, const Document& keys, const Input& input) {
  if (arguments.out) throw BadInput("--out draws a link log or a network, and this is weather");
  const Weather weather = read_weather(keys, input);
  for (const std::string& warning : weather.warnings) warn(fmt::format("{}: {}", arguments.file, warning));
  print(arguments.json ? pretty(weather_json(weather)) : weather_text(weather, arguments.file));
  return Status::done;
}

Status inspect(const InspectArguments& arguments) {
  if (arguments.out) check_figure_name(*arguments.out);
  Document keys("{}", arguments.file, "");
  for (const std::string& assignment : arguments.sets) keys = keys.with(assignment);
  const Input input = read_file(arguments.file == "-" ? "/dev/stdin" : arguments.file);
  const std::string text = as_utf8(input.text, arguments.file);
  const std::string kind = lower_case(arguments.kind ? *arguments.kind : kind_of(keys, text));
  constexpr std::array<std::string_view, 3> kinds{"log", "network", "weather"};
  const std::string_view chosen = kinds.at(choice_argument("--as", kind, kinds));
  if (chosen == "weather") return inspect_weather(arguments, keys, input);
  if (chosen == "network") {
    const ReadNetwork network = read_network(keys, input);
    print(arguments.json ? pretty(network_json(network)) : network_text(network, arguments.file));
    if (arguments.out) draw(network_figure(network.site), *arguments.out);
    return Status::done;
  }
  const bool is_guess = !arguments.kind && arguments.sets.empty();
  const Replay replay = is_guess ? read_as_log(keys, input, text) : read_log(keys, input);
  for (const std::string& warning : replay.log.warnings) warn(fmt::format("{}: {}", arguments.file, warning));
  print(arguments.json ? pretty(log_json(replay)) : log_text(replay, arguments.file));
  if (arguments.out) draw(log_figure(replay, Path(arguments.file).filename().string()), *arguments.out);
  return Status::done;
}

}  // namespace

Command inspect_command() {
  const auto a = std::make_shared<InspectArguments>();
  return {
      "inspect",
      "Say what gapsim reads in a link log, a network or a weather file, and what it assumes",
      {"gapsim inspect site-ping.txt --out site.svg",
       "gapsim inspect mesh.k7.gz --set where.src=0 --set where.dst=1",
       "gapsim inspect cameras.csv --set range=30 --out cameras.svg", "gapsim inspect site-weather.csv"},
      {{"FILE", "", &a->file, "The output of ping, a table, a graph or the points of a map; it may be gzipped"},
       {"--set", "KEY=VALUE", &a->sets,
        "A key of a scenario's trace, topology or harvest, such as where.host=cam-2 or range=30; may repeat"},
       {"--as", "KIND", &a->kind, "log, network or weather, where the file does not show which"},
       {"--json", "", &a->json, "Print the figures as JSON, and nothing else"},
       {"--out", "FILE", &a->out, "Draw the network, or loss and delay over time, as an .svg, .png or .pdf"}},
      [a] { return inspect(*a); }};
}

}  // namespace gapsim::cli
