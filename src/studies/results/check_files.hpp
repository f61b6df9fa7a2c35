// What a check found, as files.
#pragma once

#include "run/check.hpp"

namespace gapsim {

/// The keys of the runs that attain the worst steps, moves and rounds.
inline constexpr std::array worst_run_keys{"worst_case", "worst_case_for_moves", "worst_case_for_rounds"};

/// For a check whose files are saved in this folder.
std::map<std::string, std::string> paths_in(const Path& folder, const CheckedScenario& instance);

/// False without a k, and over every graph if it goes by the length of each tour.
bool has_one_k(const CheckSubject& subject);

/// `a ring of 3 nodes`, or `every connected graph of 4 nodes`.
std::string network_checked(const CheckSubject& subject);

/// `0-1, 1-2`, by number.
std::string edges_text(const Algorithm& algorithm);

/// The `covered` of check.json.
Json coverage_json(const CheckSubject& subject, std::span<const CounterCap> caps);

/// The keys of check.json that say what was asked, and all of it but the story.
Json subject_json(const CheckSubject& subject);
Json check_json(const Check& check);

/// Whether a check.json of any release answers that question.
bool asks_the_same(Json saved, const CheckSubject& subject);

/// The run that such a scenario lists.
Counterexample counterexample_in(const TimedScenario& replay, std::string_view failure, std::size_t loop);

/// counterexample.json.
Json replay_scenario(const CheckSubject& subject, const Counterexample& counterexample);

/// Format 1 kept only a copy of a network's file, which may now be read in another way or refused.
bool may_have_lost_its_network(const Json& saved_check);

/// Throws BadInput, or a Json::exception for a file that was edited.
Check read_check(const Path& folder);

}  // namespace gapsim
