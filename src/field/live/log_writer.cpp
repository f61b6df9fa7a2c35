#include "field/live/log_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "text/wording.hpp"

namespace gapsim {

LogWriter::LogWriter(std::optional<Path> file, std::string_view node)
    : file_(std::move(file)), node_(csv_cell(node)), descriptor_(file_ ? -1 : STDOUT_FILENO) {
  // A full disk may have no room for a new file, and a named pipe no reader yet.
  if (file_ && !open_file() && errno != ENOSPC && errno != EDQUOT && errno != ENXIO)
    throw_system_error("open " + file_->string());
}

LogWriter::~LogWriter() {
  if (file_ && descriptor_ >= 0) close(descriptor_);
}

bool LogWriter::open_file() {
  descriptor_ = open(file_->c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0666);
  if (descriptor_ < 0) return false;
  struct stat status {};
  has_header_ = fstat(descriptor_, &status) == 0 && status.st_size > 0;
  is_in_line_ = has_header_ && std::ifstream(*file_).seekg(-1, std::ios::end).get() != '\n';
  return true;
}

bool LogWriter::put(std::string_view text) {
  pollfd ready{descriptor_, POLLOUT, 0};
  if (poll(&ready, 1, 0) != 1) return false;
  const ssize_t written = ::write(descriptor_, text.data(), text.size());
  if (written > 0) is_in_line_ = text[static_cast<std::size_t>(written) - 1] != '\n';
  return written == std::ssize(text);
}

bool LogWriter::write(Time since_1970, LogEvent event, std::string_view detail) {
  const auto row = [&](LogEvent its_event, std::string_view its_detail) {
    return fmt::format("{},{},{},{}\n", format_utc(since_1970), node_, name_of(its_event),
                       csv_cell(its_detail));
  };
  const bool is_open = descriptor_ >= 0 || open_file();
  std::string text = is_in_line_ ? "\n" : "";
  if (!has_header_) text += device_log_header;
  if (has_lost_rows_) text += row(LogEvent::resumes, "") + (sees_ ? row(LogEvent::sees, "") : "");
  if (event == LogEvent::sees || event == LogEvent::sleeps) sees_ = event == LogEvent::sees;
  has_lost_rows_ = !is_open || !put(text + row(event, detail));
  has_header_ |= !has_lost_rows_;
  return !has_lost_rows_;
}

}  // namespace gapsim
