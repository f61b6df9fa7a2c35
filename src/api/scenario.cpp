#include <nlohmann/json.hpp>

#include "api/inside.hpp"

namespace gapsim::api {
namespace {

/// Paths start from where the program is now, wherever it goes later.
Document document_of(std::string_view json) { return {json, "scenario", std::filesystem::current_path()}; }

Document document_of(std::string_view algorithm, std::uint32_t nodes, Time duration) {
  return document_of(compact(
      {{"algorithm", algorithm}, {"nodes", nodes}, {"duration", std::to_string(duration.count()) + "ns"}}));
}

/// A platform is left out: its saved text names other files than the user's, and the library runs none.
Attachments files_of(const CheckedScenario& checked) {
  Attachments texts;
  if (checked.is_timed() && checked.timed().platform) return texts;
  for (const auto& [path, saved] : checked.renamed) texts[path] = checked.attachments.at(saved);
  return texts;
}

}  // namespace

Scenario::Data::Data(Document written, AlgorithmMaker maker)
    : document(std::move(written)),
      own(std::move(maker)),
      checked(translated([&] { return read_scenario(document, own); })) {
  document = document.with_files(files_of(checked));
}

Scenario::Scenario(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Scenario::Scenario(std::string_view algorithm, std::uint32_t nodes, Time duration)
    : data_(std::make_shared<Data>(document_of(algorithm, nodes, duration), AlgorithmMaker())) {}

Scenario::Scenario(Algorithm algorithm, std::uint32_t nodes, Time duration) {
  const Document document = document_of(algorithm.name, nodes, duration);
  data_ = std::make_shared<Data>(document, maker_of(std::move(algorithm)));
}

Scenario Scenario::load(const std::filesystem::path& file) {
  if (file.empty()) throw BadInput("the scenario's path is empty");
  return Scenario(
      std::make_shared<Data>(translated([&] { return Document::open(absolute(file)); }), AlgorithmMaker()));
}

Scenario Scenario::parse(std::string_view json) {
  return Scenario(std::make_shared<Data>(translated([&] { return document_of(json); }), AlgorithmMaker()));
}

Scenario Scenario::with(std::string_view key, std::string_view value) const {
  const Document document =
      translated([&] { return data_->document.with(std::string(key), json_or_text(value), "with()"); });
  return Scenario(std::make_shared<Data>(document, key == "algorithm" ? AlgorithmMaker() : data_->own));
}

Scenario Scenario::with(Algorithm algorithm) const {
  const Document document = data_->document.with("algorithm", algorithm.name, "with()");
  return Scenario(std::make_shared<Data>(document, maker_of(std::move(algorithm))));
}

std::string Scenario::json() const { return pretty(*data_->checked.resolved); }

CheckedScenario Inside::private_copy(const Scenario& scenario) {
  CheckedScenario checked = scenario.data_->checked;
  if (!checked.algorithm().remembers()) return checked;
  const std::shared_ptr<const gapsim::Algorithm> copy = checked.algorithm().copy();
  if (copy->table() != nullptr) *copy->table() = *checked.algorithm().table();  // It has the scenario's start.
  std::visit([&](Instance& instance) { instance.algorithm = copy; }, checked.scenario);
  return checked;
}

std::map<std::string, std::string> Inside::paths_for_commands(const Scenario& scenario) {
  std::map<std::string, std::string> paths;
  for (const auto& [written, saved] : scenario.data_->checked.renamed)
    paths[saved] = (scenario.data_->document.folder() / written).string();
  return paths;
}

Scenario Inside::transplant(const Scenario& scenario, std::string_view json) {
  const Document& from = scenario.data_->document;
  Attachments files = files_of(scenario.data_->checked);
  files.insert(scenario.data_->checked.attachments.begin(), scenario.data_->checked.attachments.end());
  const Document document = Document(json, "counterexample", from.folder())
                                .with("algorithm", from.json().at("algorithm"), "the check")
                                .with_files(files);
  return Scenario(std::make_shared<Scenario::Data>(document, scenario.data_->own));
}

}  // namespace gapsim::api
