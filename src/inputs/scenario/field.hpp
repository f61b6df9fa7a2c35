// Reading a document key by key. A bad value is noted and the reading goes on, so that the user hears of every
// problem at once; each good value is copied, in its one spelling, to the resolved scenario.
#pragma once

#include <list>

#include "scenario/document.hpp"

namespace gapsim {

class Field;

class Reading {
 public:
  enum class Resolve : bool { no, yes };

  explicit Reading(const Document& document, Resolve resolve = Resolve::yes);

  Field root();

  /// Throws BadInput with a line for each problem, unknown keys included. Otherwise gives what was resolved.
  std::shared_ptr<const Json> finish();

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const Attachments& attachments() const { return attachments_; }
  [[nodiscard]] const std::map<std::string, std::string>& renamed() const { return renamed_; }
  [[nodiscard]] const std::string& kept_digests() const { return kept_digests_; }

 private:
  friend class Field;

  /// The keys that were asked of an object are the keys that it may have.
  struct Opened {
    const Json* object = nullptr;
    std::vector<std::string> asked;
  };

  void note(const std::string& key, std::string_view problem);
  void keep(const Kept& kept);

  /// The path of a key of this name that lies deeper within `parent`, such as `links.loss` for `loss`.
  [[nodiscard]] std::optional<std::string> inner_key(const std::string& parent, const std::string& name) const;

  const Document* document_;
  std::shared_ptr<Json> resolved_;
  std::map<std::string, Opened> opened_;
  std::list<Json> long_forms_;
  std::vector<std::string> problems_;
  std::vector<std::string> warnings_;
  Attachments attachments_;
  std::map<std::string, std::string> renamed_;
  std::string kept_digests_;
};

template <class Number>
struct Range {
  Number min;
  Number max;
};

constexpr Range<Time> any_duration{Time{0}, longest_time};
constexpr Range<Time> positive_duration{Time{1}, longest_time};

/// One key, whether the document has it or not. Without a `fallback` it is required. Nothing comes back if the
/// value is bad, and then a problem has been noted.
class Field {
 public:
  Field(Reading& reading, const Json* value, std::string key)
      : reading_(&reading), value_(value), key_(std::move(key)) {}

  [[nodiscard]] bool given() const { return value_ != nullptr; }
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;

  /// Whether the value is this word, in any letter case. If so it is resolved as that.
  [[nodiscard]] bool is(std::string_view word) const;

  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] const std::string& key() const { return key_; }

  /// Text as it is, and any other value as JSON.
  [[nodiscard]] std::string written() const;

  /// A key of an object.
  Field operator[](const std::string& name) const;

  /// The same key with another value, which is what its shorthand stands for.
  [[nodiscard]] Field standing_for(const Json& value) const { return {*reading_, &value, key_}; }

  /// The same for a value from another file, which is not resolved. `source` ends each message about it.
  [[nodiscard]] Field cell(const Json& value, std::string source) const;

  /// The same, for the long form that spell_out() gives.
  [[nodiscard]] Field spelt_out() const;

  /// The object's other keys cannot be judged, so they are not called unknown.
  void skip_rest() const;

  /// The items of a list, none if it is absent.
  [[nodiscard]] std::vector<Field> items(std::string_view expected) const;

  [[nodiscard]] std::optional<std::string> text(std::optional<std::string> fallback = {}) const;
  [[nodiscard]] std::optional<bool> boolean(bool fallback) const;
  [[nodiscard]] std::optional<std::uint64_t> whole(Range<std::uint64_t> range,
                                                   std::optional<std::uint64_t> fallback = {}) const;
  [[nodiscard]] std::optional<double> number(Range<double> range, std::optional<double> fallback = {}) const;
  [[nodiscard]] std::optional<Probability> probability(std::optional<double> fallback = {}) const;
  [[nodiscard]] std::optional<Time> duration(Range<Time> range, std::optional<Time> fallback = {}) const;

  /// The file at this path, counted from the scenario's folder.
  [[nodiscard]] std::optional<Input> read_file() const;

  /// The log or the weather at this path, which is then saved with the result. Throws BadInput, for
  /// refuse_file().
  [[nodiscard]] const ReadLog& read_log(const LogOptions& options) const;
  [[nodiscard]] const ReadWeather& read_weather(const LogOptions& options) const;

  /// The same for the network in the file that read_file() gave.
  [[nodiscard]] ReadNetwork read_network(const Input& input, const NetworkOptions& options) const;

  [[nodiscard]] const Document& document() const { return *reading_->document_; }
  [[nodiscard]] LoadedScripts* loaded_scripts() const { return reading_->document_->scripts(); }

  void refuse_file(std::string_view problem) const;

  /// Has a file saved with the result, and gives its name there.
  [[nodiscard]] std::string attach(const Input& input) const;

  /// The same, and this key is resolved as that name.
  void resolve_file(const Input& input) const;

  /// The position of the value among `names`.
  [[nodiscard]] std::optional<std::size_t> choice(std::span<const std::string_view> names,
                                                  std::optional<std::size_t> fallback) const;

  /// For an enumeration whose names are listed in order. The first is the default.
  template <class Enum>
  [[nodiscard]] Enum choice(std::initializer_list<std::string_view> names) const {
    return static_cast<Enum>(choice({names.begin(), names.size()}, 0).value_or(0));
  }

  /// Notes what was found here and what is allowed.
  std::nullopt_t expect(std::string_view allowed) const;  // NOLINT(*-use-nodiscard): returned for convenience
  void refuse(std::string_view problem) const;
  void warn(std::string_view warning) const;

  /// Sets this key of the resolved scenario.
  void resolve(const Json& value) const;
  void resolve_text(std::string_view value) const;
  void resolve_object(std::initializer_list<std::pair<std::string_view, std::string>> texts) const;

 private:
  void save(const ReadFile& file) const;
  [[nodiscard]] std::string with_source(std::string_view message) const;

  Reading* reading_;
  const Json* value_;
  std::string key_;
  std::string source_;  ///< Empty unless it is a cell.
};

}  // namespace gapsim
