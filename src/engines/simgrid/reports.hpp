// What the SimGrid process tells its parent.
#pragma once

#include <algorithm>
#include <cstdio>
#include <utility>
#include <variant>

#include "model/changes.hpp"

namespace gapsim {

struct Sent {
  LinkId link = 0;
  Message message;
};

/// A change, a message, the time reached, or the totals that end the run. Both ends are one program, so bytes
/// will do.
using Change = std::variant<CacheUpdate, Repeat, Move, FaultEffect, CacheFault, Backlog>;
using Report = std::variant<Change, Sent, Time, DeviceUse, Traffic>;
static_assert(std::is_trivially_copyable_v<Report>);

/// SimGrid runs an instant's actors in an order of its own, so their changes wait here to be put in node order.
class Reporter final : public ChangeSink {
 public:
  Reporter(std::FILE* pipe, bool with_messages)
      : pipe_(pipe), with_messages_(with_messages), buffer_(std::size_t{1} << 16U) {
    // Each write wakes the parent, so write seldom.
    static_cast<void>(std::setvbuf(pipe_, buffer_.data(), _IOFBF, buffer_.size()));
  }

  void on(const CacheUpdate& change) override { add(change); }
  void on(const Repeat& change) override { add(change); }
  void on(const Move& change) override { add(change); }
  void on(const FaultEffect& change) override { add(change); }
  void on(const CacheFault& change) override { add(change); }
  void on(const Backlog& change) override { add(change); }

  [[nodiscard]] bool wants_messages() const override { return with_messages_; }
  void on_message(LinkId link, const Message& message) override { write(Sent{link, message}); }

  void reached(Time now) { write_now(now); }

  void finish(const RunTotals& totals) {
    write_instant();
    for (const DeviceUse& use : totals.devices) write(use);
    write_now(totals.traffic);
  }

 private:
  void add(const auto& change) {
    if (std::exchange(now_, change.time) != change.time) write_instant();
    instant_.push_back(change);
  }

  /// A failed write means that the parent is gone, and this process goes with it.
  void write(const Report& report) { static_cast<void>(std::fwrite(&report, sizeof report, 1, pipe_)); }

  void write_now(const Report& report) {
    write(report);
    static_cast<void>(std::fflush(pipe_));
  }

  void write_instant() {
    const auto node = [](const Change& change) {
      return std::visit([](const auto& any) { return any.node; }, change);
    };
    if (!std::ranges::is_sorted(instant_, {}, node)) std::ranges::stable_sort(instant_, {}, node);
    for (const Change& change : instant_) write(change);
    instant_.clear();
  }

  std::FILE* pipe_;
  bool with_messages_;
  std::vector<char> buffer_;
  Time now_{};
  std::vector<Change> instant_;
};

}  // namespace gapsim
