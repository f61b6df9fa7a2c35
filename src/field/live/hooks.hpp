#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <vector>

#include "quantities/time.hpp"

namespace gapsim {

/// A program and its arguments. It may be empty.
using Hook = std::vector<std::string>;

/// Parts a command at blanks, except within quotes. Nothing is expanded. Throws BadInput with the flag.
Hook read_hook(std::string_view flag, std::string_view command);

/// Switches a camera with the user's two commands. One runs at a time, and nothing here waits for it.
class Hooks {
 public:
  using OnFailure = std::function<void(bool of_waking, const std::string& cause)>;

  /// A hook is killed after `limit`.
  Hooks(Hook on_wake, Hook on_sleep, Time limit, OnFailure on_failure);
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  ~Hooks();

  /// Call whenever the wish may have changed, and at next_look(). A hook that fails is tried again.
  void follow(Time now, bool wants_awake);

  [[nodiscard]] Time next_look() const { return next_look_; }
  [[nodiscard]] bool has_woken() const { return is_awake_ == true; }
  [[nodiscard]] bool failed_to_wake() const { return failed_to_wake_; }

 private:
  struct Running {
    pid_t pid = 0;
    bool wakes = false;
    Time since{};
  };

  void start(Time now, bool wakes);
  void look(Time now, bool wants_awake);
  void kill_running();
  void conclude(Time now, bool wakes, const std::string& failure);

  Hook on_wake_;
  Hook on_sleep_;
  Time limit_;
  OnFailure on_failure_;
  std::optional<Running> running_;
  std::vector<pid_t> killed_;     ///< Until they are gone. One that hangs in a driver may never be.
  std::optional<bool> is_awake_;  ///< Known only once a hook has succeeded.
  std::optional<bool> wanted_;
  bool failed_to_wake_ = false;
  Time retry_at_{};
  Time next_look_ = never;
};

}  // namespace gapsim
