#include "scenario/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "system/errors.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t most_keys = 1000;
constexpr std::size_t most_repeats_listed = 100;

/// A first pass for what the parser lets by: it keeps the last of a repeated key, and has no limits.
class Inspector final : public Json::json_sax_t {
 public:
  Inspector(std::string_view text, std::string origin, std::vector<std::string>& problems)
      : text_(text), origin_(std::move(origin)), problems_(&problems) {}

  bool null() override { return next(); }
  bool boolean(bool /*value*/) override { return next(); }
  bool number_integer(number_integer_t /*value*/) override { return next(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return next(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return next(); }
  bool string(string_t& /*value*/) override { return next(); }
  bool binary(binary_t& /*value*/) override { return next(); }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    Level& level = levels_.back();
    level.key = name;
    if (!level.keys.insert(name).second && problems_->size() < most_repeats_listed) {
      problems_->push_back(fmt::format("{}: {}: the key is repeated; keep one", origin_, path()));
    }
    if (level.keys.size() > most_keys)
      throw BadInput(fmt::format("{}: an object has over {} keys", origin_, most_keys));
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view before = text_.substr(0, position - 1);
    const std::string_view what = error.what();
    // The library's words without its own code and position, or the bytes that it last read.
    const std::size_t dash = what.find(" - ");
    std::string_view cause = what.substr(dash == std::string_view::npos ? what.find("] ") + 2 : dash + 3);
    cause = cause.substr(0, std::min(cause.find("; last read"), std::size_t{200}));
    const auto starts_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; };
    if (origin_.ends_with(".lua"))
      throw BadInput(fmt::format(
          R"({}: is an algorithm, not a scenario; name it under a scenario's "algorithm")", origin_));
    throw BadInput(fmt::format(
        "{}: line {}, column {}: {}; the file must be JSON", origin_, std::ranges::count(before, '\n') + 1,
        std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character) + 1, cause));
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
    std::size_t index = 0;
  };

  bool next() {
    if (!levels_.empty()) ++levels_.back().index;
    return true;
  }

  bool enter() {
    if (levels_.size() == deepest_nesting) {
      throw BadInput(fmt::format("{}: is nested more than {} deep", origin_, deepest_nesting));
    }
    levels_.emplace_back();
    return true;
  }

  bool leave() {
    levels_.pop_back();
    return next();
  }

  [[nodiscard]] std::string path() const {
    std::vector<std::string> steps;
    for (const Level& level : levels_) {
      steps.push_back(level.keys.empty() ? std::to_string(level.index) : printable(level.key.substr(0, 60)));
    }
    return joined(steps, ".");
  }

  std::string_view text_;
  std::string origin_;
  std::vector<std::string>* problems_;
  std::vector<Level> levels_;
};

/// Stops the parser at the value of one key of the outermost object.
class WholeNumberFinder final : public Json::json_sax_t {
 public:
  explicit WholeNumberFinder(std::string_view key) : key_(key) {}

  [[nodiscard]] std::optional<std::uint64_t> found() const { return found_; }

  bool null() override { return !is_at_key_; }
  bool boolean(bool /*value*/) override { return !is_at_key_; }
  bool number_integer(number_integer_t /*value*/) override { return !is_at_key_; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return !is_at_key_; }
  bool string(string_t& /*value*/) override { return !is_at_key_; }
  bool binary(binary_t& /*value*/) override { return !is_at_key_; }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool end_array() override { return leave(); }
  bool end_object() override { return leave(); }

  bool key(string_t& name) override {
    is_at_key_ = depth_ == 1 && name == key_;
    return true;
  }

  bool number_unsigned(number_unsigned_t value) override {
    if (is_at_key_) found_ = value;
    return !is_at_key_;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  bool enter() {
    ++depth_;
    return !is_at_key_;
  }

  bool leave() {
    --depth_;
    return true;
  }

  std::string_view key_;
  std::size_t depth_ = 0;
  bool is_at_key_ = false;
  std::optional<std::uint64_t> found_;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& origin, std::vector<std::string>& problems) {
  Inspector inspector(text, origin, problems);
  Json::sax_parse(text, &inspector, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

Json json_of(std::string_view text) { return Json::parse(text); }

std::optional<std::uint64_t> whole_number_at(std::string_view text, std::string_view key) {
  WholeNumberFinder finder(key);
  Json::sax_parse(text, &finder);
  return finder.found();
}

Json json_or_text(std::string_view text) {
  if (!Json::accept(text)) return text;
  std::vector<std::string> repeated;
  Json value = parse_json(text, "the command line", repeated);
  if (!repeated.empty()) throw BadInput(repeated.front());
  return value;
}

std::string pretty(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

std::string compact(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string pointer_to(std::string key) {
  std::ranges::replace(key, '.', '/');
  return "/" + key;
}

std::string quoted(const Json& json) { return cut_short(compact(json), 60); }

}  // namespace gapsim
