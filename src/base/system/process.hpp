#pragma once

#include <sys/types.h>

#include <vector>

#include "system/file.hpp"

namespace gapsim {

/// The cores that this process may use.
unsigned available_cores();

/// The file that starts this program again.
Path own_program();

/// How a child process ended.
struct Exit {
  int status = 0;
  int signal = 0;
  std::string errors;  ///< What it wrote to standard error.

  /// From what waitpid() gives.
  static Exit of(int wait_status, std::string errors = "");

  [[nodiscard]] bool succeeded() const { return status == 0 && signal == 0; }

  /// Its own words if it left any, and the signal that ended it.
  [[nodiscard]] std::string cause() const;
};

/// A forked copy of this process. It leaves Ctrl-C to its parent, and never outlives it or this object.
class Child {
 public:
  /// `body` writes its results to the file that it is given. What it throws ends up in Exit.
  explicit Child(const std::function<void(std::FILE*)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// The other end of that file.
  [[nodiscard]] std::FILE* output() const { return output_.get(); }

  Exit wait();

  /// For code inside a child that no exception may leave: ends it as if `body` had thrown this.
  [[noreturn]] static void exit_with(const std::exception& error);

  static constexpr int bad_input_status = 2;
  static constexpr int bug_status = 70;

 private:
  File errors_;
  File output_;
  pid_t pid_ = 0;
};

struct ProgramResult {
  Exit exit;
  std::string output;

  [[nodiscard]] bool missing() const { return exit.status == 127; }
};

/// Runs a program from the PATH in a folder, with no shell between.
/// It sees no environment variable that starts with `hidden`, if that is given.
ProgramResult run_program(const std::vector<std::string>& arguments, const Path& folder,
                          std::string_view hidden = {});

}  // namespace gapsim
