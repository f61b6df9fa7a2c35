// A sweep's decision for someone who must sign it: in whole sentences, and without the scenario's keys.
#pragma once

#include "sweep/analysis.hpp"
#include "words/narrative.hpp"

namespace gapsim {

struct Sheet {
  struct Evidence {
    std::string target;
    Outcome outcome = Outcome::undecided;
    std::string text;
  };

  std::string headline;  ///< The settings to choose, or that there are none.
  std::string reason;

  // The rest is of the chosen cell, or else of the nearest.
  std::vector<Evidence> evidence;
  std::string basis;

  /// These lack their first capital and their last full stop.
  std::vector<std::string> cautions;
  std::vector<Fact> assumed;
};

/// Nothing without a target, or without a finished run.
std::optional<Sheet> sheet_of(const Analysis& analysis);

/// For a terminal.
std::string as_text(const Sheet& sheet);

/// With a capital and a full stop.
std::string as_sentence(std::string text);

/// All that a cell's runs took for granted.
std::vector<Fact> assumptions_of(const Analysis& analysis, std::size_t cell, const CheckedScenario& checked);

/// `a battery of 200 Wh`. `value` is JSON, and `label` stands for it if it is a list, an object or a file.
std::string setting_in_words(std::string_view key, const Json& value, const std::string& label = "");

/// `battery`, `power asleep`.
std::string key_in_words(std::string_view key);

/// `the blind time`.
std::string metric_in_words(const Analysis& analysis, std::string_view name);

/// Why a target is undecided in a cell.
struct Doubt {
  std::string reason;
  std::string remedy;  ///< It continues the reason, and may name keys.
};

Doubt doubt_about(const Analysis& analysis, std::size_t cell, std::size_t place);

}  // namespace gapsim
