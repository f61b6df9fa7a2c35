// The fast paths, and the runs for which each is known to give the same result as the plain model.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace gapsim {

struct LinkLaw;
struct TimedScenario;

/// The most that anybody wants to be told of a run.
enum class Audience : std::uint8_t { summary, changes, messages };

struct Shortcuts {
  bool quiet_links = false;         ///< A link that can bring no news is not scheduled.
  bool plain_links = false;         ///< A link takes all from its batch of draws, and its ticks in bulk.
  bool resting_links = false;       ///< A radio's link is not told of frames that bring no news.
  bool unreported_repeats = false;  ///< The monitor hears of no message that leaves a cache as it was.
  bool fewer_counts = false;        ///< Once stabilized, the monitor counts only what the Property needs.
  bool inlined_core = false;  ///< The loops are compiled for these very rules, and for no timer but the hold.
  bool windows = false;       ///< Nodes run in windows of time, with no queue.
  bool known_delays = false;  ///< A window may last until a link's next draw is due.
  bool still_nodes = false;   ///< In a window, nodes that hear nothing new are passed in bulk.
  bool threads = false;       ///< A window's nodes run on several threads.
  bool unordered_windows = false;  ///< The monitor may take a window's changes in no order.
};

using Shortcut = bool Shortcuts::*;

struct NamedShortcut {
  std::string_view name;
  Shortcut member;
};

inline constexpr std::array all_shortcuts{
    NamedShortcut{"quiet-links", &Shortcuts::quiet_links},
    NamedShortcut{"plain-links", &Shortcuts::plain_links},
    NamedShortcut{"resting-links", &Shortcuts::resting_links},
    NamedShortcut{"unreported-repeats", &Shortcuts::unreported_repeats},
    NamedShortcut{"fewer-counts", &Shortcuts::fewer_counts},
    NamedShortcut{"inlined-core", &Shortcuts::inlined_core},
    NamedShortcut{"windows", &Shortcuts::windows},
    NamedShortcut{"known-delays", &Shortcuts::known_delays},
    NamedShortcut{"still-nodes", &Shortcuts::still_nodes},
    NamedShortcut{"threads", &Shortcuts::threads},
    NamedShortcut{"unordered-windows", &Shortcuts::unordered_windows},
};

/// One that builds on any in `without` is off too.
Shortcuts sound_shortcuts(const TimedScenario& scenario, Audience audience,
                          std::span<const Shortcut> without = {});

/// For one link, `quiet_links` and `plain_links` also need this of its own law.
bool has_plain_messages(const LinkLaw& law);

/// How often they were used. It is no part of a result.
struct ShortcutsTaken {
  std::uint64_t steps = 0;  ///< From the event queue, which quiet links are spared.
  std::uint64_t bulk_ticks = 0;
  std::uint64_t resting_frames = 0;  ///< One for each receiver.
  std::uint64_t windows = 0;
  std::uint64_t still_nodes = 0;
  std::uint64_t threaded_windows = 0;
  std::uint64_t unordered_windows = 0;
  bool fewer_counts = false;
};

}  // namespace gapsim
