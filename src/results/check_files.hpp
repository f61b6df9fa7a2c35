// What a check found, as files.
#pragma once

#include "run/check.hpp"

namespace gapsim {

/// For a check whose files are saved in this folder.
std::map<std::string, std::string> paths_in(const Path& folder, const CheckedScenario& instance);

/// False without a k, and over every graph if it goes by the length of each tour.
bool has_one_k(const CheckSubject& subject);

/// The keys of check.json that say what was asked, and all of it but the story.
Json subject_json(const CheckSubject& subject);
Json check_json(const Check& check);

/// The run that such a scenario lists.
Counterexample counterexample_in(const TimedScenario& replay, std::string_view failure, std::size_t loop);

/// counterexample.json.
Json replay_scenario(const CheckSubject& subject, const Counterexample& counterexample);

/// Throws BadInput, or a Json::exception for a file that was edited.
Check read_check(const Path& folder);

}  // namespace gapsim
