// What a check found, in words.
#pragma once

#include "results/check_files.hpp"

namespace gapsim {

inline constexpr std::string_view several_rules =
    "Several rules of one node can be enabled at once. A daemon may take any of them, and the transform takes "
    "the first.\n";

std::string check_title(const CheckSubject& subject);

/// What follows the title. The events of a counterexample can be left out, for a page that shows them itself.
std::string check_findings(const Check& check, bool with_events = true);

/// check.txt, and check.json with its story.
inline std::string check_text(const Check& check) {
  return check_title(check.subject) + "\n" + check_findings(check);
}
std::string check_json_text(const Check& check);

/// It holds, but of a silent algorithm with no specification.
bool shows_only_termination(const Check& check);

/// The command that does the check again.
std::string check_command_line(const CheckSubject& subject);

/// `node 1 never moves`, `node 1 never holds a token`, or that it never meets a condition.
std::string starving_words(const Algorithm& algorithm, const Starving& starving);

/// A counterexample in words.
struct Story {
  std::vector<std::string> events;       ///< The start, and then a line for each.
  std::vector<std::string> explanation;  ///< Which cache was stale.

  [[nodiscard]] std::vector<std::string> numbered_lines() const;
};

Story tell_story(const Algorithm& algorithm, const Counterexample& counterexample, const Messaging& messaging);

}  // namespace gapsim
