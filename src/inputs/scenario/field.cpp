#include "scenario/field.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "quantities/quantities.hpp"
#include "system/errors.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t most_problems_shown = 100;
constexpr std::size_t most_problems = 2000;

std::string join_keys(const std::string& parent, const std::string& name) {
  return parent.empty() ? name : parent + "." + name;
}

}  // namespace

Reading::Reading(const Document& document, Resolve resolve)
    : document_(&document),
      resolved_(resolve == Resolve::yes ? std::make_shared<Json>(Json::object()) : nullptr),
      problems_(document.problems()) {}

Field Reading::root() { return {*this, &document_->json(), ""}; }

void Reading::note(const std::string& key, std::string_view problem) {
  problems_.push_back(fmt::format("{}: {}", document_->locate(key), problem));
  if (problems_.size() < most_problems) return;
  // To find them all would take memory, and tell the user nothing more.
  problems_.resize(most_problems_shown);
  problems_.emplace_back("and many more");
  throw BadInput(joined(problems_, "\n"));
}

void Reading::keep(const Kept& kept) {
  if (resolved_ && attachments_.try_emplace(kept.name, kept.text).second) kept_digests_ += kept.digest;
}

std::optional<std::string> Reading::inner_key(const std::string& parent, const std::string& name) const {
  const std::string prefix = join_keys(parent, "");
  for (auto inner = opened_.upper_bound(parent); inner != opened_.end() && inner->first.starts_with(prefix);
       ++inner) {
    if (std::ranges::count(inner->second.asked, name) > 0) return join_keys(inner->first, name);
  }
  return std::nullopt;
}

std::shared_ptr<const Json> Reading::finish() {
  for (const auto& [key, opened] : opened_) {
    if (opened.object == nullptr) continue;
    const std::vector<std::string_view> known(opened.asked.begin(), opened.asked.end());
    for (const auto& [name, value] : opened.object->items()) {
      if (std::ranges::find(known, name) != known.end()) continue;
      const std::optional<std::string> inner = inner_key(key, name);
      const std::string hint = inner ? fmt::format(" (did you mean \"{}\"?)", *inner) : suggestion(name, known);
      note(join_keys(key, name.substr(0, 60)), fmt::format("unknown key{}; expected {}", hint, one_of(known)));
    }
  }
  if (problems_.empty()) return resolved_;
  if (const std::size_t count = problems_.size(); count > most_problems_shown) {
    problems_.resize(most_problems_shown);
    problems_.push_back(fmt::format("and {} more", grouped(count - most_problems_shown)));
  }
  throw BadInput(joined(problems_, "\n"));
}

bool Field::is_object() const { return given() && value_->is_object(); }
bool Field::is_list() const { return given() && value_->is_array(); }
bool Field::is_text() const { return given() && value_->is_string(); }

bool Field::is(std::string_view word) const {
  if (!is_text() || lower_case(trimmed(value_->get_ref<const std::string&>())) != word) return false;
  resolve_text(word);
  return true;
}

Field Field::operator[](const std::string& name) const {
  const auto [entry, first_time] =
      reading_->opened_.try_emplace(key_, Reading::Opened{is_object() ? value_ : nullptr, {}});
  if (first_time && given() && !is_object()) expect(fmt::format("an object, such as {{\"{}\": ...}}", name));
  std::vector<std::string>& asked = entry->second.asked;
  if (std::ranges::find(asked, name) == asked.end()) asked.push_back(name);
  // A null stands for an absent key, so that --set can take one away.
  const bool present = is_object() && value_->contains(name) && !value_->at(name).is_null();
  return {*reading_, present ? &value_->at(name) : nullptr, join_keys(key_, name)};
}

Field Field::cell(const Json& value, std::string source) const {
  Field field = standing_for(value);
  field.source_ = std::move(source);
  return field;
}

Field Field::spelt_out() const {
  if (!is_text()) return *this;
  spell_out(key_, reading_->long_forms_.emplace_back(*value_));
  return standing_for(reading_->long_forms_.back());
}

void Field::skip_rest() const { reading_->opened_[key_].object = nullptr; }

std::vector<Field> Field::items(std::string_view expected) const {
  std::vector<Field> fields;
  if (given() && !is_list()) expect(expected);
  if (!is_list()) return fields;
  resolve(Json::array());
  for (const Json& item : *value_)
    fields.emplace_back(*reading_, &item, join_keys(key_, std::to_string(fields.size())));
  return fields;
}

std::optional<std::string> Field::text(std::optional<std::string> fallback) const {
  if (given() ? !is_text() : !fallback) return expect("text in quotes");
  // As it will be saved: a command line, unlike a file, may hold bytes that are not UTF-8.
  std::string value = given() ? json_of(compact(*value_)).get<std::string>() : *std::move(fallback);
  if (!value.empty()) resolve(value);
  return value;
}

std::string Field::written() const { return is_text() ? value_->get<std::string>() : quoted(*value_); }

std::optional<Input> Field::read_file() const {
  if (!is_text()) return expect("the path of a file");
  try {
    return reading_->document_->read(written());
  } catch (const BadInput& error) {
    refuse_file(error.what());
    return std::nullopt;
  }
}

void Field::save(const ReadFile& file) const {
  if (reading_->resolved_) reading_->attachments_.try_emplace(file.saved_name, file.text);
  reading_->keep(file.kept);
  resolve_text(reading_->renamed_[written()] = file.saved_name);
}

const ReadLog& Field::read_log(const LogOptions& options) const {
  const ReadLog& log = reading_->document_->read_log(written(), options);
  save(log);
  return log;
}

