// The flags of `gapsim check`, and the questions that they ask.
#pragma once

#include "cli/arguments.hpp"
#include "run/check.hpp"

namespace gapsim::cli {

struct CheckArguments {
  InstanceArguments instance;
  std::optional<std::string> model;
  std::optional<std::string> format;
  std::optional<std::string> daemon;
  std::optional<std::string> start;
  std::optional<std::string> capacity;
  std::optional<std::string> order;
  std::optional<std::string> faults;
  std::optional<std::string> timeouts;
  std::optional<std::string> crashes;
  std::optional<std::string> restart;
  std::optional<std::string> moves;
  std::optional<std::string> random;  ///< Empty for the default number of walks.
  std::optional<std::string> seed;
  std::optional<std::string> jobs;
  std::optional<std::string> max_memory;
  std::optional<std::string> max_time;
  std::optional<std::string> out;
  bool with_hold = false;
  bool fair = false;
  bool json = false;
  bool force = false;
};

void refuse_flags_of_other_models(const CheckArguments& arguments);

/// The one that --model names, or else those of the table.
std::vector<Question> questions_of(const CheckArguments& arguments, const CheckedScenario& instance);

}  // namespace gapsim::cli
