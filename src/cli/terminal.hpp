// Results go to standard output; progress, warnings and errors to standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <thread>

#include "system/interrupt.hpp"

namespace gapsim::cli {

/// A result. Throws CouldNotFinish if it cannot be written.
void print(std::string_view text);

/// A line for the user that is no part of the result.
void tell(std::string_view line);

/// Each line of the message, under the program's name.
void complain(std::string_view message);
void warn(std::string_view warning);

/// While this lives, a terminal that has been shown nothing for a while is shown that the work goes on. That
/// serves whatever has no Progress of its own, such as reading a large file or drawing a figure.
class Heartbeat {
 public:
  Heartbeat();
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat();

 private:
  std::jthread thread_;
};

/// A bar with the time left. It appears only on a terminal, and only once the work proves long.
class Progress {
 public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Both throw Interrupted after Ctrl-C. `note` is for work whose end is not known.
  void update(double done);
  OnProgress updater() {
    return [this](double done) { update(done); };
  }
  void note(std::string_view text);

  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool due();

  std::string label_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_;
  bool on_terminal_;
  bool shown_ = false;
};

}  // namespace gapsim::cli