const ReadWeather& Field::read_weather(const LogOptions& options) const {
  const ReadWeather& weather = reading_->document_->read_weather(written(), options);
  save(weather);
  return weather;
}

ReadNetwork Field::read_network(const Input& input, const NetworkOptions& options) const {
  auto [network, kept] = reading_->document_->read_network(written(), input, options);
  reading_->keep(kept);
  return std::move(network);
}

void Field::refuse_file(std::string_view problem) const {
  std::error_code ignored;
  const bool lies_here =
      !exists(reading_->document_->folder() / written(), ignored) && exists(Path(written()), ignored);
  refuse(fmt::format(
      "{}{}", problem,
      lies_here ? "; a relative path starts from the scenario's folder, so give the whole path of the one here"
                : ""));
}

std::string Field::attach(const Input& input) const {
  return reading_->attachments_.emplace(saved_name(input), shared(input.text)).first->first;
}

void Field::resolve_file(const Input& input) const {
  resolve_text(reading_->renamed_[written()] = attach(input));
}

std::optional<bool> Field::boolean(bool fallback) const {
  if (given() && !value_->is_boolean()) return expect("true or false");
  const bool value = given() ? value_->get<bool>() : fallback;
  resolve(value);
  return value;
}

std::optional<std::uint64_t> Field::whole(Range<std::uint64_t> range,
                                          std::optional<std::uint64_t> fallback) const {
  std::optional<std::uint64_t> value = given() ? std::nullopt : fallback;
  if (given() && value_->is_number()) {
    // Every limit is below 2^53, where doubles count exactly.
    const auto real = value_->get<double>();
    if (real >= 0 && real <= 0x1p53 && real == std::floor(real)) value = static_cast<std::uint64_t>(real);
  }
  if (!value || *value < range.min || *value > range.max) {
    return expect(fmt::format("a whole number from {} to {}", grouped(range.min), grouped(range.max)));
  }
  resolve(*value);
  return value;
}

std::optional<double> Field::number(Range<double> range, std::optional<double> fallback) const {
  std::optional<double> value = given() ? std::nullopt : fallback;
  if (given() && value_->is_number()) value = value_->get<double>();
  if (!value || *value < range.min || *value > range.max) {
    return expect(fmt::format("a number from {} to {}", range.min, range.max));
  }
  resolve(*value + 0.0);  // The sum turns -0 into 0.
  return value;
}

std::optional<Probability> Field::probability(std::optional<double> fallback) const {
  std::optional<double> value = given() ? std::nullopt : fallback;
  if (is_text()) value = parse_share(value_->get<std::string>());
  if (given() && value_->is_number()) value = value_->get<double>();
  if (value && *value > 1 && *value <= 100 && !is_text()) {
    return expect(
        fmt::format(R"(a fraction from 0 to 1: for {0}%, write "{0}%" or {1:g})", *value, *value / 100));
  }
  if (!value || *value < 0 || *value > 1) return expect("a fraction from 0 to 1, such as 0.1 or \"10%\"");
  resolve(*value + 0.0);
  return Probability(*value);
}

std::optional<Time> Field::duration(Range<Time> range, std::optional<Time> fallback) const {
  std::optional<Time> value = fallback;
  if (given()) {
    value = parse_duration(written());
    if (!value && parse_duration(written() + "d")) {
      return expect(
          fmt::format(R"(a unit: write "{0}s" for seconds or "{0}ms" for milliseconds)", trimmed(written())));
    }
  }
  if (!value) return expect(fmt::format("a duration in whole nanoseconds: {}", duration_form));
  if (*value < range.min || *value > range.max) {
    return expect(
        fmt::format("a duration from {} to {}", format_duration(range.min), format_duration(range.max)));
  }
  resolve(format_duration(*value));
  return value;
}

std::optional<std::size_t> Field::choice(std::span<const std::string_view> names,
                                         std::optional<std::size_t> fallback) const {
  if (!given() && fallback) {
    resolve_text(names[*fallback]);
    return fallback;
  }
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return is(name); });
  if (found != names.end()) return found - names.begin();
  return expect(one_of(names) + (is_text() ? suggestion(value_->get<std::string>(), names) : ""));
}

std::nullopt_t Field::expect(std::string_view allowed) const {
  refuse(fmt::format("{}; expected {}", given() ? "found " + quoted(*value_) : "is missing", allowed));
  return std::nullopt;
}

std::string Field::with_source(std::string_view message) const {
  return fmt::format("{}{}{}", message, source_.empty() ? "" : "; ", source_);
}

void Field::refuse(std::string_view problem) const { reading_->note(key_, with_source(problem)); }

void Field::warn(std::string_view warning) const {
  std::vector<std::string>& warnings = reading_->warnings_;
  if (warnings.size() > most_problems_shown) return;
  warnings.push_back(warnings.size() < most_problems_shown ? fmt::format("{}: {}", key_, with_source(warning))
                                                           : "and more");
}

void Field::resolve(const Json& value) const {
  if (!source_.empty()) return;
  if (!reading_->resolved_ || !reading_->problems_.empty())
    return;  // Nobody will read it, and its shape may be wrong.
  (*reading_->resolved_)[Json::json_pointer(pointer_to(key_))] = value;
}

void Field::resolve_text(std::string_view value) const { resolve(Json(value)); }

void Field::resolve_object(std::initializer_list<std::pair<std::string_view, std::string>> texts) const {
  Json object = Json::object();
  for (const auto& [name, text] : texts) object[std::string(name)] = text;
  resolve(object);
}

}  // namespace gapsim
