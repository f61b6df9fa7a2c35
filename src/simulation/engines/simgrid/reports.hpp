// What the SimGrid process tells its parent.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <variant>

#include "monitor/changes.hpp"

namespace gapsim {

struct Sent {
  LinkId link = 0;
  Message message;
};

/// One value of a wide state. They all come just before each report that names the state.
struct WideValue {
  std::uint64_t value = 0;
  bool is_last = false;
};

/// A change, a message, the time reached, or the totals that end the run. Both ends are one program, so bytes
/// will do.
using Change = std::variant<CacheUpdate, Repeat, Move, NewCharge, FaultEffect, CacheFault, Backlog>;
using Report = std::variant<Change, Sent, Time, DeviceUse, ChargeSample, Traffic, WideValue>;
static_assert(std::is_trivially_copyable_v<Report>);

/// SimGrid runs an instant's actors in an order of its own, so their changes wait here to be put in node order.
class Reporter final : public ChangeSink {
 public:
  /// It wants what `parent` does.
  Reporter(std::FILE* pipe, const ChangeSink& parent, StateTable* table)
      : pipe_(pipe),
        with_messages_(parent.wants_messages()),
        with_charges_(parent.wants_charges()),
        table_(table),
        roots_(table,
               [this](const StateTable::Mark& mark) {
                 for (const Change& change : instant_) mark(state_in(change));
               }),
        buffer_(std::size_t{1} << 16U) {
    // Each write wakes the parent, so write seldom.
    static_cast<void>(std::setvbuf(pipe_, buffer_.data(), _IOFBF, buffer_.size()));
  }

  void on(const CacheUpdate& change) override { add(change); }
  void on(const Repeat& change) override { add(change); }
  void on(const Move& change) override { add(change); }
  void on(const NewCharge& change) override { add(change); }
  void on(const FaultEffect& change) override { add(change); }
  void on(const CacheFault& change) override { add(change); }
  void on(const Backlog& change) override { add(change); }

  [[nodiscard]] bool wants_messages() const override { return with_messages_; }
  [[nodiscard]] bool wants_charges() const override { return with_charges_; }

  void on_message(LinkId link, const Message& message) override {
    write_values(message.state);
    write(Sent{link, message});
  }

  /// Now and then the parent hears how far the run has come.
  void count_instant(Time now) {
    constexpr std::uint64_t instants_between_reports = 1U << 13U;
    if (++instants_ % instants_between_reports == 0) write_now(now);
  }

  /// Ends the process: taking SimGrid down in order would only cost time.
  [[noreturn]] void finish(const RunTotals& totals) {
    write_instant();
    for (const DeviceUse& use : totals.devices) write(use);
    for (const ChargeSample& sample : totals.charges) write(sample);
    write_now(totals.traffic);
    std::_Exit(0);
  }

 private:
  void add(const auto& change) {
    if (std::exchange(now_, change.time) != change.time) write_instant();
    instant_.push_back(change);
  }

  /// A failed write means that the parent is gone, and this process goes with it.
  void write(const Report& report) { static_cast<void>(std::fwrite(&report, sizeof report, 1, pipe_)); }

  void write_values(State state) {
    if (table_ == nullptr || state == absent) return;
    const std::span values = table_->values(state);
    for (const std::uint64_t& value : values) write(WideValue{value, &value == &values.back()});
  }

  static State state_in(const Change& change) {
    return std::visit(
        []<class Kind>(const Kind& any) {
          if constexpr (std::is_same_v<Kind, Backlog>) {
            return absent;
          } else {
            return any.state;
          }
        },
        change);
  }

  void write_now(const Report& report) {
    write(report);
    static_cast<void>(std::fflush(pipe_));
  }

  void write_instant() {
    const auto node = [](const Change& change) {
      return std::visit([](const auto& any) { return any.node; }, change);
    };
    if (!std::ranges::is_sorted(instant_, {}, node)) std::ranges::stable_sort(instant_, {}, node);
    for (const Change& change : instant_) {
      if (table_ != nullptr) write_values(state_in(change));
      write(change);
    }
    instant_.clear();
  }

  std::FILE* pipe_;
  bool with_messages_;
  bool with_charges_;
  StateTable* table_;
  StateTable::Roots roots_;
  std::vector<char> buffer_;
  Time now_{};
  std::vector<Change> instant_;
  std::uint64_t instants_ = 0;
};

}  // namespace gapsim
