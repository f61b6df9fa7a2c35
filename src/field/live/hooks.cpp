#include "field/live/hooks.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "system/errors.hpp"
#include "system/process.hpp"
#include "text/wording.hpp"

namespace gapsim {
namespace {

constexpr Time between_looks = std::chrono::milliseconds{5};
constexpr Time between_tries = std::chrono::seconds{1};

/// For a hook that does the opposite of what is now wanted.
constexpr Time limit_once_outdated = std::chrono::seconds{1};

bool is_program(const std::string& name) {
  const auto runs = [](const Path& path) { return access(path.c_str(), X_OK) == 0 && !is_directory(path); };
  if (name.find('/') != std::string::npos) return runs(name);
  const char* path = secure_getenv("PATH");
  return std::ranges::any_of(split(path != nullptr ? path : "/bin:/usr/bin", ":"),
                             [&](const std::string& folder) { return runs(Path(folder) / name); });
}

/// In a group of its own, so that all that it starts can be killed with it. Negative if it could not start.
pid_t spawn_hook(Hook hook) {
  std::vector<char*> argv(hook.size() + 1);
  std::ranges::transform(hook, argv.begin(), [](std::string& word) { return word.data(); });
  const pid_t pid = fork();
  if (pid >= 0) setpgid(pid, 0);
  if (pid != 0) return pid;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_DFL));
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // The log may be there.
  execvp(argv[0], argv.data());
  _exit(127);
}

}  // namespace

Hook read_hook(std::string_view flag, std::string_view command) {
  Hook words;
  bool is_in_word = false;
  char quote = '\0';
  for (const char letter : command) {
    const bool parts = quote == '\0' && (letter == ' ' || letter == '\t');
    const bool was_in_word = std::exchange(is_in_word, !parts);
    if (parts) continue;
    if (!was_in_word) words.emplace_back();
    if (letter == quote) {
      quote = '\0';
    } else if (quote == '\0' && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else {
      words.back() += letter;
    }
  }
  if (quote != '\0') throw BadInput(fmt::format("{}: has a quote that is not closed", flag));
  if (words.empty()) throw BadInput(fmt::format("{}: is empty; expected a program and its arguments", flag));
  if (is_program(words[0])) return words;
  if (words[0].find('/') != std::string::npos && is_regular_file(Path(words[0])))
    throw BadInput(fmt::format("{}: {} is not executable; run chmod +x on it", flag, words[0]));
  throw BadInput(fmt::format("{}: there is no program \"{}\" to run, and no shell is used", flag, words[0]));
}

Hooks::Hooks(Hook on_wake, Hook on_sleep, Time limit, OnFailure on_failure)
    : on_wake_(std::move(on_wake)),
      on_sleep_(std::move(on_sleep)),
      limit_(limit),
      on_failure_(std::move(on_failure)) {}

Hooks::~Hooks() {
  if (running_) kill_running();
}

void Hooks::follow(Time now, bool wants_awake) {
  std::erase_if(killed_, [](pid_t pid) { return waitpid(pid, nullptr, WNOHANG) != 0; });
  if (running_) look(now, wants_awake);
  if (std::exchange(wanted_, wants_awake) != wants_awake) retry_at_ = now;
  if (!running_ && is_awake_ != wants_awake && retry_at_ <= now) start(now, wants_awake);
  next_look_ = running_ ? now + between_looks : is_awake_ != wants_awake ? retry_at_ : never;
}

void Hooks::start(Time now, bool wakes) {
  is_awake_.reset();
  const Hook& hook = wakes ? on_wake_ : on_sleep_;
  if (hook.empty()) return conclude(now, wakes, "");
  const pid_t pid = spawn_hook(hook);
  if (pid < 0) return conclude(now, wakes, "no process could be started");
  running_ = {pid, wakes, now};
}

void Hooks::look(Time now, bool wants_awake) {
  const auto [pid, wakes, since] = *running_;
  if (int status = 0; waitpid(pid, &status, WNOHANG) == pid) {
    const Exit exit = Exit::of(status);
    return conclude(now, wakes, exit.succeeded() ? "" : exit.cause());
  }
  if (now - since < (wakes == wants_awake ? limit_ : limit_once_outdated)) return;
  kill_running();
  conclude(now, wakes, "it was killed after " + describe_duration(now - since));
}

void Hooks::kill_running() {
  kill(-running_->pid, SIGKILL);
  killed_.push_back(running_->pid);
}

void Hooks::conclude(Time now, bool wakes, const std::string& failure) {
  running_.reset();
  if (wakes) failed_to_wake_ = !failure.empty();
  if (failure.empty()) {
    is_awake_ = wakes;
    return;
  }
  retry_at_ = now + between_tries;
  on_failure_(wakes, failure);
}

}  // namespace gapsim
