#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <sstream>
#include <utility>

#include "quantities/time.hpp"
#include "system/file.hpp"
#include "text/wording.hpp"

namespace gapsim::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\033[K";

/// These are atomic, and under no lock, since a child that is forked meanwhile would inherit that.
struct Screen {
  std::atomic<std::chrono::steady_clock::time_point> last_shown{std::chrono::steady_clock::now()};
  std::atomic<bool> shows_heartbeat = false;
};

Screen& screen() {
  static Screen only;
  return only;
}

/// If standard error is gone there is nobody left to tell.
void write_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void end_heartbeat() {
  screen().last_shown = std::chrono::steady_clock::now();
  if (screen().shows_heartbeat.exchange(false)) write_to_stderr(erase_line);
}

void to_stderr(std::string_view text) {
  end_heartbeat();
  write_to_stderr(text);
}

void beat(const std::stop_token& stop) {
  // Ctrl-C must reach the thread that works, which may be waiting for input.
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::mutex own;
  std::unique_lock lock(own);
  std::condition_variable_any woken;
  while (!woken.wait_for(lock, stop, 500ms, [&] { return stop.stop_requested(); })) {
    const auto silence =
        std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - screen().last_shown.load());
    if (silence < 2s) continue;
    screen().shows_heartbeat = true;
    write_to_stderr(fmt::format("{}still working, for {}", erase_line, describe_duration(Time{silence})));
  }
}

}  // namespace

Heartbeat::Heartbeat() {
  if (isatty(STDERR_FILENO) != 0) thread_ = std::jthread(beat);
}

Heartbeat::~Heartbeat() {
  thread_ = {};
  end_heartbeat();
}

void print(std::string_view text) {
  end_heartbeat();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_if_interrupted();
    throw_system_error("write to standard output");
  }
}

void tell(std::string_view line) { to_stderr(fmt::format("{}\n", line)); }

void complain(std::string_view message) {
  std::istringstream lines{std::string(message)};
  for (std::string line; std::getline(lines, line);) tell("gapsim: " + printable(line));
}

void warn(std::string_view warning) { complain(fmt::format("warning: {}", warning)); }

Progress::Progress(std::string label)
    : label_(std::move(label)), next_(started_ + 500ms), on_terminal_(isatty(STDERR_FILENO) != 0) {}

bool Progress::due() {
  throw_if_interrupted();
  if (!on_terminal_ || Clock::now() < next_) return false;
  next_ = Clock::now() + 100ms;
  shown_ = true;
  return true;
}

void Progress::update(double done) {
  if (!due() || done <= 0) return;
  constexpr std::size_t width = 30;
  const Time left = round_to_time(in_seconds(Clock::now() - started_) * (1 - done) / done * 1e9);
  to_stderr(fmt::format("{}{} [{:<{}}] {:3.0f}%, {} left", erase_line, label_,
                        std::string(static_cast<std::size_t>(done * width), '#'), width, 100 * done,
                        describe_duration(std::chrono::ceil<std::chrono::seconds>(left))));
}

void Progress::note(std::string_view text) {
  if (due()) to_stderr(fmt::format("{}{}: {}", erase_line, label_, text));
}

void Progress::clear() {
  if (std::exchange(shown_, false)) to_stderr(erase_line);
}

}  // namespace gapsim::cli
