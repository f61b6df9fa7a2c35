#include "system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "system/errors.hpp"
#include "system/interrupt.hpp"

namespace gapsim {

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

Path own_program() {
  // In the portable archive the process is the loader, which the launcher starts.
  const char* launcher = std::getenv("GAPSIM_LAUNCHER");  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return launcher != nullptr ? launcher : std::filesystem::read_symlink("/proc/self/exe");
}

Exit Exit::of(int wait_status, std::string errors) {
  return {WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0,
          WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0, std::move(errors)};
}

std::string Exit::cause() const {
  const std::size_t from = std::min(errors.find_first_not_of(" \n"), errors.size());
  std::string words = errors.substr(from, errors.find_last_not_of(" \n") + 1 - from);
  if (signal == 0) return words.empty() ? fmt::format("exit status {}", status) : words;
  return fmt::format("{}{}signal {} ({})", words, words.empty() ? "" : "; ", signal, sigdescr_np(signal));
}

Child::Child(const std::function<void(std::FILE*)>& body) : errors_(scratch_file()) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("make a pipe");
  output_.reset(fdopen(ends[0], "r"));
  const File results(fdopen(ends[1], "w"));
  const pid_t parent = getpid();
  static_cast<void>(std::fflush(stdout));  // Or a library in the child may write what is buffered once more.
  pid_ = fork();
  if (pid_ < 0) throw_system_error("start a process");
  if (pid_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  setpgid(0, 0);  // Out of the terminal's reach.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) static_cast<void>(std::signal(signal, SIG_DFL));
  dup2(fileno(errors_.get()), STDERR_FILENO);
  output_.reset();
  try {
    body(results.get());
  } catch (const std::exception& error) {
    exit_with(error);
  }
  // Not exit(): the parent's buffers and destructors are not this process's to run.
  _exit(std::fflush(results.get()) == 0 ? 0 : 1);
}

void Child::exit_with(const std::exception& error) {
  // The cause replaces whatever was logged before it.
  if (ftruncate(STDERR_FILENO, 0) == 0) lseek(STDERR_FILENO, 0, SEEK_SET);
  dprintf(STDERR_FILENO, "%s",
          dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what());
  if (dynamic_cast<const BrokenPrecondition*>(&error) != nullptr) _exit(bug_status);
  _exit(dynamic_cast<const BadInput*>(&error) != nullptr ? bad_input_status : 1);
}

Child::~Child() {
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
}

Exit Child::wait() {
  int status = 0;
  throw_if_interrupted();
  while (waitpid(pid_, &status, 0) < 0) {
    if (errno != EINTR) throw_system_error("wait for a process");
    throw_if_interrupted();
  }
  pid_ = 0;
  return Exit::of(status, contents(errors_.get()));
}

ProgramResult run_program(const std::vector<std::string>& arguments, const Path& folder,
                          std::string_view hidden) {
  // A pipe, since a limit on the size of files would cut a file short, and gnuplot would not notice.
  Child child([&](std::FILE* output) {
    std::vector<std::string> words = arguments;
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(fileno(output), STDOUT_FILENO);
    std::filesystem::current_path(folder);
    std::vector<char*> variables;
    for (char** variable = environ; *variable != nullptr; ++variable) {
      if (hidden.empty() || !std::string_view(*variable).starts_with(hidden)) variables.push_back(*variable);
    }
    variables.push_back(nullptr);
    execvpe(argv[0], argv.data(), variables.data());
    _exit(127);
  });
  std::string output = contents(child.output());
  return {child.wait(), std::move(output)};
}

}  // namespace gapsim
