// What the files of the API share. Within this namespace, gapsim's own types need their full names.
#pragma once

#include "gapsim/gapsim.hpp"
#include "scenario/read_scenario.hpp"
#include "system/limits.hpp"

namespace gapsim::api {

struct Scenario::Data {
  Data(Document written, AlgorithmMaker maker);

  Document document;
  AlgorithmMaker own;
  CheckedScenario checked;
};

struct Inside {
  /// With an algorithm that no other thread is using.
  static CheckedScenario private_copy(const Scenario& scenario);

  static bool has_own_algorithm(const Scenario& scenario) { return scenario.data_->own != nullptr; }

  /// The paths of its files, by their saved names.
  static std::map<std::string, std::string> paths_for_commands(const Scenario& scenario);

  /// The scenario's algorithm in another scenario.
  static Scenario transplant(const Scenario& scenario, std::string_view json);
};

AlgorithmMaker maker_of(Algorithm algorithm);

std::shared_ptr<const Network> network_of(const Setting& setting, std::span<const gapsim::Variable> variables);
View view_of(const gapsim::Algorithm& algorithm, const std::shared_ptr<const Network>& network,
             const gapsim::View& view);

/// Turns gapsim's own errors into the API's.
template <class Work>
auto translated(const Work& work) {
  try {
    return work();
  } catch (const gapsim::BadInput& error) {
    throw BadInput(error.what());
  } catch (const gapsim::Inconclusive& error) {
    throw Inconclusive(error.what());
  }
}

}  // namespace gapsim::api
