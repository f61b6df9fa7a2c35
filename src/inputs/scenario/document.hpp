#pragma once

#include "networks/networks.hpp"
#include "scenario/inputs.hpp"
#include "scenario/json.hpp"
#include "system/file.hpp"

namespace gapsim {

inline constexpr std::array<std::string_view, 8> topology_kinds{"ring", "line", "star",   "complete",
                                                                "tree", "grid", "random", "geometric"};

/// Gives the shorthand at this key its long form.
void spell_out(const std::string& key, Json& value);

/// A scenario as it was written, with any values that were set over it. Nothing in it is checked yet.
class Document {
 public:
  /// Reads a file, or standard input for `-`.
  static Document open(const Path& path);

  /// `origin` names the text in messages; relative paths in it start from `folder`.
  /// Without an origin, its keys came from flags of the same names.
  Document(std::string_view text, std::string origin, Path folder,
           std::shared_ptr<ReadFiles> files = std::make_shared<ReadFiles>());

  /// A copy with the value at a dotted key replaced. Shorthands on the way are spelt out first, so that
  /// `links.delay.mean` works on `"delay": "10ms"`. `source` tells messages where the value came from.
  [[nodiscard]] Document with(const std::string& key, const Json& value, std::string_view source) const;

  /// The same for `--set KEY=VALUE`, where VALUE is JSON or else a string.
  [[nodiscard]] Document with(std::string_view assignment) const;

  [[nodiscard]] Document without(const std::string& top_key) const;

  /// A copy in which these paths, as it spells them, stand for these texts whatever becomes of the files.
  [[nodiscard]] Document with_files(Attachments texts) const;

  [[nodiscard]] LoadedScripts* scripts() const { return read_->scripts ? &*read_->scripts : nullptr; }

  /// A copy with the defaults of that format spelt out, unless it names its own. It then has them already.
  [[nodiscard]] Document of_format(std::uint64_t format) const;

  /// These throw BadInput. A result's copy of a log, a network or weather is taken as that result read it.
  [[nodiscard]] Input read(const std::string& path) const;
  [[nodiscard]] const ReadLog& read_log(const std::string& path, const LogOptions& options) const;
  [[nodiscard]] const ReadWeather& read_weather(const std::string& path, const LogOptions& options) const;
  [[nodiscard]] std::pair<ReadNetwork, Kept> read_network(const std::string& path, const Input& input,
                                                          const NetworkOptions& options) const;

  [[nodiscard]] const Json& json() const { return *json_; }
  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

  /// Whether it comes from a sweep over several algorithms, each of which takes the parameters that it has.
  [[nodiscard]] bool shares_parameters() const;

  /// Whether this key, or one inside it, was set over the text.
  [[nodiscard]] bool was_set(const std::string& key) const;

  /// How a message about this key begins: the file, the key, and who set it.
  [[nodiscard]] std::string locate(const std::string& key) const;

 private:
  void migrate(const Json& format);
  [[nodiscard]] std::optional<std::string> kept_beside(const Path& path, const std::string& name) const;

  /// Gives what `known` has for the file, or else reads it. `take(file, input, kept)` fills in the content,
  /// from the kept text if there is one, and gives the text to keep.
  template <class File, class Name, class Take>
  const File& read_once(std::map<std::pair<Path, LogOptions>, File>& known, const std::string& path,
                        const LogOptions& options, const Name& name, const Take& take) const;

  std::string origin_;
  Path folder_;
  std::vector<std::string> problems_;
  std::shared_ptr<const Json> json_;
  std::vector<std::pair<std::string, std::string>> sources_;
  bool shared_parameters_ = false;  ///< Before its sweep was taken away.
  Attachments files_;
  std::shared_ptr<ReadFiles> read_;
};

}  // namespace gapsim
