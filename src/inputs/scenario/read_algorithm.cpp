#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "algorithms/catalogue.hpp"
#include "scenario/sections.hpp"
#include "states/states.hpp"
#include "system/errors.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace gapsim {
namespace {

constexpr NodeId largest_network_tried = 1000;

void warn_of_k(const Field& field, const BuiltIn& built_in, const Setting& setting) {
  if (!built_in.k_margin) {
    field.warn(fmt::format("{} has no k, so it has no effect", built_in.name));
  } else if (const std::uint64_t least = setting.topology.size() + static_cast<NodeId>(*built_in.k_margin);
             setting.k < least) {
    field.warn(fmt::format("the theory covers {} on {} {} for k >= {}; with k = {} it may never stabilize",
                           built_in.name, setting.topology.size(),
                           setting.site && !built_in.reads_neighbours ? "stops" : "nodes", least, setting.k));
  }
}

/// Empty if it is bad.
AlgorithmMaker read_maker(const Field& field, const Field& k_field) {
  if (field.is_text() && lower_case(field.written()).ends_with(".lua")) {
    const std::optional<Input> script = field.read_file();
    if (!script) return {};
    field.resolve_file(*script);
    return [input = Input{script->path, as_utf8(script->text, script->path.string())},
            field](const SettingFor& setting_for) {
      auto algorithm = load_lua_algorithm(input.text, input.path.string(), setting_for, field.loaded_scripts());
      if (algorithm->n() <= largest_network_tried &&
          !is_legitimate(*algorithm, legitimate_configuration(*algorithm)))
        field.warn(
            "the script's `start` (by default all 0) is not legitimate, so neither is a run or check that "
            "begins there");
      return algorithm;
    };
  }

  std::vector<std::string_view> names = built_in_names();
  names.emplace_back("a .lua file");
  const auto which = field.choice(names, std::nullopt);
  if (which == built_ins().size()) field.expect("the path of one");
  if (!which || which == built_ins().size()) return {};
  return [&built_in = built_ins()[*which], k_field](const SettingFor& setting_for) {
    const Setting setting = setting_for(built_in.reads_neighbours, built_in.defaults());
    if (k_field.given() && !k_field.is_text()) warn_of_k(k_field, built_in, setting);
    return built_in.make(setting);
  };
}

/// A node's name stands for its number, or on a tour for that of its first stop.
std::optional<double> read_parameter(const Field& field, double usual, const Site* site) {
  if (!field.is_text() || site == nullptr || site->names.empty()) return field.number({-1e15, 1e15}, usual);
  const std::optional<NodeId> node = read_node(field, site, site->graph.size());
  return node && !site->tour.empty() ? site->stops[*node].front() : node;
}

Parameters read_parameters(const Field& field, Parameters parameters, const Site* site) {
  if (field.is_object() && field.document().shares_parameters()) {
    field.skip_rest();
  } else if (parameters.empty() && field.given() && field.json() != Json::object()) {
    field.refuse("this algorithm has no parameters");
  }
  for (auto& [name, value] : parameters) value = read_parameter(field[name], value, site).value_or(value);
  return parameters;
}

/// A ring algorithm runs along a tour, and any other on the graph itself.
Setting place(bool reads_neighbours, const GivenNetwork& network, const Field& topology) {
  const std::shared_ptr<Site> site =
      !network.site && reads_neighbours ? std::make_shared<Site>(ring_site(*network.nodes)) : network.site;
  if (!site) return {*network.nodes};
  const Field tour = topology.spelt_out()["tour"];
  if (reads_neighbours && tour.given())
    tour.warn("this algorithm runs on the graph itself, so a tour has no effect");
  if (!reads_neighbours) site->set_tour(read_tour(tour, *site));
  return {.topology = reads_neighbours ? site->graph : Topology(static_cast<NodeId>(site->tour.size())),
          .site = site};
}

}  // namespace

std::shared_ptr<const Algorithm> read_algorithm(const Field& root, const AlgorithmMaker& own) {
  const Field field = root["algorithm"];
  if (own) std::ignore = field.text();
  const AlgorithmMaker make = own ? own : read_maker(field, root["k"]);
  const GivenNetwork network = read_topology(root);

  const Field k_field = root["k"];
  const bool automatic = !k_field.given() || k_field.is("auto");
  if (automatic) k_field.resolve_text("auto");
  const auto k = automatic ? 0 : k_field.whole({2, largest_k});
  const Field parameters = root["parameters"];
  const Field zones = root["zones"];
  if (!make || !network.nodes || !k) return nullptr;

  try {
    return make([&](bool reads_neighbours, const Parameters& defaults) {
      Setting setting = place(reads_neighbours, network, root["topology"]);
      setting.k = automatic ? setting.topology.size() + 1 : *k;
      setting.parameters = read_parameters(parameters, defaults, setting.site.get());
      if (zones.given())
        setting.zones = read_zones(zones, setting.site ? *setting.site : ring_site(*network.nodes));
      return setting;
    });
  } catch (const BadInput& error) {
    field.refuse(error.what());
    return nullptr;
  }
}

}  // namespace gapsim
